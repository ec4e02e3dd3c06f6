import type { VerdictTable } from '@docket/formats';
import type { FailProneEstimate, FooledSet, RuleScore } from '@docket/stats';
import { count } from '../output';
import { percent } from '../restart/tables';
import { layOut, wrap } from '../restart/text';
import { figure, monitorTable, ruleTable, thetaTable } from './tables';

const MOST_SHOWN = 5;
const LONGEST_POLICY_SHOWN = 2000;

type Reading = VerdictTable['reading'];

const indented = (paragraph: string, by: string): string[] => wrap(paragraph).map((line) => by + line);

function firstFew(names: string[], total = names.length): string {
  const shown = names.slice(0, MOST_SHOWN);
  return shown.join(', ') + (total > shown.length ? ` and ${figure(total - shown.length)} more` : '');
}

export function estimateText(estimate: FailProneEstimate, reading: Reading): string[] {
  const { monitors, badItems, badUnits, goodItems, goodUnits, theta } = estimate;
  const read = `${count(monitors.length, 'monitor')} judged ${count(badItems, 'BAD item')} in ${count(badUnits, 'unit')}, and ${count(goodItems, 'GOOD item')} in ${count(goodUnits, 'unit')}.`;
  return [
    ...estimate.answer.flatMap(wrap),
    '',
    'In the terms of the method',
    ...[...describeCover(estimate), ...estimate.warnings.map(({ message }) => `Warning: ${message}`)].flatMap(
      wrap,
    ),
    '',
    ...[read, ...describeReading(reading)].flatMap(wrap),
    ...layOut(monitorTable(estimate)),
    ...listSets(
      `Fooled together into approving BAD items, at theta ${theta}`,
      estimate.approveFooledExplained,
    ),
    ...listSets(
      `Fooled together into blocking GOOD items, at theta ${theta}`,
      estimate.rejectFooledExplained,
    ),
    ...layOut(thetaTable(estimate)),
    ...layOut(ruleTable(estimate)),
    '',
    'Fitted rules',
    ...[...estimate.rules, ...estimate.stricterRules].filter(({ heldOut }) => heldOut).flatMap(adoption),
  ];
}

/** Cross-cover is never given without its coverage, or without the items that fooled everyone. */
function describeCover(estimate: FailProneEstimate): string[] {
  const { crossCover, slack, witness, approveCoverage, rejectCoverage, approvedByAll } = estimate;
  const verdict = crossCover
    ? `Cross-cover holds, with slack ${slack}: some rule withstands the fooled sets below. The worst pair of them leaves ${firstFew(witness.outside)} unfooled.`
    : 'Cross-cover fails, with slack 0.';
  const expected = approvedByAll.expectedIfIndependent;
  const predicted = expected < 10 ? String(Number(expected.toPrecision(2))) : figure(Math.round(expected));
  const unstopped =
    approvedByAll.count === 0
      ? 'No BAD item was approved by every monitor'
      : `Every monitor approved ${count(approvedByAll.count, 'BAD item')}, which no rule could stop`;
  const otherwise = estimate.otherThetas.filter((other) => other.crossCover !== crossCover);
  return [
    [
      verdict,
      ...otherwise.map(({ theta }) => `At theta ${theta} it ${crossCover ? 'fails' : 'holds'}.`),
    ].join(' '),
    `The sets cover ${percent(approveCoverage)} of BAD items and ${percent(rejectCoverage)} of GOOD items, and cross-cover speaks only for those.`,
    `${unstopped}; independent errors would give ${predicted}.`,
    ...(approvedByAll.count > 0 ? [`Look at ${firstFew(approvedByAll.items)}.`] : []),
  ];
}

export function describeReading({
  itemsLeftOut,
  missingRows,
  repeatedRows,
  otherVerdicts,
}: Reading): string[] {
  const wanting = missingRows.map(({ monitor, items }) => `${monitor} (${figure(items)})`);
  const others = otherVerdicts.map(
    ({ verdict, rows }) => `${verdict ? JSON.stringify(verdict) : 'empty'} (${count(rows, 'row')})`,
  );
  return [
    itemsLeftOut > 0 && `Left out: ${count(itemsLeftOut, 'item')} with no row for ${firstFew(wanting)}.`,
    repeatedRows > 0 && `Passed over: ${count(repeatedRows, 'repeated row')}.`,
    others.length > 0 && `Verdicts counted as no approval: ${firstFew(others)}.`,
  ].filter((line) => line !== false);
}

function listSets(title: string, sets: FooledSet[]): string[] {
  const lines = sets
    .slice(0, MOST_SHOWN)
    .flatMap(({ monitors, explanation, units, exampleUnits }) =>
      monitors.length === 0
        ? [`  ${explanation}`]
        : [
            ...indented(`{${monitors.join(', ')}}`, '  '),
            ...indented(`${explanation} Seen in ${firstFew(exampleUnits, units)}.`, '    '),
          ],
    );
  const more = sets.length - MOST_SHOWN;
  return [
    '',
    title,
    ...lines,
    ...(more > 0 ? [`  ...and ${figure(more)} more, none larger; --json lists all.`] : []),
  ];
}

function adoption({ rule, policyText, whyNotAdoptable }: RuleScore): string[] {
  if (policyText === null) return indented(`${rule} cannot be adopted. ${whyNotAdoptable}`, '  ');
  if (policyText.length > LONGEST_POLICY_SHOWN)
    return [`  ${rule} is too long to show; --json has its text.`];
  const note = rule.endsWith(':completed')
    ? ', where each monitor that was in no set has one of its own'
    : '';
  return [`  ${rule}${note}:`, `    ${policyText}`];
}
