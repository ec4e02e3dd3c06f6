// For each proposal: digests of its words, its session's id and its person. `word-index.ts` inverts them.
import { hash } from 'node:crypto';
import type { LedgerEvent } from '@docket/events';
import { foldText } from './search-text';
import { defineTable, deleteRows, insertRows, rowsAmong, type PlacedRow, type View } from './table';
import { indexWords, WORDS_TABLE } from './word-index';
import { indexedPartsOf } from './words';

const TOKEN_CHARACTERS = 12;

/** `folded` is a session's id or a person, where folding changes it. */
type TokenKind = 'part' | 'session' | 'person' | 'folded' | 'too-large';

interface WordsRow extends PlacedRow {
  /** Parted by spaces. */
  tokens: string;
}

const words = defineTable<WordsRow>({
  name: WORDS_TABLE,
  columns: { workspace: 'text', position: 'bigint', tokens: 'text' },
});

/** No two workspaces have a token in common, so they can share one index. */
export function tokenOf(workspace: string, kind: TokenKind, text: string = ''): string {
  return hash('sha256', `${workspace}\n${kind}\n${text}`, 'hex').slice(0, TOKEN_CHARACTERS);
}

export const wordsView: View<WordsRow> = {
  table: words,
  rows: rowsOf,
  async amend(manager, workspace, events) {
    const positions = events.flatMap(({ type, position }) => (type === 'ProposalSubmitted' ? position : []));
    await indexWords(manager, workspace, positions);
  },
  async purge(manager, workspace, events) {
    const erased = events.map(({ position }) => position);
    // The projector may not have reached them all.
    const positions = (await rowsAmong(manager, words, workspace, 'position', erased)).map(
      (row) => row.position,
    );
    await deleteRows(manager, words, workspace, positions);
    const projected = events.filter(({ position }) => positions.includes(position));
    await insertRows(manager, words, rowsOf(workspace, projected));
    await indexWords(manager, workspace, positions);
  },
};

function rowsOf(workspace: string, events: LedgerEvent[]): WordsRow[] {
  const known = new Map<string, string>();
  const tokenOfPart = (part: string): string => {
    let token = known.get(part);
    if (token === undefined) known.set(part, (token = tokenOf(workspace, 'part', part)));
    return token;
  };
  return events
    .filter((event) => event.type === 'ProposalSubmitted')
    .map((event) => {
      const parts = indexedPartsOf(event);
      const tokens = new Set(parts ? Array.from(parts, tokenOfPart) : [tokenOf(workspace, 'too-large')]);
      const { session, onBehalfOf: person } = event.content;
      for (const [kind, name] of [
        ['session', session],
        ['person', person],
      ] as const) {
        if (name === undefined) continue;
        tokens.add(tokenOf(workspace, kind, name));
        if (foldText(name) !== name) tokens.add(tokenOf(workspace, 'folded', foldText(name)));
      }
      return { workspace, position: event.position, tokens: [...tokens].join(' ') };
    });
}
