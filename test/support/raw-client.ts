// Clients that misbehave in ways that no HTTP or WebSocket library would let them.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import WebSocket from 'ws';

type Headers = Record<string, string | number | undefined>;

export function head(method: string, path: string, key: string | null, headers: Headers = {}): string {
  const all = { host: 'docket', authorization: key === null ? undefined : `Bearer ${key}`, ...headers };
  const lines = Object.entries(all).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value}\r\n`,
  );
  return `${method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

/** With no length, the body is chunked. */
export function jsonHead(path: string, key: string | null, length?: number): string {
  const framing = length === undefined ? { 'transfer-encoding': 'chunked' } : { 'content-length': length };
  return head('POST', path, key, { 'content-type': 'application/json', ...framing });
}

export function graphqlRequest(key: string | null, query: string, variables?: object): string {
  const body = JSON.stringify({ query, variables });
  return jsonHead('/graphql', key, Buffer.byteLength(body)) + body;
}

export function chunk(text: string): string {
  return `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`;
}

/** It reads nothing until it is told to. */
export class RawClient {
  heard = '';
  isClosed = false;

  private constructor(readonly socket: Socket) {
    socket.on('error', () => undefined).on('close', () => (this.isClosed = true));
  }

  static async send(url: string, text = ''): Promise<RawClient> {
    const { hostname, port } = new URL(url);
    const client = new RawClient(connect(Number(port), hostname).pause());
    await once(client.socket, 'connect');
    client.socket.write(text);
    return client;
  }

  listen(): this {
    this.socket.on('data', (bytes: Buffer) => (this.heard += bytes.toString('latin1'))).resume();
    return this;
  }

  close(): void {
    this.socket.destroy();
  }
}

/** Says nothing yet. */
export async function openWebSocket(url: string): Promise<WebSocket> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  await once(socket, 'open');
  return socket.on('error', () => undefined);
}

export async function openSubscriptions(
  url: string,
  key: string,
  query: string,
  count: number,
): Promise<WebSocket> {
  const socket = await openWebSocket(url);
  socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${key}` } }));
  await once(socket, 'message');
  for (let id = 0; id < count; id++)
    socket.send(JSON.stringify({ id: `${id}`, type: 'subscribe', payload: { query } }));
  return socket;
}

export function times(count: number, part: (n: number) => string): string {
  return Array.from({ length: count }, (_, n) => part(n)).join(' ');
}

export function many<T>(count: number, start: (n: number) => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: count }, (_, n) => start(n)));
}

/** 30 aliases at each of three levels, in 1.3 kB. */
export const ALIASED_INTROSPECTION = `{ __schema { ${times(30, (n) => `a${n}: types { ...T }`)} } }
  fragment T on __Type { ${times(30, (n) => `b${n}: fields { ...F }`)} }
  fragment F on __Field { ${times(30, (n) => `c${n}: name`)} }`;
