// Finds the events that began and ended a review.
import {
  decodeEvent,
  findEvent,
  Refusal,
  requireEvent,
  type Envelope,
  type LedgerEvent,
} from '@docket/events';
import { searchActs } from '@docket/views';
import { toPosition } from '../../core/reading/paging';
import { explainRefusal } from '../../core/sentences/conflicts';
import { shorten } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import type { Workspace } from '../../core/workspaces/workspaces';

const REASON_LENGTH = 4000;

export type Start = LedgerEvent<'AccessReviewStarted'>;

export interface End {
  input: LedgerEvent<'AccessReviewClosed' | 'AccessReviewCancelled'>;
  counted: LedgerEvent<'AccessReviewCounted'>;
}

export async function readEvents({ ledger }: Workspace, positions: number[]): Promise<LedgerEvent[]> {
  return (await ledger.history.readAt(positions)).map(decodeEvent);
}

export async function findStart(workspace: Workspace, id: string): Promise<Start | undefined> {
  const position = toPosition(id);
  return findEvent(
    await readEvents(workspace, position === undefined ? [] : [position]),
    'AccessReviewStarted',
  );
}

export async function requireStart(workspace: Workspace, id: string): Promise<Start> {
  const start = await findStart(workspace, id);
  if (!start)
    throw new Refusal('NOT_FOUND', `There is no access review ${JSON.stringify(id.slice(0, 100))}.`);
  return start;
}

/** For a review that the state no longer holds. */
export async function readEnd(workspace: Workspace, { position }: Start): Promise<End> {
  const { name, ledger, projector, views } = workspace;
  const { size } = ledger;
  await projector.reach(size);
  const [act] = await searchActs(views, {
    workspace: name,
    subject: `access-review:${position}`,
    types: ['AccessReviewClosed', 'AccessReviewCancelled'],
    from: position,
    to: size,
    newestFirst: true,
    limit: 1,
  });
  if (!act) throw new Refusal('UNAVAILABLE', 'The views do not match the ledger. Rebuild them.');
  return endIn(await readEvents(workspace, [act.position, act.position + 1]));
}

export function endIn(events: LedgerEvent[]): End {
  return {
    input: findEvent(events, 'AccessReviewClosed') ?? requireEvent(events, 'AccessReviewCancelled'),
    counted: requireEvent(events, 'AccessReviewCounted'),
  };
}

/** Throws a command's refusal. The kernel knows only open reviews, so this says who ended one that it did not find. */
export async function explainOnReview(caller: Caller, start: Start, error: unknown): Promise<never> {
  const isOver = error instanceof Refusal && error.code === 'NOT_FOUND' && !(await isOpen(caller, start));
  if (!isOver) return explainRefusal(caller, error);
  // The refusal is certain, even while the views are behind.
  const end = await readEnd(caller.workspace, start).catch(() => undefined);
  const changes = end ? [end.input.position] : [];
  return explainRefusal(
    caller,
    new Refusal('CONFLICT', `Access review ${start.position} is no longer open.`, { changes }),
  );
}

function isOpen({ workspace }: Caller, { position }: Start): Promise<boolean> {
  return workspace.ledger.read((state) => state.accessReviews.get(position) !== undefined);
}

/** Unless retention has dropped it. A page holds hundreds, so a long one is cut. Activity has the whole. */
export function reasonIn({
  erased,
  content,
}: Envelope & { content: { reason: string } }): string | undefined {
  return erased === 'dropped' ? undefined : shorten(content.reason, REASON_LENGTH);
}
