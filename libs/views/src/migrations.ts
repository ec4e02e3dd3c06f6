import { hash } from 'node:crypto';
import { Table, type EntitySchema, type MigrationInterface, type QueryRunner } from 'typeorm';
import { TABLES } from './views';
import { WORD_INDEX, WORD_INDEX_SCHEMA } from './word-index';

/** Raise this when the rows that an event makes change, and the tables do not. */
const PROJECTION_VERSION = 4;
const MIGRATIONS_TABLE = 'view_migrations';

const LAYOUT = JSON.stringify([PROJECTION_VERSION, TABLES.map(({ options }) => options), WORD_INDEX_SCHEMA]);

export const TABLE_NAMES = [...TABLES.map(({ options }) => options.name), WORD_INDEX];

/** Named after the layout, so that views of any other are dropped and then projected again. */
class ReplaceViews implements MigrationInterface {
  readonly name = `Views_${hash('sha256', LAYOUT).slice(0, 16)}_1798156800000`;

  async up(runner: QueryRunner): Promise<void> {
    await this.down(runner);
    await runner.query(`DELETE FROM ${MIGRATIONS_TABLE}`);
    const onPostgres = runner.connection.options.type === 'postgres';
    for (const entity of TABLES) await runner.createTable(tableOf(entity, onPostgres));
    for (const sql of WORD_INDEX_SCHEMA[onPostgres ? 'postgres' : 'sqlite']) await runner.query(sql);
    // The planner's samples of a column would keep erased text.
    if (onPostgres) await runner.query('ALTER TABLE view_proposals ALTER search_text SET STATISTICS 0');
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const name of TABLE_NAMES) await runner.query(`DROP TABLE IF EXISTS ${name}`);
  }
}

function tableOf({ options: { name, columns, indices = [] } }: EntitySchema, onPostgres: boolean): Table {
  return new Table({
    name,
    withoutRowid: true,
    columns: Object.entries(columns).map(([column, options]) => ({
      name: column,
      type: options?.type as string,
      isNullable: options?.nullable,
      isPrimary: options?.primary,
      collation: options?.type === 'text' && onPostgres ? 'C' : undefined,
    })),
    indices: indices.map((index) => ({ ...index, columnNames: index.columns as string[] })),
  });
}

export const VIEWS_SCHEMA = {
  migrationsTable: MIGRATIONS_TABLE,
  migrations: [ReplaceViews],
  entities: TABLES,
};
