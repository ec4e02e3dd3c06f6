import type { Cell, StudyCancellation, Study as StudyFields } from '@docket/contract';
import { decodeEvent } from '@docket/events';
import {
  countsOf,
  isSameRestart,
  sampleSize,
  verdictStatuses,
  withdrawnByCancelling,
  type Study,
  type VerdictStatus,
} from '@docket/kernel';
import { cellJudge, detectableDifference, fewestRunsToCertify, rateOf } from '@docket/stats';
import { nameOf } from '../../core/reading/names';
import type { Caller } from '../../core/workspaces/caller';
import { studyAnswer } from './study-answer';

type Lazy = 'answer' | 'cancellation' | 'cancellingWithdraws';

/** GraphQL calls a function only if its field is asked for. */
export type StudyView = Omit<StudyFields, Lazy> & {
  [Field in Lazy]: () => StudyFields[Field] | Promise<StudyFields[Field]>;
};

/** `studies` are all those of the workspace, since a later one can replace a verdict. */
export function studyViews(caller: Caller, wanted: Study[], studies: readonly Study[]): StudyView[] {
  const related = studies.filter((other) => wanted.some(({ design }) => isSameRestart(other.design, design)));
  const statuses = verdictStatuses(related);
  return wanted.map((study) => studyView(caller, study, related, statuses.get(study.design.name)));
}

function studyView(
  caller: Caller,
  study: Study,
  related: Study[],
  statuses: VerdictStatus[] = [],
): StudyView {
  const { design, position, alarmed, settled, tally, result, cancelled } = study;
  const { alpha, alarms, runtime } = design;
  const cellCount = tally.flat().length;
  const judge = cellJudge(alpha, cellCount);
  // The verdict is the recorded one; only the intervals are worked out again.
  const cells = (result?.cells ?? []).map(({ task, at, verdict, ...counts }, index): Cell => {
    const { status, by } = statuses[index] ?? {};
    return { runtime, task, at, ...judge(counts), verdict, status, changedBy: by };
  });
  const enrolled = study.enrolled.reduce((sum, count) => sum + count, 0);
  const view = {
    ...design,
    position,
    sampleSize: sampleSize(design),
    enrolled,
    settled,
    complete: result !== undefined,
    cells,
    fewestRunsToCertify: fewestRunsToCertify(alpha, cellCount),
    answer: () => studyAnswer(study, cells, related),
    cancellation: () => cancellationOf(caller, study),
    cancellingWithdraws: () => (result || cancelled ? [] : withdrawnByCancelling(related, study)),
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

/** The reason is content, which may be erased, so it is read from the ledger. */
async function cancellationOf(caller: Caller, study: Study): Promise<StudyCancellation | null> {
  if (!study.cancelled) return null;
  const { position, time, by } = study.cancelled;
  const [event] = (await caller.workspace.ledger.history.readAt([position])).map(decodeEvent);
  const counts = countsOf(study);
  const judge = cellJudge(study.design.alpha, counts.length);
  return {
    position,
    time,
    cancelledBy: by,
    cancelledByName: nameOf(caller, by),
    reason: event?.type === 'StudyCancelled' ? event.content?.reason : null,
    cells: counts.map((cell) => ({ ...cell, ...judge(cell) })),
  };
}
