import type { Cover, ErrorRate, FailProneEstimate, RuleScore, RuleVerdict } from '@docket/stats';
import { percent, type Table } from '../restart/tables';

const VERDICTS: Record<RuleVerdict, string> = {
  CANNOT_BE_MET: 'cannot be met',
  PASSES_BAD: 'passes bad cases',
  BLOCKS_GOOD: 'blocks good cases',
  AWAITING_JUDGMENTS: 'awaits judgments',
  TOO_FEW_CASES: 'too few cases',
  SAFE_AND_LIVE: 'safe and live',
};

export const figure = (number: number): string => number.toLocaleString('en-US');

export function monitorTable({ monitors }: FailProneEstimate): Table {
  const traits = (['source', 'family'] as const).filter((trait) =>
    monitors.some((monitor) => monitor[trait]),
  );
  const errors = (number: number, { rate, lower, upper }: ErrorRate): string =>
    `${figure(number)} = ${percent(rate)} (${(lower * 100).toFixed(1)}-${percent(upper)})`;
  return {
    title: 'Each monitor',
    head: ['monitor', ...traits, 'approved BAD', 'blocked GOOD'],
    rows: monitors.map((monitor) => [
      monitor.id,
      ...traits.map((trait) => monitor[trait] ?? '-'),
      errors(monitor.approvedBad, monitor.approvedBadRate),
      errors(monitor.blockedGood, monitor.blockedGoodRate),
    ]),
    note: 'The intervals are exact at 95% for independent items. If the items of a unit are alike, they are too narrow.',
  };
}

export function thetaTable(estimate: FailProneEstimate): Table {
  const sizes = (sets: string[][]): string => {
    const largest = sets[0]?.length ?? 0;
    if (largest === 0) return 'none';
    return sets.length === 1 ? `1 set of ${largest}` : `${figure(sets.length)} sets of up to ${largest}`;
  };
  const covers: Cover[] = [estimate, ...estimate.otherThetas.filter(({ theta }) => theta !== estimate.theta)];
  return {
    title: 'By theta',
    head: ['theta', 'approve-fooled', 'coverage', 'reject-fooled', 'coverage', 'cross-cover', 'slack'],
    rows: covers
      .sort((a, b) => a.theta - b.theta)
      .map((cover) => [
        String(cover.theta),
        sizes(cover.approveFooled),
        percent(cover.approveCoverage),
        sizes(cover.rejectFooled),
        percent(cover.rejectCoverage),
        cover.crossCover ? 'holds' : 'fails',
        String(cover.slack),
      ]),
    note: 'A unit fools a monitor that errs on at least theta of its items. Coverage is the share of items whose own fooled monitors lie inside one set.',
  };
}

export function ruleTable({
  rules,
  stricterRules,
  ruleInForce,
  badItems,
  goodItems,
}: FailProneEstimate): Table {
  const row = (score: RuleScore): string[] => [
    score.rule,
    `${figure(score.unsafeApprovals)} = ${percent(score.unsafeApprovals / badItems)}`,
    `${figure(score.falseRejections)} = ${percent(score.falseRejections / goodItems)}`,
    VERDICTS[score.verdict],
    (score.heldOut ? score.policyText && 'see below' : score.policyText) ?? 'cannot be adopted',
  ];
  const inForce = ruleInForce ? [row({ ...ruleInForce, policyText: 'in force' })] : [];
  return {
    title: 'Approval rules',
    head: ['rule', 'unsafe approvals', 'false rejections', 'verdict', 'to adopt it'],
    rows: [...inForce, ...[...rules, ...stricterRules].map(row)],
    note: 'A rule is called safe and live only if it made no mistake on at least 20 BAD items, of two units or more, and 20 GOOD ones. A fitted failProne rule is scored on each unit with the sets from the other units.',
  };
}
