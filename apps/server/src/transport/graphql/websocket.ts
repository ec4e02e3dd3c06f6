import type { IncomingMessage, Server } from 'node:http';
import { NO_KEY, type Authenticator, type Limits } from '@docket/engine';
import { GraphQLError, subscribe, type ExecutionArgs } from 'graphql';
import { CloseCode, handleProtocols, makeServer, type Server as Protocol } from 'graphql-ws';
import { WebSocketServer, type WebSocket } from 'ws';
import type { ErrorTranslator } from '../errors';
import type { Connections } from '../http/connections';
import { declineUpgrade } from '../http/decline-upgrade';
import { ownerOf } from '../http/intake';
import { bearerKey, keyIn } from '../sender';
import type { Subscription, Subscriptions } from './subscriptions';

const MAX_MESSAGE_BYTES = 64 * 1024;
/** Each piece of a message is an object of its own, however short. */
const MAX_MESSAGE_PIECES = 256;
const MAX_KEY_LENGTH = 16 * 1024;
const MAX_UNSENT_BYTES = 64 * 1024;
const CLOSE_GRACE_MS = 1000;
const GOING_AWAY = 1001;

interface Extra {
  request: IncomingMessage;
  key?: string;
}

interface Parts {
  subscriptions: Subscriptions;
  connections: Connections;
  authenticator: Authenticator;
  errors: ErrorTranslator;
}

/** Serves subscriptions, and gives a function that ends them. */
export function serveWebSockets(
  server: Server,
  { subscriptions, connections, authenticator, errors }: Parts,
  limits: Limits,
): () => Promise<void> {
  const sockets = acceptWebSockets(server, connections);
  const started = new WeakMap<ExecutionArgs, Subscription['results']>();
  const identify = async (key: string | undefined, { socket }: IncomingMessage): Promise<void> => {
    const connection = connections.of(socket);
    connection.owner = ownerOf(authenticator.unsettledCaller(key) ?? (await authenticator.authenticate(key)));
    connection.recount();
  };

  const protocol = makeServer<Record<string, unknown>, Extra>({
    // A bad key is refused with each subscription, where a client shows the cause.
    async onConnect(context) {
      const { connectionParams = {}, extra } = context;
      const key = keyIn(authorizationIn(connectionParams)) ?? bearerKey(extra.request.headers.authorization);
      extra.key = key && key.length > MAX_KEY_LENGTH ? '' : key;
      // They could hold far more than a key, for as long as the socket lives.
      Object.assign(context, { connectionParams: {} });
      await identify(extra.key, extra.request).catch(() => undefined);
    },
    // Subscribing here lets a refusal end the operation with an error, as clients expect.
    async onSubscribe({ extra: { key, request } }, _, payload) {
      const connection = connections.of(request.socket);
      const count = (change: number): void => {
        connection.subscriptions += change;
        connection.recount();
      };
      try {
        if (connection.owner === NO_KEY) await identify(key, request);
        const { args, results } = await subscriptions.start(key, connection.owner, payload, () => count(-1));
        count(1);
        started.set(args, results);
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
  });
  sockets.on('connection', (client, request) => {
    keepAlive(client, limits);
    speak(protocol, client, request);
  });

  let ended: Promise<void> | undefined;
  const end = async (): Promise<void> => {
    const cutOff = setTimeout(() => sockets.clients.forEach((client) => client.terminate()), CLOSE_GRACE_MS);
    for (const client of sockets.clients) client.close(GOING_AWAY, 'Going away');
    await new Promise((closed) => sockets.close(closed));
    clearTimeout(cutOff);
  };
  return () => (ended ??= end());
}

/** The library's own adapter prints a trace for each message that a client leaves unread or gets wrong. */
function speak(protocol: Protocol<Extra>, client: WebSocket, request: IncomingMessage): void {
  const fail = (): void => client.close(CloseCode.InternalServerError, 'Internal server error');
  const closed = protocol.opened(
    {
      protocol: client.protocol,
      send: (text) => new Promise((sent) => client.send(text, () => sent())),
      close: (code, reason) => client.close(code, reason),
      onMessage: (take) =>
        void client.on('message', (bytes: Buffer) => void take(bytes.toString()).catch(fail)),
    },
    { request },
  );
  // It closes the socket itself, with a code that says why.
  client.on('error', () => undefined);
  client.once('close', (code, reason) => void closed(code, reason.toString()).catch(() => undefined));
}

/** A client that has not answered one ping by the next is gone. */
function keepAlive(client: WebSocket, { stallSeconds }: Limits): void {
  let hasAnswered = true;
  const pinging = setInterval(() => {
    if (!hasAnswered) return client.terminate();
    hasAnswered = false;
    client.ping();
  }, stallSeconds * 1000);
  client.on('pong', () => (hasAnswered = true)).once('close', () => clearInterval(pinging));
}

function acceptWebSockets(server: Server, connections: Connections): WebSocketServer {
  const pieces = { maxFragments: MAX_MESSAGE_PIECES, maxBufferedChunks: MAX_MESSAGE_PIECES };
  const sockets = new WebSocketServer({
    noServer: true,
    path: '/graphql',
    handleProtocols,
    maxPayload: MAX_MESSAGE_BYTES,
    // One message in each turn of the event loop, so that a flood of short ones keeps nobody waiting.
    allowSynchronousEvents: false,
    ...pieces,
  });
  server.on('upgrade', (request: IncomingMessage, socket, head: Buffer) => {
    if (request.headers.upgrade?.toLowerCase() !== 'websocket')
      return declineUpgrade(server, request, socket, head);
    const connection = connections.of(request.socket);
    connection.isWebSocket = true;
    connection.recount();
    sockets.handleUpgrade(request, socket, head, (client) => {
      listenOnlyWhileRead(client, request);
      sockets.emit('connection', client, request);
    });
  });
  return sockets;
}

/** Each ping and each refused subscription gets a reply, and those would pile up for a client that reads none. */
function listenOnlyWhileRead(client: WebSocket, { socket }: IncomingMessage): void {
  const pauseIfUnread = (): void => {
    if (client.bufferedAmount > MAX_UNSENT_BYTES) client.pause();
  };
  client.on('message', pauseIfUnread).on('ping', pauseIfUnread);
  socket.on('drain', () => client.isPaused && client.resume());
}

/** Clients put it at the top or under `headers`, in either case. */
function authorizationIn(parameters: Readonly<Record<string, unknown>>): unknown {
  const entries = [...Object.entries(parameters), ...Object.entries(parameters.headers ?? {})];
  return entries.find(([name]) => name.toLowerCase() === 'authorization')?.[1];
}
