import type Sqlite from 'better-sqlite3';

const ROWS_AT_ONCE = 32;
/** Their rows must never move (see `SQLITE`), so they are only appended to the copy too. */
const WITH_CONTENT = ['ledger_events', 'ledger_replacements'];
const IS_DESTROYED = 'salt = zeroblob(length(salt))';
const CHANGES = { INSERT: ['NEW'], UPDATE: ['OLD', 'NEW'], DELETE: ['OLD'] };

/** Copies one table in the order of its key, and then again each row that has changed meanwhile. */
export class TableCopy {
  isVerified = false;
  private readonly statements = new Map<string, Sqlite.Statement<unknown[], unknown[]>>();
  private readonly hasContent: boolean;
  private readonly keys: string[];
  private readonly insert: string;
  private isWalked = false;

  constructor(
    private readonly database: Sqlite.Database,
    private readonly name: string,
    isKeyed: boolean,
  ) {
    const columns = database.pragma(`main.table_info("${name}")`) as { name: string; pk: number }[];
    const primary = columns.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
    this.hasContent = WITH_CONTENT.includes(name);
    this.keys = isKeyed ? primary.map((column) => `"${column.name}"`) : ['rowid'];
    const names = [...(isKeyed ? [] : ['rowid']), ...columns.map((column) => `"${column.name}"`)];
    const values = names.map((column) =>
      this.hasContent && ['"salt"', '"content"'].includes(column)
        ? `iif(${IS_DESTROYED}, NULL, ${column})`
        : column,
    );
    this.insert = `INSERT ${this.hasContent ? '' : 'OR REPLACE'} INTO copy."${name}" (${names.join()})
                   SELECT ${values.join()} FROM main."${name}"`;
    this.watch();
  }

  /** Does a little, and gives whether that was the last. */
  advance(): boolean {
    if (!this.isWalked) {
      if (this.walk() === ROWS_AT_ONCE) return false;
      if (this.hasContent) return true;
      this.isWalked = true;
    }
    const [id, ...key] = this.row(`SELECT rowid, * FROM temp."changed_${this.name}" LIMIT 1`) ?? [];
    if (id === undefined) return true;
    this.run(`DELETE FROM copy."${this.name}" WHERE ${this.keyIs('=')}`, key);
    this.run(`${this.insert} WHERE ${this.keyIs('=')}`, key);
    this.run(`DELETE FROM temp."changed_${this.name}" WHERE rowid = ?`, [id]);
    return false;
  }

  verify(): void {
    const [there, here] = ['main', 'copy'].map(
      (file) => this.row(`SELECT count(*) FROM ${file}."${this.name}"`)?.[0],
    );
    if (there !== here) throw new Error(`the copy of ${this.name} has another number of rows`);
    this.isVerified = true;
  }

  private walk(): number {
    const order = this.keys.join();
    const last = this.row(
      `SELECT ${order} FROM copy."${this.name}" ORDER BY ${this.keys.join(' DESC, ')} DESC LIMIT 1`,
    );
    const where = last ? `WHERE ${this.keyIs('>')}` : '';
    return this.run(`${this.insert} ${where} ORDER BY ${order} LIMIT ${ROWS_AT_ONCE}`, last ?? []);
  }

  /** Content changes only in an erasure, and must then not outlive it in the copy. */
  private watch(): void {
    const { database, name, keys, hasContent } = this;
    database.exec(`CREATE TEMP TABLE "changed_${name}" (${keys.map((_, index) => `key${index}`).join()})`);
    for (const [change, rows] of Object.entries(CHANGES)) {
      if (hasContent && change === 'INSERT') continue;
      const values = rows.map((row) => `(${keys.map((key) => `${row}.${key}`).join()})`);
      const action = hasContent
        ? 'SELECT interrupt_rewrite()'
        : `INSERT INTO "changed_${name}" VALUES ${values.join()}`;
      database.exec(
        `CREATE TEMP TRIGGER "${change}_${name}" AFTER ${change} ON main."${name}" BEGIN ${action}; END`,
      );
    }
  }

  private keyIs(operator: string): string {
    return `(${this.keys.join()}) ${operator} (${this.keys.map(() => '?').join()})`;
  }

  private row(sql: string): unknown[] | undefined {
    return this.prepared(sql).raw().get();
  }

  private run(sql: string, values: unknown[]): number {
    return this.prepared(sql).run(...values).changes;
  }

  private prepared(sql: string): Sqlite.Statement<unknown[], unknown[]> {
    const statement = this.statements.get(sql) ?? this.database.prepare<unknown[], unknown[]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
