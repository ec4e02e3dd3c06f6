/** Counts the steps that expressions take, so that their cost is bounded without a clock. */
export class StepMeter {
  used = 0;
  /** What has been worked out, and paid for, by what it was worked out from. */
  results: Map<unknown, unknown> | undefined;

  constructor(readonly limit: number) {}

  get isExhausted(): boolean {
    return this.used > this.limit;
  }

  tryCharge(steps: number): boolean {
    this.used += steps;
    return !this.isExhausted;
  }

  /** Throws to break off the evaluation that is under way. */
  charge(steps: number): void {
    if (!this.tryCharge(steps)) throw new RangeError('out of steps');
  }
}
