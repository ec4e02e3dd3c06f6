import type { AccessRow as RowView, AccessRowConnection, AccessRowFilter } from '@docket/contract';
import { Refusal } from '@docket/events';
import { requireOpenReview, VanishedPaths, type WorkspaceState } from '@docket/kernel';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames, holderFilter } from '../../core/reading/known-names';
import { paced } from '../../core/reading/paced';
import { pageSize, startPosition, toPage, type PageArgs } from '../../core/reading/paging';
import { seesAllContent, type Caller } from '../../core/workspaces/caller';
import { readEnd, type Start } from './review-record';
import { RowReader, type RowFacts } from './row-facts';
import { RowHistory } from './row-history';
import { RowViews } from './row-view';

/** How many rows are taken from the state at one look, when it is not known how many the page will need. */
const ROWS_PER_LOOK = 500;

interface Look {
  found: { index: number; facts: RowFacts }[];
  version: number;
  size: number;
  time: string;
}

/** Gives the matching rows from an index on. */
type Looker = (from: number, limit: number) => Promise<Look>;

export async function listRows(
  caller: Caller,
  start: Start,
  where: AccessRowFilter,
  args: PageArgs,
): Promise<AccessRowConnection> {
  const size = pageSize(args, caller.workspace.limits);
  await checkNames(caller, holderFilter(where.holder ?? undefined));
  const look = lookerFor(caller, start, where);
  // Of the first look, so that any verdict that the reader was not shown comes after it.
  let version: number | undefined;
  const noting: Looker = async (...range) => {
    const seen = await look(...range);
    version ??= seen.version;
    return seen;
  };
  const rows = [];
  const limit = where.flagged ? ROWS_PER_LOOK : size + 1;
  for await (const row of paced(caller, viewsOf(caller, start, noting, startPosition(args), limit))) {
    if (where.flagged && row.view.flags.length === 0) continue;
    if (rows.push(row) > size) break;
  }
  const { nodes, pageInfo } = toPage(rows, size, ({ index }) => index);
  return { nodes: nodes.map(({ view }) => view), pageInfo, version: version ?? start.position };
}

export function everyRow(caller: Caller, start: Start): AsyncGenerator<{ view: RowView }> {
  return paced(caller, viewsOf(caller, start, lookerFor(caller, start, {}), 0, ROWS_PER_LOOK));
}

async function* viewsOf(
  caller: Caller,
  start: Start,
  look: Looker,
  firstIndex: number,
  limit: number,
): AsyncGenerator<{ index: number; view: RowView }> {
  for (let from = firstIndex, isLast = false; !isLast;) {
    const { found, size, time } = await look(from, limit);
    const views = new RowViews(caller, start, await RowHistory.upTo(caller.workspace, size), time);
    for (const { index, facts } of found) {
      yield { index, view: await views.of(facts) };
      from = index + 1;
    }
    isLast = found.length < limit;
  }
}

function lookerFor(caller: Caller, start: Start, where: AccessRowFilter): Looker {
  const { statuses, mine, holder } = withoutNulls(where);
  let ended: Promise<{ state: WorkspaceState; time: string }> | undefined;
  return async (from, limit) => {
    const lookAt = (state: WorkspaceState, time: string, isOpen: boolean): Look => {
      const review = requireOpenReview(state, start.position);
      const reader = new RowReader(state, time, review, caller.principal, isOpen);
      const found: Look['found'] = [];
      for (const [index, row] of review.rows().entries()) {
        if (index < from || (holder !== undefined && row.holder !== holder)) continue;
        if (statuses && !statuses.includes(reader.statuses.statusOf(row))) continue;
        if (mine && !reader.mayDecide(row)) continue;
        if (found.push({ index, facts: reader.factsOf(row) }) === limit) break;
      }
      return { found, version: review.version, size: state.size, time };
    };
    const present = await caller.workspace.ledger.read(
      (state, time) => state.accessReviews.get(start.position) && lookAt(state, time, true),
      caller.principal.id,
    );
    if (present) return present;
    const { state, time } = await (ended ??= stateAtEnd(caller, start));
    return lookAt(state, time, false);
  };
}

/** Just before the event that ended the review, and so after all that its closing took away. */
async function stateAtEnd(caller: Caller, start: Start): Promise<{ state: WorkspaceState; time: string }> {
  if (!seesAllContent(caller))
    throw new Refusal(
      'FORBIDDEN',
      `Access review ${start.position} is no longer open, so only operators and auditors read its rows.`,
    );
  const { ledger, pastReads } = caller.workspace;
  const { position, time } = (await readEnd(caller.workspace, start)).input;
  return pastReads.run(caller.principal.id, async () => {
    const bare = await ledger.history.stateAt(position);
    const resources = new Map(
      bare.grants.all().map((grant) => [grant.effect + grant.resource.split('/', 1)[0], grant]),
    );
    const trees = new Set([...resources.values()].flatMap((grant) => VanishedPaths.treesOf(bare, grant)));
    return { state: trees.size === 0 ? bare : await ledger.history.stateAt(position, [...trees]), time };
  });
}
