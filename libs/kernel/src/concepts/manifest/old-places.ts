// Where a manifest still names the place that a node and its rules have been moved from.
import {
  badInputAt,
  formatPlace,
  type GrantTerms,
  type InputType,
  type Payload,
  type Place,
} from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import type { WorkspaceState } from '../../model/state';
import { movedResource } from '../../rules/resources/moved-patterns';
import { identifyTerms } from './comparing';
import type { Manifest } from './manifest-format';

export interface OldPlace {
  /** In the manifest. */
  place: Place;
  /** Follows the name of that place. */
  problem: string;
  /** Whether the step would take the moved rule off the node. */
  isUndoneBy: (step: Payload<InputType>) => boolean;
}

/** A resource that a rule of the policy names. `rule` tells it from the others, wherever it points. */
interface Naming {
  place: Place;
  rule: string;
  resource: string;
}

export function oldPlacesIn(state: WorkspaceState, { grants, policy }: Manifest, time: string): OldPlace[] {
  return state.moves.size === 0 ? [] : [...ofGrants(state, grants ?? [], time), ...ofPolicy(state, policy)];
}

/** Refuses a manifest that would leave a moved node without its rules, and gives notes on the rest. */
export function checkOldPlaces(places: OldPlace[], steps: Payload<InputType>[]): string[] {
  const undone = places.find(({ isUndoneBy }) => steps.some(isUndoneBy));
  if (undone)
    throw badInputAt(undone.place, `${undone.problem}, or applying this would take the rule off that node`);
  return places.map(({ place, problem }) => `${formatPlace(place)} ${problem}.`);
}

function ofGrants(state: WorkspaceState, listed: GrantTerms[], time: string): OldPlace[] {
  const moved = state.grants.inForce(time).filter(({ replaces }) => replaces !== undefined);
  if (moved.length === 0) return [];
  const identities = new Set(listed.map(identifyTerms));
  const unlisted = Array.from(moved, (grant) => [identifyTerms(grant), grant.id] as const);
  const ids = new Map(unlisted.filter(([identity]) => !identities.has(identity)));
  return listed.flatMap((terms, index): OldPlace[] => {
    const resource = followMoves(state, terms.resource, terms.effect === 'DENY');
    const id = ids.get(identifyTerms({ ...terms, resource }));
    if (id === undefined) return [];
    const isUndoneBy: OldPlace['isUndoneBy'] = ({ type, data }) => type === 'GrantEnded' && data.grant === id;
    return [{ place: ['grants', index], problem: hasMoved(terms.resource, resource), isUndoneBy }];
  });
}

function ofPolicy(state: WorkspaceState, declared: Json | undefined): OldPlace[] {
  const has = (namings: Naming[], rule: string, resource: string): boolean =>
    namings.some((each) => each.rule === rule && each.resource === resource);
  const [inForce, listed] = [namingsIn(state.policy?.document), namingsIn(declared)];
  return listed.flatMap(({ place, rule, resource: old }): OldPlace[] => {
    const resource = followMoves(state, old, true);
    if (resource === old || !has(inForce, rule, resource) || has(listed, rule, resource)) return [];
    const isUndoneBy: OldPlace['isUndoneBy'] = ({ type, data }) =>
      type === 'PolicySet' && !has(namingsIn(data.document), rule, resource);
    return [{ place: ['policy', ...place], problem: hasMoved(old, resource), isUndoneBy }];
  });
}

/** The document may not have been checked yet. */
function namingsIn(document: Json | undefined): Naming[] {
  const membersOf = (value: Json | undefined): [string | number, Json][] =>
    Array.isArray(value) ? [...value.entries()] : Object.entries(isJsonObject(value) ? value : {});
  const field = (value: Json | undefined, name: string): Json | undefined =>
    isJsonObject(value) ? value[name] : undefined;
  const naming = (place: Place, rule: Json[], resource: Json | undefined, prefix = ''): Naming[] =>
    typeof resource === 'string' ? [{ place, rule: JSON.stringify(rule), resource: prefix + resource }] : [];

  const matched = ['tiers', 'budgets'].flatMap((section) =>
    membersOf(field(document, section)).flatMap(([index, rule]) =>
      membersOf(field(rule, 'match')).flatMap(([, resource]) =>
        naming([section, index], [section, field(rule, 'name') ?? null], resource),
      ),
    ),
  );
  const inTrees = membersOf(field(document, 'trees')).flatMap(([tree, section]) => [
    ...membersOf(field(section, 'schemas')).flatMap(([at]) =>
      naming(['trees', tree, 'schemas', at], ['schemas'], at, `tree:${tree}`),
    ),
    ...membersOf(field(section, 'invariants')).flatMap(([index, rule]) =>
      naming(
        ['trees', tree, 'invariants', index],
        ['invariants', field(rule, 'name') ?? null],
        field(rule, 'at'),
        `tree:${tree}`,
      ),
    ),
  ]);
  return [...matched, ...inTrees];
}

function followMoves({ moves }: WorkspaceState, resource: string, isRestriction: boolean): string {
  const tree = /^tree:([^/]+)/.exec(resource)?.[1] ?? '';
  return (moves.get(tree) ?? []).reduce(
    (text, move) => movedResource(text, move, isRestriction) ?? text,
    resource,
  );
}

function hasMoved(from: string, to: string): string {
  return `names ${from}, which an operator has moved. Write ${to}`;
}
