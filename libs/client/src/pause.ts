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

/** Stops waiting for work that cannot itself be stopped. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(signal.reason as Error);
    if (signal.aborted) leave();
    signal.addEventListener('abort', leave);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
  });
}

/** Runs `work` with a signal that aborts when one of these does, or the work is over. AbortSignal.any leaks in Node 20. */
export async function withAnySignal<T>(
  signals: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const any = new AbortController();
  const follow = (): void => {
    const aborted = signals.find((signal) => signal?.aborted);
    if (aborted) any.abort(aborted.reason);
  };
  follow();
  for (const signal of signals) signal?.addEventListener('abort', follow);
  try {
    return await work(any.signal);
  } finally {
    for (const signal of signals) signal?.removeEventListener('abort', follow);
    any.abort();
  }
}
