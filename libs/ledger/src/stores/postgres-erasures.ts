import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import type { ErasureStore } from '../store';
import { POSTGRES, type Query } from './dialect';
import { SqlErasures } from './sql-erasures';

const LOCK_RETRY_MS = 200;

/** `pool` is for connections that are held for long, and has no time limit on a statement. */
export function postgresErasures(workspace: string, query: Query, pool: Pool): ErasureStore {
  const exclusively = async <T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> => {
    const holder = await pool.connect();
    try {
      const sql = 'SELECT 1 WHERE pg_try_advisory_lock(hashtextextended($1, 0))';
      while ((await holder.query(sql, [`docket erasure/${workspace}`])).rowCount === 0) {
        await sleep(LOCK_RETRY_MS, undefined, { signal });
      }
      return await work();
    } finally {
      // Closing the connection gives up the lock.
      holder.release(true);
    }
  };
  // Lets the dead rows be overwritten. VACUUM FULL would remove them at once, but would stop the gate.
  // The planner's statistics hold samples of content too.
  const vacuum = async (): Promise<void> => {
    await pool.query(
      'VACUUM (ANALYZE, SKIP_LOCKED, TRUNCATE false) ledger_events, ledger_replacements, snapshots',
    );
  };
  return new SqlErasures(query, POSTGRES, exclusively, vacuum);
}
