import type { Study as StudyView } from '@docket/contract';
import { sampleSize, type Study } from '@docket/kernel';
import { cellJudge, detectableDifference, fewestRunsToCertify, rateOf } from '@docket/stats';

export function studyView({
  design,
  position,
  enrolled: byTask,
  alarmed,
  settled,
  tally,
  result,
}: Study): StudyView {
  const { alpha, alarms, runtime } = design;
  const cellCount = tally.flat().length;
  const judge = cellJudge(alpha, cellCount);
  // The verdict is the recorded one; only the intervals are worked out again.
  const cells = (result?.cells ?? []).map(({ task, at, verdict, ...counts }) => ({
    runtime,
    task,
    at,
    ...judge(counts),
    verdict,
  }));
  const enrolled = byTask.reduce((sum, count) => sum + count, 0);
  const view = {
    ...design,
    position,
    sampleSize: sampleSize(design),
    enrolled,
    settled,
    complete: result !== undefined,
    cells,
    fewestRunsToCertify: fewestRunsToCertify(alpha, cellCount),
  };
  if (alarms === undefined) return view;

  const [cell] = cells;
  const alarmRate = cell ? alarmed / enrolled : null;
  const [restarted = null, continued = null] = cell ? [rateOf(cell.restart), rateOf(cell.continuation)] : [];
  const gain =
    alarmRate === null || restarted === null || continued === null
      ? null
      : alarmRate * (restarted - continued);
  return { ...view, detectableDifference: detectableDifference(alpha, alarms), alarmRate, gain };
}
