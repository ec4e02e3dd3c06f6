import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MercuriusDriverConfig } from '@nestjs/mercurius';
import { Refusal } from '@docket/events';
import type { FastifyRequest } from 'fastify';
import { getOperationAST, OperationTypeNode, Source, type DocumentNode } from 'graphql';
import type { Authenticator } from '../core/authenticator';
import { bearerKey } from '../core/keys';
import type { Limits } from '../core/limits';
import { enforceFieldReaders } from '../visibility/field-guards';
import type { RequestContext } from './context';
import { httpStatusOf, type ErrorTranslator } from './errors';
import { withQuickInputs } from './inputs';
import { enforcePermissions } from './permissions';
import { checkQueryCost, checkQuerySize, checkQueryText } from './query-limits';
import { SCALARS } from './scalars';

export const MAX_QUERY_TOKENS = 20_000;
const CACHED_QUERIES = 64;

/** Each feature's folder holds its part of the schema. */
export function readTypeDefs(): string {
  const root = join(__dirname, '..');
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.graphql'))
    .sort()
    .map((path) => readFileSync(join(root, path), 'utf8'))
    .join('\n');
}

export function graphqlOptions(
  authenticator: Authenticator,
  errors: ErrorTranslator,
  limits: Limits,
): Omit<MercuriusDriverConfig, 'driver'> {
  return {
    typeDefs: readTypeDefs(),
    resolvers: SCALARS,
    transformSchema: (schema) =>
      withQuickInputs(enforceFieldReaders(enforcePermissions(schema, authenticator))),
    // No `jit`: it writes literals into code, where a `__proto__` key stops being data.
    cache: CACHED_QUERIES,
    graphql: { parseOptions: { maxTokens: MAX_QUERY_TOKENS } },
    context: ({ headers }: FastifyRequest): RequestContext => ({
      key: bearerKey(headers.authorization),
      idempotencyKey: headers['idempotency-key']?.toString(),
      mutations: 0,
    }),
    errorFormatter(execution) {
      const formatted = execution.errors.flatMap((error) => errors.format(error));
      const hasRun = 'data' in execution;
      return {
        statusCode: hasRun ? 200 : httpStatusOf(formatted[0]?.extensions?.code),
        response: { data: execution.data ?? null, errors: formatted as never },
      };
    },
    hooks: {
      preParsing: (_, source) => checkQueryText(source, limits),
      preValidation(_, document) {
        // Mercurius would take a syntax tree written as JSON, which no parser has bounded.
        if (!((document as DocumentNode | null)?.loc?.source instanceof Source)) {
          throw new Refusal('BAD_INPUT', 'The query must be GraphQL text.');
        }
        checkQuerySize(document, limits);
      },
      preExecution(schema, document, { reply: { request } }, variables) {
        const { operationName } = (request.body ?? request.query) as { operationName?: string };
        if (getOperationAST(document, operationName)?.operation === OperationTypeNode.SUBSCRIPTION) {
          throw new Refusal('BAD_INPUT', 'A subscription needs a WebSocket, at the same address.');
        }
        checkQueryCost(schema, document, { operationName, variables }, limits);
      },
    },
  };
}
