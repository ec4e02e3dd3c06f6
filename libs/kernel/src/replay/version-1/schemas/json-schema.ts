// Version 1 checked schemas with Ajv, whose version must therefore stay as it is.
import { Refusal } from '@docket/events';
import { canonicalJson, isJsonObject, measure, type Json, type WorkMeter } from '@docket/json';
import { Ajv2020, type AnySchema, type ErrorObject, type KeywordDefinition } from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import type { SchemaCheck } from '../../../model/checks';
import type { StepMeter } from '../../../model/step-meter';
import { parsesAsRegex } from '../../../rules/schemas/formats';
import { compilePattern } from '../expressions/patterns';
import { meterKeywords } from './schema-work';

type Spend = (steps: number) => void;

/** Writing canonical text takes this many times as long as going through the value. */
const CANONICAL_COST = 6;
/** Where flags on a group, or one name for two groups, could stand. */
const NEWER_SYNTAX = /\(\?[-ims<]/;

function linearRegExp(
  spend: Spend,
): ((source: string) => { test(text: string): boolean }) & { code: string } {
  const compile = (source: string): { test(text: string): boolean; toString(): string } => {
    const pattern = compilePattern(source);
    return {
      test(text) {
        spend((text.length + 1) * pattern.stepsPerCharacter);
        return pattern.test(text);
      },
      // Ajv tells patterns apart by this.
      toString: () => source,
    };
  };
  return Object.assign(compile, { code: 'RE2' });
}

/** Ajv's own comparisons trip on keys such as `constructor`, and its uniqueItems takes quadratic time. */
function comparingKeywords(spend: Spend): (KeywordDefinition & { keyword: string })[] {
  const textOf = (value: Json): string => {
    const { steps, bytes } = measure(value);
    spend(CANONICAL_COST * steps + bytes / 8);
    return canonicalJson(value);
  };
  const isOneOf = (allowed: Json[]): ((value: Json) => boolean) => {
    const texts = new Set(allowed.map(canonicalJson));
    return (value) => texts.has(textOf(value));
  };
  return [
    {
      keyword: 'uniqueItems',
      type: 'array',
      schemaType: 'boolean',
      error: { message: 'must not have duplicate items' },
      errors: false,
      validate(isOn: boolean, items: Json[]) {
        if (!isOn) return true;
        spend(CANONICAL_COST * items.length);
        return new Set(items.map(textOf)).size === items.length;
      },
    },
    {
      keyword: 'const',
      error: { message: ({ schema }) => `must be ${JSON.stringify(schema)}` },
      errors: false,
      compile: (allowed: Json) => isOneOf([allowed]),
    },
    {
      keyword: 'enum',
      schemaType: 'array',
      error: { message: ({ schema }) => `must be one of ${JSON.stringify(schema)}` },
      errors: false,
      compile: isOneOf,
    },
  ];
}

/** A compiler for the JSON Schemas (draft 2020-12) of one policy. Unknown keywords are refused. */
export function schemaCompiler(): (schema: Json) => SchemaCheck {
  let charged: { meter: StepMeter; work: WorkMeter } | undefined;
  const spend: Spend = (steps) => charged?.work.spend(steps);
  const ajv = new Ajv2020({
    strictTypes: false,
    strictTuples: false,
    ownProperties: true,
    // So that 19.99 is a multiple of 0.01.
    multipleOfPrecision: 6,
    code: { regExp: linearRegExp(spend), process: withSteps },
    logger: false,
  });
  Object.assign(ajv, { step: () => charged?.meter.charge(1) });
  addFormats(ajv);
  // The library asks Node, and later ones know more syntax than Node 20.
  const isRegex = addFormats.get('regex') as (text: string) => boolean;
  ajv.addFormat(
    'regex',
    (text: string) => isRegex(text) && (!NEWER_SYNTAX.test(text) || parsesAsRegex(text, false)),
  );
  meterKeywords(ajv, spend);
  for (const definition of comparingKeywords(spend))
    ajv.removeKeyword(definition.keyword).addKeyword(definition);

  return (schema) => {
    try {
      refuseUnenforceable(schema);
      const validate = ajv.compile(schema as AnySchema);
      return (value, meter, work) => {
        charged = { meter, work };
        return validate(value) === true ? undefined : describe(validate.errors?.at(-1));
      };
    } catch (error) {
      throw new Refusal('BAD_INPUT', `bad schema: ${(error as Error).message.replace('strict mode: ', '')}`);
    } finally {
      // While it is known to Ajv, a schema can refer to itself. No other may, or clash with its `$id`.
      ajv.removeSchema();
    }
  };
}

/** Ajv makes a function of each schema that refers to others. Forty that each refer twice would run for hours. */
function withSteps(code: string): string {
  return code.replace(/return function \w+\([^)]*\)\{/, '$&self.step();');
}

/** Ajv would accept these and then not check them. */
function refuseUnenforceable(schema: Json): void {
  if (typeof schema !== 'object' || schema === null) return;
  const key = ['__proto__', '$async'].find((name) => isJsonObject(schema) && Object.hasOwn(schema, name));
  if (key) throw new Error(`a schema cannot have the key ${key}; use an invariant`);
  Object.values(schema).forEach(refuseUnenforceable);
}

function describe(error: ErrorObject | undefined): { at: string; message: string } {
  const extra: unknown = error?.params.additionalProperty ?? error?.params.unevaluatedProperty;
  const message =
    extra === undefined ? error?.message : `must not have the property ${JSON.stringify(extra)}`;
  return { at: error?.instancePath ?? '', message: message ?? 'is not valid' };
}
