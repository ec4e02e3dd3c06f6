// The manifest's JSON Schema, from the zod schemas that read it.
import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import { z } from 'zod';
import { manifestSchema } from '../concepts/manifest/manifest-format';
import { PACK_NAMES, packUse } from '../concepts/manifest/packs';
import { policyDocument } from '../gate/policy';
import { tiersSection } from '../gate/stages/tiers';
import { observerSection } from '../rules/policy/observer-rules';
import { writtenRule } from '../rules/policy/rule-syntax';
import { STEP_FORMS, TEST_LIMITS, testForm } from '../testing/format';
import { DESCRIPTIONS } from './descriptions';

/** In draft 7, which every editor reads. It checks the shape alone: expressions and names need `docket test`. */
export function manifestJsonSchema(): JsonObject {
  // These parts are read in a second step, so their own schemas take anything.
  const policy = policyDocument.extend({
    tiers: z.array(tiersSection.element.extend({ rule: writtenRule.optional() })).optional(),
    observer: observerSection.optional(),
  });
  const steps: z.ZodType = z.array(z.union([...Object.values(STEP_FORMS), z.lazy(() => steps)])).min(1);
  const tests = z.array(testForm.extend({ steps })).max(TEST_LIMITS.tests);
  const packs = z.array(packUse.extend({ use: z.enum(PACK_NAMES) })).nullish();
  const whole = manifestSchema.extend({ packs, policy: policy.optional(), tests: tests.nullish() });
  const schema = z.toJSONSchema(whole, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      // Validators outside JavaScript fail on a Unicode property.
      if (jsonSchema.pattern?.includes('\\p{')) delete jsonSchema.pattern;
    },
  }) as JsonObject;
  describeFields(schema, []);
  return { title: 'Docket manifest', ...schema };
}

/** `path` holds the names of the fields that lead here, without lists' indexes and maps' keys. */
function describeFields(schema: Json | undefined, path: string[]): void {
  if (!isJsonObject(schema)) return;
  const { properties, items, additionalProperties, anyOf } = schema;
  for (const inner of [items, additionalProperties, ...(Array.isArray(anyOf) ? anyOf : [])])
    describeFields(inner, path);
  for (const [name, field] of Object.entries(isJsonObject(properties) ? properties : {})) {
    const description = DESCRIPTIONS[[...path, name].join('.')];
    if (description !== undefined && isJsonObject(field)) field.description = description;
    describeFields(field, [...path, name]);
  }
}
