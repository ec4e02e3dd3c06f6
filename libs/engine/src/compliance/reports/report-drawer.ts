import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { Report } from '@docket/contract';
import type { ReportFormat } from '@docket/documents';
import { Refusal } from '@docket/events';
import pLimit from 'p-limit';
import { inThread } from '../../core/reading/in-thread';

const MOST_WAITING = 8;

/** Setting a PDF takes seconds of a core, so files are drawn off the gate's thread, one at a time. */
@Injectable()
export class ReportDrawer {
  private readonly oneAtATime = pLimit(1);

  /** The report is read only when its turn comes, so that an erasure made meanwhile holds for it. */
  async draw(read: () => Promise<Report>, format: ReportFormat): Promise<Buffer> {
    if (this.oneAtATime.activeCount + this.oneAtATime.pendingCount >= MOST_WAITING)
      throw new Refusal(
        'RATE_LIMITED',
        `${MOST_WAITING} reports are waiting to be drawn. Try again shortly.`,
      );
    return this.oneAtATime(async () => drawInThread(await read(), format));
  }
}

async function drawInThread(report: Report, format: ReportFormat): Promise<Buffer> {
  const tooLarge = 'The report is too large to draw here. Use "docket report --again".';
  return Buffer.from(
    await inThread<Uint8Array>(join(__dirname, 'drawing-thread.js'), { report, format }, tooLarge),
  );
}
