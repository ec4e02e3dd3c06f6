// Looks through the rest of today's trees, for what else is the person's and for what they share with others.
import { formatPointer, isJsonObject, type Json, type Path } from '@docket/json';
import { TextFinder } from '../matching/text-finder';
import { resourceOf, type TreePlace } from './given-person';
import type { RecordValues } from './record-values';

const MAX_RELATED = 1000;
const NODES_AT_ONCE = 500;

/** `related` holds one of the person's ids. A `sibling` stands beside one of their records, and is someone else's. */
type Zone = 'related' | 'sibling' | 'other';

interface Collection {
  /** Of the person's records in it. */
  keys: Set<string>;
  siblings: number;
  /** How many siblings have each key, at any depth. */
  keyCounts: Map<string, number>;
}

export class OtherRecords {
  readonly related: string[] = [];
  relatedCount = 0;
  /** The distinctive values that are someone else's too, each with the first such place. */
  readonly shared = new Map<string, TreePlace>();
  private readonly candidates: string[];
  private readonly finder: TextFinder;
  private readonly ids: ReadonlySet<Json>;
  private readonly own: ReadonlySet<string>;
  private readonly collections = new Map<string, Collection>();
  private keysOfSibling: Set<string> | undefined;
  private visited = 0;

  /** `places` are the records', whether or not anything stands there now. */
  constructor(
    private readonly values: RecordValues,
    places: readonly TreePlace[],
    onBehalfOf: readonly string[],
  ) {
    this.candidates = [...values.distinctive.keys()];
    this.finder = new TextFinder([], this.candidates);
    const keys = [...values.recordKeys].filter((key) => /\d/.test(key) || values.isTelling(key));
    const contacts = this.candidates.filter((each) => values.distinctive.get(each) === 'contact');
    this.ids = new Set([...onBehalfOf, ...keys, ...contacts]);
    this.own = new Set(places.map(resourceOf));
    for (const { tree, path } of places.filter((place) => place.path.length > 0)) {
      const parent = resourceOf({ tree, path: path.slice(0, -1) });
      const collection = this.collections.get(parent) ?? {
        keys: new Set(),
        siblings: 0,
        keyCounts: new Map(),
      };
      this.collections.set(parent, collection);
      collection.keys.add(path.at(-1) ?? '');
    }
  }

  /** It yields now and then, to let other work run. */
  *search(trees: Iterable<[string, Json]>): Generator<void> {
    for (const [tree, value] of trees) yield* this.visit(value, { tree, path: [] }, `tree:${tree}`, 'other');
    for (const { siblings, keyCounts } of this.collections.values())
      for (const [key, count] of keyCounts) if (count > siblings / 2) this.values.fieldNames.add(key);
  }

  private *visit(node: Json, place: TreePlace, resource: string, zone: Zone): Generator<void> {
    if (this.own.has(resource)) return;
    if (++this.visited % NODES_AT_ONCE === 0) yield;
    if (typeof node !== 'object' || node === null) return this.noteValue(node, place, zone);
    const collection = this.collections.get(resource);
    for (const [key, member] of Object.entries(node)) {
      const [at, inner] = [{ tree: place.tree, path: [...place.path, key] }, resource + formatPointer([key])];
      if (this.own.has(inner)) continue;
      const name = Array.isArray(node) ? undefined : key;
      const ids = this.idsIn(name, member, place.path);
      const isSibling = collection !== undefined && ids.every((id) => !this.belongsElsewhere(id, collection));
      if (name !== undefined) this.noteKey(name, at, collection ? 'sibling' : zone, collection !== undefined);
      if (ids.length > 0 && zone !== 'related' && this.relatedCount++ < MAX_RELATED) this.related.push(inner);
      const isRelated = ids.length > 0 && zone !== 'sibling' && !Array.isArray(member);
      const outerKeys = this.keysOfSibling;
      if (collection) this.keysOfSibling = new Set();
      yield* this.visit(member, at, inner, isSibling ? 'sibling' : isRelated ? 'related' : zone);
      if (collection) this.count(collection, outerKeys);
    }
  }

  /** The ids that a member has as its key, or as its own values. */
  private idsIn(key: string | undefined, member: Json, parent: Path): Json[] {
    const values = typeof member === 'object' && member !== null ? Object.values(member) : [];
    // A bare number is the key of many things, and a whole collection is nobody's record.
    const names = key === undefined || /^\d+$/.test(key) ? [] : [key];
    const isCollection = parent.length === 0 && isJsonObject(member) && values.length > MAX_RELATED;
    return [...names, ...(isCollection ? [] : values)].filter((each) => this.ids.has(each));
  }

  /** An order that holds the person's id is theirs. A customer who does was only referred by them. */
  private belongsElsewhere(id: Json, { keys }: Collection): boolean {
    return (
      typeof id === 'string' &&
      !keys.has(id) &&
      this.values.distinctive.get(id) !== 'contact' &&
      !(this.values.hasField('id', id) && !this.values.isRecordKey(id))
    );
  }

  private count(collection: Collection, outerKeys: Set<string> | undefined): void {
    collection.siblings++;
    for (const key of this.keysOfSibling ?? [])
      collection.keyCounts.set(key, (collection.keyCounts.get(key) ?? 0) + 1);
    this.keysOfSibling = outerKeys;
  }

  private noteKey(key: string, place: TreePlace, zone: Zone, isSiblingsOwn: boolean): void {
    this.keysOfSibling?.add(key);
    this.noteText(key, place, zone, isSiblingsOwn);
  }

  private noteValue(value: Json, place: TreePlace, zone: Zone): void {
    if (zone !== 'related' && this.values.has(value)) this.values.shared.add(value);
    if (typeof value === 'string' || typeof value === 'number')
      this.noteText(String(value), place, zone, false);
  }

  private noteText(text: string, place: TreePlace, zone: Zone, isSiblingsKey: boolean): void {
    if (zone === 'related' || this.candidates.length === 0) return;
    for (const index of this.finder.search(text).finds.flatMap(({ texts }) => texts)) {
      const value = this.candidates[index] ?? '';
      const claim = this.values.distinctive.get(value);
      const isOthers = claim === 'key' ? isSiblingsKey : claim === 'value' || zone === 'sibling';
      if (isOthers && !this.shared.has(value)) this.shared.set(value, place);
    }
  }
}
