// The workload: a simulated shop, whose support agent talks to customers, looks them up, and changes their records.
import { randomUUID } from 'node:crypto';
import { applyManifest, awaitViews, createWorkspace, ledgerSize, post, type Target } from './load';

const CUSTOMERS = 2000;
const AT_ONCE = 50;
const GROWTH_SENDERS = 4;
const NAMES = ['Quilla', 'Tamsin', 'Orrin', 'Ysolde', 'Bexley', 'Caspian', 'Delphine'];
const TOWNS = ['Fennwick', 'Harrowgate', 'Ilsmere'];

const PROPOSE = 'mutation ($input: ProposalInput!) { propose(input: $input) { status } }';
const PROPOSE_MANY =
  'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status } } }';

function addressOf(customer: number, house: number = 1): object {
  return { street: `${house} Lane ${customer} West`, town: TOWNS[customer % TOWNS.length] };
}

function recordOf(customer: number): object {
  return {
    name: { first: NAMES[customer % NAMES.length], last: `Zarn${customer}` },
    email: `customer.${customer}@example.com`,
    born: `19${50 + (customer % 50)}-03-14`,
    address: addressOf(customer),
    points: 0,
  };
}

export function idOf(customer: number): string {
  return `customer_${customer}`;
}

function manifest(): object {
  const customers = Array.from({ length: CUSTOMERS }, (_, customer) => customer);
  const orderOf = (customer: number): object => ({ customer: idOf(customer), address: addressOf(customer) });
  return {
    principals: [{ id: 'support', roles: ['AGENT'] }],
    trees: {
      shop: {
        users: Object.fromEntries(customers.map((customer) => [idOf(customer), recordOf(customer)])),
        orders: Object.fromEntries(customers.map((customer) => [`o${customer}`, orderOf(customer)])),
      },
    },
    grants: [
      { to: 'support', access: ['READ', 'REPLACE'], resource: 'tree:shop' },
      { to: 'support', access: ['CALL'], resource: 'tool:get_user' },
    ],
    policy: {
      remember: [{ name: 'users', match: ['tool:get_user'], key: 'args.id', value: 'result' }],
      budgets: [{ name: 'lookups', match: ['tool:get_user'], max: 1e9, per: 'user', withinSeconds: 86_400 }],
    },
  };
}

export class Shop {
  private sent = 0;

  constructor(
    readonly admin: Target,
    readonly agent: Target,
  ) {}

  static async create(url: string, name: string): Promise<Shop> {
    const admin = await createWorkspace(url, name);
    const [agent] = (await applyManifest(admin, manifest())) as [Target];
    return new Shop(admin, agent);
  }

  /** One patch, to any customer but the first few, who are left for erasures. */
  async decide(): Promise<void> {
    const path = `/users/${idOf(100 + ((++this.sent * 7919) % (CUSTOMERS - 100)))}/points`;
    const input = {
      requestId: randomUUID(),
      tree: 'shop',
      patch: [{ op: 'replace', path, value: this.sent }],
    };
    const { propose } = await post<{ propose: { status: string } }>(this.agent, PROPOSE, { input });
    if (propose.status !== 'APPROVED') throw new Error('A patch of the benchmark was not approved.');
  }

  async growTo(events: number): Promise<void> {
    const sender = async (): Promise<void> => {
      while ((await ledgerSize(this.admin)) < events) await this.converse();
    };
    await Promise.all(Array.from({ length: GROWTH_SENDERS }, sender));
    await awaitViews(this.admin);
  }

  /** Each conversation has a message, a call with its result, and three patches. */
  private async converse(): Promise<void> {
    const talks = Array.from({ length: AT_ONCE }, () => {
      const customer = ++this.sent % CUSTOMERS;
      return { customer, session: `talk-${this.sent}`, onBehalfOf: idOf(customer), house: this.sent };
    });
    await this.sendEach(
      talks.map(
        ({ customer, session }) =>
          `recordMessage(session: "${session}", role: USER, text: "I have moved. My email is customer.${customer}@example.com.") { position }`,
      ),
    );
    const calls = await this.claimAll(
      talks.map(({ session, onBehalfOf }) => ({
        tool: 'get_user',
        args: { id: onBehalfOf },
        session,
        onBehalfOf,
      })),
    );
    await this.sendEach(
      calls.map(
        (id, index) => `reportOutcome(proposal: "${id}", outcome: SUCCEEDED, result: $r${index}) { id }`,
      ),
      Object.fromEntries(talks.map(({ customer }, index) => [`r${index}`, recordOf(customer)])),
    );
    const inputs = talks.flatMap(({ customer, session, onBehalfOf, house }) =>
      [
        { path: `/users/${onBehalfOf}/address`, value: addressOf(customer, house) },
        { path: `/orders/o${customer}/address`, value: addressOf(customer, house) },
        { path: `/users/${onBehalfOf}/points`, value: house },
      ].map((write) => ({ tree: 'shop', patch: [{ op: 'replace', ...write }], session, onBehalfOf })),
    );
    const { proposeMany } = await post<{ proposeMany: { proposal?: { status: string } }[] }>(
      this.agent,
      PROPOSE_MANY,
      { inputs },
    );
    if (proposeMany.some(({ proposal }) => proposal?.status !== 'APPROVED'))
      throw new Error('A patch of the benchmark was not approved.');
  }

  private sendEach(fields: string[], values: Record<string, object> = {}): Promise<unknown> {
    const declared = Object.keys(values).map((name) => `$${name}: JSON`);
    const selection = fields.map((field, index) => `f${index}: ${field}`).join(' ');
    return post(
      this.agent,
      `mutation ${declared.length > 0 ? `(${declared.join()})` : ''} { ${selection} }`,
      values,
    );
  }

  private async claimAll(calls: object[]): Promise<string[]> {
    const response = await fetch(`${this.agent.url}/v1/batch`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.agent.key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ calls: calls.map((call) => ({ ...call, claimId: 'claim' })) }),
    });
    const answer = (await response.json()) as { calls?: { id: string; claimed?: boolean }[] };
    if (!answer.calls?.every(({ claimed }) => claimed)) throw new Error(JSON.stringify(answer).slice(0, 500));
    return answer.calls.map(({ id }) => id);
  }
}
