import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { WaitOptions } from '@docket/client';
import { withMember } from './edit';
import { keyOf, type Message } from './messages';
import type { Turn } from './order';

export interface CallOptions extends WaitOptions {
  /** Says that the call now waits for something other than a decision. `--timeout` is then off. */
  onIdle: () => void;
}

/** One tool call on its way through the gate. It outlives its first request, if the client repeats that. */
export class WaitingCall {
  /** Those that the client still waits on, the latest last. */
  requests: Message[];
  /** Its proposal, if that has had to wait. */
  pending?: string;
  waitsForPerson = false;
  /** The `requestState` under which the user has been asked. */
  question?: string;
  readonly sinceMs = performance.now();
  /** "join" and "leave", each with its request, and "release". */
  readonly events = new EventEmitter();
  readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private lapse?: NodeJS.Timeout;
  private isReleased = false;

  constructor(
    readonly first: Message,
    readonly turn: Turn,
  ) {
    this.requests = [first];
  }

  /** The same call twice is two calls, unless the first waits for a person or has been given up. */
  isRepeatedBy({ params }: Message): boolean {
    if (this.pending === undefined || !(this.waitsForPerson || this.requests.length === 0)) return false;
    if (this.signal.aborted) return false;
    return isDeepStrictEqual({ ...params, _meta: null }, { ...this.first.params, _meta: null });
  }

  isAnsweredBy({ params: { requestState, name, arguments: args } }: Message): boolean {
    const { params } = this.first;
    return (
      requestState === this.question && name === params.name && isDeepStrictEqual(args, params.arguments)
    );
  }

  /** What goes to the server is always the text that was judged, under the new request's id and `_meta`. */
  join(request: Message): void {
    const { id, params } = request;
    const { _meta = this.first.params._meta && {} } = params;
    let text = withMember(this.first.text, ['id'], id);
    if (_meta !== undefined) text = withMember(text, ['params', '_meta'], _meta);
    this.requests.push({ ...this.first, id, text, params: { ...this.first.params, _meta: _meta ?? null } });
    this.question = undefined;
    clearTimeout(this.lapse);
    this.events.emit('join', request);
  }

  requestWith(id: unknown): Message | undefined {
    const key = keyOf(id);
    return this.requests.find((request) => keyOf(request.id) === key);
  }

  /** If it was the last, the call is given up unless another joins within `keptMs`. */
  leave(request: Message, keptMs: number, reason: string): void {
    this.requests = this.requests.filter((each) => each !== request);
    if (this.requests.length === 0) {
      const giveUp = (): void => this.controller.abort(new Error(reason));
      this.turn.pass();
      if (keptMs === 0) giveUp();
      else this.lapse = setTimeout(giveUp, keptMs);
    }
    this.events.emit('leave', request);
  }

  /** Waits until the client is there to be answered. */
  async latestRequest(signal = this.signal): Promise<Message> {
    for (;;) {
      const latest = this.requests.at(-1);
      if (latest) return latest;
      await once(this.events, 'join', { signal }).catch(() => signal.throwIfAborted());
    }
  }

  /** Ends the wait, and hands over the requests that are owed an answer. */
  release(): { latest?: Message; earlier: Message[] } {
    const earlier = this.requests.splice(0);
    clearTimeout(this.lapse);
    if (!this.isReleased) this.events.emit('release');
    this.isReleased = true;
    return { latest: earlier.pop(), earlier };
  }
}
