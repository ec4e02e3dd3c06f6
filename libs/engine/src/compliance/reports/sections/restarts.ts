import type { Figure, ReportSection } from '@docket/contract';
import { inWords } from '../../../core/sentences/words';
import { leftOut, table, type Composer } from '../composer';

const CELLS_LISTED = 40;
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
  });
  const cells = await the.mapEvents(studies, ({ type, position, data }) =>
    type === 'StudyCompleted'
      ? data.cells.map(({ task = 'any', at, continuation, restart, verdict }) => [
          String(position),
          data.study,
          at === undefined ? task : `${task}, at ${at}`,
          ...[continuation, restart].map(({ successes, trials }) => `${successes} of ${trials}`),
          verdict,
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
  const isEmpty = studies.value + all.value === 0;
  return {
    key: 'restarts',
    title: 'Restart verdicts',
    text: isEmpty
      ? 'No study has given a verdict here, and no attempt was restarted.'
      : 'Restarting an agent on an alarm can do harm, so Docket advises it only under the verdict of a study that was registered first. The table shows how often each choice ended in success.',
    figures: isEmpty ? [] : [all, studies, ...verdicts],
    charts: [],
    tables: [
      ...table(
        'Each verdict',
        ['Event', 'Study', 'Task', 'Continuing', 'Restarting', 'Verdict'],
        rows.slice(0, CELLS_LISTED),
        rows.length > CELLS_LISTED ? `The first ${CELLS_LISTED}. The events hold all.` : leftOut(studies),
      ),
      ...table('Restarts by their grounds', ['Grounds', 'Restarts'], bases),
    ],
  };
}
