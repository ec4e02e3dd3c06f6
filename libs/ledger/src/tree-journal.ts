import type { LedgerEvent } from '@docket/events';
import { cloneJson, editsBetween, measure, parsePatch, Patcher, type Edit, type Json } from '@docket/json';
import type { Tree } from '@docket/kernel';

/** About what an edit takes besides its values. */
const BYTES_PER_EDIT = 256;
const LIVE_BYTES = 4 * 1024 * 1024;

/** What one event did to a tree. Nothing in it is shared with the tree, so it never changes. */
export interface JournalEntry {
  tree: string;
  position: number;
  time: string;
  /** Undefined for the event that created the tree. */
  versionBefore: number | undefined;
  edits: Edit[];
  bytes: number;
}

/**
 * The latest changes to the trees that someone watches. Undoing them on a draft gives a tree as it was a little while
 * ago, with no read of the store and no copy. A tree that nobody watches costs nothing.
 */
export class TreeJournal {
  bytes = 0;
  private entries: JournalEntry[] = [];
  /** For each watched tree, the position after which no change is missing. */
  private readonly starts = new Map<string, number>();

  constructor(private readonly maxBytes: number = LIVE_BYTES) {}

  /** `version` is that of the tree as it stands. */
  watch(tree: string, version: number): void {
    if (!this.starts.has(tree)) this.starts.set(tree, version);
  }

  forget(tree: string): void {
    if (!this.starts.delete(tree)) return;
    this.entries = this.entries.filter((entry) => entry.tree !== tree);
    this.bytes = this.entries.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Undefined if it does not reach back so far. */
  since(tree: string, position: number): JournalEntry[] | undefined {
    if (position < (this.starts.get(tree) ?? Infinity)) return undefined;
    const first = this.entries.findLastIndex((entry) => entry.position <= position) + 1;
    return this.entries.slice(first).filter((entry) => entry.tree === tree);
  }

  /** Call before the patch is applied. */
  notePatch(tree: string, event: LedgerEvent, { value, version }: Tree, patch: Json | undefined): void {
    if (!this.starts.has(tree)) return;
    const patcher = new Patcher(value, 'trial');
    for (const operation of parsePatch(patch)) patcher.apply(operation);
    this.note(tree, event, version, editsBetween(value, patcher.root));
  }

  noteCreation(event: LedgerEvent<'TreeCreated'>): void {
    this.note(event.data.name, event, undefined, editsBetween(undefined, event.content.value));
  }

  private note(
    tree: string,
    { position, time }: LedgerEvent,
    versionBefore: number | undefined,
    edits: Edit[],
  ): void {
    if (!this.starts.has(tree) || edits.length === 0) return;
    const bytes = edits.reduce(
      (sum, { before, after }) => sum + BYTES_PER_EDIT + sizeOf(before) + sizeOf(after),
      0,
    );
    if (bytes > this.maxBytes) {
      this.forget(tree);
      return this.watch(tree, position);
    }
    this.entries.push({ tree, position, time, versionBefore, edits: edits.map(copyOf), bytes });
    this.bytes += bytes;
    if (this.bytes > this.maxBytes) this.dropOldest();
  }

  /** Many at once, so that it is seldom done. The latest stays. */
  private dropOldest(): void {
    let count = 0;
    for (const { tree, position, bytes } of this.entries.slice(0, -1)) {
      if (this.bytes <= this.maxBytes / 2) break;
      this.starts.set(tree, position);
      this.bytes -= bytes;
      count++;
    }
    this.entries = this.entries.slice(count);
  }
}

function sizeOf(value: Json | undefined): number {
  return value === undefined ? 0 : measure(value).bytes;
}

function copyOf({ path, before, after }: Edit): Edit {
  return { path, before: before && cloneJson(before), after: after && cloneJson(after) };
}
