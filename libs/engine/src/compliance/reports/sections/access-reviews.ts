import type { Figure, ReportSection, ReportTable } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import { listed, minuteOf, whoIs } from '../../../core/sentences/words';
import { leftOut, table, type Composer } from '../composer';

const PURPOSE =
  'In an access review, people keep or reject each grant and role, and never their own. Closing it ends what they rejected.';
const COLUMNS = {
  kept: 'Kept',
  ended: 'Ended',
  toEnd: 'Rejected, still held',
  gone: 'Gone meanwhile',
  undecided: 'Not reviewed',
};

/** Not in a report on an incident. */
export async function accessReviews(the: Composer): Promise<ReportSection[]> {
  if (the.report.data.incident !== undefined) return [];
  const all = the.figure('access/all', 'Access reviews');
  const [closed, ...rest] = the.figures({
    'access/closed': 'Access reviews completed',
    'access/open': 'Access reviews still open',
    'access/cancelled': 'Access reviews cancelled',
    'access/kept': 'Grants and roles kept',
    'access/keptByGiver': 'Grants kept by whoever gave them',
    'access/ended': 'Grants and roles ended',
    'access/undecided': 'Grants and roles left unreviewed',
    'access/noReviewer': 'Of those, with nobody who could review them',
    'access/rolesLeft': 'Rejected roles that the identity provider still gave',
  }) as [Figure, ...Figure[]];
  const ids = all.firstEvents;
  return [
    {
      key: 'access',
      title: 'Access reviews',
      text:
        closed.value > 0
          ? `${PURPOSE} The totals count completed reviews only.`
          : `${await noneCompleted(the)} ${PURPOSE}`,
      figures: [closed, ...rest.filter(({ value }) => value > 0)],
      charts: [],
      tables: [
        ...table(
          'Each review',
          ['Review', 'Title', 'Covers', 'Started', 'Outcome'],
          await the.rowsOf(all, 5, (start) =>
            describeReview(the, start as LedgerEvent<'AccessReviewStarted'>),
          ),
          leftOut(all),
        ),
        ...table(
          'What became of its rows',
          ['Review', ...Object.values(COLUMNS)],
          ids.map((id) => [
            String(id),
            ...Object.entries(COLUMNS).map(([name, label]) =>
              the.figure(`access/each/${id}/${name}`, `Access review ${id}: ${label.toLowerCase()}`),
            ),
          ]),
        ),
        ...reviewersTable(the, ids),
      ],
    },
  ];
}

export async function noneCompleted(the: Composer): Promise<string> {
  const none = 'No access review was completed in this period';
  if (!the.has('access/lastBefore')) return `${none}, or before it.`;
  const [position = 0] = the.figure(
    'access/lastBefore',
    'The last access review before the period',
  ).firstEvents;
  const { time } = await the.caller.workspace.ledger.history.leafAt(position);
  return `${none}. The last one closed at ${minuteOf(time)}.`;
}

async function describeReview(the: Composer, start: LedgerEvent<'AccessReviewStarted'>): Promise<string[]> {
  const { position: id, data, content } = start;
  const who = (principal: string): string => whoIs(the.caller, principal);
  const act = ({ time, actor }: LedgerEvent): string => `${minuteOf(time)} by ${who(actor)}`;
  const kinds = data.kinds.map((kind) => (kind === 'ROLE' ? 'roles' : `${kind} grants`));
  const covers = [
    data.kinds.includes('ALLOW') && data.kinds.includes('DENY')
      ? `All grants${data.kinds.includes('ROLE') ? ' and roles' : ''}`
      : `All ${listed(kinds)}`,
    data.holders.length > 0 && `of ${listed(data.holders.map(who))}`,
    data.resource !== undefined && `on ${data.resource}`,
  ];
  const status = ['closed', 'cancelled'].find((each) => the.has(`access/each/${id}/${each}`));
  let outcome = 'Still open';
  if (status !== undefined) {
    const [counted = 0] = the.figure(
      `access/each/${id}/${status}`,
      `Access review ${id}: ${status}`,
    ).firstEvents;
    const ending = await the.eventAt(counted - 1);
    outcome = `${status === 'closed' ? 'Closed' : 'Cancelled'} ${act(ending)}`;
  }
  return [String(id), content.title, covers.filter(Boolean).join(' '), act(start), outcome];
}

function reviewersTable(the: Composer, ids: number[]): ReportTable[] {
  const rows = ids.flatMap((id) =>
    the
      .namesUnder(`access/each/${id}/by`)
      .map((principal) => [
        whoIs(the.caller, principal),
        String(id),
        ...['kept', 'rejected'].map((name) =>
          the.figure(
            `access/each/${id}/by/${principal}/${name}`,
            `Access review ${id}: ${name} by ${principal}`,
          ),
        ),
      ]),
  );
  return table('Who took part', ['Reviewer', 'Review', 'Kept', 'Rejected'], rows);
}
