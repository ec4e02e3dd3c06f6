// Where a pending proposal stands with its monitors.
import type { RuleReason, TierDemand } from '@docket/events';
import { meetsRule } from '@docket/stats';
import { Denial, inRulesWords, plainly, type Wording } from '../../gate/context/denial';
import { policyOf } from '../../gate/policy';
import { silentMonitors, type MonitorVerdict, type PendingProposal } from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { describeRule, monitorsOf } from '../tiers/monitors';

type Judged = TierDemand & { judging: NonNullable<TierDemand['judging']> };

/** The approvals that still count. */
export function approvalsOf(state: WorkspaceState, pending: PendingProposal): MonitorVerdict[] {
  return pending.verdicts.filter(({ monitor, approves }) => approves && mayCount(state, pending, monitor));
}

export function unmetTiers(
  state: WorkspaceState,
  tiers: readonly TierDemand[],
  approvers: string[],
): Judged[] {
  return tiers.filter((tier): tier is Judged => {
    const { judging } = tier;
    return (
      judging !== undefined &&
      !meetsRule(judging.rule, monitorsOf(state, judging.monitors), new Set(approvers))
    );
  });
}

/** The tiers whose monitors have yet to approve. */
export function awaitedTiers(state: WorkspaceState, pending: PendingProposal): Judged[] {
  return unmetTiers(
    state,
    pending.tiers,
    approvalsOf(state, pending).map(({ monitor }) => monitor),
  );
}

/** A denial if some tier's rule can no longer be met, or not in time. `hoped` are those who may yet approve. */
export function monitorsDenial(
  state: WorkspaceState,
  pending: PendingProposal,
  time: string,
  hoped: string[] = pending.wait?.reviewDeadline !== undefined ? [] : silentMonitors(pending),
): Denial | undefined {
  const approvers = approvalsOf(state, pending).map(({ monitor }) => monitor);
  const unmet = unmetTiers(state, pending.tiers, approvers);
  const [lost] = unmetTiers(state, unmet, [
    ...approvers,
    ...hoped.filter((id) => mayCount(state, pending, id)),
  ]);
  const tier = lost ?? unmet.find(({ judging }) => judging.deadline <= time);
  if (!tier) return undefined;

  const { monitors, rule } = tier.judging;
  const verdicts = pending.verdicts.filter(({ monitor }) => monitors.includes(monitor));
  const against = verdicts.filter(({ approves }) => !approves).map(({ monitor }) => monitor);
  // Left out at the routing, since the patch is hidden from it.
  const isUnasked = (id: string): boolean =>
    ![...pending.invited, ...hoped, ...verdicts.map(({ monitor }) => monitor)].includes(id);
  const barred = monitors.filter(
    (id) => !against.includes(id) && (!mayCount(state, pending, id) || isUnasked(id)),
  );
  const silent = lost ? [] : silentMonitors(pending).filter((id) => monitors.includes(id));
  const notes =
    note('Judged it BAD', against) + note('Cannot approve', barred) + note('Gave no verdict', silent);
  const problem = lost ? 'can no longer be met' : 'was not met in time';
  const sentence = `In the tier ${tier.name}, ${describeRule(rule)} ${problem}.${notes}`;
  const { wording, reasons } = objectionsOf(state, tier.name, against, sentence);
  // How the count stands is for operators. The proposer may pass its reason on to a customer.
  const objectors = against.length === 1 ? 'a monitor' : 'monitors';
  const shown =
    lost && !reasons && against.length > 0
      ? `In the tier ${tier.name}, ${objectors} objected: ${against.join(', ')}.`
      : wording.shown;
  return new Denial(
    'MONITORS',
    lost ? 'MONITORS' : 'DEADLINE',
    { ...wording, shown },
    {
      basis: { judgments: verdicts.map(({ position }) => position) },
      rule: tier.name,
      reasons,
    },
  );
}

/** A reason for each rule monitor that objects, in its own words or its tier's. `problem` is how the count stands. */
export function objectionsOf(
  state: WorkspaceState,
  tier: string,
  against: string[],
  problem: string,
): { wording: Wording; reasons?: RuleReason[] } {
  const { ruleMonitors, tiers } = policyOf(state);
  const ofTier = against.length > 0 ? tiers.get(tier)?.message : undefined;
  const ofRules = against
    .filter((id) => ruleMonitors.has(id))
    .map((rule) => ({
      rule,
      message: ruleMonitors.get(rule)?.message ?? ofTier ?? `It breaks the rule ${rule}.`,
    }));
  const reasons = ofRules.length === 0 && ofTier !== undefined ? [{ rule: tier, message: ofTier }] : ofRules;
  if (reasons.length === 0) return { wording: plainly(problem) };
  const message = [...new Set(reasons.map((reason) => reason.message))].join(' ');
  return { wording: inRulesWords(plainly(problem), message), reasons };
}

/** A suspension discounts what came before it; the monitor cannot judge again until it is resumed. */
function mayCount({ principals }: WorkspaceState, pending: PendingProposal, monitor: string): boolean {
  if (monitor === pending.agent || pending.discounted.includes(monitor)) return false;
  const principal = pending.invited.includes(monitor) ? principals.get(monitor) : undefined;
  return !principal || (principal.ownStanding !== 'REVOKED' && principal.roles.includes('MONITOR'));
}

function note(what: string, monitors: string[]): string {
  return monitors.length === 0 ? '' : ` ${what}: ${monitors.join(', ')}.`;
}
