// The keywords that hold other schemas, or refer to them.
import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import { z } from 'zod';
import { count, COUNT, keysIn, names, requiring } from './assertions';
import type { Check, Evaluated, Evaluation, Subschema } from './evaluation';
import { keyword, refuse, type Build, type Keyword, type Kind } from './keyword';
import { schemaPattern } from './pattern';

const anObject = z.custom<JsonObject>(isJsonObject);

/** In the order in which they run. The last two ask what all the others have evaluated. */
export const APPLICATORS: Record<string, Keyword> = {
  $defs: withNamed('$defs', 'any'),
  definitions: withNamed('definitions', 'any'),
  $ref: keyword('any', z.string(), 'a string', (reference, site) => following(site.refer(reference))),
  $dynamicRef: keyword('any', z.string(), 'a string', (reference, site) => {
    const [target, name = ''] = [site.refer(reference), reference.split('#')[1]];
    return following(({ scope, work }) => {
      const named = target();
      if (named.dynamicAnchors.get(name) !== named) return named;
      work.spend(scope.size);
      return [...scope].find((anchors) => anchors.has(name))?.get(name) ?? named;
    });
  }),

  allOf: withList('allOf', 'any', (all) => inTurn(all.map(applying))),
  anyOf: withList('anyOf', 'any', (branches) => (value, run, evaluated) => {
    const matches = (branch: Subschema): boolean => run.matches(branch, value, evaluated);
    const isMet = evaluated ? branches.filter(matches).length > 0 : branches.some(matches);
    return isMet ? undefined : 'must match a schema in anyOf';
  }),
  oneOf: withList('oneOf', 'any', (branches) => (value, run, evaluated) => {
    const met = branches.filter((branch) => run.matches(branch, value, evaluated));
    return met.length === 1 ? undefined : 'must match exactly one schema in oneOf';
  }),
  not: withOne('not', 'any', (schema) => (value, run) => {
    return run.matches(schema, value) ? 'must not match the schema in not' : undefined;
  }),
  if: withOne('if', 'any', (condition, site) => {
    const [then, otherwise] = ['then', 'else'].map((name) => (name in site.schema ? site.child(name) : null));
    return (value, run, evaluated) => {
      const branch = run.matches(condition, value, evaluated) ? then : otherwise;
      return branch ? run.apply(branch, value, evaluated) : undefined;
    };
  }),
  then: withOne('then', 'any'),
  else: withOne('else', 'any'),

  prefixItems: withList('prefixItems', 'array', (schemas) =>
    onItems((index) => schemas[index], schemas.length),
  ),
  items: withOne('items', 'array', (schema, { schema: { prefixItems } }) => {
    const first = Array.isArray(prefixItems) ? prefixItems.length : 0;
    return onItems((index) => (index < first ? undefined : schema));
  }),
  minContains: keyword('array', count, COUNT),
  maxContains: keyword('array', count, COUNT),
  contains: withOne('contains', 'array', (schema, { schema: { minContains = 1, maxContains } }) => {
    const [least, most] = [Number(minContains), Number(maxContains ?? Infinity)];
    const problem = `must contain at least ${least}${most < Infinity ? ` and at most ${most}` : ''} valid item(s)`;
    return (items, run, evaluated) => {
      let found = 0;
      for (const [index, item] of items.entries()) {
        if (found >= least && most === Infinity && !evaluated) break;
        if (!run.matches(schema, item)) continue;
        found++;
        evaluated?.add(index);
      }
      return found >= least && found <= most ? undefined : problem;
    };
  }),

  propertyNames: withOne('propertyNames', 'object', (schema) => (object, run) => {
    const bad = keysIn(object, run).find((key) => !run.matches(schema, key));
    return bad === undefined ? undefined : `must not have a property named ${quoted(bad, run)}`;
  }),
  additionalProperties: withOne('additionalProperties', 'object', (schema, site) => {
    const { properties, patternProperties, additionalProperties } = site.schema;
    const declared = new Set(Object.keys(properties ?? {}));
    const patterns = Object.keys(patternProperties ?? {}).map(schemaPattern);
    return onOtherMembers(
      additionalProperties !== false && schema,
      (key, { work }) => declared.has(key) || patterns.some((matches) => matches(key, work)),
    );
  }),
  properties: withNamed('properties', 'object', (schemas) => (object, run, evaluated) => {
    run.work.spend(schemas.length);
    for (const [key, schema] of schemas) {
      if (!Object.hasOwn(object, key)) continue;
      const problem = run.applyTo(key, schema, object[key] as Json);
      if (problem !== undefined) return problem;
      evaluated?.add(key);
    }
    return undefined;
  }),
  patternProperties: withNamed('patternProperties', 'object', (schemas) =>
    inTurn(
      schemas.map(([source, schema]) => {
        const matches = schemaPattern(source);
        return onOtherMembers(schema, (key, { work }) => !matches(key, work));
      }),
    ),
  ),
  dependentRequired: dependent('dependentRequired', names, 'lists of names'),
  dependentSchemas: dependent('dependentSchemas', z.union([anObject, z.boolean()]), 'schemas'),
  // Earlier drafts had this one for both.
  dependencies: dependent(
    'dependencies',
    z.union([names, anObject, z.boolean()]),
    'lists of names or schemas',
  ),

  unevaluatedItems: withOne('unevaluatedItems', 'array', (schema) =>
    onItems((index, evaluated) => (evaluated?.has(index) ? undefined : schema)),
  ),
  unevaluatedProperties: withOne('unevaluatedProperties', 'object', (schema, site) =>
    onOtherMembers(
      site.schema.unevaluatedProperties !== false && schema,
      (key, _, evaluated) => evaluated?.has(key) === true,
    ),
  ),
};

function withOne<K extends Kind>(name: string, on: K, build?: Build<K, Subschema>): Keyword {
  return keyword(on, z.union([anObject, z.boolean()]), 'one schema', (_, site) => {
    const schema = site.child(name);
    return build?.(schema, site);
  });
}

function withList<K extends Kind>(name: string, on: K, build: Build<K, Subschema[]>): Keyword {
  return keyword(on, z.array(z.unknown()).min(1), 'a list of at least one schema', (list, site) =>
    build(
      list.map((_, index) => site.child(name, index)),
      site,
    ),
  );
}

function withNamed<K extends Kind>(name: string, on: K, build?: Build<K, [string, Subschema][]>): Keyword {
  return keyword(on, anObject, 'an object of schemas', (object, site) => {
    const schemas = Object.keys(object).map((key): [string, Subschema] => [key, site.child(name, key)]);
    return build?.(schemas, site);
  });
}

/** References take expression steps too: forty schemas that each refer twice would run for hours. */
function following(target: (run: Evaluation) => Subschema): Check {
  return (value, run, evaluated) => {
    run.meter.charge(1);
    return run.apply(target(run), value, evaluated);
  };
}

function onItems(
  schemaAt: (index: number, evaluated?: Evaluated) => Subschema | undefined,
  end = Infinity,
): Check<Json[]> {
  return (items, run, evaluated) => {
    for (let index = 0; index < items.length && index < end; index++) {
      const schema = schemaAt(index, evaluated);
      if (!schema) run.work.spend(1);
      const problem = schema && run.applyTo(index, schema, items[index] as Json);
      if (problem !== undefined) return problem;
      if (schema) evaluated?.add(index);
    }
    return undefined;
  };
}

/** Holds each member that is not passed over to the schema. With `false` there may be none. */
function onOtherMembers(
  schema: Subschema | false,
  isPassedOver: (key: string, run: Evaluation, evaluated?: Evaluated) => boolean,
): Check<JsonObject> {
  return (object, run, evaluated) => {
    for (const key of keysIn(object, run)) {
      if (isPassedOver(key, run, evaluated)) continue;
      if (!schema) return `must not have the property ${quoted(key, run)}`;
      const problem = run.applyTo(key, schema, object[key] as Json);
      if (problem !== undefined) return problem;
      evaluated?.add(key);
    }
    return undefined;
  };
}

function quoted(key: string, { work }: Evaluation): string {
  work.spend(key.length / 8);
  return JSON.stringify(key);
}

function dependent(name: string, shape: z.ZodType, wanted: string): Keyword {
  return keyword('object', anObject, `an object of ${wanted}`, (demands, site) =>
    inTurn(
      Object.entries(demands).map(([key, demand]): Check<JsonObject> => {
        if (!shape.safeParse(demand).success) refuse(`must be an object of ${wanted}`);
        const check = Array.isArray(demand)
          ? requiring(demand as string[], ` when it has '${key}'`)
          : applying(site.child(name, key));
        return (object, run, evaluated) =>
          Object.hasOwn(object, key) ? check(object, run, evaluated) : undefined;
      }),
    ),
  );
}

function applying(schema: Subschema): Check {
  return (value, run, evaluated) => run.apply(schema, value, evaluated);
}

function inTurn<T>(checks: Check<T>[]): Check<T> {
  return (value, run, evaluated) => {
    run.work.spend(checks.length);
    for (const check of checks) {
      const problem = check(value, run, evaluated);
      if (problem !== undefined) return problem;
    }
    return undefined;
  };
}
