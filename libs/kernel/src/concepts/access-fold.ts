// Who holds what, and how access reviews stand, from leaves alone.
import type { EventType, LedgerEvent } from '@docket/events';
import type { WorkspaceState } from '../model/state';
import { accessReviews } from './access-reviews/access-reviews';
import { grants } from './grants/grants';
import { keys } from './principals/keys';
import { people } from './principals/people';
import { principals } from './principals/principals';
import { standing } from './standing/standing';
import { clock } from './workspace/clock';

type Evolvers = Partial<Record<EventType, (state: WorkspaceState, event: LedgerEvent) => void>>;

const EVOLVERS = [
  clock.evolve,
  principals.evolve,
  keys.evolve,
  people.evolve,
  { ObserverTransitioned: standing.evolve?.ObserverTransitioned },
  grants.evolve,
  accessReviews.evolve,
] as Evolvers[];

export function bearsOnAccess({ type }: LedgerEvent): boolean {
  return EVOLVERS.some((evolvers) => type in evolvers);
}

/** Other events may be passed over. Only the principals, grants and access reviews of the state are then right. */
export function foldAccess(state: WorkspaceState, event: LedgerEvent): void {
  state.grants.dropExpired(event.time);
  for (const evolvers of EVOLVERS) evolvers[event.type]?.(state, event);
}
