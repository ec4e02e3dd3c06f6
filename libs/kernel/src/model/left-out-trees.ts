// A read of the past folds only the trees that it needs. Of the others, its state knows just that they exist.
import type { Tree, WorkspaceState } from './state';

export class TreeLeftOutError extends Error {
  constructor(readonly tree: string) {
    super(`the tree ${tree} was left out of this state`);
  }
}

/** If so, what the state says of writes under that tree's pending proposals and scopes is out of date too. */
export function isLeftOut({ onlyTrees }: WorkspaceState, name: string): boolean {
  return onlyTrees !== undefined && !onlyTrees.has(name);
}

/** Any look at it throws, so it can never pass for a value. */
export function leftOutTree(name: string): Tree {
  const get = (): never => {
    throw new TreeLeftOutError(name);
  };
  return new Proxy({} as Tree, { get });
}
