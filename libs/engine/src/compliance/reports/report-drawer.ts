import { Injectable } from '@nestjs/common';
import type { Report } from '@docket/contract';
import type { PersonalData, ReadableFormat, ReportFormat } from '@docket/documents';
import { TaskQueue } from '../../core/admission/task-queue';
import { Settings } from '../../core/config/settings';
import { threadPool } from '../../core/reading/thread-pool';

const RULES = { what: 'reports', holder: 'workspace', atOnce: 1, waitingPerKey: 8 } as const;
const TOO_LARGE = 'The report is too large to draw here. Use "docket report --again".';

/** Setting a PDF takes seconds of a core, so files are drawn off the gate's thread, one at a time. */
@Injectable()
export class ReportDrawer {
  private readonly queue: TaskQueue;

  constructor({ limits: { waitSeconds } }: Settings) {
    this.queue = new TaskQueue({ ...RULES, waitSeconds });
  }

  /** The report is read only when its turn comes, so that an erasure made meanwhile holds for it. */
  async draw(workspace: string, read: () => Promise<Report>, format: ReportFormat): Promise<Buffer> {
    const { bytes } = await this.queue.run(workspace, async () =>
      threadPool.run(workspace, 'drawReport', [await read(), format], TOO_LARGE),
    );
    return Buffer.from(bytes);
  }

  async drawPersonalData(
    workspace: string,
    format: ReadableFormat,
    read: () => Promise<PersonalData>,
  ): Promise<Buffer> {
    const tooLarge = `The person's data is too large to draw as ${format.toUpperCase()}. The JSON file has all of it.`;
    const bytes = await this.queue.run(workspace, async () =>
      threadPool.run(workspace, 'drawPersonalData', [await read(), format], tooLarge),
    );
    return Buffer.from(bytes);
  }
}
