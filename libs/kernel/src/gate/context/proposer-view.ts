import {
  formatPointer,
  keysOf,
  nodeAt,
  startsWithPath,
  type Json,
  type JsonNode,
  type Operation,
  type Patcher,
  type Path,
} from '@docket/json';
import type { StepMeter } from '../../model/step-meter';
import type { Rights } from '../../rules/grants/rights';
import { TreeAccess } from '../../rules/grants/tree-access';
import type { PatchAction } from './action';
import type { Wording } from './denial';

/** A tree under a patch, and how much of it the proposer may know. */
export class ProposerView {
  /** Reading the tree as it was before the patch. */
  readonly original: TreeAccess;
  private readonly readableArrays = new Map<string, boolean>();

  constructor(
    readonly action: PatchAction,
    private readonly rights: Rights,
    readonly before: Json | undefined,
    readonly patcher: Patcher,
    private readonly meter: StepMeter,
  ) {
    this.original = this.accessBetween(before, before);
  }

  get after(): JsonNode {
    return this.patcher.root;
  }

  accessBetween(before: JsonNode | undefined, after: JsonNode | undefined): TreeAccess {
    return new TreeAccess(
      this.rights,
      this.action.tree,
      before,
      after,
      () => this.meter,
      this.action.secrets,
    );
  }

  /** An array along the path in which the patch has moved elements that the proposer may not read. */
  hiddenShiftAlong(path: Path): Path | undefined {
    return this.patcher.writes
      .filter(({ shifts }) => shifts)
      .map((write) => write.path.slice(0, -1))
      .find(
        (array) =>
          (startsWithPath(path, array) || startsWithPath(array, path)) && !this.mayReadElements(array),
      );
  }

  mayReadNode(path: Path): boolean {
    return this.original.ruleOnNode('READ', path).outcome === 'allowed';
  }

  /** Whether the proposer could read all that was at the path, or nothing was there. */
  knowsBefore(path: Path): boolean {
    return nodeAt(this.before, path) === undefined || this.original.unreadable(path).length === 0;
  }

  /** Whether the proposer could read, or has itself written, all that is now at the path. */
  knowsAfter(path: Path): boolean {
    if (this.hiddenShiftAlong(path)) return false;
    const isWritten = this.action.operations.some((operation) => overwrites(operation, path));
    return isWritten || this.knowsBefore(path);
  }

  /** The path as a resource, and as a pointer. Keys are data too, so the proposer gets only the part that it may know. */
  name(path: Path): Wording & { pointer: Wording } {
    const isKnown =
      (nodeAt(this.after, path) !== undefined && this.knowsAfter(path)) ||
      (!this.hiddenShiftAlong(path) && this.mayReadNode(path));
    const shown = isKnown ? path : this.spelledPrefix(path);
    const resource = (at: Path): string => `tree:${this.action.tree}${formatPointer(at)}`;
    return {
      full: resource(path),
      shown: shown.length < path.length ? `a part of ${resource(shown)}` : resource(path),
      pointer: { full: formatPointer(path), shown: formatPointer(shown) },
    };
  }

  /** The longest start of the path that the patch itself spells out. */
  private spelledPrefix(path: Path): Path {
    const spelled = this.action.operations.flatMap((each) =>
      'from' in each ? [each.path, each.from] : [each.path],
    );
    const shared = spelled.map((other) => path.findIndex((segment, index) => segment !== other[index]));
    return shared.includes(-1) ? path : path.slice(0, Math.max(0, ...shared));
  }

  private mayReadElements(array: Path): boolean {
    const key = formatPointer(array);
    const isReadable = this.readableArrays.get(key) ?? this.knowsEachElement(array);
    this.readableArrays.set(key, isReadable);
    return isReadable;
  }

  private knowsEachElement(array: Path): boolean {
    const node = nodeAt(this.before, array);
    if (!Array.isArray(node)) return keysOf(node).every((key) => this.knowsBefore([...array, key]));
    // With no rule beneath the array, one element answers for all.
    const elements = this.rights.hasRuleBeneath(this.action.tree, array) ? node : node.slice(0, 1);
    return elements.every((_, index) => this.knowsBefore([...array, String(index)]));
  }
}

export function overwrites({ op, path }: Operation, target: Path): boolean {
  return op !== 'test' && op !== 'remove' && startsWithPath(target, path);
}
