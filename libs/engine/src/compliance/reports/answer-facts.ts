// A report leads with the answers that the console gives. It records the counts that each answer is made from, as
// figures, so that it says the same however the workspace has changed since.
import { getOwn } from '@docket/json';
import type { LabelCounts, MaturityFacts, MonitorFacts, RuleRecord, Unavailability } from '@docket/stats';
import type { Composer } from './composer';
import type { Tally } from './counting/tally';

const CASE_COUNTS = [
  'badItems',
  'goodItems',
  'badUnits',
  'awaitedItems',
  'monitorCount',
  'approvedByAll',
] as const;
const RULE_COUNTS = [
  'unsafeApprovals',
  'falseRejections',
  'rejectionsWithoutUnavailable',
  'awaitedApprovals',
  'stoppedBySilence',
] as const;
const RULE_FLAGS = ['approvesFooledSet', 'blockedByFooledSet', 'needsUnavailable'] as const;
const RECORD_COUNTS = ['labels', 'bad', 'tolerance', 'alpha', 'awaitingLabels'] as const;
const RECORD_FLAGS = ['isMature', 'reviewed', 'alwaysReviewed'] as const;
const RECORD_PARTS = ['heldBack', 'sinceMaturing', 'degradedBy'] as const;
const LABEL_COUNTS = ['labels', 'bad'] as const;

function write<Name extends string>(
  tally: Tally,
  key: string,
  names: readonly Name[],
  from: Record<Name, number | boolean>,
): void {
  for (const name of names) tally.set(`${key}/${name}`, Number(from[name]));
}

export function readCounts<Name extends string>(
  the: Composer,
  key: string,
  names: readonly Name[],
): Record<Name, number> {
  const entries = names.map((name) => [name, getOwn(the.report.data.figures, `${key}/${name}`)?.value ?? 0]);
  return Object.fromEntries(entries) as Record<Name, number>;
}

function readFlags<Name extends string>(
  the: Composer,
  key: string,
  names: readonly Name[],
): Record<Name, boolean> {
  const counts = readCounts(the, key, names);
  return Object.fromEntries(names.map((name) => [name, counts[name] > 0])) as Record<Name, boolean>;
}

export function writeMonitorFacts(tally: Tally, tier: string, facts: MonitorFacts): void {
  const key = `answers/monitors/${tier}`;
  const { unavailable, fooledTogether, inForce, recommended } = facts;
  write(tally, key, CASE_COUNTS, facts);
  for (const { id, cause } of unavailable) tally.set(`${key}/unavailable/${id}/${cause}`, 1);
  for (const id of fooledTogether) tally.set(`${key}/fooled/${id}`, 1);
  if (inForce) write(tally, `${key}/inForce/${inForce.rule}`, [...RULE_COUNTS, ...RULE_FLAGS], inForce);
  if (recommended)
    write(
      tally,
      `${key}/recommended/${recommended.rule}`,
      ['unsafeApprovals', 'falseRejections'],
      recommended,
    );
}

/** Undefined in a report that recorded none. */
export function readMonitorFacts(the: Composer, tier: string): MonitorFacts | undefined {
  const key = `answers/monitors/${tier}`;
  if (!the.has(`${key}/monitorCount`)) return undefined;
  const ruleUnder = (group: string): RuleRecord | undefined => {
    const [rule] = the.namesUnder(`${key}/${group}`);
    const under = `${key}/${group}/${rule}`;
    return rule === undefined
      ? undefined
      : { rule, ...readCounts(the, under, RULE_COUNTS), ...readFlags(the, under, RULE_FLAGS) };
  };
  return {
    ...readCounts(the, key, CASE_COUNTS),
    unavailable: the
      .namesUnder(`${key}/unavailable`)
      .sort()
      .map((id) => ({ id, cause: the.namesUnder(`${key}/unavailable/${id}`)[0] as Unavailability })),
    fooledTogether: the.namesUnder(`${key}/fooled`),
    inForce: ruleUnder('inForce'),
    recommended: ruleUnder('recommended'),
  };
}

export function writeMaturityFacts(tally: Tally, agent: string, tier: string, facts: MaturityFacts): void {
  const key = `answers/maturity/${agent}/${tier}`;
  write(tally, key, [...RECORD_COUNTS, ...RECORD_FLAGS], facts);
  for (const part of RECORD_PARTS) if (facts[part]) write(tally, `${key}/${part}`, LABEL_COUNTS, facts[part]);
}

/** Undefined in a report that recorded none. */
export function readMaturityFacts(the: Composer, agent: string, tier: string): MaturityFacts | undefined {
  const key = `answers/maturity/${agent}/${tier}`;
  if (!the.has(`${key}/labels`)) return undefined;
  const counts = (part: string): LabelCounts => readCounts(the, `${key}/${part}`, LABEL_COUNTS);
  const ifRecorded = (part: string): LabelCounts | undefined =>
    the.has(`${key}/${part}/labels`) ? counts(part) : undefined;
  return {
    ...readCounts(the, key, RECORD_COUNTS),
    ...readFlags(the, key, RECORD_FLAGS),
    heldBack: counts('heldBack'),
    sinceMaturing: ifRecorded('sinceMaturing'),
    degradedBy: ifRecorded('degradedBy'),
  };
}
