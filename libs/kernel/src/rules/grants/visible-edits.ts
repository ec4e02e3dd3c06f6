// How a reader's view of a tree differs between two versions. The answer follows from the two views alone, so it tells
// nothing that two reads would not. The tree's own edits only say where to look, so the cost follows the change.
import {
  childOf,
  editsBetween,
  isArrayNode,
  isObjectNode,
  nodeAt,
  startsWithPath,
  type ArrayDraft,
  type Edit,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import type { VisibleTree } from './visible';

/** The two are seen through the same rights, and differ only by `changed`. */
export function visibleEdits(before: VisibleTree, after: VisibleTree, path: Path, changed: Edit[]): Edit[] {
  const along = changed.filter((each) => startsWithPath(each.path, path) || startsWithPath(path, each.path));
  return new Comparison(before, after).edits(
    nodeAt(before.root, path),
    nodeAt(after.root, path),
    path,
    along,
  );
}

class Comparison {
  constructor(
    private readonly before: VisibleTree,
    private readonly after: VisibleTree,
  ) {}

  edits(from: JsonNode | undefined, to: JsonNode | undefined, at: Path, changed: Edit[]): Edit[] {
    const { before, after } = this;
    const whole = (): Edit[] => editsBetween(before.shown(from, at), after.shown(to, at), at);
    if (before.access.readConditions(at) !== after.access.readConditions(at)) return whole();
    if (changed.length === 0) return [];
    const { outcome } = before.access.ruleOnNode('READ', at);
    const isEven = outcome === 'denied' || !before.mayDifferBeneath(at);
    if (isEven && outcome !== 'allowed') return [];
    const areAlike = (isArrayNode(from) && isArrayNode(to)) || (isObjectNode(from) && isObjectNode(to));
    if (!areAlike || changed.some(({ path }) => path.length <= at.length)) return whole();
    if (isEven) return changed;

    const edits = [...byKey(changed, at.length)].flatMap(([key, beneath]) =>
      this.edits(childOf(from, key), childOf(to, key), [...at, key], beneath),
    );
    const comesOrGoes = ({ path, before, after }: Edit): boolean =>
      path.length === at.length + 1 && (before === undefined || after === undefined);
    if (!edits.some(comesOrGoes)) return edits;
    // A container that may not be read itself shows only while one of its members does.
    if (before.shows(from, at) !== after.shows(to, at)) return whole();
    if (!isArrayNode(from) || !isArrayNode(to)) return edits;
    const lengths = [shownLength(before, from, at), shownLength(after, to, at)] as const;
    return [
      ...edits.filter((edit) => !comesOrGoes(edit)),
      ...padded(edits.filter(comesOrGoes), at, ...lengths),
    ];
  }
}

function byKey(edits: Edit[], depth: number): Map<string, Edit[]> {
  const groups = new Map<string, Edit[]>();
  for (const edit of edits) {
    const key = edit.path[depth] ?? '';
    const group = groups.get(key);
    if (group) group.push(edit);
    else groups.set(key, [edit]);
  }
  return groups;
}

function shownLength(tree: VisibleTree, array: Json[] | ArrayDraft, at: Path): number {
  let { length } = array;
  while (length > 0 && !tree.shows(childOf(array, `${length - 1}`), [...at, `${length - 1}`])) length--;
  return length;
}

/** For elements that come into view or leave it: a hidden element before a shown one is null. */
function padded(edits: Edit[], at: Path, lengthBefore: number, lengthAfter: number): Edit[] {
  const byIndex = new Map<number, Edit | undefined>(edits.map((edit) => [Number(edit.path.at(-1)), edit]));
  for (let index = Math.min(lengthBefore, lengthAfter); index < Math.max(lengthBefore, lengthAfter); index++)
    byIndex.set(index, byIndex.get(index));
  return [...byIndex].flatMap(([index, edit]) =>
    editsBetween(
      index < lengthBefore ? (edit?.before ?? null) : undefined,
      index < lengthAfter ? (edit?.after ?? null) : undefined,
      [...at, `${index}`],
    ),
  );
}
