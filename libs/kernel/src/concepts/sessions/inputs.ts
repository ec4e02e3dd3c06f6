// The inputs that take place in a session. The kernel forgets a closed one, so the server looks up its closing.
import { fits, refusalAbout, shortText, type DataOf, type LedgerEvent, type Payload } from '@docket/events';
import type { Json } from '@docket/json';
import { TOKEN } from '../../model/erasure-tokens';
import type { WorkspaceState } from '../../model/state';

export interface SessionPlace {
  key: string;
  closing?: LedgerEvent<'SessionClosed'>;
}

/** A session's id, or a person's. */
export function checkName(field: string, name: string | undefined): void {
  if (name !== undefined && !(fits(shortText, name) && /\S/.test(name)))
    throw refusalAbout(
      field,
      'BAD_INPUT',
      `"${field}" has 1 to 256 characters, none of them a control character.`,
    );
}

/** A proposal that names no person is for the one whom its session has named. `redact` gives a name as it is stored. */
export function inSession(
  state: WorkspaceState,
  { type, data, content }: Payload<'ProposalSubmitted'>,
  { key, closing }: SessionPlace,
  redact: (name: string) => Json = (name) => name,
): Payload<'ProposalSubmitted'> {
  const open = state.sessions.get(key);
  const person = open?.broken ? undefined : (open?.user ?? (closing && personAt(closing)));
  const onBehalfOf = content.onBehalfOf ?? person;
  const isOther =
    closing !== undefined &&
    person !== undefined &&
    onBehalfOf !== person &&
    redact(onBehalfOf ?? person) !== person;
  const place = { sessionKey: key, closedSession: closing?.position, otherPerson: isOther || undefined };
  // A spread that adds keys is many times slower.
  return { type, data: Object.assign({}, data, place), content: Object.assign({}, content, { onBehalfOf }) };
}

/** An erasure's token names nobody. Taken for a person, it would have a whole budget of its own. */
function personAt({ erased, data, content }: LedgerEvent<'SessionClosed'>): string | undefined {
  if (erased) return undefined;
  const { onBehalfOf } = content;
  return data.trigger === 'ERASED' && TOKEN.test(onBehalfOf ?? '') ? undefined : onBehalfOf;
}

export function messageOf(
  { session, role, text }: { session: string; role: DataOf<'MessageRecorded'>['role']; text: string },
  { key, closing }: SessionPlace,
): Payload<'MessageRecorded'> {
  return {
    type: 'MessageRecorded',
    data: { sessionKey: key, closedSession: closing?.position, role },
    content: { session, text },
  };
}
