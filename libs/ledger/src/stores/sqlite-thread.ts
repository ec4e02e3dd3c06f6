import { Worker } from 'node:worker_threads';
import type { Request, RewriteRequest } from './sqlite-runner';
import type { Answer } from './sqlite-worker';

/** The driver's objects die young, and a thread's default room for them is 48 MB. */
const YOUNG_HEAP_MB = 4;

interface Running {
  worker: Worker;
  /** It answers in the order of asking. */
  callers: ((answer: Answer) => void)[];
}

/**
 * A SQLite connection in a thread of its own, so that requests are served while a commit waits for the disk. Every
 * commit is a message, and a pool would double the cost of each. A thread that has ended is started again when needed.
 */
export class SqliteThread {
  private running: Running | undefined;
  private closing: Promise<void> | undefined;

  constructor(
    private readonly file: string,
    private readonly pragmas: string[],
  ) {}

  readonly ask = async <Row>(request: Request | RewriteRequest): Promise<Row[]> => {
    if (this.closing) throw new Error('the database is closed');
    const { worker, callers } = (this.running ??= this.start());
    worker.postMessage(request);
    if (callers.length === 0) worker.ref();
    const answer = await new Promise<Answer>((resolve) => callers.push(resolve));
    if (!('rows' in answer)) throw Object.assign(new Error(answer.message), { code: answer.code });
    const { rows } = answer;
    return (request.kind === 'query' ? withBuffers(rows as Record<string, unknown>[]) : rows) as never[];
  };

  close(): Promise<void> {
    return (this.closing ??= this.ask({ kind: 'close' }).then(
      async () => void (await this.running?.worker.terminate()),
    ));
  }

  private start(): Running {
    const worker = new Worker(require.resolve('./sqlite-worker'), {
      workerData: { file: this.file, pragmas: this.pragmas },
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    const callers: Running['callers'] = [];
    let message = "SQLite's thread has ended";
    worker
      .on('message', (answer: Answer) => {
        callers.shift()?.(answer);
        // An idle thread keeps no process alive.
        if (callers.length === 0) worker.unref();
      })
      .on('error', (error: Error) => (message += `: ${error.message}`))
      .on('exit', () => {
        this.running = undefined;
        for (const caller of callers.splice(0)) caller({ message });
      });
    return { worker, callers };
  }
}

/** A Buffer crosses between threads as a plain array of bytes. */
function withBuffers(rows: Record<string, unknown>[]): Record<string, unknown>[] {
  for (const row of rows) {
    for (const column in row) {
      const value = row[column];
      if (ArrayBuffer.isView(value))
        row[column] = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    }
  }
  return rows;
}
