import type { AccessReview } from '@docket/contract';
import {
  canReview,
  countGivenSince,
  RowStatuses,
  type AccessTally,
  type OpenAccessReview,
  type WorkspaceState,
} from '@docket/kernel';
import { searchActs } from '@docket/views';
import { pageSize, positionRange, toPage, type Page, type PageArgs } from '../../core/reading/paging';
import { seesAllContent, type Caller } from '../../core/workspaces/caller';
import { partiesFor } from './parties';
import { readEnd, readEvents, reasonIn, type End, type Start } from './review-record';

/** What the state says of an open review. */
export interface Progress extends AccessTally {
  version: number;
  waitingForMe: number;
  givenSince?: number;
}

export function progressOf(
  { principal }: Caller,
  state: WorkspaceState,
  review: OpenAccessReview,
  time: string,
): Progress {
  const statuses = new RowStatuses(state, time);
  const isReviewer = canReview(principal);
  let waitingForMe = 0;
  const tally = statuses.tally(review, (row) => {
    if (isReviewer && !statuses.holders.isOwn(row, principal.id)) waitingForMe++;
  });
  return {
    ...tally,
    version: review.version,
    waitingForMe,
    givenSince: countGivenSince(state, review, time),
  };
}

export function openView(caller: Caller, start: Start, progress: Progress): AccessReview {
  const { counts, reviewers, version, waitingForMe, givenSince } = progress;
  const partyOf = partiesFor(caller);
  const { holders, resource, kinds, unusedDays } = start.data;
  return {
    id: String(start.position),
    version,
    title: start.erased === 'dropped' ? undefined : start.content.title,
    status: 'OPEN',
    holders,
    resource,
    kinds,
    unusedDays,
    startedAt: start.time,
    startedBy: partyOf(start.actor),
    counts: { ...counts, rows: counts.undecided + counts.kept + counts.toEnd + counts.ended + counts.gone },
    reviewers: reviewers.map(({ principal, ...given }) => ({ reviewer: partyOf(principal), ...given })),
    waitingForMe,
    givenSince,
  };
}

export function endedView(caller: Caller, start: Start, { input, counted }: End): AccessReview {
  return {
    ...openView(caller, start, { ...counted.data, version: input.position, waitingForMe: 0 }),
    status: input.type === 'AccessReviewClosed' ? 'CLOSED' : 'CANCELLED',
    endedAt: input.time,
    endedBy: partiesFor(caller)(input.actor),
    endReason: reasonIn(input),
  };
}

export async function loadReview(caller: Caller, start: Start): Promise<AccessReview> {
  const progress = await caller.workspace.ledger.read((state, time) => {
    const review = state.accessReviews.get(start.position);
    return review && progressOf(caller, state, review, time);
  }, caller.principal.id);
  return progress
    ? openView(caller, start, progress)
    : endedView(caller, start, await readEnd(caller.workspace, start));
}

export async function listReviews(caller: Caller, args: PageArgs): Promise<Page<AccessReview>> {
  const { workspace } = caller;
  const size = pageSize(args, workspace.limits);
  const range = await positionRange(caller, { ...args, order: 'NEWEST_FIRST' }, {});
  const { nodes: positions, pageInfo } = toPage(await startsIn(caller, range, size + 1), size, (id) => id);
  const nodes = [];
  const pace = workspace.pacer.begin();
  for (const start of (await readEvents(workspace, positions)).reverse()) {
    nodes.push(await loadReview(caller, start as Start));
    await pace();
  }
  return { nodes, pageInfo };
}

async function startsIn(
  caller: Caller,
  range: { from: number; to: number; newestFirst: boolean },
  limit: number,
): Promise<number[]> {
  const { name, ledger, projector, views } = caller.workspace;
  if (!seesAllContent(caller)) {
    const open = await ledger.read((state) => state.accessReviews.open().map(({ id }) => id));
    return open.filter((id) => id < range.to).reverse();
  }
  await projector.reach(caller.size);
  const search = { ...range, workspace: name, types: ['AccessReviewStarted'], limit };
  return (await searchActs(views, search)).map(({ position }) => position);
}
