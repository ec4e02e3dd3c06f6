import { setTimeout as sleep } from 'node:timers/promises';
import { UnreadableEventError, type StoredEvent } from '@docket/events';
import {
  PAGE_BYTES,
  type Attachments,
  type ErasureStore,
  type LedgerReader,
  type LedgerWriter,
  type Lookup,
  type Tip,
  type WorkspaceStore,
} from '../store';
import { SQLITE } from './dialect';
import { toTip, type EventRow } from './rows';
import { NO_LONGER_STAGED, SqlErasures, TAKE_EFFECT } from './sql-erasures';
import { SqlReader } from './sql-reader';
import type { SqliteConnection, Step } from './sqlite-runner';
import type { Watcher, WatchListener } from './watcher';

const LOG_TRIES = 50;
const LOG_RETRY_MS = 100;

// Salts cross between threads as text, which costs a fraction of what a small Buffer does.
const INSERT_EVENT = 'INSERT INTO ledger_events VALUES (?, ?, ?, unhex(?), ?)';
const INSERT_LOOKUP = 'INSERT INTO ledger_lookups VALUES (?, ?, ?)';
const INSERT_SUBTREE = 'INSERT OR REPLACE INTO ledger_subtrees VALUES (?, ?, unhex(?))';
const SELECT_PAGE = `
  SELECT position, leaf, iif(salt IS NULL, NULL, hex(salt)) AS salt, content FROM ledger_events
  WHERE workspace = $1 AND position >= $2 AND position < $3 ORDER BY position`;

export class SqliteWorkspace extends SqlReader implements WorkspaceStore, LedgerWriter {
  readonly erasures: ErasureStore;
  readonly priority: LedgerReader = this;

  constructor(
    private readonly name: string,
    private readonly ask: SqliteConnection,
    private readonly probe: SqliteConnection,
    private readonly watcher: Watcher,
    readonly shrink: WorkspaceStore['shrink'],
  ) {
    super((sql, ...values) => ask({ kind: 'query', sql, values: numbered([name, ...values]) }), SQLITE);
    // One process has the file, so there is no other server to wait for.
    this.erasures = new SqlErasures(
      this.query,
      this.query,
      SQLITE,
      (work) => work(),
      () => this.emptyLog(),
    );
  }

  async tip(): Promise<Tip> {
    const sql =
      'SELECT position, leaf FROM ledger_events WHERE workspace = $1 ORDER BY position DESC LIMIT 1';
    return toTip((await this.probe<EventRow>({ kind: 'query', sql, values: numbered([this.name]) }))[0]);
  }

  async read(from: number, to: number): Promise<StoredEvent[]> {
    const values = numbered([this.name, from, to]);
    const found = await this.ask<unknown>({
      kind: 'page',
      sql: SELECT_PAGE,
      values,
      maxBytes: PAGE_BYTES,
    }).catch((error: { code?: string }) => {
      if (!error.code?.startsWith('SQLITE_CORRUPT')) throw error as Error;
      throw new UnreadableEventError(from, 'lies in a damaged part of the file');
    });
    const rows = [];
    for (let at = 0; at < found.length; at += 4)
      rows.push({ position: found[at], leaf: found[at + 1], salt: found[at + 2], content: found[at + 3] });
    return this.withReplacements(rows as EventRow[]);
  }

  lookUp(keys: string[]): Promise<Lookup[]> {
    const sql = `SELECT key, position FROM ledger_lookups WHERE workspace = $1 AND key ${SQLITE.among('$2')}`;
    return this.probe<Lookup>({ kind: 'query', sql, values: numbered([this.name, keys]) });
  }

  // One process has the file, so no lock is needed. Each append is still fenced by position.
  write(work: (writer: LedgerWriter) => Promise<void>): Promise<void> {
    return work(this);
  }

  watch(listener: WatchListener): () => void {
    return this.watcher.listen(this.name, listener);
  }

  async append(
    events: StoredEvent[],
    lookups: Lookup[],
    { subtrees = [], erasure }: Attachments = {},
  ): Promise<void> {
    if (events.length === 0) return;
    const { name } = this;
    const [eventValues, lookupValues]: [unknown[], unknown[]] = [[], []];
    for (const { position, leaf, salt, content } of events)
      eventValues.push(name, position, leaf, salt?.toString('hex'), content);
    for (const { key, position } of lookups) lookupValues.push(name, key, position);
    const subtreeValues = subtrees.flatMap(({ middle, root }) => [name, middle, root.toString('hex')]);
    const steps: Step[] = [
      { sql: INSERT_EVENT, values: eventValues, width: 5 },
      { sql: INSERT_LOOKUP, values: lookupValues, width: 3 },
      { sql: INSERT_SUBTREE, values: subtreeValues, width: 3 },
    ];
    if (erasure)
      steps.push({
        sql: TAKE_EFFECT,
        values: numbered([name, erasure.id, erasure.position]),
        width: 1,
        orFail: NO_LONGER_STAGED,
      });
    await this.ask({ kind: 'transaction', steps });
  }

  async saveCheckpoint(size: number, note: string): Promise<void> {
    const sql = `
      INSERT INTO ledger_checkpoints
      SELECT workspace, position + 1, $3 FROM ledger_events WHERE workspace = $1 AND position = $2
      ON CONFLICT (workspace) DO UPDATE SET size = excluded.size, note = excluded.note WHERE excluded.size > size`;
    await this.query(sql, size - 1, note);
  }

  /** The write-ahead log holds old versions of pages until it is cut to nothing. */
  private async emptyLog(): Promise<void> {
    for (let tries = 0; tries < LOG_TRIES; tries++) {
      if ((await this.ask({ kind: 'empty-log' })).length > 0) return;
      await sleep(LOG_RETRY_MS);
    }
    throw new Error("another program is reading the ledger's file, so its write-ahead log cannot be emptied");
  }
}

/** SQLite takes `$1` for a name, and a list as JSON. */
function numbered(values: unknown[]): [Record<number, unknown>] {
  const named: Record<number, unknown> = {};
  values.forEach((value, index) => (named[index + 1] = Array.isArray(value) ? JSON.stringify(value) : value));
  return [named];
}
