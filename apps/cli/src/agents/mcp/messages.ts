// The client's messages. Whatever a server might read as a tools/call, and we would not, is refused.
import {
  decodeJson,
  isJsonObject,
  parseStrictJson,
  stringifyExact,
  UnsafeNumber,
  type JsonObject,
} from '@docket/json';
import { describeError } from '../calls';
import { writeLine } from './lines';

export const RPC = {
  parseError: -32700,
  invalidRequest: -32600,
  noMethod: -32601,
  invalidParams: -32602,
  internal: -32603,
};
export const CALL = 'tools/call';
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

export interface Message {
  /** The line, as it is to be passed on. */
  text: string;
  id?: unknown;
  /** Absent in a response, and in a batch. */
  method?: string;
  params: JsonObject;
  isBatch: boolean;
}

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: object,
  ) {
    super(message);
  }
}

/** A line that is not passed on, with the ids of the requests in it. */
export interface Refused {
  error: RpcError;
  ids: unknown[];
  isBatch: boolean;
}

export function readMessage(line: Buffer): Message | Refused | undefined {
  let text: string | undefined;
  let value: unknown;
  try {
    text = decodeJson(line);
    if (text.trim() === '') return undefined;
    value = parseStrictJson(text);
  } catch (error) {
    return refuse(
      parseLoosely(text ?? line.toString()),
      new RpcError(RPC.parseError, `The message is not valid JSON: ${describeError(error)}.`),
    );
  }
  const members: unknown[] = Array.isArray(value) ? value : [value];
  const problem = members.map((member) => findProblem(member, Array.isArray(value))).find(Boolean);
  if (problem) return refuse(value, new RpcError(RPC.invalidRequest, problem));
  const { id, method, params } = isJsonObject(value) ? value : ({} as JsonObject);
  return {
    // In valid JSON a carriage return is only white space, but some servers end a line at it.
    text: text.replaceAll('\r', ''),
    id,
    method: method as string | undefined,
    params: isJsonObject(params) ? params : {},
    isBatch: Array.isArray(value),
  };
}

function findProblem(message: unknown, inBatch: boolean): string | undefined {
  if (!isJsonObject(message)) return 'A message must be a JSON object.';
  const { id, method, params } = message;
  const lookalike = findLookalike(message, ['id', 'method', 'params']);
  if (lookalike) return lookalike;
  if (method === undefined) return undefined;
  if (typeof method !== 'string') return 'A method must be a string.';
  if (fold(method) !== fold(CALL)) return undefined;
  if (method !== CALL) return `Write the method as ${CALL}.`;
  if (inBatch) return `A batch cannot hold a ${CALL}. Send it on a line of its own.`;
  if (!isId(id)) return `A ${CALL} needs an id that is a string or a number.`;
  if (!isJsonObject(params) || typeof params.name !== 'string') return `A ${CALL} needs the name of a tool.`;
  if (!isJsonObject(params.arguments ?? {})) return "A tool's arguments must be a JSON object.";
  return findLookalike(params, ['name', 'arguments']);
}

/** Go's decoder takes `Name` for `name`, and a careless merge in JavaScript inherits from `__proto__`. */
function findLookalike(object: JsonObject, names: string[]): string | undefined {
  const key = Object.keys(object).find(
    (each) => each === '__proto__' || (!names.includes(each) && names.includes(fold(each))),
  );
  return key && `The key ${JSON.stringify(key)} could be taken for one of ${names.join(', ')}.`;
}

/** As the laxest reader sees a name: up to a NUL, in any letter case, and with only its letters. */
function fold(name: string): string {
  return name
    .replace(/\0.*/s, '')
    .toUpperCase()
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^a-z]/g, '');
}

function isId(id: unknown): boolean {
  return typeof id === 'string' || typeof id === 'number' || id instanceof UnsafeNumber;
}

export function parseLoosely(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function refuse(value: unknown, error: RpcError): Refused {
  const isBatch = Array.isArray(value);
  // A response's id is the server's, and to answer it could end one of the client's own requests.
  const requests = (isBatch ? (value as unknown[]) : [value])
    .filter(isJsonObject)
    .filter((each) => 'method' in each);
  return { error, ids: requests.map(({ id }) => id).filter(isId), isBatch };
}

/** The revision that a request names. Before 2026-07-28 only the handshake named one. */
export function revisionOf({ params: { _meta } }: Message): unknown {
  return isJsonObject(_meta) ? _meta[VERSION_KEY] : undefined;
}

export function sendResult(request: Message, result: object): Promise<void> {
  const resultType = revisionOf(request) === undefined ? undefined : 'complete';
  return send({ jsonrpc: '2.0', id: request.id, result: { ...result, resultType } });
}

export function sendError(id: unknown, error: RpcError): Promise<void> {
  return send(errorResponse(id, error));
}

export function sendRefusal({ error, ids, isBatch }: Refused): Promise<void> {
  return isBatch && ids.length > 0
    ? send(ids.map((id) => errorResponse(id, error)))
    : sendError(ids[0], error);
}

export function toolResult(text: string, isError: boolean): object {
  return { content: [{ type: 'text', text }], isError };
}

function errorResponse(id: unknown, { code, message, data }: RpcError): object {
  return { jsonrpc: '2.0', id, error: { code, message, data } };
}

function send(message: object): Promise<void> {
  return writeLine(process.stdout, stringifyExact(message));
}
