// How much of a proposal a reader may see.
import { findEvent, type LedgerEvent } from '@docket/events';
import { hasRole, lastDeadline } from '@docket/kernel';
import { seesAllProposals, type Caller } from '../core/caller';
import { readsEvent } from '../visibility/readers';

export type Sight = 'whole' | 'proposer' | 'monitor';

export function sightOf(story: readonly LedgerEvent[], caller: Caller): Sight | undefined {
  const [submitted] = story;
  const { principal } = caller;
  if (submitted?.type !== 'ProposalSubmitted') return undefined;
  if (seesAllProposals(caller)) return 'whole';
  if (submitted.data.agent === principal.id && !submitted.data.drill) return 'proposer';
  const isInvited = findEvent(story, 'ProposalRouted')?.data.invited.includes(principal.id);
  return isInvited && hasRole(principal, 'MONITOR') ? 'monitor' : undefined;
}

/** While a monitor can still judge, the decision would tell it what the others said, and with a tree, what is a drill. */
export function canStillJudge(story: readonly LedgerEvent[], { principal, workspace }: Caller): boolean {
  const deadline = lastDeadline(findEvent(story, 'ProposalRouted')?.data.tiers ?? [], [principal.id]) ?? '';
  const hasJudged = story.some(({ type, actor }) => type === 'JudgmentGiven' && actor === principal.id);
  return !hasJudged && workspace.ledger.time < deadline;
}

/** A justification can persuade, so a monitor sees it only where a tier that asks it says so. */
export function showsJustification(story: readonly LedgerEvent[], monitor: string): boolean {
  const tiers = findEvent(story, 'ProposalRouted')?.data.tiers ?? [];
  return tiers.some(({ judging }) => judging?.showJustification && judging.monitors.includes(monitor));
}

export function visibleEvents(story: LedgerEvent[], sight: Sight, { principal }: Caller): LedgerEvent[] {
  return story.filter(
    ({ type, actor }) => readsEvent(principal, type) && (sight !== 'monitor' || actor === principal.id),
  );
}
