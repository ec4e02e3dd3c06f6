// A host's id for a call may be missing or used again, so each call gets a requestId and a claimId of its own.
// Until its outcome or the end of the turn, the same session, id and input is the same call, however many hooks see it.
import { randomUUID } from 'node:crypto';
import { DeniedError, DocketError, type Decision, type DocketClient } from '@docket/client';
import { UsageError } from '../failure';
import type { Notes } from './hook-notes';
import { owe, type OwedOutcome } from './hook-outcomes';
import type { Call, EventOf, HookEvent } from './hosts/host';

interface OpenCall extends Pick<HookEvent, 'turn' | 'subagent'>, Pick<Call, 'tool' | 'id'> {
  requestId: string;
  claimId: string;
  /** A digest of its id, tool and arguments, which its ending repeats. */
  digest: string;
  /** When the hook let it go on to the host. */
  clearedAtMs?: number;
  isDelegated?: boolean;
  /** Noted before it is withdrawn for that, so that a second hook gives the same reason. */
  needsUser?: boolean;
}

const UNHEARD: OwedOutcome['report'] = {
  outcome: 'UNKNOWN',
  detail: { error: 'The turn ended with no word of this call. It may have been refused, or interrupted.' },
};

/** Proposes, waits and claims. If it returns, the call may go on to the host. */
export async function clearCall(
  client: DocketClient,
  notes: Notes,
  event: EventOf<'call'>,
  { context, signal }: { context: object; signal: AbortSignal },
): Promise<Decision> {
  const { call, cannotAsk, session, turn, subagent, cwd, time } = event;
  const { tool, args, id } = call;
  const digest = digestOf(notes, call);
  // The same command in another folder is another call.
  const name = notes.digest(digest, cwd, turn, subagent, time);
  const fresh = { requestId: randomUUID(), claimId: randomUUID(), digest, tool, id, turn, subagent };
  const open = notes.add<OpenCall>('open', name, fresh);
  const decision = await client
    .permit(tool, args, {
      requestId: open.requestId,
      claimId: open.claimId,
      reference: id,
      session,
      context,
      delegateConfirmation: cannotAsk === undefined,
      onPending({ awaits }) {
        if (cannotAsk && awaits.includes('CONFIRMATION'))
          notes.replace('open', name, { ...open, needsUser: true });
      },
      signal,
    })
    .catch((error: unknown) => {
      const isUnconfirmed =
        error instanceof DeniedError
          ? cannotAsk && error.decision.code === 'WITHDRAWN' && notes.read<OpenCall>('open', name)?.needsUser
          : error instanceof DocketError && error.code === 'UNCONFIRMED';
      if (!isUnconfirmed) throw error;
      throw new Error(
        `It needs the user's confirmation, but ${cannotAsk}. Do not repeat it or work around the rule: tell the user, who can do it themselves.`,
      );
    });
  const cleared = { ...open, clearedAtMs: Date.now(), isDelegated: decision.confirmationDelegated };
  notes.replace('open', name, cleared);
  return decision;
}

/** Notes the outcome as owed. A second hook for the same ending finds nothing left to do. */
export function endCall(notes: Notes, event: EventOf<'ending'>): void {
  const { call, ending, subagent, session } = event;
  const digest = digestOf(notes, call);
  const cleared = notes
    .all<OpenCall>('open')
    .filter(([, open]) => open.clearedAtMs !== undefined && open.subagent === subagent)
    .sort(([, a], [, b]) => (a.clearedAtMs ?? 0) - (b.clearedAtMs ?? 0));
  const same = cleared.find(([, open]) => open.digest === digest);
  if (!same && notes.read('ended', digest)) return;
  // Another hook, or the user, can change the input after the gate has seen it.
  const alike = cleared.filter(([, { tool, id }]) => tool === call.tool && id === call.id);
  const found = same ?? (alike.length === 1 ? alike[0] : undefined);
  if (!found) throw new UsageError('It has no claimed proposal. Is the hook set up for tool calls too?');
  const [name, { requestId, isDelegated }] = found;
  const { outcome, detail, result, hasRun } = ending;
  owe(notes, requestId, session, {
    outcome,
    detail: { ...detail, changedArgs: same ? undefined : call.args },
    result,
    // A yes to other arguments is no yes to these.
    confirmed: (isDelegated && hasRun && same !== undefined) || undefined,
  });
  notes.replace('ended', digest, true);
  notes.remove('open', name);
}

/** Closes the calls that this event shows to be over, though the host never said how they ended. */
export function closeAbandoned(notes: Notes, event: HookEvent): void {
  if (event.kind === 'ending') return;
  if (event.kind === 'prompt' || event.kind === 'session-end')
    for (const name of notes.names('ended')) notes.remove('ended', name);
  for (const [name, open] of notes.all<OpenCall>('open')) {
    if (!isOver(open, event)) continue;
    owe(notes, open.requestId, event.session, UNHEARD);
    if (open.clearedAtMs !== undefined) notes.replace('ended', open.digest, true);
    notes.remove('open', name);
  }
}

function isOver(open: OpenCall, { kind, turn, subagent }: HookEvent): boolean {
  if (kind === 'session-end') return true;
  // A subagent may work on after its parent's turn.
  if (open.subagent !== subagent) return false;
  if (kind === 'turn-end') return true;
  // When the user interrupts a turn, or refuses a call, the next turn may be the only sign of its end.
  if (turn === undefined) return kind === 'prompt';
  return subagent === undefined && open.turn !== turn;
}

function digestOf(notes: Notes, { id, tool, args }: Call): string {
  return notes.digest(
    id,
    tool,
    Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}
