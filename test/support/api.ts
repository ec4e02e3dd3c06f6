import { setTimeout as sleep } from 'node:timers/promises';
import { stringifyExact } from '@docket/json';
import { ADMIN_KEY } from './process';

export const DECISION = 'id position status code explanation fullExplanation shadow decidedPosition';

/** A caller of the API over plain HTTP, with no retries. */
export class Api {
  constructor(
    readonly url: string,
    readonly key: string | null = ADMIN_KEY,
  ) {}

  at(url: string) {
    return new Api(url, this.key);
  }

  withKey(key: string) {
    return new Api(this.url, key);
  }

  async post(body: string | Buffer, headers: Record<string, string> = {}) {
    const authorization = this.key === null ? {} : { authorization: `Bearer ${this.key}` };
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...authorization, ...headers } as any,
      body,
    });
    return { status: response.status, ...((await response.json()) as any) };
  }

  /** A request to a route under /v1. */
  async v1(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(`${this.url}/v1${path}`, {
      method,
      headers: {
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(this.key !== null && { authorization: `Bearer ${this.key}` }),
        ...headers,
      },
      body: body === undefined || typeof body === 'string' ? body : stringifyExact(body),
    });
    return { status: response.status, body: (await response.json()) as any };
  }

  send(query: string, variables: object = {}, idempotencyKey?: string) {
    return this.post(
      stringifyExact({ query, variables }),
      idempotencyKey ? { 'idempotency-key': idempotencyKey } : {},
    );
  }

  /** The value of the first field. */
  async ask(query: string, variables: object = {}, idempotencyKey?: string): Promise<any> {
    const { data, errors } = await this.send(query, variables, idempotencyKey);
    if (errors) throw Object.assign(new Error(errors[0].message), { code: errors[0].extensions?.code });
    return Object.values(data)[0];
  }

  async register(id: string, roles = ['AGENT'], groups: string[] = []) {
    const query = 'mutation ($input: RegisterInput!) { register(input: $input) { key } }';
    return new Api(this.url, (await this.ask(query, { input: { id, roles, groups } })).key);
  }

  async newWorkspace(name = `w${crypto.randomUUID()}`) {
    return new Api(this.url, (await this.ask(`mutation { createWorkspace(name: "${name}") { key } }`)).key);
  }

  /** A new agent that holds these accesses. */
  async agentWith(id: string, ...grants: [access: string, resource: string][]) {
    const agent = await this.register(id);
    for (const [access, resource] of grants)
      await this.grant({ to: id, access: access.split(' '), resource });
    return agent;
  }

  grant(input: object) {
    return this.ask('mutation ($input: GrantInput!) { grant(input: $input) { id grantedAt } }', {
      input: { reason: 'test', ...input },
    });
  }

  createTree(name: string, value: unknown) {
    return this.ask(
      'mutation ($name: ID!, $value: JSON!) { createTree(name: $name, value: $value) { version } }',
      { name, value },
    );
  }

  setPolicy(document: unknown) {
    return this.ask(
      'mutation ($document: JSON!) { setPolicy(document: $document, reason: "test") { version } }',
      { document },
    );
  }

  propose(input: object, fields = DECISION) {
    return this.ask(`mutation ($input: ProposalInput!) { propose(input: $input) { ${fields} } }`, { input });
  }

  claim(id: string, idempotencyKey?: string) {
    return this.ask(`mutation { claim(proposal: "${id}") { claimed } }`, {}, idempotencyKey);
  }

  order(name: string, principal?: string) {
    const subject = principal ? `principal: "${principal}", ` : '';
    return this.ask(
      `mutation { ${name}(${subject}reason: "test") { position subject from to trigger evidence } }`,
    );
  }

  async size(): Promise<number> {
    return (await this.ask('{ checkpoint { size } }')).size;
  }

  async treeValue(name: string) {
    return (await this.ask(`{ tree(name: "${name}") { value } }`))?.value;
  }

  /** Every node of a connection; `field` is such as `proposals(where: {...}` with its bracket left open. */
  async all(field: string, selection: string, first = 500): Promise<any[]> {
    const nodes = [];
    for (let after = null, more = true; more;) {
      const query = `query ($after: String) { ${field} first: ${first}, after: $after) { nodes { ${selection} } pageInfo { hasNextPage endCursor } } }`;
      const page: any = await this.ask(query, { after });
      nodes.push(...page.nodes);
      ({ endCursor: after, hasNextPage: more } = page.pageInfo);
    }
    return nodes;
  }

  async get(path: string) {
    const response = await fetch(this.url + path, { headers: { authorization: `Bearer ${this.key}` } });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }
}

export function refusal(code: string, message: RegExp | string = '') {
  return {
    code,
    message: typeof message === 'string' ? expect.stringContaining(message) : expect.stringMatching(message),
  };
}

/** Retries a check on something that happens in the background. */
export async function eventually<T>(check: () => Promise<T> | T): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await check();
    } catch (error) {
      if (tries === 600) throw error;
      await sleep(50);
    }
  }
}
