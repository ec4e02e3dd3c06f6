import { ALL, Gate } from './gate';

const numbers = (count: number) => Array.from({ length: count }, (_, n) => n);
const OUT_OF_WORK = expect.objectContaining({
  code: 'TOO_LARGE',
  message: expect.stringContaining('steps of work'),
});

/** With the server's default limits. */
function gateWith(tree: unknown) {
  const gate = new Gate();
  const limits = { treeBytes: 16 * 1024 * 1024, jsonDepth: 64, expressionSteps: 1_000_000 };
  gate.record('$server', 'LimitsChanged', { limits });
  gate.state.trees.delete('t');
  gate.record('admin', 'TreeCreated', { name: 't' }, { value: tree });
  return gate;
}

test('shifting a long array is refused, and changing it in place is not', () => {
  const gate = gateWith(numbers(1_500_000)).allow(ALL, '');
  const thereAndBack = Array(50).fill([
    ['add', '/0', 0],
    ['remove', '/0'],
  ]);
  expect(() => gate.patch(...thereAndBack.flat())).toThrow(OUT_OF_WORK);
  expect(gate.patch(['replace', '/0', 1], ['add', '/-', 0]).outcome).toBe('APPROVED');
});

test('many grants times many changes is refused, unless the same grants cover them all', () => {
  const [each, all] = [gateWith(numbers(30_000)), gateWith(numbers(30_000))];
  for (let count = 0; count < 100; count++) {
    each.allow(ALL, '/*');
    all.allow(ALL, '');
  }
  expect(() => each.patch(['remove', '/0'])).toThrow(OUT_OF_WORK);
  expect(all.patch(['remove', '/0']).outcome).toBe('APPROVED');
});

test('grants on other members of an object cost a wide patch nothing', () => {
  const gate = gateWith({ items: {} });
  gate.allow(ALL, '/items');
  for (let count = 0; count < 3000; count++) gate.allow('REPLACE', `/items/old${count}/status`);
  const items = Object.fromEntries(numbers(1000).map((count) => [`new${count}`, 1]));
  expect(gate.patch(['replace', '/items', items]).outcome).toBe('APPROVED');
});

test('among many changes, each kind and each rule still counts', () => {
  const lists = () => gateWith({ a: numbers(100), b: numbers(100) });
  const shiftBoth = [
    ['remove', '/a/0'],
    ['remove', '/b/0'],
  ];
  expect(
    lists()
      .allow('REPLACE', '')
      .patch(...shiftBoth).explanation,
  ).toContain('REMOVE');
  expect(
    lists()
      .allow(ALL, '')
      .deny('REPLACE', '/b/70')
      .patch(...shiftBoth).explanation,
  ).toContain('/b/70');
});

test('running out of work over a hidden value is recorded, so it tests no guess unseen', () => {
  const gate = gateWith(numbers(30_000));
  for (let count = 0; count < 100; count++) gate.allow('REPLACE REMOVE', '/*');
  expect(gate.patch(['remove', '/0'])).toMatchObject({
    outcome: 'ERROR',
    explanation: expect.stringContaining('steps of work'),
  });
});

test.each([
  ['many branches', { items: { anyOf: [...Array(200).fill({ type: 'string' }), true] } }, numbers(20_000)],
  ['uniqueItems over and over', { allOf: Array(100).fill({ uniqueItems: true }) }, numbers(20_000)],
  ['a pattern with a long count', { pattern: '[ab]*a[ab]{500}c' }, 'ab'.repeat(20_000)],
  ['a format that backtracks', { format: 'url' }, `http://${'a:'.repeat(20_000)}`],
])('a schema with %s runs out of work, which denies', (_, schema, value) => {
  const gate = gateWith({})
    .allow(ALL, '')
    .policy({ schemas: { '/x': schema } });
  expect(gate.patch(['add', '/x', value])).toMatchObject({ outcome: 'ERROR', schema: '/x' });
});

test('an expression pays for the copies that a count in its pattern makes', () => {
  const gate = gateWith({}).allow('CALL', 'tool:x', 'args.text.matches("[ab]*a[ab]{500}c")');
  expect(gate.call('x', { text: 'ab'.repeat(50_000) }).outcome).toBe('ERROR');
});
