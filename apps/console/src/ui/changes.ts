import { differences } from '../../../../libs/json/src/differences';
import { nodeAt } from '../../../../libs/json/src/draft';
import { formatPointer } from '../../../../libs/json/src/pointer';
import type { Json } from '../../../../libs/json/src/value';

/** One place at which a value changes. A side is undefined where nothing is there. */
export interface Change {
  path: string;
  before?: unknown;
  after?: unknown;
}

/** Stands for a value that the server left out for its size. */
export const TOO_LARGE = Symbol('too large');

/** The kernel's differences between two values, each with its two sides. */
export function changesBetween(before: unknown, after: unknown): Change[] {
  const [was, is] = [before as Json | undefined, after as Json | undefined];
  return differences(was, is).map(({ path }) => ({
    path: formatPointer(path),
    before: nodeAt(was, path),
    after: nodeAt(is, path),
  }));
}

interface TreeValue {
  exists: boolean;
  value: unknown;
  tooLarge: boolean;
}

/** From the API's TreeChange. */
export function changeOf({
  path,
  before,
  after,
}: {
  path: string;
  before: TreeValue;
  after: TreeValue;
}): Change {
  const shown = ({ exists, tooLarge, value }: TreeValue): unknown =>
    tooLarge ? TOO_LARGE : exists ? value : undefined;
  return { path, before: shown(before), after: shown(after) };
}
