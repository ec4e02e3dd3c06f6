import type { Finding } from '@docket/contract';
import { decodeEvent, Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import { eventView } from '../../core/reading/event-view';
import { loadWithin } from '../../core/reading/load-within';
import type { Caller } from '../../core/workspaces/caller';
import {
  evidenceEvents,
  transitionView,
  type EvidenceEvents,
  type TransitionView,
} from '../standing/transition-view';

/** GraphQL calls a function only if its field is asked for. */
export interface FindingView extends Omit<
  Finding,
  'reportedBy' | 'description' | 'transition' | 'evidenceEvents'
> {
  reportedBy: () => Promise<string>;
  description: () => Promise<string | undefined>;
  transition: () => Promise<TransitionView | undefined>;
  evidenceEvents: EvidenceEvents;
}

export function findingView(finding: LedgerEvent<'FindingRaised'>, caller: Caller): FindingView {
  const { position, time, cause = position, data } = finding;
  let loaded: Promise<LedgerEvent> | undefined;
  const input = (): Promise<LedgerEvent> => (loaded ??= loadWithin(caller, () => loadEvent(caller, cause)));
  return {
    ...data,
    position,
    time,
    shadow: data.shadow ?? false,
    reportedBy: async () => (await input()).actor,
    description: async () => describe(await input(), finding, caller),
    transition: async () => {
      if (data.transition === undefined) return undefined;
      const event = requireEvent([await loadEvent(caller, data.transition)], 'ObserverTransitioned');
      return transitionView(event, caller);
    },
    evidenceEvents: evidenceEvents(data.evidence, caller),
  };
}

/** An input's findings stand just after it. */
export async function loadFindings(
  { position }: LedgerEvent,
  count: number,
  caller: Caller,
): Promise<FindingView[]> {
  if (count === 0) return [];
  const positions = Array.from({ length: count }, (_, index) => position + 1 + index);
  const stored = await caller.workspace.ledger.history.readAt(positions);
  return stored.map((each) => findingView(requireEvent([decodeEvent(each)], 'FindingRaised'), caller));
}

export async function loadEvent({ workspace }: Caller, position: number): Promise<LedgerEvent> {
  const [stored] = await workspace.ledger.history.readAt([position]);
  if (!stored) throw new Refusal('UNAVAILABLE', `The event at ${position} cannot be read.`);
  return decodeEvent(stored);
}

function describe(
  input: LedgerEvent,
  finding: LedgerEvent<'FindingRaised'>,
  caller: Caller,
): string | undefined {
  if (input.type === 'ProposalLabelled')
    return `Proposal ${input.data.proposal} was labelled BAD outside the routine sample.`;
  if (eventView(input, caller).content === undefined) return undefined;
  if (input.type === 'FindingReported') return input.content.description;
  return input.type === 'TraceSubmitted'
    ? input.content.descriptions[finding.position - input.position - 1]
    : undefined;
}
