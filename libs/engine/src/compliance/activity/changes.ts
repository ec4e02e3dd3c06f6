// The difference that an act made, found by comparing it with the earlier acts on the same thing.
import type { ActivityChange } from '@docket/contract';
import { decodeEvent, type EventType, type LedgerEvent } from '@docket/events';
import { differences, nodeAt, type Json } from '@docket/json';
import { policyChanges, type PolicyChange } from '@docket/kernel';
import { filingOf, matchingActs } from '@docket/views';
import { scopeInWords, SERIOUSNESS } from '../../core/sentences/phrases';
import { clausesOf, ruleTitle } from '../../core/sentences/policy-rules';
import { counted, inWords, minuteOf, readable, shorten, whoIs } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';

const MAX_LENGTH = 2000;

/** By what a reader calls them. Null is "none", and undefined that the event leaves it as it was. */
type Settings = Record<string, string | null | undefined>;

const PROFILE = ['PrincipalRegistered', 'PersonIdentified', 'PrincipalUpdated'] as const;

/** For each act that overwrites something, the types that can have written it before. */
const OVERWRITES: Partial<Record<EventType, readonly EventType[]>> = {
  PrincipalUpdated: [...PROFILE, 'KeyRotated'],
  KeyRotated: ['PrincipalRegistered', 'PrincipalUpdated', 'KeyRotated'],
  PersonIdentified: PROFILE,
  RuntimeSet: ['PrincipalRegistered', 'RuntimeSet'],
  ModeSet: ['PrincipalRegistered', 'ModeSet'],
  CardSet: ['CardSet', 'CardRemoved'],
  PolicySet: ['PolicySet'],
  RetentionSet: ['WorkspaceCreated', 'RetentionSet'],
  LimitsChanged: ['WorkspaceCreated', 'LimitsChanged'],
  IncidentScoped: ['IncidentOpened', 'IncidentRaised', 'IncidentScoped'],
  IncidentAssessed: ['IncidentAssessed'],
};

export async function changesBy(caller: Caller, event: LedgerEvent): Promise<ActivityChange[]> {
  const types = OVERWRITES[event.type];
  if (!types) return [];
  const earlier = earlierActs(caller, event, types);
  if (event.type !== 'PolicySet' && event.type !== 'CardSet') return settingChanges(caller, event, earlier);
  const previous = (await earlier.next()).value as LedgerEvent | undefined;
  return event.type === 'PolicySet' ? ruleChanges(previous, event) : cardChanges(previous, event);
}

/** Newest first. */
async function* earlierActs(
  { workspace }: Caller,
  event: LedgerEvent,
  types: readonly EventType[],
): AsyncGenerator<LedgerEvent> {
  const search = {
    workspace: workspace.name,
    subject: filingOf(event)?.[1],
    types,
    from: 0,
    newestFirst: true,
  };
  for await (const positions of matchingActs(workspace.views, { ...search, to: event.position }))
    for (const position of positions)
      yield* (await workspace.ledger.history.readAt([position])).map(decodeEvent);
}

async function settingChanges(
  caller: Caller,
  event: LedgerEvent,
  earlier: AsyncIterable<LedgerEvent>,
): Promise<ActivityChange[]> {
  const set = Object.entries(settingsIn(caller, event)).filter(([, value]) => value !== undefined);
  const before: Settings = {};
  for await (const each of earlier) {
    const settings = settingsIn(caller, each);
    for (const [what] of set) if (before[what] === undefined) before[what] = settings[what];
    if (set.every(([what]) => before[what] !== undefined)) break;
  }
  return set.flatMap(([what, after]) =>
    (before[what] ?? null) === after ? [] : change(what, before[what], after),
  );
}

function settingsIn(caller: Caller, { type, data }: LedgerEvent): Settings {
  const names = (list: string[] | undefined): string | null | undefined =>
    list && (list.toSorted().join(', ') || null);
  switch (type) {
    case 'PersonIdentified':
      return { Roles: names(data.roles.map(inWords)), Groups: names(data.groups) };
    case 'PrincipalRegistered':
    case 'PrincipalUpdated':
      return {
        Roles: names(data.roles?.map(inWords)),
        Groups: names(data.groups),
        'Model family': data.family,
        Source: data.source,
        'Public key': data.publicKey,
        Owner: data.owner && whoIs(caller, data.owner),
        'Key expires': data.keyExpiresAt && minuteOf(data.keyExpiresAt),
        ...(type === 'PrincipalRegistered' && { Runtime: data.runtime, Mode: 'enforce' }),
      };
    case 'KeyRotated':
      return { 'Key expires': data.keyExpiresAt && minuteOf(data.keyExpiresAt) };
    case 'RuntimeSet':
      return { Runtime: data.runtime };
    case 'ModeSet':
      return { Mode: inWords(data.mode) };
    case 'RetentionSet':
      return { Retention: data.days === undefined ? 'off' : counted(data.days, 'day') };
    case 'WorkspaceCreated':
    case 'LimitsChanged':
      return {
        'Size of a tree': counted(data.limits.treeBytes, 'byte'),
        'Depth of JSON': counted(data.limits.jsonDepth, 'level'),
        'Work for a condition': counted(data.limits.expressionSteps, 'step'),
        ...(type === 'WorkspaceCreated' && { Retention: 'off' }),
      };
    case 'IncidentOpened':
    case 'IncidentRaised':
    case 'IncidentScoped':
      return { Scope: scopeInWords(data.scope, (id) => whoIs(caller, id)) };
    case 'IncidentAssessed':
      return {
        Assessment: SERIOUSNESS[data.seriousness],
        'Known since': data.awareAt && minuteOf(data.awareAt),
      };
    default:
      return {};
  }
}

function ruleChanges(
  previous: LedgerEvent | undefined,
  { data }: LedgerEvent<'PolicySet'>,
): ActivityChange[] {
  const before = previous?.type === 'PolicySet' ? previous.data.document : {};
  return policyChanges(before, data.document).flatMap(ruleChange);
}

/** Only the clauses that differ, where each side has some. What words do not show is given as it was written. */
function ruleChange({ rule, place, before, after }: PolicyChange): ActivityChange[] {
  const title = ruleTitle(rule, place);
  const [was, is] = [before, after].map((side) => (side === undefined ? [] : clausesOf(place, side)));
  if (!was || !is) return partChanges(title, before, after);
  const [gone, come] = [was.filter((each) => !is.includes(each)), is.filter((each) => !was.includes(each))];
  if (gone.length + come.length === 0) return partChanges(title, before, after);
  const [from, to] = gone.length > 0 && come.length > 0 ? [gone, come] : [was, is];
  return [change(title, from.join('; ') || null, to.join('; ') || null)];
}

/** A card is content. Once either is dropped, its terms are all that is left to compare. */
function cardChanges(previous: LedgerEvent | undefined, event: LedgerEvent<'CardSet'>): ActivityChange[] {
  const earlier = previous?.type === 'CardSet' ? previous : undefined;
  if (earlier && earlier.erased !== 'dropped' && event.erased !== 'dropped')
    return partChanges('Card', earlier.content.card, event.content.card);
  const termsOf = ({ data }: LedgerEvent<'CardSet'>): Settings => ({
    'May call': data.bounded.join(', '),
    'May call after review': data.escalated.join(', '),
    'May never call': data.forbidden.join(', '),
    Expires: data.expiresAt && minuteOf(data.expiresAt),
  });
  const before = earlier ? termsOf(earlier) : {};
  return Object.entries(termsOf(event)).flatMap(([what, after]) =>
    (before[what] ?? '') === (after ?? '') ? [] : change(what, before[what] || null, after || null),
  );
}

/** The places in which two documents differ. A list counts as one place, since an insertion shifts all that follows. */
function partChanges(name: string, before: Json | undefined, after: Json | undefined): ActivityChange[] {
  const places = new Map<string, string[]>();
  for (const { path } of differences(before, after)) {
    const list = path.findIndex((_, depth) => Array.isArray(nodeAt(before, path.slice(0, depth))));
    const place = path.slice(0, list === -1 ? undefined : list).map(String);
    places.set(JSON.stringify(place), place);
  }
  const text = (value: Json | undefined): string | undefined =>
    typeof value === 'string' || value === undefined ? value : readable(value, MAX_LENGTH);
  return [...places.values()].map((place) =>
    change(
      place.length === 0 ? name : `${name}: ${place.join('.')}`,
      text(nodeAt(before, place)),
      text(nodeAt(after, place)),
    ),
  );
}

function change(what: string, before: Settings[string], after: Settings[string]): ActivityChange {
  const cut = (text: Settings[string]): string | null =>
    typeof text === 'string' ? shorten(text, MAX_LENGTH) : null;
  return { what: shorten(what, MAX_LENGTH), before: cut(before), after: cut(after) };
}
