import type { Sender } from '@docket/engine';

export interface RequestContext {
  sender: Sender;
  /** For a mutation: the names in the answer of the root fields that have been put on the bus. */
  sent?: string[];
  /** Those in the result so far. A subscription has none, since it counts each item whole. */
  largeValues?: { bytes: number; seen?: Set<unknown> };
}
