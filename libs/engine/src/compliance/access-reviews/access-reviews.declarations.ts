import type { AccessReview, AccessRowConnection } from '@docket/contract';
import { Refusal } from '@docket/events';
import { requireOpenReview, type WorkspaceState } from '@docket/kernel';
import { command, query, rolesFor } from '../../core/bus/declare';
import { MAY_DOWNLOAD, whileAllowed, type Download } from '../../core/reading/downloads';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames, holderFilter } from '../../core/reading/known-names';
import { KeyUses } from '../../core/sign-in/key-uses';
import type { Caller } from '../../core/workspaces/caller';
import { record, recordAndRead } from '../../core/writing/record-input';
import { closeReview, closingPlanner } from './close-review';
import { RowListing } from './row-listing';
import { endIn, explainOnReview, findStart, requireStart } from './review-record';
import { endedView, listReviews, loadReview, openView, progressOf, type Progress } from './review-view';
import { rowsAsCsv } from './rows-file';

const READERS = ['OPERATOR', 'AUDITOR', 'REVIEWER'] as const;
const DEFAULT_UNUSED_DAYS = 90;

export const AccessReviewsQuery = query('accessReviews', { roles: READERS, run: listReviews });

export const AccessReviewQuery = query('accessReview', {
  roles: READERS,
  async run(caller, { id }): Promise<AccessReview | undefined> {
    const start = await findStart(caller.workspace, id);
    return start && loadReview(caller, start);
  },
});

export const AccessRowsQuery = query('accessRows', {
  roles: READERS,
  inject: [KeyUses],
  async run(caller, { review, where, ...page }, keyUses): Promise<AccessRowConnection> {
    const start = await requireStart(caller.workspace, review);
    await checkNames(caller, holderFilter(where?.holder ?? undefined));
    return new RowListing(caller, start, keyUses, where ?? {}).page(page);
  },
});

/** Under a name such as 412.csv. */
export const AccessReviewFileQuery = query('accessReviewFile', {
  roles: MAY_DOWNLOAD,
  inject: [KeyUses],
  async run(caller, { name }: { name: string }, keyUses): Promise<Download> {
    if (!name.endsWith('.csv'))
      throw new Refusal('BAD_INPUT', "The name must be an access review's id, and end in .csv.");
    const start = await requireStart(caller.workspace, name.slice(0, -'.csv'.length));
    return {
      mediaType: 'text/csv; charset=utf-8',
      name: `${caller.workspace.name}-access-review-${name}`,
      about: { what: 'ACCESS_REVIEW', id: start.position },
      chunks: whileAllowed(
        caller,
        rowsAsCsv(await loadReview(caller, start), new RowListing(caller, start, keyUses).rows()),
      ),
    };
  },
});

export const StartAccessReviewCommand = command('startAccessReview', {
  records: 'AccessReviewStarted',
  async run(caller, args): Promise<AccessReview> {
    const {
      title,
      holders = [],
      resource,
      kinds: given,
      unusedDays = DEFAULT_UNUSED_DAYS,
    } = withoutNulls(args);
    const kinds = given ?? (resource === undefined ? ['ALLOW', 'DENY', 'ROLE'] : ['ALLOW', 'DENY']);
    const progress = await recordAndRead(
      caller,
      { type: 'AccessReviewStarted', data: { holders, resource, kinds, unusedDays }, content: { title } },
      (state) => progressIn(caller, state, Math.max(...state.accessReviews.open().map(({ id }) => id))),
    );
    return openView(caller, await requireStart(caller.workspace, String(progress.version)), progress);
  },
});

export const DecideAccessCommand = command('decideAccess', {
  records: 'AccessDecided',
  async run(caller, args): Promise<AccessReview> {
    const { review, rows, verdict, reason, expectedVersion } = withoutNulls(args);
    const start = await requireStart(caller.workspace, review);
    const data = { accessReview: start.position, rows, verdict, expectedVersion };
    const progress = await recordAndRead(
      caller,
      { type: 'AccessDecided', data, content: { reason } },
      (state) => progressIn(caller, state, start.position),
    ).catch((error: unknown) => explainOnReview(caller, start, error));
    return openView(caller, start, progress);
  },
});

export const CloseAccessReviewCommand = command('closeAccessReview', {
  roles: rolesFor('AccessReviewClosed'),
  plan: closingPlanner,
  run: closeReview,
});

export const CancelAccessReviewCommand = command('cancelAccessReview', {
  records: 'AccessReviewCancelled',
  async run(caller, { id, reason }): Promise<AccessReview> {
    const start = await requireStart(caller.workspace, id);
    const events = await record(caller, {
      type: 'AccessReviewCancelled',
      data: { accessReview: start.position },
      content: { reason },
    }).catch((error: unknown) => explainOnReview(caller, start, error));
    return endedView(caller, start, endIn(events));
  },
});

function progressIn(caller: Caller, state: WorkspaceState, id: number): Progress {
  return progressOf(caller, state, requireOpenReview(state, id), state.time);
}
