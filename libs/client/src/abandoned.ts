// A proposal whose answers were all lost may still be pending, or claimed, and hold its share of a budget.
import type { Connection } from './connection';
import { isPassing, misfit, within } from './errors';
import { unlessDecided } from './pending';
import { WITHDRAW } from './propose';
import type { Reporter } from './reporter';
import type { Proposal } from '../../contract/src/types.generated';

/** In a long outage the first ones matter, since later ones never reached the server. */
const MAX_KEPT = 10_000;
const NEVER_BEGAN = { ran: false, error: 'Its executor never heard that it could begin.' };

/** Few, since the server loads each whole, and a proposal can be large. */
const PER_QUERY = 20;
const FIND =
  'query ($ids: [String!]!) { proposalsByRequest(requestIds: $ids) { id status claimed outcome } }';

export class Abandoned {
  private readonly requestIds = new Set<string>();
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

  /** It looks them up and does not propose again, which might record what never arrived. */
  readonly settle = async (): Promise<void> => {
    for (const rest = [...this.requestIds]; rest.length > 0;) {
      const ids = rest.splice(0, PER_QUERY);
      for (const { id, status, claimed, outcome } of await this.find(ids)) {
        if (status === 'PENDING') await this.connection.request(WITHDRAW, { id }).catch(unlessDecided);
        else if (claimed && !outcome) await this.reporter.report(id, 'FAILED', { detail: NEVER_BEGAN });
      }
      for (const requestId of ids) this.requestIds.delete(requestId);
    }
  };

  private async find(ids: string[]): Promise<Proposal[]> {
    const answer = await this.connection.request<{ proposalsByRequest?: Proposal[] }>(FIND, { ids });
    if (!Array.isArray(answer.proposalsByRequest)) throw misfit('a search for proposals');
    return answer.proposalsByRequest;
  }
}
