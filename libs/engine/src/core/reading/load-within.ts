import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf } from '../admission/memory-of';
import type { TaskQueue } from '../admission/task-queue';
import type { Caller } from '../workspaces/caller';

/** After a load of more than this, its place in the queue stays empty for as long again, so that decisions go on. */
const HEAVY_BYTES = 256 * 1024;
const MAX_REST_MS = 500;

interface Terms<T> {
  sizeOf?: (loaded: T) => number;
  /** Nothing is loaded until there is room for this much. It is asked when the load's turn comes. */
  expectedBytes?: () => number;
  queue?: Pick<TaskQueue, 'run'>;
}

/**
 * Loads something that may be large, and counts it toward the memory of the caller's request. Its size is known only
 * afterwards, so few load at once, and what does not fit is let go and loaded again when there is room for it.
 */
export async function loadWithin<T>(
  { memory, principal, workspace }: Caller,
  load: () => Promise<T>,
  { sizeOf = memoryOf, expectedBytes = () => 0, queue = workspace.loads }: Terms<T> = {},
): Promise<T> {
  if (!memory) return load();
  let reserved = 0;
  const attempt = async (): Promise<{ bytes: number; kept?: { loaded: T }; isUntried?: true }> => {
    if (memory.tooLarge) throw memory.tooLarge;
    const expected = reserved === 0 ? expectedBytes() : 0;
    if (!memory.tryGrow(expected)) return { bytes: expected, isUntried: true };
    reserved += expected;
    const loaded = await load();
    const bytes = sizeOf(loaded);
    return { bytes, kept: memory.tryGrow(bytes - reserved) ? { loaded } : undefined };
  };
  const paced = async (): ReturnType<typeof attempt> => {
    const startedMs = performance.now();
    const result = await attempt();
    if (!result.isUntried && result.bytes > HEAVY_BYTES)
      await sleep(Math.min(performance.now() - startedMs, MAX_REST_MS));
    return result;
  };
  for (;;) {
    const { bytes, kept } = await queue.run(principal.id, paced);
    if (kept) {
      memory.shrink(reserved - bytes);
      return kept.loaded;
    }
    await memory.grow(bytes - reserved);
    reserved = bytes;
  }
}

/** For views whose fields are partly functions, so that `bytes` must tell the size of the events behind them. */
export function memoryOfViews(views: { bytes: number }[]): number {
  return Math.max(
    memoryOf(views),
    views.reduce((sum, { bytes }) => sum + bytes, 0),
  );
}
