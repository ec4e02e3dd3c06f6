// The texts of a requested erasure are content, and go once it is decided: with the erasure, or else here.
import { SERVER_ACTOR, type LedgerEvent } from '@docket/events';
import type { Json, JsonObject } from '@docket/json';
import { legalHolds } from '@docket/kernel';
import type { Workspace } from '../../core/workspaces/workspaces';

/** A request's content without its texts, and without its notes, which may quote them. */
export function withoutTexts(content: Json): Json {
  const rest: JsonObject = { ...(content as JsonObject), notes: [] };
  delete rest.arguments;
  return rest;
}

/** For requests that were rejected or have expired. A legal hold puts it off. */
export async function destroyRequestedTexts({ ledger }: Workspace): Promise<void> {
  const { textsToDestroy: requests } = ledger.unsettledState;
  if (requests.length === 0 || legalHolds(ledger.unsettledState).length > 0 || ledger.fault) return;
  const isDue = ({ position }: LedgerEvent): boolean =>
    requests.includes(position) && ledger.unsettledState.textsToDestroy.includes(position);
  await ledger.eraser.erase({
    rewrite(event) {
      if (!isDue(event)) return undefined;
      return event.erased === 'dropped' ? null : withoutTexts(event.content as Json);
    },
    record(batch, parts) {
      for (const erased of parts) {
        const data = { erased, requests: erased.map(({ position }) => position) };
        batch.record(SERVER_ACTOR, { type: 'ContentErased', data });
      }
    },
  });
}
