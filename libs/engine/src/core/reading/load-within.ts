import { memoryOf } from '../admission/memory-of';
import type { TaskQueue } from '../admission/task-queue';
import type { Caller } from '../workspaces/caller';

/**
 * Loads something that may be large, and counts it toward the memory of the caller's request. Its size is known only
 * afterwards, so few load at once, and what does not fit is let go and loaded again when there is room for it.
 */
export async function loadWithin<T>(
  { memory, principal, workspace }: Caller,
  load: () => Promise<T>,
  sizeOf: (loaded: T) => number = memoryOf,
  queue: Pick<TaskQueue, 'run'> = workspace.loads,
): Promise<T> {
  if (!memory) return load();
  let reserved = 0;
  const attempt = async (): Promise<{ loaded: T } | { missing: number }> => {
    if (memory.tooLarge) throw memory.tooLarge;
    const loaded = await load();
    const missing = sizeOf(loaded) - reserved;
    return memory.tryGrow(missing) ? { loaded } : { missing };
  };
  for (;;) {
    const result = await queue.run(principal.id, attempt);
    if ('loaded' in result) return result.loaded;
    await memory.grow(result.missing);
    reserved += result.missing;
  }
}

/** For views whose fields are partly functions, so that `bytes` must tell the size of the events behind them. */
export function memoryOfViews(views: { bytes: number }[]): number {
  return Math.max(
    memoryOf(views),
    views.reduce((sum, { bytes }) => sum + bytes, 0),
  );
}
