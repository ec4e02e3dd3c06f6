import type { DocketClient, DocketSession } from '@docket/client';
import { warn } from '../../output';
import { describeError } from '../calls';
import type { Client } from './client';
import type { Message } from './messages';
import type { WaitingCalls } from './waiting-calls';

/** Its client is waiting for this process to end, and a session that is left open closes when it is idle. */
const END_TIMEOUT_MS = 1000;

/** In whose name a connection's calls are proposed. */
export interface Agent {
  docket: DocketClient;
  session: () => DocketSession;
}

/** What answers one connection: the proxy, or the tree tools. */
export interface Service {
  readonly calls: WaitingCalls;
  /** Whether a call waits or runs. */
  readonly isBusy: boolean;
  /** The exit status, once every outcome has been reported. */
  readonly ended: Promise<number>;
  /** Resolves when the next message may be handed over. */
  receive(message: Message): Promise<void>;
  /** The client will send no more. It still gets its answers, but nobody stays for a review. */
  finish(): void;
  /** Gives up on all that waits or runs. */
  stop(reason: string, signal?: NodeJS.Signals): void;
}

export type OpenService = (agent: Agent, client: Client) => Service | Promise<Service>;

/** A connection that is one session. One that never asks for its session leaves no trace. */
export function inOneSession(docket: DocketClient): Agent & { end(): Promise<void> } {
  let session: DocketSession | undefined;
  return {
    docket,
    session: () => (session ??= docket.session()),
    end: async () =>
      session
        ?.end({ signal: AbortSignal.timeout(END_TIMEOUT_MS) })
        .catch((error: unknown) => warn(`docket: The session was not ended: ${describeError(error)}`)),
  };
}
