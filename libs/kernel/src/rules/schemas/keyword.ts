// How a keyword is declared.
import { Refusal } from '@docket/events';
import type { Json, JsonObject } from '@docket/json';
import type { z } from 'zod';
import type { Check, Subschema } from './evaluation';

interface Kinds {
  any: Json;
  number: number;
  string: string;
  array: Json[];
  object: JsonObject;
}
export type Kind = keyof Kinds;

/** The schema in which a keyword stands. */
export interface Site {
  schema: JsonObject;
  /** Compiles the schema at that place beneath this one. */
  child(...path: (string | number)[]): Subschema;
  /** The schema that a reference names. It is known once the whole document has been read. */
  refer(reference: string): () => Subschema;
}

export interface Keyword {
  /** Values of any other kind pass it. */
  on: Kind;
  compile(argument: Json, site: Site): Check | undefined;
}

export type Build<K extends Kind, T> = (argument: T, site: Site) => Check<Kinds[K]> | undefined;

/** `wanted` says in words what `shape` takes. Without `build`, the keyword checks nothing by itself. */
export function keyword<K extends Kind, T>(
  on: K,
  shape: z.ZodType<T>,
  wanted: string,
  build?: Build<K, T>,
): Keyword {
  return {
    on,
    compile(argument, site) {
      if (!shape.safeParse(argument).success) refuse(`must be ${wanted}`);
      // The argument itself, since zod's copy leaves out any `__proto__` key.
      const check = build?.(argument as T, site) as Check | undefined;
      if (on === 'any' || !check) return check;
      return (value, run, evaluated) => (kindOf(value) === on ? check(value, run, evaluated) : undefined);
    },
  };
}

export function kindOf(value: Json): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

export function refuse(problem: string): never {
  throw new Refusal('BAD_INPUT', problem);
}
