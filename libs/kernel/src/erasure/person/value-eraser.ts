// Erases a record's values and leaves its shape, so that every patch to it still applies.
import {
  childOf,
  isArrayNode,
  isObjectNode,
  keysOf,
  type Json,
  type JsonNode,
  type JsonObject,
} from '@docket/json';
import { TOKEN } from '../../model/erasure-tokens';
import type { Spellings } from '../spellings';
import { isContactField, isEmail } from './distinctive';
import type { Track } from './followed-tree';
import { labelledRecords, type LabelledValue } from './labelled-values';
import type { Person } from './person';

const WHOLE_TOKEN = new RegExp(`^${TOKEN.source}$`);

/** A cell of a table's row, with its quotes and without the spaces around it. */
const CELL = /"[^"]*"|[^\s,;|"](?:[^\t,;|"]*[^\s,;|"])?/g;

/** So many fields, all of them the person's, are no coincidence in something that is theirs. */
const MIN_REPEATED = 3;

/** Where a value stands: in a repeat of the record, in something of the person's such as an order, or anywhere. */
export type Setting = 'repeat' | 'theirs' | 'anywhere';
type Scalar = string | number | boolean;

export class ValueEraser {
  private readonly spellings: Spellings;

  constructor(private readonly person: Person) {
    this.spellings = person.inTrees;
  }

  /** Equal values get one token and others another, so a patch changes something only if it did. */
  token(value: Scalar): Json {
    const plain = this.plain(value);
    return isToken(plain) ? plain : this.spellings.tokens.of(spellingOf(plain));
  }

  /** All of it is the person's. */
  whole(value: Json): Json {
    if (value === null) return null;
    if (typeof value !== 'object') return this.token(value);
    if (Array.isArray(value)) return value.map((element) => this.whole(element));
    return mapMembers(value, (key, member) => [this.keyInRecord(key), this.whole(member)]);
  }

  /** A value for a tree, of which `tracks` are the person's. Their paths begin `depth` segments above it. */
  around(value: Json, tracks: readonly Track[], depth: number, setting: Setting): Json {
    const visit = (node: Json, below: readonly Track[], at: number): Json => {
      if (below.some(({ path }) => path.length <= at)) return this.whole(node);
      if (below.length === 0)
        return this.withoutTexts(this.withoutRepeats(node, at === depth ? setting : 'anywhere'));
      if (typeof node !== 'object' || node === null) return this.withoutTexts(node);
      if (Array.isArray(node))
        return node.map((element, index) =>
          visit(
            element,
            below.filter(({ path }) => path[at] === String(index)),
            at + 1,
          ),
        );
      return mapMembers(node, (key, member) => {
        // What a copy brings has been through here already.
        const inner = below.filter(
          ({ path }) => path[at] === key || this.namesOf(path[at] ?? '').includes(key),
        );
        return [this.newKey(key, inner, at), visit(member, inner, at + 1)];
      });
    };
    return visit(value, tracks, depth);
  }

  /** What a key that is not there yet is called. It is segment `depth` of a path that `tracks` lie along. */
  newKey(key: string, tracks: readonly Track[], depth: number): string {
    if (tracks.some(({ path }) => path.length <= depth)) return this.keyInRecord(key);
    const isOwnKey = tracks.some(({ path, kind }) => path.length === depth + 1 && kind !== 'part');
    return (isOwnKey && this.person.values.isTelling(key) ? this.token(key) : this.plain(key)) as string;
  }

  /** What a key is called in an object of the erased tree, if it is there. */
  keyIn(node: JsonNode | undefined, key: string): string | undefined {
    return this.namesOf(key).find((name) => childOf(node, name) !== undefined);
  }

  /** The erased tree's node, if it is what became of the value. */
  asErased(value: Json, node: JsonNode | undefined): Json | undefined {
    if (value === null) return node === null ? null : undefined;
    if (typeof value !== 'object') return this.formsOf(value).find((form) => form === node);
    const isList = Array.isArray(value);
    const members = Object.entries(value);
    if (!(isList ? isArrayNode(node) : isObjectNode(node)) || keysOf(node).length !== members.length)
      return undefined;
    const erased: [string, Json][] = [];
    for (const [key, member] of members) {
      const name = isList ? key : this.keyIn(node, key);
      const inner = name === undefined ? undefined : this.asErased(member, childOf(node, name));
      if (name === undefined || inner === undefined) return undefined;
      erased.push([name, inner]);
    }
    return isList ? erased.map(([, element]) => element) : Object.fromEntries(erased);
  }

  /** Whether this is the value's token for being the person's, and not for holding one of the texts. */
  isTokenOf(value: Scalar, node: JsonNode | undefined): boolean {
    return node !== undefined && node === this.spellings.tokens.given(spellingOf(this.plain(value)));
  }

  /**
   * An object that has one of the marks under its own field's name, as an order has the person's address, repeats the
   * record. So its other fields go too, where they hold what the record did. It leaves the marks themselves.
   */
  withoutRepeats(value: Json, setting: Setting = 'anywhere', key: string = ''): Json {
    const { values } = this.person;
    if (Array.isArray(value)) return value.map((element) => this.withoutRepeats(element, setting, key));
    if (value === null) return null;
    if (typeof value !== 'object')
      return setting === 'repeat' && values.hasField(key, value) ? this.token(value) : value;
    const scalars = Object.entries(value).filter(([, member]) => typeof member !== 'object');
    const repeated = scalars.filter(([name, member]) => values.hasField(name, member));
    const isKey = (member: Json): boolean => typeof member === 'string' && values.isRecordKey(member);
    const isRepeat =
      repeated.some(([, member]) => this.isMark(member)) ||
      (setting === 'repeat' && (scalars.length === 0 || repeated.length > scalars.length / 2)) ||
      (setting === 'theirs' && repeated.length >= MIN_REPEATED && repeated.length === scalars.length);
    // What has an email address or a phone of its own is another person, who only refers to this one.
    const isTheirs = scalars.some(([, member]) => isKey(member)) && !Object.keys(value).some(isContactField);
    const inner = isRepeat ? 'repeat' : isTheirs ? 'theirs' : 'anywhere';
    return mapMembers(value, (name, member) => [name, this.withoutRepeats(member, inner, name)]);
  }

  /** A line with one of the marks as a cell is the person's row. Its other cells go, where they hold what the record did. */
  withoutRows(text: string): string {
    const { values } = this.person;
    const unquoted = (cell: string): string => cell.replace(/^"|"$/g, '');
    const erased = (cell: string): string =>
      cell !== '""' && values.has(unquoted(cell))
        ? cell.replace(unquoted(cell), this.token(unquoted(cell)) as string)
        : cell;
    return text.replace(/.+/g, (line) => {
      const cells = (line.match(CELL) ?? []).map(unquoted);
      const hasOthers = cells.some((cell) => isEmail(cell) && !values.has(cell));
      return cells.length >= MIN_REPEATED && cells.some((cell) => this.isMark(cell)) && !hasOthers
        ? line.replace(CELL, erased)
        : line;
    });
  }

  /** As `withoutRepeats` does for an object, for a record in another notation. */
  withoutLabelled(text: string): string {
    const { values } = this.person;
    const isRepeated = ({ field, value }: LabelledValue): boolean => values.hasField(field, value);
    const repeated = labelledRecords(text)
      .map((record) => record.filter(isRepeated))
      .filter((record) => record.some(({ value }) => this.isMark(value)));
    let [result, done] = ['', 0];
    for (const { value, start } of repeated.flat()) {
      result += text.slice(done, start) + (this.token(value) as string);
      done = start + value.length;
    }
    return result + text.slice(done);
  }

  /** The record's key does not count, since someone else's record or row may refer to it. */
  private isMark(value: Json): boolean {
    const { values, marks } = this.person;
    return typeof value === 'string' && marks.includes(value) && !values.isRecordKey(value);
  }

  private withoutTexts(value: Json): Json {
    if (value === null) return null;
    if (typeof value !== 'object') return this.plain(value);
    if (Array.isArray(value)) return value.map((element) => this.withoutTexts(element));
    return mapMembers(value, (key, member) => [this.spellings.replace(key), this.withoutTexts(member)]);
  }

  private keyInRecord(key: string): string {
    return (this.person.values.isFieldName(key) ? this.plain(key) : this.token(key)) as string;
  }

  private namesOf(key: string): string[] {
    return this.formsOf(key) as string[];
  }

  /** What a value may have become. */
  private formsOf(value: Scalar): Scalar[] {
    const plain = this.plain(value);
    const token = this.spellings.tokens.given(spellingOf(plain));
    return token === undefined ? [plain] : [token, plain];
  }

  /** As an erasure of the texts alone would leave it. */
  private plain(value: Scalar): Scalar {
    const isSearched =
      typeof value === 'string' || (typeof value === 'number' && this.spellings.erasesNumber(value));
    return isSearched ? this.spellings.replace(String(value)) : value;
  }
}

function isToken(value: Scalar): boolean {
  return typeof value === 'string' && WHOLE_TOKEN.test(value);
}

/** No text that is searched for begins with a NUL. */
function spellingOf(value: Scalar): string {
  return `\0${JSON.stringify(value)}`;
}

function mapMembers(object: JsonObject, map: (key: string, member: Json) => [string, Json]): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, member]) => map(key, member)));
}
