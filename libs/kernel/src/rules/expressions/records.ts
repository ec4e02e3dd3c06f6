// Values with fixed fields, such as a command or a path. The linter knows the fields, and each is worked out when read.
import { celList, celMap, type CelInput, type CelMap, type CelValue } from '@bufbuild/cel';
import { charge } from './metering';
import { activeReading } from './reading';

export interface Field<T> {
  /** A CEL type, a record's name, or `list<…>` of either. */
  kind: string;
  read(value: T, record: RecordView<T>): CelInput;
  /** Whether the text leaves it open. To read it is then an error, except in `asWritten`. */
  isOpaque?(value: T): boolean;
}

export interface RecordType<T> {
  name: string;
  fields: Record<string, Field<T>>;
}

type RecordMap = CelMap & { record?: RecordView<unknown> };

export const OPAQUE = 'reads something that cannot be known from the text';

export function recordOf<T>(type: RecordType<T>, value: T, isAsWritten = false): CelMap {
  const record = new RecordView(type, value, isAsWritten);
  const map: RecordMap = celMap(record as unknown as Map<string, CelInput>);
  map.record = record;
  return map;
}

export function viewOf<T>(type: RecordType<T>, value: CelValue): RecordView<T> {
  const record = (value as RecordMap | null)?.record;
  if (record?.type !== type) throw new Error(`that is no ${type.name}`);
  return record as RecordView<T>;
}

export function listOfTexts(texts: readonly string[]): CelInput {
  charge(texts.length / 4);
  return celList(texts);
}

/** As much of a Map as the library uses. */
export class RecordView<T> {
  constructor(
    readonly type: RecordType<T>,
    readonly value: T,
    readonly isAsWritten: boolean,
  ) {}

  get size(): number {
    return this.known().length;
  }

  get(key: unknown): CelInput | undefined {
    const { fields } = this.type;
    const field = typeof key === 'string' && Object.hasOwn(fields, key) ? fields[key] : undefined;
    if (!field) return undefined;
    if (this.isAsWritten || !field.isOpaque?.(this.value)) return field.read(this.value, this);
    // The library makes an ordinary error of a missing field, which `c.opaque || …` can make up for.
    activeReading().explain(`field not found: ${key as string}`, OPAQUE);
    return undefined;
  }

  list<Item>(type: RecordType<Item>, items: readonly Item[]): CelInput {
    charge(items.length);
    return celList(items.map((item) => recordOf(type, item, this.isAsWritten)));
  }

  keys(): MapIterator<string> {
    return this.known()
      .map(([name]) => name)
      .values();
  }

  entries(): MapIterator<[string, CelInput]> {
    return this.known()
      .map(([name, field]): [string, CelInput] => [name, field.read(this.value, this)])
      .values();
  }

  /** Without `asWritten`, which would never end. */
  private known(): [string, Field<T>][] {
    return Object.entries(this.type.fields).filter(
      ([name, field]) => name !== 'asWritten' && (this.isAsWritten || !field.isOpaque?.(this.value)),
    );
  }
}
