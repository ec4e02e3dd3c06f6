import type { Pool, PoolClient, QueryConfig } from 'pg';
import type { ErasureStore } from '../store';
import { POSTGRES, type Query } from './dialect';
import { sendHeartbeats, takeLock } from './postgres-locks';
import { QUERY_TIMEOUT_MS } from './postgres-pool';
import { SqlErasures } from './sql-erasures';

/** `pool` is for connections that are held for long, and has no time limit on a statement. */
export function postgresErasures(workspace: string, query: Query, pool: Pool): ErasureStore {
  let holder: PoolClient | undefined;
  const exclusively = async <T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> => {
    const client = await pool.connect();
    const stopHeartbeats = sendHeartbeats((sql) => client.query(sql));
    try {
      await takeLock(client, `docket erasure/${workspace}`, () => signal.throwIfAborted());
      holder = client;
      return await work();
    } finally {
      if (holder === client) holder = undefined;
      stopHeartbeats();
      // Closing the connection gives up the lock.
      client.release(true);
    }
  };
  // By the lock's own connection, so that a server that has lost the lock changes nothing more.
  const change: Query = async <Row extends object>(text: string, ...values: unknown[]) => {
    if (!holder) throw new Error('the erasure lock is not held');
    const statement = { text, values: [workspace, ...values], query_timeout: QUERY_TIMEOUT_MS };
    return (await holder.query<Row>(statement as QueryConfig)).rows;
  };
  // Lets the dead rows be overwritten. VACUUM FULL would remove them at once, but would stop the gate.
  // The planner's statistics hold samples of content too.
  const vacuum = async (): Promise<void> => {
    await pool.query(
      'VACUUM (ANALYZE, SKIP_LOCKED, TRUNCATE false) ledger_events, ledger_replacements, snapshots, snapshot_parts',
    );
  };
  return new SqlErasures(query, change, POSTGRES, exclusively, vacuum);
}
