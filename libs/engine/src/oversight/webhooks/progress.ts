export const SEND_TIMEOUT_MS = 15_000;

/** The cause is in our own words: nothing that a receiver says is kept or logged. */
export interface SendFailure {
  cause: string;
  retryAfterMs?: number;
}

/** Long enough for one attempt. If its server dies, another takes over after this. */
const LEASE_MS = 2 * SEND_TIMEOUT_MS;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 300_000;

export interface Cursor {
  /** Every event before this position has been delivered, or is of no type that the webhook takes. */
  next: number;
  /** Of the leaf before it. It shows whether a restore has replaced the ledger that the cursor was in. */
  leafHash: string;
}

/** How far one webhook has got. */
export interface Progress {
  cursor: Cursor;
  delivered: number;
  lastDeliveredAtMs?: number;
  /** Failed attempts since the last delivery. */
  failures: number;
  lastFailure?: { atMs: number; position: number; cause: string };
  retryAtMs?: number;
  /** Set while some server is making an attempt. */
  leasedUntilMs?: number;
}

export function isDue({ retryAtMs = 0, leasedUntilMs = 0 }: Progress, nowMs: number): boolean {
  const waitMs = Math.max(retryAtMs, leasedUntilMs) - nowMs;
  // A longer wait than any that is ever set means that a clock has gone back.
  return waitMs <= 0 || waitMs > 2 * LONGEST_WAIT_MS;
}

export function leased(progress: Progress, nowMs: number): Progress {
  return { ...progress, leasedUntilMs: nowMs + LEASE_MS };
}

export function afterDelivery({ delivered, lastFailure }: Progress, cursor: Cursor, nowMs: number): Progress {
  return { cursor, delivered: delivered + 1, lastDeliveredAtMs: nowMs, failures: 0, lastFailure };
}

/** `jitter`, from 0 to 1, keeps webhooks that failed together from all coming back together. */
export function afterFailure(
  progress: Progress,
  { cause, retryAfterMs = 0 }: SendFailure,
  nowMs: number,
  jitter: number,
): Progress {
  const backoffMs = Math.min(FIRST_WAIT_MS * 2 ** progress.failures, LONGEST_WAIT_MS) * (1 - jitter / 5);
  return {
    ...progress,
    failures: progress.failures + 1,
    lastFailure: { atMs: nowMs, position: progress.cursor.next, cause },
    retryAtMs: nowMs + Math.round(Math.max(backoffMs, Math.min(retryAfterMs, LONGEST_WAIT_MS))),
    leasedUntilMs: undefined,
  };
}
