// Locks between servers. PostgreSQL has no time limit for a backend that is stuck partway through sending or
// receiving, so a server that waits for a frozen one ends that one's connection, which rolls back its work.
import { escapeLiteral, type ClientBase, type QueryResult } from 'pg';

/** How long a connection may keep others waiting while PostgreSQL hears nothing from its server. */
const SILENCE_MS = 4000;
const HEARTBEAT_MS = 1000;
const LOOK_MS = 500;
/** A server asks again this often, so the requests of a frozen one soon leave the lock's queue. */
const LOCK_TIMEOUT_MS = 1000;
const LOCK_NOT_AVAILABLE = '55P03';

/** Any role may see and end its own connections. Other programs' are left alone. */
const END_FROZEN_BLOCKERS = `
  WITH ours AS (
    SELECT pid, wait_event_type, state_change FROM pg_stat_get_activity(NULL)
    WHERE pg_get_userbyid(usesysid) = session_user
      AND (application_name LIKE 'docket%' OR application_name = current_setting('application_name')))
  SELECT pg_terminate_backend(pid) FROM ours
  WHERE wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '${SILENCE_MS} ms'
    AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM ours WHERE wait_event_type = 'Lock')`;

type Send = (sql: string) => Promise<unknown>;

/** Until the function that it gives is called. `send` must use a connection that waits for no lock. */
export function endFrozenBlockers(send: Send): () => void {
  return repeat(LOOK_MS, () => send(END_FROZEN_BLOCKERS));
}

/** Shows that the holder of a lock is alive, until the function that it gives is called. */
export function sendHeartbeats(send: Send): () => void {
  return repeat(HEARTBEAT_MS, () => send('SELECT'));
}

/**
 * Takes a lock that lasts until `UNLOCK` or the connection's end, and runs `then` in the same round trip.
 * `checkPatience` is called between tries, and throws to give up.
 */
export async function takeLock<Row extends object>(
  client: Pick<ClientBase, 'query'>,
  name: string,
  checkPatience: () => void,
  then: string = 'SELECT',
): Promise<Row[]> {
  const sql = `SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS};
               SELECT pg_advisory_lock(hashtextextended(${escapeLiteral(name)}, 0)); ${then}`;
  for (;;) {
    try {
      return ((await client.query(sql)) as unknown as QueryResult<Row>[]).at(-1)?.rows ?? [];
    } catch (error) {
      if ((error as { code?: string }).code !== LOCK_NOT_AVAILABLE) throw error;
      checkPatience();
    }
  }
}

/** All of them, since a try that timed out may have got the lock all the same. */
export const UNLOCK = 'SELECT pg_advisory_unlock_all()';

/** A failure is the database's, which whoever is waiting for it reports. */
function repeat(everyMs: number, work: () => Promise<unknown>): () => void {
  let isWorking = false;
  const done = (): void => void (isWorking = false);
  const timer = setInterval(() => {
    if (isWorking) return;
    isWorking = true;
    work().then(done, done);
  }, everyMs).unref();
  return () => clearInterval(timer);
}
