import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

/** Lets one of two that start at the same moment win. */
const PATIENCE_MS = 500;

/** A connection that is collected is closed, and its lock goes with it. */
const held = new Set<Sqlite.Database>();

/**
 * Keeps a folder's SQLite files to this process, and gives a function that lets them go; or gives nothing if another
 * has them. The lock is the system's, on an empty file, so it ends with the process and needs no room on the disk.
 */
export function lockFolder(folder: string): (() => void) | undefined {
  const lock = new Sqlite(join(folder, 'server.lock'), { timeout: PATIENCE_MS });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
  held.add(lock);
  return () => void held.delete(lock.close());
}
