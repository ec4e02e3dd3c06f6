// Which of the verdicts that studies have given still speak.
import type { StudyCell, StudyDesign } from '@docket/events';
import type { StudyCounts } from '@docket/stats';
import { isTrial, type Study } from '../../model/study';

export interface VerdictStatus {
  status: 'IN_FORCE' | 'REPLACED' | 'WITHDRAWN' | 'OPPOSED' | 'PREEMPTED';
  /** The study that replaced or opposes it, or whose cancellation withdrew it. */
  by?: string;
}

export function isSameQuestion(a: StudyDesign, b: StudyDesign): boolean {
  return (
    isSameRestart(a, b) && isTrial(a) === isTrial(b) && a.monitor === b.monitor && a.threshold === b.threshold
  );
}

export function isSameRestart(a: StudyDesign, b: StudyDesign): boolean {
  return a.runtime === b.runtime && a.budget === b.budget && a.kind === b.kind;
}

/** Stands for the task of a trial's one cell. No task has an empty name. */
const ANY_TASK = '';

/** The status of each completed study's cells, in their order. It says of all cases what `advise` works out for one. */
export function verdictStatuses(studies: Iterable<Study>): Map<string, VerdictStatus[]> {
  const latestFirst = [...studies]
    .flatMap(({ design, result, withdrawn = [] }) => (result ? { design, withdrawn, ...result } : []))
    .sort((a, b) => b.position - a.position);
  const restartOf = ({ runtime, budget, kind }: StudyDesign): string =>
    JSON.stringify([runtime, budget, kind]);
  /** By question and task, the last study that was looked at. */
  const successors = new Map<string, string>();
  /** By restart and then task, the CONTINUE verdicts in force. */
  const against = new Map<string, Map<string, { at?: number; study: string }[]>>();

  const replacers = latestFirst.map(({ design, cells }) => {
    const { name, monitor, threshold, tasks = [ANY_TASK] } = design;
    const replacer = new Map<string, string | undefined>();
    for (const task of tasks) {
      const question = JSON.stringify([restartOf(design), monitor, threshold, task]);
      replacer.set(task, successors.get(question));
      successors.set(question, name);
    }
    const byTask = against.get(restartOf(design)) ?? new Map<string, { at?: number; study: string }[]>();
    against.set(restartOf(design), byTask);
    for (const { task = ANY_TASK, at, verdict } of cells) {
      if (verdict !== 'CONTINUE' || replacer.get(task)) continue;
      if (!byTask.get(task)?.push({ at, study: name })) byTask.set(task, [{ at, study: name }]);
    }
    return replacer;
  });

  return new Map(
    latestFirst.map(({ design, cells, withdrawn }, index) => {
      const withdrawers = new Map(withdrawn.map(({ task = ANY_TASK, by }) => [task, by]));
      const earliest = earliestRestarts(cells);
      const statusOf = (cell: StudyCell): VerdictStatus => {
        const { task = ANY_TASK, at, verdict } = cell;
        const [replacer, withdrawer] = [replacers[index]?.get(task), withdrawers.get(task)];
        if (replacer) return { status: 'REPLACED', by: replacer };
        if (verdict !== 'RESTART') return { status: 'IN_FORCE' };
        if (withdrawer) return { status: 'WITHDRAWN', by: withdrawer };
        if (earliest.get(cell.task) !== cell) return { status: 'PREEMPTED' };
        const byTask = against.get(restartOf(design));
        const rivals = [
          byTask?.get(ANY_TASK),
          ...(isTrial(design) ? (byTask?.values() ?? []) : [byTask?.get(task)]),
        ];
        const rival = rivals
          .flatMap((each) => each ?? [])
          .find((each) => (each.at ?? at) === (at ?? each.at));
        return rival ? { status: 'OPPOSED', by: rival.study } : { status: 'IN_FORCE' };
      };
      return [design.name, cells.map(statusOf)];
    }),
  );
}

/** For each task, the cell at which a restart is advised. */
function earliestRestarts(cells: readonly StudyCell[]): Map<string | undefined, StudyCell> {
  const earliest = new Map<string | undefined, StudyCell>();
  for (const cell of cells) {
    const known = earliest.get(cell.task);
    if (cell.verdict === 'RESTART' && (!known || (cell.at ?? 0) < (known.at ?? 0)))
      earliest.set(cell.task, cell);
  }
  return earliest;
}

/** The RESTART verdicts that can lead to advice. An opposed one still does, where its rival's monitor is quiet. */
export function certifiedRestarts(studies: readonly Study[]): { study: Study; cell: StudyCell }[] {
  const statuses = verdictStatuses(studies);
  return studies.flatMap((study) =>
    (study.result?.cells ?? []).flatMap((cell, index) => {
      const status = statuses.get(study.design.name)?.[index]?.status;
      return cell.verdict === 'RESTART' && (status === 'IN_FORCE' || status === 'OPPOSED')
        ? { study, cell }
        : [];
    }),
  );
}

/** What each study adds to the answer on restarts, with the position of the event that says so. */
export function* studyCounts(
  studies: readonly Study[],
): Generator<[name: keyof StudyCounts, position: number]> {
  const statuses = verdictStatuses(studies);
  for (const { design, position, result, cancelled, settled } of studies) {
    if (cancelled) yield ['cancelled', cancelled.position];
    if (cancelled && settled > 0) yield ['cancelledWithOutcomes', cancelled.position];
    if (!cancelled && !result) yield ['open', position];
    if (!result) continue;
    for (const [index, { status }] of (statuses.get(design.name) ?? []).entries()) {
      const verdict = result.cells[index]?.verdict;
      if (status === 'REPLACED') yield ['replaced', result.position];
      else if (status === 'WITHDRAWN') yield ['withdrawn', result.position];
      else if (status === 'OPPOSED') yield ['opposed', result.position];
      else if (status === 'IN_FORCE')
        yield [
          verdict === 'RESTART' ? 'restart' : verdict === 'CONTINUE' ? 'continue' : 'undecided',
          result.position,
        ];
    }
  }
}
