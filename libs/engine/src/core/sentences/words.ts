import { KERNEL_ACTOR, SERVER_ACTOR, type LedgerEvent } from '@docket/events';
import { formatPointer, MalformedPatchError, parsePatch, type Json, type Operation } from '@docket/json';
import { nameOf, personSeenBy } from '../reading/names';
import type { Caller } from '../workspaces/caller';

const DOCKET = 'Docket';
const NAME_LENGTH = 100;

/** How many people bear each name, in lower case. Counted once for a request. */
const bearers = new WeakMap<Caller, Map<string, number>>();

/** The id of a person who signs in says nothing to a reader. People choose their names, so a shared one is marked. */
export function whoIs(caller: Caller, principal: string): string {
  if (principal === SERVER_ACTOR || principal === KERNEL_ACTOR) return DOCKET;
  const name = nameOf(caller, principal);
  if (name === undefined) return principal;
  const shown = shorten(name, NAME_LENGTH);
  if ((bearersFor(caller).get(name.toLowerCase()) ?? 0) < 2) return shown;
  const email = personSeenBy(caller, principal)?.email;
  return `${shown} (${email === undefined || email === name ? principal : shorten(email, NAME_LENGTH)})`;
}

function bearersFor(caller: Caller): Map<string, number> {
  let counts = bearers.get(caller);
  if (counts) return counts;
  bearers.set(caller, (counts = new Map([[DOCKET.toLowerCase(), 1]])));
  for (const id of caller.workspace.ledger.unsettledState.principals.keys()) {
    const name = (nameOf(caller, id) ?? id).toLowerCase();
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return counts;
}

/** A field that the content of only some types has. */
export function contentOf({ content }: LedgerEvent, field: string): unknown {
  return (content as Record<string, unknown> | undefined)?.[field];
}

export function wordsOf(event: LedgerEvent, field: string): string | undefined {
  const value = contentOf(event, field);
  return typeof value === 'string' ? value : undefined;
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A code or a type's name as part of a sentence. */
export function inWords(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();
}

/** "a, b and c" */
export function listed(names: readonly string[]): string {
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function times(count: number): string {
  return ['once', 'twice'][count - 1] ?? counted(count, 'time');
}

export function minuteOf(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

/** For a column whose heading names the zone. */
export function secondOf(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)}`;
}

const READABLE_LENGTH = 600;

/** JSON with room to breathe, cut short. */
export function readable(value: unknown, length: number = READABLE_LENGTH): string {
  return shorten(JSON.stringify(value), length).replace(
    /"(\w+)":|"(?:[^"\\]|\\.)*"?|[:,]/g,
    (token, key?: string) => (key === undefined ? token.replace(/^[:,]$/, '$& ') : `${key}: `),
  );
}

const OPERATIONS_TOLD = 5;

/** What a patch asks for, for a reader who does not know JSON Patch. A malformed one is shown as it was sent. */
export function patchInWords(patch: unknown): string {
  try {
    const operations = parsePatch(patch as Json);
    const told = operations.slice(0, OPERATIONS_TOLD).map(operationInWords);
    if (operations.length > told.length) told.push(`and ${operations.length - told.length} more`);
    return told.join('; ') || 'no change';
  } catch (error) {
    if (error instanceof MalformedPatchError) return readable(patch);
    throw error;
  }
}

function operationInWords(operation: Operation): string {
  const placeOf = (path: Operation['path']): string => shorten(formatPointer(path), 200) || 'the whole tree';
  const place = placeOf(operation.path);
  if ('from' in operation) return `${operation.op} ${placeOf(operation.from)} to ${place}`;
  if (!('value' in operation)) return `remove ${place}`;
  const value = readable(operation.value);
  return {
    add: `add ${value} at ${place}`,
    replace: `set ${place} to ${value}`,
    test: `check that ${place} is ${value}`,
  }[operation.op];
}
