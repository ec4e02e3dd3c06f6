import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { Download, Sender } from '@docket/engine';
import type { FastifyReply } from 'fastify';
import { ErrorTranslator, httpStatusOf } from './errors';
import { senderOf } from './sender';

type Prepare = (sender: Sender) => Promise<Download & { headers?: Record<string, string | number> }>;

/** Sends a stream of any length, which a GraphQL answer cannot be. */
@Injectable()
export class Downloads {
  constructor(private readonly errors: ErrorTranslator) {}

  /** A failure partway breaks the connection, so that no reader takes a part for the whole. */
  async send(reply: FastifyReply, prepare: Prepare): Promise<void> {
    try {
      const { mediaType, name, bytes, headers, chunks } = await prepare(senderOf(reply));
      const saveAs = name === undefined ? '' : `; filename="${name.replace(/[^\w.-]/g, '_')}"`;
      await reply
        .type(mediaType)
        .headers({
          'content-disposition': `attachment${saveAs}`,
          'x-content-type-options': 'nosniff',
          'cache-control': 'no-store',
          ...(bytes !== undefined && { 'content-length': bytes }),
          ...headers,
        })
        .send(Readable.from(chunks, { objectMode: false }));
    } catch (error) {
      const errors = this.errors.format(error);
      await reply.code(httpStatusOf(errors[0]?.extensions?.code)).send({ errors });
    }
  }
}
