import type { LedgerEvent } from '@docket/events';
import {
  copyOfEdit,
  editsAt,
  editsBetween,
  measure,
  type Edit,
  type Json,
  type Patcher,
  type Path,
} from '@docket/json';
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
  private event = { position: 0, time: '' };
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

  /** Call before each event is folded. */
  begin(event: LedgerEvent): void {
    this.event = { position: event.position, time: event.time };
    if (event.type === 'TreeCreated' && this.starts.has(event.data.name))
      this.note(event.data.name, undefined, editsBetween(undefined, event.content.value));
  }

  notePatch(tree: string, { value, version }: Tree, patcher: Patcher, changed: Path[]): void {
    if (!this.starts.has(tree)) return;
    if (patcher.handledBytes + BYTES_PER_EDIT * changed.length > this.maxBytes) this.startAgain(tree);
    else this.note(tree, version, editsAt(value, patcher.root, changed));
  }

  private note(tree: string, versionBefore: number | undefined, edits: Edit[]): void {
    let bytes = 0;
    for (const { before, after } of edits)
      if ((bytes += BYTES_PER_EDIT + sizeOf(before) + sizeOf(after)) > this.maxBytes)
        return this.startAgain(tree);
    this.entries.push({ tree, ...this.event, versionBefore, edits: edits.map(copyOfEdit), bytes });
    this.bytes += bytes;
    if (this.bytes > this.maxBytes) this.dropOldest();
  }

  /** After a change that is too large to keep. */
  private startAgain(tree: string): void {
    this.forget(tree);
    this.watch(tree, this.event.position);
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
  if (typeof value === 'string') return value.length;
  return typeof value === 'object' ? measure(value).bytes : 0;
}
