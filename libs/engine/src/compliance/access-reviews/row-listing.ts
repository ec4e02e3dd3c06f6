import type { AccessRow as RowView, AccessRowConnection, AccessRowFilter } from '@docket/contract';
import { Refusal } from '@docket/events';
import { requireOpenReview, VanishedPaths, type WorkspaceState } from '@docket/kernel';
import { withoutNulls } from '../../core/reading/inputs';
import { paced } from '../../core/reading/paced';
import { pageSize, startPosition, toPage, type PageArgs } from '../../core/reading/paging';
import type { StateAtTime } from '../../core/reading/read-state';
import type { KeyUses } from '../../core/sign-in/key-uses';
import { seesAllContent, type Caller } from '../../core/workspaces/caller';
import { readEnd, type Start } from './review-record';
import { RowReader, type RowFacts } from './row-facts';
import { RowHistory } from './row-history';
import { RowViews } from './row-view';

/** How many rows are taken from the state at one look, when it is not known how many will be needed. */
const ROWS_PER_LOOK = 500;

interface Look {
  found: { index: number; facts: RowFacts }[];
  isOpen: boolean;
  size: number;
  time: string;
}

/** The rows of one review that match a filter, for one request. */
export class RowListing {
  /** At the first look, so that any verdict that the reader was not shown comes after it. */
  private version: number | undefined;
  private ended: Promise<StateAtTime> | undefined;

  constructor(
    private readonly caller: Caller,
    private readonly start: Start,
    private readonly keyUses: KeyUses,
    private readonly where: AccessRowFilter = {},
  ) {}

  async page(args: PageArgs): Promise<AccessRowConnection> {
    const size = pageSize(args, this.caller.workspace.limits);
    const { flagged } = this.where;
    const rows = [];
    for await (const row of this.rows(startPosition(args), flagged ? ROWS_PER_LOOK : size + 1)) {
      if (flagged && row.view.flags.length === 0) continue;
      if (rows.push(row) > size) break;
    }
    const { nodes, pageInfo } = toPage(rows, size, ({ index }) => index);
    return { nodes: nodes.map(({ view }) => view), pageInfo, version: this.version ?? this.start.position };
  }

  rows(firstIndex = 0, perLook = ROWS_PER_LOOK): AsyncGenerator<{ index: number; view: RowView }> {
    return paced(this.caller, this.viewsFrom(firstIndex, perLook));
  }

  private async *viewsFrom(
    firstIndex: number,
    perLook: number,
  ): AsyncGenerator<{ index: number; view: RowView }> {
    const { caller, start } = this;
    for (let from = firstIndex, isLast = false; !isLast;) {
      const { found, isOpen, size, time } = await this.look(from, perLook);
      const holders = found.flatMap(({ facts: { row } }) => (row.kind === 'ROLE' ? row.holder : []));
      // Rows can be judged without it.
      const uses =
        isOpen && holders.length > 0
          ? await this.keyUses.read(caller.workspace, holders).catch(() => undefined)
          : undefined;
      const views = new RowViews(caller, start, await RowHistory.upTo(caller.workspace, size), time, uses);
      let at = 0;
      for await (const view of views.of(found.map(({ facts }) => facts))) {
        const { index } = found[at++] as Look['found'][number];
        yield { index, view };
        from = index + 1;
      }
      isLast = found.length < perLook;
    }
  }

  private async look(from: number, limit: number): Promise<Look> {
    const { caller, start } = this;
    const { statuses, mine, holder } = withoutNulls(this.where);
    const lookAt = ({ state, time }: StateAtTime, isOpen: boolean): Look => {
      const review = requireOpenReview(state, start.position);
      const reader = new RowReader(state, time, review, caller.principal, isOpen);
      const found: Look['found'] = [];
      for (const [index, row] of review.rows().entries()) {
        if (index < from || (holder !== undefined && row.holder !== holder)) continue;
        if (statuses && !statuses.includes(reader.statuses.statusOf(row))) continue;
        if (mine && !reader.mayDecide(row)) continue;
        if (found.push({ index, facts: reader.factsOf(row) }) === limit) break;
      }
      this.version ??= review.version;
      return { found, isOpen, size: state.size, time };
    };
    const present = await caller.workspace.ledger.read(
      (state, time) => state.accessReviews.get(start.position) && lookAt({ state, time }, true),
      caller.principal.id,
    );
    return present ?? lookAt(await (this.ended ??= stateAtEnd(caller, start)), false);
  }
}

/** Just before the event that ended the review, and so after all that its closing took away. */
async function stateAtEnd(caller: Caller, start: Start): Promise<StateAtTime> {
  if (!seesAllContent(caller))
    throw new Refusal(
      'FORBIDDEN',
      `Access review ${start.position} is no longer open, so only operators and auditors read its rows.`,
    );
  const { ledger, pastReads } = caller.workspace;
  const { position, time } = (await readEnd(caller.workspace, start)).input;
  return pastReads.run(caller.principal.id, async () => {
    const bare = await ledger.history.stateAt(position);
    const trees = treesUnderReview(bare, start.position);
    return { state: trees.length === 0 ? bare : await ledger.history.stateAt(position, trees), time };
  });
}

function treesUnderReview(state: WorkspaceState, id: number): string[] {
  const review = requireOpenReview(state, id);
  // One grant for each way of naming a tree is enough.
  const samples = new Map(
    state.grants
      .all()
      .filter((grant) => grant.resource.startsWith('tree:') && review.rowOfGrant(grant.id))
      .map((grant) => [grant.effect + grant.resource.split('/', 1).join(), grant]),
  );
  return [...new Set([...samples.values()].flatMap((grant) => VanishedPaths.treesOf(state, grant)))];
}
