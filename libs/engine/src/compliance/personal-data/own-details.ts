// What is known to be the person's own. A record also holds details of others, such as the phone of a next of kin.
import { randomBytes } from 'node:crypto';
import { isJsonObject, parseArrayIndex, type Json, type Path } from '@docket/json';
import { isDistinctive, kindOf, Spellings, type FieldKind, type Person } from '@docket/kernel';
import { isScalar, normal, wordsIn } from './person-like';

const MAX_REMEMBERED = 100_000;
const MAX_LENGTH = 256;
const OTHERS_FIELDS: FieldKind[] = ['thirdParty', 'staff', 'secret', 'people'];

/** The values that some source gives as the person's, each with the kind of its field. */
export class Claims {
  readonly values = new Map<string, FieldKind>();
  readonly names = new Set<string>();

  /** `path` leads from the top of a record to the value. */
  add(path: Path, value: Json): void {
    const kinds = path.filter((each) => parseArrayIndex(each) === undefined).map(kindOf);
    if (kinds.some((kind) => OTHERS_FIELDS.includes(kind))) return;
    if (typeof value === 'object' && value !== null) {
      for (const [key, member] of Object.entries(value)) {
        if (isJsonObject(value) && isDistinctive(key)) this.values.set(normal(key), 'id');
        this.add([...path, key], member);
      }
      return;
    }
    if (!isScalar(value) || String(value).startsWith('erased-')) return;
    if (String(value).length > MAX_LENGTH || this.values.size >= MAX_REMEMBERED) return;
    const kind = kinds.findLast((each) => each !== 'plain') ?? 'plain';
    const isName = kind === 'personName' || kinds[0] === 'name' || /^(?:first|last)$/.test(path[0] ?? '');
    if (isName) for (const word of wordsIn(String(value))) this.names.add(word);
    if ((this.values.get(normal(value)) ?? 'plain') === 'plain') this.values.set(normal(value), kind);
  }
}

export class OwnDetails {
  /** Finds the texts that were given, and then what points to the person alone. */
  readonly spellings: Spellings;
  /** What `spellings` finds, in the order of its indexes. */
  readonly sought: readonly string[];
  readonly ids: ReadonlySet<string>;
  private readonly names: Set<string>;
  private readonly given: ReadonlySet<string>;

  /** `records` come from the records that were named, and `told` from what was said on the person's behalf. */
  constructor(
    person: Person,
    ids: ReadonlySet<string>,
    private readonly records: Claims,
    private readonly told: Claims,
  ) {
    const marks = person.marks.filter((mark) => records.values.has(normal(mark)));
    const found = [...new Set([...marks, ...[...ids].filter(isDistinctive)])];
    this.ids = ids;
    this.spellings = new Spellings(person.texts, randomBytes, found);
    this.sought = [...person.texts, ...found];
    this.given = new Set(this.sought.map(normal));
    this.names = new Set([
      ...records.names,
      ...told.names,
      ...person.texts.filter((text) => this.isMereName(text)).flatMap(wordsIn),
    ]);
  }

  /** Whether it may be a namesake's too. */
  isMereName(text: string): boolean {
    return !/@/.test(text) && !isDistinctive(text.trim());
  }

  isName(word: string): boolean {
    return this.names.has(word);
  }

  /** Whether the value is one of the person's, if not theirs alone. */
  has(value: string | number): boolean {
    const text = normal(value);
    return (
      this.records.values.has(text) ||
      this.told.values.has(text) ||
      this.given.has(text) ||
      this.ids.has(String(value)) ||
      (text !== '' && text.split(' ').every((word) => this.names.has(word))) ||
      this.spells(String(value)) !== undefined
    );
  }

  /** Whether it stood under a field that says so, where `friend_of: "u8"` does not. */
  hasForCertain(value: string): boolean {
    const kind = this.records.values.get(normal(value)) ?? this.told.values.get(normal(value));
    return this.ids.has(value) || this.given.has(normal(value)) || kind === 'address' || kind === 'contact';
  }

  /** Whether the whole value points to the person alone. */
  isMark(value: string | number): boolean {
    return this.spells(String(value))?.some((index) => !this.isMereName(this.sought[index] ?? '')) ?? false;
  }

  /** The indexes of what the whole text spells. */
  private spells(text: string): number[] | undefined {
    if (text.length > MAX_LENGTH) return undefined;
    const isAll = ({ start, end }: { start: number; end: number }): boolean =>
      !/[\p{L}\p{N}]/u.test(text.slice(0, start) + text.slice(end));
    return this.spellings.search(text).finds.find(isAll)?.texts;
  }
}
