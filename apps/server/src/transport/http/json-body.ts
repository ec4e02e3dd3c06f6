import { isUtf8 } from 'node:buffer';
import type { Authenticator, Limits } from '@docket/engine';
import { Refusal } from '@docket/events';
import { BYTES_PER_CONTAINER, JsonDepthError, JsonSyntaxError, parseStrictJson } from '@docket/json';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { bearerKey } from '../sender';
import { RequestMemory } from './request-memory';

/** The levels that a request puts around a value: variables, inputs, a patch and its operation. */
const ENVELOPE_DEPTH = 16;
/** Room for a halt, and for an introspection query. Anything larger needs a key and a share of memory. */
const SMALL_BYTES = 16 * 1024;
const REQUEST_BYTES_PER_CONTAINER = 8;
const MIN_CONTAINERS = 65_536;
const BYTES_PER_VALUE = 16;
const MAX_COUNTED_DEPTH = 1000;
const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Fastify's own parser rounds large integers, refuses `__proto__`, and lets a repeated key win. */
export function useStrictJsonBodies(
  fastify: FastifyInstance,
  limits: Limits,
  authenticator: Authenticator,
): void {
  const memory = new RequestMemory(limits.queuedBytes);
  const admit = async (request: FastifyRequest, bytes: number): Promise<void> => {
    const key = bearerKey(request.headers.authorization);
    if (!authenticator.seemsKnown(key)) await authenticator.authenticate(key);
    memory.hold(request, key ?? '', bytes);
  };

  // Before the body is read, if it says how long it is. Fastify refuses one that is too long.
  fastify.addHook('preParsing', (request, _reply, _body, done) => {
    const bytes = Number(request.headers['content-length']);
    if (bytes > SMALL_BYTES && bytes <= limits.requestBytes) admit(request, bytes).then(() => done(), done);
    else done();
  });
  // Not when the connection closes: a client that leaves does not take its command out of the queue.
  fastify.addHook('onSend', (request, _reply, _payload, done) => {
    memory.release(request);
    done();
  });

  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>(
    'application/json',
    { parseAs: 'buffer' },
    async (request: FastifyRequest, body: Buffer) => {
      if (!isUtf8(body)) throw new Refusal('BAD_INPUT', 'The request is not UTF-8.');
      if (body.length > SMALL_BYTES) await admit(request, parsedBytes(body, limits));
      return parseBody(body, limits);
    },
  );
}

/** About how much memory the body will take. It refuses one that is little but brackets. */
function parsedBytes(body: Buffer, { requestBytes }: Limits): number {
  const { containers, commas } = countStructure(body);
  const limit = Math.max(MIN_CONTAINERS, Math.floor(requestBytes / REQUEST_BYTES_PER_CONTAINER));
  if (containers > limit) {
    throw new Refusal(
      'TOO_LARGE',
      `The request holds ${containers} arrays and objects; a request size limit of ${requestBytes} allows ${limit}.`,
    );
  }
  return body.length + BYTES_PER_CONTAINER * containers + BYTES_PER_VALUE * commas;
}

/** Up to where the nesting is sure to be refused, so that the refusal names the depth. */
function countStructure(body: Buffer): { containers: number; commas: number } {
  let [containers, commas, depth] = [0, 0, 0];
  for (let at = 0; at < body.length && depth <= MAX_COUNTED_DEPTH; at++) {
    const byte = body[at];
    if (byte === QUOTE) {
      while (++at < body.length && body[at] !== QUOTE) if (body[at] === BACKSLASH) at++;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      containers++;
      depth++;
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA) commas++;
  }
  return { containers, commas };
}

function parseBody(body: Buffer, { jsonDepth }: Limits): unknown {
  try {
    return parseStrictJson(body.toString().replace(/^\uFEFF/, ''), jsonDepth + ENVELOPE_DEPTH);
  } catch (error) {
    if (error instanceof JsonDepthError) {
      throw new Refusal('TOO_LARGE', `The request is nested past the JSON depth limit of ${jsonDepth}.`);
    }
    throw error instanceof JsonSyntaxError
      ? new Refusal('BAD_INPUT', `The request is not valid JSON: ${error.message}.`)
      : error;
  }
}
