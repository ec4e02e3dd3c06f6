import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Batch } from './batch';

/** How long work in steps keeps the thread. A call elsewhere needs it several times over. */
const STEPS_MS = 5;

/** Long work, which yields wherever other workspaces may have the thread. */
export type Steps<T> = Generator<void, T, void>;

export async function runSteps<T>(steps: Steps<T>): Promise<T> {
  for (let pauseAtMs = performance.now() + STEPS_MS; ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAtMs) continue;
    await yieldToOthers();
    pauseAtMs = performance.now() + STEPS_MS;
  }
}

/** A change that is asked of the ledger. */
export interface Write<T> {
  /** Senders are served in rotation, each in its own order. Without one it is the server's own. */
  sender?: string;
  /** Lookup keys that `run` will recall. */
  recall?: string[];
  /** A proposal or attempt whose events `run` will read. */
  eventsOf?: number;
  /** Goes before all that is not urgent, and is bounded apart from it. */
  isUrgent?: boolean;
  /** Has a batch to itself, so that no other answer waits for it or fails with it. */
  isLong?: boolean;
  /** Records nothing, and so runs on a read-only ledger too. */
  isDryRun?: boolean;
  /** Runs, alone, on a ledger that is read-only because it is behind its checkpoint. */
  acceptsRestore?: boolean;
  /** A write with this has a batch to itself, and does this first. No other server writes meanwhile, so be brief. */
  prepare?: () => Promise<void>;
  /**
   * Runs at most once, but steps that have recorded nothing yet may be given up for an urgent write, and begun again.
   * Steps commit together, and no read or other write of the workspace comes between them.
   * If they throw after recording anything, the batch is discarded and the state is loaded again.
   */
  run(batch: Batch): T | Steps<T>;
}

export function needsOwnBatch({ isLong, acceptsRestore, prepare }: Write<unknown>): boolean {
  return isLong === true || acceptsRestore === true || prepare !== undefined;
}
