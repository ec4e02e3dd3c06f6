import { Refusal } from '@docket/events';
import { PRIVATE_ADDRESS, type AddressGuard } from './address-guard';

const LONGEST_URL = 2048;

/** Parsing also rewrites the odd spellings of an address, such as 0x7f.1, into the one that is checked. */
export function readReceiverUrl(text: string, guard: AddressGuard): { receiver: string; path: string } {
  const refusal = (cause: string): Refusal => new Refusal('BAD_INPUT', `url: ${cause}.`);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    throw refusal('must be a URL that starts with https:// or http://');
  if (url.href.length > LONGEST_URL) throw refusal(`must have at most ${LONGEST_URL} characters`);
  if (url.username || url.password)
    throw refusal('must hold no user name or password; the signature shows who sent a message');
  if (url.hash) throw refusal('must have no part after #, which would never be sent');
  if (url.port === '0') throw refusal('must not have the port 0');
  if (guard.refusesHost(url)) throw refusal(`the address ${url.hostname} ${PRIVATE_ADDRESS}`);
  return { receiver: url.origin, path: url.pathname + url.search };
}
