import { UnsafeNumber } from '@docket/json';
import { ALL, Gate, LIMITS } from './gate';

const PAID_IS_FINAL = {
  name: 'paid-is-final',
  at: '/i/*',
  expr: 'before == null || before.status != "paid"',
};
const books = () =>
  new Gate({ i: { 1: { status: 'paid' }, 2: { status: 'open' } }, locked: 0 })
    .allow(ALL, '')
    .deny('REPLACE', '/locked')
    .policy({ schemas: { '/i/*': { type: 'object', required: ['status'] } }, invariants: [PAID_IS_FINAL] });

test('the first failing stage gives the code, and a denial changes nothing', () => {
  const gate = books();
  const before = JSON.stringify(gate.tree);
  const faults: [string, object][] = [
    ['MALFORMED', { op: 'frob', path: '' }],
    ['FORBIDDEN', { op: 'replace', path: '/locked', value: 1 }],
    ['SCHEMA', { op: 'add', path: '/i/3', value: {} }],
    ['INVARIANT', { op: 'replace', path: '/i/1/status', value: 'open' }],
  ];
  const outcome = (from: number, baseVersion?: number) =>
    gate.propose({
      tree: 't',
      baseVersion,
      patch: faults
        .slice(from)
        .map(([, operation]) => operation)
        .reverse(),
    }).outcome;
  expect(faults.map((_, from) => outcome(from))).toEqual(faults.map(([code]) => code));
  expect([outcome(1, 0), outcome(2, 0)]).toEqual(['FORBIDDEN', 'CONFLICT']);
  gate.order('SUSPEND', 'agent');
  expect(outcome(0)).toBe('SUSPENDED');
  expect(JSON.stringify(gate.tree)).toBe(before);
});

test.each([
  ['nothing', {}],
  ['a tree and a tool', { tree: 't', patch: [], tool: 'x' }],
  ['a patch with no tree', { patch: [] }],
  ['a tree with no patch', { tree: 't' }],
  ['a patch as text', { tree: 't', patch: '[]' }],
  ['a path that is no pointer', { tree: 't', patch: [{ op: 'remove', path: 'a' }] }],
  ['no value', { tree: 't', patch: [{ op: 'add', path: '/a' }] }],
  ['a move into itself', { tree: 't', patch: [{ op: 'move', from: '/i', path: '/i/x' }] }],
  ['arguments that are no object', { tool: 'x', args: [1] }],
  ['an empty tool name', { tool: '' }],
  ['a NUL in a tool name', { tool: 'a\0' }],
  ['a slash in a tree name', { tree: 't/i', patch: [] }],
])('%s is MALFORMED', (_, request) => {
  expect(books().propose(request)).toMatchObject({ outcome: 'MALFORMED', explanation: expect.any(String) });
});

test('a large integer is refused by name and recorded digit for digit', () => {
  const gate = new Gate().allow('CALL', 'tool:*');
  const { outcome, explanation } = gate.call('pay', { account: new UnsafeNumber('9007199254740993') });
  expect([outcome, explanation]).toEqual([
    'MALFORMED',
    expect.stringContaining('9007199254740993 at args/account'),
  ]);
  expect(gate.events.at(-2).content.args).toEqual({ account: '9007199254740993' });
});

test('a version is the position of the last decision that changed the tree', () => {
  const gate = books();
  const version = () => gate.state.trees.get('t')!.version;
  expect(gate.patch(['test', '/locked', 0], ['replace', '/i/2/status', 'open']).outcome).toBe('APPROVED');
  expect(version()).toBe(4);
  expect(
    gate.propose({ tree: 't', baseVersion: 4, patch: [{ op: 'add', path: '/x', value: 1 }] }).outcome,
  ).toBe('APPROVED');
  expect(version()).toBe(gate.events.at(-1).position);
  expect(gate.patch(['test', '/x', 2]).outcome).toBe('CONFLICT');
});

describe('schemas and invariants run on each matching node that changed', () => {
  test.each([
    ['on it', ['replace', '/i/1', { status: 'open' }]],
    ['beneath it', ['add', '/i/1/note', 'x']],
    ['above it', ['replace', '/i', { 1: { status: 'open' }, 2: { status: 'open' } }]],
    ['removing it', ['remove', '/i/1']],
    ['removing its parent', ['remove', '/i']],
    ['moving it', ['move', '/i/1', '/elsewhere']],
  ])('an operation %s', (_, operation) => {
    expect(books().patch(operation)).toMatchObject({
      outcome: 'INVARIANT',
      invariant: 'paid-is-final',
      policyVersion: 7,
    });
  });

  test('not on an unchanged sibling, and no schema on a removed node', () => {
    expect(books().patch(['replace', '/i', { 1: { status: 'paid' } }]).outcome).toBe('APPROVED');
  });

  test('on the end result, not on the steps to it', () => {
    expect(books().patch(['add', '/i/3', {}], ['add', '/i/3/status', 'open']).outcome).toBe('APPROVED');
  });
});

describe('a schema', () => {
  const outcome = (schema: object, value: unknown) =>
    new Gate()
      .allow(ALL, '')
      .policy({ schemas: { '/x': schema } })
      .patch(['add', '/x', value]).outcome;

  test.each([
    [{ required: ['constructor'] }, {}, 'SCHEMA'],
    [
      { uniqueItems: true },
      [
        { constructor: {}, a: 1 },
        { a: 1, constructor: {} },
      ],
      'SCHEMA',
    ],
    [{ enum: [{ valueOf: 1 }] }, { valueOf: 1 }, 'APPROVED'],
    [{ const: 1 }, '1', 'SCHEMA'],
    [{ additionalProperties: false }, JSON.parse('{"__proto__":1}'), 'SCHEMA'],
    [{ multipleOf: 0.01 }, 19.99, 'APPROVED'],
    [{ format: 'date' }, '2026-02-30', 'SCHEMA'],
    [{ pattern: '^(a+)+$' }, `${'a'.repeat(5000)}!`, 'SCHEMA'],
    [{ properties: { a: { pattern: '^a' }, b: { pattern: '^b' } } }, { a: 'a', b: 'a' }, 'SCHEMA'],
    [{ type: 'array', items: { $ref: '#' } }, [[], [[]]], 'APPROVED'],
    [{ type: 'array', items: { $ref: '#' } }, [[], [[1]]], 'SCHEMA'],
    [{ $id: 'urn:test:list', type: 'array', items: { $ref: 'urn:test:list' } }, [[1]], 'SCHEMA'],
    [{ $defs: { list: { items: { $ref: '#' } } }, type: 'array', $ref: '#/$defs/list' }, [[1]], 'SCHEMA'],
    [{ $dynamicAnchor: 'list', type: 'array', items: { $dynamicRef: '#list' } }, [[1]], 'SCHEMA'],
    [{ $ref: '#' }, 1, 'ERROR'],
  ])('%j', (schema, value, expected) => {
    expect(outcome(schema, value)).toBe(expected);
  });

  test.each([{}, { $id: 'urn:test:same' }])('means itself by #, beside another with %j', (name) => {
    const nesting = (type: string) => ({ ...name, type: [type, 'array'], items: { $ref: '#' } });
    const gate = new Gate()
      .allow(ALL, '')
      .policy({ schemas: { '/s': nesting('string'), '/n': nesting('number') } });
    expect(gate.patch(['add', '/s', [['a']]], ['add', '/n', [[1]]]).outcome).toBe('APPROVED');
    expect(gate.patch(['add', '/n', [['a']]]).outcome).toBe('SCHEMA');
  });
});

test.each([
  [{ tree: {} }, 'tree: unknown field'],
  [{ trees: { t: { invariant: [] } } }, 'trees.t.invariant: unknown field'],
  [{ trees: { tt: {} } }, 'trees.tt: there is no such tree'],
  [
    { trees: { t: { schemas: { '/a': { requierd: [] } } } } },
    'trees.t.schemas["/a"]: bad schema: unknown keyword: "requierd"',
  ],
  [{ trees: { t: { schemas: { '/a': { $ref: 'https://example.com/s' } } } } }, 'bad schema'],
  [{ trees: { t: { schemas: { '/a': { $async: true } } } } }, 'bad schema'],
  [{ trees: { t: { schemas: { a: {} } } } }, 'JSON Pointer'],
  [
    { trees: { t: { invariants: [{ ...PAID_IS_FINAL, expr: 'befor == null' }] } } },
    'trees.t.invariants[0].expr: bad expression',
  ],
  [{ trees: { t: { invariants: [{ name: 'n', at: '' }] } } }, 'trees.t.invariants[0].expr: is missing'],
  [{ trees: { t: { invariants: [PAID_IS_FINAL, PAID_IS_FINAL] } } }, 'used twice'],
  [{ tiers: {} }, 'tiers: Invalid input'],
  [[], 'must be a JSON object'],
])('the policy %j is refused', (document, cause) => {
  expect(() => new Gate().record('admin', 'PolicySet', { document }, { reason: 'test' })).toThrow(cause);
});

describe('limits are refusals, and leave no event', () => {
  const gate = new Gate({ a: ['x'.repeat(1000)] }).allow(ALL, '');
  const nested = (depth: number): any => (depth === 0 ? 0 : [nested(depth - 1)]);

  test.each([
    [
      'a tree that doubles, even if it then shrinks',
      [...Array(8).fill(['copy', '/a', '/a/-']), ['remove', '/a']],
      'tree size limit',
    ],
    [
      'copying and removing without end',
      Array(45)
        .fill([
          ['copy', '/a', '/b'],
          ['remove', '/b'],
        ])
        .flat(),
      'Split it',
    ],
    ['a tree nested too deep', [['add', '/a/-', nested(LIMITS.jsonDepth - 1)]], 'depth limit'],
    ['too many operations', Array(101).fill(['test', '/a', 0]), '101 operations'],
  ])('%s', (_, operations, cause) => {
    const { size } = gate.state;
    expect(() => gate.patch(...operations)).toThrow(
      expect.objectContaining({ code: 'TOO_LARGE', message: expect.stringContaining(cause) }),
    );
    expect(gate.state.size).toBe(size);
  });
});
