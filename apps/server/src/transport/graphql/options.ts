import type { CommandBus, QueryBus } from '@nestjs/cqrs';
import type { MercuriusDriverConfig } from '@nestjs/mercurius';
import { readTypeDefs } from '@docket/contract';
import { Jobs, Settings } from '@docket/engine';
import { Refusal } from '@docket/events';
import type { FastifyReply } from 'fastify';
import { getOperationAST, OperationTypeNode, Source, type DocumentNode } from 'graphql';
import { httpStatusOf, type ErrorTranslator } from '../errors';
import { senderOf } from '../sender';
import { bindRootFields } from './bindings';
import type { RequestContext } from './context';
import { derivedFields } from './derived-fields';
import { enforceFieldReaders } from './field-guards';
import { withQuickInputs } from './inputs';
import { checkQueryCost, checkQuerySize, checkQueryText } from './query-limits';
import { SCALARS } from './scalars';

export const MAX_QUERY_TOKENS = 20_000;
const CACHED_QUERIES = 64;

export function graphqlOptions(
  commands: CommandBus,
  queries: QueryBus,
  jobs: Jobs,
  errors: ErrorTranslator,
  { limits }: Settings,
): Omit<MercuriusDriverConfig, 'driver'> {
  return {
    typeDefs: readTypeDefs(),
    resolvers: { ...SCALARS, ...derivedFields(jobs) },
    transformSchema: (schema) =>
      withQuickInputs(enforceFieldReaders(bindRootFields(schema, commands, queries))),
    // No `jit`: it writes literals into code, where a `__proto__` key stops being data.
    cache: CACHED_QUERIES,
    graphql: { parseOptions: { maxTokens: MAX_QUERY_TOKENS } },
    context: (_: unknown, reply: FastifyReply): RequestContext => ({ sender: senderOf(reply) }),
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
