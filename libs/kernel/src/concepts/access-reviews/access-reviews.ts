import { Refusal, type AccessCounts, type Conclusion, type LedgerEvent } from '@docket/events';
import { roleRowId, type AccessRow, type OpenAccessReview } from '../../model/access-review-book';
import type { Decider } from '../../model/decider';
import type { Grant } from '../../model/grant-book';
import type { WorkspaceState } from '../../model/state';
import { endingsOf } from './endings';
import { REVIEWING_ROLES } from './holders';
import { RowStatuses, type AccessTally } from './row-status';
import { accessInScope, checkGroupsExist } from './scope';

export const MAX_OPEN_REVIEWS = 10;
export const MAX_REVIEW_ROWS = 25_000;
/** Each takes an event when the review closes, and the workspace waits for that commit. */
export const MAX_REJECTED_ROWS = 2000;
/** How many of the verdicts that stand in the way a refusal tells of. */
const CONFLICTS_TOLD = 3;

const figure = (count: number): string => count.toLocaleString('en');

export const accessReviews: Decider<
  'AccessReviewStarted' | 'AccessDecided' | 'AccessReviewClosed' | 'AccessReviewCancelled'
> = {
  allow: {
    AccessReviewStarted: ['OPERATOR'],
    AccessDecided: REVIEWING_ROLES,
    AccessReviewClosed: ['OPERATOR'],
    AccessReviewCancelled: ['OPERATOR'],
  },
  decide: {
    AccessReviewStarted(state, { position, time, data }) {
      if (state.accessReviews.open().length >= MAX_OPEN_REVIEWS)
        throw new Refusal(
          'TOO_LARGE',
          `${MAX_OPEN_REVIEWS} access reviews are open, which is the limit. Close or cancel one first.`,
        );
      checkGroupsExist(state, data.holders);
      const { grants, roles } = accessInScope(state, data, time);
      const size = grants.length + roles.length;
      if (size === 0) throw new Refusal('BAD_INPUT', 'No grant or role falls within that scope.');
      if (size > MAX_REVIEW_ROWS)
        throw new Refusal(
          'TOO_LARGE',
          `That review would have ${figure(size)} rows; the limit is ${figure(MAX_REVIEW_ROWS)}. Divide it by holder, resource or kind.`,
        );
      return [{ type: 'AccessRowsListed', data: { accessReview: position, grants, roles } }];
    },
    AccessDecided(state, input) {
      const review = requireOpenReview(state, input.data.accessReview);
      const statuses = new RowStatuses(state, input.time);
      const rows = [...new Set(input.data.rows)].map((id) => requireRow(review, id));
      for (const row of rows) checkMayDecide(statuses, row, input.actor);
      checkNothingUnseen(rows, input);
      if (input.data.verdict === 'END') checkRejectedCount(review, rows);
      return [];
    },
    AccessReviewClosed(state, { time, data }) {
      const review = requireOpenReview(state, data.accessReview);
      if (data.expectedVersion !== review.version)
        throw new Refusal('CONFLICT', 'Nothing was done, because a verdict has been given since.', {
          changes: [review.version],
        });
      const statuses = new RowStatuses(state, time);
      const { grants, roles } = endingsOf(state, review, statuses);
      if (grants.length > 0 || roles.some(({ way }) => way !== 'PROVIDER'))
        throw new Refusal(
          'CONFLICT',
          `Access review ${review.id} cannot close while what it rejected is held.`,
        );
      const tally = statuses.tally(review);
      if (!data.leaveUndecided) refuseIfUndecided(tally.counts);
      return [counted(review, tally)];
    },
    AccessReviewCancelled(state, { time, data }) {
      const review = requireOpenReview(state, data.accessReview);
      return [counted(review, new RowStatuses(state, time).tally(review))];
    },
  },
  evolve: {
    AccessReviewStarted(state, { position: id, data: { holders, resource, kinds } }) {
      state.accessReviews.add({ id, scope: { holders, resource, kinds }, version: id, rows: [] });
    },
    AccessRowsListed(state, { data: { accessReview, grants, roles } }) {
      const review = state.accessReviews.get(accessReview);
      for (const held of roles)
        review?.put({ id: roleRowId(held), kind: 'ROLE', holder: held.principal, role: held.role });
      for (const grant of grants.flatMap((id) => state.grants.get(id) ?? [])) review?.put(rowOfGrant(grant));
    },
    AccessDecided(state, { position, actor, data: { accessReview, rows, verdict } }) {
      const review = state.accessReviews.get(accessReview);
      if (!review) return;
      const decision = { verdict, reviewer: actor, position };
      for (const row of rows.flatMap((id) => review.row(id) ?? [])) review.put({ ...row, decision });
      review.version = position;
    },
    GrantIssued(state, { position, data: { replaces } }) {
      if (replaces === undefined) return;
      for (const review of state.accessReviews.open()) {
        const row = review.rowOfGrant(replaces);
        if (row) review.put({ ...row, grant: position });
      }
    },
    AccessReviewCounted: (state, { data }) => state.accessReviews.remove(data.accessReview),
  },
};

export function requireOpenReview(state: WorkspaceState, id: number): OpenAccessReview {
  const review = state.accessReviews.get(id);
  if (!review) throw new Refusal('NOT_FOUND', `No access review ${id} is open.`);
  return review;
}

function rowOfGrant({ id, to, effect, grantedBy }: Grant): AccessRow {
  return { id: String(id), kind: effect, holder: to, givenBy: grantedBy, grant: id };
}

function requireRow(review: OpenAccessReview, id: string): AccessRow {
  const row = review.row(id);
  if (row) return row;
  const moved = /^\d+$/.test(id) ? review.rowOfGrant(Number(id)) : undefined;
  const hint = moved ? ` That grant was issued by a move, and its row is ${moved.id}.` : '';
  throw new Refusal('NOT_FOUND', `Access review ${review.id} has no row ${JSON.stringify(id)}.${hint}`);
}

function checkMayDecide(statuses: RowStatuses, row: AccessRow, actor: string): void {
  if (!statuses.holders.isOwn(row, actor)) return;
  const way = row.holder === actor ? '' : `, through ${row.holder}`;
  throw new Refusal('FORBIDDEN', `The row ${row.id} is your own access${way}. Someone else must decide it.`);
}

function checkNothingUnseen(rows: AccessRow[], { actor, data }: LedgerEvent<'AccessDecided'>): void {
  const unseen = rows.flatMap(({ id, decision }) =>
    decision && decision.reviewer !== actor && decision.position > (data.expectedVersion ?? 0)
      ? { id, position: decision.position }
      : [],
  );
  const [first] = unseen;
  if (!first) return;
  const which =
    unseen.length === 1
      ? `the row ${first.id}`
      : `${figure(unseen.length)} of those rows, such as ${first.id}`;
  throw new Refusal('CONFLICT', `Nothing was done, because someone else has decided ${which}.`, {
    changes: [...new Set(unseen.map(({ position }) => position))].slice(0, CONFLICTS_TOLD),
  });
}

function checkRejectedCount(review: OpenAccessReview, rows: AccessRow[]): void {
  const isRejected = ({ decision }: AccessRow): boolean => decision?.verdict === 'END';
  const count = review.rows().filter(isRejected).length + rows.filter((row) => !isRejected(row)).length;
  if (count > MAX_REJECTED_ROWS)
    throw new Refusal(
      'TOO_LARGE',
      `One review can end ${figure(MAX_REJECTED_ROWS)} rows, and this would make ${figure(count)}. Close it, and start another for the rest.`,
    );
}

function refuseIfUndecided({ undecided, noReviewer }: AccessCounts): void {
  if (undecided === 0) return;
  const nobody =
    noReviewer === 0
      ? ''
      : ` Nobody may decide ${figure(noReviewer)}, since nobody reviews their own access: register another reviewer for that.`;
  throw new Refusal(
    'CONFLICT',
    `${figure(undecided)} ${undecided === 1 ? 'row is' : 'rows are'} undecided.${nobody} With leaveUndecided (--leave-undecided) the review closes all the same, and records such rows as not reviewed.`,
  );
}

function counted({ id }: OpenAccessReview, tally: AccessTally): Conclusion {
  return { type: 'AccessReviewCounted', data: { accessReview: id, ...tally } };
}
