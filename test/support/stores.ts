import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { createDatabase, runSql } from './postgres';
import { atEnd, scratchFolder } from './scratch';
import { IS_THOROUGH } from './thorough';

export { atEnd, scratchFolder };

export type StoreKind = 'sqlite' | 'postgres';

const clusterUrl = process.env.DOCKET_TEST_CLUSTER_URL;

export const describeWithPostgres = clusterUrl ? describe : describe.skip;

export function describeEachStore(name: string, suite: (kind: StoreKind) => void) {
  describe(`${name}, on SQLite`, () => suite('sqlite'));
  describeWithPostgres(`${name}, on PostgreSQL`, () => suite('postgres'));
}

/** For a long suite, or one whose subject lies above the store. Only a thorough run repeats it on PostgreSQL. */
export function describeAnyStore(name: string, suite: (kind: StoreKind) => void) {
  if (IS_THOROUGH) describeEachStore(name, suite);
  else describe(`${name}, on SQLite`, () => suite('sqlite'));
}

/** A data folder and its database, with the access that a database administrator has. */
export class Storage {
  private constructor(
    readonly folder: string,
    public url: string | undefined,
  ) {}

  static async create(kind: StoreKind) {
    if (kind === 'postgres' && !clusterUrl)
      throw new Error('This test needs PostgreSQL: use describeWithPostgres.');
    return new Storage(scratchFolder(), kind === 'postgres' ? await createDatabase(clusterUrl!) : undefined);
  }

  get database() {
    return this.url
      ? ({ kind: 'postgres', url: this.url } as const)
      : ({ kind: 'sqlite', file: this.file('ledger') } as const);
  }

  async sql(statement: string, purpose: 'ledger' | 'views' = 'ledger'): Promise<any[]> {
    if (this.url) return runSql(this.url, statement);
    const database = new Sqlite(this.file(purpose));
    try {
      if (statement.startsWith('SELECT')) return database.prepare(statement).all();
      database.exec(statement);
      return [];
    } finally {
      database.close();
    }
  }

  /** Takes the guards off first, as someone with full rights could. */
  async tamper(statement: string) {
    await this.sql(
      this.url
        ? 'ALTER TABLE ledger_events DISABLE TRIGGER ALL'
        : 'DROP TRIGGER IF EXISTS ledger_events_no_update; DROP TRIGGER IF EXISTS ledger_events_no_delete',
    );
    await this.sql(statement);
  }

  /** With no server running. Gives a function that puts the database, and only that, back as it was. */
  async backUp() {
    if (this.url) {
      const copy = await createDatabase(clusterUrl!, this.url);
      return () => void (this.url = copy);
    }
    const copy = join(scratchFolder(), 'ledger.db');
    copyFileSync(this.file('ledger'), copy);
    return () => copyFileSync(copy, this.file('ledger'));
  }

  private file(purpose: string) {
    return join(this.folder, `${purpose}.db`);
  }
}
