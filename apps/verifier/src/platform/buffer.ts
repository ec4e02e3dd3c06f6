// As much of Node's `Buffer` as libs/proof uses. The page's bundle has this in its place.

export type Encoding = 'utf8' | 'binary' | 'hex' | 'base64' | 'base64url';

const UTF8 = new TextEncoder();
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export class Bytes extends Uint8Array {
  equals(other: Uint8Array): boolean {
    return this.length === other.length && this.every((byte, at) => byte === other[at]);
  }

  copy(target: Uint8Array): void {
    target.set(this);
  }

  override toString(encoding?: Encoding): string {
    if (encoding === 'base64') return btoa(this.toString('binary'));
    if (encoding === 'base64url')
      return this.toString('base64').replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
    if (encoding !== 'hex' && encoding !== 'binary') throw new TypeError(`No encoding ${encoding} here.`);
    let text = '';
    for (const byte of this) text += encoding === 'hex' ? HEX[byte] : String.fromCharCode(byte);
    return text;
  }
}

export const Buffer = {
  alloc: (length: number): Bytes => new Bytes(length),

  of: (...bytes: number[]): Bytes => new Bytes(bytes),

  from(text: string, encoding: Encoding = 'utf8'): Bytes {
    if (encoding === 'utf8') return new Bytes(UTF8.encode(text).buffer);
    if (encoding === 'hex') return Buffer.of(...(text.match(/../g) ?? []).map((pair) => parseInt(pair, 16)));
    const binary = encoding === 'binary' ? text : decodeLooseBase64(text);
    const bytes = new Bytes(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    return bytes;
  },

  concat(parts: Uint8Array[]): Bytes {
    const bytes = new Bytes(parts.reduce((length, part) => length + part.length, 0));
    let at = 0;
    for (const part of parts) {
      bytes.set(part, at);
      at += part.length;
    }
    return bytes;
  },
};

/** Like Node, it takes either alphabet and refuses nothing. Where the spelling matters, libs/proof checks it. */
function decodeLooseBase64(text: string): string {
  const digits = text
    .replace(/[^\w+/-]/g, '')
    .replaceAll('-', '+')
    .replaceAll('_', '/');
  return atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}
