import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { stringifyExact } from '@docket/json';
import { DocketError, isPassing, type Issue } from './errors';
import { pause } from './pause';

const RETRY_DELAYS_MS = [100, 400, 1500];
/** A server that is slow twice will hardly be quick the third time, and a caller is waiting. */
const MAX_TIMEOUTS = 2;
/** Far above any true answer. An endless one must end in an error, and not in a crash. */
const MAX_ANSWER_BYTES = 256 * 1024 * 1024;
const DEFAULT_TIMEOUT_MS = 15_000;

export interface ClientOptions {
  /** Such as `http://127.0.0.1:4000`. */
  url: string;
  key: string;
  /** How long one answer may take, apart from any wait that was asked for. 15 seconds unless given. */
  timeoutMs?: number;
  /** Hears of failures that stop nothing, such as an outcome that could not be recorded. */
  onWarning?: (error: Error) => void;
}

export interface RequestOptions {
  /** Made up for each request unless given, so that a retry is never carried out twice. Null sends none. */
  idempotencyKey?: string | null;
  /** How long the answer may take; 0 for no limit. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

interface Answer {
  data?: unknown;
  errors?: { message?: unknown; extensions?: { code?: unknown; issues?: unknown } }[];
}

export class Connection {
  readonly timeoutMs: number;
  readonly warn: (error: Error) => void;
  // Truly private, so that logging a client does not print its key.
  readonly #key: string;
  private readonly base: string;

  constructor({ url, key, timeoutMs = DEFAULT_TIMEOUT_MS, onWarning }: ClientOptions) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url))
      throw new DocketError('BAD_INPUT', '"url" must be an address such as http://127.0.0.1:4000.');
    if (typeof key !== 'string' || key.trim() === '' || /\p{Cc}/u.test(key.trim()))
      throw new DocketError('BAD_INPUT', '"key" must be a Docket key, on one line.');
    if (!Number.isInteger(timeoutMs) || timeoutMs <= 0)
      throw new DocketError('BAD_INPUT', '"timeoutMs" must be a whole number above 0.');
    this.base = url.replace(/\/+$/, '').replace(/\/graphql$/, '');
    // Node writes a header as Latin-1; this makes it UTF-8 on the wire.
    this.#key = Buffer.from(key.trim()).toString('latin1');
    this.timeoutMs = timeoutMs;
    this.warn = onWarning ?? ((error) => process.emitWarning(error));
  }

  async request<Data>(query: string, variables: object, options: RequestOptions = {}): Promise<Data> {
    const body = stringifyExact({ query, variables });
    const { idempotencyKey = randomUUID(), timeoutMs = this.timeoutMs, signal } = options;
    const headers = {
      'content-type': 'application/json',
      ...(idempotencyKey !== null && { 'idempotency-key': idempotencyKey }),
    };
    for (let tries = 0, timeouts = 0; ; tries++) {
      signal?.throwIfAborted();
      // On the whole exchange and not on silence, or a trickle of bytes could hold a caller for ever.
      const cutOff = new AbortController();
      const abort = (): void => cutOff.abort();
      const timer = timeoutMs === 0 ? undefined : setTimeout(abort, timeoutMs);
      signal?.addEventListener('abort', abort);
      try {
        const response = await this.send('/graphql', { body, headers, signal: cutOff.signal });
        return (await this.readAnswer(response)) as Data;
      } catch (error) {
        signal?.throwIfAborted();
        const timedOut = cutOff.signal.aborted;
        if (
          !isPassing(error) ||
          tries === RETRY_DELAYS_MS.length ||
          (timedOut && ++timeouts === MAX_TIMEOUTS)
        )
          throw timedOut ? this.unanswered(`none within ${timeoutMs / 1000} seconds`) : error;
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener('abort', abort);
      }
      await pause(RETRY_DELAYS_MS[tries] ?? 0, signal);
    }
  }

  async download(path: string): Promise<IncomingMessage> {
    // Anything else would become a part of the host's name, and take the key there.
    if (!path.startsWith('/')) throw new DocketError('BAD_INPUT', 'A path begins with "/".');
    const response = await this.send(path, { silenceMs: this.timeoutMs });
    if (response.statusCode === 200) return response;
    await this.readAnswer(response);
    throw this.garbled(response);
  }

  private send(
    path: string,
    parts: { body?: string; headers?: object; signal?: AbortSignal; silenceMs?: number },
  ): Promise<IncomingMessage> {
    const { body, headers, signal, silenceMs = 0 } = parts;
    return new Promise((resolve, reject) => {
      // TLS is slow to load, and the hook pays for start-up at every call.
      const protocol = this.base.startsWith('https:')
        ? process.getBuiltinModule('https')
        : process.getBuiltinModule('http');
      const request = protocol.request(
        this.base + path,
        {
          method: body === undefined ? 'GET' : 'POST',
          headers: { ...headers, authorization: `Bearer ${this.#key}` },
          timeout: silenceMs,
          signal,
        },
        resolve,
      );
      if (silenceMs > 0)
        request.on('timeout', () => request.destroy(new Error(`silent for ${silenceMs / 1000} seconds`)));
      request.on('error', (error: NodeJS.ErrnoException) =>
        reject(this.unanswered(error.code ?? error.message)),
      );
      // An answer that switches protocols ends the request with neither a response nor an error.
      request.on('close', () => reject(this.unanswered('the connection closed')));
      request.end(body === undefined ? undefined : Buffer.from(body));
    });
  }

  private async readAnswer(response: IncomingMessage): Promise<unknown> {
    const answer = await readText(response)
      .then((text) => JSON.parse(text) as Answer | null)
      .catch(() => null);
    if (answer?.errors) {
      const { message, extensions } = answer.errors[0] ?? {};
      if (typeof message !== 'string') throw this.garbled(response);
      const { code, issues } = extensions ?? {};
      throw new DocketError(
        typeof code === 'string' ? code : 'UNAVAILABLE',
        message,
        Array.isArray(issues) ? (issues as Issue[]) : [],
      );
    }
    if (response.statusCode !== 200 || !answer?.data || typeof answer.data !== 'object')
      throw this.garbled(response);
    return answer.data;
  }

  private unanswered(why: string): DocketError {
    return new DocketError('UNAVAILABLE', `No answer from ${this.base} (${why}).`);
  }

  garbled({ statusCode }: IncomingMessage): DocketError {
    return new DocketError(
      'UNAVAILABLE',
      `The answer from ${this.base} (HTTP ${statusCode}) is not Docket's.`,
    );
  }
}

async function readText(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_ANSWER_BYTES) throw new RangeError('The answer is too long.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
