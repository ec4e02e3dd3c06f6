import type { CardEntry } from './cards';

/** A denial that a rule may yet count. */
export interface Strike {
  readonly proposal: number;
  /** Of the decision. */
  readonly position: number;
  readonly timeMs: number;
  /** Equal for the denials that count together. */
  readonly likeness: string;
}

export interface Lease {
  readonly observer: string;
  readonly seconds: number;
  /** The heartbeat, policy or lifting of a halt that it runs from. */
  readonly renewedBy: number;
  readonly expiresAtMs: number;
}

export interface ObserverState {
  /** By agent, oldest first, and only under a rule that counts them. */
  denialStrikes: Map<string, readonly Strike[]>;
  loopStrikes: Map<string, readonly Strike[]>;
  lease?: Lease;
  cards: Map<string, CardEntry>;
  /** By subject, the position of its latest suspension, revocation or halt. */
  lastStops: Map<string, number>;
}

export function emptyObserverState(): ObserverState {
  return { denialStrikes: new Map(), loopStrikes: new Map(), cards: new Map(), lastStops: new Map() };
}
