import type { ServerResponse } from 'node:http';
import { isJsonObject, stringifyExact, type JsonObject } from '@docket/json';
import { withMember } from '../edit';
import {
  errorResponse,
  keyOf,
  memberAt,
  oneLine,
  parseLoosely,
  progressTokenOf,
  reusedId,
  RPC,
  RpcError,
  SUBSCRIPTION_KEY,
  type Message,
} from '../messages';
import { HttpRefusal } from './refusal';
import { Stream } from './stream';

const MAX_OPEN_REQUESTS = 100;
/** What a server says before its client has a stream open is kept, up to this much. */
const MAX_UNSENT_CHARACTERS = 1024 * 1024;

interface OpenRequest {
  /** As the client chose them. */
  id: unknown;
  progressToken: unknown;
  /** The token that the server was given. */
  progressKey?: string;
  stream: Stream;
}

/** The open responses of one connection, and which of them each message belongs on. */
export class Streams {
  /** By the id that the server was given. */
  private readonly requests = new Map<string, OpenRequest>();
  private standalone?: Stream;
  private unsent: string[] = [];
  private unsentCharacters = 0;
  private count = 0;
  /** Whether the client had a stream for the server's own messages, and has closed it. */
  hasHungUp = false;

  /** With no handshake, several clients may share a key and choose the same ids. So the server is given ours. */
  constructor(private readonly isStateless: boolean) {}

  get isOpen(): boolean {
    return this.requests.size > 0 || this.standalone !== undefined;
  }

  /** Gives the request as it is to be passed on. `onCut` hears if its client leaves before the answer. */
  open(given: Message, response: ServerResponse, onCut: (id: unknown) => void): Message {
    if (this.requests.size >= MAX_OPEN_REQUESTS)
      throw new HttpRefusal(429, `A session may have ${MAX_OPEN_REQUESTS} requests open at most.`);
    const request = this.isStateless ? renumbered(given, ++this.count) : given;
    const [key, token] = [keyOf(request.id), progressTokenOf(request)];
    if (this.requests.has(key)) throw new HttpRefusal(400, reusedId().message, RPC.invalidRequest, given.id);
    const open: OpenRequest = {
      id: given.id,
      progressToken: progressTokenOf(given),
      progressKey: token === undefined ? undefined : keyOf(token),
      stream: new Stream(response),
    };
    this.requests.set(key, open);
    const { id } = request;
    response.on('close', () => {
      if (this.requests.get(key) === open && this.requests.delete(key)) onCut(id);
    });
    if (!this.isStateless) this.begin(open.stream);
    return request;
  }

  /** A client that opens a second has lost the first. */
  openStandalone(response: ServerResponse): void {
    const stream = new Stream(response);
    this.standalone?.end();
    [this.standalone, this.hasHungUp] = [stream, false];
    response.on('close', () => {
      if (this.standalone === stream) [this.standalone, this.hasHungUp] = [undefined, true];
    });
    this.begin(stream);
  }

  /** For a request that was cancelled, and gets no answer. */
  drop(id: unknown): void {
    this.take(id)?.stream.end();
  }

  async write(line: string | Buffer, about?: unknown): Promise<void> {
    const text = line.toString();
    const message = parseLoosely(text);
    if (!isJsonObject(message)) return;
    const json = oneLine(text);
    if (message.method === undefined) {
      const open = this.take(message.id);
      return open?.stream.answer(this.restored(json, message, open), memberAt(message, 'error', 'code'));
    }
    const open = this.ownerOf(message, about);
    if (open) return open.stream.send(this.restored(json, message, open));
    // It could be about the request of another client.
    if (this.isStateless) return;
    const stream = this.standalone ?? [...this.requests.values()].at(-1)?.stream;
    if (stream) return stream.send(json);
    if ((this.unsentCharacters += json.length) <= MAX_UNSENT_CHARACTERS) this.unsent.push(json);
  }

  close(reason: string): void {
    const error = new RpcError(RPC.internal, reason);
    for (const { id, stream } of this.requests.values())
      void stream.answer(stringifyExact(errorResponse(id, error)));
    this.requests.clear();
    this.standalone?.end();
  }

  private begin(stream: Stream): void {
    stream.begin();
    for (const json of this.unsent.splice(0)) void stream.send(json);
    this.unsentCharacters = 0;
  }

  private take(id: unknown): OpenRequest | undefined {
    const open = this.requests.get(keyOf(id));
    this.requests.delete(keyOf(id));
    return open;
  }

  private ownerOf({ method, params }: JsonObject, about: unknown): OpenRequest | undefined {
    if (method !== 'notifications/progress')
      return this.requests.get(keyOf(memberAt(params, '_meta', SUBSCRIPTION_KEY) ?? about));
    const key = keyOf(memberAt(params, 'progressToken'));
    return [...this.requests.values()].find(({ progressKey }) => progressKey === key);
  }

  private restored(json: string, message: JsonObject, { id, progressToken }: OpenRequest): string {
    if (!this.isStateless) return json;
    const { method } = message;
    const subscription = [method === undefined ? 'result' : 'params', '_meta', SUBSCRIPTION_KEY];
    if (memberAt(message, ...subscription) !== undefined) json = withMember(json, subscription, id);
    if (method === undefined) return withMember(json, ['id'], id);
    return method === 'notifications/progress'
      ? withMember(json, ['params', 'progressToken'], progressToken)
      : json;
  }
}

function renumbered(request: Message, id: number): Message {
  const text = withMember(request.text, ['id'], id);
  if (progressTokenOf(request) === undefined) return { ...request, id, text };
  const params = { ...request.params, _meta: { ...(request.params._meta as JsonObject), progressToken: id } };
  return { ...request, id, params, text: withMember(text, ['params', '_meta', 'progressToken'], id) };
}
