import type { Figure, ReportSection } from '@docket/contract';
import type { StudyCell } from '@docket/events';
import { STUDY_COUNTS, studiesAnswer } from '@docket/stats';
import { inWords } from '../../../core/sentences/words';
import { readCounts } from '../answer-facts';
import { leftOut, table, type Composer } from '../composer';
import { CELLS_LISTED } from '../counting/restarts';

const STATUSES: Record<string, string> = {
  IN_FORCE: 'In force',
  REPLACED: 'Replaced by',
  WITHDRAWN: 'Withdrawn on cancelling',
  OPPOSED: 'Contradicted by',
  PREEMPTED: 'An earlier time applies',
};
const GROUNDS: Record<string, string> = {
  CERTIFIED: "A study's verdict",
  RANDOMISED: "A trial's draw",
  ORDERED: "An operator's order",
};

export async function restarts(the: Composer): Promise<ReportSection> {
  const studies = the.figure('restarts/studies', 'Studies completed');
  const all = the.figure('restarts/all', 'Restarts');
  const verdicts = the.figures({
    'restarts/verdict/RESTART': 'Verdicts to restart',
    'restarts/verdict/CONTINUE': 'Verdicts to continue',
    'restarts/verdict/ABSTAIN': 'Too close to call',
    'restarts/verdict/lapsed': 'Verdicts that no longer apply',
  });
  const cancelled = the.figure('restarts/cancelled', 'Studies cancelled');
  const hasAnswer = the.namesUnder('answers/restarts').length > 0;
  const answer = hasAnswer ? studiesAnswer(readCounts(the, 'answers/restarts', STUDY_COUNTS)) : [];
  const cells = await the.mapEvents(studies, ({ type, position, data }) =>
    type === 'StudyCompleted'
      ? data.cells.map(({ verdict, ...cell }, index) => [
          String(position),
          data.study,
          ...describeCell(cell),
          [verdict, statusOf(the, data.study, index)].filter(Boolean).join('. '),
        ])
      : [],
  );
  const rows = cells.flat();
  const bases = the
    .namesUnder('restarts/basis')
    .map((basis): [string, Figure] => [
      GROUNDS[basis] ?? basis,
      the.figure(`restarts/basis/${basis}`, `Restarts: ${inWords(basis)}`),
    ]);
  return {
    key: 'restarts',
    title: 'Restart verdicts',
    text: [
      ...answer,
      'Restarting an agent on an alarm can do harm, so Docket advises it only under the verdict of a study that was registered first.',
    ].join(' '),
    figures: [all, studies, cancelled, ...verdicts],
    charts: [],
    tables: [
      ...table(
        'Each verdict, and how often each choice ended in success',
        ['Event', 'Study', 'Task', 'Continuing', 'Restarting', 'Verdict'],
        rows.slice(0, CELLS_LISTED),
        rows.length > CELLS_LISTED ? `The first ${CELLS_LISTED}. The events hold all.` : leftOut(studies),
      ),
      ...(await the.eventTable(cancelled)),
      ...table(
        'How the cancelled studies stood',
        ['Study', 'Task', 'Continuing', 'Restarting'],
        (await unfinished(the, cancelled)).slice(0, CELLS_LISTED),
        'These counts give no verdict, since the moment to stop was chosen.',
      ),
      ...table('Restarts by their grounds', ['Grounds', 'Restarts'], bases),
    ],
  };
}

/** How a verdict stood at the end, if the report recorded that. */
function statusOf(the: Composer, study: string, index: number): string | undefined {
  const key = `answers/cells/${study}/${index}`;
  const [status] = the.namesUnder(key);
  return status && [STATUSES[status], ...the.namesUnder(`${key}/${status}`)].join(' ').trim();
}

/** A cancellation's conclusion, which follows it at once, holds the counts. */
async function unfinished(the: Composer, cancelled: Figure): Promise<string[][]> {
  const rows = await the.mapEvents(cancelled, async ({ position }) => {
    const { type, data } = await the.eventAt(position + 1);
    if (type !== 'StudyEndedEarly' || data.settled === 0) return [];
    return data.cells.slice(0, CELLS_LISTED).map((cell) => [data.study, ...describeCell(cell)]);
  });
  return rows.flat();
}

function describeCell({ task = 'any', at, continuation, restart }: Omit<StudyCell, 'verdict'>): string[] {
  return [
    at === undefined ? task : `${task}, at ${at}`,
    ...[continuation, restart].map(({ successes, trials }) => `${successes} of ${trials}`),
  ];
}
