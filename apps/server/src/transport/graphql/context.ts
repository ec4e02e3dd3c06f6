import type { Sender } from '@docket/engine';

export interface RequestContext {
  sender: Sender;
  /** Those in the result so far. A subscription has none, since it counts each item whole. */
  largeValues?: { bytes: number; seen?: Set<unknown> };
}
