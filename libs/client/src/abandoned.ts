// A proposal whose answers were all lost may still be pending, or claimed, and hold its share of a budget.
import type { Connection } from './connection';
import { isPassing, misfit, within } from './errors';
import { unlessDecided } from './pending';
import { WITHDRAW } from './propose';
import type { Reporter } from './reporter';
import type { ProposalConnection } from '../../contract/src/types.generated';

/** In a long outage the first ones matter, since later ones never reached the server. */
const MAX_KEPT = 10_000;
const NEVER_BEGAN = { ran: false, error: 'Its executor never heard that it could begin.' };

const PAGE = 'nodes { id requestId claimed outcome } pageInfo { hasNextPage endCursor }';
const PENDING = `query ($after: String) { proposals(where: { status: PENDING }, first: 500, after: $after) { ${PAGE} } }`;
const LATEST = `query ($after: String) { proposals(order: NEWEST_FIRST, first: 500, after: $after) { ${PAGE} } }`;

export class Abandoned {
  private readonly requestIds = new Set<string | null | undefined>();
  private isSettling = false;

  constructor(
    private readonly connection: Connection,
    private readonly reporter: Reporter,
  ) {}

  /** Only for an id that was made up here, so that nobody else can have run the call. */
  add(requestId: string): void {
    if (this.requestIds.size < MAX_KEPT) this.requestIds.add(requestId);
  }

  /** For when the server has just answered again. A session does not wait for that: its outbox settles them. */
  settleInBackground(): void {
    if (this.requestIds.size === 0 || this.isSettling) return;
    this.isSettling = true;
    void this.settle()
      .catch((error: unknown) => {
        if (!isPassing(error)) this.requestIds.clear();
        this.connection.warn(within('Calls that got no answer could not be withdrawn', error));
      })
      .finally(() => (this.isSettling = false));
  }

  /** It searches and does not propose again, which might record what never arrived. */
  readonly settle = async (): Promise<void> => {
    const sought = new Set(this.requestIds);
    if (sought.size === 0) return;
    for (let after: unknown, hasMore = true; hasMore;) {
      const { nodes, pageInfo } = await this.page(PENDING, after);
      for (const { id } of nodes.filter(({ requestId }) => sought.has(requestId)))
        await this.connection.request(WITHDRAW, { id }).catch(unlessDecided);
      ({ endCursor: after, hasNextPage: hasMore } = pageInfo);
    }
    for (const { id, requestId, claimed, outcome } of (await this.page(LATEST)).nodes) {
      if (sought.has(requestId) && claimed && !outcome)
        await this.reporter.report(id, 'FAILED', { detail: NEVER_BEGAN });
    }
    for (const requestId of sought) this.requestIds.delete(requestId);
  };

  private async page(query: string, after?: unknown): Promise<ProposalConnection> {
    const { proposals } = await this.connection.request<{ proposals?: ProposalConnection }>(query, { after });
    if (!proposals?.pageInfo || !Array.isArray(proposals.nodes)) throw misfit('a search for proposals');
    return proposals;
  }
}
