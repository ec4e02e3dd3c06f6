import type { DataOf, StudyCell } from '@docket/events';
import { hasAlarmedBy } from '@docket/stats';
import type { Attempt } from '../../model/attempt-book';
import type { WorkspaceState } from '../../model/state';
import { isTrial, isTriggered, rowOf, type Study } from '../../model/study';
import { requireStudy } from './studies';

export type Advice = Omit<DataOf<'AdviceGiven'>, 'attempt'>;
type Work = Pick<Attempt, 'task' | 'runtime' | 'budget'>;

/** RESTART only by a trial's draw or under a verdict for this very case. In any doubt, CONTINUE. */
export function advise(state: WorkspaceState, attempt: Attempt, calls: number): Advice {
  const unfounded: Advice = {
    action: 'CONTINUE',
    basis: hasAlarmedBy(attempt.alarms, calls) ? 'ABSTAINED' : 'NO_ALARM',
  };
  if (attempt.isReplacement || calls >= attempt.budget) return unfounded;

  const [enrolment] = attempt.enrolments;
  if (enrolment) {
    const { study, arm } = enrolment;
    const { design } = requireStudy(state, study);
    if (arm)
      return { action: arm, basis: 'RANDOMISED', study, kind: arm === 'RESTART' ? design.kind : undefined };
    return { ...unfounded, study, ...(!isTriggered(design, attempt, calls) && { basis: 'NO_ALARM' }) };
  }

  const standing = currentVerdicts(state, attempt);
  const triggered = standing.filter(({ design }) => isTriggered(design, attempt, calls));
  const verdicts = triggered.flatMap((study) => {
    const verdict = verdictAt(study, attempt.task, calls);
    return verdict ? { study: study.design.name, kind: study.design.kind, verdict } : [];
  });
  // Evidence for one kind of restart never counts for or against another.
  const isOpposed = (kind: string): boolean =>
    verdicts.some((each) => each.verdict === 'CONTINUE' && each.kind === kind);
  const inFavour = verdicts.find(({ verdict, kind }) => verdict === 'RESTART' && !isOpposed(kind));
  if (inFavour) return { action: 'RESTART', basis: 'CERTIFIED', study: inFavour.study, kind: inFavour.kind };
  const telling = verdicts.find(({ verdict }) => verdict === 'CONTINUE') ?? verdicts[0];
  if (telling)
    return {
      action: 'CONTINUE',
      basis: telling.verdict === 'CONTINUE' ? 'CERTIFIED' : 'ABSTAINED',
      study: telling.study,
    };
  const isBelowThreshold =
    triggered.length === 0 &&
    attempt.alarms.every(({ monitor }) => standing.some(({ design }) => design.monitor === monitor));
  return isBelowThreshold ? { action: 'CONTINUE', basis: 'NO_ALARM' } : unfounded;
}

/** The completed studies that speak of this work, latest first. A later one replaces an earlier one of the same question. */
export function currentVerdicts(state: WorkspaceState, work: Work): Study[] {
  const completed = [...state.studies.values()].filter((study) => study.result && rowOf(study, work) !== -1);
  completed.sort((a, b) => (b.result?.position ?? 0) - (a.result?.position ?? 0));
  const questionOf = ({ design }: Study): string =>
    JSON.stringify([isTrial(design), design.monitor, design.threshold, design.kind]);
  const questions = completed.map(questionOf);
  return completed.filter((study, index) => questions.indexOf(questionOf(study)) === index);
}

/** A withdrawn verdict to restart reads as an abstention, so that no older verdict comes back in its place. */
export function cellsFor({ result, withdrawn }: Study, task: string): StudyCell[] {
  const isAbout = (each: { task?: string }): boolean => (each.task ?? task) === task;
  const cells = result?.cells.filter(isAbout) ?? [];
  if (!withdrawn?.some(isAbout)) return cells;
  return cells.map((cell) => (cell.verdict === 'RESTART' ? { ...cell, verdict: 'ABSTAIN' } : cell));
}

function verdictAt(study: Study, task: string, calls: number): StudyCell['verdict'] | undefined {
  const cells = cellsFor(study, task);
  const verdict = cells.find(({ at = calls }) => at === calls)?.verdict;
  // Later cells were measured on runs that a restart at the earliest one would have removed.
  const isPreempted = cells.some(({ at = calls, verdict }) => verdict === 'RESTART' && at < calls);
  return verdict === 'RESTART' && isPreempted ? 'ABSTAIN' : verdict;
}
