// From a token to the proposals that have it, in order. A trigger takes out whatever leaves the table of words.
// SQLite has FTS5, which writes in runs where a B-tree would write a page for each new word. PostgreSQL buffers its
// pages, and its GIN could not give the first few matches of a common word without reading them all.
import type { EntityManager } from 'typeorm';
import type { Queries } from './queries';
import type { Source } from './stride';
import { among, isOnPostgres, runSql } from './table';
import { BLOCK } from './terms';

export const WORDS_TABLE = 'view_words';
export const WORD_INDEX = 'view_word_index';

/** A row for each token and block of positions, with a bit for each position. */
const blocksOf = (rows: string): string =>
  `SELECT ('x' || token)::bit(48)::bigint AS token, position - position % ${BLOCK} AS position,
     bit_or(1::bigint << (position % ${BLOCK})::int) AS bits
   FROM ${rows}, unnest(string_to_array(tokens, ' ')) AS token GROUP BY 1, 2`;

export const WORD_INDEX_SCHEMA = {
  sqlite: [
    `CREATE VIRTUAL TABLE ${WORD_INDEX} USING fts5(tokens, content='', detail=none, columnsize=0, tokenize=ascii)`,
    // Otherwise a deleted token stays in the file until its run is merged.
    `INSERT INTO ${WORD_INDEX} (${WORD_INDEX}, rank) VALUES ('secure-delete', 1)`,
    `CREATE TRIGGER view_words_deleted AFTER DELETE ON ${WORDS_TABLE} BEGIN
       INSERT INTO ${WORD_INDEX} (${WORD_INDEX}, rowid, tokens) VALUES ('delete', old.position, old.tokens);
     END`,
  ],
  postgres: [
    `CREATE TABLE ${WORD_INDEX} (token bigint, position bigint, bits bigint NOT NULL, PRIMARY KEY (token, position))`,
    // The planner's samples would keep the digests of erased words.
    `ALTER TABLE ${WORD_INDEX} ALTER token SET STATISTICS 0`,
    `ALTER TABLE ${WORDS_TABLE} ALTER tokens SET STATISTICS 0`,
    `CREATE OR REPLACE FUNCTION view_words_deleted() RETURNS trigger LANGUAGE plpgsql AS $$
     DECLARE gone record;
     BEGIN
       FOR gone IN ${blocksOf('deleted')} LOOP
         DELETE FROM ${WORD_INDEX} WHERE token = gone.token AND position = gone.position AND bits & ~gone.bits = 0;
         IF NOT FOUND THEN
           UPDATE ${WORD_INDEX} SET bits = bits & ~gone.bits WHERE token = gone.token AND position = gone.position;
         END IF;
       END LOOP;
       RETURN NULL;
     END $$`,
    `CREATE TRIGGER view_words_deleted AFTER DELETE ON ${WORDS_TABLE} REFERENCING OLD TABLE AS deleted
     FOR EACH STATEMENT EXECUTE FUNCTION view_words_deleted()`,
  ],
};

/** For rows that were just added to the table of words. One statement for all, since FTS5 ends a run with each. */
export async function indexWords(
  manager: EntityManager,
  workspace: string,
  positions: number[],
): Promise<void> {
  if (positions.length === 0) return;
  const isPostgres = isOnPostgres(manager);
  const added = `SELECT position, tokens FROM ${WORDS_TABLE} WHERE workspace = ? AND ${among('position', isPostgres)}`;
  const sql = isPostgres
    ? `INSERT INTO ${WORD_INDEX} ${blocksOf(`(${added}) AS added`)}
       ON CONFLICT (token, position) DO UPDATE SET bits = ${WORD_INDEX}.bits | excluded.bits`
    : `INSERT INTO ${WORD_INDEX} (rowid, tokens) ${added} ORDER BY position`;
  await runSql(manager, sql, [workspace, JSON.stringify(positions)]);
}

export function listedUnder({ isPostgres }: Queries, token: string): Source {
  return isPostgres
    ? {
        table: WORD_INDEX,
        condition: 'token = ?',
        values: [parseInt(token, 16)],
        block: BLOCK,
        isShared: true,
      }
    : {
        table: `(SELECT rowid AS position, ${WORD_INDEX} AS sought FROM ${WORD_INDEX})`,
        condition: 'sought MATCH ?',
        values: [`"${token}"`],
        isShared: true,
      };
}
