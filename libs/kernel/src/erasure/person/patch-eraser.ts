// Rewrites one patch so that it does to the erased tree what it did to the real one.
import {
  childOf,
  formatPointer,
  isArrayNode,
  nodeAt,
  Patcher,
  startsWithPath,
  type Json,
  type JsonNode,
  type JsonObject,
  type Operation,
  type Path,
} from '@docket/json';
import { displace, shifted, valueAt } from './displacement';
import { MAX_HANDLED_BYTES, operationIn, type TracedOperation, type Track } from './followed-tree';
import type { ValueEraser } from './value-eraser';

export interface PatchToErase {
  original: Json[];
  /** As the erasure of texts leaves it. */
  withoutTexts: Json[];
  /** Absent if its tree has none of the records. */
  traced?: TracedOperation[];
  holdsMarks: boolean;
  /** It was proposed on the person's behalf. */
  isTheirs: boolean;
  takesEffect: boolean;
}

export class PatchEraser {
  private readonly patcher: Patcher;

  /** `tree` is already erased. */
  constructor(
    private readonly values: ValueEraser,
    tree: Json | undefined,
  ) {
    this.patcher = new Patcher(tree ?? null, 'trial');
  }

  erase(patch: PatchToErase): Json[] {
    return patch.original.map((entry, index) => {
      const [traced, withoutTexts = null] = [patch.traced?.[index], patch.withoutTexts[index]];
      const operation = traced?.operation ?? operationIn(entry);
      if (!operation) return traced?.touchesRecord ? this.values.whole(entry) : withoutTexts;
      const erased = this.operation(operation, withoutTexts as JsonObject, traced, patch);
      const isFollowed = patch.takesEffect || this.patcher.handledBytes <= MAX_HANDLED_BYTES;
      const next = isFollowed && index < patch.original.length - 1 && operationIn(erased);
      if (next) displace(this.patcher, next);
      return erased;
    });
  }

  /** The path in the erased tree. `lookup` is the same place before a move has taken an element away. */
  path(path: Path, tracks: readonly Track[], lookup: Path = path): { path: Path; isRenamed: boolean } {
    let node: JsonNode | undefined = this.patcher.root;
    let isRenamed = false;
    const erased = path.map((key, depth) => {
      if (isArrayNode(node) && /^(?:-|\d+)$/.test(key)) {
        node = childOf(node, lookup[depth] ?? key);
        return key;
      }
      const along = tracks.filter((track) => startsWithPath(path, track.path.slice(0, depth + 1)));
      const name = this.values.keyIn(node, key) ?? this.values.newKey(key, along, depth);
      isRenamed ||= this.values.isTokenOf(key, name);
      node = childOf(node, name);
      return name;
    });
    return { path: erased, isRenamed };
  }

  private operation(
    operation: Operation,
    withoutTexts: JsonObject,
    traced: TracedOperation | undefined,
    { holdsMarks, isTheirs, takesEffect }: PatchToErase,
  ): JsonObject {
    const { atSource = [], atTarget = [], target = operation.path, touchesRecord = false } = traced ?? {};
    const from = 'from' in operation ? this.path(operation.from, atSource) : undefined;
    const takesElement =
      operation.op === 'move' && from && isArrayNode(nodeAt(this.patcher.root, from.path.slice(0, -1)));
    const lookup = takesElement ? shifted(operation.path, operation.from, 1) : operation.path;
    const to = this.path(operation.path, atTarget, lookup);
    const along = atTarget.filter(({ path }) => startsWithPath(path, target) || startsWithPath(target, path));
    const written = (value: Json): Json =>
      this.values.around(value, along, target.length, isTheirs ? 'theirs' : 'anywhere');

    // A member that a patch has no use for may say anything.
    const erased: JsonObject = touchesRecord ? { op: operation.op } : { ...withoutTexts };
    if (from) erased.from = from.isRenamed ? formatPointer(from.path) : (withoutTexts.from ?? null);
    erased.path = to.isRenamed ? formatPointer(to.path) : (withoutTexts.path ?? null);
    if (operation.op === 'test') {
      const node = nodeAt(this.patcher.root, to.path);
      // Only a test that must hold needs to. In a denied patch the record may have a copy of a value that stays.
      const same = touchesRecord && !takesEffect ? undefined : this.values.asErased(operation.value, node);
      erased.value = same === undefined ? written(operation.value) : same;
    } else if ('value' in operation && (touchesRecord || holdsMarks || isTheirs))
      erased.value = written(operation.value);
    // The source keeps its value, which must no longer be readable through the record.
    const copied =
      operation.op === 'copy' && takesEffect && traced?.isFromOutside
        ? valueAt(this.patcher.root, from?.path)
        : undefined;
    return copied === undefined ? erased : { op: 'add', path: erased.path, value: written(copied) };
  }
}
