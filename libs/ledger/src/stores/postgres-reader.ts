import type { StoredEvent } from '@docket/events';
import { PAGE_BYTES, type LedgerReader, type Lookup, type Tip } from '../store';
import { POSTGRES } from './dialect';
import type { Connection } from './postgres-pool';
import { toTip, type EventRow } from './rows';
import { SqlReader } from './sql-reader';

export const selectTip = (workspace: string): string =>
  `SELECT position, leaf FROM ledger_events WHERE workspace = ${workspace} ORDER BY position DESC LIMIT 1`;

/** One index probe per key, even before the planner has statistics; OFFSET 0 keeps it so. */
const LOOK_UP = {
  name: 'docket_look_up',
  text: `SELECT found.* FROM unnest($2::text[]) wanted(key), LATERAL (
           SELECT key, position FROM ledger_lookups WHERE workspace = $1 AND key = wanted.key OFFSET 0) found`,
};

export class PostgresReader extends SqlReader implements LedgerReader {
  constructor(
    protected readonly name: string,
    private readonly connection: Connection,
  ) {
    super(
      async <Row extends object>(sql: string, ...values: unknown[]) =>
        (await connection.query<Row>(sql, [name, ...values])).rows,
      POSTGRES,
    );
  }

  async tip(): Promise<Tip> {
    return toTip((await this.query<EventRow>(selectTip('$1')))[0]);
  }

  async read(from: number, to: number): Promise<StoredEvent[]> {
    const sql = `
      SELECT position, leaf, salt, content FROM (
        SELECT *, sum(octet_length(leaf) + coalesce(octet_length(content), 0))
          OVER (ORDER BY position ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
        FROM ledger_events WHERE workspace = $1 AND position >= $2 AND position < $3) page
      WHERE coalesce(bytes_before, 0) < ${PAGE_BYTES} ORDER BY position`;
    return this.withReplacements(await this.query<EventRow>(sql, from, to));
  }

  async lookUp(keys: string[]): Promise<Lookup[]> {
    return (await this.connection.query<Lookup>(LOOK_UP, [this.name, keys])).rows;
  }
}
