// A policy as a set of named rules, so that a manifest can set some of them and leave the others.
import { badInputAt, formatPlace, type Place } from '@docket/events';
import { isJsonObject, jsonEqual, type Json } from '@docket/json';

export interface PolicyRule {
  /** Such as `tier payments`. It tells the rule from all others, wherever it stands in its list. */
  name: string;
  place: Place;
  value: Json;
}

interface Member {
  id: string;
  step: string | number;
  value: Json;
}

/** The policy in force, with the rules that a manifest gives in place of those with the same names. */
export function mergePolicy(current: Json | undefined, declared: Json, place: Place = []): Json {
  if (!isSection(place) || (place.length > 0 && isEmpty(declared))) return declared;
  if (declared === null && place.length > 0) {
    const problem = 'is left blank. Leave it out to keep its rules, or write [] or {} to remove them';
    throw badInputAt(place, problem).within(['policy']);
  }
  const isList = Array.isArray(declared);
  if (!isList && !isJsonObject(declared)) return declared;
  const held = new Map(
    membersOf(Array.isArray(current) === isList ? current : undefined).map(({ id, value }) => [id, value]),
  );
  const given = membersOf(declared).map(({ id, step, value }): [string, Json] => [
    id,
    mergePolicy(held.get(id), value, [...place, step]),
  ]);
  const names = new Set(given.map(([id]) => id));
  const kept = [...held].filter(([id]) => !names.has(id));
  if (!isList) return Object.fromEntries([...given, ...kept]);
  // Two manifests that each give a part of one list must not take turns at reordering it.
  const isHeld = names.size === given.length && given.every(([id, value]) => jsonEqual(value, held.get(id)));
  // The manifest's own come first, so that a refusal names their places in it.
  return isHeld && kept.length > 0 ? (current as Json) : [...given, ...kept].map(([, value]) => value);
}

export function rulesOfPolicy(document: Json | undefined, place: Place = []): PolicyRule[] {
  return membersOf(document).flatMap(({ id, step, value }) => {
    const inner = [...place, step];
    const holdsRules = isSection(inner) && typeof value === 'object';
    return holdsRules ? rulesOfPolicy(value, inner) : [{ name: nameOfRule(place, id), place: inner, value }];
  });
}

export interface PolicyChange {
  action: 'REMOVED' | 'CHANGED' | 'ADDED';
  /** Its name, such as `tier payments`. */
  rule: string;
  place: Place;
  before?: Json;
  after?: Json;
}

/** Rule by rule, since a list that loses its first entry would otherwise seem to have changed throughout. */
export function policyChanges(before: Json | undefined, after: Json | undefined): PolicyChange[] {
  const gone = new Map(rulesOfPolicy(before).map((rule) => [rule.name, rule]));
  const kept = rulesOfPolicy(after).flatMap(({ name: rule, place, value }): PolicyChange[] => {
    const old = gone.get(rule);
    gone.delete(rule);
    if (!old) return [{ action: 'ADDED', rule, place, after: value }];
    return jsonEqual(old.value, value)
      ? []
      : [{ action: 'CHANGED', rule, place, before: old.value, after: value }];
  });
  const removed = [...gone.values()].map(({ name: rule, place, value }): PolicyChange => ({
    action: 'REMOVED',
    rule,
    place,
    before: value,
  }));
  return [...removed, ...kept];
}

/** Whether a place holds rules. Anything deeper is one rule, or a part of one. */
function isSection(place: Place): boolean {
  const [top, second] = place;
  if (top === 'trees') return place.length <= 3;
  if (top === 'changeControl') return false;
  return place.length <= 1 || (place.length === 2 && (top === 'redact' || second === 'findings'));
}

function isEmpty(value: Json): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

function membersOf(section: Json | undefined): Member[] {
  if (Array.isArray(section)) return section.map((value, step) => ({ id: idOf(value), step, value }));
  return isJsonObject(section) ? Object.entries(section).map(([id, value]) => ({ id, step: id, value })) : [];
}

function idOf(item: Json): string {
  const id = isJsonObject(item) ? (item.name ?? item.id) : item;
  return typeof id === 'string' ? id : JSON.stringify(item);
}

export function nameOfRule(section: Place, id: string): string {
  const [top, tree, part] = section;
  if (top === 'tiers') return `tier ${id}`;
  if (top === 'budgets') return `budget ${id}`;
  if (top === 'remember') return `memory ${id}`;
  if (top === 'ruleMonitors') return `rule monitor ${id}`;
  if (top === 'trees' && part === 'invariants') return `invariant ${id} of the tree ${tree}`;
  if (top === 'trees' && part === 'schemas') return `schema at ${JSON.stringify(id)} of the tree ${tree}`;
  return formatPlace([...section, id]);
}
