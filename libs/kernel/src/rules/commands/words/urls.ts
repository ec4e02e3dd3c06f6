// Node's own URL changes between releases, and programs disagree on odd URLs. So this reads the plain forms, and no other.
import ipaddr from 'ipaddr.js';
import { lowerAscii } from './marks';
import { resolve } from './paths';

export interface Url {
  text: string;
  scheme: string;
  host: string;
  /** 0 for a scheme that has no usual port. */
  port: number;
  path: string;
  query: string;
}

const PARTS =
  /^([a-z][a-z\d+.-]*):\/\/(?:[^@/?#]*@)?(\[[\da-f:.]+\]|[^@/?#:]*)(?::(\d{0,5}))?(\/[^?#]*)?(?:\?([^#]*))?(?:#.*)?$/i;
const HOST = /^[a-z\d_-]+(?:\.[a-z\d_-]+)*$/;
const ENDS_IN_NUMBER = /(?:^|\.)(?:\d+|0x[\da-f]*)$/;
const PORTS = new Map(Object.entries({ http: 80, https: 443, ws: 80, wss: 443, ftp: 21, ssh: 22 }));
const MAX_HOST_LENGTH = 254;

/** Undefined for a text that is no URL, or that two programs might read differently. */
export function parseUrl(text: string): Url | undefined {
  // eslint-disable-next-line no-control-regex -- Browsers drop some of these, and curl does not.
  const parts = /[\x00-\x20\x7f]|^[^?#]*\\/.test(text) ? null : PARTS.exec(text);
  if (!parts) return undefined;
  const [, written = '', name = '', digits = '', rawPath = '/', query = ''] = parts;
  const scheme = lowerAscii(written);
  const host = scheme === 'file' && name === '' ? '' : hostOf(lowerAscii(unescaped(name)));
  const usual = PORTS.get(scheme) ?? 0;
  const port = digits === '' ? usual : Number(digits);
  if (host === undefined || port > 65_535) return undefined;
  const plainPath = unescaped(rawPath);
  const resolved = resolve(plainPath, '/');
  const path = resolved !== '/' && /\/\.{0,2}$/.test(plainPath) ? `${resolved}/` : resolved;
  const origin = `${scheme}://${host.includes(':') ? `[${host}]` : host}${port === usual ? '' : `:${port}`}`;
  return { text: origin + path + (query && `?${query}`), scheme, host, port, path, query };
}

export function hostOf(name: string): string | undefined {
  if (name.length > MAX_HOST_LENGTH) return undefined;
  const host = name.replace(/^\[(.*)\]$|\.$/, '$1');
  if (!host.includes(':') && !ENDS_IN_NUMBER.test(host)) return HOST.test(host) ? host : undefined;
  return ipaddr.isValid(host) ? ipaddr.process(host).toString() : undefined;
}

/** Only characters that mean the same either way. The other escapes get capitals. */
function unescaped(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase();
  });
}
