// One study in plain words.
import type { Cell } from '@docket/contract';
import { isSameQuestion, isSameRestart, sampleSize, type Study } from '@docket/kernel';
import { listOf, paragraph, percent, plural } from '@docket/stats';
import { certificatesAtStake, leastSizeOf } from './study-size';

/** A paragraph to an entry. The first is the answer. */
export function studyAnswer(study: Study, cells: Cell[], all: readonly Study[]): string[] {
  if (study.cancelled) return [describeCancellation(study, all)];
  if (!study.result) return describeProgress(study, all).filter(Boolean);
  return [describeVerdicts(cells), describeCancelledKin(study, all)].filter(Boolean);
}

function describeProgress({ design, settled }: Study, all: readonly Study[]): string[] {
  const [least, atStake] = [leastSizeOf(design), certificatesAtStake(all, design)];
  return [
    `No verdict yet: it has ${settled.toLocaleString('en-US')} of ${plural(sampleSize(design), 'outcome')}.`,
    paragraph(
      (design.alarms ?? design.runsPerTask ?? 0) < least &&
        `It is too small ever to give one, which takes at least ${least}. Cancel it.`,
      atStake.length > 0 &&
        `Its result will replace the verdict to restart of ${listOf(atStake)}, even if it cannot tell. That verdict does not apply to the attempts that it enrols.`,
    ),
  ];
}

function describeCancellation({ design, settled }: Study, all: readonly Study[]): string {
  const withdrawn = all.flatMap((other) =>
    other.withdrawn?.some(({ by }) => by === design.name) ? other.design.name : [],
  );
  return paragraph(
    settled === 0
      ? 'It was cancelled before any outcome, and gives no verdict.'
      : `It was cancelled after ${settled.toLocaleString('en-US')} of ${plural(sampleSize(design), 'outcome')}, and gives no verdict.`,
    withdrawn.length > 0 &&
      `They were going against the verdict to restart of ${listOf(withdrawn)}, which is withdrawn.`,
  );
}

function describeVerdicts(cells: Cell[]): string {
  const say = (
    test: (cell: Cell) => boolean,
    sentence: (tasks: string, by: string) => string,
  ): string | false => {
    const found = cells.filter(test);
    const named = (name: (cell: Cell) => string): string => listOf([...new Set(found.map(name))]);
    return (
      found.length > 0 &&
      sentence(
        named(({ task }) => task ?? 'the tasks as a whole'),
        named(({ changedBy }) => changedBy ?? ''),
      )
    );
  };
  const inForce = (verdict: Cell['verdict']) => (cell: Cell) =>
    cell.status === 'IN_FORCE' && cell.verdict === verdict;
  const decided = new Set(cells.flatMap(({ task, verdict }) => (verdict === 'ABSTAIN' ? [] : [task])));
  return paragraph(
    say(inForce('RESTART'), (tasks) => `Restarting helps on ${tasks}.`),
    say(inForce('CONTINUE'), (tasks) => `Restarting does harm on ${tasks}.`),
    say(
      (cell) => inForce('ABSTAIN')(cell) && !decided.has(cell.task),
      (tasks) => `The runs cannot tell whether restarting helps on ${tasks}.`,
    ),
    say(
      ({ status }) => status === 'OPPOSED',
      (tasks, by) =>
        `It found that restarting helps on ${tasks}, but ${by} found harm, which wins where both apply.`,
    ),
    say(
      ({ status }) => status === 'WITHDRAWN',
      (tasks, by) =>
        `Its verdict to restart on ${tasks} is withdrawn, since ${by} was going against it when it was cancelled.`,
    ),
    say(
      ({ status }) => status === 'REPLACED',
      (tasks, by) => `What it found on ${tasks} no longer applies: ${by} replaced it.`,
    ),
  );
}

/** Whoever relies on a verdict must know of the tries that were given up, before it and since. */
function describeCancelledKin({ design, result }: Study, all: readonly Study[]): string {
  const tasks = new Set(design.tasks);
  const kin = all.filter(
    (other) =>
      other.cancelled &&
      other.enrolled.some((count) => count > 0) &&
      isSameRestart(other.design, design) &&
      (!design.tasks || (other.design.tasks?.some((task) => tasks.has(task)) ?? true)),
  );
  const isEarlier = ({ cancelled }: Study): boolean => (cancelled?.position ?? 0) < (result?.position ?? 0);
  const before = kin.filter((other) => isEarlier(other) && isSameQuestion(other.design, design));
  const since = kin.filter((other) => !isEarlier(other));
  const named = (studies: Study[]): string =>
    listOf(studies.map((other) => `${other.design.name} (${plural(other.settled, 'outcome')})`));
  const risk = before.reduce((sum, other) => sum + other.design.alpha, design.alpha);
  return paragraph(
    before.length > 0 &&
      `The same question was put before, and cancelled once runs had begun: ${named(before)}. Over all these tries, the chance of a false verdict is up to ${percent(Math.min(risk, 1))}.`,
    since.length > 0 && `A later test of this restart was begun and then cancelled: ${named(since)}.`,
  );
}
