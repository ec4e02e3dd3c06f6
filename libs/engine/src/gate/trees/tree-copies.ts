import { nodeAt, type Path } from '@docket/json';
import { memoryOf } from '../../core/admission/memory-of';
import { loadWithin } from '../../core/reading/load-within';
import type { Caller } from '../../core/workspaces/caller';

const SMALL_BYTES = 16 * 1024;

/**
 * The large parts of trees, each with the size of the last copy that each reader got. A part's own size would tell
 * a reader of what is hidden from it.
 */
const largeNodes = new WeakMap<object, Map<string, number>>();

/** Trees are edited in place, so a reader gets a copy. Large ones are made one at a time, within the reader's memory. */
export function copyWithin<T>(
  caller: Caller,
  { name, path, isPast }: { name: string; path: Path; isPast: boolean },
  copy: () => Promise<T>,
): Promise<T> {
  // Reads of the past have a queue of their own.
  if (isPast) return loadWithin(caller, copy, { queue: { run: (_, task) => task() } });
  const { workspace, principal, memory } = caller;
  const node = nodeAt(workspace.ledger.unsettledState.trees.get(name)?.value, path);
  const known = largeNodes.get(node as object);
  if (!known && memoryOf(node, SMALL_BYTES) <= SMALL_BYTES) return copy();
  const sizes = known ?? new Map<string, number>();
  if (typeof node === 'object') largeNodes.set(node as object, sizes);
  const sizeOf = (copied: T): number => {
    const bytes = memoryOf(copied);
    sizes.set(principal.id, bytes);
    return bytes;
  };
  // The part may have shrunk since, so its last size must never be a reason to refuse it.
  const expectedBytes = (): number =>
    Math.min(sizes.get(principal.id) ?? 0, memory ? memory.most - memory.bytes : 0);
  return loadWithin(caller, copy, { sizeOf, expectedBytes, queue: workspace.treeCopies });
}
