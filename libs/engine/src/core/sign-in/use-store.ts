import { connectAndMigrate, type Database } from '@docket/ledger';
import { withPlaceholders } from '@docket/views';
import type { DataSource, MigrationInterface, QueryRunner } from 'typeorm';

const ROWS_PER_STATEMENT = 200;

export interface Use {
  workspace: string;
  principal: string;
  /** Tells a principal's keys apart. Empty for a person. */
  keyId: string;
  /** By the machine's clock. */
  usedMs: number;
}

class CreateKeyUses1798761600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      `CREATE TABLE key_uses (workspace TEXT NOT NULL, principal TEXT NOT NULL, key_id TEXT NOT NULL,
       used_ms BIGINT NOT NULL, PRIMARY KEY (workspace, principal, key_id))`,
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.dropTable('key_uses');
  }
}

export const USAGE_SCHEMA = { migrationsTable: 'usage_migrations', migrations: [CreateKeyUses1798761600000] };

/** Apart from the views, since the ledger holds no reads and so could not give this again. */
export class UseStore {
  private connecting: Promise<DataSource> | undefined;

  constructor(private readonly database: Database) {}

  /** Of each key's uses the latest stays, whichever server saw it, unless a wrong clock put it after `horizonMs`. */
  async saveLatest(uses: Use[], horizonMs: number): Promise<void> {
    const update = `UPDATE SET used_ms = excluded.used_ms
      WHERE key_uses.used_ms < excluded.used_ms OR key_uses.used_ms > ?`;
    for (let from = 0; from < uses.length; from += ROWS_PER_STATEMENT)
      await this.insert(uses.slice(from, from + ROWS_PER_STATEMENT), update, horizonMs);
  }

  async saveFirst(use: Use, horizonMs: number): Promise<void> {
    await this.insert([use], 'UPDATE SET used_ms = excluded.used_ms WHERE key_uses.used_ms > ?', horizonMs);
  }

  /** With no list of principals, those of all. */
  read(workspace: string, principals?: string[]): Promise<Use[]> {
    const among = principals ? `AND principal IN (${principals.map(() => '?').join(', ')})` : '';
    return this.query(
      `SELECT workspace, principal, key_id AS "keyId", used_ms AS "usedMs" FROM key_uses WHERE workspace = ? ${among}`,
      [workspace, ...(principals ?? [])],
    );
  }

  async close(): Promise<void> {
    await (await this.connecting?.catch(() => undefined))?.destroy();
  }

  private insert(uses: Use[], onConflict: string, horizonMs: number): Promise<unknown> {
    return this.query(
      `INSERT INTO key_uses (workspace, principal, key_id, used_ms) VALUES ${uses.map(() => '(?, ?, ?, ?)').join(', ')}
       ON CONFLICT (workspace, principal, key_id) DO ${onConflict}`,
      [...uses.flatMap((use) => [use.workspace, use.principal, use.keyId, use.usedMs]), horizonMs],
    );
  }

  private async query<Row>(sql: string, values: unknown[]): Promise<Row[]> {
    this.connecting ??= connectAndMigrate(this.database, USAGE_SCHEMA).catch((error: unknown) => {
      this.connecting = undefined;
      throw error;
    });
    return (await this.connecting).query(withPlaceholders(sql, this.database.kind === 'postgres'), values);
  }
}
