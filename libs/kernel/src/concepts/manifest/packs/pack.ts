import type { GrantTerms } from '@docket/events';

/** A grant on tools, for whoever a manifest gives the pack to. */
export interface PackRule extends Pick<GrantTerms, 'effect' | 'resource' | 'when' | 'message'> {
  /** By which `without` leaves it out. Several grants may share one. */
  name: string;
}

/** Its versions, from 1. One that has been released never changes. */
export type Pack = PackRule[][];
