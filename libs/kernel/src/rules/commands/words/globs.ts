// Compares a path, which may have wildcards, with a pattern. So there are two questions: whether all that the path can
// name fits the pattern, and whether anything does.
import { ANY_FOLDERS, DOT_STAR, DOUBT, HERE, hasWildcard, lowerAscii, ONE, STAR, type Word } from './marks';
import { plainPath, resolve, type Folders } from './paths';

/** A resolved path or pattern, taken apart. */
export class Glob {
  /** Empty for `/`, the mark of an unknown folder with any `..` after it, or undefined for a pattern that fits anywhere. */
  readonly anchor: string | undefined;
  readonly segments: Word[];
  readonly isWild: boolean;
  /** Its last segment that has no wildcard. */
  readonly name: string;
  private inLowerCase: Glob | undefined;

  constructor(readonly text: Word) {
    const plain = text.startsWith(DOUBT) ? text.slice(1) : text;
    this.isWild = hasWildcard(plain);
    // A class is taken for any one character.
    const parts = (this.isWild ? plain.replace(/\ufdd3[!^]?.[^\]/]*\]?/gs, ONE) : plain).split('/');
    const start = Math.max(1, parts.lastIndexOf('..') + 1);
    this.anchor = parts[0] === ANY_FOLDERS ? undefined : parts.slice(0, start).join('/');
    this.segments = plain === '/' ? [] : this.anchor === undefined ? parts : parts.slice(start);
    this.name = this.segments.findLast((segment) => !hasWildcard(segment)) ?? '';
  }

  /** Some file systems ignore letter case. */
  get folded(): Glob {
    return (this.inLowerCase ??= /[A-Z]/.test(this.text) ? new Glob(lowerAscii(this.text)) : this);
  }
}

/** A relative pattern starts at the root, unless it starts with `**`. Only `*` and `**` are special. */
export function compileGlob(pattern: string, { root, home }: Folders): Glob {
  const word = plainPath(pattern, home, (text) => text.replaceAll('*', STAR));
  return new Glob(word.startsWith(`${ANY_FOLDERS}/`) ? resolve(word, HERE).slice(2) : resolve(word, root));
}

/** Whether the two start from the same known place, without which nothing can be said. */
export function areComparable(path: Glob, pattern: Glob): boolean {
  return pattern.anchor === undefined || pattern.anchor === path.anchor;
}

export function surelyFits(path: Glob, pattern: Glob): boolean {
  if (!areComparable(path, pattern)) return false;
  return aligns(path.segments, pattern.segments, SURE_SEGMENTS);
}

export function mayFit(path: Glob, pattern: Glob): boolean {
  if (!areComparable(path, pattern)) return false;
  return aligns(path.folded.segments, pattern.folded.segments, POSSIBLE_SEGMENTS);
}

/** Whether the path could be what the pattern names, or a folder above that. */
export function mayHold(path: Glob, pattern: Glob): boolean {
  if (!areComparable(path, pattern))
    return path.segments.length === 0 && path.anchor?.startsWith(`${pattern.anchor}/..`) === true;
  const { segments } = pattern.folded;
  return segments.length === 0
    ? path.segments.length === 0
    : aligns(path.folded.segments, segments, POSSIBLE_SEGMENTS, true);
}

export function nameFits(name: string, pattern: Word): boolean {
  return aligns(name, pattern, { ...SURE_CHARACTERS, fits: (a, b) => a === b || b === ONE });
}

/** Settles most comparisons at once. */
export function cannotFit(path: Glob, pattern: Glob): boolean {
  return !path.isWild && !path.folded.text.includes(pattern.folded.name);
}

interface Alignment {
  /** Whether an item of the pattern stands for any run of items. */
  isRun(item: string): boolean;
  /** Whether an item of the path stands for a run, and which items of the pattern that can take in. */
  isOwnRun?(item: string): boolean;
  takesIn?(item: string): boolean;
  fits(item: string, other: string): boolean;
}

const SURE_CHARACTERS: Alignment = { isRun: (item) => item === STAR, fits: (a, b) => a === b };
const POSSIBLE_CHARACTERS: Alignment = {
  isRun: (item) => item === STAR,
  isOwnRun: (item) => item === STAR || item === DOT_STAR,
  fits: (a, b) => a === b || a === ONE,
};
const SURE_SEGMENTS: Alignment = {
  isRun: (item) => item === ANY_FOLDERS,
  fits: (a, b) => a === b || (a !== ANY_FOLDERS && b.includes(STAR) && aligns(a, b, SURE_CHARACTERS)),
};
// As in the shell, a wildcard does not match the dot that starts a name.
const POSSIBLE_SEGMENTS: Alignment = {
  isRun: (item) => item === ANY_FOLDERS,
  isOwnRun: (item) => item === ANY_FOLDERS,
  takesIn: (item) => !item.startsWith('.'),
  fits(a, b) {
    if (a === b) return true;
    if (b.startsWith('.') && !a.startsWith('.') && !a.startsWith(DOT_STAR)) return false;
    return (b.includes(STAR) || hasWildcard(a)) && aligns(a, b, POSSIBLE_CHARACTERS);
  },
};

/** Follows every way of matching at once, so that the work is at most the product of the two lengths. */
function aligns(
  items: ArrayLike<string>,
  pattern: ArrayLike<string>,
  alignment: Alignment,
  mayEndEarly = false,
): boolean {
  let reached = new Array<boolean>(pattern.length + 1).fill(false);
  reached[0] = true;
  for (let index = 0; ; index++) {
    const item = items[index];
    const isOwnRun = item !== undefined && alignment.isOwnRun?.(item) === true;
    const next = new Array<boolean>(pattern.length + 1).fill(false);
    for (let at = 0; at <= pattern.length; at++) {
      if (!reached[at]) continue;
      const other = pattern[at];
      if (isOwnRun) next[at] = true;
      if (other === undefined) continue;
      if (alignment.isRun(other)) reached[at + 1] = next[at] = true;
      else if (isOwnRun) reached[at + 1] ||= alignment.takesIn?.(other) ?? true;
      else if (item !== undefined && alignment.fits(item, other)) next[at + 1] = true;
    }
    if (item === undefined) return mayEndEarly || reached[pattern.length] === true;
    if (!next.includes(true)) return false;
    reached = next;
  }
}
