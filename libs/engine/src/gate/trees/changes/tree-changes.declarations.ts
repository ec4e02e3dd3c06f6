import { setTimeout as sleep } from 'node:timers/promises';
import type { QueryInputs, SubscriptionInputs } from '@docket/contract';
import { Refusal } from '@docket/events';
import { query, subscription, type Declaration, type Declared } from '../../../core/bus/declare';
import { Feeds } from '../../../core/reading/feeds';
import { readPath } from '../../../core/reading/inputs';
import { checkWait } from '../../../core/reading/waits';
import type { Caller } from '../../../core/workspaces/caller';
import { TreeFollower, type Followed } from './tree-follower';
import type { Update } from './tree-playback';
import { TreeWatches } from './tree-watches';
import { joined, type Cursor, type UpdatePage } from './update-page';

/** No monitor: a change would tell it the others' verdict, and a real proposal from a drill. */
const ROLES = ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'OBSERVER'] as const;
const RETRY_MS = 1000;

type Args = SubscriptionInputs['treeChanges'];

export const TreeChangesQuery: Declared<QueryInputs['treeChanges']> = query('treeChanges', {
  roles: ROLES,
  // An erasure sends a reset even for a path that it took away.
  reads: { isEmpty: ({ nodes }: { nodes: Update[] }) => nodes.every(({ reset }) => reset) },
  inject: [TreeWatches],
  async run(caller, args, watches): Promise<{ nodes: Update[]; position: number }> {
    const endMs = performance.now() + checkWait(args.waitMs);
    const follower = new TreeFollower(followed(caller, TreeChangesQuery.declaration, args), watches);
    let page = await follower.pageAfter({ position: args.after ?? undefined });
    // A reset that is in doubt would come at each poll, so it waits for company.
    while (page.updates.length === (page.isInDoubt ? 1 : 0)) {
      const gone = caller.whenGone?.();
      if (gone?.aborted) break;
      if (!page.isPartial && !(await follower.waitPast(page, endMs - performance.now(), gone))) break;
      const next = await follower.pageAfter(page.cursor);
      page = next.updates[0]?.reset ? next : joined(page, next);
    }
    return { nodes: page.updates, position: page.cursor.position };
  },
});

export const TreeChangesSubscription: Declared<Args> = subscription('treeChanges', {
  roles: ROLES,
  reads: { isEmpty: ({ reset }: Update) => reset },
  inject: [TreeWatches, Feeds],
  run(caller, args, watches, feeds): AsyncIterableIterator<Update> {
    const terms = followed(caller, TreeChangesSubscription.declaration, args);
    return feeds.open(caller, async function* (signal) {
      const follower = new TreeFollower({ ...terms, caller: { ...caller, whenGone: () => signal } }, watches);
      // The present is when the key was checked, so that nothing acknowledged since then is missed.
      let cursor: Cursor = { position: args.after ?? caller.size - 1 };
      for (let heldBytes = 0; !signal.aborted;) {
        const page = await patiently(() => follower.pageAfter(cursor), signal);
        if (page.updates.length > 0) await feeds.takeTurn(caller.workspace);
        cursor = yield* whileAllowed(page);
        heldBytes += page.bytes;
        if (cursor.unfinished) continue;
        caller.memory?.shrink(heldBytes);
        heldBytes = 0;
        const isCaughtUp = cursor === page.cursor && !page.isPartial;
        if (isCaughtUp && !(await follower.waitPast(page, Infinity, signal))) return;
      }
    });
  },
});

function followed(caller: Caller, { permission }: Declaration, args: Args): Followed {
  if ((args.after ?? 0) >= caller.size)
    throw new Refusal('BAD_INPUT', `"after" lies ahead; the last position is ${caller.size - 1}.`);
  return { caller, permission, tree: args.tree, path: readPath(args.path) };
}

/** Gives the cursor that it reached. It stops if the rights may have changed while a slow reader took the page. */
function* whileAllowed(page: UpdatePage): Generator<Update, Cursor> {
  for (const update of page.updates) {
    yield update;
    if (update !== page.updates.at(-1) && !update.reset && page.mayHaveOtherRights())
      return { position: update.position };
  }
  return page.cursor;
}

/** A subscription outlasts a full queue. */
async function patiently<T>(read: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'RATE_LIMITED') throw error;
    }
    await sleep(RETRY_MS, undefined, { signal });
  }
}
