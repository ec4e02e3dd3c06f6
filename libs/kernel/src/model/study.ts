// A study's sample and what each attempt adds to it.
import type { StudyCell, StudyDesign } from '@docket/events';
import { cellJudge, hasAlarmedBy, type CellCounts, type Counts } from '@docket/stats';
import type { Attempt, Enrolment } from './attempt-book';

export interface Study {
  readonly design: StudyDesign;
  readonly position: number;
  /** Attempts enrolled, by task; for a trial, in one count. */
  readonly enrolled: readonly number[];
  /** In a trial: the enrolled attempts that had an alarm, and those of them that were given an arm. */
  readonly alarmed: number;
  readonly assigned: number;
  /** Attempts of the sample whose outcome is in. */
  readonly settled: number;
  /** By task, then by decision time; for a trial, one cell. */
  readonly tally: readonly (readonly CellCounts[])[];
  readonly result?: { position: number; cells: StudyCell[] };
  readonly cancelled?: { position: number; time: string; by: string };
  /** The tasks whose verdict to restart went with the cancellation of the study `by`. */
  readonly withdrawn?: readonly { task?: string; by: string }[];
}

export type CountedCell = Omit<StudyCell, 'verdict'>;

/** How an enrolled attempt's part in a study ended. */
export type Ending =
  | { kind: 'ENDED'; success: boolean; calls: number }
  | { kind: 'TIMED_OUT' }
  | { kind: 'RESTARTED'; calls: number };

const NONE: Counts = { successes: 0, trials: 0 };

export function isTrial({ alarms }: StudyDesign): boolean {
  return alarms !== undefined;
}

export function sampleSize({ alarms, tasks = [], runsPerTask = 0 }: StudyDesign): number {
  return alarms ?? tasks.length * runsPerTask;
}

export function newStudy(design: StudyDesign, position: number): Study {
  const rows = design.tasks ?? [undefined];
  const tally = rows.map(() => (design.at ?? [undefined]).map(() => ({ continuation: NONE, restart: NONE })));
  return { design, position, enrolled: rows.map(() => 0), alarmed: 0, assigned: 0, settled: 0, tally };
}

/** The attempt's row in the study; -1 if the study is not about it. */
export function rowOf(
  { design }: Study,
  { task, runtime, budget }: Pick<Attempt, 'task' | 'runtime' | 'budget'>,
): number {
  if (runtime !== design.runtime || budget !== design.budget) return -1;
  return design.tasks?.indexOf(task) ?? 0;
}

/** Whether the study's monitor had alarmed by then. True if it names none. */
export function isTriggered(
  { monitor, threshold }: StudyDesign,
  { alarms }: Attempt,
  calls: number,
): boolean {
  return (
    monitor === undefined ||
    hasAlarmedBy(
      alarms.filter((alarm) => alarm.monitor === monitor),
      calls,
      threshold,
    )
  );
}

/** The study with one more outcome in it. An attempt that a trial never assigned adds nothing. */
export function settle(study: Study, attempt: Attempt, { arm }: Enrolment, ending: Ending): Study {
  const { design, tally } = study;
  if (isTrial(design) && !arm) return study;
  // A replacement's budget is what was left, so its own calls are measured against that.
  const succeeds = (within: number): boolean =>
    ending.kind === 'ENDED' && ending.success && ending.calls <= within;
  const row = isTrial(design) ? 0 : rowOf(study, attempt);

  const cells = (tally[row] ?? []).map(({ continuation, restart }, index): CellCounts => {
    if (arm === 'RESTART') return { continuation, restart: add(restart, succeeds(attempt.budget)) };
    if (arm === 'CONTINUE') return { continuation: add(continuation, succeeds(attempt.budget)), restart };
    const at = design.at?.[index] ?? 0;
    // An ordered restart hides what would have happened, so it counts as the worst case for RESTART.
    const continued = ending.kind === 'RESTARTED' || succeeds(design.budget);
    return {
      continuation: isInContinuation(design, attempt, ending, at)
        ? add(continuation, continued)
        : continuation,
      restart: add(restart, succeeds(design.budget - at)),
    };
  });
  return { ...study, settled: study.settled + 1, tally: tally.with(row, cells) };
}

function isInContinuation(design: StudyDesign, attempt: Attempt, ending: Ending, at: number): boolean {
  if (ending.kind === 'RESTARTED' && ending.calls <= at) return true;
  const wentOn = ending.kind === 'TIMED_OUT' ? attempt.checkedCalls >= at : ending.calls > at;
  return wentOn && isTriggered(design, attempt, at);
}

function add({ successes, trials }: Counts, isSuccess: boolean): Counts {
  return { successes: successes + Number(isSuccess), trials: trials + 1 };
}

export function countsOf({ design, tally }: Study): CountedCell[] {
  return tally.flatMap((cells, row) =>
    cells.map((counts, index) => ({ task: design.tasks?.[row], at: design.at?.[index], ...counts })),
  );
}

export function verdictsOf(study: Study): StudyCell[] {
  const cells = countsOf(study);
  const judge = cellJudge(study.design.alpha, cells.length);
  return cells.map((cell) => ({ ...cell, verdict: judge(cell).verdict }));
}
