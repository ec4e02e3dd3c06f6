import { setTimeout as sleep } from 'node:timers/promises';
import { DeniedError, type Decision, type DocketClient } from '@docket/client';
import { abortAfter } from '../calls';
import { isOwnId, type Client } from './client';
import { confirmationFor } from './confirm';
import { CANCELLED, progressTokenOf, reusedId, type Message } from './messages';
import type { Order } from './order';
import { WaitingCall, type CallOptions } from './waiting-call';

/** The server's own default bound on one agent's pending proposals. */
const MAX_WAITING = 1000;
const MAX_WAITING_CHARACTERS = 64 * 1024 * 1024;
/** How long a call is kept for a retry: after a timeout, as long as an approval can be claimed. */
const KEPT_MS = { timedOut: 300_000, cancelled: 2000 };
/** A cancellation that gives no reason is taken for a timeout after this long. */
const SHORTEST_TIMEOUT_MS = 10_000;
const PROGRESS_MS = 2000;
/** Progress must rise, and the server's own comes after ours. */
const PROGRESS_STEP = 2 ** -20;
const AWAITS_POLL_MS = 500;
const AWAITS = 'query ($id: ID!) { proposal(id: $id) { awaits } }';

export const noteOfJoining = {
  type: 'text',
  text: 'Docket: The same call was sent again while this one waited. It ran once, and both have its result.',
};

interface Setting {
  docket: DocketClient;
  client: Client;
  order: Order;
  timeoutMs: number | undefined;
  /** True of a patch, which has no claim that could be held back, and so is never kept for a retry. */
  actsOnApproval?: boolean;
}

type Work = (call: WaitingCall, options: CallOptions) => Promise<void>;
type Fail = (request: Message, error: unknown) => Promise<void>;

/** The calls of one connection that wait on Docket. */
export class WaitingCalls {
  private readonly calls = new Set<WaitingCall>();
  /** Those that wait for more than Docket's first answer. */
  private readonly lingering = new WeakSet<WaitingCall>();
  private readonly work = new Set<Promise<void>>();
  private hasLeft = false;
  private stopped?: Error;

  constructor(private readonly setting: Setting) {}

  get size(): number {
    return this.calls.size;
  }

  has(id: unknown): boolean {
    return this.find(id) !== undefined;
  }

  /** Runs `work` beside later messages, unless the request joins a call that waits. `fail` answers if it throws. */
  async start(request: Message, work: Work, fail: Fail): Promise<void> {
    if (this.has(request.id)) return this.setting.client.fail(request.id, reusedId());
    if (this.stopped) return fail(request, this.stopped);
    const calls = [...this.calls];
    const held = calls.flatMap(({ first, requests }) => (requests.length > 0 ? requests : first));
    const characters = held.reduce((sum, { text }) => sum + text.length, 0);
    if (held.length >= MAX_WAITING || characters >= MAX_WAITING_CHARACTERS)
      return fail(request, new Error(`Too much is waiting already: ${held.length} calls.`));

    const isAnswer = isOwnId(request.params.requestState);
    const joined = calls.find((call) => (isAnswer ? call.isAnsweredBy(request) : call.isRepeatedBy(request)));
    if (joined) return joined.join(request);
    if (isAnswer)
      return fail(request, new Error('The question that it answers has lapsed, or was about another call.'));
    const done = this.run(new WaitingCall(request, this.setting.order.take()), work, fail).finally(() =>
      this.work.delete(done),
    );
    this.work.add(done);
  }

  /** Gives whether the message cancels a request that waits. */
  cancel({ method, params: { requestId, reason } }: Message): boolean {
    const found = method === CANCELLED && this.find(requestId);
    if (!found) return false;
    const isTimeout =
      typeof reason === 'string' && reason !== ''
        ? /timed?[ _-]?out|deadline/i.test(reason)
        : performance.now() - found.call.sinceMs >= SHORTEST_TIMEOUT_MS;
    return this.leave(found.call, found.request, isTimeout ? KEPT_MS.timedOut : KEPT_MS.cancelled);
  }

  /** The same for a request whose HTTP connection has closed, which is how a timeout looks there. */
  disconnect(id: unknown): boolean {
    const found = this.find(id);
    return found !== undefined && this.leave(found.call, found.request, KEPT_MS.timedOut);
  }

  /** Withdraws what lingers, and waits for the rest. */
  async finish(): Promise<void> {
    this.hasLeft = true;
    for (const call of this.calls) if (this.lingering.has(call)) call.controller.abort(left());
    await Promise.all(this.work);
  }

  stop(reason: string): void {
    this.stopped ??= new Error(reason);
    for (const { controller } of this.calls) controller.abort(this.stopped);
  }

  private async run(call: WaitingCall, work: Work, fail: Fail): Promise<void> {
    const { client, timeoutMs } = this.setting;
    const { controller, signal, turn } = call;
    const timer = timeoutMs === undefined ? undefined : abortAfter(timeoutMs, controller);
    let ticks = 0;
    const tick = (): void => this.sendProgress(call, ++ticks * PROGRESS_STEP);
    const ticker = setInterval(tick, PROGRESS_MS);
    this.calls.add(call);
    call.events.once('release', () => {
      clearTimeout(timer);
      clearInterval(ticker);
      this.calls.delete(call);
    });
    call.events.on('join', tick);

    const linger = (): void => {
      this.lingering.add(call);
      if (this.hasLeft) controller.abort(left());
    };
    const onPending = (pending: Decision): void => {
      call.pending = pending.id;
      turn.hold();
      linger();
      void this.passTurnToWaitForPerson(call, pending);
      tick();
    };
    const onIdle = (): void => {
      clearTimeout(timer);
      turn.pass();
      linger();
    };
    try {
      await work(call, { signal, onPending, onIdle, ...confirmationFor(client, call) });
    } catch (error) {
      turn.pass();
      // A retry is told of a person's no, and does not ask again. So is an answer that is still to come.
      if (error instanceof DeniedError && (error.decision.code === 'REVIEW' || call.question))
        await call.latestRequest().catch(() => undefined);
      const { latest, earlier } = call.release();
      for (const request of earlier.concat(latest ?? [])) await fail(request, error);
    } finally {
      call.release();
      turn.pass();
    }
  }

  /** Monitors may send it on to a reviewer, which the SDK does not tell. */
  private async passTurnToWaitForPerson(call: WaitingCall, { id, awaits }: Decision): Promise<void> {
    while (awaits.every((approver) => approver === 'MONITORS')) {
      await sleep(AWAITS_POLL_MS, undefined, { ref: false });
      if (!this.calls.has(call) || awaits.length === 0) return;
      awaits = await this.setting.docket
        .request<{ proposal: Pick<Decision, 'awaits'> }>(AWAITS, { id }, { signal: call.signal })
        .then(({ proposal }) => proposal.awaits)
        .catch(() => awaits);
    }
    call.waitsForPerson = true;
    call.turn.pass();
  }

  private sendProgress({ requests, pending, waitsForPerson }: WaitingCall, progress: number): void {
    const message =
      pending === undefined
        ? 'Waiting for Docket.'
        : `Docket's proposal ${pending} waits for ${waitsForPerson ? 'a person' : 'its monitors'}.`;
    for (const request of requests) {
      const progressToken = progressTokenOf(request);
      if (progressToken !== undefined)
        void this.setting.client.notify(
          'notifications/progress',
          { progressToken, progress, message },
          request.id,
        );
    }
  }

  private leave(call: WaitingCall, request: Message, keptMs: number): true {
    const isKept = call.pending !== undefined && !this.setting.actsOnApproval;
    call.leave(request, isKept ? keptMs : 0, 'The client cancelled it.');
    return true;
  }

  private find(id: unknown): { call: WaitingCall; request: Message } | undefined {
    for (const call of this.calls) {
      const request = call.requestWith(id);
      if (request) return { call, request };
    }
    return undefined;
  }
}

function left(): Error {
  return new Error('The client closed its input while the call was waiting.');
}
