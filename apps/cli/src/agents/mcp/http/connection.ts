import type { ServerResponse } from 'node:http';
import { stringifyExact } from '@docket/json';
import { warn } from '../../../output';
import { describeError } from '../../calls';
import { Client } from '../client';
import { CANCELLED, isRequest, type Message } from '../messages';
import type { Agent, OpenService, Service } from '../service';
import { HttpRefusal, noSuchSession } from './refusal';
import { Streams } from './streams';

/** A client with no stream open may only be between two requests. */
const ABANDONED_AFTER_MS = 60_000;

/** One caller's session over HTTP, with a server of its own. */
export class Connection {
  readonly ended: Promise<void>;
  private readonly streams: Streams;
  private readonly starting: Promise<Service>;
  private service?: Service;
  private activeAtMs = performance.now();
  private stopReason?: string;
  private hasOnlyProbed = true;

  constructor(
    /** The digest of the key that began it. */
    readonly owner: string,
    readonly agent: Agent & { end?(): Promise<void> },
    private readonly isStateless: boolean,
    open: OpenService,
  ) {
    this.streams = new Streams(isStateless);
    this.starting = Promise.resolve(
      open(agent, new Client((line, about) => this.streams.write(line, about))),
    );
    this.ended = this.run();
  }

  get isStopped(): boolean {
    return this.stopReason !== undefined;
  }

  get idleMs(): number {
    return this.streams.isOpen || !this.service ? 0 : performance.now() - this.activeAtMs;
  }

  /** Whether it may make way for a new one. The SDKs' clients close without ending their session. */
  get isAbandoned(): boolean {
    if (this.streams.isOpen || (this.service?.isBusy ?? true)) return false;
    return this.streams.hasHungUp || this.hasOnlyProbed || this.idleMs >= ABANDONED_AFTER_MS;
  }

  async post(message: Message, response: ServerResponse): Promise<void> {
    const service = await this.starting.catch(() => {
      throw new HttpRefusal(502, 'The MCP server could not be started.');
    });
    if (this.isStopped) throw noSuchSession();
    if (response.destroyed) return;
    this.hasOnlyProbed &&= message.method === 'server/discover';
    this.follow(response);
    if (isRequest(message))
      return service.receive(this.streams.open(message, response, (id) => this.cut(service, id)));
    await service.receive(message);
    if (message.method === CANCELLED) this.streams.drop(message.params.requestId);
    response.writeHead(202).end();
  }

  listen(response: ServerResponse): void {
    this.follow(response);
    this.streams.openStandalone(response);
  }

  stop(reason: string): void {
    this.stopReason ??= reason;
    this.starting.then(
      (service) => service.stop(reason),
      () => undefined,
    );
  }

  private async run(): Promise<void> {
    try {
      this.service = await this.starting;
      await this.service.ended;
    } catch (error) {
      warn(`docket: ${describeError(error)}`);
    }
    this.stopReason ??= 'The MCP server has ended.';
    this.streams.close(`${this.stopReason} This request may or may not have been carried out.`);
    await this.agent.end?.();
  }

  private follow(response: ServerResponse): void {
    this.activeAtMs = performance.now();
    response.on('close', () => (this.activeAtMs = performance.now()));
  }

  /** Under 2026-07-28 to close a request is to cancel it. Before, a call that runs goes on to its outcome. */
  private cut(service: Service, requestId: unknown): void {
    if (service.calls.disconnect(requestId) || !this.isStateless) return;
    const params = { requestId: requestId as number };
    const text = stringifyExact({ jsonrpc: '2.0', method: CANCELLED, params });
    void service.receive({ text, method: CANCELLED, params });
  }
}
