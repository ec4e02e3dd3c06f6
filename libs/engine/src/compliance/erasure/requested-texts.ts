// The texts of a requested erasure are content, and go once it is decided: with the erasure, or else here.
import { SERVER_ACTOR } from '@docket/events';
import type { Json, JsonObject } from '@docket/json';
import { holdsOnWorkspace, legalHolds } from '@docket/kernel';
import type { Workspace } from '../../core/workspaces/workspaces';
import { Holds } from './holds';

/** The requests and holds with which the last try left nothing to do, so that the ledger is not read at each tick. */
const allHeld = new WeakMap<Workspace, string>();

/** A request's content without its texts, and without its notes, which may quote them. */
export function withoutTexts(content: Json): Json {
  const rest: JsonObject = { ...(content as JsonObject), notes: [] };
  delete rest.arguments;
  return rest;
}

/** For requests that were rejected or have expired. A legal hold that covers one puts it off. */
export async function destroyRequestedTexts(workspace: Workspace): Promise<void> {
  const { ledger } = workspace;
  const { textsToDestroy: requests } = ledger.unsettledState;
  if (requests.length === 0 || holdsOnWorkspace(ledger.unsettledState).length > 0 || ledger.fault) return;
  const situation = JSON.stringify([requests, legalHolds(ledger.unsettledState)]);
  if (allHeld.get(workspace) === situation) return;
  const rest = workspace.pacer.begin();
  const holds = await Holds.survey(ledger, () => {
    ledger.eraser.refuseIfStopping();
    return rest();
  });
  const due = requests.filter((position) => holds.incidentOf(position) === undefined);
  if (due.length === 0) return void allHeld.set(workspace, situation);
  await ledger.eraser.erase({
    rewrite(event) {
      holds.follow(event);
      const { position } = event;
      if (!due.includes(position) || !ledger.unsettledState.textsToDestroy.includes(position))
        return undefined;
      return event.erased === 'dropped' ? null : withoutTexts(event.content as Json);
    },
    record(batch, parts) {
      holds.check(batch.state, { erased: parts.flat() });
      for (const erased of parts) {
        const data = { erased, requests: erased.map(({ position }) => position) };
        batch.record(SERVER_ACTOR, { type: 'ContentErased', data });
      }
    },
  });
}
