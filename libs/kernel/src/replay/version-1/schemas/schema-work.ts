// What a JSON Schema's keywords cost. A schema's time is its size times the value's, and neither limit bounds that.
import { isJsonObject, workOfKeys, type Json } from '@docket/json';
import { _, type Ajv2020 } from 'ajv/dist/2020';

/** A branch that fails builds an error, and the check goes on. */
const TRY_BRANCHES = new Set(['anyOf', 'oneOf', 'not', 'if']);
const STEPS_PER_FAILURE = 8;
const GO_THROUGH_ITEMS = new Set(['items', 'contains', 'unevaluatedItems']);
const GO_THROUGH_TEXT = new Set(['minLength', 'maxLength']);
const GO_THROUGH_KEYS = new Set([
  'additionalProperties',
  'patternProperties',
  'propertyNames',
  'unevaluatedProperties',
  'minProperties',
  'maxProperties',
]);

/** Makes the code of each of Ajv's keywords report its work before it does it. */
export function meterKeywords(ajv: Ajv2020, spend: (steps: number) => void): void {
  const costs: ((value: Json) => number)[] = [];
  Object.assign(ajv, { spendOn: (cost: number, value: Json) => spend(costs[cost]?.(value) ?? 0) });
  for (const [keyword, rule] of Object.entries(ajv.RULES.all)) {
    if (typeof rule !== 'object' || !('code' in rule.definition)) continue;
    const { code } = rule.definition;
    rule.definition.code = (context, type) => {
      const index = costs.push(costOf(keyword, context.schema as Json)) - 1;
      context.gen.code(_`self.spendOn(${index}, ${context.data})`);
      code(context, type);
    };
  }
}

function costOf(keyword: string, schema: Json): (value: Json) => number {
  const entries = typeof schema === 'object' && schema !== null ? Object.values(schema) : [];
  // Lists within it are those of `dependentRequired`.
  const own = (1 + entries.flat().length) * (TRY_BRANCHES.has(keyword) ? STEPS_PER_FAILURE : 1);
  if (GO_THROUGH_ITEMS.has(keyword)) return (value) => own + lengthOf(value);
  if (GO_THROUGH_TEXT.has(keyword)) return (value) => own + lengthOf(value) / 4;
  if (GO_THROUGH_KEYS.has(keyword)) {
    const perKey = keyword === 'patternProperties' ? own : 1;
    return (value) => own + (isJsonObject(value) ? workOfKeys(Object.keys(value).length) * perKey : 0);
  }
  if (keyword !== 'format') return () => own;
  // The expression behind `url` backtracks, and `regex` compiles its text.
  if (schema === 'url') return (value) => own + lengthOf(value) * (1 + lengthOf(value) / 32);
  return (value) => own + lengthOf(value) * (schema === 'regex' ? 16 : 1);
}

function lengthOf(value: Json): number {
  return typeof value === 'string' || Array.isArray(value) ? value.length : 0;
}
