// A what-if's answer in words, so that the API, the command, the console and reports all say the same.
import type { Flip, PolicyChange as PolicyChangeView } from '@docket/contract';
import type { Json } from '@docket/json';
import {
  rulesOfPolicy,
  type Coverage,
  type PolicyChange,
  type ReplayTally,
  type WhatIf,
} from '@docket/kernel';
import type { FlipFigures } from './flips';
import type { Question } from './what-if';

export interface Answer {
  summary?: string;
  notes: string[];
  policyChanges: PolicyChangeView[];
}

type Figures = ReplayTally & FlipFigures & { unknown: number };

const UNSEEN_READS = 'Reading a tree leaves no record, so this does not show which reads would change.';

export function answerTo({ whatIf, warnings }: Question, figures: Figures, coverage: Coverage): Answer {
  const { changes = [] } = whatIf;
  const policyChanges = changes.map((change) => ({ ...change, decisions: coverage.reachOf(change) }));
  const all = whatIf.only
    ? `${count(figures.decisions, 'decision')} in this incident`
    : count(figures.decisions, 'past decision');
  const outcome = describeOutcome(figures, all);
  const { decisions, erased, unknown } = figures;
  const sentences = [
    describeRemovals(changes, whatIf.policy),
    whatIf.today && figures.decisions > 0 ? `Compared with today's rules, ${outcome}` : capitalised(outcome),
    unknown > 0 &&
      unknown + erased < decisions &&
      `The effect on ${number(unknown)} of them cannot be known, since history did not record what the rules read.`,
    coverage.noLongerChecked > 0 &&
      `${count(coverage.noLongerChecked, 'decision')} that a monitor, a reviewer or the user checks today would be approved unchecked.`,
  ];
  return {
    summary: sentences.filter(Boolean).join(' '),
    notes: [
      ...warnings,
      ...(concernsReading(whatIf) ? [UNSEEN_READS] : []),
      ...caveats(figures, coverage, policyChanges),
    ],
    policyChanges,
  };
}

function describeOutcome(figures: Figures, all: string): string {
  const { decisions, failed, erased, unknown, flips } = figures;
  if (decisions === 0) return 'there is no decision to try this on, so nothing is known of its effect.';
  if (decisions === erased) return `none of ${all} can be made again, so nothing is known of its effect.`;
  if (decisions === erased + unknown)
    return `the effect on ${all} cannot be known, since history did not record what the rules read.`;
  // What is denied either way is neither a gain nor a cost.
  const real = flips.filter(({ from, to }) => from !== to);
  const [flipped, labelledBad, labelledGood] = [
    sum(real, 'count'),
    sum(real, 'labelledBad'),
    sum(real, 'labelledGood'),
  ];
  const howMany = flipped === 0 ? 'none' : number(flipped);
  const labels =
    labelledBad + labelledGood === 0
      ? ''
      : `: ${number(labelledBad)} labelled BAD, ${number(labelledGood)} labelled GOOD`;
  if (failed === 0) return `${howMany} of ${all} would have come out otherwise${labels}.`;
  const failure = `a rule fails on ${number(failed)} of ${all}. A failure denies, but does not show that the rule works.`;
  if (failed === decisions) return failure;
  return `${failure} Of the others, ${howMany} would have come out otherwise${labels}.`;
}

function concernsReading({ addGrants = [], endGrants, today }: WhatIf): boolean {
  const ending = new Set(endGrants);
  const ended = today?.grants.filter(({ id }) => ending.has(id)) ?? [];
  return [...addGrants, ...ended].some(({ access }) => access.includes('READ'));
}

function describeRemovals(changes: PolicyChange[], policy: Json | undefined): string | undefined {
  const removed = changes.filter(({ action }) => action === 'REMOVED').length;
  if (removed === 0) return undefined;
  return rulesOfPolicy(policy).length === 0
    ? `This removes every rule of the policy, ${number(removed)} in all.`
    : `This removes ${count(removed, 'rule')} from the policy.`;
}

function caveats(figures: Figures, coverage: Coverage, changes: PolicyChangeView[]): string[] {
  const { decisions, erased, earlierPolicy, flips } = figures;
  const { alreadyOtherwise, undetermined, unmeasured, importsUnderBudgets } = coverage;
  const deniedAnyway = sum(
    flips.filter(({ from, to }) => from === to),
    'count',
  );
  const untried = changes.filter((change) => !change.decisions).length;
  return [
    deniedAnyway > 0 &&
      `${count(deniedAnyway, 'decision')} would be denied either way, though for another reason.`,
    erased > 0 && `${count(erased, 'decision')} cannot be made again, since content was erased.`,
    ...Array.from(
      coverage.unknown,
      ([what, { count: all, first }]) =>
        `History did not record ${what} for ${count(all, 'decision')}, such as proposal ${first}.`,
    ),
    unmeasured > 0 &&
      `A budget leaves out ${count(unmeasured, 'proposal')} whose share cannot be worked out, so it may deny more than is shown.`,
    importsUnderBudgets > 0 &&
      `A budget met ${count(importsUnderBudgets, 'imported call')}. Imports have no times, so different runs are never counted together, and it may deny more than is shown.`,
    undetermined > 0 &&
      `The effect on ${count(undetermined, 'decision')} is unknown: history lacks a judgment, a review or a confirmation that is needed with or without this change.`,
    alreadyOtherwise > 0 &&
      `Today's rules would already decide ${count(alreadyOtherwise, 'decision')} otherwise than at the time. That is not counted as an effect of this change.`,
    earlierPolicy > 0 &&
      `An earlier policy decided ${number(earlierPolicy)} of those that differ, so today's policy may change them too.`,
    untried > 0 &&
      decisions > 0 &&
      `This says nothing of ${count(untried, 'changed rule')} that none of these decisions meets.`,
  ].filter((note) => note !== false);
}

function sum(flips: Flip[], field: 'count' | 'labelledBad' | 'labelledGood'): number {
  return flips.reduce((total, flip) => total + flip[field], 0);
}

function number(value: number): string {
  return value.toLocaleString('en-US');
}

function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
}

function capitalised(sentence: string): string {
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}
