import type { StoredEvent } from '@docket/events';
import { escapeLiteral, type PoolClient, type QueryResultRow } from 'pg';
import type { Attachments, LedgerWriter, Lookup, Tip } from '../store';
import { binaryArray } from './postgres-array';
import { sendHeartbeats, takeLock, UNLOCK } from './postgres-locks';
import { QUERY_TIMEOUT_MS, type Connection, type Statement } from './postgres-pool';
import { PostgresReader, selectTip } from './postgres-reader';
import { toTip, type EventRow } from './rows';
import { NO_LONGER_STAGED, TAKE_EFFECT } from './sql-erasures';

const APPEND = {
  name: 'docket_append',
  text: `
    WITH lookups AS (INSERT INTO ledger_lookups SELECT $1::text, * FROM unnest($6::text[], $7::bigint[])),
    subtrees AS (
      INSERT INTO ledger_subtrees SELECT $1::text, * FROM unnest($8::bigint[], $9::bytea[])
      ON CONFLICT (workspace, middle) DO UPDATE SET root = excluded.root)
    INSERT INTO ledger_events SELECT $1::text, $2::bigint + ordinal - 1, leaf, salt, content
    FROM unnest($3::text[], $4::bytea[], $5::text[]) WITH ORDINALITY AS batch(leaf, salt, content, ordinal)`,
};

/** Asked with each lock, since the database's setting can change while a connection lasts. */
const COMMIT_DURABLY = `SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') = 'off'`;

/** Changes nothing, but goes in the log, so that its commit waits for a synchronous standby. */
const TOUCH = 'SELECT FROM ledger_events WHERE workspace = $1 AND position = $2 FOR KEY SHARE';

/** The connection that holds a workspace's write lock. While it is committing, reads go by another. */
class LockedConnection implements Connection {
  private isCommitting = false;
  private readsElsewhere = 0;
  /** Not while it waits for the other connection, so that the lock is lost if that has stalled. */
  readonly stopHeartbeats = sendHeartbeats(async (sql) => this.readsElsewhere > 0 || this.client.query(sql));

  constructor(
    readonly client: PoolClient,
    private readonly other: Connection,
  ) {}

  query<Row extends QueryResultRow>(sql: Statement, values: unknown[]): Promise<{ rows: Row[] }> {
    if (!this.isCommitting) return this.client.query<Row>(sql, values);
    this.readsElsewhere++;
    return this.other.query<Row>(sql, values).finally(() => this.readsElsewhere--);
  }

  async commit(work: (client: PoolClient) => Promise<unknown>): Promise<void> {
    // If its wait for the standby is cancelled, a commit warns and then succeeds.
    const warnings: (string | undefined)[] = [];
    const onNotice = ({ routine }: { routine?: string }): void => void warnings.push(routine);
    this.client.on('notice', onNotice);
    this.isCommitting = true;
    try {
      await work(this.client);
    } finally {
      this.isCommitting = false;
      this.client.off('notice', onNotice);
    }
    if (warnings.includes('SyncRepWaitForLSN')) throw new Error('the wait for the standby was cancelled');
  }
}

/**
 * A spell in which this server alone may append. The lock outlasts each commit, so that the next can be decided
 * meanwhile, and a commit is one statement. It goes by the lock's own connection, and so fails if the lock was lost.
 * The primary key is still the fence.
 */
export class PostgresWriter extends PostgresReader implements LedgerWriter {
  isWanted?: () => boolean;

  private constructor(
    name: string,
    private readonly locked: LockedConnection,
    private end: Tip,
    /** The last leaf that one of this server's own commits has shown to be safe. */
    public durableLeaf: string | undefined,
  ) {
    super(name, locked);
  }

  static async lock(
    name: string,
    client: PoolClient,
    other: Connection,
    durableLeaf: string | undefined,
  ): Promise<PostgresWriter> {
    const giveUpAtMs = performance.now() + QUERY_TIMEOUT_MS;
    const checkPatience = (): void => {
      if (performance.now() > giveUpAtMs) throw new Error('another server has kept the write lock too long');
    };
    const [last] = await takeLock<EventRow>(
      client,
      `docket/${name}`,
      checkPatience,
      `${COMMIT_DURABLY}; ${selectTip(escapeLiteral(name))}`,
    );
    return new PostgresWriter(name, new LockedConnection(client, other), toTip(last), durableLeaf);
  }

  override tip(): Promise<Tip> {
    return Promise.resolve(this.end);
  }

  async append(
    events: StoredEvent[],
    lookups: Lookup[],
    { subtrees = [], erasure }: Attachments = {},
  ): Promise<void> {
    const { size } = this.end;
    const last = events.at(-1);
    if (!last) return this.confirm();
    if (events.some(({ position }, index) => position !== size + index))
      throw new Error('the ledger is append-only');
    const values = [
      this.name,
      size,
      binaryArray(
        'text',
        events.map(({ leaf }) => leaf),
      ),
      binaryArray(
        'bytea',
        events.map(({ salt }) => salt),
      ),
      binaryArray(
        'text',
        events.map(({ content }) => content),
      ),
      binaryArray(
        'text',
        lookups.map(({ key }) => key),
      ),
      lookups.map(({ position }) => position),
      subtrees.map(({ middle }) => middle),
      binaryArray(
        'bytea',
        subtrees.map(({ root }) => root),
      ),
    ];
    await this.locked.commit(async (client) => {
      if (!erasure) return client.query(APPEND, values);
      await client.query('BEGIN');
      const { rowCount } = await client.query(TAKE_EFFECT, [this.name, erasure.id, erasure.position]);
      if (rowCount !== 1) throw new Error(NO_LONGER_STAGED);
      await client.query(APPEND, values);
      // After an error inside the transaction, COMMIT rolls back and reports no error itself.
      const { command } = await client.query('COMMIT');
      if (command !== 'COMMIT') throw new Error('the transaction was rolled back');
    });
    this.end = toTip(last);
    this.durableLeaf = last.leaf;
  }

  /** Closing the connection gives up the lock too, and works even when the database no longer answers. */
  async unlock(isSound: boolean): Promise<void> {
    const { client, stopHeartbeats } = this.locked;
    stopHeartbeats();
    const isUnlocked =
      isSound &&
      (await client.query(UNLOCK).then(
        () => true,
        () => false,
      ));
    client.release(!isUnlocked);
  }

  /** That the lock is still held, and that all which was read under it is safe. */
  private async confirm(): Promise<void> {
    const { size, lastLeaf } = this.end;
    // A commit whose wait for the standby was cut short shows all the same, and a retry would be answered from it.
    await this.locked.commit((client) =>
      lastLeaf === this.durableLeaf ? client.query('SELECT') : client.query(TOUCH, [this.name, size - 1]),
    );
    this.durableLeaf = lastLeaf;
  }
}
