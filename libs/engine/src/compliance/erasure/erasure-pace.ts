import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { RunningJob } from '../../core/jobs/running-job';
import type { Workspace } from '../../core/workspaces/workspaces';

/** It must overtake the gate in order to end, and each page that it reads has already waited its turn behind the gate. */
const REST_PER_WORK = 0.25;

/** Makes way for the gate during an erasure or a sweep, and tells its job how far it has come. */
export class ErasurePace {
  private readonly rest: () => Promise<void>;
  private readonly total: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly job: RunningJob | undefined,
  ) {
    this.rest = workspace.pacer.begin(REST_PER_WORK);
    this.total = workspace.ledger.size;
  }

  /** Progress never goes back, and only the job's end completes it. */
  report(share: number): void {
    const { job, total } = this;
    job?.progress(Math.max(job.done, Math.floor(Math.min(share, 0.99) * total)), total);
  }

  /** Throws if the job or the server has been stopped. */
  at(share: number, mayRest: boolean = true): Promise<void> {
    const { job } = this;
    this.workspace.ledger.eraser.refuseIfStopping();
    this.report(share);
    const pause = mayRest ? this.rest : (): Promise<void> => yieldToOthers();
    return job ? job.pace(pause) : pause();
  }
}
