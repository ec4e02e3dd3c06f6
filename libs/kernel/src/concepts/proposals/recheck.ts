import { Refusal, type TierDemand } from '@docket/events';
import { Denial } from '../../gate/context/denial';
import { runGate, type Passed } from '../../gate/gate';
import { staleDenial } from '../../gate/stages/freshness';
import {
  confirmDeadline,
  isPutToReview,
  type PendingProposal,
  type Submitted,
} from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { askRuleMonitors, describeRule } from '../tiers/monitors';
import { unreviewedTiers } from '../tiers/reviewers';
import { demandOf, monitorsAskedBy } from '../tiers/routing';
import { approvalsOf, objectionsOf, unmetTiers } from './tally';

/** Judges a proposal that waited as things now stand. Throws a denial if it no longer passes. */
export function recheck(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  time: string,
  isClaimed = false,
): Passed {
  const passed = runGateAgain(state, pending, submitted, time, isClaimed);
  const present = passed.tiers.map((tier) => demandOf(state, tier, pending.agent, time));

  const ruled = askRuleMonitors(state, submitted, monitorsAskedBy([...pending.tiers, ...present]), time);
  for (const { denial } of ruled) if (denial) throw denial;
  const objected = pending.verdicts.filter(({ approves }) => !approves).map(({ monitor }) => monitor);
  const approvers = [
    ...approvalsOf(state, pending).filter(({ monitor }) => pending.invited.includes(monitor)),
    ...ruled.filter(({ monitor, approves }) => approves && !objected.includes(monitor)),
  ].map(({ monitor }) => monitor);

  const [lost] = unmetTiers(state, pending.tiers, approvers);
  if (lost) {
    const turned = approvalsOf(state, pending)
      .map(({ monitor }) => monitor)
      .filter((id) => !approvers.includes(id));
    const problem = `In the tier ${lost.name}, ${describeRule(lost.judging.rule)} is no longer met. No longer approving: ${turned.join(', ')}.`;
    const { wording, reasons } = objectionsOf(state, lost.name, turned, problem);
    throw new Denial('MONITORS', 'MONITORS', wording, { rule: lost.name, reasons });
  }
  const [unreviewed] =
    pending.wait && pending.isReviewed ? unreviewedTiers(state, pending, pending.tiers) : [];
  if (unreviewed) {
    const problem = `A reviewer who approved it has since been stopped, or no longer reviews for the tier ${unreviewed.name}. Propose it again.`;
    throw new Denial('REVIEW', 'CONFLICT', problem, { rule: unreviewed.name });
  }
  const stricter =
    unmetTiers(state, present, approvers)[0] ?? present.find((tier) => asksMorePeople(state, pending, tier));
  if (stricter) {
    throw new Denial(
      'TIERS',
      'CONFLICT',
      `The tier ${stricter.name} now asks more approval than this has. Propose it again.`,
      { rule: stricter.name },
    );
  }
  return passed;
}

/** Whom it needs as reviewers is settled only once its review is. */
function asksMorePeople(state: WorkspaceState, pending: PendingProposal, tier: TierDemand): boolean {
  const wasPutToUser =
    (pending.confirmation ?? pending.delegation) !== undefined || confirmDeadline(pending) !== undefined;
  if (tier.confirmBy !== undefined && !wasPutToUser) return true;
  if (tier.reviewSeconds === undefined) return false;
  return (
    !isPutToReview(pending) ||
    (pending.isReviewed === true && unreviewedTiers(state, pending, [tier]).length > 0)
  );
}

/** A limit that it now passes denies it. To refuse instead would refuse its deadline, and all that comes after. */
function runGateAgain(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  time: string,
  isClaimed: boolean,
): Passed {
  try {
    const agent = requirePrincipal(state, pending.agent);
    return runGate(state, {
      agent,
      time,
      proposal: submitted,
      again: { changedAt: pending.wait?.changedAt, isClaimed },
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw staleDenial(`The tree changed while it waited. ${error.message}`);
  }
}
