// Keeps from the model the tools that it could never call. This spares it tries, and permits nothing.
import type { DocketClient } from '@docket/client';
import { isJsonObject, type JsonObject } from '@docket/json';
import { warn } from '../../output';
import { describeError } from '../calls';
import type { Client } from './client';
import { withItemsNamed, withMember } from './edit';
import { CANCELLED, keyOf, memberAt, revisionOf, SUBSCRIPTION_KEY, type Message } from './messages';

const CALLABLE = 'query ($names: [String!]!) { callableTools(names: $names) }';
const NAMES_PER_QUERY = 200;
const MAX_WATCHED = 10_000;
const REFRESH_MS = 5000;
const CHANGED = 'notifications/tools/list_changed';

export class ToolList {
  /** The requests whose answers we change, by id. */
  private readonly asked = new Map<string, Message>();
  /** Whether each tool was offered when the client last heard. */
  private readonly offered = new Map<string, boolean>();
  /** Under 2026-07-28, the ids of the subscriptions that are told of changes. */
  private readonly listeners = new Map<string, unknown>();
  private hasHandshake = false;
  private timer?: NodeJS.Timeout;
  private isRefreshing = false;
  private readonly closing = new AbortController();

  constructor(
    private readonly docket: DocketClient,
    private readonly client: Client,
    private readonly prefix: string,
  ) {}

  fromClient(message: Message): void {
    const { id, method, params } = message;
    if (id !== undefined && (method === 'initialize' || method === 'tools/list'))
      this.asked.set(keyOf(id), message);
    else if (method === CANCELLED) this.take(params.requestId);
  }

  /** Gives the line to send in place of the server's, if it is one that we change. */
  fromServer(line: Buffer, { id, method, params, result }: JsonObject): string | Promise<string> | undefined {
    if (method === 'notifications/subscriptions/acknowledged') {
      const subscription = memberAt(params, '_meta', SUBSCRIPTION_KEY);
      if (memberAt(params, 'notifications', 'toolsListChanged') === true)
        this.listeners.set(keyOf(subscription), subscription);
    }
    const request = method === undefined && this.take(id);
    if (!request || !isJsonObject(result)) return undefined;
    if (request.method === 'tools/list') return this.filter(line.toString(), result, request);
    this.hasHandshake = true;
    return isJsonObject(memberAt(result, 'capabilities', 'tools'))
      ? withMember(line.toString(), ['result', 'capabilities', 'tools', 'listChanged'], true)
      : undefined;
  }

  /** Tells the client if a grant, a card or the mode has changed what it would be offered. */
  async refresh(): Promise<void> {
    if (this.isRefreshing || !(this.hasHandshake || this.listeners.size > 0)) return;
    this.isRefreshing = true;
    const names = [...this.offered.keys()];
    const callable = await this.callable(names).catch(() => undefined);
    this.isRefreshing = false;
    if (!callable || names.every((name) => this.offered.get(name) === callable.has(name))) return;
    this.remember(names, callable);
    if (this.hasHandshake) void this.client.notify(CHANGED);
    for (const id of this.listeners.values())
      void this.client.notify(CHANGED, { _meta: { [SUBSCRIPTION_KEY]: id } }, id);
  }

  close(): void {
    clearInterval(this.timer);
    this.closing.abort();
  }

  private async filter(text: string, { tools }: JsonObject, request: Message): Promise<string> {
    const names = (Array.isArray(tools) ? tools : [])
      .map((tool) => memberAt(tool, 'name'))
      .filter((name) => typeof name === 'string');
    const callable = await this.callable(names).catch((error: unknown) => {
      warn(`docket: Every tool is listed for now, and each call is still gated. ${describeError(error)}`);
      return new Set(names);
    });
    this.remember(names, callable);
    this.timer ??= setInterval(() => void this.refresh(), REFRESH_MS).unref();
    const filtered = withItemsNamed(text, ['result', 'tools'], (name) => callable.has(name as string));
    if (revisionOf(request) === undefined) return filtered;
    // It now depends on the key and on the moment.
    return withMember(withMember(filtered, ['result', 'cacheScope'], 'private'), ['result', 'ttlMs'], 0);
  }

  private async callable(names: string[]): Promise<Set<string>> {
    const found = new Set<string>();
    for (let at = 0; at < names.length; at += NAMES_PER_QUERY) {
      const some = names.slice(at, at + NAMES_PER_QUERY);
      const { callableTools } = await this.docket.request<{ callableTools: string[] }>(
        CALLABLE,
        { names: some.map((name) => this.prefix + name) },
        { signal: this.closing.signal },
      );
      for (const name of some) if (callableTools.includes(this.prefix + name)) found.add(name);
    }
    return found;
  }

  private remember(names: string[], callable: Set<string>): void {
    for (const name of names)
      if (this.offered.has(name) || this.offered.size < MAX_WATCHED)
        this.offered.set(name, callable.has(name));
  }

  /** Forgets a request that has ended. */
  private take(id: unknown): Message | undefined {
    const key = keyOf(id);
    const request = this.asked.get(key);
    this.asked.delete(key);
    this.listeners.delete(key);
    return request;
  }
}
