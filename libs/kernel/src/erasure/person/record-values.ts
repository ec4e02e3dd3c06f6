import { Refusal } from '@docket/events';
import type { Json } from '@docket/json';
import { isContactField, isDistinctive, wordsOf } from './distinctive';
import { namesOthers } from './field-kinds';
import type { KnownValues } from './person';

/** Each is searched for in every string of the ledger. */
const MAX_DISTINCTIVE = 2000;

const ID_FIELD = /^(?:u?u?id|(?:user|customer|client|account|member|patient)_?id)$/i;

/** What makes a distinctive value the person's: it is their record's key, a way to reach them, or just in their record. */
export type Claim = 'key' | 'contact' | 'value';
const CLAIMS: Claim[] = ['value', 'contact', 'key'];

export class RecordValues implements KnownValues {
  readonly distinctive = new Map<string, Claim>();
  readonly recordKeys = new Set<string>();
  readonly fieldNames = new Set<string>();
  readonly shared = new Set<Json>();
  private readonly keysByValue = new Map<Json, Set<string>>();
  private readonly ownIds = new Set<string>();
  private readonly words = new Set<string>();

  /** `key` is the one that it stands under, or that its array does. `isOthers` holds beneath a field such as `next_of_kin`. */
  add(key: string, value: Json, isOthers: boolean): void {
    if (Array.isArray(value)) return value.forEach((element) => this.add(key, element, isOthers));
    if (value === null) return;
    if (typeof value === 'object') {
      for (const [name, member] of Object.entries(value)) {
        this.addKey(name);
        this.add(name, member, isOthers || namesOthers(name));
      }
      return;
    }
    this.keysByValue.set(value, (this.keysByValue.get(value) ?? new Set<string>()).add(key));
    if (typeof value !== 'string') return;
    for (const word of wordsOf(value.slice(0, 256))) this.words.add(word);
    const isContact = !isOthers && isContactField(key);
    if (isContact || (!isOthers && ID_FIELD.test(key))) this.ownIds.add(value);
    this.claim(value, isContact ? 'contact' : 'value');
  }

  /** A key within a record. A field's name may have a digit, as `address1` has, but seldom several. */
  addKey(key: string): void {
    if (/@|\d.*\d.*\d/.test(key)) this.claim(key, 'value');
  }

  addRecordKey(key: string): void {
    this.recordKeys.add(key);
    this.claim(key, /@|\d/.test(key.slice(0, -1)) || /[-_]\d$/.test(key) ? 'key' : 'value');
  }

  has(value: Json): boolean {
    return this.keysByValue.has(value);
  }

  hasField(key: string, value: Json): boolean {
    return this.keysByValue.get(value)?.has(key) ?? false;
  }

  /** Whether it names the person, where another id in their record may be their doctor's. */
  isOwnId(value: string): boolean {
    return this.recordKeys.has(value) || this.ownIds.has(value);
  }

  isShared(value: Json): boolean {
    return this.shared.has(value);
  }

  isFieldName(key: string): boolean {
    return this.fieldNames.has(key);
  }

  isTelling(key: string): boolean {
    return this.distinctive.has(key) || wordsOf(key).some((word) => this.words.has(word));
  }

  isRecordKey(key: string): boolean {
    return this.recordKeys.has(key);
  }

  private claim(value: string, claim: Claim): void {
    const known = this.distinctive.get(value);
    if (known ? CLAIMS.indexOf(known) >= CLAIMS.indexOf(claim) : !isDistinctive(value)) return;
    if (this.distinctive.set(value, claim).size <= MAX_DISTINCTIVE) return;
    throw new Refusal(
      'TOO_LARGE',
      `records: they have held more than ${MAX_DISTINCTIVE} ids, numbers and addresses. Check that each is one person's, or name a part at a time.`,
    );
  }
}
