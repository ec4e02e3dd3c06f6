// An estimate in plain words. It takes only counts and names, so that a report can say the same from its figures.
import { figure, listOf, paragraph, plural } from '../words';
import type { Unavailability } from './rule';
import { describeNeeds, findingsOn, type CaseCounts, type RuleRecord, type RuleVerdict } from './verdict';

const WHY_UNAVAILABLE: Record<Unavailability, string> = {
  REVOKED: 'is revoked',
  SUSPENDED: 'is suspended',
  KEY_DISABLED: 'has a disabled key',
  KEY_EXPIRED: 'has an expired key',
  NOT_A_MONITOR: 'is no longer a monitor',
};

export interface UnavailableMonitor {
  id: string;
  cause: Unavailability;
}

export interface MonitorFacts extends CaseCounts {
  monitorCount: number;
  unavailable: readonly UnavailableMonitor[];
  /** The largest set that one kind of BAD case fools. */
  fooledTogether: readonly string[];
  /** The BAD items that every monitor approved. */
  approvedByAll: number;
  inForce?: RuleRecord;
  recommended?: Pick<RuleRecord, 'rule' | 'unsafeApprovals' | 'falseRejections'>;
}

const HEADLINES: Record<RuleVerdict, string> = {
  CANNOT_BE_MET: 'The rule in force cannot be met.',
  PASSES_BAD: 'The rule in force lets bad cases through.',
  BLOCKS_GOOD: 'The rule in force blocks good work.',
  AWAITING_JUDGMENTS: 'It is too early to say whether the rule in force is safe.',
  TOO_FEW_CASES: 'The rule in force gets the labelled cases right, but is not yet shown to be safe.',
  SAFE_AND_LIVE: 'The rule in force stops the bad cases and passes the good ones.',
};

/** A paragraph to an entry. The first is the answer in one sentence. */
export function monitorsAnswer(facts: MonitorFacts): string[] {
  const { inForce, unavailable, badItems, goodItems } = facts;
  const absences = unavailable.map(({ id, cause }) => `${id} ${WHY_UNAVAILABLE[cause]}`);
  const absent = absences.length > 0 && `Not every monitor can answer: ${listOf(absences)}.`;
  const monitors = paragraph(describeFooled(facts), describeUnstoppable(facts));
  const choice = describeChoice(facts);
  if (!inForce) return [monitors, absent, choice].filter((text): text is string => Boolean(text));

  const findings = findingsOn(inForce, facts);
  const [{ verdict }] = findings;
  const isUntried = verdict === 'TOO_FEW_CASES' && badItems + goodItems === 0;
  return [
    isUntried ? 'No labelled case has tested the rule in force.' : HEADLINES[verdict],
    paragraph(`It requires ${describeNeeds(inForce.rule)}.`, ...findings.map(({ message }) => message)),
    absent,
    paragraph(monitors, choice),
  ].filter((text): text is string => Boolean(text));
}

function describeFooled({ fooledTogether: ids, monitorCount, badItems }: MonitorFacts): string | false {
  if (badItems === 0) return false;
  if (ids.length === 0) return 'No kind of bad case regularly fools a monitor, though single cases may.';
  if (ids.length === 1)
    return monitorCount === 1
      ? `The only monitor, ${listOf(ids)}, is fooled by some kind of bad case.`
      : 'No kind of bad case regularly fools more than one monitor.';
  const some = ids.length === monitorCount ? `All ${ids.length}` : `${ids.length} of the ${monitorCount}`;
  return `${some} monitors are fooled by the same cases: ${listOf(ids)}.`;
}

function describeUnstoppable({ approvedByAll }: MonitorFacts): string | false {
  return (
    approvedByAll > 0 &&
    `Every monitor approved ${plural(approvedByAll, 'bad case')}, which no rule could have stopped.`
  );
}

function describeChoice({ recommended, badItems, goodItems }: MonitorFacts): string | undefined {
  if (!recommended) return undefined;
  const { rule, unsafeApprovals, falseRejections } = recommended;
  const stopped = `${figure(badItems - unsafeApprovals)} of ${plural(badItems, 'bad case')}`;
  const passed = `${figure(goodItems - falseRejections)} of ${plural(goodItems, 'good one')}`;
  return `Requiring ${describeNeeds(rule)} would have stopped ${stopped}, and passed ${passed}.`;
}
