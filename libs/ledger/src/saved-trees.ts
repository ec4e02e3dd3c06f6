// How a fold's trees stand in its snapshots: each is stored whole now and then, and in between only its patches are.
import {
  commitDraft,
  FrozenJson,
  parsePatch,
  Patcher,
  SliceJoiner,
  type Json,
  type Slice,
} from '@docket/json';
import type { Tree } from '@docket/kernel';

/** About what the events of a patch take besides its text. */
const BYTES_PER_PATCH = 512;
/** How many snapshots may add patches to a tree before it is stored whole again. */
const MAX_ADDITIONS = 64;

/** Where a tree is stored. */
export interface TreeChain {
  /** The snapshot parts that hold its slices and then its patches. */
  parts: string[];
  additions: number;
  /** Once its patches outweigh a tree, storing it whole costs no more than they did. */
  patchBytes: number;
}

/** What a snapshot is to store of one tree. */
export interface TreeToSave {
  name: string;
  tree: Omit<Tree, 'value'>;
  /** The writer adds each part that it puts one of the lines in. */
  chain: TreeChain;
  lines: Iterable<string>;
}

export class SavedTrees {
  /** A tree that is not here must be stored whole. */
  private readonly chains = new Map<string, TreeChain & { unsaved: string[] }>();
  private readonly frozen = new Map<string, FrozenJson>();

  remember(name: string, chain: TreeChain): void {
    this.chains.set(name, { ...chain, unsaved: [] });
  }

  /** Of the trees that earlier snapshots hold. */
  parts(): Set<string> {
    return new Set([...this.chains.values()].flatMap(({ parts }) => parts));
  }

  forgetAll(): void {
    this.chains.clear();
    this.frozen.clear();
  }

  beforePatch(name: string, { value }: Tree, patch: Json | undefined): void {
    this.frozen.get(name)?.preserve(patched(value, patch).root);
  }

  afterPatch(name: string, { bytes }: Tree, patch: Json | undefined): void {
    const chain = this.chains.get(name);
    if (!chain) return;
    const line = JSON.stringify({ patch });
    chain.patchBytes += line.length + BYTES_PER_PATCH;
    if (chain.patchBytes < bytes && chain.additions < MAX_ADDITIONS) chain.unsaved.push(line);
    else this.chains.delete(name);
  }

  /** The trees as they are now, however they are patched while their lines are read. */
  take(trees: ReadonlyMap<string, Tree>): TreeToSave[] {
    return [...trees].map(([name, { value, ...tree }]) => {
      const known = this.chains.get(name);
      const chain = known ?? { parts: [], additions: 0, patchBytes: 0, unsaved: [] };
      this.chains.set(name, chain);
      if (chain.unsaved.length > 0) chain.additions++;
      const { parts, additions, patchBytes } = chain;
      const lines = known ? known.unsaved.splice(0) : this.freeze(name, value);
      return { name, tree, chain: { parts, additions, patchBytes }, lines };
    });
  }

  private freeze(name: string, value: Json): Iterable<string> {
    const [{ frozen }, whole] = [this, new FrozenJson(value)];
    frozen.set(name, whole);
    return (function* () {
      yield* whole.slices();
      frozen.delete(name);
    })();
  }
}

/** Makes a value again from its lines, in their order. */
export class LineReader extends SliceJoiner {
  constructor(
    readonly name: string,
    readonly parts: string[],
  ) {
    super();
  }

  read(line: string): void {
    const parsed = JSON.parse(line) as Slice | { patch: Json };
    if (Array.isArray(parsed)) this.add(parsed);
    else this.value = commitDraft(patched(this.value, parsed.patch).root);
  }
}

function patched(value: Json, patch: Json | undefined): Patcher {
  const patcher = new Patcher(value);
  for (const operation of parsePatch(patch)) patcher.apply(operation);
  return patcher;
}
