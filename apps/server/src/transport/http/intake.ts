import type { IncomingMessage } from 'node:http';
import { Stream } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Authenticator, NO_KEY, Settings, type Caller, type Owner } from '@docket/engine';
import { Refusal } from '@docket/events';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { bearerKey } from '../sender';
import { Connections } from './connections';
import { Exchange } from './exchange';

/** About what a request and its connection take in memory, with a short body and a short answer. */
const REQUEST_BYTES = 12 * 1024;
/** The buffers of a file that is being sent. */
const STREAM_BYTES = 128 * 1024;

/** Gives each request its place in the budget. A known key's small request passes with no promise and no timer. */
@Injectable()
export class Intake {
  constructor(
    private readonly connections: Connections,
    private readonly authenticator: Authenticator,
    private readonly settings: Settings,
  ) {}

  watch(fastify: FastifyInstance): void {
    this.connections.watch(fastify.server);
    fastify.decorateRequest('exchange');
    fastify.addHook('onRequest', (request, reply, done) => this.begin(request, reply, done));
    fastify.addHook('preValidation', ({ exchange }, _, done) => {
      exchange.stage = 'handling';
      if (exchange.caller || exchange.key === undefined) done();
      else void this.identify(exchange).then(() => done());
    });
    fastify.addHook('onSend', ({ exchange }, _, payload, done) => {
      exchange.hold(bytesOf(payload) - exchange.memory.bytes - exchange.spareBytes);
      exchange.answering();
      done();
    });
  }

  /** For a sign-in token, or a key that another server has made. It never fails: the request may need no key. */
  async identify(exchange: Exchange): Promise<void> {
    if (exchange.caller || exchange.unknownKey) return;
    try {
      exchange.caller = await this.authenticator.authenticate(exchange.key);
      exchange.moveTo(ownerOf(exchange.caller));
    } catch (error) {
      exchange.unknownKey = error;
    }
  }

  private begin(request: FastifyRequest, reply: FastifyReply, done: (refusal?: Refusal) => void): void {
    const { raw } = request;
    if (raw.socket.destroyed) return void reply.hijack();
    const connection = this.connections.of(raw.socket);
    const { pipelinedRequests } = this.settings.limits;
    const key = bearerKey(raw.headers.authorization);
    const caller = this.authenticator.unsettledCaller(key);
    const bytes = REQUEST_BYTES + headerBytes(raw);
    const exchange = new Exchange(connection, this.connections.budget, key, ownerOf(caller), bytes);
    exchange.caller = caller;
    request.exchange = exchange;
    reply.raw.on('close', () => exchange.closed());
    if (connection.exchanges.size <= pipelinedRequests || request.is404) return done();
    done(
      new Refusal(
        'RATE_LIMITED',
        `This connection is at its limit of ${pipelinedRequests} unanswered requests.`,
      ),
    );
  }
}

export function ownerOf(caller: Caller | undefined): Owner {
  return caller ? { workspace: caller.workspace.name, key: caller.principal.id } : NO_KEY;
}

function headerBytes({ url = '', rawHeaders }: IncomingMessage): number {
  return rawHeaders.reduce((sum, text) => sum + text.length, 2 * url.length);
}

function bytesOf(payload: unknown): number {
  if (typeof payload === 'string' || Buffer.isBuffer(payload)) return payload.length;
  return payload instanceof Stream ? STREAM_BYTES : 0;
}
