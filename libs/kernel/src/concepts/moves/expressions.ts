// An expression is never rewritten, so one that may tell the two places apart stands in the way of a move.
import { formatPointer } from '@docket/json';
import { isReached, type PlaceRead } from '../../rules/expressions/places-read';
import { callIn, parseExpr, partsOf, textIn, type Expr } from '../../rules/expressions/syntax';
import { partCovered } from '../../rules/resources/moved-patterns';
import { foldName } from '../../rules/resources/names';
import { differingKeys, namesShifted, type PlacedMove } from './places';
import { readsOf } from './reach';

/** With these, an expression can go by a path's depth or by a part of a key. */
const TAKING_APART = ['split', 'matches', 'substring', 'charAt', 'indexOf', 'lastIndexOf'];

/** `reads` have their patterns from the tree's root. */
export function readsOnePlace(source: string, reads: PlaceRead[], move: PlacedMove): boolean {
  const { from, to } = move;
  return reads.some((read) => {
    if (namesShifted(read.pattern, move, true)) return true;
    if (!isReached(read, from) && !isReached(read, to)) return false;
    const [before, after] = [from, to].map((path) => partCovered(read.pattern, path, true));
    if (!before || !after || from.length !== to.length) return true;
    // What a loop does with the members that it goes through shows only in the keys that it names.
    return namesKey(partsIn(source), move);
  });
}

/** For an expression on a proposal, which sees the paths of its operations as text. */
export function testsOnePath(source: string, move: PlacedMove): boolean {
  if (readsOf(source, ['patch']).length === 0) return false;
  const parts = partsIn(source);
  const readsPaths = wordsIn(parts).some((word) => word === 'path' || word === 'from');
  if (readsPaths && parts.some((part) => TAKING_APART.includes(callIn(part)?.function ?? ''))) return true;
  const [from, to] = [move.from, move.to].map((path) => formatPointer(path.map(foldName))) as [
    string,
    string,
  ];
  const isInOne = (text: string): boolean => text.includes('/') && from.includes(text) !== to.includes(text);
  return namesKey(parts, move) || parts.some((part) => isInOne(foldName(textIn(part) ?? '')));
}

function namesKey(parts: Expr[], move: PlacedMove): boolean {
  const words = wordsIn(parts);
  return differingKeys(move).some((key) => words.includes(key) || words.includes(escaped(key)));
}

/** Its fields, its texts, and the segments of those. */
function wordsIn(parts: Expr[]): string[] {
  return parts.flatMap((part) => {
    const word = part.exprKind.case === 'selectExpr' ? part.exprKind.value.field : textIn(part);
    return word === undefined ? [] : [word, ...word.split('/')].map(foldName);
  });
}

function escaped(key: string): string {
  return formatPointer([key]).slice(1);
}

function partsIn(source: string): Expr[] {
  return partsOf(parseExpr(source));
}
