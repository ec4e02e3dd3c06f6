import type { Forecast, Grant } from '@docket/contract';
import { findEvent, reasonsOf, Refusal, type Payload } from '@docket/events';
import { redactedEventsFor, type Redactor } from '@docket/kernel';
import type { StateAtTime } from '../../core/reading/read-state';
import { grantView } from '../../gate/grants/grant-view';
import { mayPropose } from './access-holders';

/** What the kernel would conclude from a submission. Deciding changes nothing; only folding would. */
export function forecast(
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
    ({ data }) => 'proposal' in data && data.proposal === state.size,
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
    reasons: decided ? reasonsOf(decided, 'full') : [],
    tiers: findEvent(proposalEvents, 'ProposalRouted')?.data.tiers.map(({ name }) => name) ?? [],
    allowedBy: grants(data?.allowedBy),
    deniedBy: grants(data?.deniedBy),
    shadow: data?.shadow ?? false,
    wouldWait: data?.wouldWait ?? false,
  };
}
