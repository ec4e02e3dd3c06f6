// The inputs that take principals to what a manifest declares.
import { badInputAt, refusingAt, type InputType, type Payload, type Place } from '@docket/events';
import type { Json } from '@docket/json';
import { Calendar } from '../../model/calendar';
import { hasKeyExpired } from '../../model/keys';
import { isRevoked } from '../../model/permissions';
import type { Principal, WorkspaceState } from '../../model/state';
import { cardSetting } from '../../rules/cards/card';
import { hasCard } from '../observer/cards';
import { changedFields } from './comparing';
import type { DeclaredPrincipal } from './manifest-format';
import type { ManifestOptions, ManifestPlan } from './manifest-plan';

interface Entry {
  place: Place;
  declared: DeclaredPrincipal;
}

export function* planPrincipals(
  { steps, notes }: ManifestPlan,
  state: WorkspaceState,
  principals: DeclaredPrincipal[],
  { time, reason, keyHashFor, asStored = (value): Json => value }: ManifestOptions,
): Generator<void> {
  for (const { place, declared } of ownersFirst(state, principals)) {
    yield;
    const { id, mode, runtime, card, ...profile } = declared;
    const add = (payload: Payload<InputType>): number => steps.push({ place, payload });
    if (isRevoked(state, id)) {
      notes.push(
        `${id} is REVOKED, which is final, so its entry is passed over. Take it out of the manifest.`,
      );
      continue;
    }
    const current = state.principals.get(id);
    if (!current) {
      const { groups = [], owner, keyExpiresAt } = profile;
      const terms = { groups, owner: owner ?? undefined, keyExpiresAt: keyExpiresAt ?? undefined };
      add({
        type: 'PrincipalRegistered',
        data: { principal: id, ...profile, ...terms, runtime, keyHash: keyHashFor(id) },
      });
    } else {
      notes.push(...whatStays(state, current, declared));
      const changed = changedFields(current, profile, asStored);
      const obstacle = whyExpiryStays(state, current, changed.keyExpiresAt, time);
      if (obstacle !== undefined) {
        notes.push(obstacle);
        delete changed.keyExpiresAt;
      }
      if (Object.keys(changed).length > 0)
        add({ type: 'PrincipalUpdated', data: { principal: id, ...changed }, content: { reason } });
    }
    if (current && runtime !== undefined && ![runtime, asStored(runtime)].includes(current.runtime ?? null)) {
      add({ type: 'RuntimeSet', data: { principal: id, runtime } });
    }
    if (mode !== undefined && mode !== (current?.mode ?? 'ENFORCE')) {
      add({ type: 'ModeSet', data: { principal: id, mode }, content: { reason } });
    }
    if (card !== undefined && ![card, asStored(card)].some((each) => hasCard(state, id, each))) {
      add(refusingAt(place, () => cardSetting(id, card, reason)));
    }
  }
}

/** As listed, but each after those that will own it. An owner then exists when it is named, and no step makes a circle. */
function* ownersFirst(state: WorkspaceState, principals: DeclaredPrincipal[]): Generator<Entry> {
  const entries = new Map<string, Entry>();
  for (const [index, declared] of principals.entries()) {
    const place = ['principals', index];
    if (entries.has(declared.id)) throw badInputAt(place, `${declared.id} is listed twice`);
    entries.set(declared.id, { place, declared });
  }
  const ownerAfter = (id: string): string | undefined => {
    const listed = isRevoked(state, id) ? undefined : entries.get(id)?.declared.owner;
    return listed === undefined ? state.principals.get(id)?.owner : (listed ?? undefined);
  };
  const done = new Set<string>();
  for (const [first, { place }] of entries) {
    const chain = new Set<string>();
    for (let id: string | undefined = first; id !== undefined && !done.has(id); id = ownerAfter(id)) {
      if (chain.has(id)) throw badInputAt([...place, 'owner'], `${id} would own itself, in a circle`);
      chain.add(id);
    }
    for (const id of [...chain].reverse()) {
      done.add(id);
      const entry = entries.get(id);
      if (entry) yield entry;
    }
  }
}

/** A manifest that was not kept up with a replaced key must neither end that key nor revive an old one. */
function whyExpiryStays(
  state: WorkspaceState,
  current: Principal,
  listed: string | null | undefined,
  time: string,
): string | undefined {
  if (listed === undefined) return undefined;
  if (hasKeyExpired(state, current, time))
    return `The key of ${current.id} expired at ${current.keyExpiresAt}, and stays expired until it is replaced.`;
  if (listed === null || listed > Calendar.of(state).dateOf(time)) return undefined;
  const end = current.keyExpiresAt === undefined ? 'never expires' : `expires at ${current.keyExpiresAt}`;
  return `The "keyExpiresAt" of ${current.id} has passed, and is not applied: its present key ${end}.`;
}

/** Someone who deletes a line may think that its setting has gone with it. */
function whatStays(
  state: WorkspaceState,
  current: Principal,
  { groups, owner, keyExpiresAt, mode, card }: DeclaredPrincipal,
): string[] {
  const { id } = current;
  const notes = [];
  if (groups === undefined && current.groups.length > 0)
    notes.push(`${id} stays in ${current.groups.join(', ')}, since "groups" is left out.`);
  if (current.owner !== undefined && (owner === undefined || owner === current.owner)) {
    if (isRevoked(state, current.owner))
      notes.push(`${current.owner}, who owns ${id}, is REVOKED. Name another owner.`);
    else if (owner === undefined)
      notes.push(`${id} stays owned by ${current.owner}, since "owner" is left out.`);
  }
  if (keyExpiresAt === undefined && current.keyExpiresAt !== undefined)
    notes.push(
      `The key of ${id} keeps its expiry at ${current.keyExpiresAt}, since "keyExpiresAt" is left out.`,
    );
  if (mode === undefined && current.mode === 'SHADOW')
    notes.push(`${id} stays in SHADOW mode, where denied calls still run, since "mode" is left out.`);
  if (card === undefined && state.cards.get(id)?.terms)
    notes.push(`${id} keeps its card, since "card" is left out.`);
  return notes;
}
