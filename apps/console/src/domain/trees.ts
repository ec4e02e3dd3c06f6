import type { Schema } from '../api/graphql';

/** Each is followed by a name. */
export const CHANGED_BY: Record<Schema<'LastChangeKind'>, string> = {
  PROPOSAL: 'Changed by',
  RESTART: 'Put back by a restart of',
  TREE_CREATED: 'Created by',
  REVERT: 'Put back by',
  REPAIR: 'Repaired by',
  MOVE: 'Moved by',
};

/** The address of a node of a tree, by its JSON Pointer. `view` is a tab of its page. */
export function nodeAddress(tree: string, path = '', view = ''): string {
  const search = String(new URLSearchParams({ ...(path && { path }), ...(view && { view }) }));
  return `/trees/${encodeURIComponent(tree)}${search && `?${search}`}`;
}

/** Activity, at the moment of an order on a tree. */
export function orderAddress(tree: string, time: string): string {
  const until = new Date(Date.parse(time) + 1).toISOString();
  return `/activity?${new URLSearchParams({ subject: `tree:${tree}`, since: time, until })}`;
}
