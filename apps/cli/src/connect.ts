import { DocketClient, type ClientOptions } from '@docket/client';
import { UsageError } from './failure';

const DEFAULT_URL = 'http://127.0.0.1:4000';
const TIMEOUT_MS = 60_000;

export function serverUrl(given?: string): string {
  const url = given ?? (process.env.DOCKET_URL?.trim() || DEFAULT_URL);
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new UsageError(
      `${given === undefined ? 'DOCKET_URL' : '--url'} must be an address such as ${DEFAULT_URL}.`,
    );
  }
  return url;
}

export function connect(options: Omit<ClientOptions, 'url' | 'key'> = {}): DocketClient {
  return new DocketClient({ url: serverUrl(), key: ownKey(), timeoutMs: TIMEOUT_MS, ...options });
}

export function ownKey(): string {
  const key = process.env.DOCKET_KEY?.trim();
  if (!key)
    throw new UsageError(
      'Set DOCKET_KEY to your key. The server says where the first one is when it starts.',
    );
  if (/\p{Cc}/u.test(key))
    throw new UsageError('DOCKET_KEY holds a line break or another control character.');
  return key;
}
