import {
  isArrayNode,
  isObjectNode,
  MalformedPatchError,
  nodeAt,
  parseArrayIndex,
  parsePatch,
  PatchConflictError,
  Patcher,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import type { Spellings } from './spellings';

/** A denied patch was never applied, and may copy a value without end. */
const MAX_HANDLED_BYTES = 64 * 1024 * 1024;

/** Rewrites the paths of one patch. Only the tree can tell an array's index from a key made of digits. */
export class PointerRewriter {
  private readonly patcher: Patcher;
  private readonly unapplied: Json[] = [];

  /** `tree` is already rewritten. */
  constructor(
    private readonly spellings: Spellings,
    tree: Json | undefined,
  ) {
    this.patcher = new Patcher(tree ?? null);
  }

  rewrite(path: Path): Path {
    const rewritten: string[] = [];
    for (const segment of path) {
      const isKept = !this.spellings.occurIn(segment) || this.isIndex(rewritten, segment);
      rewritten.push(isKept ? segment : this.spellings.replace(segment));
    }
    return rewritten;
  }

  /** Call with each rewritten operation, since it may make the array that the next one names. */
  follow(operation: Json): void {
    this.unapplied.push(operation);
  }

  /** Whether an operation could reach the place, given a rewritten path. In doubt it could. */
  leadsTo(path: Path): boolean {
    const parent = this.nodeAt(path.slice(0, -1));
    return isArrayNode(parent) || isObjectNode(parent) || this.patcher.handledBytes > MAX_HANDLED_BYTES;
  }

  private isIndex(parent: Path, segment: string): boolean {
    return parseArrayIndex(segment) !== undefined && isArrayNode(this.nodeAt(parent));
  }

  private nodeAt(path: Path): JsonNode | undefined {
    for (const operation of this.unapplied.splice(0)) this.tryToApply(operation);
    return nodeAt(this.patcher.root, path);
  }

  private tryToApply(operation: Json): void {
    if (this.patcher.handledBytes > MAX_HANDLED_BYTES) return;
    try {
      for (const parsed of parsePatch([operation])) this.patcher.apply(parsed);
    } catch (error) {
      if (!(error instanceof MalformedPatchError || error instanceof PatchConflictError)) throw error;
    }
  }
}
