import { childOf, formatPointer, isArrayNode, type Json, type JsonNode, type Path } from '@docket/json';
import type { WorkspaceState } from '../../model/state';
import type { ValueEraser } from './value-eraser';

/** The places of today's trees that lose a value or a key for being a person's. Each path begins with its tree's name. */
export class ErasedPlaces {
  /** Those of the keys that become tokens. */
  private readonly renamed = new Set<string>();
  /** Of every place that changes, and of every place above one. */
  private readonly changed = new Set<string>();
  private readonly renamedIn = new Set<string>();

  constructor(
    { trees }: WorkspaceState,
    private readonly erased: WorkspaceState,
    private readonly eraser: ValueEraser,
  ) {
    for (const [name, { value }] of trees) this.compare(value, erased.trees.get(name)?.value, [name]);
  }

  isChanged(path: Path): boolean {
    return this.changed.has(formatPointer(path));
  }

  hasRenamedKey(path: Path): boolean {
    return this.renamedIn.has(formatPointer(path));
  }

  isRenamed(path: Path): boolean {
    return this.renamed.has(formatPointer(path));
  }

  hasRenamedKeyWithin(path: Path): boolean {
    const prefix = `${formatPointer(path)}/`;
    return this.isChanged(path) && [...this.renamed].some((each) => each.startsWith(prefix));
  }

  /** The path with a `*` for each key that goes. */
  masked(path: Path): Path {
    return path.map((key, depth) => (this.isRenamed(path.slice(0, depth + 1)) ? '*' : key));
  }

  /** What stands at a place afterwards. */
  after([tree = '', ...path]: Path): Json | undefined {
    let node: JsonNode | undefined = this.erased.trees.get(tree)?.value;
    for (const key of path) node = childOf(node, this.nameOf(node, key));
    return node as Json | undefined;
  }

  private nameOf(erased: JsonNode | undefined, key: string): string {
    return (isArrayNode(erased) ? undefined : this.eraser.keyIn(erased, key)) ?? key;
  }

  private compare(value: Json, erased: JsonNode | undefined, path: Path): boolean {
    let isChanged = typeof value !== 'object' && value !== erased && this.eraser.isTokenOf(value, erased);
    for (const [key, member] of typeof value === 'object' && value !== null ? Object.entries(value) : []) {
      const name = childOf(erased, key) === undefined ? this.nameOf(erased, key) : key;
      if (name !== key && this.eraser.isTokenOf(key, name)) {
        this.renamed.add(formatPointer([...path, key]));
        this.renamedIn.add(formatPointer(path));
        this.changed.add(formatPointer([...path, key]));
        isChanged = true;
      }
      if (this.compare(member, childOf(erased, name), [...path, key])) isChanged = true;
    }
    if (isChanged) this.changed.add(formatPointer(path));
    return isChanged;
  }
}
