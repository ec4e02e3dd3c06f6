// The SDK's transport parses each message and writes it anew, which rounds large numbers in both directions.
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { isJsonObject, stringifyExact } from '@docket/json';
import { warn } from '../../../output';
import { describeError, excerpt } from '../../calls';
import { CANCELLED, isRequest, keyOf, LISTEN, memberAt, revisionOf, type Message } from '../messages';
import type { MirroredHeaders } from '../mirrored-headers';
import { readMessages, type StreamPlace } from './http-body';
import type { Upstream, UpstreamListener } from './upstream';

/** For connecting and sending, and for the answer to a handshake or a notification. */
const SEND_TIMEOUT_MS = 30_000;
/** A server that answers in plain JSON gives no sign of having read a request until it is done with it. */
const HEAD_START_MS = 500;
const RECONNECT_MS = 1000;
const MAX_RECONNECT_MS = 30_000;
const MAX_FAILED_RESUMES = 2;
const DELETE_TIMEOUT_MS = 1000;

interface Exchange {
  message: Message;
  controller: AbortController;
  /** From then on, the server may have acted on it. */
  isConnected: boolean;
  isAnswered: boolean;
  /** Lets the next message go, after a time at most. */
  yieldAfter(durationMs: number): void;
}

/** An answer to the request itself, which says that it was not taken up. */
class Rejection extends Error {}

/** A server that speaks Streamable HTTP. No request is ever sent twice, and no redirect is followed. */
export class HttpUpstream implements Upstream {
  private listener!: UpstreamListener;
  private readonly open = new Set<Exchange>();
  private readonly closing = new AbortController();
  private session: { 'mcp-session-id'?: string; 'mcp-protocol-version'?: string } = {};
  private isListening = false;
  private isInputEnded = false;
  private end!: (status: number) => void;
  private readonly ended = new Promise<number>((resolve) => (this.end = resolve));

  constructor(
    private readonly url: URL,
    private readonly credentials: Record<string, string>,
    private readonly mirrored: MirroredHeaders,
  ) {}

  async run(listener: UpstreamListener): Promise<number> {
    this.listener = listener;
    const status = await this.ended;
    listener.onGone();
    this.closing.abort();
    for (const { controller } of this.open) controller.abort();
    if (this.session['mcp-session-id'])
      await this.request('DELETE', this.session, AbortSignal.timeout(DELETE_TIMEOUT_MS)).then(
        (response) => response.destroy(),
        () => undefined,
      );
    return status;
  }

  async send(message: Message): Promise<void> {
    if (this.closing.signal.aborted) return;
    if (message.batch) throw new Error('A batch cannot be sent over HTTP. Send each message by itself.');
    if (message.method === CANCELLED && this.cancel(message.params.requestId)) return;
    return new Promise((resolve) => {
      const yieldAfter = (durationMs: number): void => {
        if (durationMs === 0) resolve();
        else setTimeout(resolve, durationMs).unref();
      };
      const controller = new AbortController();
      const exchange = { message, controller, isConnected: false, isAnswered: false, yieldAfter };
      this.open.add(exchange);
      void this.post(exchange)
        .catch((error: unknown) => this.lose(exchange, error))
        .finally(() => {
          resolve();
          this.open.delete(exchange);
          if (this.isInputEnded) this.endInput();
        });
    });
  }

  endInput(): void {
    this.isInputEnded = true;
    if ([...this.open].every(({ message }) => message.method === LISTEN)) this.end(0);
  }

  stop(): void {
    this.end(0);
  }

  /** Gives whether closing the request's stream has said it all, as it has where there is no handshake. */
  private cancel(id: unknown): boolean {
    for (const { message, controller } of this.open)
      if (isRequest(message) && keyOf(message.id) === keyOf(id)) controller.abort();
    return this.session['mcp-protocol-version'] === undefined;
  }

  private async post(exchange: Exchange): Promise<void> {
    const { message, controller } = exchange;
    const isHandshake = message.method === 'initialize';
    const session = isHandshake || revisionOf(message) !== undefined ? {} : this.session;
    const headers = { ...session, ...this.mirrored.for(message), 'content-type': 'application/json' };
    const response = await this.request('POST', headers, controller.signal, exchange);
    const { statusCode = 0 } = response;
    if (!isHandshake) exchange.yieldAfter(0);
    if (statusCode === 404 && 'mcp-session-id' in session) return this.expire(exchange, response);
    if (statusCode >= 300) return this.readFailure(exchange, response);
    if (!isRequest(message)) {
      response.resume();
      if (message.method === 'notifications/initialized') void this.listen();
      return;
    }
    const id = response.headers['mcp-session-id'];
    if (isHandshake) this.session = typeof id === 'string' ? { 'mcp-session-id': id } : {};
    await this.readAnswer(exchange, response);
  }

  /** A stream whose events have ids can be taken up again where it broke off. */
  private async readAnswer(exchange: Exchange, first: IncomingMessage): Promise<void> {
    const { signal } = exchange.controller;
    const place: StreamPlace = {};
    let response: IncomingMessage | undefined = first;
    for (let failures = 0; ;) {
      if (response) await this.relay(response, place, exchange);
      if (exchange.isAnswered) return;
      failures = response ? 0 : failures + 1;
      if (place.eventId === undefined || failures === MAX_FAILED_RESUMES)
        throw new Error('it broke off before its answer');
      await sleep(reconnectMs(place, failures), undefined, { signal });
      response = await this.openStream(place, signal).catch(() => undefined);
    }
  }

  /** Follows the stream of what belongs to no request, if the server has one. */
  private async listen(): Promise<void> {
    if (this.isListening) return;
    this.isListening = true;
    const { signal } = this.closing;
    const place: StreamPlace = {};
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        const response = await this.openStream(place, signal);
        if (!response) return;
        failures = 0;
        await this.relay(response, place);
      } catch {
        // The next request tells the client that the server is away.
      }
      await sleep(reconnectMs(place, failures), undefined, { signal }).catch(() => undefined);
    }
  }

  private async openStream(
    { eventId }: StreamPlace,
    signal: AbortSignal,
  ): Promise<IncomingMessage | undefined> {
    const headers = { ...this.session, ...(eventId && { 'last-event-id': eventId }) };
    const response = await this.request('GET', headers, signal);
    if (response.statusCode === 200) return response;
    response.destroy();
    return undefined;
  }

  private async relay(response: IncomingMessage, place: StreamPlace, exchange?: Exchange): Promise<void> {
    for await (const { line, value } of readMessages(response, place)) {
      const isAnswer = exchange !== undefined && answers(value, exchange.message);
      if (isAnswer) this.learn(exchange, value);
      await this.listener.onMessage(line, exchange?.message.id);
      // Reading on to the end keeps the connection for the next request, if the server does end it.
      if (isAnswer) setTimeout(() => response.destroy(), HEAD_START_MS).unref();
    }
  }

  private learn(exchange: Exchange, answer: unknown): void {
    const { method } = exchange.message;
    const revision = memberAt(answer, 'result', 'protocolVersion');
    if (method === 'initialize' && typeof revision === 'string')
      this.session['mcp-protocol-version'] = revision;
    if (method === 'tools/list') this.mirrored.learn(memberAt(answer, 'result', 'tools'));
    exchange.isAnswered = true;
    exchange.yieldAfter(0);
  }

  /** Passes on a JSON-RPC error as the server wrote it, since a client chooses its revision by those. */
  private async readFailure(exchange: Exchange, response: IncomingMessage): Promise<void> {
    const { statusCode = 0 } = response;
    let said: string | undefined;
    for await (const { line, value } of readMessages(response, {})) {
      const error = memberAt(value, 'error');
      if (statusCode < 500 && isJsonObject(error) && answers(value, exchange.message))
        return this.listener.onMessage(line);
      said = excerpt(memberAt(error, 'message'));
    }
    const hint = [401, 403].includes(statusCode) ? '; see --header-from-env' : '';
    const problem = `HTTP ${statusCode}${said ? `, ${stringifyExact(said)}` : ''}${hint}`;
    // A 302 or a 303 may follow the work, and so may a gateway's timeout.
    const isRefused = statusCode >= 307 && statusCode < 500 && statusCode !== 408 && statusCode !== 499;
    throw isRefused ? new Rejection(problem) : new Error(problem);
  }

  /** Only the client can shake hands again, so the connection ends, as it does when a process does. */
  private async expire(exchange: Exchange, response: IncomingMessage): Promise<void> {
    response.destroy();
    this.session = {};
    warn(`docket: The MCP server at ${this.url.origin} has ended its session.`);
    await this.lose(exchange, new Rejection('it has ended its session'));
    this.end(1);
  }

  private async lose(
    { message, controller, isConnected, isAnswered }: Exchange,
    error: unknown,
  ): Promise<void> {
    if (controller.signal.aborted || isAnswered) return;
    const cause = (error as NodeJS.ErrnoException).code ?? describeError(error);
    const problem = `The request to the MCP server at ${this.url.origin} failed (${cause}).`;
    if (!isRequest(message)) return warn(`docket: ${problem}`);
    await this.listener.onLoss(message.id, problem, isConnected && !(error instanceof Rejection));
  }

  private request(
    method: string,
    given: OutgoingHttpHeaders,
    signal: AbortSignal,
    exchange?: Exchange,
  ): Promise<IncomingMessage> {
    const isSecure = this.url.protocol === 'https:';
    const accept = method === 'GET' ? 'text/event-stream' : 'application/json, text/event-stream';
    const headers = { 'user-agent': 'docket', ...this.credentials, ...given, accept };
    return new Promise((resolve, reject) => {
      const request = (isSecure ? httpsRequest : httpRequest)(this.url, { method, headers, signal }, resolve);
      const timer = setTimeout(
        () => request.destroy(new Error('it could not be sent in time')),
        SEND_TIMEOUT_MS,
      );
      request.on('error', reject).on('close', () => {
        clearTimeout(timer);
        reject(new Error('the connection closed'));
      });
      request.on('finish', () => clearTimeout(timer));
      if (!exchange) return void request.end();
      const { message } = exchange;
      const runsBesideOthers = isRequest(message) && message.method !== 'initialize';
      request.on('finish', () => exchange.yieldAfter(runsBesideOthers ? HEAD_START_MS : SEND_TIMEOUT_MS));
      request.on('socket', (socket) => {
        if (request.reusedSocket || !socket.connecting) exchange.isConnected = true;
        else socket.once(isSecure ? 'secureConnect' : 'connect', () => (exchange.isConnected = true));
      });
      request.end(Buffer.from(message.text));
    });
  }
}

function answers(value: unknown, request: Message): boolean {
  return isJsonObject(value) && value.method === undefined && keyOf(value.id) === keyOf(request.id);
}

function reconnectMs({ retryMs = RECONNECT_MS }: StreamPlace, failures: number): number {
  return Math.min(Math.max(retryMs, 100) * 2 ** failures, MAX_RECONNECT_MS);
}
