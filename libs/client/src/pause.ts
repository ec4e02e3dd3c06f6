import { setTimeout as sleep } from 'node:timers/promises';

/** Sleeps, or throws the signal's own reason. */
export async function pause(durationMs: number, signal?: AbortSignal): Promise<void> {
  await sleep(durationMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/**
 * Runs `work` with a signal that aborts a little after the given one. A request that is under way can
 * then still be answered, and what it did be undone.
 */
export async function withGrace<T>(
  signal: AbortSignal | undefined,
  graceMs: number,
  work: (late?: AbortSignal) => Promise<T>,
): Promise<T> {
  if (!signal) return work();
  const late = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const startTimer = (): void => void (timer = setTimeout(() => late.abort(signal.reason), graceMs));
  if (signal.aborted) startTimer();
  signal.addEventListener('abort', startTimer);
  try {
    return await work(late.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', startTimer);
  }
}
