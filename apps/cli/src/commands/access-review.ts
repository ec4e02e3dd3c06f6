import { extname } from 'node:path';
import {
  DocketError,
  type AccessClosing,
  type AccessReview,
  type AccessRow,
  type AccessRowKind,
  type AccessVerdict,
} from '@docket/client';
import {
  describeCounts,
  describeReview,
  describeRow,
  headline,
  REVIEW_FIELDS,
  ROW_FIELDS,
} from '../access-reviews/describe';
import { requestCommand } from '../changes/request';
import { connect } from '../connect';
import { UsageError } from '../failure';
import { oneLine } from '../histories/describe';
import { oneOf, readWhole } from '../histories/flags';
import { count, report, type ReportFlags } from '../output';
import { allPages, firstItems, PAGE_INFO, type Page } from '../pages';
import { saveFile } from '../save-file';

export interface ReasonFlags extends ReportFlags {
  reason: string;
}

export interface StartFlags extends ReportFlags {
  holder?: string[];
  resource?: string;
  kind?: string;
  unusedDays?: string;
}

export interface ShowFlags extends ReportFlags {
  undecided?: true;
  mine?: true;
  flagged?: true;
  holder?: string;
  limit?: string;
  out?: string;
}

export interface DecideFlags extends ReasonFlags {
  overrule?: string;
}

export interface CloseFlags extends ReasonFlags {
  request?: true;
  leaveUndecided?: true;
  dryRun?: true;
  expect?: string;
}

const DEFAULT_LIMIT = 200;
const KINDS: AccessRowKind[] = ['ALLOW', 'DENY', 'ROLE'];

export async function start(title: string, flags: StartFlags): Promise<void> {
  const { review } = await connect().request<{ review: AccessReview }>(
    `mutation ($title: String!, $holders: [ID!], $resource: String, $kinds: [AccessRowKind!], $unusedDays: Int) {
      review: startAccessReview(title: $title, holders: $holders, resource: $resource, kinds: $kinds, unusedDays: $unusedDays) {
        ${REVIEW_FIELDS}
      }
    }`,
    {
      title,
      holders: flags.holder,
      resource: flags.resource,
      kinds: flags.kind?.split(',').map((kind) => oneOf('--kind', kind.trim(), KINDS)),
      unusedDays: readWhole('--unused-days', flags.unusedDays),
    },
  );
  report(flags, review, () => describeReview(review));
}

export async function list(flags: ReportFlags): Promise<void> {
  const client = connect();
  const query = `query ($after: String) { page: accessReviews(after: $after) { nodes { ${REVIEW_FIELDS} } ${PAGE_INFO} } }`;
  const accessReviews = await allPages(
    async (after) => (await client.request<{ page: Page<AccessReview> }>(query, { after })).page,
  );
  report(flags, { accessReviews }, () =>
    accessReviews.length === 0
      ? ['No access reviews.']
      : accessReviews.flatMap((review) => [headline(review), `  ${describeCounts(review)}`]),
  );
}

export async function show(id: string, flags: ShowFlags): Promise<void> {
  const { undecided, mine, flagged, holder, out } = flags;
  if (out !== undefined && extname(out).toLowerCase() !== '.csv')
    throw new UsageError('--out takes a file whose name ends in .csv.');
  const limit = readWhole('--limit', flags.limit) ?? DEFAULT_LIMIT;
  const client = connect();
  // Before the rows, so that its version covers no verdict that they do not show.
  const { review } = await client.request<{ review: AccessReview | null }>(
    `query ($id: ID!) { review: accessReview(id: $id) { ${REVIEW_FIELDS} } }`,
    { id },
  );
  if (!review) throw new DocketError('NOT_FOUND', `There is no access review ${id}.`);
  if (out !== undefined) {
    const download = await client.download(`/exports/access-reviews/${review.id}.csv`);
    await saveFile(out, download).finally(() => download.destroy());
    return report(flags, { ...review, file: out }, () => [
      ...describeReview(review),
      `Wrote ${count(review.counts.rows, 'row')} to ${out}.`,
    ]);
  }

  const query = `query ($id: ID!, $where: AccessRowFilter, $first: Int, $after: String) {
    page: accessRows(review: $id, where: $where, first: $first, after: $after) { nodes { ${ROW_FIELDS} } ${PAGE_INFO} }
  }`;
  const where = { statuses: undecided && ['UNDECIDED'], mine, flagged, holder };
  const { items: rows, hasMore } = await firstItems(
    limit,
    async (page) => (await client.request<{ page: Page<AccessRow> }>(query, { id, where, ...page })).page,
  );
  report(flags, { ...review, rows, hasMore }, () => [
    ...describeReview(review),
    ...(rows.length === 0
      ? ['', 'No row matches.']
      : rows.flatMap((row) => describeRow(row, review.status === 'OPEN'))),
    ...(hasMore ? ['', 'More match: raise --limit, or write all with --out.'] : []),
  ]);
}

export async function decide(
  id: string,
  rows: string[],
  verdict: AccessVerdict,
  flags: DecideFlags,
): Promise<void> {
  const { review } = await connect().request<{ review: AccessReview }>(
    `mutation ($id: ID!, $rows: [ID!]!, $verdict: AccessVerdict!, $reason: String!, $version: Position) {
      review: decideAccess(review: $id, rows: $rows, verdict: $verdict, reason: $reason, expectedVersion: $version) {
        ${REVIEW_FIELDS}
      }
    }`,
    { id, rows, verdict, reason: flags.reason, version: readWhole('--overrule', flags.overrule) },
  );
  const decided = count(new Set(rows).size, 'row');
  report(flags, review, () => [
    verdict === 'KEEP' ? `Kept ${decided}.` : `Rejected ${decided}. Nothing ends until the review closes.`,
    `${describeCounts(review)}.`,
  ]);
}

export async function close(id: string, flags: CloseFlags): Promise<void> {
  const { reason, leaveUndecided, dryRun, expect: expectedPlan } = flags;
  if (flags.request) return requestCommand('closeAccessReview', { id, leaveUndecided, expectedPlan }, flags);
  const { closing } = await connect().request<{ closing: AccessClosing }>(
    `mutation ($id: ID!, $reason: String!, $leaveUndecided: Boolean, $dryRun: Boolean, $expectedPlan: String) {
      closing: closeAccessReview(id: $id, reason: $reason, leaveUndecided: $leaveUndecided, dryRun: $dryRun, expectedPlan: $expectedPlan) {
        review { ${REVIEW_FIELDS} } notes plan needsApproval
      }
    }`,
    { id, reason, leaveUndecided, dryRun, expectedPlan },
  );
  const { review, notes, plan, needsApproval } = closing;
  report(flags, closing, () => [
    dryRun ? `Nothing was done. If access review ${id} closes:` : headline(review),
    ...notes.map((note) => `  ${oneLine(note)}`),
    `${describeCounts({ ...review, status: 'CLOSED' })}.`,
    ...(dryRun ? [`To close it exactly so, add: --expect ${plan}`] : []),
    ...(needsApproval ? ['Under change control this needs approval: add --request.'] : []),
  ]);
}

export async function cancel(id: string, flags: ReasonFlags): Promise<void> {
  const { review } = await connect().request<{ review: AccessReview }>(
    `mutation ($id: ID!, $reason: String!) { review: cancelAccessReview(id: $id, reason: $reason) { ${REVIEW_FIELDS} } }`,
    { id, reason: flags.reason },
  );
  report(flags, review, () => describeReview(review));
}
