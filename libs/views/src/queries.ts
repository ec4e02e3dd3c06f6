import type { DataSource, EntityManager } from 'typeorm';
import { Shares, type ShareRules } from './shares';
import { among, withPlaceholders } from './table';

/** TypeORM shares one SQLite connection, so a read would otherwise land inside another's transaction. */
const ON_SQLITE: ShareRules = { slots: 1, share: 1 };
const ON_POSTGRES: ShareRules = { slots: 5, share: 3, patienceMs: 15_000 };
/** Projectors and jobs, which each ask for one connection at a time. No workspace has this name. */
const UPKEEP = '';

/** Once the indexes are large, SQLite's default would keep 16 MB for each connection, which the system caches anyway. */
export async function limitCache(source: DataSource): Promise<void> {
  if (source.options.type !== 'postgres') await source.query('PRAGMA cache_size = -4000');
}

/** A connection to the views' database, whatever tables it holds. */
export class Queries {
  constructor(
    protected readonly source: DataSource,
    private readonly shares: Shares = new Shares(
      source.options.type === 'postgres' ? ON_POSTGRES : ON_SQLITE,
    ),
    private readonly party: string = UPKEEP,
  ) {}

  /** For one workspace's searches, which alternate with those of others. */
  shareOf(workspace: string): Queries {
    return new Queries(this.source, this.shares, workspace);
  }

  get isPostgres(): boolean {
    return this.source.options.type === 'postgres';
  }

  read<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return this.withConnection(() => work(this.source.manager));
  }

  /** Plain SQL, with `?` for each value, where TypeORM's builder would cost more than the query. */
  query<Row>(sql: string, values: unknown[]): Promise<Row[]> {
    const text = withPlaceholders(sql, this.isPostgres);
    return this.withConnection(async () => {
      const runner = this.source.createQueryRunner();
      try {
        return (await runner.query(text, values, true)).records as Row[];
      } finally {
        await runner.release();
      }
    });
  }

  /** A condition that a column is in a list of whole numbers, given as one JSON value. */
  among(column: string): string {
    return among(column, this.isPostgres);
  }

  /** A condition that a text holds the one given as a value, in which no character is special. */
  holding(text: string): string {
    return `${this.isPostgres ? 'strpos' : 'instr'}(${text}, ?) > 0`;
  }

  transaction<T>(work: (manager: EntityManager) => Promise<T>): Promise<T> {
    return this.withConnection(() => this.source.transaction(work));
  }

  async close(): Promise<void> {
    await (this.isPostgres ? this.source.destroy() : this.withConnection(() => this.source.destroy()));
  }

  protected withConnection<T>(work: () => Promise<T>): Promise<T> {
    return this.shares.run(this.party, work);
  }
}
