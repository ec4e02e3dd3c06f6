import {
  encodeEvent,
  Refusal,
  SERVER_ACTOR,
  storedSize,
  startsOf,
  type InputType,
  type LedgerEvent,
  type Payload,
  type StoredEvent,
} from '@docket/events';
import {
  asFirstStored,
  exposureOf,
  redactedEventsFor,
  Redactor,
  secretPatternsOf,
  type RedactionKeys,
  type WorkspaceState,
} from '@docket/kernel';
import { refuseMisjudgedExpiry, refusePermitsIfBehind, type ClockReading } from './clock';
import type { Fold } from './fold';
import { lookupKeysOf } from './lookups';
import { BLOCK_LEAVES } from './prover';
import { append, type Recalled } from './recall';
import type { Attachments, Lookup, Subtree } from './store';

/** Events that are decided and folded at one reading of the clock. They are committed together or not at all. */
export class Batch {
  readonly events: LedgerEvent[] = [];
  readonly stored: StoredEvent[] = [];
  readonly lookups: Lookup[] = [];
  readonly subtrees: Subtree[] = [];
  /** Set by the write that makes a staged erasure take effect. */
  erasure: Attachments['erasure'];
  /** The secrets that its inputs held, refused ones too. They are only ever in memory. */
  readonly secrets: string[] = [];
  bytes = 0;
  /** False if the fold was left partway through a command. */
  isSound = true;
  /** Why a halt may not be lifted, if it may not. */
  mustStayHalted: string | undefined;

  private checkedSecrets = 0;

  constructor(
    private readonly workspace: string,
    private readonly fold: Fold,
    private readonly recalled: Recalled,
    readonly clock: ClockReading,
    private readonly newSalt: () => Buffer,
    private readonly redactionKeys: RedactionKeys,
  ) {}

  get state(): WorkspaceState {
    return this.fold.state;
  }

  get time(): string {
    return this.clock.time;
  }

  /** What was recorded under a lookup key that the write declared, if anything. */
  recall(key: string): LedgerEvent[] | undefined {
    const earlier = this.recalled.requests.get(key);
    // A retried claim records nothing, and is a permit all the same.
    if (earlier?.[0]?.type === 'CallClaimed') refusePermitsIfBehind(this.clock, earlier);
    return earlier;
  }

  /** The events of the proposal or attempt that the write declared. */
  eventsOf(start: number): LedgerEvent[] {
    return [...(this.recalled.eventsByStart.get(start) ?? [])];
  }

  /** Under the policy that is now in force. */
  redactor(): Redactor {
    return new Redactor(this.redactionKeys, secretPatternsOf(this.state.policy));
  }

  /** A retry, redacted so that it can be compared with its first try. */
  asFirstStored<P extends Payload>(first: LedgerEvent, retry: P): P {
    return asFirstStored(this.state, first, retry, this.redactor());
  }

  /** Any of them that is one of Docket's keys is flagged when the write ends. */
  noteSecrets(secrets: Iterable<string>): void {
    for (const secret of secrets) this.secrets.push(secret);
  }

  /** After each write, so that nothing comes between the inputs of one. */
  flagExposedKeys(): void {
    while (this.checkedSecrets < this.secrets.length) {
      const data = exposureOf(this.state, this.secrets[this.checkedSecrets++] ?? '', this.time);
      if (data) this.record(SERVER_ACTOR, { type: 'KeyExposed', data });
    }
  }

  /**
   * Appends an input and the kernel's conclusions, and gives them. A refusal leaves no trace.
   * Nothing enters the ledger in any other way, so this is where secrets are redacted.
   */
  record(actor: string, payload: Payload<InputType>): LedgerEvent[] {
    if (this.mustStayHalted && payload.type === 'TransitionOrdered' && payload.data.action === 'LIFT_HALT') {
      throw new Refusal(
        'CONFLICT',
        `The halt cannot be lifted: ${this.mustStayHalted}. See the server's log.`,
      );
    }
    refuseMisjudgedExpiry(this.clock, this.state, payload);
    const events = this.decide(actor, payload);
    refusePermitsIfBehind(this.clock, events);
    this.isSound = false;
    for (const event of events) this.add(event);
    // As a recall from the store gives it: the input and its first conclusion.
    for (const key of lookupKeysOf(events[0])) append(this.recalled.requests, key, events.slice(0, 2));
    this.isSound = true;
    return events;
  }

  /** Records inputs that stand or fall together, and gives them. Rehearse first: a refusal here fails the whole batch. */
  recordAll(actor: string, payloads: Payload<InputType>[]): LedgerEvent[] {
    try {
      return payloads.flatMap((payload) => this.record(actor, payload).slice(0, 1));
    } catch (error) {
      this.isSound = false;
      throw error;
    }
  }

  private decide(actor: string, payload: Payload<InputType>): ReturnType<typeof redactedEventsFor> {
    const redactor = this.redactor();
    try {
      return redactedEventsFor(this.state, actor, this.time, payload, redactor);
    } finally {
      if (redactor.found.size > 0) this.noteSecrets(redactor.found.keys());
    }
  }

  private add(event: LedgerEvent): void {
    const stored = encodeEvent(this.workspace, event, this.newSalt);
    this.fold.add(stored, event, (root, leaves) => {
      if (leaves >= BLOCK_LEAVES) this.subtrees.push({ middle: event.position + 1 - leaves / 2, root });
    });
    this.events.push(event);
    this.stored.push(stored);
    this.bytes += storedSize(stored);
    for (const key of lookupKeysOf(event)) this.lookups.push({ key, position: event.position });
    for (const start of startsOf(event)) append(this.recalled.eventsByStart, start, [event]);
  }
}
