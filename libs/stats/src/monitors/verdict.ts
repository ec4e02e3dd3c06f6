// What may be said of an approval rule: never more than the labelled cases show.
import { exactIntervals } from '../intervals';
import { figure, paragraph, percent, plural } from '../words';

/** With none wrong of this many, the true rate of error may still be one in six. */
const FEWEST_CASES = 20;
const FEWEST_KINDS = 2;
const INTERVAL_TAIL = 0.025;

/** The gravest first. */
export type RuleVerdict =
  'CANNOT_BE_MET' | 'PASSES_BAD' | 'BLOCKS_GOOD' | 'AWAITING_JUDGMENTS' | 'TOO_FEW_CASES' | 'SAFE_AND_LIVE';

export interface CaseCounts {
  badItems: number;
  goodItems: number;
  badUnits: number;
  /** Labelled items that a monitor can still judge. They are in none of the other counts. */
  awaitedItems: number;
}

/** What a rule made of the cases. */
export interface RuleRecord {
  /** Such as `atLeast:3`, `sources:2` or `failProne:1`. */
  rule: string;
  /** BAD items that it approves, and GOOD items that it does not. */
  unsafeApprovals: number;
  falseRejections: number;
  /** Not safe: the monitors of an approve-fooled set meet it on their own. */
  approvesFooledSet: boolean;
  /** Not live: it cannot be met without the monitors of a reject-fooled set. */
  blockedByFooledSet: boolean;
  needsUnavailable: boolean;
  /** GOOD items that it approves only with the help of a monitor that can no longer answer. */
  rejectionsWithoutUnavailable: number;
  /** Awaited BAD items whose approvals already meet it, which no later judgment can undo. */
  awaitedApprovals: number;
  /** BAD items that it would have approved, had the monitors that gave no verdict approved them. */
  stoppedBySilence: number;
}

export interface RuleFinding {
  verdict: RuleVerdict;
  message: string;
}

/** All that stands against the rule, the gravest first; or else the one finding that nothing does. */
export function findingsOn(record: RuleRecord, cases: CaseCounts): [RuleFinding, ...RuleFinding[]] {
  const messages: Record<Exclude<RuleVerdict, 'SAFE_AND_LIVE'>, string | false> = {
    CANNOT_BE_MET:
      record.needsUnavailable && 'It needs a monitor that cannot answer, so it approves nothing.',
    PASSES_BAD: describePasses(record, cases),
    BLOCKS_GOOD: describeBlocks(record, cases),
    AWAITING_JUDGMENTS:
      cases.awaitedItems > 0 &&
      `It is not yet scored on ${plural(cases.awaitedItems, 'case')} that monitors can still judge.`,
    TOO_FEW_CASES: describeShortage(record, cases),
  };
  const [first, ...rest] = Object.entries(messages).flatMap(([verdict, message]) =>
    message ? { verdict: verdict as RuleVerdict, message } : [],
  );
  return [first ?? { verdict: 'SAFE_AND_LIVE', message: describeSuccess(record, cases) }, ...rest];
}

function describePasses(record: RuleRecord, { badItems }: CaseCounts): string {
  const { unsafeApprovals, awaitedApprovals, approvesFooledSet } = record;
  return paragraph(
    unsafeApprovals > 0 && `It lets through ${figure(unsafeApprovals)} of ${plural(badItems, 'bad case')}.`,
    awaitedApprovals > 0 &&
      `It already lets through ${plural(awaitedApprovals, 'bad case')} that some monitors have yet to judge.`,
    approvesFooledSet &&
      unsafeApprovals === 0 &&
      'Monitors that one kind of bad case fools could meet it on their own.',
  );
}

function describeBlocks(record: RuleRecord, { goodItems }: CaseCounts): string {
  const { falseRejections, rejectionsWithoutUnavailable: lost, blockedByFooledSet } = record;
  return paragraph(
    falseRejections > 0 && `It blocks ${figure(falseRejections)} of ${plural(goodItems, 'good case')}.`,
    lost > 0 &&
      !record.needsUnavailable &&
      `It passed ${plural(lost, 'good case')} only with the help of a monitor that now cannot answer.`,
    blockedByFooledSet &&
      falseRejections === 0 &&
      'It cannot be met without monitors that one kind of good case fools.',
  );
}

function describeShortage({ stoppedBySilence }: RuleRecord, cases: CaseCounts): string | false {
  const { badItems, goodItems, badUnits } = cases;
  if (Math.min(badItems - stoppedBySilence, goodItems) >= FEWEST_CASES && badUnits >= FEWEST_KINDS)
    return false;
  return paragraph(
    `There are too few cases to call it safe: ${figure(badItems)} bad${badItems > 0 ? `, of ${plural(badUnits, 'kind')},` : ''} and ${figure(goodItems)} good.`,
    `It takes ${FEWEST_CASES} bad, of at least ${FEWEST_KINDS} kinds, and ${FEWEST_CASES} good.`,
    stoppedBySilence > 0 &&
      `It stopped ${plural(stoppedBySilence, 'bad case')} only because a monitor gave no verdict, which shows nothing.`,
  );
}

function describeSuccess({ stoppedBySilence }: RuleRecord, { badItems, goodItems }: CaseCounts): string {
  const { upper } = exactIntervals(INTERVAL_TAIL)({ successes: 0, trials: badItems - stoppedBySilence });
  return paragraph(
    `It stops all ${figure(badItems)} bad cases, and passes all ${figure(goodItems)} good ones.`,
    `With that many, it may still miss up to ${percent(upper)} of cases like them.`,
  );
}

/** What a rule asks for, to follow the word "requires". */
export function describeNeeds(rule: string): string {
  const [kind, number, completed] = rule.split(':');
  const many = Number(number);
  if (kind === 'atLeast') return plural(many, 'approval');
  if (kind === 'sources') return `approval from ${plural(many, 'source')} of evidence`;
  if (kind !== 'failProne') return "every monitor's approval";
  const total = completed ? `, and ${many + 1} in all` : '';
  return `${plural(many, 'approval')} from outside each group that is fooled together${total}`;
}
