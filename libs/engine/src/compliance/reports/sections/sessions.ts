import type { Figure, ReportChart, ReportSection } from '@docket/contract';
import { chart, table, type Composer } from '../composer';

const DELEGATION =
  " Where a hook told a coding agent to ask, a call counts as confirmed only once its outcome reports the user's yes.";

/** Nothing where none was used. */
export async function sessions(the: Composer): Promise<ReportSection[]> {
  if (the.namesUnder('sessions').length + the.namesUnder('confirmations').length === 0) return [];
  const closings = the.figures({
    'sessions/closed/ENDED': 'Ended by the agent',
    'sessions/closed/IDLE': 'Closed when idle',
    'sessions/closed/CROWDED': 'Closed as too many were open',
    'sessions/closed/ERASED': 'Closed by an erasure',
    'sessions/closed/RESTORED': 'Closed after a restore',
  });
  const answers = the.figures({
    'confirmations/yes': 'Confirmed by the user',
    'confirmations/no': 'Refused by the user',
    'confirmations/expired': 'Left unanswered by the user',
  });
  const unheard = the.figure('confirmations/unheard', 'Left to the host, with no answer');
  const delegated = the.figure('confirmations/delegated', 'Calls that the host was told to ask about');
  const hasDelegated = the
    .namesUnder('confirmations')
    .some((name) => ['delegated', 'unheard'].includes(name));
  const unknown = the.figure('sessions/unknownMemory', 'Calls that left a memory unknown');
  const section: ReportSection = {
    key: 'sessions',
    title: 'Sessions and confirmations',
    text: `A session is one conversation or run of an agent. Once it is closed, a rule that reads its memory denies. A confirmation is the user's word, as the agent's own software reports it. It is not counted as a review, an override or a label.${hasDelegated ? DELEGATION : ''}`,
    figures: [
      ...the.figures({
        'sessions/used': 'Sessions in use',
        'sessions/messages': 'Messages recorded',
        'sessions/afterClosing': 'Proposals in a closed session',
      }),
      unknown,
      ...(hasDelegated ? [delegated] : []),
    ],
    charts: [
      ...bars('What users answered', 'Calls', hasDelegated ? [...answers, unheard] : answers),
      ...bars('How sessions closed', 'Sessions', closings),
    ],
    tables: await the.eventTable(unknown),
  };
  return [section];
}

/** Nothing where none was met. */
export function budgets(the: Composer): ReportSection[] {
  const columns = { counted: 'Shares taken', denied: 'Denied', shadow: 'Denied for the record only' };
  const rows = the
    .namesUnder('budgets/each')
    .map((name): [string, ...Figure[]] => [
      name,
      ...Object.entries(columns).map(([what, label]) =>
        the.figure(`budgets/each/${name}/${what}`, `Budget ${name}: ${label.toLowerCase()}`),
      ),
    ]);
  if (rows.length === 0) return [];
  return [
    {
      key: 'budgets',
      title: 'Budgets',
      text: 'A budget limits what agents may do within a window of time. A proposal takes a share of it, and gives that back if it does not run. What a budget sends to a tier is counted with the decisions of that tier, and is no denial here.',
      figures: the.figures({ 'budgets/denied': 'Denied as over a budget' }),
      charts: [],
      tables: table('By budget', ['Budget', ...Object.values(columns)], rows),
    },
  ];
}

function bars(title: string, series: string, figures: Figure[]): ReportChart[] {
  return chart(
    title,
    'BARS',
    [series],
    figures.map((each) => [each.label, each]),
  );
}
