// Finds proposals by their words, their session's id or their person.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { skimEvent } from '@docket/events';
import type { History } from '@docket/ledger';
import { joined, type Condition, type Sql } from './condition';
import { proposals, type ProposalRow } from './proposal-rows';
import type { Queries } from './queries';
import { foldWhole, SEARCHED_LENGTH } from './search-text';
import type { PlacedRow } from './table';
import type { Clause } from './walk';
import { listedUnder, WORDS_TABLE } from './word-index';
import { tokenOf } from './word-rows';
import { holdsWord, isOnePart, partsOf, wordedTextOf } from './words';

/** So many parts narrow a search enough. The rest are checked on what those find. */
const MAX_INDEXED_PARTS = 8;

/** A proposal matches if it has all the words of any one list. */
export interface SoughtWords {
  lists: string[][];
  /** For what the index cannot settle. */
  history: Pick<History, 'inParts' | 'readAt'>;
}

type WordCondition = Condition & Required<Pick<Condition, 'keep' | 'sql'>>;

/** Exactly any of these. */
export function naming(
  database: Queries,
  workspace: string,
  kinds: ('session' | 'person' | 'folded')[],
  names: string[],
): WordCondition {
  const tokens = kinds.flatMap((kind) => names.map((name) => tokenOf(workspace, kind, name)));
  const sql = havingAnyList(
    database,
    tokens.map((token) => [token]),
  );
  return {
    clauses: [tokens.map((token) => listedUnder(database, token))],
    sql,
    keep: (rows) => keepWhere(database, rows, sql),
  };
}

export function worded(database: Queries, workspace: string, { lists, history }: SoughtWords): WordCondition {
  const tokensOf = (words: string[]): string[] =>
    rarestParts(words).map((part) => tokenOf(workspace, 'part', part));
  const possible = lists.length === 0 ? [] : [...lists.map(tokensOf), [tokenOf(workspace, 'too-large')]];
  const settled = lists.filter((words) => words.length <= MAX_INDEXED_PARTS && words.every(isOnePart));
  const [sql, perhaps] = [havingAnyList(database, settled.map(tokensOf)), havingAnyList(database, possible)];
  const isIn = (text: string): boolean => lists.some((words) => words.every((word) => holdsWord(text, word)));
  // A match has every token of some list, and so the first of some list, and the second of some list, and so on.
  const clauseAt = (index: number): Clause =>
    possible.map((tokens) => listedUnder(database, tokens[index % tokens.length] as string));
  return {
    clauses: Array.from({ length: Math.max(1, ...possible.map(({ length }) => length)) }, (_, index) =>
      clauseAt(index),
    ),
    sql,
    perhaps,
    async keep(rows) {
      const sure = settled.length === 0 ? [] : await keepWhere(database, rows, sql);
      const found = new Set([...sure, ...rows.filter((row) => isIn(wholeNamesIn(row)))].map(positionOf));
      const unsure = await keepWhere(
        database,
        rows.filter(({ position }) => !found.has(position)),
        perhaps,
      );
      for (const part of await history.inParts(unsure.map(positionOf))) {
        for (const event of (await history.readAt(part)).map(skimEvent))
          if (event.type === 'ProposalSubmitted' && isIn(foldWhole(wordedTextOf(event))))
            found.add(event.position);
        await yieldToOthers();
      }
      return rows.filter(({ position }) => found.has(position));
    },
  };
}

/** A guess: those with a digit first, and then the longest. */
function rarestParts(words: string[]): string[] {
  const rarity = (part: string): number => part.length + (/\d/.test(part) ? 8 : 0);
  return [...new Set(words.flatMap(partsOf))]
    .sort((a, b) => rarity(b) - rarity(a))
    .slice(0, MAX_INDEXED_PARTS);
}

/** Its tool or tree and its reference, which come after its agent. Nothing if they may have been cut short. */
function wholeNamesIn({ search_text }: ProposalRow): string {
  return search_text.length < SEARCHED_LENGTH ? search_text.slice(search_text.indexOf('\n')) : '';
}

/** A condition on a proposal's row: that it has all the tokens of any one list. */
function havingAnyList(database: Queries, lists: string[][]): Sql {
  const having = (token: string): Sql => ({ text: database.holding('tokens'), values: [token] });
  const { text, values } = joined(
    'OR',
    lists.map((tokens) => joined('AND', tokens.map(having))),
  );
  const { name } = proposals.options;
  // With EXISTS, a planner might go through all the words once, in place of one look for each row.
  return {
    text: `(SELECT ${text} FROM ${WORDS_TABLE} AS own WHERE own.workspace = ${name}.workspace AND own.position = ${name}.position)`,
    values,
  };
}

async function keepWhere(
  database: Queries,
  rows: ProposalRow[],
  { text, values }: Sql,
): Promise<ProposalRow[]> {
  if (!rows[0]) return [];
  const kept = await database.query<PlacedRow>(
    `SELECT position FROM ${proposals.options.name} WHERE workspace = ? AND ${database.among('position')} AND ${text}`,
    [rows[0].workspace, JSON.stringify(rows.map(positionOf)), ...values],
  );
  const positions = new Set(kept.map(positionOf));
  return rows.filter(({ position }) => positions.has(position));
}

function positionOf({ position }: PlacedRow): number {
  return position;
}
