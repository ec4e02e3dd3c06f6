// What people searched for can name a person by what is too plain to be erased elsewhere, such as a first name.
import type { LedgerEvent, ReadFilter } from '@docket/events';
import { parsePointer, type Json, type JsonObject } from '@docket/json';
import type { Person } from './person';
import { ERASED } from './quotations';

const WORDS = ['search', 'text', 'reference'];
const PLACES = ['path', 'resource'];

export class ReadFilters {
  private readonly sessionIds = new Set<unknown>();

  constructor(private readonly person: Person) {}

  /** Call with each event that is the person's. A session can be asked for only after it began. */
  noteTheirs({ content }: LedgerEvent): void {
    if (content && 'session' in content && content.session !== undefined)
      this.sessionIds.add(content.session);
  }

  /** Each term that names the person goes whole. Who asked, when, and the other terms stay. */
  erase({ content }: LedgerEvent<'DataRead'>): JsonObject {
    const filters = (content?.filters ?? []).map((filter) => {
      const terms = Object.entries(filter.where).map(([name, value]): [string, Json] => [
        name,
        this.namesThem(filter, name, value) ? ERASED : value,
      ]);
      return { ...filter, where: Object.fromEntries(terms) };
    });
    return { filters };
  }

  private namesThem({ query }: ReadFilter, name: string, value: Json): boolean {
    if (typeof value !== 'string' || value === ERASED) return false;
    const { onBehalfOf, values } = this.person;
    const isId = (text: string): boolean =>
      onBehalfOf.has(text) || values.isRecordKey(text) || this.sessionIds.has(text);
    if (WORDS.includes(name))
      return (
        values.isTelling(value) ||
        [value, ...value.split(/[\s"':/,]+/)].some((term) => isId(term) || (term !== '' && values.has(term)))
      );
    if (PLACES.includes(name)) return (parsePointer(value.replace(/^[^/]*/, '')) ?? []).some(isId);
    return (name === 'onBehalfOf' || name === 'session' || query === 'session') && isId(value);
  }
}
