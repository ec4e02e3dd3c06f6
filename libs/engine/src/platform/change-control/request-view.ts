import type { ChangeRequest, ChangeVoice } from '@docket/contract';
import { findEvent, Refusal, type LedgerEvent } from '@docket/events';
import {
  countedFor,
  expiryOf,
  termsOfChange,
  whyNotApprover,
  type PendingChange,
  type WorkspaceState,
} from '@docket/kernel';
import { latestFlips } from '../../compliance/history/replay';
import type { ReplayView } from '../../compliance/history/replay-view';
import type { CommandTable } from '../../core/bus/command-table';
import { nameOf } from '../../core/reading/names';
import { explainRefusal } from '../../core/sentences/conflicts';
import { commandInWords } from '../../core/sentences/phrases';
import { shorten } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { eventsUpTo, stateAfter } from '../../core/writing/first-result';
import { secretOf } from '../../oversight/webhooks/message';
import { prepareFreshnessCheck, stepsOf } from './staleness';

type Request = LedgerEvent<'ChangeRequested'>;

export interface RequestView extends Omit<ChangeRequest, 'flips' | 'stale'> {
  position: number;
  flips: () => Promise<ReplayView | undefined>;
  stale: () => Promise<string | undefined>;
}

const SUMMARY_LENGTH = 200;
const FLIPPING = ['PolicySet', 'GrantIssued', 'GrantEnded'];

/** With `input`, as that input left it: what a mutation answers, on a retry too. */
export async function loadRequest(
  caller: Caller,
  position: number,
  commands: CommandTable,
  input?: LedgerEvent,
): Promise<RequestView | undefined> {
  const { ledger } = caller.workspace;
  const { size, waiting: now } = await ledger.read((state) => ({
    size: state.size,
    waiting: waitingView(state, position, caller),
  }));
  const all = position < size ? ((await ledger.history.eventsOf([position], size)).get(position) ?? []) : [];
  if (all[0]?.type !== 'ChangeRequested') return undefined;
  const events = input ? eventsUpTo(all, input) : all;
  const isPast = input && events.length < all.length;
  const waiting = isPast ? waitingView(await stateAfter(caller.workspace, input), position, caller) : now;
  return requestView(caller, all[0], events, waiting, commands);
}

interface Waiting {
  people: number;
  counted: string[];
  cannotApprove: string | undefined;
}

function waitingView(state: WorkspaceState, position: number, { principal }: Caller): Waiting | undefined {
  const change: PendingChange | undefined = state.changes.get(position);
  return (
    change && {
      people: termsOfChange(state, change).people,
      counted: countedFor(state, change),
      cannotApprove: whyNotApprover(state, change, principal.id),
    }
  );
}

function requestView(
  caller: Caller,
  request: Request,
  events: LedgerEvent[],
  waiting: Waiting | undefined,
  commands: CommandTable,
): RequestView {
  const { position, data, content } = request;
  const { calendar } = caller.workspace.ledger;
  const [accepted, rejected] = [findEvent(events, 'ChangeAccepted'), findEvent(events, 'ChangeRejected')];
  const ending = accepted ?? rejected ?? findEvent(events, 'ChangeExpired');
  const counted = waiting?.counted ?? accepted?.data.people ?? [];
  const voice = (event: LedgerEvent<'ChangeRequested' | 'ChangeApproved' | 'ChangeRejected'>): ChangeVoice => ({
    by: event.actor,
    name: nameOf(caller, event.actor),
    at: event.time,
    reason: event.erased === 'dropped' ? null : event.content.reason,
    position: event.position,
    counts: counted.includes(event.actor),
  });
  let staleness: Promise<string | undefined> | undefined;
  const stale = (): Promise<string | undefined> =>
    (staleness ??= waiting ? whyStale(caller, request, commands) : Promise.resolve(undefined));
  // Past patches name the place from which a node would move.
  const mayFlip = waiting && data.command !== 'moveNode' && stepsOf(request).some(({ type }) => FLIPPING.includes(type));
  return {
    id: String(position),
    position,
    status: accepted ? 'APPLIED' : rejected ? 'REJECTED' : ending ? 'EXPIRED' : 'PENDING',
    command: data.command,
    summary: summaryOf(request),
    requested: voice(request),
    expiresAt: calendar.dateOf(expiryOf(request)),
    changes: content.changes,
    steps: stepsOf(request).map((step) => ({ ...step, data: { ...step.data, keyHash: undefined } })),
    notes: content.notes,
    difference: content.difference as ChangeRequest['difference'],
    texts: waiting && (content.arguments as { texts?: string[] } | undefined)?.texts,
    newKeys: data.newKeys,
    keys: [],
    webhookSecret: accepted && webhookSecretOf(caller, accepted),
    people: waiting?.people ?? accepted?.data.people.length ?? data.people,
    approvalsNeeded: waiting ? Math.max(1, waiting.people - counted.length) : 0,
    approvals: events.flatMap((event) => (event.type === 'ChangeApproved' ? voice(event) : [])),
    rejection: rejected && voice(rejected),
    decidedAt: ending?.time,
    cannotApprove: waiting?.cannotApprove,
    stale,
    flips: async () => (mayFlip && !(await stale()) ? latestFlips(caller, { change: String(position) }) : undefined),
  };
}

export function summaryOf({ data, content }: Request): string {
  const [first, ...rest] = content.changes;
  if (!first) return `A request ${commandInWords(data.command)}`;
  const line = shorten(first.summary.split('\n', 1)[0] ?? '', SUMMARY_LENGTH);
  const isNamedByAction = /^(?:grant|principal|policy|tree|card|workspace)\b/.test(line);
  const verb = isNamedByAction ? `${{ ADD: 'add', UPDATE: 'change', END: 'end' }[first.action]} ` : '';
  const sentence = `${verb}${line}${rest.length > 0 ? `, and ${rest.length} more` : ''}`;
  return sentence.replace(/^./, (letter) => letter.toUpperCase());
}

async function whyStale(caller: Caller, request: Request, commands: CommandTable): Promise<string | undefined> {
  try {
    const check = await prepareFreshnessCheck(caller, request, commands);
    await caller.workspace.ledger.readInSteps(check, caller.principal.id);
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'CONFLICT') throw error;
    return explainRefusal(caller, error).catch(({ message }: Refusal) => message);
  }
}

function webhookSecretOf({ workspace, principal }: Caller, accepted: LedgerEvent<'ChangeAccepted'>): string | undefined {
  if (accepted.data.command !== 'registerWebhook' || accepted.data.author !== principal.id) return undefined;
  const webhooks = [...workspace.ledger.unsettledState.webhooks.values()];
  const webhook = webhooks.find(({ registeredAt }) => registeredAt === accepted.position + 1);
  return webhook && secretOf(workspace.signer, webhook);
}
