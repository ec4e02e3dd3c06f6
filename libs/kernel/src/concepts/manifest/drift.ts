// Where a workspace differs from the manifests that are meant to describe it.
import { formatPlace, GROUP_PREFIX, Refusal, refusingAt, type GrantTerms, type Place } from '@docket/events';
import { jsonEqual, type Json } from '@docket/json';
import { compileNewPolicy } from '../../gate/policy';
import { Calendar } from '../../model/calendar';
import { isInForce, type Grant } from '../../model/grant-book';
import { isPerson } from '../../model/people';
import { isRevoked } from '../../model/permissions';
import type { Principal, WorkspaceState } from '../../model/state';
import { checkTerms } from '../grants/grants';
import { hasCard } from '../observer/cards';
import { checkMemoriesOf, mayReadSession } from '../sessions/memory-names';
import { changedFields, identifyTarget, identifyTerms } from './comparing';
import { placeOfGrant, readManifest, type DeclaredPrincipal, type Manifest } from './manifest-format';
import { mergePolicy, rulesOfPolicy, type PolicyRule } from './manifest-policy';
import { oldPlacesIn } from './old-places';

/** Which manifest lists a thing, and where. */
interface Source {
  manifest: number;
  path: Place;
}

/** A thing that is only `listed` is missing from the workspace, and one that is only `found` is in no manifest. */
export type Drift = Partial<Source> & {
  /** If that is because its node was moved: what the manifest should say. */
  moved?: string;
} & (
    | { thing: 'grant'; listed?: GrantTerms; found?: Grant }
    | { thing: 'rule' | 'principal' | 'tree'; name: string; listed?: Json; found?: Json }
  );

interface DriftOptions {
  time: string;
  /** The manifests describe only a part of the workspace, so what they leave out is no drift. */
  isPartial: boolean;
  /** A value as the ledger would store it, with its secrets redacted. */
  asStored: (value: Json) => Json;
}

/** It yields often. The path of a refusal's issue starts with the number of its manifest. */
export function* findDrift(
  state: WorkspaceState,
  documents: unknown[],
  options: DriftOptions,
): Generator<void, Drift[]> {
  const manifests = documents.map((document, index) => inManifest(index, () => readManifest(document)));
  yield* checkRules(state, manifests, options);
  const trees = listedIn(manifests, 'trees', ({ trees }) => Object.entries(trees ?? {}))
    .map(({ item, ...source }) => ({
      thing: 'tree' as const,
      name: String(source.path[1]),
      listed: item,
      ...source,
    }))
    .filter(({ name }) => !state.trees.has(name));
  const drift: Drift[] = [
    ...(yield* driftOfPrincipals(state, manifests, options)),
    ...trees,
    ...(yield* driftOfGrants(state, manifests, options)),
    ...driftOfPolicy(state, manifests, options),
  ];
  const oldPlaces = manifests.map(
    (each) =>
      new Map(
        oldPlacesIn(state, each, options.time).map(({ place, problem }) => [formatPlace(place), problem]),
      ),
  );
  return drift.map((each) => {
    const moved = oldPlaces[each.manifest ?? -1]?.get(formatPlace(each.path ?? []));
    return moved === undefined ? each : { ...each, moved };
  });
}

function inManifest<T>(index: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, error.message, { issues: error.within([index]).issues });
  }
}

function listedIn<Item>(
  manifests: Manifest[],
  section: keyof Manifest,
  entriesOf: (manifest: Manifest) => Iterable<[string | number, Item]> | undefined,
): (Source & { item: Item })[] {
  return manifests.flatMap((each, manifest) =>
    Array.from(entriesOf(each) ?? [], ([step, item]) => ({
      manifest,
      path: section === 'grants' ? placeOfGrant(each, Number(step)) : [section, step],
      item,
    })),
  );
}

/** A rule that could never be applied is a mistake in the file, and no drift. */
function* checkRules(
  state: WorkspaceState,
  manifests: Manifest[],
  { isPartial }: DriftOptions,
): Generator<void> {
  let document = isPartial ? state.policy?.document : undefined;
  for (const [index, manifest] of manifests.entries()) {
    const { policy, grants } = manifest;
    if (policy !== undefined) document = inManifest(index, () => mergePolicy(document, policy));
    const rules = inManifest(index, () => refusingAt('policy', () => compileNewPolicy(document ?? {})));
    for (const [number, terms] of (grants ?? []).entries()) {
      yield;
      inManifest(index, () =>
        refusingAt(placeOfGrant(manifest, number), () => {
          checkTerms(terms);
          if (mayReadSession(terms)) checkMemoriesOf(terms, rules);
        }),
      );
    }
  }
}

function* driftOfPrincipals(
  state: WorkspaceState,
  manifests: Manifest[],
  options: DriftOptions,
): Generator<void, Drift[]> {
  const listed = new Map<string, Source & { item: DeclaredPrincipal }>();
  for (const entry of listedIn(manifests, 'principals', ({ principals }) => principals?.entries()))
    listed.set(entry.item.id, { ...entry, item: { ...listed.get(entry.item.id)?.item, ...entry.item } });
  const drift: Drift[] = [];
  for (const [name, { item, ...source }] of listed) {
    yield;
    // As `apply` passes over it, and nothing could mend the difference.
    if (isRevoked(state, name)) continue;
    const current = state.principals.get(name);
    const sides = current
      ? differingFields(state, current, item, options)
      : { listed: { roles: item.roles } };
    if (sides) drift.push({ thing: 'principal', name, ...sides, ...source });
  }
  if (options.isPartial) return drift;
  // A newcomer to a listed group has its grants, or reviews in its name. People get their groups by signing in.
  const groups = new Set([...listed.values()].flatMap(({ item }) => item.groups ?? []));
  const grantees = new Set(manifests.flatMap(({ grants }) => grants ?? []).map(({ to }) => to));
  const holdsListedGrants = (principal: Principal): boolean =>
    listed.size > 0 && principal.groups.some((group) => grantees.has(GROUP_PREFIX + group));
  for (const principal of state.principals.values()) {
    yield;
    const { id, roles, ownStanding } = principal;
    if (listed.has(id) || ownStanding === 'REVOKED' || isPerson(principal)) continue;
    if (principal.groups.some((group) => groups.has(group)) || holdsListedGrants(principal))
      drift.push({ thing: 'principal', name: id, found: { roles, groups: principal.groups } });
  }
  return drift;
}

function differingFields(
  state: WorkspaceState,
  current: Principal,
  declared: DeclaredPrincipal,
  { isPartial, asStored }: DriftOptions,
): { listed: Json; found: Json } | undefined {
  const defaults: Partial<DeclaredPrincipal> = isPartial ? {} : { groups: [], mode: 'ENFORCE' };
  const { id, card, ...fields } = { ...defaults, ...declared };
  const differing = Object.entries(changedFields(current, fields, asStored)).map(
    ([field, value]): [string, Json, Json] => [field, value, current[field as keyof typeof fields] ?? null],
  );
  const hasAnyCard = state.cards.get(id)?.terms !== undefined;
  if (card === undefined) {
    if (hasAnyCard && !isPartial) differing.push(['card', null, 'a card']);
  } else if (![card, asStored(card)].some((each) => hasCard(state, id, each))) {
    differing.push(['card', 'the listed card', hasAnyCard ? 'another card' : null]);
  }
  if (differing.length === 0) return undefined;
  return {
    listed: Object.fromEntries(differing.map(([field, listed]) => [field, listed])),
    found: Object.fromEntries(differing.map(([field, , found]) => [field, found])),
  };
}

function* driftOfGrants(
  state: WorkspaceState,
  manifests: Manifest[],
  { time, isPartial }: DriftOptions,
): Generator<void, Drift[]> {
  const listed = new Map<string, Source & { item: GrantTerms }>();
  const allowed = new Set<string>();
  for (const entry of listedIn(manifests, 'grants', ({ grants }) => grants?.entries())) {
    yield;
    listed.set(identifyTerms(entry.item), entry);
    if (entry.item.effect === 'ALLOW') allowed.add(identifyTarget(entry.item));
  }
  const held = new Set<string>();
  const unlisted: Drift[] = [];
  for (const grant of state.grants.inForce(time)) {
    yield;
    const identity = identifyTerms(grant);
    held.add(identity);
    // It undoes whatever a listed ALLOW narrows, so even a partial manifest would end it.
    const widensListed = grant.effect === 'ALLOW' && allowed.has(identifyTarget(grant));
    if (!listed.has(identity) && (!isPartial || widensListed))
      unlisted.push({ thing: 'grant', found: grant });
  }
  const today = Calendar.of(state).dateOf(time);
  const missing = [...listed].flatMap(([identity, { item, ...source }]): Drift[] =>
    held.has(identity) || !isInForce(item, today) || isRevoked(state, item.to)
      ? []
      : [{ thing: 'grant', listed: item, ...source }],
  );
  return [...missing, ...unlisted];
}

function driftOfPolicy(state: WorkspaceState, manifests: Manifest[], { isPartial }: DriftOptions): Drift[] {
  const current = state.policy?.document;
  let wanted = isPartial ? current : undefined;
  const sources = new Map<string, Source>();
  for (const [manifest, { policy }] of manifests.entries()) {
    if (policy !== undefined) wanted = mergePolicy(wanted, policy);
    for (const { name, place } of rulesOfPolicy(policy))
      sources.set(name, { manifest, path: ['policy', ...place] });
  }
  const byName = (rules: PolicyRule[]): Map<string, Json> =>
    new Map(rules.map(({ name, value }) => [name, value]));
  const [listed, found] = [byName(rulesOfPolicy(wanted)), byName(rulesOfPolicy(current))];
  return [...new Set([...listed.keys(), ...found.keys()])]
    .filter((name) => !jsonEqual(listed.get(name), found.get(name)))
    .map((name) => ({
      thing: 'rule',
      name,
      listed: listed.get(name),
      found: found.get(name),
      ...sources.get(name),
    }));
}
