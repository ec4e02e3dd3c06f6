// A study that can give no verdict would still replace the verdicts before it. Ledgers hold such studies, and must
// replay, so they are refused here and not by the kernel.
import { badInputAt, type StudyDesign } from '@docket/events';
import { certifiedRestarts, isSameQuestion, type Study, type WorkspaceState } from '@docket/kernel';
import { fewestAlarmsToCertify, fewestRunsToCertify, fewestRunsToRestart, plural } from '@docket/stats';

export function leastSizeOf({ alpha, alarms, tasks = [], at = [] }: StudyDesign): number {
  return alarms === undefined
    ? fewestRunsToCertify(alpha, tasks.length * at.length)
    : fewestAlarmsToCertify(alpha);
}

/** The studies with a verdict to restart that this one would replace. */
export function certificatesAtStake(studies: readonly Study[], design: StudyDesign): string[] {
  const tasks = new Set(design.tasks ?? [undefined]);
  const earlier = studies.filter((study) => isSameQuestion(study.design, design));
  const names = certifiedRestarts(earlier).flatMap(({ study, cell }) =>
    tasks.has(cell.task) ? study.design.name : [],
  );
  return [...new Set(names)];
}

/** For a design that the kernel would take. */
export function refuseIfFutile(state: WorkspaceState, design: StudyDesign): void {
  const { alpha, alarms, monitor, tasks = [], at = [], runsPerTask = 0 } = design;
  if (monitor !== undefined && state.principals.get(monitor)?.ownStanding === 'REVOKED')
    throw badInputAt(
      ['monitor'],
      `${monitor} is revoked and can raise no alarm, so the study could give no verdict`,
    );
  const least = leastSizeOf(design);
  if (!Number.isFinite(least))
    throw badInputAt(['alpha'], 'is too small for a study of any size to give a verdict');
  if (alarms !== undefined) {
    if (alarms >= least) return;
    throw badInputAt(
      ['alarms'],
      `a trial of ${plural(alarms, 'alarm')} can give no verdict, however they turn out. It needs at least ${least}, and far more unless the difference is stark`,
    );
  }
  const [earlier] = certificatesAtStake([...state.studies.values()], design);
  if (runsPerTask >= least && earlier === undefined) return;
  const toRestart = fewestRunsToRestart(alpha, tasks.length * at.length);
  if (runsPerTask >= toRestart) return;
  const problem =
    runsPerTask < least
      ? 'can give no verdict, however they turn out'
      : `could never confirm the verdict to restart of the study ${earlier}, and would switch it off`;
  const sizes = earlier === undefined ? `${least}, or ${toRestart} to show that restarting helps` : toRestart;
  throw badInputAt(
    ['runsPerTask'],
    `${plural(runsPerTask, 'run')} of each task ${problem}. It needs at least ${sizes}, and far more unless the difference is stark`,
  );
}
