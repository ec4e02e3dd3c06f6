// Takes other people out of what is shown to one person. When in doubt, it withholds.
import type { WithheldAs } from '@docket/contract';
import { ERASED_EARLIER, WITHHELD } from '@docket/documents';
import { isJsonObject, setOwn, type Json, type JsonObject, type Path } from '@docket/json';
import { kindOf, parsedOrNot } from '@docket/kernel';
import { identifies, isScalar } from './person-like';
import type { OtherPeople, Owner } from './other-people';
import type { OwnDetails } from './own-details';
import { Passages } from './passages';
import { Withholdings } from './withheld';

const TOKENS = /erased-[bcdfghjkmnpqrtvw]{12}/g;
const ONLY_ERASED = /^(?:erased-[a-z]{12}|\[erased\])$/;
/** A file or an image, in which nobody can be looked for. */
const ENCODED = /[A-Za-z\d+/_-]{120,}={0,2}/g;
/** Stands for the field of a list within a list. */
const ROW = '[row]';

export class Screen {
  readonly withheld = new Withholdings();
  private readonly passages: Passages;

  constructor(
    readonly own: OwnDetails,
    private readonly others: OtherPeople,
  ) {
    this.passages = new Passages(own, others);
  }

  /** Whom an object is about, by its own members. `key` is the one that it stands under. */
  whose(object: JsonObject, key: string = ''): Owner {
    const { own } = this;
    const isId = key !== '' && kindOf(key) === 'plain' && !/^\d{1,3}$/.test(key);
    let [isOwn, isOthers, isUnsure, hasOwnContact] = [
      isId && own.ids.has(key),
      isId && this.isOthersId(key),
      false,
      false,
    ];
    for (const [field, value] of Object.entries(object)) {
      if (!isScalar(value) || ONLY_ERASED.test(String(value))) continue;
      const [kind, text] = [kindOf(field), String(value)];
      // A bare number is the id of many things.
      if (kind === 'owner' || (kind === 'id' && !/^\d{1,7}$/.test(text))) {
        if (own.ids.has(text) || (kind === 'owner' && own.isMark(text))) isOwn = true;
        else if (this.isOthersId(text) || (kind === 'owner' && this.namesAnother(text))) isOthers = true;
        else isUnsure ||= kind === 'owner' && /id$/i.test(field) && own.ids.size > 0 && !own.has(text);
      } else if (kind === 'name') isUnsure ||= this.isOthersName(text);
      else if (identifies(kind, value)) {
        hasOwnContact ||= kind === 'contact' && own.isMark(value);
        isUnsure ||= !own.has(value);
      }
    }
    // With no id given, the person's own would pass for another's.
    if (hasOwnContact && own.ids.size === 0) return 'own';
    if (isOthers) return 'other';
    return isOwn || hasOwnContact ? 'own' : isUnsure ? 'unsure' : undefined;
  }

  /** A value from something of the person's. `field` is the name that it stands under, or that of its tool. */
  value(value: Json, field: string = ''): Json {
    const kind = kindOf(field);
    if (value === null || typeof value === 'boolean') return value;
    if (isScalar(value) && ONLY_ERASED.test(String(value))) return ERASED_EARLIER;
    if (kind === 'secret') return this.withhold('INTERNAL');
    if (
      (kind === 'staff' || kind === 'thirdParty') &&
      !(isScalar(value) && this.own.hasForCertain(String(value)))
    )
      return this.onlyOwn(value, kind === 'staff' ? 'STAFF' : 'OTHER_PERSON');
    if (Array.isArray(value)) return this.list(value, field);
    if (isJsonObject(value)) return this.object(value, field, this.whose(value, field));
    const text = String(value);
    if (this.own.hasForCertain(text)) return value;
    if (kind === 'owner' && this.isOthersId(text)) return this.withhold('OTHER_PERSON');
    if (identifies(kind, value)) return this.own.has(value) ? value : this.withhold('UNSURE', text);
    if (typeof value === 'number') return value;
    // An item's number, which in a sentence might be a phone's.
    if (
      /^\d+$/.test(value) &&
      /(?:id|sku|code|ref|reference)s?$/i.test(field) &&
      !this.others.belongings.has(value)
    )
      return value;
    return this.data(value, field);
  }

  /** A value within something of the person's. An empty path means a whole record, which is theirs whatever it holds. */
  at(path: Path, value: Json): Json {
    if (path.length === 0) return isJsonObject(value) ? this.object(value, '', 'own') : this.value(value);
    const fields = path.filter((segment) => !/^(?:\d+|-)$/.test(segment));
    const closed = fields.find((field) => ['secret', 'staff', 'thirdParty'].includes(kindOf(field)));
    return this.value(value, closed ?? fields.at(-1));
  }

  key(key: string): string {
    return this.isOthersKey(key) ? this.withhold('OTHER_PERSON') : key.replace(TOKENS, ERASED_EARLIER);
  }

  /** What someone said or wrote. Only the passages about others go. */
  words(text: string): string {
    const plain = text.replace(ENCODED, () => this.withhold('UNSURE')).replace(TOKENS, ERASED_EARLIER);
    let [shown, copied] = ['', 0];
    for (const { start, end, cause } of this.passages.find(plain)) {
      shown += plain.slice(copied, start) + this.withhold(cause, plain.slice(start, end));
      copied = end;
    }
    return shown + plain.slice(copied);
  }

  /** A value that is about someone else, of which only the objects that are the person's are shown. */
  onlyOwn(value: Json, cause: WithheldAs): Json {
    const parts = this.ownObjectsIn(value).map((part) => this.object(part, '', 'own'));
    const mark = this.withhold(cause);
    return parts.length === 0 ? mark : [...parts, mark];
  }

  ownObjectsIn(value: Json, key: string = ''): JsonObject[] {
    const node = typeof value === 'string' ? parsedOrNot(value) : value;
    if (typeof node !== 'object' || node === null) return [];
    if (isJsonObject(node) && this.whose(node, key) === 'own') return [node];
    const isList = Array.isArray(node);
    return Object.entries(node).flatMap(([name, member]) => this.ownObjectsIn(member, isList ? '' : name));
  }

  /** Whether a text holds anything that would be withheld. */
  namesAnother(text: string): boolean {
    return this.passages.find(text).length > 0;
  }

  withhold(cause: WithheldAs, value?: string): string {
    this.withheld.note(cause, value);
    return WITHHELD;
  }

  private isOthersId(id: string): boolean {
    return !this.own.ids.has(id) && this.others.ids.has(id);
  }

  private isOthersKey(key: string): boolean {
    if (kindOf(key) !== 'plain' || this.own.hasForCertain(key)) return false;
    if (/^\d+$/.test(key)) return key.length > 3 && (this.isOthersId(key) || this.others.belongings.has(key));
    return this.namesAnother(key);
  }

  /** A product may be called Ruby Lamp, so each word must be a name. */
  private isOthersName(text: string): boolean {
    const words = text.toLowerCase().split(' ');
    return !this.own.has(text) && words.every((word) => this.others.names.has(word));
  }

  private object(object: JsonObject, field: string, owner: Owner): Json {
    if (owner === 'unsure') {
      for (const [name, member] of Object.entries(object))
        if (identifies(kindOf(name), member) && !this.own.has(member)) this.withheld.doubt(String(member));
    }
    if (owner === 'other' || owner === 'unsure')
      return this.onlyOwn(object, owner === 'other' ? 'OTHER_PERSON' : 'UNSURE');
    const shown: JsonObject = {};
    let hidden = 0;
    for (const [key, member] of Object.entries(object)) {
      if (
        this.isOthersKey(key) ||
        (/\d/.test(key) && isJsonObject(member) && this.whose(member, key) === 'other')
      ) {
        hidden++;
        this.withhold('OTHER_PERSON');
        continue;
      }
      const isListed = kindOf(field) === 'people' && owner !== 'own' && typeof member === 'object';
      setOwn(shown, key, isListed ? this.listed(member, key, field) : this.value(member, key));
    }
    return hidden === 0 ? shown : { ...shown, [WITHHELD]: hidden };
  }

  private list(list: Json[], field: string): Json {
    const isOfPeople = kindOf(field) === 'people';
    // A row of a table is about one person, and its cells have no names.
    if (list.every((cell) => typeof cell !== 'object' || cell === null) && field === ROW) {
      const isOthers = list.some(
        (cell) => typeof cell === 'string' && !this.own.has(cell) && this.namesAnother(cell),
      );
      if (isOthers) return this.withhold('OTHER_PERSON');
    }
    const shown = list.map((element) =>
      isOfPeople
        ? this.listed(element, '', field)
        : this.value(element, Array.isArray(element) ? ROW : field),
    );
    return shown.filter((element, index) => element !== WITHHELD || shown[index - 1] !== WITHHELD);
  }

  /** Among several people, a name is not enough: it may be a namesake's. */
  private listed(member: Json, key: string, field: string): Json {
    if (Array.isArray(member)) {
      const isOwnRow = member.some((cell) => isScalar(cell) && this.isOwnAlone(cell));
      return isOwnRow && key === '' ? this.list(member, ROW) : this.list(member, field);
    }
    if (isScalar(member)) return this.isOwnAlone(member) ? member : this.withhold('OTHER_PERSON');
    if (!isJsonObject(member)) return member;
    return this.whose(member, key) === 'own'
      ? this.object(member, '', 'own')
      : this.onlyOwn(member, 'OTHER_PERSON');
  }

  private isOwnAlone(value: string | number): boolean {
    return this.own.ids.has(String(value)) || this.own.isMark(value);
  }

  /** A tool's text may be JSON, a table or a form. What stands beside another person's detail is then theirs too. */
  private data(text: string, field: string): Json {
    const parsed = parsedOrNot(text);
    if (parsed !== undefined) return this.value(parsed, field);
    const lines = text.split('\n');
    const isTable = lines.length > 1 || kindOf(field) === 'people' || /[\t|;]|,\S.*,\S|<\/|=.*&/.test(text);
    if (
      !isTable ||
      (kindOf(field) !== 'people' && !this.passages.find(text).some(({ cause }) => cause !== 'STAFF'))
    )
      return this.words(text);
    const isOwn = (line: string): boolean =>
      !this.namesAnother(line) &&
      this.own.spellings.search(line).finds.some(({ start, end }) => this.own.isMark(line.slice(start, end)));
    const shown = lines.map((line) => (isOwn(line) ? this.words(line) : WITHHELD));
    return shown
      .filter((line, index) => line !== WITHHELD || shown[index - 1] !== WITHHELD)
      .map((line) => (line === WITHHELD ? this.withhold('OTHER_PERSON') : line))
      .join('\n');
  }
}
