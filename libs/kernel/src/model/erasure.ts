export interface Retention {
  readonly days: number;
  readonly setAt: string;
}

export interface ErasureState {
  /** The position of the latest `ContentErased`. */
  lastErasure?: number;
  /** That of the latest that took texts or a person, and not just what was old. */
  lastOrderedErasure?: number;
  retention?: Retention;
  /** The trees that erased content has gone into. Only replay looks at this and the next. */
  erasedTrees: readonly string[];
  hasErasedProposals: boolean;
}

export function emptyErasureState(): ErasureState {
  return { erasedTrees: [], hasErasedProposals: false };
}
