import { differences } from './differences';
import { ArrayDraft, childOf, isDraft, materialize, nodeAt, ObjectDraft, type JsonNode } from './draft';
import { formatPointer, type Path } from './pointer';
import { cloneJson, isJsonObject, type Json, type JsonObject } from './value';

/** One place at which two values differ. Arrays are compared by index, so an edit never moves an element. */
export interface Edit {
  path: Path;
  before: Json | undefined;
  after: Json | undefined;
}

/** The deepest such places. Their values are shared with the two that are compared. */
export function editsBetween(before: Json | undefined, after: JsonNode | undefined, at: Path = []): Edit[] {
  const paths = differences(before, after).map(({ path }) => path);
  return editsAt(before, after, paths, at);
}

/** The same, where the places are known. */
export function editsAt(
  before: Json | undefined,
  after: JsonNode | undefined,
  paths: Path[],
  at: Path = [],
): Edit[] {
  return paths.map((path) => {
    const node = nodeAt(after, path);
    return {
      path: at.length === 0 ? path : [...at, ...path],
      before: nodeAt(before, path),
      after: node === undefined ? undefined : materialize(node),
    };
  });
}

/** One that shares no array or object with the values that it came from. */
export function copyOfEdit(edit: Edit): Edit {
  const { path, before, after } = edit;
  if (typeof before !== 'object' && typeof after !== 'object') return edit;
  return { path, before: before && cloneJson(before), after: after && cloneJson(after) };
}

/** As a JSON Patch, in an order that follows from the paths alone. Removals come last, from the end of each array. */
export function patchOfEdits(edits: Edit[]): JsonObject[] {
  const sorted = edits.toSorted((left, right) => comparePaths(left.path, right.path));
  const removals = sorted.filter(({ after }) => after === undefined).reverse();
  return [
    ...sorted.flatMap(({ path, before, after }) =>
      after === undefined
        ? []
        : { op: before === undefined ? 'add' : 'replace', path: formatPointer(path), value: after },
    ),
    ...removals.map(({ path }) => ({ op: 'remove', path: formatPointer(path) })),
  ];
}

/** Lays one side of an edit over a node, and gives the new root. Drafts are changed, and plain JSON never is. */
export function withValueAt(
  root: JsonNode | undefined,
  path: Path,
  value: Json | undefined,
  depth = 0,
): JsonNode | undefined {
  const key = path[depth];
  if (key === undefined) return value;
  const draft = Array.isArray(root)
    ? new ArrayDraft(root)
    : isJsonObject(root)
      ? new ObjectDraft(root)
      : root;
  if (!isDraft(draft)) throw new TypeError('An edit lies beneath what is neither an array nor an object.');
  const child = withValueAt(childOf(draft, key), path, value, depth + 1);
  if (draft instanceof ObjectDraft) draft.set(key, child);
  else if (child === undefined) {
    draft.edits.delete(Number(key));
    draft.length = Math.min(draft.length, Number(key));
  } else {
    draft.set(key, child);
    draft.length = Math.max(draft.length, Number(key) + 1);
  }
  return draft;
}

/** The shorter key first, which puts indices in their order. */
function comparePaths(left: Path, right: Path): number {
  const index = left.findIndex((key, at) => key !== right[at]);
  if (index < 0) return left.length - right.length;
  const [a = '', b = ''] = [left[index], right[index]];
  return a.length - b.length || (a < b ? -1 : 1);
}
