import timers from 'node:timers/promises';
import zlib from 'node:zlib';
import type { Dice } from '@test/seeds';

const MAX_STEPS = 1_000_000;

/** Everything that waits, waits here, so that the seed alone settles what happens next. */
export class VirtualTime {
  nowMs = 0;
  /** The latest first. */
  private readonly sleepers: { atMs: number; wake: () => void }[] = [];

  constructor(private readonly dice: Dice) {}

  sleep(ms: number): Promise<void> {
    return new Promise((wake) => {
      const atMs = this.nowMs + ms;
      this.sleepers.splice(this.sleepers.findLastIndex((other) => other.atMs > atMs) + 1, 0, { atMs, wake });
    });
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const restorers = this.replaceWaits();
    try {
      let isOver = false;
      const result = work().finally(() => (isOver = true));
      result.catch(() => undefined);
      for (let steps = 0; steps < MAX_STEPS; steps++) {
        // By then every promise that can settle has settled.
        await new Promise(setImmediate);
        if (isOver) return await result;
        const next = this.sleepers.pop();
        if (!next) break;
        this.nowMs = Math.max(this.nowMs, next.atMs);
        next.wake();
      }
      throw new Error('the run hangs');
    } finally {
      for (const restore of restorers) restore();
    }
  }

  /** The ledger's own timers, its stopwatch, and the compression that Node does on another thread. */
  private replaceWaits() {
    const later =
      (work: (data: any) => Buffer) =>
      (data: unknown, ...rest: any[]) =>
        void this.sleep(this.dice.below(20)).then(() => rest.at(-1)(null, work(data)));
    return [
      replace(timers, 'setTimeout', (ms: number, value: unknown) => this.sleep(ms).then(() => value)),
      replace(timers, 'setImmediate', () => this.sleep(this.dice.below(3))),
      // Now and then a step takes long enough to end the sequencer's batch early.
      replace(performance, 'now', () => (this.nowMs += this.dice.chance(0.05) ? 30 : 0)),
      replace(zlib, 'gzip', later(zlib.gzipSync)),
      replace(zlib, 'gunzip', later(zlib.gunzipSync)),
    ];
  }
}

function replace(owner: object, name: string, value: unknown) {
  const original = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, configurable: true });
  return () =>
    original ? Object.defineProperty(owner, name, original) : Reflect.deleteProperty(owner, name);
}
