// Who else the ledger knows of, so that their details can be told wherever they stand.
import type { LedgerEvent } from '@docket/events';
import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import { isDistinctive, kindOf } from '@docket/kernel';
import { identifies, isPersonLike, isPersonsOwn, isScalar, normal, wordsIn } from './person-like';

/** Of each kind. About 25 MB for each that is full. */
const MAX_REMEMBERED = 250_000;
const MAX_LENGTH = 120;
const NODES_AT_ONCE = 300;

/** It learns the person's own details too, so ask `OwnDetails` first. */
export class OtherPeople {
  readonly ids = new Set<string>();
  /** Single words, and the rest as `normal` gives them. */
  readonly names = new Set<string>();
  readonly streets = new Set<string>();
  /** The keys of what is filed under someone else, such as their orders and cards. */
  readonly belongings = new Set<string>();
  /** The ids of principals who are people, and the words of their names. */
  readonly staffIds = new Set<string>();
  readonly staffNames = new Set<string>();
  /** There were more than can be remembered. */
  isIncomplete = false;

  /** Call with every event. */
  see(event: LedgerEvent): void {
    if (event.type === 'PrincipalRegistered' && !event.data.roles.some(isForPrograms))
      this.staffIds.add(event.data.principal);
    if (event.type === 'PersonIdentified') {
      this.staffIds.add(event.data.principal);
      for (const word of wordsIn(event.content.name ?? '')) this.staffNames.add(word);
    } else if (event.content !== undefined) this.learn(event.content, '');
  }

  /** `key` is the one that the value stands under. */
  learn(value: Json, key: string): void {
    if (typeof value !== 'object' || value === null) return;
    if (Array.isArray(value)) return value.forEach((element) => this.learn(element, ''));
    // An operation of a patch, whose path says what its value is.
    if (typeof value.op === 'string' && typeof value.path === 'string' && value.value !== undefined) {
      const field = value.path.slice(value.path.lastIndexOf('/') + 1);
      return this.learn({ [field]: value.value }, '');
    }
    const isPerson = isPersonLike(value);
    const isSelf = isPerson && isPersonsOwn(value);
    if (isSelf && /\d/.test(key) && kindOf(key) === 'plain') this.add(this.ids, key);
    for (const field in value) {
      const [kind, member] = [kindOf(field), value[field] ?? null];
      if (kind === 'personName' || (kind === 'name' && isPerson)) this.addName(member);
      else if (!isScalar(member)) this.learn(member, field);
      else if (kind === 'address' && identifies(kind, member)) this.addStreet(String(member));
      else if (kind === 'owner' || (kind === 'id' && isSelf)) this.addOwner(field, String(member));
    }
  }

  /** Goes through today's trees, once every id is known. It yields now and then, to let other work run. */
  *learnBelongings(trees: Iterable<Json>, whose: (node: JsonObject, key: string) => Owner): Generator<void> {
    const common = new Set<string>();
    const waiting = [...trees].map((node) => ({ node, key: '', outer: undefined as Owner }));
    for (let next, visited = 1; (next = waiting.pop()); visited++) {
      const { node, key, outer } = next;
      const inner = isJsonObject(node) ? whose(node, key) : undefined;
      const owner = inner === 'own' || inner === 'other' ? inner : outer;
      for (const id of [key, isJsonObject(node) ? node.id : undefined])
        if (typeof id === 'string' && isDistinctive(id))
          this.add(owner === 'other' ? this.belongings : common, id);
      for (const [name, member] of Object.entries(typeof node === 'object' ? (node ?? {}) : {}))
        if (typeof member === 'object') waiting.push({ node: member, key: name, outer: owner });
      if (visited % NODES_AT_ONCE === 0) yield;
    }
    for (const id of common) this.belongings.delete(id);
  }

  /** The members of a collection that holds one of the person's records. */
  learnNeighbours(collection: Json | undefined): void {
    for (const [key, member] of Object.entries(isJsonObject(collection) ? collection : {}))
      if (isJsonObject(member) && isPersonsOwn(member)) this.add(this.ids, key);
  }

  private addOwner(field: string, value: string): void {
    // `customer: "Bo Tarn"` is a name, and `owner: "shop"` is nobody.
    if (/^\p{Lu}\S* \p{Lu}/u.test(value)) this.addName(value);
    else if (/\d|@/.test(value) || /id$|behalf/i.test(field)) this.add(this.ids, value);
  }

  private addName(value: Json): void {
    if (typeof value === 'object') return Object.values(value ?? {}).forEach((part) => this.addName(part));
    if (typeof value !== 'string' || value.length > MAX_LENGTH || value.startsWith('erased-')) return;
    for (const word of wordsIn(value)) if (word.length > 1 && /\p{L}/u.test(word)) this.add(this.names, word);
  }

  private addStreet(street: string): void {
    if (isDistinctive(street)) this.add(this.streets, normal(street));
  }

  private add(known: Set<string>, value: string): void {
    if (known.size >= MAX_REMEMBERED) this.isIncomplete ||= !known.has(value);
    else if (value !== '' && value.length <= MAX_LENGTH) known.add(value);
  }
}

/** `unsure`: it holds details of some person, who is not known to be this one. Undefined: it is about nobody. */
export type Owner = 'own' | 'other' | 'unsure' | undefined;

function isForPrograms(role: string): boolean {
  return role === 'AGENT' || role === 'MONITOR' || role === 'OBSERVER';
}
