import { differences } from '../../../../../libs/json/src/differences';
import { nodeAt } from '../../../../../libs/json/src/draft';
import { formatPointer, type Path } from '../../../../../libs/json/src/pointer';
import type { Json } from '../../../../../libs/json/src/value';

export type Operation =
  { op: 'add' | 'replace' | 'test'; path: string; value: Json } | { op: 'remove'; path: string };

/**
 * The patch that turns the node at `pointer` from `before` into `after`. It names only what was edited, so what others
 * write beside it stays, and it tests what it overwrites. An array goes as a whole, since its indices may have shifted.
 */
export function patchOfEdit(pointer: string, before: Json | undefined, after: Json | undefined): Operation[] {
  const places = new Map<string, Path>();
  for (const { path } of differences(before, after)) {
    const array = path.findIndex((_, depth) => Array.isArray(nodeAt(before, path.slice(0, depth))));
    const place = array === -1 ? path : path.slice(0, array);
    places.set(pointer + formatPointer(place), place);
  }
  const operations = [...places].flatMap(([path, place]): Operation[] => {
    const [was, is] = [nodeAt(before, place), nodeAt(after, place)];
    if (was === undefined) return [{ op: 'add', path, value: is as Json }];
    return [
      { op: 'test', path, value: was },
      is === undefined ? { op: 'remove', path } : { op: 'replace', path, value: is },
    ];
  });
  // The node itself may lie in an array, where another can take its place.
  const mayShift = before !== undefined && operations.length > 0 && /\/\d+(\/|$)/.test(pointer);
  if (!mayShift) return operations;
  return [{ op: 'test', path: pointer, value: before }, ...operations.filter(({ op }) => op !== 'test')];
}
