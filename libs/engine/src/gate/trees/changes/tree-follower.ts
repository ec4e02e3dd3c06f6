import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@docket/events';
import type { Path } from '@docket/json';
import { ReadRights, readsEverything, type Tree, type TreeReader, type WorkspaceState } from '@docket/kernel';
import type { TreeStretch } from '@docket/ledger';
import { loadWithin } from '../../../core/reading/load-within';
import { checkPermission, type Permission } from '../../../core/sign-in/authenticator';
import { currentPrincipal, type Caller } from '../../../core/workspaces/caller';
import type { TreeWatches } from './tree-watches';
import { joined, pageOf, type Cursor, type UpdatePage } from './update-page';

/** Each page of the past begins with a snapshot, so they are long. */
const PAST_PAGE_BYTES = 1024 * 1024;
const MAX_REST_MS = 50;

export interface Followed {
  caller: Caller;
  permission: Permission;
  tree: string;
  path: Path;
}

/** Reads the updates that follow a cursor, under the reader's rights of today. It holds nothing between two pages. */
export class TreeFollower {
  constructor(
    private readonly followed: Followed,
    private readonly watches: TreeWatches,
  ) {}

  /** The page counts toward the caller's memory. */
  pageAfter(cursor: Cursor): Promise<UpdatePage> {
    const load = async (): Promise<UpdatePage> =>
      (await this.read(cursor)) ?? (await this.readPast(cursor)) ?? load();
    const { caller } = this.followed;
    // One large change wakes every reader. They take its slices one at a time, and leave the gate as long again.
    const inTurn = (): Promise<UpdatePage> =>
      caller.workspace.treeCopies.run(caller.principal.id, async () => {
        const startedMs = performance.now();
        const page = await load();
        await sleep(Math.min(performance.now() - startedMs, MAX_REST_MS));
        return page;
      });
    return loadWithin(caller, cursor.unfinished ? inTurn : load, {
      sizeOf: ({ bytes }) => bytes,
      queue: { run: (_, task) => task() },
    });
  }

  /** Gives false if nothing came within the time. */
  waitPast(page: UpdatePage, waitMs: number, signal?: AbortSignal): Promise<boolean> {
    const { caller, tree } = this.followed;
    return this.watches.of(caller.workspace.ledger).until(tree, () => page.isOutdated(), waitMs, signal);
  }

  /** For a cursor that the journal does not reach. Undefined if an erasure or other rights came between. */
  private readPast(start: Cursor): Promise<UpdatePage | undefined> {
    const { caller, tree } = this.followed;
    const { ledger, pastReads, pacer } = caller.workspace;
    return pastReads.run(caller.principal.id, async () => {
      const [pace, after] = [pacer.begin(), start.position ?? 0];
      let whole: UpdatePage | undefined;
      for await (const stretch of ledger.history.changesOf(tree, after + 1, ledger.size)) {
        while ((whole?.cursor.position ?? after) < (stretch.tree?.version ?? -1)) {
          const page = await this.read(whole?.cursor ?? start, stretch);
          if (!page || (whole && page.updates[0]?.reset)) return undefined;
          whole = whole ? joined(whole, page) : page;
          if (whole.bytes > PAST_PAGE_BYTES) return whole;
          await pace();
        }
        if (caller.whenGone?.().aborted) throw new Refusal('UNAVAILABLE', 'The request was given up.');
        await pace();
      }
      return whole;
    });
  }

  /** From the journal, or else from a stretch of the past. Undefined if that cannot serve. */
  private read(cursor: Cursor, past?: TreeStretch): Promise<UpdatePage | undefined> {
    const { caller, tree: name, path } = this.followed;
    const { ledger } = caller.workspace;
    return ledger.read((state, time) => {
      const startedMs = performance.now();
      const { tree, reader, rights } = this.admit(state, time);
      ledger.treeJournal.watch(name, tree.version);
      const entries = ledger.treeJournal.since(name, cursor.position ?? tree.version);
      const stretch = past ?? (entries && { tree, entries, erasure: ledger.lastErasure });
      const page =
        stretch?.erasure === ledger.lastErasure
          ? pageOf(
              { ledger, name, path, reader, rights, version: tree.version, hasExpired: caller.hasExpired },
              cursor,
              stretch,
            )
          : undefined;
      this.watches.of(ledger).noteRead(name, performance.now() - startedMs);
      return page;
    }, caller.principal.id);
  }

  private admit(state: WorkspaceState, time: string): { tree: Tree; reader: TreeReader; rights: ReadRights } {
    const { caller, permission, tree: name } = this.followed;
    const principal = currentPrincipal(state, caller);
    checkPermission(principal, permission);
    // A DENY of READ may seem to have expired.
    const { problem } = caller.workspace.ledger.clock;
    if (problem !== undefined && !readsEverything(principal))
      throw new Refusal('UNAVAILABLE', `Trees cannot be read for now: ${problem}.`);
    const reader = { state, principal, time };
    const [tree, rights] = [state.trees.get(name), new ReadRights(name, reader)];
    if (!tree || !rights.hasAny) throw noReadableTree(name);
    return { tree, reader, rights };
  }
}

export function noReadableTree(name: string): Refusal {
  return new Refusal('NOT_FOUND', `There is no tree ${JSON.stringify(name)} that you may read.`);
}
