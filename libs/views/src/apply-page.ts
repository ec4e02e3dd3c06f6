import { skimEvent, type StoredEvent } from '@docket/events';
import { hashLeaf } from '@docket/proof';
import type { EntityManager } from 'typeorm';
import { insertRows, positionsBetween } from './table';
import { cursors, VIEWS } from './views';

/** Within a transaction: moves the cursor with its rows, and only from where the page begins. Says whether it did. */
async function applyPage(manager: EntityManager, workspace: string, page: StoredEvent[]): Promise<boolean> {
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

/** Within a transaction: makes again whatever the rows took from the content of these events. */
async function purgePage(manager: EntityManager, workspace: string, page: StoredEvent[]): Promise<boolean> {
  // Changes nothing, but takes the lock that another server's step or purge needs.
  await manager.increment(cursors, { workspace }, 'size', 0);
  const events = page.map(skimEvent);
  for (const view of VIEWS) await view.purge?.(manager, workspace, events);
  return true;
}

export const PAGE_TASKS = { apply: applyPage, purge: purgePage };
export type PageTask = keyof typeof PAGE_TASKS;
