import {
  editsBetween,
  materialize,
  nodeAt,
  startsWithPath,
  type Edit,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import { readsEverything } from '../../model/permissions';
import { withGrantsAsAt } from './before-moves';
import { Rights } from './rights';
import type { Rule } from './rule';
import { VisibleTree, type TreeReader } from './visible';
import { visibleEdits } from './visible-edits';

/** What one reader may read of one tree, for following it from version to version. */
export class ReadRights {
  /** Undefined for a reader of everything. */
  private readonly rights: Rights | undefined;

  constructor(
    private readonly name: string,
    private readonly reader: TreeReader,
  ) {
    const { state, principal, time } = reader;
    this.rights = readsEverything(principal) ? undefined : new Rights(state, principal, time);
  }

  /** If not, the tree looks like no tree. */
  get hasAny(): boolean {
    return this.rights?.hasAnyOn(this.name) ?? true;
  }

  /** While this stays the same, so does what they show of a given tree at the path, unless they read the time. */
  fingerprintAt(path: Path): string {
    if (!this.rights) return 'all';
    const terms = this.rulesAlong(path).map(({ grant, pattern }) =>
      JSON.stringify([grant.effect, pattern, grant.when]),
    );
    return JSON.stringify(this.reader.principal.groups) + [...new Set(terms)].sort().join();
  }

  readsTimeAt(path: Path): boolean {
    return this.rulesAlong(path).some(({ condition }) => condition?.variables?.includes('now'));
  }

  /** The first of the reader's grants there to expire, in the ledger's time. */
  nextLapseAt(path: Path): string | undefined {
    return this.rulesAlong(path)
      .flatMap(({ grant }) => grant.lapsesAt ?? grant.expiresAt ?? [])
      .sort()[0];
  }

  /** As they apply to what the tree held at a position. This same object, unless a node has been moved since. */
  asAt(position: number): ReadRights {
    const { state, principal, time } = this.reader;
    const then = this.rights ? withGrantsAsAt(state, principal, this.name, position, time) : state;
    return then === state ? this : new ReadRights(this.name, { ...this.reader, state: then });
  }

  /** The same reader, with the same grants, at another time. */
  atTime(time: string): ReadRights {
    return new ReadRights(this.name, { ...this.reader, time });
  }

  /** The node outside which no change can alter the view at the path. It lies higher if a condition there reads it. */
  scopeOf(path: Path): Path {
    const lengths = this.rulesAlong(path).flatMap(({ condition, pattern }) =>
      condition ? pattern.length : [],
    );
    return path.slice(
      0,
      lengths.reduce((least, length) => Math.min(least, length), path.length),
    );
  }

  view(root: JsonNode | undefined, path: Path): Json | undefined {
    const node = nodeAt(root, path);
    if (this.rights) return this.visible(this.rights, root).shown(node, path);
    return node === undefined ? undefined : materialize(node);
  }

  /** How the view at the path changes between two versions of the tree, which differ by the edits. */
  editsAt(path: Path, before: JsonNode | undefined, after: JsonNode | undefined, edits: Edit[]): Edit[] {
    const { rights } = this;
    if (rights) return visibleEdits(this.visible(rights, before), this.visible(rights, after), path, edits);
    return edits.flatMap((edit) => {
      if (startsWithPath(edit.path, path)) return [edit];
      if (!startsWithPath(path, edit.path)) return [];
      const rest = path.slice(edit.path.length);
      return editsBetween(nodeAt(edit.before, rest), nodeAt(edit.after, rest), path);
    });
  }

  private visible(rights: Rights, root: JsonNode | undefined): VisibleTree {
    return new VisibleTree(rights, this.name, root, this.reader.state.limits.expressionSteps);
  }

  private rulesAlong(path: Path): Rule[] {
    const { rights, name } = this;
    const rules = rights ? [...rights.covering(name, path), ...rights.beneath(name, path)] : [];
    return rules.filter(({ grant }) => grant.access.includes('READ'));
  }
}
