import { Refusal } from '@docket/events';
import { readAction } from '../../gate/action';
import { Denial } from '../../gate/denial';
import { runStages, type Passed } from '../../gate/stages';
import { askRuleMonitors, describeRule } from '../../gate/tiers/monitors';
import { demandOf, monitorsAskedBy, tiersOf } from '../../gate/tiers/routing';
import type { PendingProposal, Submitted } from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { hasRuleSinceRedaction } from './later-rules';
import { approvalsOf, unmetTiers } from './tally';

/** Judges a proposal that waited as things now stand. Gives the grants that allow it, or throws a denial. */
export function recheck(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  time: string,
): number[] {
  const passed = runStagesAgain(state, pending, submitted, time);
  // Its executor would run the original, which is no longer what a monitor or a reviewer is shown.
  if (submitted.erased && passed.action.kind === 'call') {
    throw new Denial('CONFLICT', 'A text in it was erased while it waited.');
  }
  if (hasRuleSinceRedaction(state, submitted, time)) {
    throw new Denial('CONFLICT', 'A rule has changed since its secrets were redacted. Propose it again.');
  }
  const present = tiersOf(state, passed).map((tier) => demandOf(state, tier, pending.agent, time));

  const ruled = askRuleMonitors(state, submitted, monitorsAskedBy([...pending.tiers, ...present]));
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
    throw new Denial(
      'MONITORS',
      `In the tier ${lost.name}, ${describeRule(lost.judging.rule)} is no longer met. No longer approving: ${turned.join(', ')}.`,
    );
  }
  const stricter =
    unmetTiers(state, present, approvers)[0] ??
    (isPutToReview(pending) ? undefined : present.find(({ reviewSeconds }) => reviewSeconds !== undefined));
  if (stricter) {
    throw new Denial(
      'CONFLICT',
      `The tier ${stricter.name} now asks more than when this was proposed. Propose it again.`,
    );
  }
  return passed.allowedBy;
}

/** A limit that it now passes denies it. To refuse instead would refuse its deadline, and all that comes after. */
function runStagesAgain(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  time: string,
): Passed {
  try {
    return runStages(state, requirePrincipal(state, pending.agent), time, () => {
      const action = readAction(submitted);
      return action.kind === 'call'
        ? action
        : { ...action, baseVersion: undefined, changedAt: pending.wait?.changedAt };
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Denial('CONFLICT', `The tree changed while it waited. ${error.message}`);
  }
}

export function isPutToReview({ tiers }: PendingProposal): boolean {
  return tiers.some(({ reviewSeconds }) => reviewSeconds !== undefined);
}
