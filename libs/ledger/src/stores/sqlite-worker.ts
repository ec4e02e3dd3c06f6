// The whole of SQLite's thread: it holds the one connection that writes the ledger's file.
import { parentPort, workerData } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { runnerOn, type Request } from './sqlite-runner';

/** An error would lose its code on the way between threads. */
export type Answer = { rows: unknown[] } | { message: string; code?: string };

const { file, pragmas } = workerData as { file: string; pragmas: string[] };
let run: ReturnType<typeof runnerOn> | undefined;

parentPort?.on('message', (request: Request) => parentPort?.postMessage(serve(request)));

function serve(request: Request): Answer {
  try {
    run ??= runnerOn(open());
    return { rows: run(request) };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { message, code };
  }
}

function open(): Sqlite.Database {
  const database = new Sqlite(file);
  for (const pragma of pragmas) database.pragma(pragma);
  return database;
}
