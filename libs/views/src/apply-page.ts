import { skimEvent, type StoredEvent } from '@docket/events';
import { hashLeaf } from '@docket/proof';
import type { EntityManager } from 'typeorm';
import { insertRows, positionsBetween } from './table';
import { cursors, VIEWS } from './views';

/** Within a transaction: moves the cursor with its rows, and only from where the page begins. Says whether it did. */
export async function applyPage(
  manager: EntityManager,
  workspace: string,
  page: StoredEvent[],
): Promise<boolean> {
  const [first, last] = [page[0], page.at(-1)];
  if (!first || !last) return false;
  const next = { size: last.position + 1, last_leaf_hash: hashLeaf(last.leaf).toString('hex') };
  const { affected } = await manager.update(cursors, { workspace, size: first.position }, next);
  if (affected !== 1) return false;

  const events = page.map(skimEvent);
  const range = { workspace, position: positionsBetween(first.position, last.position) };
  for (const view of VIEWS) {
    await manager.delete(view.table, range);
    await insertRows(manager, view.table, view.rows(workspace, events), view.onConflict);
    await view.amend?.(manager, workspace, events);
  }
  return true;
}
