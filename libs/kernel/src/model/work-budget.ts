import { Refusal } from '@docket/events';
import type { WorkMeter } from '@docket/json';

const MIN_STEPS = 16 * 1024 * 1024;

export class OutOfWork extends Refusal {}

/** A decision is never interrupted, so its work is bounded: in steps, since replay must agree. */
export class WorkBudget implements WorkMeter {
  readonly limit: number;
  spent = 0;

  /** It grows with the tree size limit, so that a patch can still go through a whole tree. */
  constructor(treeBytes: number) {
    this.limit = Math.max(MIN_STEPS, treeBytes);
  }

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent <= this.limit) return;
    throw new OutOfWork(
      'TOO_LARGE',
      `The patch goes past the limit of ${this.limit} steps of work. Split it, or change less: ` +
        'an insertion or a removal in an array changes every element after it.',
    );
  }
}
