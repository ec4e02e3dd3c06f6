import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { LookupFunction } from 'node:net';
import {
  PRIVATE_ADDRESS,
  SEND_TIMEOUT_MS,
  type AddressGuard,
  type Message,
  type SendFailure,
} from '@docket/engine';
import type { Webhook } from '@docket/kernel';

type Resolve = (hostname: string) => Promise<LookupAddress[]>;
type Target = Pick<Webhook, 'receiver' | 'path'>;

class PrivateAddressError extends Error {}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused',
  ECONNRESET: 'The connection was closed with no answer',
  ENOTFOUND: "The receiver's name does not resolve",
};

export class WebhookSender {
  constructor(
    private readonly guard: AddressGuard,
    private readonly resolve: Resolve = (hostname) => lookup(hostname, { all: true }),
    private readonly timeoutMs: number = SEND_TIMEOUT_MS,
  ) {}

  /** Gives nothing once the receiver has answered 2xx. Throws only if `signal` ends it. */
  async send(target: Target, message: Message, signal: AbortSignal): Promise<SendFailure | undefined> {
    try {
      return failureIn(await this.post(target, message, signal));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof PrivateAddressError)
        return { cause: `The receiver's address ${PRIVATE_ADDRESS}.` };
      const { code = 'unknown' } = error as NodeJS.ErrnoException;
      if (code === 'ETIMEDOUT')
        return { cause: `There was no answer within ${this.timeoutMs / 1000} seconds.` };
      return { cause: `${CAUSES[code] ?? 'The request failed'} (${code}).` };
    }
  }

  /** Each request has a connection of its own, which ends with the answer's head: its body is never read. */
  private post(
    { receiver, path }: Target,
    { headers, body }: Message,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const url = new URL(receiver);
    // Node looks up only names, and the settings may have changed since the webhook was registered.
    if (this.guard.refusesHost(url)) throw new PrivateAddressError();
    const options = { method: 'POST', path, headers, signal, agent: false, lookup: this.guardedLookup };
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options);
    const answer = new Promise<IncomingMessage>((answered, failed) => {
      const failWith = (code: string) => () => failed(Object.assign(new Error(code), { code }));
      const timer = setTimeout(failWith('ETIMEDOUT'), this.timeoutMs);
      request.on('response', answered).on('error', failed).on('close', failWith('ECONNRESET'));
      request.on('close', () => clearTimeout(timer)).end(body);
    });
    return answer.finally(() => request.destroy());
  }

  /** The socket connects to the very addresses that were checked, so a name cannot change in between. */
  private readonly guardedLookup: LookupFunction = (hostname, { all }, done) => {
    this.resolve(hostname).then(
      (found) => {
        const allowed = found.filter(({ address }) => this.guard.allows(address));
        const [first] = allowed;
        if (!first) done(new PrivateAddressError(), []);
        else done(null, all ? allowed : first.address, first.family);
      },
      (error: NodeJS.ErrnoException) => done(error, []),
    );
  };
}

function failureIn({ statusCode = 0, headers }: IncomingMessage): SendFailure | undefined {
  if (statusCode >= 200 && statusCode < 300) return undefined;
  const redirect = statusCode >= 300 && statusCode < 400 ? ', and redirects are not followed' : '';
  const seconds = /^\d{1,9}$/.exec(headers['retry-after'] ?? '')?.[0];
  return {
    cause: `The receiver answered ${statusCode}${redirect}.`,
    retryAfterMs: seconds === undefined ? undefined : Number(seconds) * 1000,
  };
}
