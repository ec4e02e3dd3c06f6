import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Authenticator, type Download, type Holding, type Sender } from '@docket/engine';
import type { FastifyReply } from 'fastify';
import { ErrorTranslator, httpStatusOf } from './errors';
import { senderOf } from './sender';

/** What a download counts as from its start, before the size of its pages is known. */
const DOWNLOAD_BYTES = 4 * 1024 * 1024;
/** A chunk is held as the events that it was made from, as text, and as bytes. */
const MEMORY_PER_BYTE = 3;
/** Only a whole write shows as progress, so a slow reader is given short ones. */
const WRITE_BYTES = 64 * 1024;

type Prepare = (sender: Sender) => Promise<Download & { headers?: Record<string, string | number> }>;

/** Sends a stream of any length, which a GraphQL answer cannot be. */
@Injectable()
export class Downloads {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly errors: ErrorTranslator,
  ) {}

  /** A failure partway breaks the connection, so that no reader takes a part for the whole. */
  async send(reply: FastifyReply, prepare: Prepare): Promise<void> {
    try {
      const { memory, caller, key } = reply.request.exchange;
      // A wrong key is named before a wrong parameter.
      if (!caller) await this.authenticator.authenticate(key);
      if (!memory.overShare) await memory.grow(Math.min(DOWNLOAD_BYTES, memory.most - memory.bytes));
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
        .send(Readable.from(inWrites(chunks, memory), { objectMode: false }));
    } catch (error) {
      const errors = this.errors.format(error);
      await reply.code(httpStatusOf(errors[0]?.extensions?.code)).send({ errors });
    }
  }
}

/** Once begun, a download does not wait for room. If its pages prove large, later requests of its key do. */
async function* inWrites(chunks: Download['chunks'], memory: Holding): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    memory.force(MEMORY_PER_BYTE * bytes.length - memory.bytes);
    for (let at = 0; at < bytes.length; at += WRITE_BYTES) yield bytes.subarray(at, at + WRITE_BYTES);
  }
}
