import type { Message } from '../messages';

/** How long a server has to end by itself, and then after each signal. */
export const EXIT_WAIT_MS = 1500;

export interface UpstreamListener {
  /** `about` is the id of the request on whose stream it came. The next is read once this resolves. */
  onMessage(line: Buffer, about?: unknown): Promise<void>;
  /** A request will get no answer. */
  onLoss(id: unknown, problem: string, mayHaveRun: boolean): Promise<void>;
  /** Nothing more can be sent. */
  onGone(): void;
}

/** The MCP server behind the proxy. */
export interface Upstream {
  /** Relays until the server has ended, and gives its exit status. */
  run(listener: UpstreamListener): Promise<number>;
  /** Resolves when a later message can no longer overtake this one. */
  send(message: Message): Promise<void>;
  endInput(): void;
  stop(signal: NodeJS.Signals): void;
}
