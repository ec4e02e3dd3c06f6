// Where a held proposal stands with its monitors.
import type { TierDemand } from '@docket/events';
import { meetsRule } from '@docket/stats';
import { Denial } from '../../gate/denial';
import { describeRule, monitorsOf } from '../../gate/tiers/monitors';
import { silentMonitors, type HeldVerdict, type Hold } from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';

type Judged = TierDemand & { judging: NonNullable<TierDemand['judging']> };

/** The approvals that still count. */
export function approvalsOf(state: WorkspaceState, hold: Hold): HeldVerdict[] {
  return hold.verdicts.filter(({ monitor, approves }) => approves && mayCount(state, hold, monitor));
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
export function awaitedTiers(state: WorkspaceState, hold: Hold): Judged[] {
  return unmetTiers(
    state,
    hold.tiers,
    approvalsOf(state, hold).map(({ monitor }) => monitor),
  );
}

/** A denial if some tier's rule can no longer be met, or not in time. `hoped` are those who may yet approve. */
export function monitorsDenial(
  state: WorkspaceState,
  hold: Hold,
  time: string,
  hoped: string[] = hold.wait?.isInReview ? [] : silentMonitors(hold),
): Denial | undefined {
  const approvers = approvalsOf(state, hold).map(({ monitor }) => monitor);
  const unmet = unmetTiers(state, hold.tiers, approvers);
  const [lost] = unmetTiers(state, unmet, [...approvers, ...hoped.filter((id) => mayCount(state, hold, id))]);
  const tier = lost ?? unmet.find(({ judging }) => judging.deadline <= time);
  if (!tier) return undefined;

  const { monitors, rule } = tier.judging;
  const verdicts = hold.verdicts.filter(({ monitor }) => monitors.includes(monitor));
  const against = verdicts.filter(({ approves }) => !approves).map(({ monitor }) => monitor);
  // Left out at the routing, since the patch is hidden from it.
  const isUnasked = (id: string): boolean =>
    ![...hold.invited, ...hoped, ...verdicts.map(({ monitor }) => monitor)].includes(id);
  const barred = monitors.filter(
    (id) => !against.includes(id) && (!mayCount(state, hold, id) || isUnasked(id)),
  );
  const silent = lost ? [] : silentMonitors(hold).filter((id) => monitors.includes(id));
  const notes =
    note('Judged it BAD', against) + note('Cannot approve', barred) + note('Gave no verdict', silent);
  const problem = lost ? 'can no longer be met' : 'was not met in time';
  return new Denial(
    lost ? 'MONITORS' : 'DEADLINE',
    `In the tier ${tier.name}, ${describeRule(rule)} ${problem}.${notes}`,
    {
      judgments: verdicts.map(({ position }) => position),
    },
  );
}

/** A suspension discounts what came before it; the monitor cannot judge again until it is resumed. */
function mayCount({ principals }: WorkspaceState, hold: Hold, monitor: string): boolean {
  if (monitor === hold.agent || hold.discounted.includes(monitor)) return false;
  const principal = hold.invited.includes(monitor) ? principals.get(monitor) : undefined;
  return !principal || (principal.ownStanding !== 'REVOKED' && principal.roles.includes('MONITOR'));
}

function note(what: string, monitors: string[]): string {
  return monitors.length === 0 ? '' : ` ${what}: ${monitors.join(', ')}.`;
}
