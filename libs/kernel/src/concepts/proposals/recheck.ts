import { Refusal } from '@docket/events';
import { Denial } from '../../gate/context/denial';
import { runGate, type Passed } from '../../gate/gate';
import { staleDenial } from '../../gate/stages/freshness';
import type { PendingProposal, Submitted } from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { askRuleMonitors, describeRule } from '../tiers/monitors';
import { demandOf, monitorsAskedBy } from '../tiers/routing';
import { approvalsOf, unmetTiers } from './tally';

/** Judges a proposal that waited as things now stand. Gives the grants that allow it, or throws a denial. */
export function recheck(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  time: string,
): number[] {
  const passed = runGateAgain(state, pending, submitted, time);
  const present = passed.tiers.map((tier) => demandOf(state, tier, pending.agent, time));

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
      'MONITORS',
      `In the tier ${lost.name}, ${describeRule(lost.judging.rule)} is no longer met. No longer approving: ${turned.join(', ')}.`,
      { rule: lost.name },
    );
  }
  const stricter =
    unmetTiers(state, present, approvers)[0] ??
    (isPutToReview(pending) ? undefined : present.find(({ reviewSeconds }) => reviewSeconds !== undefined));
  if (stricter) {
    throw new Denial(
      'TIERS',
      'CONFLICT',
      `The tier ${stricter.name} now asks more than when this was proposed. Propose it again.`,
      { rule: stricter.name },
    );
  }
  return passed.allowedBy;
}

/** A limit that it now passes denies it. To refuse instead would refuse its deadline, and all that comes after. */
function runGateAgain(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  time: string,
): Passed {
  try {
    const agent = requirePrincipal(state, pending.agent);
    return runGate(state, {
      agent,
      time,
      proposal: submitted,
      again: { changedAt: pending.wait?.changedAt },
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw staleDenial(`The tree changed while it waited. ${error.message}`);
  }
}

export function isPutToReview({ tiers }: PendingProposal): boolean {
  return tiers.some(({ reviewSeconds }) => reviewSeconds !== undefined);
}
