import type { ServerResponse } from 'node:http';
import { RPC } from '../messages';

const KEEP_ALIVE_MS = 15_000;
/** A client that reads nothing for this long is cut off, since it holds up its server. */
const STALLED_MS = 60_000;

/** Under 2026-07-28 these errors have a status of their own. */
const STATUS_OF_ERROR = new Map<unknown, number>([
  [RPC.noMethod, 404],
  [RPC.headerMismatch, 400],
  [RPC.missingCapability, 400],
  [RPC.unsupportedRevision, 400],
]);

/** An HTTP response that carries messages: as events, or as JSON if an answer is all that comes. */
export class Stream {
  constructor(private readonly response: ServerResponse) {
    const timer = setInterval(() => {
      if (response.writableLength === 0) void this.write(': waiting\n\n');
    }, KEEP_ALIVE_MS);
    response.on('close', () => clearInterval(timer)).setTimeout(STALLED_MS, () => response.destroy());
  }

  begin(): void {
    if (this.response.headersSent) return;
    this.response
      .writeHead(200, {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store, no-transform',
        'x-accel-buffering': 'no',
      })
      .flushHeaders();
  }

  send(json: string): Promise<void> {
    return this.write(`event: message\ndata: ${json}\n\n`);
  }

  async answer(json: string, errorCode?: unknown): Promise<void> {
    const { response } = this;
    if (response.headersSent) {
      await this.send(json);
    } else {
      const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
      response.writeHead(STATUS_OF_ERROR.get(errorCode) ?? 200, headers);
      await this.write(json);
    }
    response.end();
  }

  end(): void {
    this.begin();
    this.response.end();
  }

  /** Resolves once the text is taken or the client has gone, so that a slow reader slows the writer. */
  private async write(text: string): Promise<void> {
    const { response } = this;
    if (response.destroyed || response.writableEnded) return;
    this.begin();
    if (response.write(text)) return;
    await new Promise<void>((resolve) => {
      const done = (): void => {
        response.off('drain', done).off('close', done);
        resolve();
      };
      response.on('drain', done).on('close', done);
    });
  }
}
