// A session's rules rest on what was said and done before. So nothing of a session is decided while
// something earlier in it has not reached the server.
import { setMaxListeners } from 'node:events';
import type { Connection } from './connection';
import { DocketError, hasCode, isPassing, misfit, within } from './errors';
import type { Message } from './messages';
import { unlessAborted } from './pause';
import { Recording } from './recording';

const RETRY_MS = 5000;
/** How long a message that the policy did not ask for is kept, in case it has begun to ask. */
const WITHHOLD_MS = 60_000;
const MAX_UNSENT_CHARACTERS = 16 * 1024 * 1024;

/** Safe to repeat. */
type Delivery = (signal?: AbortSignal) => Promise<unknown>;

interface Said extends Message {
  saidAtMs: number;
  isRecorded?: true;
}

/** Steps of one kind that follow each other run together, so that they can share a batch. */
interface Group {
  kind: 'question' | 'report' | 'message';
  start: Promise<unknown>;
  done: Promise<unknown>;
}

/** A session has an outbox only while something is under way or unsent, so one that is never ended leaves nothing behind. */
export class Outboxes {
  private readonly open = new Map<string, { outbox: Outbox; users: number; timer?: NodeJS.Timeout }>();
  private readonly recording: Recording;

  constructor(private readonly connection: Connection) {
    this.recording = new Recording(connection);
  }

  async use<T>(session: string, work: (outbox: Outbox) => Promise<T>): Promise<T> {
    const { connection, recording } = this;
    const entry = this.open.get(session) ?? { outbox: new Outbox(connection, recording, session), users: 0 };
    this.open.set(session, entry);
    entry.users++;
    try {
      return await work(entry.outbox);
    } finally {
      entry.users--;
      if (!entry.outbox.isEmpty) {
        entry.timer ??= setTimeout(() => {
          entry.timer = undefined;
          // Whoever met the first failure has been told.
          this.use(session, (outbox) => outbox.retry()).catch(() => undefined);
        }, RETRY_MS).unref();
      } else if (entry.users === 0) {
        clearTimeout(entry.timer);
        this.open.delete(session);
      }
    }
  }
}

/** What one session sends, in order. */
export class Outbox {
  private group?: Group;
  private unsent: (Said | Delivery)[] = [];
  private unsentCharacters = 0;
  private sending?: Promise<void>;
  /** Said since the last proposal, while the policy was not known to ask for it. */
  private withheld: Said[] = [];
  private readonly waits = new Set<Promise<unknown>>();
  private ending?: AbortController;

  constructor(
    private readonly connection: Connection,
    private readonly recording: Recording,
    private readonly session: string,
  ) {}

  get isEmpty(): boolean {
    return this.unsent.length + this.withheld.length === 0;
  }

  /** Runs a proposal to its decision. Its signal aborts if the session is ended meanwhile. */
  follow<T>(work: (ended: AbortSignal) => Promise<T>): Promise<T> {
    if (!this.ending) setMaxListeners(0, (this.ending = new AbortController()).signal);
    const wait = work(this.ending.signal).finally(() => this.waits.delete(wait));
    this.waits.add(wait);
    return wait;
  }

  /** For whatever has the rules read: a proposal, a confirmation or a claim. */
  ask<T>(send: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.askInTurn(signal, async () => {
      await this.offerWithheld(performance.now());
      this.withheld = [];
      return send();
    });
  }

  /** The same with no question about the policy, for a request that the server refuses if it wants what was withheld. */
  askOptimistically<T>(send: (isWithholding: boolean) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.askInTurn(signal, async () => {
      if (this.withheld.length === 0) return send(false);
      const answer = await send(true).catch(async (error: unknown) => {
        if (!hasCode(error, 'CONFLICT')) throw error;
        await this.offerWithheld(performance.now());
        return send(false);
      });
      this.withheld = [];
      return answer;
    });
  }

  /** If this fails in passing, it throws, and the delivery is tried again before anything later. */
  deliver(delivery: Delivery, signal?: AbortSignal): Promise<void> {
    const step = async (): Promise<void> => {
      try {
        await this.sendUnsent();
        await delivery(signal);
      } catch (error) {
        if (isPassing(error) || signal?.aborted) this.unsent.push(delivery);
        throw error;
      }
    };
    return unlessAborted(this.inTurn('report', step), signal);
  }

  /** Leaves it for the next try, where the server has only just failed to answer. The first may be under way. */
  deliverLater(delivery: Delivery): void {
    if (!this.unsent.includes(delivery, 1)) this.unsent.push(delivery);
  }

  /** Gives whether the message is in the ledger. It never throws, since nobody need wait for it. */
  say(message: Message): Promise<boolean> {
    const said: Said = { ...message, saidAtMs: performance.now() };
    return this.inTurn('message', async () => {
      if (this.unsentCharacters + said.text.length <= MAX_UNSENT_CHARACTERS) this.enqueue([said], 'last');
      else this.giveUp(said, new DocketError('TOO_LARGE', 'Too much of its session is waiting to be sent.'));
      await this.sendUnsent().catch((error: unknown) =>
        this.connection.warn(within('A message is not yet recorded, and will be tried again', error)),
      );
      return said.isRecorded ?? false;
    });
  }

  /** Withdraws what still waits, sends what is unsent, and closes the session. */
  async end(signal?: AbortSignal): Promise<void> {
    this.ending?.abort(new DocketError('CONFLICT', 'The session was ended while this waited.'));
    this.ending = undefined;
    await unlessAborted(Promise.allSettled(this.waits), signal);
    // If this fails, so does the closing, which says why.
    await this.ask(() => Promise.resolve(), signal).catch(() => undefined);
    await this.deliver((signal) => this.close(signal), signal);
  }

  async retry(): Promise<void> {
    await this.inTurn('message', async () => {
      const askedAtMs = performance.now();
      await this.sendUnsent();
      await this.offerWithheld();
      this.withheld = this.withheld.filter(({ saidAtMs }) => saidAtMs > askedAtMs - WITHHOLD_MS);
    });
  }

  private askInTurn<T>(signal: AbortSignal | undefined, step: () => Promise<T>): Promise<T> {
    const asking = this.inTurn('question', async () => {
      await this.sendUnsent().catch((error: unknown) => {
        throw within('Something earlier in the session is not yet recorded', error);
      });
      return step();
    });
    return unlessAborted(asking, signal);
  }

  private inTurn<T>(kind: Group['kind'], step: () => Promise<T>): Promise<T> {
    const start = this.group?.done ?? Promise.resolve();
    const group = this.group?.kind === kind ? this.group : (this.group = { kind, start, done: start });
    const result = group.start.then(step);
    group.done = Promise.allSettled([group.done, result]).then(() => undefined);
    return result;
  }

  private async offerWithheld(sinceMs?: number): Promise<void> {
    if (this.withheld.length > 0 && (await this.recording.asksForMessages(sinceMs)))
      this.enqueue(this.withheld.splice(0), 'first');
    await this.sendUnsent();
  }

  private enqueue(messages: Said[], place: 'first' | 'last'): void {
    for (const { text } of messages) this.unsentCharacters += text.length;
    if (place === 'first') this.unsent = [...messages, ...this.unsent];
    else this.unsent.push(...messages);
  }

  /** Throws only for a passing failure. What is refused for good is given up. */
  private async sendUnsent(): Promise<void> {
    while (this.unsent.length > 0)
      await (this.sending ??= this.sendFirst().finally(() => (this.sending = undefined)));
  }

  private async sendFirst(): Promise<void> {
    const first = this.unsent[0] as Said | Delivery;
    try {
      if (typeof first === 'function') await first();
      else if (!(await this.recording.asksForMessages())) this.withheld.push(first);
      else if (this.withheld.length > 0) return this.enqueue(this.withheld.splice(0), 'first');
      else await this.record(first);
    } catch (error) {
      if (isPassing(error)) throw error;
      this.giveUp(first, error);
    }
    this.unsent.splice(this.unsent.indexOf(first), 1);
    if (typeof first !== 'function') this.unsentCharacters -= first.text.length;
  }

  /** A rule must not conclude that the user never said it. In a closed session, such a rule is an ERROR. */
  private giveUp(item: Said | Delivery, error: unknown): void {
    const isUsers = typeof item !== 'function' && item.role === 'USER' && !hasCode(error, 'CONFLICT');
    if (isUsers) this.unsent.push(() => this.close());
    const lost = typeof item === 'function' ? 'A report' : 'A message';
    this.connection.warn(
      within(`${lost} was not recorded${isUsers ? ', so its session is ended' : ''}`, error),
    );
  }

  private async record(said: Said): Promise<void> {
    const { role, text, idempotencyKey } = said;
    const body = JSON.stringify({ session: this.session, role, text });
    const answer = await this.connection.send(
      { method: 'POST', path: '/v1/messages', body, idempotencyKey },
      {},
    );
    if (typeof answer.position !== 'number') throw misfit('a message');
    said.isRecorded = true;
  }

  private async close(signal?: AbortSignal): Promise<void> {
    const body = JSON.stringify({ session: this.session });
    const answer = await this.connection.send({ method: 'POST', path: '/v1/sessions/end', body }, { signal });
    if (typeof answer.position !== 'number') throw misfit('the end of a session');
  }
}
