// Finds proposals by their words, their session's id or their person.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { skimEvent } from '@docket/events';
import type { History } from '@docket/ledger';
import type { ProposalRow } from './proposal-rows';
import type { Queries } from './queries';
import { foldWhole, SEARCHED_LENGTH } from './search-text';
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

/** A condition that a proposal's own row does not settle. */
export interface WordCondition {
  clauses: Clause[];
  keep: (rows: ProposalRow[]) => Promise<ProposalRow[]>;
}

/** Exactly any of these. */
export function naming(
  database: Queries,
  workspace: string,
  kinds: ('session' | 'person' | 'folded')[],
  names: string[],
): WordCondition {
  const tokens = kinds.flatMap((kind) => names.map((name) => tokenOf(workspace, kind, name)));
  const lists = tokens.map((token) => [token]);
  return {
    clauses: [tokens.map((token) => listedUnder(database, token))],
    async keep(rows) {
      const held = await listsHeld(database, workspace, rows, lists);
      return rows.filter(({ position }) => held.get(position)?.includes(true));
    },
  };
}

export function worded(database: Queries, workspace: string, { lists, history }: SoughtWords): WordCondition {
  if (lists.length === 0) return { clauses: [[]], keep: () => Promise.resolve([]) };
  const tooLarge = tokenOf(workspace, 'too-large');
  const tokenLists = lists.map((words) => rarestParts(words).map((part) => tokenOf(workspace, 'part', part)));
  const isSettled = lists.map(
    (words) => words.length <= MAX_INDEXED_PARTS && words.every((word) => isOnePart(word)),
  );
  const isIn = (text: string): boolean => lists.some((words) => words.every((word) => holdsWord(text, word)));
  return {
    clauses: Array.from({ length: Math.max(...tokenLists.map(({ length }) => length)) }, (_, index) =>
      [...new Set([...tokenLists.map((tokens) => tokens[index % tokens.length] as string), tooLarge])].map(
        (token) => listedUnder(database, token),
      ),
    ),
    async keep(rows) {
      const held = await listsHeld(database, workspace, rows, [...tokenLists, [tooLarge]]);
      const [found, unsettled] = [new Set<number>(), [] as number[]];
      for (const { position, search_text } of rows) {
        const holds = held.get(position) ?? [];
        if (!holds.includes(true)) continue;
        // After its agent come its tool or tree and its reference, of which the last word may have been cut short.
        const names =
          search_text.length < SEARCHED_LENGTH ? search_text.slice(search_text.indexOf('\n')) : '';
        if (isSettled.some((settled, index) => settled && holds[index]) || isIn(names)) found.add(position);
        else unsettled.push(position);
      }
      for (const part of await history.inParts(unsettled)) {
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

/** By position: for each list, whether the proposal has all of its tokens. */
async function listsHeld(
  database: Queries,
  workspace: string,
  rows: ProposalRow[],
  lists: string[][],
): Promise<Map<number, boolean[]>> {
  if (rows.length === 0 || lists.length === 0) return new Map();
  const tests = lists.map(
    (tokens, index) => `(${tokens.map(() => database.holding('tokens')).join(' AND ')}) AS list${index}`,
  );
  const found = await database.query<{ position: number } & Record<string, unknown>>(
    `SELECT position, ${tests.join(', ')} FROM ${WORDS_TABLE} WHERE workspace = ? AND ${database.among('position')}`,
    [...lists.flat(), workspace, JSON.stringify(rows.map(({ position }) => position))],
  );
  return new Map(found.map((row) => [row.position, lists.map((_, index) => Boolean(row[`list${index}`]))]));
}
