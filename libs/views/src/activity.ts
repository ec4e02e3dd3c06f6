// The index of acts of governance. It holds nothing of a decision, so its size does not follow theirs, and no content.
import { hash } from 'node:crypto';
import { isInput, KERNEL_ACTOR, SERVER_ACTOR, type ActKind, type LedgerEvent } from '@docket/events';
import { In } from 'typeorm';
import { BULK_TYPES, filingOf } from './acts';
import type { Queries } from './queries';
import { defineTable, insertRows, type PlacedRow, type View } from './table';
import type { Search } from './walk';

/** Every act is filed under this subject too. */
const ANY_SUBJECT = '';
/** Summaries of reads go under this one instead, so that a list of the other acts never has to step over them. */
const READS = '$reads';
/** Fewer like acts of one command are listed one by one. */
const LEAST_BATCH = 10;
const PAGE_ROWS = 128;

interface ActRow extends PlacedRow {
  subject: string;
  /** The position again, as in the terms. */
  sought: number;
  kind: ActKind;
  type: string;
  actor: string;
  /** Shared by the acts of one type on this subject that one command recorded. */
  batch: string | null;
}

export interface ActFilter extends Pick<Search, 'workspace' | 'from' | 'to'> {
  subject?: string;
  /** `$server` stands for the kernel too. */
  actor?: string;
  kinds?: readonly ActKind[];
  types?: readonly string[];
  batch?: string;
}

export type ActSearch = ActFilter & Search;

/** One act, or a batch of them by the first that the search met. */
export interface ActEntry {
  position: number;
  batch?: { count: number; first: number; last: number };
}

const acts = defineTable<ActRow>({
  name: 'view_acts',
  columns: {
    workspace: 'text',
    subject: 'text',
    sought: 'bigint',
    position: 'bigint',
    kind: 'text',
    type: 'text',
    actor: 'text',
    batch: 'text?',
  },
  key: ['workspace', 'subject', 'sought'],
  indexed: ['position', 'batch'],
});

export const actsView: View<ActRow> = {
  table: acts,
  rows: (workspace, events) =>
    events.flatMap((event) => {
      const filing = filingOf(event);
      if (!filing) return [];
      const [kind, ...subjects] = filing;
      return [...new Set([kind === 'READ' ? READS : ANY_SUBJECT, ...subjects])].map((subject) =>
        rowOf(workspace, event, kind, subject),
      );
    }),
  /** The end of a grant names only its id, and concerns the same holder and tree as its issue. */
  async amend(manager, workspace, events) {
    const ends = new Map(
      events.flatMap((event) => (event.type === 'GrantEnded' ? [[event.data.grant, event]] : [])),
    );
    if (ends.size === 0) return;
    const issues = await manager.findBy(acts, { workspace, position: In([...ends.keys()].map(String)) });
    const rows = issues
      .filter(({ subject }) => subject !== ANY_SUBJECT && !isOneGrant(subject))
      .map(({ position, kind, subject }) =>
        rowOf(workspace, ends.get(Number(position)) as LedgerEvent, kind, subject),
      );
    await insertRows(manager, acts, rows);
  },
};

function rowOf(workspace: string, event: LedgerEvent, kind: ActKind, subject: string): ActRow {
  const { position, time, type } = event;
  const actor = event.actor === KERNEL_ACTOR ? SERVER_ACTOR : event.actor;
  const command = event.cause ?? (isInput(event) ? (event.data.change ?? event.data.requestKey) : undefined);
  const batch =
    (BULK_TYPES as readonly string[]).includes(type) && !isOneGrant(subject)
      ? hash('sha256', JSON.stringify([subject, type, actor, time, command]), 'base64url').slice(0, 16)
      : null;
  return { workspace, subject, sought: position, position, kind, type, actor, batch };
}

function isOneGrant(subject: string): boolean {
  return subject.startsWith('grant:');
}

export function searchActs(
  database: Queries,
  search: ActSearch,
  skippedBatches: string[] = [],
): Promise<Pick<ActRow, 'position' | 'batch'>[]> {
  const [where, values] = conditionOf(search);
  const skip =
    skippedBatches.length > 0 ? `AND (batch IS NULL OR batch NOT IN (${marks(skippedBatches)}))` : '';
  return database.query(
    `SELECT sought AS position, batch FROM view_acts WHERE ${where} ${skip}
     ORDER BY sought ${search.newestFirst ? 'DESC' : 'ASC'} LIMIT ?`,
    [...values, ...skippedBatches, search.limit],
  );
}

/** The positions of all that match, in pages. */
export async function* matchingActs(
  database: Queries,
  search: Omit<ActSearch, 'limit'>,
): AsyncGenerator<number[]> {
  for (const rest = { ...search, limit: PAGE_ROWS }; ;) {
    const positions = (await searchActs(database, rest)).map(({ position }) => position);
    yield positions;
    if (positions.length < PAGE_ROWS) return;
    moveOn(rest, positions.at(-1) as number);
  }
}

export async function countActs(database: Queries, filter: ActFilter): Promise<number> {
  const [where, values] = conditionOf(filter);
  const [row] = await database.query<{ count: number }>(
    `SELECT COUNT(*) AS count FROM view_acts WHERE ${where}`,
    values,
  );
  return Number(row?.count);
}

/** As `searchActs`, with each large batch as one entry. Its acts share all that a filter can ask, so none splits it. */
export async function searchActEntries(database: Queries, search: ActSearch): Promise<ActEntry[]> {
  const entries: ActEntry[] = [];
  const skipped: string[] = [];
  for (const rest = { ...search }; entries.length < search.limit;) {
    const rows = await searchActs(database, rest, skipped);
    const large = await largeBatches(
      database,
      search.workspace,
      rows.flatMap(({ batch }) => batch ?? []),
    );
    for (const { position, batch: name } of rows) {
      const batch = name === null ? undefined : large.get(name);
      // A page that begins within a batch has had it on an earlier page.
      if (!batch || position === (search.newestFirst ? batch.last : batch.first))
        entries.push({ position, batch });
    }
    skipped.push(...large.keys());
    const last = rows.at(-1);
    if (!last || rows.length < search.limit) break;
    moveOn(rest, last.position);
  }
  return entries.slice(0, search.limit);
}

function moveOn(search: ActSearch, past: number): void {
  if (search.newestFirst) search.to = past;
  else search.from = past + 1;
}

async function largeBatches(
  database: Queries,
  workspace: string,
  met: string[],
): Promise<Map<string, ActEntry['batch']>> {
  const names = [...new Set(met)];
  if (names.length === 0) return new Map();
  const rows = await database.query<{ batch: string; count: number; first: number; last: number }>(
    `SELECT batch, COUNT(*) AS count, MIN(position) AS first, MAX(position) AS last FROM view_acts
     WHERE workspace = ? AND batch IN (${marks(names)}) GROUP BY batch HAVING COUNT(*) >= ${LEAST_BATCH}`,
    [workspace, ...names],
  );
  return new Map(rows.map(({ batch, count, first, last }) => [batch, { count: Number(count), first, last }]));
}

function conditionOf(filter: ActFilter): [sql: string, values: unknown[]] {
  const { workspace, from, to, subject, actor, batch, kinds, types } = filter;
  const lists = Object.entries({
    subject: subject === undefined ? subjectsFor(kinds) : [subject],
    actor: actor === undefined ? undefined : [actor],
    batch: batch === undefined ? undefined : [batch],
    kind: kinds,
    type: types,
  }).flatMap(([column, list]) => (list ? [{ column, list }] : []));
  return [
    ['workspace = ? AND sought >= ? AND sought < ?']
      .concat(
        lists.map(({ column, list }) => (list.length === 0 ? '1 = 0' : `${column} IN (${marks(list)})`)),
      )
      .join(' AND '),
    [workspace, from, to, ...lists.flatMap(({ list }) => list)],
  ];
}

function subjectsFor(kinds: ActFilter['kinds']): string[] {
  return kinds ? [...new Set(kinds.map((kind) => (kind === 'READ' ? READS : ANY_SUBJECT)))] : [ANY_SUBJECT];
}

function marks(values: readonly unknown[]): string {
  return values.map(() => '?').join(', ');
}
