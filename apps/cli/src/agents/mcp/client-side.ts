import type { WaitOptions } from '@docket/client';
import { stringifyExact } from '@docket/json';
import { warn } from '../../output';
import { abortAfter, describeError } from '../calls';
import { readLines } from './lines';
import { readMessage, RPC, RpcError, sendError, sendRefusal, type Message } from './messages';

/** The server's own default bound on one agent's pending proposals. */
const MAX_WAITING = 1000;

export interface CallOptions extends WaitOptions {
  /** Says that the call now waits for something other than a decision. `--timeout` is then off. */
  onIdle: () => void;
}

interface Waiting {
  controller: AbortController;
  isPending: boolean;
  isCancelled: boolean;
  done?: Promise<void>;
}

/** The MCP client on standard input, and those of its requests that wait on Docket. */
export class ClientSide {
  private readonly waiting = new Map<string, Waiting>();
  private hasLeft = false;
  private isStopped = false;

  constructor(private readonly timeoutMs: number | undefined) {}

  /** Hands over each message until the input ends, and then settles what still waits. */
  async listen(handle: (message: Message) => Promise<void> | void): Promise<void> {
    try {
      for await (const line of readLines(process.stdin)) {
        const message = readMessage(line);
        if (this.isStopped) break;
        if (message && 'error' in message) {
          warn(`docket: A message was refused. ${message.error.message}`);
          await sendRefusal(message);
        } else if (message && !this.cancel(message)) {
          await handle(message);
        }
      }
    } catch (error) {
      if (!this.isStopped) warn(`docket: ${describeError(error)}`);
    }
    // A script that pipes in its requests still gets its answers, but nobody stays for a review.
    this.hasLeft = true;
    for (const { controller, isPending } of this.waiting.values()) if (isPending) controller.abort(left());
    await Promise.all([...this.waiting.values()].map(async ({ done }) => done));
  }

  /** Gives up on all that waits, and ends `listen`. */
  stop(reason: string): void {
    this.isStopped = true;
    for (const { controller } of this.waiting.values()) controller.abort(new Error(reason));
    process.stdin.destroy();
  }

  isWaiting(id: unknown): boolean {
    return this.waiting.has(stringifyExact(id));
  }

  /** Runs `work` beside later messages. `fail` answers for it, unless the client has cancelled. */
  async start(
    { id }: Message,
    work: (options: CallOptions, release: () => void) => Promise<void>,
    fail: (error: unknown) => Promise<void>,
  ): Promise<void> {
    if (this.isWaiting(id)) return sendError(id, reusedId());
    if (this.waiting.size >= MAX_WAITING) return fail(new Error(`${MAX_WAITING} calls are already waiting.`));
    const key = stringifyExact(id);
    const controller = new AbortController();
    const call: Waiting = { controller, isPending: false, isCancelled: false };
    const timer = this.timeoutMs === undefined ? undefined : abortAfter(this.timeoutMs, controller);
    const onPending = (): void => {
      call.isPending = true;
      if (this.hasLeft) controller.abort(left());
    };
    const onIdle = (): void => {
      clearTimeout(timer);
      onPending();
    };
    const release = (): void => {
      clearTimeout(timer);
      if (this.waiting.get(key) === call) this.waiting.delete(key);
    };
    this.waiting.set(key, call);
    call.done = work({ signal: controller.signal, onPending, onIdle }, release)
      .catch((error: unknown) => (call.isCancelled ? undefined : fail(error)))
      .finally(release);
  }

  private cancel({ method, params }: Message): boolean {
    const call = method === 'notifications/cancelled' && this.waiting.get(stringifyExact(params.requestId));
    if (!call) return false;
    call.isCancelled = true;
    call.controller.abort(new Error('The client cancelled it.'));
    return true;
  }
}

export function reusedId(): RpcError {
  return new RpcError(RPC.invalidRequest, 'That id belongs to a call that has not been answered.');
}

function left(): Error {
  return new Error('The client closed its input while the call was waiting.');
}
