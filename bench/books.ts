// The workload: an agent changes an invoice's amount, under a conditional grant, a schema and an invariant.
import { randomUUID } from 'node:crypto';
import {
  applyLoad,
  applyManifest,
  awaitViews,
  createWorkspace,
  ledgerSize,
  post,
  type Load,
  type Target,
} from './load';

const INVOICE_BYTES = 100;
const INVOICES_PER_PATCH = 1000;
const EVENTS_PER_DECISION = 2;
const GROWTH_BATCH = 500;
const GROWTH_SENDERS = 4;

const PROPOSE = 'mutation ($input: ProposalInput!) { propose(input: $input) { id status } }';
const PROPOSE_MANY =
  'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status } } }';

export const POLICY = {
  trees: {
    books: {
      schemas: { '/invoices/*': { type: 'object', required: ['amount', 'status'] } },
      invariants: [
        { name: 'paid-is-final', at: '/invoices/*', expr: 'before == null || before.status != "paid"' },
      ],
    },
  },
};

/** One workspace with a tree of about the given size. */
export class Books {
  private sent = 0;

  private constructor(
    readonly admin: Target,
    private readonly agent: Target,
    private readonly invoices: number,
  ) {}

  static async create(url: string, name: string, treeBytes: number, grantCount: number): Promise<Books> {
    const admin = await createWorkspace(url, name);
    const grants = [
      { access: ['READ', 'ADD'], resource: 'tree:books/invoices' },
      { access: ['REPLACE'], resource: 'tree:books/invoices/*/amount', when: 'after <= 1000000' },
      ...Array.from({ length: grantCount - 2 }, (_, index) => ({
        effect: index % 2 === 0 ? 'ALLOW' : 'DENY',
        access: ['REPLACE'],
        resource: `tree:books/invoices/i${index}/status`,
      })),
    ].map((grant) => ({ ...grant, to: 'payer' }));
    const manifest = {
      principals: [{ id: 'payer', roles: ['AGENT'] }],
      trees: { books: { invoices: {} } },
      grants,
      policy: POLICY,
    };
    const [agent] = (await applyManifest(admin, manifest)) as [Target];
    const books = new Books(admin, agent, Math.round(treeBytes / INVOICE_BYTES));
    await books.fill();
    return books;
  }

  /** After a restart, the port is another. */
  movedTo(url: string): Books {
    return new Books({ ...this.admin, url }, { ...this.agent, url }, this.invoices);
  }

  noop(): Promise<unknown> {
    return post(this.agent, 'mutation { noop }');
  }

  decide(): Promise<void> {
    return this.propose(this.nextChange());
  }

  /** Decisions from all the clients, timed until the views have caught up. */
  load(seconds: number): Promise<Load> {
    return applyLoad(
      seconds,
      () => this.decide(),
      () => this.awaitViews(),
    );
  }

  async decideMany(count: number): Promise<void> {
    const inputs = Array.from({ length: count }, () => this.nextChange());
    const answer = await post<{ proposeMany: { proposal?: { status: string } }[] }>(
      this.agent,
      PROPOSE_MANY,
      { inputs },
    );
    for (const { proposal } of answer.proposeMany) requireApproved(proposal);
  }

  /** Keeps the gate's queue full until the ledger has that many events, and then waits for the views. */
  async growTo(events: number): Promise<void> {
    let size = await this.size();
    const sender = async (): Promise<void> => {
      while (size < events) {
        size += EVENTS_PER_DECISION * GROWTH_BATCH;
        if (size % 1_000_000 < EVENTS_PER_DECISION * GROWTH_BATCH) console.error(`  ${size} events`);
        await this.decideMany(GROWTH_BATCH);
      }
    };
    await Promise.all(Array.from({ length: GROWTH_SENDERS }, sender));
    await this.awaitViews();
  }

  awaitViews(): Promise<void> {
    return awaitViews(this.admin);
  }

  size(): Promise<number> {
    return ledgerSize(this.admin);
  }

  private nextChange(): object {
    // A large stride, so that the changes are spread over the whole tree.
    const path = `/invoices/i${(++this.sent * 7919) % this.invoices}/amount`;
    return {
      requestId: randomUUID(),
      tree: 'books',
      patch: [{ op: 'replace', path, value: Math.random() * 1000 }],
    };
  }

  private async fill(): Promise<void> {
    const value = { amount: 100, status: 'open', note: 'x'.repeat(INVOICE_BYTES - 50) };
    for (let from = 0; from < this.invoices; from += INVOICES_PER_PATCH) {
      const length = Math.min(INVOICES_PER_PATCH, this.invoices - from);
      const patch = Array.from({ length }, (_, index) => ({
        op: 'add',
        path: `/invoices/i${from + index}`,
        value,
      }));
      await this.propose({ tree: 'books', patch });
    }
  }

  private async propose(input: object): Promise<void> {
    requireApproved((await post<{ propose: { status: string } }>(this.agent, PROPOSE, { input })).propose);
  }
}

function requireApproved(proposal: { status: string } | undefined): void {
  if (proposal?.status !== 'APPROVED') throw new Error('A proposal of the benchmark was not approved.');
}
