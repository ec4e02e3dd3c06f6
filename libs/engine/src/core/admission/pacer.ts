import { setImmediate as yieldToOthers, setTimeout as sleep } from 'node:timers/promises';

/** While events are being recorded, long work rests this many times as long as it has run. */
const REST_PER_WORK = 3;
const SLICE_MS = 4;
/** A longer slice was mostly the work of others, while this waited for a database or a slow reader. */
const MAX_SLICE_MS = 200;
const BUSY_FOR_MS = 300;

/** Long work shares one thread with the gate. All of it together gets a quarter of that, or all when it is idle. */
export class Pacer {
  private restUntilMs = 0;
  private lastGrowth = { events: 0, atMs: -Infinity };

  constructor(private readonly countEvents: () => number) {}

  /** Gives a function to await after each small piece of one task. */
  begin(restPerWork: number = REST_PER_WORK): () => Promise<void> {
    // Time in which the thread was idle was taken from nobody.
    const activeMs = (): number => performance.eventLoopUtilization().active;
    let resumedAtMs = activeMs();
    return async () => {
      const nowMs = performance.now();
      const workedMs = Math.min(activeMs() - resumedAtMs, MAX_SLICE_MS);
      if (workedMs < SLICE_MS) return;
      if (this.isGateBusy(nowMs)) {
        this.restUntilMs = Math.max(this.restUntilMs + workedMs, nowMs) + restPerWork * workedMs;
        await sleep(this.restUntilMs - nowMs);
      } else await yieldToOthers();
      resumedAtMs = activeMs();
    };
  }

  private isGateBusy(nowMs: number): boolean {
    const events = this.countEvents();
    if (events !== this.lastGrowth.events) this.lastGrowth = { events, atMs: nowMs };
    return nowMs - this.lastGrowth.atMs < BUSY_FOR_MS;
  }
}
