import type { Server } from 'node:http';
import { Sender, type Limits } from '@docket/engine';
import { Refusal } from '@docket/events';
import {
  getOperationAST,
  GraphQLError,
  OperationTypeNode,
  parse,
  subscribe,
  validate,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLSchema,
} from 'graphql';
import type { SubscribePayload } from 'graphql-ws';
import { useServer } from 'graphql-ws/use/ws';
import { WebSocketServer } from 'ws';
import type { ErrorTranslator } from '../errors';
import { declineUpgrade } from '../http/decline-upgrade';
import { bearerKey, keyIn } from '../sender';
import type { RequestContext } from './context';
import { MAX_QUERY_TOKENS } from './options';
import { checkQueryCost, checkQuerySize } from './query-limits';

const MAX_MESSAGE_BYTES = 64 * 1024;
const CLOSE_GRACE_MS = 1000;

/**
 * Serves subscriptions, and gives a function that ends them. Mercurius's own socket neither validates
 * a document nor waits for a slow reader; graphql-ws does both.
 */
export function serveSubscriptions(
  server: Server,
  schema: GraphQLSchema,
  errors: ErrorTranslator,
  limits: Limits,
): () => Promise<void> {
  const sockets = new WebSocketServer({ noServer: true, path: '/graphql', maxPayload: MAX_MESSAGE_BYTES });
  server.on('upgrade', (request, socket, head) => {
    if (request.headers.upgrade?.toLowerCase() !== 'websocket')
      return declineUpgrade(server, request, socket, head);
    sockets.handleUpgrade(request, socket, head, (client) => sockets.emit('connection', client, request));
  });
  const started = new WeakMap<ExecutionArgs, AsyncGenerator<ExecutionResult>>();

  const running = useServer(
    {
      // Subscribing here lets a refusal end the operation with an error, as clients expect.
      async onSubscribe({ connectionParams = {}, extra }, _, payload) {
        try {
          const key =
            keyIn(authorizationIn(connectionParams)) ?? bearerKey(extra.request.headers.authorization);
          const args = prepare(schema, payload, { sender: new Sender(key) }, limits);
          const result = await subscribe(args);
          if (!(Symbol.asyncIterator in result)) return result.errors ?? [];
          started.set(args, result);
          return args;
        } catch (error) {
          return [
            error instanceof GraphQLError ? error : new GraphQLError('', { originalError: error as Error }),
          ];
        }
      },
      subscribe: (args) => started.get(args) ?? subscribe(args),
      onNext: (_context, _id, _payload, _args, { data, errors: found }) => ({
        data,
        errors: found?.flatMap((error) => errors.format(error)),
      }),
      onError: (_context, _id, _payload, found) => found.flatMap((error) => errors.format(error)),
    },
    sockets,
  );
  return async () => {
    const cutOff = setTimeout(() => sockets.clients.forEach((client) => client.terminate()), CLOSE_GRACE_MS);
    await running.dispose();
    clearTimeout(cutOff);
  };
}

function prepare(
  schema: GraphQLSchema,
  payload: SubscribePayload,
  context: RequestContext,
  limits: Limits,
): ExecutionArgs {
  const { query, operationName, variables } = payload;
  const document = parse(query, { maxTokens: MAX_QUERY_TOKENS });
  checkQuerySize(document, limits);
  const [invalid] = validate(schema, document);
  if (invalid) throw invalid;
  if (getOperationAST(document, operationName)?.operation !== OperationTypeNode.SUBSCRIPTION) {
    throw new Refusal(
      'BAD_INPUT',
      'The socket carries subscriptions only. Send queries and mutations by HTTP.',
    );
  }
  checkQueryCost(schema, document, payload, limits);
  return { schema, document, operationName, variableValues: variables, contextValue: context };
}

/** Clients put it at the top or under `headers`, in either case. */
function authorizationIn(parameters: Readonly<Record<string, unknown>>): unknown {
  const entries = [...Object.entries(parameters), ...Object.entries(parameters.headers ?? {})];
  return entries.find(([name]) => name.toLowerCase() === 'authorization')?.[1];
}
