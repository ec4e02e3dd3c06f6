import type { Approver, Forecast, Grant } from '@docket/contract';
import {
  findEvent,
  reasonsOf,
  Refusal,
  requireEvent,
  type Conclusion,
  type LedgerEvent,
  type Payload,
} from '@docket/events';
import type { Json } from '@docket/json';
import {
  awaitedBy,
  inSession,
  pendingFrom,
  redactedEventsFor,
  type Redactor,
  type WorkspaceState,
} from '@docket/kernel';
import { readState, type StateAtTime } from '../../core/reading/read-state';
import type { Caller } from '../../core/workspaces/caller';
import { grantView } from '../../gate/grants/grant-view';
import { sessionKeyFor } from '../../gate/sessions/submit-in-session';
import { mayPropose } from './access-holders';

/** What the kernel would conclude from a submission now. Deciding changes nothing; only folding would. */
export async function forecast(caller: Caller, sent: Payload<'ProposalSubmitted'>): Promise<Forecast> {
  const { ledger } = caller.workspace;
  const { session } = sent.content;
  if (session === undefined)
    return readState(caller, undefined, (now) => decide(now, sent, ledger.redactor()));

  const key = sessionKeyFor(caller.workspace, sent.data.agent, session);
  const redact = (name: string): Json => ledger.redactor().value(name);
  const ask = (closing?: LedgerEvent<'SessionClosed'>): Promise<{ answer: Forecast; isOpen: boolean }> =>
    readState(caller, undefined, (now) => ({
      answer: decide(now, inSession(now.state, sent, { key, closing }, redact), ledger.redactor()),
      isOpen: now.state.sessions.get(key) !== undefined,
    }));
  const { answer, isOpen } = await ask();
  // The state cannot tell a closed session from a new one. Asked afterwards, the store misses no closing.
  const closing = isOpen ? undefined : await ledger.history.closingOf(key, ledger.size);
  return closing ? (await ask(closing)).answer : answer;
}

function decide(
  { state, time }: StateAtTime,
  submitted: Payload<'ProposalSubmitted'>,
  redactor: Redactor,
): Forecast {
  const { agent } = submitted.data;
  const proposer = state.principals.get(agent);
  if (!proposer) throw new Refusal('NOT_FOUND', `There is no principal ${JSON.stringify(agent)}.`);
  if (!mayPropose(proposer))
    throw new Refusal('BAD_INPUT', `${agent} cannot propose. Name the agent to ask for.`);

  // A denial may suspend its agent, and so decide others too.
  const proposalEvents = redactedEventsFor(state, agent, time, submitted, redactor).filter(
    ({ position, data }) => ('proposal' in data ? data.proposal : position) === state.size,
  );
  const decided = findEvent(proposalEvents, 'ProposalDecided');
  const { data, content } = decided ?? {};
  const grants = (ids: number[] = []): Grant[] =>
    ids.flatMap((id) => state.grants.get(id) ?? []).map(grantView);
  return {
    status: data?.status ?? 'PENDING',
    code: data?.code,
    explanation: content?.explanation,
    fullExplanation: content?.detail,
    reasons: decided ? reasonsOf(decided, 'full', proposalEvents) : [],
    awaits: !data || data.wouldWait ? awaitedIn(state, proposalEvents) : [],
    tiers: findEvent(proposalEvents, 'ProposalRouted')?.data.tiers.map(({ name }) => name) ?? [],
    allowedBy: grants(data?.allowedBy),
    deniedBy: grants(data?.deniedBy),
    shadow: data?.shadow ?? false,
    wouldWait: data?.wouldWait ?? false,
  };
}

function awaitedIn(state: WorkspaceState, events: LedgerEvent[]): Approver[] {
  const submitted = requireEvent(events, 'ProposalSubmitted');
  const pending = pendingFrom(state, submitted, events.slice(1) as Conclusion[]);
  return pending ? awaitedBy(state, pending) : [];
}
