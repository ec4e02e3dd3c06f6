import type { ContentOf } from '@docket/events';
import { seesAllContent, type Caller } from '../workspaces/caller';

/** A name is content, so it is shown to those who see all content, and to its bearer. */
export function personSeenBy(caller: Caller, principal: string): ContentOf<'PersonIdentified'> | undefined {
  const maySee = seesAllContent(caller) || principal === caller.principal.id;
  return maySee ? caller.workspace.ledger.unsettledState.people.get(principal) : undefined;
}

/** The latest name of a person who signs in; undefined for a principal that holds a key. */
export function nameOf(caller: Caller, principal: string): string | undefined {
  const person = personSeenBy(caller, principal);
  return person && (person.name ?? person.email ?? person.subject);
}
