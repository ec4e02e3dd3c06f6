// The whole of SQLite's thread: it holds the one connection that writes the ledger's file.
import { parentPort, workerData } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { INTERRUPTED, SqliteRewrite } from './sqlite-rewrite';
import { runnerOn, type Request, type RewriteRequest } from './sqlite-runner';

/** An error would lose its code on the way between threads. */
export type Answer = { rows: unknown[] } | { message: string; code?: string };

interface Connection {
  database: Sqlite.Database;
  run: ReturnType<typeof runnerOn>;
}

const { file, pragmas } = workerData as { file: string; pragmas: string[] };
let connection: Connection | undefined;
let rewrite: SqliteRewrite | undefined;

parentPort?.on('message', (request: Request | RewriteRequest) => parentPort?.postMessage(serve(request)));

function serve(request: Request | RewriteRequest): Answer {
  try {
    const { database, run } = (connection ??= open());
    if (request.kind === 'rewrite') return { rows: serveRewrite(database, request) ? [{}] : [] };
    // An erasure ends by emptying the log, and the copy may hold what it erased.
    if (request.kind === 'empty-log' || request.kind === 'close') abandonRewrite();
    return { rows: run(request) };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { message, code };
  }
}

function serveRewrite(database: Sqlite.Database, { action }: RewriteRequest): boolean | void {
  if (action === 'abandon') return abandonRewrite();
  if (action === 'begin') return (rewrite = new SqliteRewrite(database)).begin();
  if (!rewrite) throw new Error(INTERRUPTED);
  if (action !== 'finish') return rewrite[action]();
  try {
    rewrite.finish();
  } finally {
    connection = undefined;
    database.close();
    abandonRewrite();
    connection = open();
  }
}

function abandonRewrite(): void {
  rewrite?.abandon();
  rewrite = undefined;
}

function open(): Connection {
  const database = new Sqlite(file);
  for (const pragma of pragmas) database.pragma(pragma);
  return { database, run: runnerOn(database) };
}
