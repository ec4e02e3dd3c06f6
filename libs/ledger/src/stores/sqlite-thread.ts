import { Piscina } from 'piscina';
import type { Request, SqliteConnection } from './sqlite-runner';
import type { Answer } from './sqlite-worker';

/** The driver's objects die young, and a thread's default room for them is 48 MB. */
const YOUNG_HEAP_MB = 4;

/** A SQLite connection in a thread of its own, so that requests are served while a commit waits for the disk. */
export class SqliteThread {
  private readonly pool: Piscina<Request, Answer>;
  private closing: Promise<void> | undefined;

  constructor(file: string, pragmas: string[]) {
    this.pool = new Piscina<Request, Answer>({
      filename: require.resolve('./sqlite-worker'),
      workerData: { file, pragmas },
      minThreads: 1,
      maxThreads: 1,
      // Requests wait in the thread, in order, so that it never waits for this one between two of them.
      concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
      recordTiming: false,
    });
    // A thread that ends fails the requests that it holds, and is replaced.
    this.pool.on('error', () => undefined);
  }

  readonly ask: SqliteConnection = async (request) => {
    if (this.closing) throw new Error('the database is closed');
    const answer = await this.pool.run(request);
    if (!('rows' in answer)) throw Object.assign(new Error(answer.message), { code: answer.code });
    // The pool's spent tables keep an answer reachable until a full collection, so it is left empty.
    const rows = answer.rows.splice(0);
    return (request.kind === 'query' ? withBuffers(rows as Record<string, unknown>[]) : rows) as never[];
  };

  close(): Promise<void> {
    return (this.closing ??= this.ask({ kind: 'close' }).then(() => this.pool.destroy()));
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
