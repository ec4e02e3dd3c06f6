import type { LedgerEvent } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { Queries } from '@docket/views';
import type { Workspace } from '../../../core/workspaces/workspaces';
import type { Pin } from '../pin';
import type { Tally } from './tally';

/** What all counters of one report work from. */
export interface Count {
  workspace: Workspace;
  views: Queries;
  pin: Pin;
  tally: Tally;
  /** As it was at the end of the period; for an incident, at the checkpoint. */
  state: WorkspaceState;
  pace: () => Promise<void>;
}

/**
 * Sees every leaf under the checkpoint, in order and without content, so that no erasure changes a figure.
 * `isInside` says whether the event lies in the period, or belongs to the incident.
 */
export interface Counter {
  add(event: LedgerEvent, isInside: boolean): void;
  finish?(): void | Promise<void>;
}
