// What all the suites of a run share: a PostgreSQL, and a folder.
import { existsSync, mkdtempSync, statfsSync } from 'node:fs';
import { freemem, tmpdir } from 'node:os';
import { join } from 'node:path';
import { findPostgres, PostgresCluster, runSql } from './postgres';

const MEMORY = '/dev/shm';
/** A whole run makes some hundreds of databases, of 8 MB each. */
const ROOM_BYTES = 12 * 2 ** 30;

function hasRoomInMemory() {
  if (!existsSync(MEMORY)) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return Math.min(bavail * bsize, freemem()) > ROOM_BYTES;
}

export default async function setUp() {
  const binaries = findPostgres();
  if (binaries) {
    // Making a database's 300 files on a disk costs more than most tests do. Those of crashes have their own cluster.
    const cluster = await PostgresCluster.create(binaries, { parent: hasRoomInMemory() ? MEMORY : tmpdir() });
    Object.assign(globalThis, { cluster });
    // Otherwise it starts a process each minute for every database that a test has left behind.
    await runSql(cluster.url, "ALTER SYSTEM SET autovacuum_naptime = '1h'");
    await runSql(cluster.url, 'SELECT pg_reload_conf()');
    process.env.DOCKET_TEST_CLUSTER_URL = cluster.url;
  } else if (process.env.DOCKET_TEST_REQUIRE_POSTGRES) {
    throw new Error('PostgreSQL is required, and initdb was not found.');
  } else {
    console.warn('\nPostgreSQL is not installed; its tests are skipped.');
  }
  process.env.DOCKET_TEST_RUN_FOLDER = mkdtempSync(join(tmpdir(), 'docket-run-'));
}
