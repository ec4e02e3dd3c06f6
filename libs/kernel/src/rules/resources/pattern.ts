import {
  childOf,
  isArrayNode,
  keysOfEither,
  UNMETERED,
  WORK,
  workOfKeys,
  type JsonNode,
  type Path,
  type WorkMeter,
} from '@docket/json';
import type { KeySpellings } from './key-spellings';
import { foldName } from './names';

/** Stands for one whole segment of a path. */
export const WILDCARD = '*';

/** Whether a pattern and a path agree as far as the shorter goes: one is at, above or beneath the other. */
export function liesAlong(pattern: Path, path: Path, isFolded = false): boolean {
  return pattern.every(
    (segment, index) =>
      index >= path.length ||
      segment === WILDCARD ||
      segment === (isFolded ? foldName(path[index] ?? '') : path[index]),
  );
}

/**
 * The paths beneath `path` that match the pattern and exist in either value. The values are those at `path`.
 * With `spellings` the pattern is a folded one, and matches every spelling of its keys.
 */
export function matchesBeneath(
  pattern: Path,
  path: Path,
  before: JsonNode | undefined,
  after: JsonNode | undefined,
  meter: WorkMeter = UNMETERED,
  spellings?: KeySpellings,
): Path[] {
  if (before === undefined && after === undefined) return [];
  meter.spend(workOfVisit(path));
  const segment = pattern[path.length];
  if (segment === undefined) return [path];
  const keys =
    segment === WILDCARD ? paidKeys(before, after, meter) : keysNamed(segment, before, after, spellings);
  return keys.flatMap((key) =>
    matchesBeneath(pattern, [...path, key], childOf(before, key), childOf(after, key), meter, spellings),
  );
}

export function workOfVisit(path: Path): number {
  return WORK.path + WORK.segment * path.length;
}

function keysNamed(
  segment: string,
  before: JsonNode | undefined,
  after: JsonNode | undefined,
  spellings: KeySpellings | undefined,
): string[] {
  if (!spellings) return [segment];
  return [...new Set([...spellings.keysLike(segment, before), ...spellings.keysLike(segment, after)])];
}

function paidKeys(before: JsonNode | undefined, after: JsonNode | undefined, meter: WorkMeter): string[] {
  // Paid for first, since an array's keys take far more memory than it does.
  for (const node of [before, after]) if (isArrayNode(node)) meter.spend(WORK.member * 2 * node.length);
  const keys = keysOfEither(before, after);
  meter.spend(workOfKeys(keys.length));
  return keys;
}

/** Whether text matches a pattern in which `*` is any run of characters. It never backtracks. */
export function matchesGlob(pattern: string, text: string): boolean {
  return matchesParts(pattern.split(WILDCARD), text);
}

/** Whether text is these parts, with any run of characters between each two. */
export function matchesParts([first = '', ...middle]: string[], text: string): boolean {
  const last = middle.pop();
  if (last === undefined) return first === text;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Whether some text matches both. */
export function globsOverlap(left: string, right: string): boolean {
  if (!left.includes(WILDCARD)) return matchesGlob(right, left);
  if (!right.includes(WILDCARD)) return matchesGlob(left, right);
  // With a wildcard in each, whatever one needs in the middle fits in the other's wildcard.
  const head = (glob: string): string => glob.slice(0, glob.indexOf(WILDCARD));
  const tail = (glob: string): string => glob.slice(glob.lastIndexOf(WILDCARD) + 1);
  return (
    (head(left).startsWith(head(right)) || head(right).startsWith(head(left))) &&
    (tail(left).endsWith(tail(right)) || tail(right).endsWith(tail(left)))
  );
}
