// A write of a whole array says nothing of which element became which, so they are paired by what they hold.
import { formatPointer, getOwn, isJsonObject, jsonEqual, type Json, type Path } from '@docket/json';

const NEW = -1;
const SEVERAL = -2;

/** For each array in a written value whose elements are not where they were: each element's former index. */
export type Pairings = ReadonlyMap<string, readonly number[]>;

export function pairingsOf(before: Json | undefined, after: Json): Pairings | undefined {
  const pairings = new Map<string, number[]>();
  const visit = (old: Json | undefined, now: Json, path: Path): void => {
    if (Array.isArray(now)) {
      const olds = Array.isArray(old) ? old : [];
      const former = pairElements(olds, now);
      if (olds.length !== now.length || former.some((each, index) => each !== index))
        pairings.set(formatPointer(path), former);
      former.forEach((each, index) => visit(olds[each], now[index] ?? null, [...path, String(index)]));
    } else if (isJsonObject(now)) {
      for (const [key, member] of Object.entries(now))
        visit(isJsonObject(old) ? getOwn(old, key) : undefined, member, [...path, key]);
    }
  };
  if (!jsonEqual(before, after)) visit(before, after, []);
  return pairings.size > 0 ? pairings : undefined;
}

/** Where a place in the overwritten value is in the new one, unless its element is gone. */
export function pathAfterWrite(pairings: Pairings | undefined, path: Path): Path | undefined {
  const after: string[] = [];
  for (const segment of path) {
    const index = pairings?.get(formatPointer(after))?.indexOf(Number(segment));
    if (index === NEW) return undefined;
    after.push(index === undefined ? segment : String(index));
  }
  return after;
}

/** Where a place in the new value was in the overwritten one, unless its element is new. */
export function pathBeforeWrite(pairings: Pairings | undefined, path: Path): Path | undefined {
  const before: string[] = [];
  for (const [depth, segment] of path.entries()) {
    const former = pairings?.get(formatPointer(path.slice(0, depth)));
    const index = former && (former[Number(segment)] ?? NEW);
    if (index === NEW) return undefined;
    before.push(index === undefined ? segment : String(index));
  }
  return before;
}

function pairElements(olds: Json[], news: Json[]): number[] {
  const former = news.map(() => NEW);
  if (olds.length === 0) return former;
  const [oldLeaves, newLeaves] = [olds.map(leavesOf), news.map(leavesOf)];
  const holders = new Map<string, number>();
  oldLeaves.forEach((leaves, index) => {
    for (const leaf of leaves) holders.set(leaf, holders.has(leaf) ? SEVERAL : index);
  });
  const candidates = newLeaves.flatMap((leaves, index) =>
    [...new Set([index, ...[...leaves].map((leaf) => holders.get(leaf) ?? NEW)])].flatMap((old) => {
      const likeness = likenessOf(oldLeaves[old], leaves);
      return likeness > 0.5 ? { index, old, likeness } : [];
    }),
  );
  const paired = new Set<number>();
  const pair = (index: number, old: number): void => {
    if (former[index] !== NEW || paired.has(old)) return;
    former[index] = old;
    paired.add(old);
  };
  for (const { index, old } of candidates.sort((a, b) => b.likeness - a.likeness)) pair(index, old);
  // In a list that keeps its length, what is left was changed where it stands, unless its id says otherwise.
  if (olds.length === news.length)
    newLeaves.forEach((leaves, index) => idIn(leaves) === idIn(oldLeaves[index]) && pair(index, index));
  return former;
}

/** The share of their values that two elements have in common. An `id` settles it. */
function likenessOf(old: ReadonlySet<string> | undefined, now: ReadonlySet<string>): number {
  if (!old) return 0;
  const [oldId, newId] = [idIn(old), idIn(now)];
  if (oldId !== undefined && newId !== undefined) return oldId === newId ? 2 : 0;
  const common = [...now].filter((leaf) => old.has(leaf)).length;
  return common / Math.max(old.size, now.size, 1);
}

function idIn(leaves: ReadonlySet<string> = new Set()): string | undefined {
  for (const leaf of leaves) if (leaf.startsWith('/id=')) return leaf;
  return undefined;
}

function leavesOf(element: Json): Set<string> {
  const leaves = new Set<string>();
  const visit = (value: Json, at: string): void => {
    if (typeof value !== 'object' || value === null) return void leaves.add(`${at}=${JSON.stringify(value)}`);
    for (const [key, member] of Object.entries(value)) visit(member, `${at}/${key}`);
  };
  visit(element, '');
  return leaves;
}
