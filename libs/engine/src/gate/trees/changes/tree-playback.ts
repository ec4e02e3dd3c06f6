// Turns what events did to a tree into what one reader is told.
import type { TreeUpdate } from '@docket/contract';
import {
  editsBetween,
  formatPointer,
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

/** Past this, as when a long array shifts, the node that holds them all is sent whole. */
const MAX_EDITS = 20_000;

export type Update = Omit<TreeUpdate, 'patch'> & { patch: JsonText };

/** A tree that is taken back through some entries on drafts, and then forward again, as one reader sees it at a path. */
export class TreePlayback {
  /** Two, since a step compares them. Outside the reader's scope they are not kept up. */
  private before: JsonNode | undefined;
  private after: JsonNode | undefined;
  private readonly scope: Path;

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
    for (const entry of entries.toReversed()) {
      for (const { path: at, before } of editsWithin(this.scope, entry)) {
        this.before = withValueAt(this.before, at, before);
        this.after = withValueAt(this.after, at, before);
      }
    }
  }

  view(rights: ReadRights = this.rights): Json | undefined {
    return rights.view(this.after, this.path);
  }

  /** Gives the whole view, in place of whatever the reader holds. */
  reset(position: number, version: number): Update {
    const value = this.view();
    const patch: Json = value === undefined ? [{ op: 'remove', path: '' }] : [{ op: 'add', path: '', value }];
    return { position, version, reset: true, paths: [formatPointer(this.path)], patch: new JsonText(patch) };
  }

  /** Takes the next entry. Undefined if the reader sees nothing of it. */
  step(entry: JournalEntry): Update | undefined {
    const { rights, path, move } = this;
    const edits = editsWithin(this.scope, entry);
    if (entry.position === move?.position) this.rights = move.rights;
    const hasOtherRights =
      this.rights !== rights && this.rights.fingerprintAt(path) !== rights.fingerprintAt(path);
    if (edits.length === 0 && !hasOtherRights) return undefined;
    for (const edit of edits) this.after = withValueAt(this.after, edit.path, edit.after);
    const seen = this.fewer(
      hasOtherRights
        ? editsBetween(rights.view(this.before, path), this.view(), path)
        : rights.editsAt(path, this.before, this.after, edits),
    );
    for (const edit of edits) this.before = withValueAt(this.before, edit.path, edit.after);
    if (seen.length === 0) return undefined;
    const patch = patchOfEdits(seen.map((edit) => ({ ...edit, path: edit.path.slice(path.length) })));
    const prefix = formatPointer(path);
    const { position, time } = entry;
    const paths = patch.map((operation) => prefix + (operation.path as string));
    return { position, version: position, time, reset: false, paths, patch: new JsonText(patch) };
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
