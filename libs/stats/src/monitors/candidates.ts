// The rules that a tier could adopt, each scored on the labelled items.
import type { Fit } from './cover';
import { intersection, type MonitorSet, type Roster } from './roster';
import { sourcesOf, type ApprovalRule } from './rule';
import { countCases, type Case, type Sample, type Unit } from './sample';
import type { Margin } from './set-index';
import { describeNeeds, findingsOn, type RuleFinding, type RuleRecord, type RuleVerdict } from './verdict';

export interface RuleScore extends RuleRecord {
  /** What it asks for, in words that follow "requires". */
  requires: string;
  /** That of the first finding. */
  verdict: RuleVerdict;
  findings: RuleFinding[];
  /** Whether each unit was scored by the rule as fitted to the other units. */
  heldOut: boolean;
  /** The tier's `rule` line, in YAML. Null where a policy would refuse it, and then the next field says why. */
  policyText: string | null;
  whyNotAdoptable: string | null;
}

export interface Candidates {
  /** Every `atLeast`, every `sources`, and the approve-fooled family as a `failProne` rule at margin 1. */
  rules: RuleScore[];
  /**
   * That rule at margin 2. Where a monitor is in no set, also the `completed` form at each margin,
   * which gives that monitor a set of its own.
   */
  stricterRules: RuleScore[];
}

export function scoreCandidates(sample: Sample, fit: Fit, policyBytes: number): Candidates {
  const { monitors } = sample.roster;
  const upTo = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);
  const counting = [
    ...upTo(monitors.length).map((atLeast) => ({ atLeast })),
    ...upTo(sourcesOf(monitors).size).map((sources) => ({ sources })),
  ];
  const [fitted, ...completed] = scoreFitted(sample, fit, 1, policyBytes);
  return {
    rules: [...counting.map((rule) => offered(scoreRule(sample, fit, rule))), fitted],
    stricterRules: [...completed, ...scoreFitted(sample, fit, 2, policyBytes)],
  };
}

function offered(score: RuleScore): RuleScore {
  if (!score.needsUnavailable || score.policyText === null) return score;
  return { ...score, policyText: null, whyNotAdoptable: 'It needs a monitor that cannot answer.' };
}

/**
 * The adoptable rule that lets the fewest BAD items through, and then blocks the fewest GOOD ones. It must do
 * better than the rule in force, and pass most of the GOOD items, since blocking everything is always safe.
 */
export function recommend(sample: Sample, scores: RuleScore[], inForce: RuleScore | null): RuleScore | null {
  const passed = (score: RuleScore): number => score.unsafeApprovals + score.awaitedApprovals;
  const blocked = (score: RuleScore): number => score.falseRejections + score.rejectionsWithoutUnavailable;
  const compare = (a: RuleScore, b: RuleScore): number => passed(a) - passed(b) || blocked(a) - blocked(b);
  // Silence is no merit, and between equals a rule that counts sources is the one that survives a new monitor.
  const risk = (score: RuleScore): number => passed(score) + score.stoppedBySilence;
  const isBySource = ({ rule }: RuleScore): number => Number(rule.startsWith('sources'));
  // Between rules that did as well, the one that asks for more leaves a margin.
  const demand = ({ rule }: RuleScore): number =>
    rule.startsWith('failProne') ? 0 : Number(rule.split(':')[1]);
  const [best] = scores
    .filter((score) => score.policyText !== null && 2 * blocked(score) < sample.good.cases.length)
    .filter((score) => passed(score) < sample.bad.cases.length)
    .filter(
      (score) =>
        !inForce || inForce.needsUnavailable || (compare(score, inForce) < 0 && risk(score) <= risk(inForce)),
    )
    .sort(
      (a, b) => compare(a, b) || risk(a) - risk(b) || isBySource(b) - isBySource(a) || demand(b) - demand(a),
    );
  return best ?? null;
}

/** A rule that owes nothing to these items, on all of them. */
export function scoreRule(sample: Sample, { approve, reject }: Fit, rule: ApprovalRule): RuleScore {
  const isMet = sample.roster.compile(rule);
  const record = {
    rule: nameOf(rule),
    ...countErrors(sample, isMet),
    approvesFooledSet: approve.members.some(({ set }) => isMet(set)),
    blockedByFooledSet: reject.members.some(({ set }) => !isMet(sample.roster.allBut(set))),
    needsUnavailable: lacksMonitors(sample.roster, rule),
  };
  return { ...judged(sample, record), heldOut: false, policyText: policyTextOf(rule), whyNotAdoptable: null };
}

function scoreFitted(
  sample: Sample,
  fit: Fit,
  margin: Margin,
  policyBytes: number,
): [RuleScore, ...RuleScore[]] {
  const { roster } = sample;
  const { approve, reject, cover } = fit;
  const fewestLeft = roster.everyone.size - (reject.members[0]?.set.size ?? 0);
  const score = (name: string, failProne: string[][], fewestApprovers: number): RuleScore => {
    const whyNotAdoptable = whyRefused(roster, failProne, margin) ?? whyTooLarge(failProne, policyBytes);
    const record = {
      rule: name,
      ...countErrors(
        sample,
        (approvers, unit) =>
          approvers.size >= fewestApprovers && approve.approvesHeldOut(approvers, unit, margin),
      ),
      approvesFooledSet: false,
      blockedByFooledSet: cover.slack < margin || fewestLeft < fewestApprovers,
      needsUnavailable: lacksMonitors(roster, { failProne, margin }),
    };
    const policyText = whyNotAdoptable === null ? policyTextOf({ failProne, margin }) : null;
    return offered({ ...judged(sample, record), heldOut: true, policyText, whyNotAdoptable });
  };
  const sets = cover.approveFooled.filter((set) => set.length > 0);
  const fitted = score(`failProne:${margin}`, sets, margin);
  const alone = roster.idsOf(inNoSet(roster, sets)).map((id) => [id]);
  if (alone.length === 0) return [fitted];
  // Once every monitor is in some set, any approver needs `margin` others beside it. Nothing else changes.
  return [fitted, score(`failProne:${margin}:completed`, [...sets, ...alone], margin + 1)];
}

function judged(
  sample: Sample,
  record: RuleRecord,
): Omit<RuleScore, 'heldOut' | 'policyText' | 'whyNotAdoptable'> {
  const findings = findingsOn(record, countCases(sample));
  return { ...record, requires: describeNeeds(record.rule), verdict: findings[0].verdict, findings };
}

function lacksMonitors(roster: Roster, rule: ApprovalRule): boolean {
  if (roster.available.size === roster.everyone.size) return false;
  const isMet = roster.compile(rule);
  return isMet(roster.everyone) && !isMet(roster.available);
}

/** A suspended monitor may come back, so its approvals of BAD items still count against a rule. */
function countErrors(
  { roster, bad, good, awaited }: Sample,
  isMet: (approvers: MonitorSet, unit: Unit) => boolean,
): Omit<RuleRecord, 'rule' | 'approvesFooledSet' | 'blockedByFooledSet' | 'needsUnavailable'> {
  const approves = ({ approvers, unit }: Case): boolean => isMet(approvers, unit);
  const [stopped, passed] = [bad.cases.filter((each) => !approves(each)), good.cases.filter(approves)];
  const lost =
    roster.available.size === roster.everyone.size
      ? []
      : passed.filter(({ approvers, unit }) => !isMet(intersection(approvers, roster.available), unit));
  return {
    unsafeApprovals: bad.cases.length - stopped.length,
    falseRejections: good.cases.length - passed.length,
    rejectionsWithoutUnavailable: lost.length,
    awaitedApprovals: awaited.bad.filter(approves).length,
    stoppedBySilence: stopped.filter(({ unopposed, unit }) => unopposed && isMet(unopposed, unit)).length,
  };
}

function inNoSet(roster: Roster, sets: string[][]): MonitorSet {
  return roster.allBut(roster.setOf(sets.flat()));
}

function whyRefused(roster: Roster, sets: string[][], margin: Margin): string | null {
  const [largest] = sets;
  if (!largest)
    return 'No monitor was fooled often enough to make a group, so there is no such rule to adopt.';
  const outside = roster.everyone.size - largest.length;
  if (outside < margin)
    return `With the groups that all the cases show, it can never be met: ${outside === 0 ? 'no' : 'only one'} monitor lies outside the largest.`;
  const alone = roster.idsOf(inNoSet(roster, sets));
  return alone.length === 0 ? null : `A policy refuses a monitor that is in no group: ${alone.join(', ')}.`;
}

function whyTooLarge(sets: string[][], policyBytes: number): string | null {
  if (JSON.stringify(sets).length < policyBytes) return null;
  return `Its ${sets.length} sets do not fit in a policy of ${policyBytes} bytes. Group the items into units.`;
}

function nameOf(rule: ApprovalRule): string {
  if (rule === 'all') return rule;
  if ('failProne' in rule) return `failProne:${rule.margin}`;
  return 'atLeast' in rule ? `atLeast:${rule.atLeast}` : `sources:${rule.sources}`;
}

function policyTextOf(rule: ApprovalRule): string {
  if (rule === 'all') return 'rule: all';
  if (!('failProne' in rule)) return `rule: { ${nameOf(rule).replace(':', ': ')} }`;
  // Quoted, or YAML would read a monitor named 3.5 as a number.
  const sets = rule.failProne.map((set) => `[${set.map((id) => JSON.stringify(id)).join(', ')}]`);
  return `rule: { failProne: [${sets.join(', ')}], margin: ${rule.margin} }`;
}
