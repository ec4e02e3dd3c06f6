// A what-if's rule may ask a session for something that the rules of the time had no reason to keep.
import type { Json } from '@docket/json';
import { recordsMessages } from '../../concepts/sessions/recording';
import { Unanswerable, type SessionReader } from '../../model/checks';
import type { Session } from '../../model/session';
import type { WorkspaceState } from '../../model/state';
import type { StepMeter } from '../../model/step-meter';
import { MissedResults } from '../../rules/sessions/readers';

/** What history lacks, in words that follow "history did not record". */
export interface Gap {
  what: string;
  /** The rule that met it is then an ERROR. Otherwise it has had a no, which may be wrong. */
  fails: boolean;
}

/** Since when harnesses have been asked for messages, or not. */
export class MessageRecording {
  private isAsked: boolean;
  private since = 0;

  constructor(private readonly state: WorkspaceState) {
    this.isAsked = recordsMessages(state);
  }

  /** Call before each input. */
  update(): void {
    if (recordsMessages(this.state) !== this.isAsked)
      [this.isAsked, this.since] = [!this.isAsked, this.state.size];
  }

  /** A harness may send messages unasked. Without a session, this is its first event. */
  gapIn(session: Session | undefined): Gap | undefined {
    const { isAsked, since } = this;
    const isWhole = (session?.openedAt ?? since) >= since && (isAsked || (session?.said.length ?? 0) > 0);
    return isWhole ? undefined : { what: 'what the user said', fails: false };
  }
}

export interface SessionNotes {
  memories: Set<string>;
  gap?: Gap;
}

/** Answers as the recorded session does, and notes what was asked and what could not be known. */
export class WatchedSession implements SessionReader {
  readonly id: string;

  constructor(
    private readonly recorded: SessionReader,
    private readonly notes: SessionNotes,
    private readonly history: { lacksMemory(name: string): boolean; messages: Gap | undefined },
  ) {
    this.id = recorded.id;
  }

  isSet(name: string): boolean {
    return this.read(name, () => this.recorded.isSet(name));
  }

  holds(name: string, sought: Json): boolean {
    return this.read(name, () => this.recorded.holds(name, sought));
  }

  get(name: string, key: Json): Json | undefined {
    return this.read(name, () => this.recorded.get(name, key));
  }

  userSaid(text: string, meter: StepMeter): boolean {
    const isSaid = this.recorded.userSaid(text, meter);
    if (!isSaid) this.notes.gap ??= this.history.messages;
    return isSaid;
  }

  private read<T>(name: string, ask: () => T): T {
    this.notes.memories.add(name);
    try {
      return ask();
    } catch (error) {
      if (error instanceof MissedResults || (error instanceof Unanswerable && this.history.lacksMemory(name)))
        this.notes.gap = { what: `the memory "${name}"`, fails: true };
      throw error;
    }
  }
}

/** For an imported call, which took place in some session. */
export function unrecordedSession(notes: SessionNotes): SessionReader {
  const refuse = (): never => {
    notes.gap = { what: 'the session of an imported call', fails: true };
    throw new Unanswerable('reads the session, and the proposal has none');
  };
  return {
    get id() {
      return refuse();
    },
    isSet: refuse,
    holds: refuse,
    get: refuse,
    userSaid: refuse,
  };
}
