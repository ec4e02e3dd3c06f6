import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { stringifyExact, type Json } from '@docket/json';
import { CANCELLED, errorResponse, memberAt, revisionOf, type Message, type RpcError } from './messages';

/** Marks the ids that we make. No server learns it, so none can collide with them, not even another Docket. */
const OWN_PREFIX = `docket-${randomUUID()}-`;
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';

/** `about` is the id of the request that a message belongs to, where that is known. */
export type Write = (line: string | Buffer, about?: unknown) => Promise<void>;

export function newOwnId(): string {
  return OWN_PREFIX + randomUUID();
}

export function isOwnId(id: unknown): id is string {
  return typeof id === 'string' && id.startsWith(OWN_PREFIX);
}

/** The MCP client, over either transport. */
export class Client {
  private declared?: Json;
  private readonly responses = new EventEmitter();

  constructor(readonly write: Write) {}

  /** Sees each of the client's messages, and keeps the answers to our own requests, late ones too. */
  takes(message: Message): boolean {
    const { id, method, params } = message;
    if (method === 'initialize') this.declared = params.capabilities;
    if (method !== undefined || !isOwnId(id)) return false;
    this.responses.emit(id, message);
    return true;
  }

  capabilitiesFor(request: Message): Json | undefined {
    return revisionOf(request) === undefined
      ? this.declared
      : memberAt(request.params, '_meta', CAPABILITIES_KEY);
  }

  answer(request: Message, result: object): Promise<void> {
    const resultType = revisionOf(request) === undefined ? undefined : 'complete';
    return this.send({ jsonrpc: '2.0', id: request.id, result: { resultType, ...result } });
  }

  fail(id: unknown, error: RpcError): Promise<void> {
    return this.send(errorResponse(id, error));
  }

  notify(method: string, params?: object, about?: unknown): Promise<void> {
    return this.send({ jsonrpc: '2.0', method, params }, about);
  }

  /** Gives the client's response. An abort takes the request back. */
  async request(method: string, params: object, about: unknown, signal: AbortSignal): Promise<Message> {
    signal.throwIfAborted();
    const id = newOwnId();
    const responded = once(this.responses, id, { signal });
    void this.send({ jsonrpc: '2.0', id, method, params }, about);
    try {
      return (await responded)[0] as Message;
    } catch (error) {
      void this.notify(CANCELLED, { requestId: id, reason: 'The answer is no longer needed.' }, about);
      throw error;
    }
  }

  send(message: object, about?: unknown): Promise<void> {
    return this.write(stringifyExact(message), about);
  }
}
