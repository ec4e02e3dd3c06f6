// An alignment card, as the gate enforces it.
import type { CardTerms } from '@docket/events';

export type Literal = string | number | boolean | null;

export interface Test {
  field: string;
  /** Absent where the field only has to be true. */
  operator?: string;
  values: Literal[];
}

/** It holds if all the tests of any one clause do. */
export type Trigger = Test[][];

export interface ValueLimit {
  amount: number;
  currency: string;
}

export interface CardRules {
  /** Those that deny or escalate. */
  triggers: { condition: string; action: string; parsed: Trigger }[];
  limit?: ValueLimit;
  /** Why the card cannot be enforced as it stands, which makes each call an ERROR. */
  fault?: string;
  isErased?: true;
}

/** An agent's latest `CardSet`, or without `terms` its `CardRemoved`. */
export interface CardEntry {
  readonly position: number;
  readonly terms?: CardTerms;
  readonly rules?: CardRules;
  /** Tells whether a manifest holds the same card. */
  readonly digest?: string;
}
