// What a card's rules read of one action, whether it is a call at the gate or a run that a trace tells of.
import { isJsonObject, nodeAt, type Json, type JsonObject } from '@docket/json';
import { StepMeter } from '../../model/step-meter';
import { isAscii } from '../expressions/unicode';
import { foldName } from '../resources/names';

/** A careless card may spell out where a parameter lies. */
const PARAMETERS_PREFIX = /^(action\.parameters|parameters|params|arguments|args)\./;
const CHARACTERS_PER_STEP = 64;
const STEPS_PER_MEMBER = 1 / 4;
const MAX_PARSED_DEPTH = 64;
const OPENS_JSON = /^\s{0,64}(?:\[\s{0,64})?\{/;

export interface Action {
  /** `execute` for a call. */
  type: string;
  /** A trace may name several actions at once. */
  names: string[];
  parameters: JsonObject;
  /** The other places in which a trace gives fields. */
  context?: (Json | undefined)[];
}

export interface Found {
  /** Without nulls. */
  values: Json[];
  /** Whether its path ran into something that has no members, such as JSON in a string. */
  isBlocked: boolean;
}

/** Its methods throw a RangeError once the steps have run out. */
export class ActionFacts {
  private readonly meter: StepMeter;
  private readonly keys = new Map<string, string>();
  private readonly texts = new Map<string, string>();
  private readonly found = new Map<string, Found>();
  private readonly decoded = new Map<string, Json>();
  private members: Map<string, Json[]> | undefined;

  constructor(
    readonly action: Action,
    steps: number,
  ) {
    this.meter = new StepMeter(steps);
  }

  /** A field in any spelling and at any depth of the parameters, so that a harmless value cannot hide another. */
  find(field: string): Found {
    const found = this.found.get(field) ?? this.seek(field.replace(PARAMETERS_PREFIX, ''));
    this.found.set(field, found);
    return found;
  }

  /** Whether nothing stands at exactly that place. */
  lacks(field: string): boolean {
    const { parameters, context = [] } = this.action;
    return valuesAt([parameters, ...context], field.replace(PARAMETERS_PREFIX, '')).length === 0;
  }

  /** One form for `purchase_value`, `purchaseValue` and `Purchase-Value`. */
  keyOf(name: string): string {
    this.meter.charge(STEPS_PER_MEMBER);
    const key = this.keys.get(name) ?? this.folded(name).replace(/[-_ ]/g, '');
    this.keys.set(name, key);
    return key;
  }

  /** One form for a text in any letter case and Unicode form. */
  folded(text: string): string {
    let folded = this.texts.get(text);
    if (folded === undefined) {
      const isPlain = isAscii(text);
      this.meter.charge(text.length / (isPlain ? CHARACTERS_PER_STEP : 2));
      // In pieces, and between bars, since a name is short and has no space around it.
      folded = isPlain
        ? text.toLowerCase()
        : text.replace(/[^]{1,1000}/gu, (piece) => foldName(`|${piece}|`).slice(1, -1));
      this.texts.set(text, folded);
    }
    return folded;
  }

  /** Pays for looking at a value once. */
  visit(value: Json): void {
    this.meter.charge(1 + (typeof value === 'string' ? value.length / CHARACTERS_PER_STEP : 0));
  }

  /** A model may send an object as JSON in a string, which many tools then read as that object. */
  unwrapped(value: Json): Json {
    if (typeof value !== 'string' || !OPENS_JSON.test(value)) return value;
    if (!this.decoded.has(value)) {
      this.visit(value);
      this.decoded.set(value, withJsonParsed(value, 0));
    }
    return this.decoded.get(value) ?? value;
  }

  /** The values themselves, with each list among them replaced by its items. */
  itemsOf(values: Json[]): Json[] {
    this.meter.charge(STEPS_PER_MEMBER * values.length);
    return values.flatMap((value) => (Array.isArray(value) ? this.itemsOf(value) : (value ?? [])));
  }

  private seek(field: string): Found {
    const [first = '', ...rest] = field.split('.');
    let values = this.named(first);
    let isBlocked = false;
    const step = (parent: Json, key: string): Json[] => {
      this.meter.charge(STEPS_PER_MEMBER);
      if (key === 'length' && (typeof parent === 'string' || Array.isArray(parent))) return [parent.length];
      if (Array.isArray(parent))
        return /^\d+$/.test(key) ? [parent[Number(key)] ?? null] : parent.flatMap((item) => step(item, key));
      if (isJsonObject(parent))
        return Object.entries(parent)
          .filter(([name]) => this.keyOf(name) === key)
          .map(([, value]) => value);
      isBlocked ||= parent !== null;
      return [];
    };
    for (const key of rest.map((segment) => this.keyOf(segment)))
      values = values.flatMap((parent) => step(parent, key));
    const dotted = rest.length > 0 ? this.named(field) : [];
    const all = [...values, ...dotted, ...valuesAt(this.action.context ?? [], field)];
    return { values: all.filter((value) => value !== null), isBlocked };
  }

  private named(name: string): Json[] {
    this.members ??= this.index(this.action.parameters, new Map());
    return this.members.get(this.keyOf(name)) ?? [];
  }

  private index(given: Json, members: Map<string, Json[]>): Map<string, Json[]> {
    const value = this.unwrapped(given);
    if (Array.isArray(value)) for (const item of value) this.index(item, members);
    if (!isJsonObject(value)) return members;
    for (const [name, member] of Object.entries(value)) {
      const key = this.keyOf(name);
      const alike = members.get(key) ?? [];
      members.set(key, alike);
      alike.push(member);
      this.index(member, members);
    }
    return members;
  }
}

function withJsonParsed(value: Json, depth: number): Json {
  if (depth > MAX_PARSED_DEPTH) throw new RangeError('nested too deeply');
  const inner = (part: Json): Json => withJsonParsed(part, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inner(member)]));
  if (typeof value !== 'string' || !OPENS_JSON.test(value)) return value;
  try {
    return inner(JSON.parse(value) as Json);
  } catch (error) {
    if ((error as Error).name === 'SyntaxError') return value;
    throw error;
  }
}

export function valuesAt(places: (Json | undefined)[], field: string): Json[] {
  return places.map((place) => nodeAt(place, field.split('.')) ?? null).filter((value) => value !== null);
}
