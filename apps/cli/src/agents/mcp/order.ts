import { once } from 'node:events';

/** A decision takes milliseconds. After this long, the one before is with its monitors, or Docket is in trouble. */
const SLOW_MS = 1000;

/** Hands out turns, so that messages reach the server in the order in which they came. */
export class Order {
  private last: Promise<unknown> = Promise.resolve();
  private readonly held = new Set<Turn>();

  /** Resolves once every turn so far has been passed. */
  get cleared(): Promise<unknown> {
    return this.last;
  }

  take(): Turn {
    const turn = new Turn(this.last, this.held);
    this.last = this.last.then(() => turn.passed);
    return turn;
  }
}

export class Turn {
  /** Lets the next one go, once those before have gone. */
  pass!: () => void;
  readonly passed = new Promise<void>((resolve) => (this.pass = resolve));

  constructor(
    private readonly come: Promise<unknown>,
    private readonly held: Set<Turn>,
  ) {}

  /** Says that Docket has answered, and that this turn will take a while all the same. */
  hold(): void {
    this.held.add(this);
    void this.passed.then(() => this.held.delete(this));
  }

  /** Gives whether it took so long that a decision from before is stale. */
  async wait(signal?: AbortSignal): Promise<boolean> {
    const sinceMs = performance.now();
    signal?.throwIfAborted();
    await Promise.race(signal ? [this.come, once(signal, 'abort')] : [this.come]);
    signal?.throwIfAborted();
    return performance.now() - sinceMs > SLOW_MS;
  }

  /** Docket is asked in order, but side by side while it gives no answer, or each timeout would add to the next. */
  async waitToAsk(signal?: AbortSignal): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([this.come, new Promise((resolve) => (timer = setTimeout(resolve, SLOW_MS)))]);
    clearTimeout(timer);
    if (this.held.size > 0) await this.wait(signal);
  }
}
