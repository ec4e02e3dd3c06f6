import type { ChangeRequest, ChangeVoice, PersonInput } from '@docket/contract';
import { decodeEvent, findEvent, Refusal, type LedgerEvent } from '@docket/events';
import {
  countedFor,
  expiryOf,
  termsOfChange,
  whyNotApprover,
  type PendingChange,
  type WorkspaceState,
} from '@docket/kernel';
import { latestFlips } from '../../compliance/history/latest-flips';
import type { ReplayView } from '../../compliance/history/replay-view';
import type { CommandTable } from '../../core/bus/command-table';
import type { JobView } from '../../core/jobs/job-view';
import { nameOf } from '../../core/reading/names';
import { explainRefusal } from '../../core/sentences/conflicts';
import { summaryOfRequest } from '../../core/sentences/requests';
import type { Caller } from '../../core/workspaces/caller';
import { eventsUpTo, stateAfter } from '../../core/writing/first-result';
import { secretOf } from '../../oversight/webhooks/message';
import { prepareFreshnessCheck, stepsOf } from './staleness';

type Request = LedgerEvent<'ChangeRequested'>;

export interface RequestView extends Omit<ChangeRequest, 'flips' | 'stale' | 'job'> {
  position: number;
  job?: JobView;
  flips: () => Promise<ReplayView | undefined>;
  stale: () => Promise<string | undefined>;
}

const FLIPPING = ['PolicySet', 'GrantIssued', 'GrantEnded', 'PrincipalUpdated'];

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
  const last = events.at(-1) as LedgerEvent;
  const hasMoved =
    input && last.position + 1 < size && ['ChangeRequested', 'ChangeApproved'].includes(last.type);
  const then = hasMoved ? waitingView(await stateAfter(caller.workspace, input), position, caller) : now;
  const statement = await statementAfter(caller, findEvent(events, 'ChangeAccepted'));
  return {
    ...requestView(caller, all[0], events, then),
    statement,
    ...outlook(caller, now && all[0], commands),
  };
}

/** An erasure is recorded right after its acceptance. */
async function statementAfter(
  { workspace }: Caller,
  accepted: LedgerEvent<'ChangeAccepted'> | undefined,
): Promise<string | undefined> {
  if (accepted?.data.command !== 'erase') return undefined;
  const next = accepted.position + 1;
  for await (const page of workspace.ledger.history.scan(next, Math.min(next + 1, workspace.ledger.size)))
    return findEvent(page.map(decodeEvent), 'ContentErased')?.content?.statement;
  return undefined;
}

/** As things stand now, for a request that still waits. */
function outlook(
  caller: Caller,
  request: Request | undefined,
  commands: CommandTable,
): Pick<RequestView, 'stale' | 'flips'> {
  let staleness: Promise<string | undefined> | undefined;
  const stale = async (): Promise<string | undefined> =>
    request && (staleness ??= whyStale(caller, request, commands));
  // Past patches name the place from which a node would move.
  const mayFlip =
    request &&
    request.data.command !== 'moveNode' &&
    stepsOf(request).some(({ type }) => FLIPPING.includes(type));
  return {
    stale,
    flips: async () =>
      mayFlip && !(await stale()) ? latestFlips(caller, { change: String(request.position) }) : undefined,
  };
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
): Omit<RequestView, 'stale' | 'flips' | 'statement'> {
  const { position, data, content } = request;
  const { calendar } = caller.workspace.ledger;
  const [accepted, rejected] = [findEvent(events, 'ChangeAccepted'), findEvent(events, 'ChangeRejected')];
  const ending = accepted ?? rejected ?? findEvent(events, 'ChangeExpired');
  const counted = waiting?.counted ?? accepted?.data.people ?? [];
  const person =
    waiting && data.command === 'erase' ? (content.arguments as PersonInput | undefined) : undefined;
  const voice = (
    event: LedgerEvent<'ChangeRequested' | 'ChangeApproved' | 'ChangeRejected'>,
  ): ChangeVoice => ({
    by: event.actor,
    name: nameOf(caller, event.actor),
    at: event.time,
    reason: event.erased === 'dropped' ? null : event.content.reason,
    position: event.position,
    counts: counted.includes(event.actor),
  });
  return {
    id: String(position),
    position,
    status: accepted ? 'APPLIED' : rejected ? 'REJECTED' : ending ? 'EXPIRED' : 'PENDING',
    command: data.command,
    summary: summaryOfRequest(request),
    requested: voice(request),
    expiresAt: calendar.dateOf(expiryOf(request)),
    changes: content.changes,
    steps: stepsOf(request).map((step) => ({ ...step, data: { ...step.data, keyHash: undefined } })),
    notes: content.notes,
    difference: content.difference as ChangeRequest['difference'],
    texts: person?.texts,
    onBehalfOf: person?.onBehalfOf,
    records: person?.records,
    newKeys: data.newKeys,
    keys: [],
    webhookSecret: accepted && webhookSecretOf(caller, accepted),
    people: waiting?.people ?? accepted?.data.people.length ?? data.people,
    approvalsNeeded: waiting ? Math.max(1, waiting.people - counted.length) : 0,
    approvals: events.flatMap((event) => (event.type === 'ChangeApproved' ? voice(event) : [])),
    rejection: rejected && voice(rejected),
    decidedAt: ending?.time,
    cannotApprove: waiting?.cannotApprove,
  };
}

async function whyStale(
  caller: Caller,
  request: Request,
  commands: CommandTable,
): Promise<string | undefined> {
  try {
    const check = await prepareFreshnessCheck(caller, request, commands);
    await caller.workspace.ledger.readInSteps(check, caller.principal.id);
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'CONFLICT') throw error;
    return explainRefusal(caller, error).catch(({ message }: Refusal) => message);
  }
}

function webhookSecretOf(
  { workspace, principal }: Caller,
  accepted: LedgerEvent<'ChangeAccepted'>,
): string | undefined {
  if (accepted.data.command !== 'registerWebhook' || accepted.data.author !== principal.id) return undefined;
  const webhooks = [...workspace.ledger.unsettledState.webhooks.values()];
  const webhook = webhooks.find(({ registeredAt }) => registeredAt === accepted.position + 1);
  return webhook && secretOf(workspace.signer, webhook);
}
