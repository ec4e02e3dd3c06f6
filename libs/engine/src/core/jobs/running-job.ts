import { Refusal } from '@docket/events';
import type { JobKey, JobStore } from '@docket/views';
import type { About } from '../reading/downloads';

const PART_BYTES = 256 * 1024;

export interface JobFile {
  name: string;
  mediaType: string;
  bytes: number;
  /** For the record of each download, if the job's kind does not say it. */
  about?: About;
}

export interface Lasting {
  result: unknown;
  /** The ledger's `lastErasure` as the job ends. Its whole result is kept until that changes. */
  erasure: number;
}

/** Thrown inside the work of a job that has been cancelled or purged. */
export class JobStopped extends Error {}

/** What the work of a job is given. */
export class RunningJob {
  done = 0;
  total: number | null = null;
  file: JobFile | undefined;
  isStopped = false;
  /** It has erased something, so it can no longer be cancelled. */
  isCommitted = false;
  /** Of a job that erases: the part of its result that quotes no content, and so outlasts a later erasure. */
  lasting: Lasting | undefined;

  constructor(
    readonly key: JobKey,
    private readonly store: JobStore,
    private readonly rest: () => Promise<void>,
    private readonly maxFileBytes: number,
  ) {}

  /** Call after each page of work. It makes way for the gate, and throws once the job is stopped. */
  async pace(rest: () => Promise<void> = this.rest): Promise<void> {
    await rest();
    if (this.isStopped) throw new JobStopped();
  }

  /** Call just before what cannot be undone. It throws if the job has been stopped. */
  commit(): void {
    if (this.isStopped && !this.isCommitted) throw new JobStopped();
    this.isCommitted = true;
  }

  progress(done: number, total: number): void {
    [this.done, this.total] = [done, total];
  }

  /** Once for a job. It holds one part in memory at a time. */
  async saveFile(
    file: Omit<JobFile, 'bytes'>,
    chunks: AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>,
  ): Promise<void> {
    let [held, bytes, parts] = [[] as Uint8Array[], 0, 0];
    const save = async (part: Buffer): Promise<void> => {
      if (!(await this.store.addPart(this.key, parts++, part))) throw new JobStopped();
      await this.pace();
    };
    for await (const chunk of chunks) {
      const next = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      held.push(next);
      bytes += next.length;
      if (bytes > this.maxFileBytes)
        throw new Refusal('TOO_LARGE', `The job's file is over the limit of ${this.maxFileBytes} bytes.`);
      if (bytes - parts * PART_BYTES < PART_BYTES) continue;
      let rest = Buffer.concat(held);
      for (; rest.length >= PART_BYTES; rest = rest.subarray(PART_BYTES))
        await save(rest.subarray(0, PART_BYTES));
      held = [rest];
    }
    await save(Buffer.concat(held));
    this.file = { ...file, bytes };
  }
}
