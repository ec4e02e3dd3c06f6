import { CLIENT_ID, startIdentityProvider } from '@test/identity-provider';
import { Api } from '@test/api';
import { startReceiver, type Receiver } from '@test/receiver';
import { serve, type TestServer } from '@test/server';
import { Storage, type StoreKind } from '@test/stores';
import { signingKeyFrom, type Exchange } from './releases';

export const SIGNING_KEY_PHRASE = 'a public signing key, for tests only';
export const DAY_MS = 24 * 60 * 60 * 1000;

/** A real server that can be restarted, on a clock that starts 18 days ago, and those who call it. */
export class Stage {
  server!: TestServer;
  /** Requests that must be recognised when they are sent again. */
  readonly retries: Exchange[] = [];
  private readonly keys = new Map<string, string>();

  private constructor(
    readonly storage: Storage,
    readonly provider: Awaited<ReturnType<typeof startIdentityProvider>>,
    readonly receiver: Receiver,
  ) {}

  static async create(kind: StoreKind) {
    return new Stage(await Storage.create(kind), await startIdentityProvider(), await startReceiver());
  }

  async start(variables: Record<string, string> = {}) {
    const settings = {
      DOCKET_SIGNING_KEY: signingKeyFrom(SIGNING_KEY_PHRASE),
      DOCKET_SNAPSHOT_EVENTS: '100',
      DOCKET_WEBHOOK_NETWORKS: '127.0.0.1',
      DOCKET_OIDC_ISSUER: this.provider.issuer,
      DOCKET_OIDC_CLIENT_ID: CLIENT_ID,
      DOCKET_OIDC_ROLES: '{ compliance: AUDITOR }',
      ...variables,
    };
    this.server = await serve(this.storage, settings, {}, this.server?.clock.offsetMs ?? -18 * DAY_MS);
  }

  get admin() {
    return this.server.admin;
  }

  as(principal: string) {
    return new Api(this.server.url, this.keys.get(principal)!);
  }

  timeIn(ms: number) {
    return new Date(Date.now() + this.server.clock.offsetMs + ms).toISOString();
  }

  passDay() {
    this.server.clock.offsetMs += DAY_MS;
  }

  async apply(manifest: object) {
    const query = 'mutation ($m: JSON!) { apply(manifest: $m, reason: "Setup") { keys { principal key } } }';
    for (const { principal, key } of (await this.admin.ask(query, { m: manifest })).keys)
      this.keys.set(principal, key);
  }

  async retriable(caller: Api, query: string, variables: object = {}, idempotencyKey?: string) {
    const answer = await caller.ask(query, variables, idempotencyKey);
    this.retries.push({ key: caller.key!, query, variables, idempotencyKey, answer });
    return answer;
  }
}
