// Counts the matches of a search. A few are found by their index, and many are counted by the database, in slices.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { proposals, type ProposalRow } from './proposal-rows';
import { conditionsOf, rowsMeeting, type ProposalSearch, type Sql } from './proposal-search';
import type { Queries } from './queries';
import { SCAN_POSITIONS } from './stride';

/** Once this many rows have been fetched, and they lie closer than `SPARSE` positions apart, a scan is quicker. */
const ROWS_BEFORE_SCAN = 512;
const SPARSE = 64;

export interface ProposalTally {
  total: number;
  drills: number;
  /** Without drills. */
  shadow: number;
  /** Among those in `shadow`. */
  wouldWait: number;
}

export function tallyOf(rows: ProposalRow[]): ProposalTally {
  const shadow = rows.filter((row) => row.shadow !== null && row.drill === null);
  return {
    total: rows.length,
    drills: rows.filter(({ drill }) => drill !== null).length,
    shadow: shadow.length,
    wouldWait: shadow.filter((row) => row.would_wait !== null).length,
  };
}

/** In parts that add up to the whole, each of which took little time. */
export async function* proposalTallies(
  database: Queries,
  asked: ProposalSearch,
): AsyncGenerator<ProposalTally> {
  const search = { ...asked, newestFirst: false, limit: Infinity };
  const conditions = await conditionsOf(database, search);
  const tests = conditions.flatMap(({ sql }) => sql ?? []);
  let found = 0;
  for await (const rows of rowsMeeting(database, conditions, search)) {
    yield tallyOf(rows);
    found += rows.length;
    const from = (rows.at(-1)?.position ?? Infinity) + 1;
    const isCommon = found >= ROWS_BEFORE_SCAN && from - search.from < found * SPARSE;
    if (isCommon && tests.length === conditions.length)
      return yield* scan(database, tests, { ...search, from });
  }
}

async function* scan(
  database: Queries,
  tests: Sql[],
  { workspace, from, to }: ProposalSearch,
): AsyncGenerator<ProposalTally, void> {
  const sql = `
    SELECT COUNT(*) AS total, COUNT(drill) AS drills,
      COUNT(shadow) FILTER (WHERE drill IS NULL) AS shadow,
      COUNT(would_wait) FILTER (WHERE drill IS NULL) AS "wouldWait"
    FROM ${proposals.options.name}
    WHERE workspace = ? AND position >= ? AND position < ? ${tests.map(({ text }) => `AND (${text})`).join(' ')}`;
  const values = tests.flatMap((test) => test.values);
  for (let at = from; at < to; at += SCAN_POSITIONS) {
    yield* await database.query<ProposalTally>(sql, [
      workspace,
      at,
      Math.min(to, at + SCAN_POSITIONS),
      ...values,
    ]);
    await yieldToOthers();
  }
}
