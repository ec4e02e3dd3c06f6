import { reasonsOf } from '@docket/events';
import { UNMETERED } from '@docket/json';
import fc from 'fast-check';
import { StepMeter } from '../src/model/step-meter';
import { VERSION_1 } from '../src/replay/version-1';
import { compileSchema } from '../src/rules/schemas/json-schema';
import { schemaChanges } from '../src/rules/schemas/schema-changes';
import { ALL, Gate } from './gate';
import { OldGate } from './version-1';

const guarded = (schema: unknown) => new Gate().allow(ALL, '').policy({ schemas: { '/x': schema } });
const outcome = (schema: unknown, value: unknown) => guarded(schema).patch(['add', '/x', value]).outcome;
const passes = (compile: typeof compileSchema, schema: any) => {
  const check = compile(schema);
  return (value: any) => check(value, new StepMeter(1e6), UNMETERED) === undefined;
};

const DYNAMIC = { $defs: { a: { $dynamicAnchor: 'a', type: 'string' } }, items: { $dynamicRef: '#a' } };

describe('what version 1 let through is denied, and the upgrade says so', () => {
  test.each<[object, unknown, unknown]>([
    [{ multipleOf: 1000000 }, 1000001, 3000000],
    [{ multipleOf: 0.01 }, 0.010000001, 150000000.11],
    [{ multipleOf: 5 }, 1e-9, 0],
    [{ required: [''] }, {}, { '': 1 }],
    [DYNAMIC, [1], ['a']],
    [{ contains: { type: 'string' }, unevaluatedItems: false }, ['a', 1], ['a']],
    [{ items: { contains: { const: 1 } } }, [[1], []], [[1], [2, 1]]],
    [{ pattern: '^\\S+$' }, 'a\u00a0b', 'añb'],
    [{ pattern: '^[^\\s]+$' }, 'a\u2003b', 'a\u200bb'],
    [{ pattern: '^[\\S]+$' }, 'a\ufeffb', 'a😀b'],
    [{ pattern: '^.+$' }, 'a\rb', 'a\tb'],
    [{ not: { pattern: 'rm\\s' } }, 'rm\v-rf', 'rm-rf'],
    [{ patternProperties: { '^\\S+$': true }, additionalProperties: false }, { 'a\u3000': 1 }, { a: 1 }],
    [{ format: 'date-time' }, '2026-01-01\n10:00:00Z', '2026-01-01T10:00:00.5+01:00'],
    [{ format: 'time' }, '24:59:00+01:00', '23:59:60Z'],
    [{ format: 'iso-time' }, '24:59:00+01:00', '10:00:00'],
    [{ format: 'byte' }, 'not base64!\n', 'AAE='],
    [{ format: 'uuid' }, `urn:uuid:${'0'.repeat(8)}-0000-0000-0000-${'0'.repeat(12)}`, crypto.randomUUID()],
    [{ format: 'uri' }, 'http://example.com:abc/', 'https://[::1]:80/a?b#c'],
    [{ format: 'url' }, 'http://10.0.0.1/@example.com', 'https://example.com?q=1'],
    [{ format: 'email' }, `${'a'.repeat(65)}@example.com`, 'a.b+c@example.com'],
    [{ format: 'regex' }, '\\a', '(?<year>\\d{4})'],
    [
      { format: 'date-time', formatMinimum: '2026-01-01T00:00:00.0002Z' },
      '2026-01-01T00:00:00.0001Z',
      '2025-12-31T23:30:00-01:00',
    ],
  ])('%j denies %j', (schema, bad, good) => {
    expect([outcome(schema, bad), outcome(schema, good)]).toEqual(['SCHEMA', 'APPROVED']);
    expect(passes(VERSION_1.schemaCompiler(), schema)(bad)).toBe(true);
    expect(schemaChanges(schema as any)).not.toEqual([]);
  });

  test('a schema that means the same gets no notice', () => {
    const properties = { n: { type: 'number', maximum: 5 }, d: { format: 'date', pattern: '^[0-9.-]+$' } };
    expect(schemaChanges({ type: 'object', required: ['n'], properties })).toEqual([]);
  });
});

test('an old ledger replays as it was decided, and a keyword that is now refused is an ERROR where it applies', () => {
  const schemas = { '/n': { multipleOf: 1000000 }, '/s': { type: 'string', nullable: true } };
  const gate = new OldGate().allow(ALL, '').policy({ schemas });
  const outcomes = (n: number) =>
    [
      gate.patch(['add', '/n', n]),
      gate.patch(['add', '/s', String(n)]),
      gate.patch(['add', '/other', n]),
    ].map((each) => each.outcome);
  expect(outcomes(1000001)).toEqual(['APPROVED', 'APPROVED', 'APPROVED']);
  gate.upgrade();
  expect(outcomes(2000001)).toEqual(['SCHEMA', 'ERROR', 'APPROVED']);
  expect(gate.replay()).toMatchObject({ matched: 6, diverged: 0, divergedInputs: 0 });
});

test('a property that only a failed branch of anyOf names is unevaluated', () => {
  const branch = (name: string) => ({ properties: { [name]: { const: 1 } }, required: [name] });
  const schema = { anyOf: [branch('a'), branch('b')], unevaluatedProperties: false };
  const outcomes = [{ a: 1 }, { a: 1, b: 1 }, { a: 1, b: 2 }, { a: 1, constructor: 1 }].map((value) =>
    outcome(schema, value),
  );
  expect(outcomes).toEqual(['APPROVED', 'APPROVED', 'SCHEMA', 'SCHEMA']);
});

test('multipleOf is exact for any number of cents', () => {
  const isInCents = passes(compileSchema, { multipleOf: 0.01 });
  fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), fc.integer({ min: 0, max: 999 }), (whole, mills) => {
      return isInCents(Number(`${whole}.${String(mills).padStart(3, '0')}`)) === (mills % 10 === 0);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a number in a string does not slip past a bound that has no type, even under not', () => {
  const limited = { properties: { amount: { maximum: 100 } } };
  expect(guarded(limited).patch(['add', '/x', { amount: '9,000' }])).toMatchObject({
    outcome: 'ERROR',
    schema: '/x',
    explanation: expect.stringContaining('tree:t/x/amount is a number written as a string'),
  });
  expect(outcome({ not: { not: { minimum: 0 } } }, '-5')).toBe('ERROR');
  expect(outcome({ type: 'number', maximum: 100 }, '9000')).toBe('SCHEMA');
});

test('a denial names the place, and not a branch that was only tried', () => {
  const schema = {
    items: { anyOf: [{ properties: { a: false } }, true], properties: { 'b/c': { type: 'string' } } },
  };
  expect(guarded(schema).patch(['add', '/x', [{}, { a: 1, 'b/c': 1 }]]).explanation).toBe(
    'The schema for /x is not met: tree:t/x/1/b~1c must be string.',
  );
});

test.each<[unknown, string]>([
  [{ type: 'string', nullable: true }, 'nullable is from OpenAPI'],
  [{ contentSchema: { type: 'object' } }, 'contentSchema checks nothing'],
  [{ contentEncoding: 'base64' }, 'use format: byte'],
  [{ properties: { id: { readOnly: true } } }, 'readOnly stops no change'],
  [{ writeOnly: true }, 'writeOnly hides nothing'],
  [{ then: false }, 'then checks nothing without if'],
  [{ if: true }, 'if checks nothing without then or else'],
  [{ maxContains: 1 }, 'without contains'],
  [{ type: 'array', maxLength: 3 }, 'maxLength checks only strings'],
  [{ type: 'string', maximum: 3 }, 'maximum checks only numbers'],
  [{ type: 'string', format: 'int64' }, 'format "int64" checks only numbers'],
  [{ properties: { a: true, additionalProperties: false } }, 'put it beside properties'],
  [{ $defs: { unused: { maximun: 1 } } }, 'unknown keyword: "maximun" (at #/$defs/unused)'],
  [{ constructor: 1 }, 'unknown keyword'],
  [{ $recursiveRef: '#' }, 'use $dynamicRef'],
  [{ items: [true] }, 'items: must be one schema'],
  [{ exclusiveMinimum: true }, 'exclusiveMinimum: must be a number'],
  [{ properties: { a: 'string' } }, 'a schema must be an object, true or false (at #/properties/a)'],
  [{ $ref: '#/properties', properties: {} }, 'names no schema'],
  [{ $ref: '#/%' }, 'bad schema'],
  [{ $schema: 'http://json-schema.org/draft-07/schema#' }, '$schema: must be'],
  [{ format: 'password', formatMaximum: 'a' }, 'needs the format date or date-time'],
  [{ format: 'date', formatMaximum: '2026-2-1' }, 'must itself be a date'],
  [{ not: { pattern: '\bsudo\b' } }, 'holds a backspace'],
  [{ patternProperties: { '\bkey': false } }, 'holds a backspace'],
  [{ not: { pattern: '/^admin$/i' } }, 'without slashes'],
  [{ not: { pattern: '^admin$\n' } }, 'ends in a line break'],
  [{ not: { pattern: 'a{1, 3}' } }, 'would be taken as plain text'],
  [{ pattern: '[^]a]' }, 'differs between dialects'],
  [{ pattern: '(a)\\12' }, 'refers back to a group'],
  [{ pattern: '^(?!admin)' }, 'pattern: '],
  [{ pattern: '(?<!a)b' }, 'pattern: '],
])('%j is refused when it is saved', (schema, cause) => {
  expect(() => guarded(schema)).toThrow(
    expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(cause) }),
  );
});

test.each([
  ['(?i)^abc\\z', 'ABC', 'ABCD'],
  ['^(?s:a.)b.$', 'a\nbc', 'a\nb\n'],
  ['^((?s)a.).$', 'a\nb', 'ab\r'],
  ['^[[:alpha:].]+$', 'a.', 'a\r'],
  ['^\\Q.\\s\\E$', '.\\s', 'a '],
  ['^[^\u0000-\u001f]*$', 'a', 'a\b'],
  ['^[\\s-_]$', '-', 'A'],
])("RE2's own syntax still works in %j", (pattern, good, bad) => {
  expect([good, bad].map(passes(compileSchema, { pattern }))).toEqual([true, false]);
});

test('a pattern matches what it matches in ECMA-262', () => {
  const atom = fc.constantFrom(
    ...String.raw`a . \s \S \w \W \d \b \B ^ $ [\s\d] [^\s] [\S] [^\Sa] [.\b] \u00a0 \u{1F600} \ud83d\ude00 \cJ \0 \v \. \\s \p{Letter} \P{Script=Latin} (a|.) (?<n>\s) |`.split(
      ' ',
    ),
  );
  const piece = fc.tuple(atom, fc.constantFrom('', '', '*', '+?', '{2}')).map((parts) => parts.join(''));
  const text = fc.string({
    unit: fc.constantFrom(...'aé1. \\s\0\b\n\r\v\x85\xa0\u180e\u2028\ufeff😀'),
    maxLength: 4,
  });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 3 }), fc.array(text, { minLength: 8 }), (pieces, texts) => {
      const pattern = `^(?:${pieces.join('')})$`;
      let native: RegExp;
      try {
        native = new RegExp(pattern, 'u');
      } catch {
        return;
      }
      expect(texts.map(passes(compileSchema, { pattern }))).toEqual(texts.map((each) => native.test(each)));
    }),
    { seed: 1, numRuns: 600 },
  );
});

test.each(['uri', 'uri-template', 'json-pointer', 'byte', 'duration', 'email', 'time'])(
  'the format %s takes a text of megabytes without running out of stack',
  (format) => {
    const isValid = passes(compileSchema, { format });
    const texts = ['', 'a://', '/', 'P', '10:00:00.'].map((start) => `${start}${'1'.repeat(1_000_000)}\0~`);
    expect(texts.map(isValid)).not.toContain(true);
  },
);

describe("a schema's message", () => {
  const message = 'An amount is at most 5.';
  const denialOf = (value: unknown) => {
    const gate = guarded({ message, properties: { amount: { maximum: 5 }, message: { type: 'string' } } });
    gate.patch(['add', '/x', value]);
    return gate.events.findLast(({ type }) => type === 'ProposalDecided');
  };

  test('is what the proposer is told, while operators also learn what was wrong', () => {
    const denial = denialOf({ amount: 6 });
    expect(denial.content.explanation).toBe(message);
    expect(denial.content.detail).toMatch(/is not met: .*amount .* An amount is at most 5/);
    expect(reasonsOf(denial, 'full')).toEqual([{ stage: 'SCHEMAS', rule: '/x', path: '/x/amount', message }]);
  });

  test('is not given where the schema could not tell', () => {
    const denial = denialOf({ amount: '6' });
    expect(denial.data.code).toBe('ERROR');
    expect(JSON.stringify(denial)).not.toContain(message);
  });

  test.each([
    [{ items: { message } }, 'only from the top of a schema'],
    [{ message: ' ' }, '1 to 2,000 characters'],
    [{ message: 5 }, '1 to 2,000 characters'],
  ])('is refused in %j', (schema, cause) => expect(() => guarded(schema)).toThrow(cause));
});
