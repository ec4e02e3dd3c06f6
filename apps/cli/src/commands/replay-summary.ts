import type { ReplayTally } from '@docket/kernel';
import { count } from '../output';

export function hasDiverged({ diverged, divergedInputs }: ReplayTally): boolean {
  return diverged + divergedInputs > 0;
}

export function describeReplay(tally: ReplayTally): string {
  const {
    decisions,
    matched,
    diverged,
    erased,
    otherRules,
    earlierRules,
    ambiguousTimeZone,
    divergedInputs,
    unapprovedInputs,
  } = tally;
  const figure = (number: number): string => number.toLocaleString('en-US');
  const erasures = erased > 0 ? `, ${figure(erased)} erased` : '';
  const notes: [number, string][] = [
    [divergedInputs, `${count(divergedInputs, 'other input')} diverged.`],
    [
      divergedInputs,
      `See ${divergedInputs === 1 ? 'the event' : 'the events'} at ${tally.firstDivergedInputs.join(', ')}.`,
    ],
    [
      unapprovedInputs,
      `${count(unapprovedInputs, 'input')} lacked the approvals that change control asks for.`,
    ],
    [
      otherRules,
      `${count(otherRules, 'decision')} named a version of the kernel's rules that was not in force.`,
    ],
    [
      earlierRules,
      `Made and replayed under an earlier version of the kernel's rules: ${figure(earlierRules)}.`,
    ],
    [
      ambiguousTimeZone,
      `Of those, ${figure(ambiguousTimeZone)} rest on a time zone, which version 1 read differently from one ` +
        'Node to another. Any of those answers is accepted.',
    ],
  ];
  return [
    `Replayed ${count(decisions, 'decision')}: ${figure(matched)} matched, ${figure(diverged)} diverged${erasures}.`,
    ...notes.flatMap(([number, note]) => (number > 0 ? note : [])),
  ].join(' ');
}
