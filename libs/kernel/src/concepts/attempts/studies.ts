import { Refusal, SERVER_ACTOR, type Conclusion, type Payload, type StudyDesign } from '@docket/events';
import { problemWithQuestion } from '@docket/stats';
import type { Attempt, Enrolment } from '../../model/attempt-book';
import type { Decider } from '../../model/decider';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import {
  isTrial,
  newStudy,
  rowOf,
  sampleSize,
  settle,
  verdictsOf,
  type Ending,
  type Study,
} from '../../model/study';

const MAX_CELLS = 10_000;

export const studies: Decider<'StudyRegistered' | 'EnrolmentExpired'> = {
  allow: { StudyRegistered: ['OPERATOR'], EnrolmentExpired: [SERVER_ACTOR] },
  due: expiredEnrolments,
  decide: {
    StudyRegistered(state, { data: design }) {
      if (state.studies.has(design.name))
        throw new Refusal('CONFLICT', `The study ${design.name} already exists.`);
      const problem = problemWithDesign(design);
      if (problem !== undefined) throw new Refusal('BAD_INPUT', problem);
      if (
        design.monitor !== undefined &&
        !requirePrincipal(state, design.monitor).roles.includes('MONITOR')
      ) {
        throw new Refusal('BAD_INPUT', `${design.monitor} is not a MONITOR, so it can raise no alarm.`);
      }
      return [];
    },
    EnrolmentExpired(state, { time, data }) {
      const attempt = state.attempts.get(data.attempt);
      const enrolment = attempt?.enrolments.find(({ study }) => study === data.study);
      if (!attempt || !enrolment || enrolment.deadlineMs > Date.parse(time))
        throw new Refusal('CONFLICT', 'That enrolment is not due.');
      // With time left in another study, the attempt has failed for this one only.
      const timedOut: Conclusion[] =
        attempt.enrolments.length > 1
          ? []
          : [{ type: 'AttemptTimedOut', data: { attempt: attempt.id, calls: attempt.checkedCalls + 1 } }];
      return [...timedOut, ...completions(state, attempt, [enrolment], { kind: 'TIMED_OUT' })];
    },
  },
  evolve: {
    StudyRegistered: (state, { position, data }) => state.studies.set(data.name, newStudy(data, position)),
    EnrolmentExpired(state, { data }) {
      state.attempts.update(data.attempt, (attempt) => {
        recordEnding(
          state,
          attempt,
          attempt.enrolments.filter(({ study }) => study === data.study),
          { kind: 'TIMED_OUT' },
        );
        return without(attempt, data.study);
      });
    },
    AttemptTimedOut: (state, { data }) => state.attempts.remove(data.attempt),
    StudyCompleted(state, { position, data }) {
      updateStudy(state, data.study, () => ({ result: { position, cells: data.cells } }));
      releaseAttempts(state, data.study);
    },
  },
};

function* expiredEnrolments(state: WorkspaceState, time: string): Generator<Payload<'EnrolmentExpired'>> {
  for (const data of state.attempts.overdue(Date.parse(time))) {
    if (state.attempts.get(data.attempt)?.enrolments.some(({ study }) => study === data.study))
      yield { type: 'EnrolmentExpired', data };
  }
}

/** Every study of cells that still needs this task; failing that, the oldest trial that still needs alarms. */
export function studiesToJoin(
  state: WorkspaceState,
  work: Pick<Attempt, 'task' | 'runtime' | 'budget'>,
): Study[] {
  const open = [...state.studies.values()].filter((study) => {
    const row = rowOf(study, work);
    const { alarms, runsPerTask = 0 } = study.design;
    return (
      row !== -1 &&
      !study.cancelled &&
      (alarms === undefined ? (study.enrolled[row] ?? 0) < runsPerTask : study.assigned < alarms)
    );
  });
  const ofCells = open.filter(({ design }) => !isTrial(design));
  return ofCells.length > 0 ? ofCells : open.slice(0, 1);
}

/** A study gives its verdicts once, with the outcome that completes its sample. */
export function completions(
  state: WorkspaceState,
  attempt: Attempt,
  enrolments: readonly Enrolment[],
  ending: Ending,
): Conclusion[] {
  return enrolments.flatMap((enrolment): Conclusion[] => {
    const study = settle(requireStudy(state, enrolment.study), attempt, enrolment, ending);
    return study.settled < sampleSize(study.design)
      ? []
      : [{ type: 'StudyCompleted', data: { study: enrolment.study, cells: verdictsOf(study) } }];
  });
}

export function recordEnding(
  state: WorkspaceState,
  attempt: Attempt,
  enrolments: readonly Enrolment[],
  ending: Ending,
): void {
  for (const enrolment of enrolments)
    updateStudy(state, enrolment.study, (study) => settle(study, attempt, enrolment, ending));
}

export function requireStudy(state: WorkspaceState, name: string): Study {
  const study = state.studies.get(name);
  if (!study) throw new Error(`there is no study ${name}`);
  return study;
}

export function updateStudy(
  state: WorkspaceState,
  name: string,
  change: (study: Study) => Partial<Study>,
): void {
  const study = requireStudy(state, name);
  state.studies.set(name, { ...study, ...change(study) });
}

/** The attempts that are still open when a study ends have no more reason to time out. */
export function releaseAttempts(state: WorkspaceState, name: string): void {
  for (const { id } of state.attempts.all()) state.attempts.update(id, (attempt) => without(attempt, name));
}

function without({ enrolments }: Attempt, name: string): Pick<Attempt, 'enrolments'> {
  return { enrolments: enrolments.filter(({ study }) => study !== name) };
}

export function problemWithDesign(design: StudyDesign): string | undefined {
  return isTrial(design) ? problemWithTrial(design) : problemWithCells(design);
}

function problemWithTrial({
  budget,
  alpha,
  monitor,
  tasks,
  at,
  runsPerTask,
}: StudyDesign): string | undefined {
  if (tasks ?? at ?? runsPerTask)
    return 'A trial has "monitor" and "alarms" in place of "tasks", "at" and "runsPerTask".';
  return monitor === undefined
    ? 'A trial needs the monitor whose alarms it tests.'
    : problemWithQuestion({ budget, alpha, at: [1] });
}

function problemWithCells(design: StudyDesign): string | undefined {
  const { budget, alpha, kind, monitor, threshold, tasks = [], at = [], runsPerTask } = design;
  if (tasks.length === 0 || runsPerTask === undefined)
    return 'A study needs "tasks", "at" and "runsPerTask"; a trial, "monitor" and "alarms".';
  if (new Set(tasks).size < tasks.length) return 'A task is given twice.';
  if (kind !== 'CLEAN') return `Cells speak only for CLEAN restarts. Test ${kind} in a trial.`;
  if (threshold !== undefined && monitor === undefined) return 'A threshold needs a monitor.';
  if (tasks.length * at.length > MAX_CELLS)
    throw new Refusal('TOO_LARGE', `A study is limited to ${MAX_CELLS} cells.`);
  return problemWithQuestion({ budget, alpha, at });
}
