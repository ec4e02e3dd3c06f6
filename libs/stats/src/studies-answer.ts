// What the registered studies come to, in plain words. It takes only counts, so that a report can say the same.
import { paragraph, plural } from './words';

/** The first six count verdicts, and the rest studies. */
export const STUDY_COUNTS = [
  'restart',
  'continue',
  'undecided',
  'replaced',
  'withdrawn',
  'opposed',
  'open',
  'cancelled',
  'cancelledWithOutcomes',
] as const;

export type StudyCounts = Record<(typeof STUDY_COUNTS)[number], number>;

/** A paragraph to an entry. The first is the answer in one sentence. */
export function studiesAnswer(counts: StudyCounts): string[] {
  const { restart, undecided, replaced, withdrawn, opposed, open, cancelled, cancelledWithOutcomes } = counts;
  const studies = (number: number): string => (number === 1 ? '1 study' : `${number} studies`);
  const have = (number: number): string => (number === 1 ? 'has' : 'have');
  return [
    restart > 0
      ? `Restarting is shown to help in ${plural(restart, 'case')}, and Docket advises it there.`
      : opposed > 0
        ? 'The studies disagree on whether restarting helps.'
        : 'No verdict in force shows that restarting helps, so Docket advises no restart outside a trial.',
    paragraph(
      counts.continue > 0 && `It is shown to do harm in ${plural(counts.continue, 'case')}.`,
      undecided > 0 && `In ${plural(undecided, 'case')}, the runs could not tell.`,
      replaced > 0 &&
        `${plural(replaced, 'earlier verdict')} ${have(replaced)} been replaced by a later study.`,
      withdrawn > 0 &&
        `${plural(withdrawn, 'verdict')} to restart ${have(withdrawn)} been withdrawn, since a later study was going against it when it was cancelled.`,
      opposed > 0 &&
        `Another study contradicts ${plural(opposed, 'verdict')} to restart, and wins where both apply.`,
      open > 0 && `${studies(open)} ${have(open)} yet to give a verdict.`,
      cancelled > 0 &&
        `${studies(cancelled)} ${have(cancelled)} been cancelled${cancelledWithOutcomes > 0 ? `, ${cancelledWithOutcomes} after outcomes had come in` : ' before any outcome'}.`,
    ),
  ].filter(Boolean);
}
