import {
  DocketError,
  type At,
  type DocketClient,
  type FrozenTree,
  type TreeRevision,
  type TreeView,
} from '@docket/client';
import { editsBetween, formatPointer, type Json } from '@docket/json';
import { connect } from '../connect';
import { describeTreeChanges, oneLine, TREE_CHANGES, who } from '../histories/describe';
import { readLimit, readMoment, readPlace, showMoment } from '../histories/flags';
import { count, report, type ReportFlags } from '../output';
import { firstItems, PAGE_INFO, type Page } from '../pages';
import { showTime } from '../times';

export interface GetFlags extends ReportFlags {
  at?: string;
}

export interface HistoryFlags extends ReportFlags {
  limit?: string;
}

export interface DiffFlags extends HistoryFlags {
  from: string;
  to?: string;
}

const DEFAULT_LIMITS = { history: 20, diff: 200 };
/** Each revision may hold a hundred changes, which count toward the cost of a query. */
const HISTORY_PAGE = 20;

const LIST = '{ treeNames frozenTrees { name freeze { position frozenAt frozenBy frozenByName reason } } }';
const GET = `query ($tree: ID!, $path: String, $at: At) {
  tree(name: $tree, path: $path, at: $at) { name version exists value frozen }
}`;
const HISTORY = `query ($tree: ID!, $path: String, $first: Int, $after: String) {
  treeHistory(tree: $tree, path: $path, first: $first, after: $after) {
    nodes { position time kind changedBy changedByName proposal { id } reason path ${TREE_CHANGES} }
    ${PAGE_INFO}
  }
}`;

export async function list(flags: ReportFlags): Promise<void> {
  const { treeNames, frozenTrees } = await connect().request<{
    treeNames: string[];
    frozenTrees: FrozenTree[];
  }>(LIST);
  const freezes = new Map(frozenTrees.map(({ name, freeze }) => [name, freeze]));
  const trees = treeNames.map((name) => ({ name, freeze: freezes.get(name) ?? null }));
  const describe = ({ name, freeze }: (typeof trees)[number]): string =>
    freeze
      ? oneLine(
          `${name}  frozen by ${who(freeze.frozenBy, freeze.frozenByName)} on ${showTime(freeze.frozenAt)}${because(freeze)}`,
        )
      : name;
  report(flags, { trees }, () => (trees.length === 0 ? ['No trees.'] : trees.map(describe)));
}

export async function get(place: string, flags: GetFlags): Promise<void> {
  const at = readMoment('--at', flags.at, 'end');
  const view = await read(connect(), place, at);
  if (!view) throw noTree(place, at);
  if (!view.exists) throw nothingAt(place, at);
  report(flags, view, () => [JSON.stringify(view.value, null, 2)]);
}

export async function history(place: string, flags: HistoryFlags): Promise<void> {
  const [{ tree, path }, client] = [readPlace(place), connect()];
  const limit = readLimit('--limit', flags.limit, DEFAULT_LIMITS.history);
  const { items: revisions, hasMore } = await firstItems(limit, async ({ first, after }) => {
    const variables = { tree, path, first: Math.min(first, HISTORY_PAGE), after };
    return (await client.request<{ treeHistory: Page<TreeRevision> }>(HISTORY, variables)).treeHistory;
  });
  report(flags, { revisions, hasMore }, () =>
    revisions.length === 0
      ? [`There has never been a value at ${oneLine(place)}.`]
      : [
          ...revisions.flatMap((revision) => ['', ...describeRevision(revision)]).slice(1),
          ...(hasMore ? ['', 'There are earlier changes: raise --limit.'] : []),
        ],
  );
}

export async function diff(place: string, flags: DiffFlags): Promise<void> {
  const [from, to] = [readMoment('--from', flags.from, 'start'), readMoment('--to', flags.to, 'end')];
  const [limit, client] = [readLimit('--limit', flags.limit, DEFAULT_LIMITS.diff), connect()];
  const [before, after] = [await read(client, place, from), await read(client, place, to)];
  if (!before && !after) throw noTree(place, to);
  // A mistyped place must not pass for one that has stayed the same.
  if (!before?.exists && !after?.exists) throw nothingAt(place, to);
  const valueOf = (view: TreeView | null): Json | undefined =>
    view?.exists ? (view.value as Json) : undefined;
  const side = (value: Json | undefined): { exists: boolean; value: Json; tooLarge: false } => ({
    exists: value !== undefined,
    value: value ?? null,
    tooLarge: false,
  });
  const edits = editsBetween(valueOf(before), valueOf(after));
  const prefix = readPlace(place).path ?? '';
  const changes = edits.slice(0, limit).map((edit) => ({
    path: prefix + formatPointer(edit.path),
    before: side(edit.before),
    after: side(edit.after),
  }));
  const difference = { changes, changeCount: edits.length };
  report(
    flags,
    { fromVersion: before?.version ?? null, toVersion: after?.version ?? null, ...difference },
    () => [
      `${count(edits.length, 'difference')} between ${oneLine(place)} ${showMoment(from)} and ${showMoment(to)}.`,
      ...describeTreeChanges(difference).map(indented),
    ],
  );
}

export function indented(line: string): string {
  return `  ${oneLine(line)}`;
}

async function read(client: DocketClient, place: string, at: At | undefined): Promise<TreeView | null> {
  return (await client.request<{ tree: TreeView | null }>(GET, { ...readPlace(place), at })).tree;
}

function describeRevision(revision: TreeRevision): string[] {
  const { position, time, kind, changedBy, changedByName, proposal } = revision;
  const how = {
    PROPOSAL: `proposal ${proposal?.id}`,
    RESTART: 'a clean restart',
    TREE_CREATED: 'created the tree',
    REVERT: 'a revert',
    REPAIR: 'a repair',
    MOVE: 'a move',
  };
  return [
    oneLine(
      `${position}  ${showTime(time)}  ${who(changedBy, changedByName)}, ${how[kind]}${because(revision)}`,
    ),
    ...describeTreeChanges(revision).map(indented),
  ];
}

function because({ reason }: { reason?: string | null }): string {
  return reason ? `: ${reason}` : '';
}

function noTree(place: string, at: At | undefined): DocketError {
  const name = JSON.stringify(readPlace(place).tree);
  return new DocketError(
    'NOT_FOUND',
    `There is no tree ${name} that you may read${at ? `, ${showMoment(at)}` : ''}.`,
  );
}

function nothingAt(place: string, at: At | undefined): DocketError {
  return new DocketError(
    'NOT_FOUND',
    `There is nothing at ${oneLine(place)} that you may read${at ? `, ${showMoment(at)}` : ''}.`,
  );
}
