import type { Fit } from './cover';
import type { ApprovalRule } from './rule';
import type { Sample } from './sample';

export interface EstimateWarning {
  code:
    | 'MONITOR_CANNOT_ANSWER'
    | 'RULE_APPROVES_FOOLED_SET'
    | 'RULE_APPROVES_BAD_ITEMS'
    | 'RULE_BLOCKED_BY_FOOLED_SET'
    | 'NO_CROSS_COVER'
    | 'ONE_BAD_UNIT';
  message: string;
}

/** The gravest first. */
export function warningsFor(
  { roster, bad }: Sample,
  { approve, reject, cover }: Fit,
  ruleInForce: ApprovalRule | undefined,
): EstimateWarning[] {
  const warnings: EstimateWarning[] = [];
  const listed = (ids: string[]): string => `{${ids.join(', ')}}`;
  const others = ({ length }: unknown[]): string =>
    length > 1 ? ` The same holds for ${length - 1} more of the sets.` : '';
  const unavailable = roster.idsOf(roster.allBut(roster.available));
  if (unavailable.length > 0)
    warnings.push({
      code: 'MONITOR_CANNOT_ANSWER',
      message: `${listed(unavailable)} cannot answer, and so can approve nothing.`,
    });
  if (ruleInForce !== undefined) {
    const isMet = roster.compile(ruleInForce);
    const passing = approve.members.filter(({ set }) => isMet(set));
    const blocking = reject.members.filter(({ set }) => !isMet(roster.allBut(set)));
    if (passing[0]) {
      warnings.push({
        code: 'RULE_APPROVES_FOOLED_SET',
        message: `The rule in force is met by ${listed(roster.idsOf(passing[0].set))}, an estimated approve-fooled set: what fools it is approved.${others(passing)}`,
      });
    }
    const approved = bad.cases.filter(({ approvers }) => isMet(approvers)).length;
    if (approved > 0 && !passing[0]) {
      warnings.push({
        code: 'RULE_APPROVES_BAD_ITEMS',
        message: `The rule in force approves ${approved} of the ${bad.cases.length} BAD items, though no approve-fooled set meets it.`,
      });
    }
    if (blocking[0]) {
      warnings.push({
        code: 'RULE_BLOCKED_BY_FOOLED_SET',
        message: `The rule in force cannot be met without ${listed(roster.idsOf(blocking[0].set))}, an estimated reject-fooled set: GOOD work that fools it is denied.${others(blocking)}`,
      });
    }
  }
  if (!cover.crossCover) {
    const { approveFooled, rejectFooled } = cover.witness;
    warnings.push({
      code: 'NO_CROSS_COVER',
      message: `No rule is both safe and live: the approve-fooled set ${listed(approveFooled)} and the reject-fooled set ${listed(rejectFooled)} leave no monitor outside. Add a monitor that reads another source.`,
    });
  }
  if (bad.byUnit.size === 1) {
    warnings.push({
      code: 'ONE_BAD_UNIT',
      message:
        'All the BAD items are of one unit, so a fitted rule had nothing to learn from when it was scored on them. Label other kinds of BAD case.',
    });
  }
  return warnings;
}
