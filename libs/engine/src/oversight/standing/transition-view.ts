import type { Transition } from '@docket/contract';
import { storedSize, type LedgerEvent } from '@docket/events';
import { storedEventView, type EventView } from '../../core/reading/event-view';
import { loadPage, pageSize, startPosition, type Page, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';

export type EvidenceEvents = (page: PageArgs) => Promise<Page<EventView>>;

export interface TransitionView extends Omit<Transition, 'evidenceEvents'> {
  evidenceEvents: EvidenceEvents;
}

export function transitionView(
  { position, time, data }: LedgerEvent<'ObserverTransitioned'>,
  caller: Caller,
): TransitionView {
  return { position, time, ...data, evidenceEvents: evidenceEvents(data.evidence, caller) };
}

export function evidenceEvents(evidence: number[], caller: Caller): EvidenceEvents {
  return (page) => {
    const from = startPosition(page);
    const positions = [...new Set(evidence)].filter((position) => position >= from).sort((a, b) => a - b);
    return loadPage(caller, positions, pageSize(page, caller.workspace.limits), async (part) =>
      (await caller.workspace.ledger.history.readAt(part)).map((stored) => ({
        ...storedEventView(stored, caller),
        bytes: storedSize(stored),
      })),
    );
  };
}
