import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { Report } from '@docket/contract';
import type { ReportFormat } from '@docket/documents';
import { Refusal } from '@docket/events';
import { threadPool } from '../../core/reading/thread-pool';

const MOST_WAITING = 8;
const TOO_LARGE = 'The report is too large to draw here. Use "docket report --again".';

/** Setting a PDF takes seconds of a core, so files are drawn off the gate's thread, one at a time. */
@Injectable()
export class ReportDrawer {
  private readonly queue = pLimit(1);

  /** The report is read only when its turn comes, so that an erasure made meanwhile holds for it. */
  async draw(read: () => Promise<Report>, format: ReportFormat): Promise<Buffer> {
    if (this.queue.activeCount + this.queue.pendingCount >= MOST_WAITING)
      throw new Refusal(
        'RATE_LIMITED',
        `${MOST_WAITING} reports are waiting to be drawn. Try again shortly.`,
      );
    const { bytes } = await this.queue(async () =>
      threadPool.run('drawReport', [await read(), format], TOO_LARGE),
    );
    return Buffer.from(bytes);
  }
}
