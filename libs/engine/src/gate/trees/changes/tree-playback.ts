// Turns what events did to a tree into what one reader is told.
import type { TreeUpdate } from '@docket/contract';
import {
  copyOfEdit,
  editsBetween,
  formatPointer,
  isArrayNode,
  nodeAt,
  JsonText,
  patchOfEdits,
  startsWithPath,
  withValueAt,
  type Edit,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import type { ReadRights } from '@docket/kernel';
import type { JournalEntry } from '@docket/ledger';
import { memoryOf } from '../../../core/admission/memory-of';

/** Past this, as when a long array shifts, the node that holds them all is sent whole. */
const MAX_EDITS = 20_000;
const PART_EDITS = 100;
const SLICE_MS = 15;

/** How far the comparison of one large entry has come. */
export interface Unfinished {
  next: number;
  /** By pointer, since two parts can find the same edit above them. */
  seen: Map<string, Edit>;
  addedBytes: number;
}

export type Update = Omit<TreeUpdate, 'patch'> & { patch: JsonText };

/** A tree that is taken back through some entries on drafts, and then forward again, as one reader sees it at a path. */
export class TreePlayback {
  /** Two, since a step compares them. Outside the reader's scope they are not kept up. */
  private before: JsonNode | undefined;
  private after: JsonNode | undefined;
  private readonly scope: Path;
  /** `after` is not taken back through it, only to be taken forward again. */
  private readonly first: JournalEntry | undefined;

  constructor(
    private rights: ReadRights,
    private readonly path: Path,
    value: Json | undefined,
    entries: JournalEntry[],
    /** The first move among the entries, with the rights from then on. It can be played no further than that. */
    private readonly move?: { position: number; rights: ReadRights },
  ) {
    const [scope, later = scope] = [rights.scopeOf(path), move?.rights.scopeOf(path)];
    this.scope = later.length < scope.length ? later : scope;
    this.before = this.after = value;
    [this.first] = entries;
    for (const entry of entries.toReversed()) {
      for (const { path: at, before } of editsWithin(this.scope, entry)) {
        this.before = withValueAt(this.before, at, before);
        if (entry !== this.first) this.after = withValueAt(this.after, at, before);
      }
    }
  }

  view(rights: ReadRights = this.rights): Json | undefined {
    return rights.view(this.before, this.path);
  }

  /** Gives the whole view, in place of whatever the reader holds. */
  reset(position: number, version: number): Update {
    const value = this.view();
    const patch: Json = value === undefined ? [{ op: 'remove', path: '' }] : [{ op: 'add', path: '', value }];
    return { position, version, reset: true, paths: [formatPointer(this.path)], patch: new JsonText(patch) };
  }

  /**
   * Takes the next entry. Undefined if the reader sees nothing of it. A large one may be left unfinished, to be given
   * to the next playback under the same rights; this one can then go no further.
   */
  step(entry: JournalEntry, begun?: Unfinished): Update | Unfinished | undefined {
    const { rights, path, move } = this;
    const edits = editsWithin(this.scope, entry);
    if (entry.position === move?.position) this.rights = move.rights;
    const hasOtherRights =
      this.rights !== rights && this.rights.fingerprintAt(path) !== rights.fingerprintAt(path);
    if (edits.length === 0 && !hasOtherRights) return undefined;
    if (entry !== this.first)
      for (const edit of edits) this.after = withValueAt(this.after, edit.path, edit.after);
    const found = hasOtherRights
      ? editsBetween(this.view(rights), this.rights.view(this.after, path), path)
      : this.compare(edits, begun);
    if (!Array.isArray(found)) return found;
    const seen = this.fewer(found);
    for (const edit of edits) this.before = withValueAt(this.before, edit.path, edit.after);
    if (seen.length === 0) return undefined;
    const patch = patchOfEdits(seen.map((edit) => ({ ...edit, path: edit.path.slice(path.length) })));
    const prefix = formatPointer(path);
    const { position, time } = entry;
    const paths = patch.map((operation) => prefix + (operation.path as string));
    return { position, version: position, time, reset: false, paths, patch: new JsonText(patch) };
  }

  /** Each part is compared between the two whole versions, so none shows a state in between. */
  private compare(edits: Edit[], begun: Unfinished | undefined): Edit[] | Unfinished {
    const { rights, path } = this;
    const compare = (part: Edit[]): Edit[] => rights.editsAt(path, this.before, this.after, part);
    // Under a condition on the time, parts that are compared at two moments might not fit.
    if (edits.length <= PART_EDITS || rights.readsTimeAt(path)) return compare(edits);
    const stopAtMs = performance.now() + SLICE_MS;
    const seen = begun?.seen ?? new Map<string, Edit>();
    let [start, addedBytes] = [begun?.next ?? 0, 0];
    do {
      let end = start + PART_EDITS;
      while (end < edits.length && !this.mayPartBetween(edits[end - 1]?.path ?? [], edits[end]?.path ?? []))
        end++;
      for (const edit of compare(edits.slice(start, end))) {
        seen.set(formatPointer(edit.path), copyOfEdit(edit));
        addedBytes += memoryOf(edit);
      }
      start = end;
    } while (start < edits.length && performance.now() < stopAtMs);
    return start < edits.length ? { next: start, seen, addedBytes } : [...seen.values()];
  }

  /** Not within an array, since what shows of one element depends on those after it. */
  private mayPartBetween(left: Path, right: Path): boolean {
    const depth = left.findIndex((key, index) => key !== right[index]);
    for (let length = this.path.length; length <= depth; length++)
      if (isArrayNode(nodeAt(this.after, left.slice(0, length)))) return false;
    return true;
  }

  private fewer(edits: Edit[]): Edit[] {
    if (edits.length <= MAX_EDITS) return edits;
    let shared = edits[0]?.path ?? [];
    for (const { path } of edits) while (!startsWithPath(path, shared)) shared = shared.slice(0, -1);
    return [{ path: shared, before: null, after: this.rights.view(this.after, shared) }];
  }
}

/** Those at, above or beneath a place. */
export function editsWithin(scope: Path, { edits }: JournalEntry): Edit[] {
  return edits.filter(({ path }) => startsWithPath(path, scope) || startsWithPath(scope, path));
}
