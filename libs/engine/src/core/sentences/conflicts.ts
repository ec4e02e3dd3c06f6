// Adds to a refusal who brought it about, and when.
import { Refusal } from '@docket/events';
import { reveal } from '@docket/json';
import { storedEventView } from '../reading/event-view';
import { readsEvent } from '../visibility/readers';
import type { Caller } from '../workspaces/caller';
import { clauseOn, reasonOf, repeatsItsInput } from './tell';
import { secondOf, shorten } from './words';

/** Activity has the whole of it. */
const REASON_LENGTH = 400;

/** Throws the error, with a sentence on each of its `changes` that the caller may read. */
export async function explainRefusal(caller: Caller, error: unknown): Promise<never> {
  if (!(error instanceof Refusal) || error.changes.length === 0) throw error;
  const told = await Promise.all(error.changes.map((position) => tellChange(caller, position)));
  throw new Refusal(error.code, [error.message, ...told.flat().map((text) => reveal(text))].join(' '), {
    issues: error.issues,
    request: error.request,
  });
}

async function tellChange(caller: Caller, position: number): Promise<string[]> {
  const { history, calendar } = caller.workspace.ledger;
  const [stored] = await history.readAt([position]);
  if (!stored) return [];
  const event = storedEventView(stored, caller);
  if (typeof event.cause === 'number' && repeatsItsInput(event)) return tellChange(caller, event.cause);
  if (!readsEvent(caller.principal, event.type)) return [];
  const [day, time] = secondOf(calendar.dateOf(event.time)).split(' ');
  const reason = reasonOf(caller, event);
  return [
    `On ${day} at ${time} UTC, ${await clauseOn(caller, event)}.`,
    ...(reason === undefined ? [] : [`Reason: “${shorten(reason, REASON_LENGTH)}”`]),
  ];
}
