import type {
  Conclusion,
  EventType,
  Input,
  InputType,
  LedgerEvent,
  Payload,
  Role,
  SERVER_ACTOR,
} from '@docket/events';
import type { WorkspaceState } from './state';

export type Party = Role | typeof SERVER_ACTOR;

/** Draws conclusions from an input, or throws a `Refusal`. It never changes the state. */
export type Decide = {
  [T in InputType]: (state: WorkspaceState, input: LedgerEvent<T>) => Conclusion[];
};

/** Folds a recorded event into the state, in place. It never decides. */
export type Evolve = {
  [T in EventType]?: (state: WorkspaceState, event: LedgerEvent<T>) => void;
};

/** One concept's share of the kernel. */
export interface Decider<T extends InputType> {
  /** Who may say what. The API checks first, but this check binds: it is made at the event's position. */
  allow: Record<T, readonly Party[]>;
  /** The inputs that are accepted from a suspended or revoked principal too. */
  inAnyStanding?: readonly T[];
  /** Those that are accepted from a principal who has lost the role. The API alone then checks it. */
  inAnyRole?: readonly T[];
  decide: Pick<Decide, T>;
  /**
   * Adds to the conclusions of any input. `state` is still as it was before that input, and
   * `drawn[index]` will stand at `input.position + 1 + index`.
   */
  react?: (state: WorkspaceState, input: Input, drawn: readonly Conclusion[]) => Conclusion[];
  /** The inputs that deadlines call for. Each is folded before the next is taken, since one may void another. */
  due?: (state: WorkspaceState, time: string) => Iterable<Payload<InputType>>;
  evolve: Evolve;
}
