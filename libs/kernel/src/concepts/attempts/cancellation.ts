// Anyone who can cancel a study can also watch its runs. So a cancelled study keeps its counts, and takes with it
// any verdict to restart that it was about to overturn.
import { Refusal, type DataOf, type StudyCell } from '@docket/events';
import { cellJudge, fewestRunsToCertify, plural, rateOf, type CellCounts } from '@docket/stats';
import type { Decider } from '../../model/decider';
import type { WorkspaceState } from '../../model/state';
import { countsOf, isTrial, type CountedCell, type Study } from '../../model/study';
import { releaseAttempts, updateStudy } from './studies';
import { certifiedRestarts, isSameQuestion, isSameRestart } from './verdicts';

type Withdrawal = DataOf<'StudyEndedEarly'>['withdrawn'][number];

export const cancellation: Decider<'StudyCancelled'> = {
  allow: { StudyCancelled: ['OPERATOR'] },
  decide: {
    StudyCancelled(state, { data: { study: name, expectedWithdrawals } }) {
      const study = state.studies.get(name);
      if (!study) throw new Refusal('NOT_FOUND', `There is no study ${name}.`);
      if (study.cancelled)
        throw new Refusal('CONFLICT', `The study ${name} is already cancelled.`, {
          changes: [study.cancelled.position],
        });
      if (study.result) {
        throw new Refusal(
          'CONFLICT',
          `The study ${name} has given its verdicts, so it cannot be cancelled. Only a later study replaces them.`,
        );
      }
      const withdrawn = withdrawnByCancelling([...state.studies.values()], study);
      if ((expectedWithdrawals ?? withdrawn.length) !== withdrawn.length) {
        throw new Refusal(
          'CONFLICT',
          `More outcomes have come in. Cancelling ${name} would now withdraw ${plural(withdrawn.length, 'verdict')} to restart, not ${expectedWithdrawals}.`,
        );
      }
      return [
        {
          type: 'StudyEndedEarly',
          data: { study: name, settled: study.settled, cells: countsOf(study), withdrawn },
        },
      ];
    },
  },
  evolve: {
    StudyCancelled: (state, { position, time, actor, data }) =>
      updateStudy(state, data.study, () => ({ cancelled: { position, time, by: actor } })),
    StudyEndedEarly(state, { data }) {
      releaseAttempts(state, data.study);
      for (const name of new Set(data.withdrawn.map(({ study }) => study))) withdraw(state, name, data);
    },
  },
};

function withdraw(
  state: WorkspaceState,
  name: string,
  { study: by, withdrawn }: DataOf<'StudyEndedEarly'>,
): void {
  const added = withdrawn.flatMap(({ study, task }) => (study === name ? { task, by } : []));
  updateStudy(state, name, (study) => ({ withdrawn: [...(study.withdrawn ?? []), ...added] }));
}

/** The verdicts to restart that would go if this open study were cancelled now. */
export function withdrawnByCancelling(studies: readonly Study[], open: Study): Withdrawal[] {
  if (open.settled === 0) return [];
  const related = studies.filter(({ design }) => isSameRestart(design, open.design));
  const cells = countsOf(open);
  const judge = cellJudge(open.design.alpha, cells.length);
  const against = cells.filter((cell) => judge(cell).verdict === 'CONTINUE');
  const retests = related
    .filter((study) => (study === open || study.cancelled) && isSameQuestion(study.design, open.design))
    .map((study) => ({
      endedAt: study.cancelled?.position ?? Infinity,
      byTask: groupByTask(countsOf(study)),
    }));
  const ownTasks = new Set(open.design.tasks ?? [undefined]);

  const isOverturned = ({ design, result }: Study, cell: StudyCell): boolean => {
    const overlaps = ({ task, at }: CountedCell): boolean =>
      (task ?? cell.task) === (cell.task ?? task) && (at ?? cell.at) === (cell.at ?? at);
    if (against.some(overlaps)) return true;
    if (!isSameQuestion(design, open.design) || !ownTasks.has(cell.task)) return false;
    // Together, so that bad news cannot be cancelled a few outcomes at a time.
    const seen = retests
      .filter(({ endedAt }) => endedAt > (result?.position ?? 0))
      .flatMap(({ byTask }) => nearest(byTask.get(cell.task) ?? [], cell) ?? []);
    return failsToBearOut(pooled(seen), cell, isTrial(design), fewestRunsToCertify(design.alpha, 1));
  };
  return certifiedRestarts(related)
    .filter(({ study, cell }) => isOverturned(study, cell))
    .map(({ study, cell }) => ({ study: study.design.name, task: cell.task }));
}

/** Outcomes too few for any verdict say nothing. An arm that has none keeps the rate that was certified. */
function failsToBearOut(
  seen: CellCounts,
  certified: CellCounts,
  isOfTrial: boolean,
  fewest: number,
): boolean {
  const outcomes = seen.restart.trials + (isOfTrial ? seen.continuation.trials : 0);
  const rate = (arm: keyof CellCounts): number => rateOf(seen[arm]) ?? rateOf(certified[arm]) ?? 0;
  return outcomes >= fewest && rate('restart') <= rate('continuation');
}

function groupByTask(cells: CountedCell[]): Map<string | undefined, CountedCell[]> {
  const groups = new Map<string | undefined, CountedCell[]>();
  for (const cell of cells) if (!groups.get(cell.task)?.push(cell)) groups.set(cell.task, [cell]);
  return groups;
}

function nearest(cells: CountedCell[], { at = 0 }: StudyCell): CountedCell | undefined {
  const distance = (cell: CountedCell): number => Math.abs((cell.at ?? 0) - at);
  return cells.toSorted((a, b) => distance(a) - distance(b))[0];
}

function pooled(cells: CellCounts[]): CellCounts {
  const sum = (arm: keyof CellCounts): CellCounts['restart'] => ({
    successes: cells.reduce((total, cell) => total + cell[arm].successes, 0),
    trials: cells.reduce((total, cell) => total + cell[arm].trials, 0),
  });
  return { continuation: sum('continuation'), restart: sum('restart') };
}
