import type { Event } from '@docket/contract';
import {
  decodeContent,
  decodeLeaf,
  erasedOf,
  type Envelope,
  type Leaf,
  type StoredEvent,
} from '@docket/events';
import { visibleData } from '../visibility/readers';
import { seesAllContent, type Caller } from '../workspaces/caller';

/** Its words are worked out only if they are asked for. */
export type EventView = Omit<Event, 'sentence' | 'reason'>;

export function eventView(
  event: Envelope & { type: string; data: unknown; content?: unknown },
  caller: Caller,
): EventView {
  const { position, time, type, actor, cause, data, content, erased } = event;
  const envelope = { position, time, type, actor, cause, ...visibleData(caller.principal, type, data) };
  if (erased === 'dropped') return { ...envelope, contentState: 'ERASED' };
  if (content === undefined) return { ...envelope, contentState: 'NONE' };
  // A claim's content is its shares of budgets, which the server worked out from the policy.
  const maySee = seesAllContent(caller) || (actor === caller.principal.id && type !== 'CallClaimed');
  return maySee
    ? { ...envelope, content, contentState: erased ? 'ERASED' : 'ORIGINAL' }
    : { ...envelope, contentState: 'HIDDEN' };
}

export function storedEventView(
  stored: StoredEvent,
  caller: Caller,
  leaf: Leaf = decodeLeaf(stored),
): EventView {
  return eventView({ ...leaf, content: decodeContent(stored, leaf), erased: erasedOf(stored) }, caller);
}
