export interface Freeze {
  /** Of the order. */
  readonly position: number;
  readonly time: string;
  readonly by: string;
  /** The position of the order that ended it. */
  readonly thawedAt?: number;
}

/** Undefined unless the tree is frozen. */
export function freezeOf(
  { freezes }: { freezes: ReadonlyMap<string, Freeze> },
  tree: string,
): Freeze | undefined {
  const freeze = freezes.get(tree);
  return freeze?.thawedAt === undefined ? freeze : undefined;
}
