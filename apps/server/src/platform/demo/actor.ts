import type { DocketClient, Proposal, ProposalInput } from '@docket/client';

export type Decided = Pick<Proposal, 'id' | 'status' | 'code' | 'shadow' | 'outcome'>;

const DECIDED = 'id status code shadow outcome';

/** One principal in the demo. Every step carries its own id, so a story that was cut short goes on where it stopped. */
export class Actor {
  private steps = 0;

  constructor(readonly client: DocketClient) {}

  patch(
    reference: string,
    op: string,
    path: string,
    value: unknown,
    justification?: string,
  ): Promise<Decided> {
    return this.propose({ tree: 'books', patch: [{ op, path, value }], reference, justification });
  }

  /** Says whether the call ran. */
  async call(input: ProposalInput): Promise<boolean> {
    return this.run(await this.propose(input));
  }

  /** Carries out a call, if it may. Says whether it ran. */
  async run({ id }: Pick<Decided, 'id'>, result?: object): Promise<boolean> {
    const { proposal } = await this.client.request<{ proposal: Decided }>(
      `{ proposal(id: "${id}") { ${DECIDED} } }`,
    );
    const { status, code, shadow, outcome } = proposal;
    if (status !== 'APPROVED' && (!shadow || code === 'HALTED')) return false;
    if (!outcome) {
      const both =
        'mutation ($id: ID!, $result: JSON) { claim(proposal: $id) { id } reportOutcome(proposal: $id, outcome: SUCCEEDED, result: $result) { id } }';
      await this.client.request(both, { id, result }, { idempotencyKey: `run-${id}` });
    }
    return true;
  }

  async order(field: string): Promise<void> {
    await this.send(`mutation { ${field} { __typename } }`);
  }

  async propose(input: ProposalInput): Promise<Decided> {
    const mutation = `mutation ($input: ProposalInput!) { result: propose(input: $input) { ${DECIDED} } }`;
    return this.send(mutation, { input });
  }

  /** Gives the field that the mutation calls `result`. */
  async send<Result>(mutation: string, variables: Record<string, unknown> = {}): Promise<Result> {
    const options = { idempotencyKey: `step-${this.steps++}` };
    return (await this.client.request<{ result: Result }>(mutation, variables, options)).result;
  }
}

export type Cast = (principal: string) => Actor;
