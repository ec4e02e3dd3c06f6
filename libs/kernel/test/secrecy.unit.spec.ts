import { ALL, Gate } from './gate';

const guarded = () =>
  new Gate({ open: { n: 1 }, vault: { hiddenKey: 'hiddenValue' } }).allow(ALL, '').deny(ALL, '/vault');

describe('reads', () => {
  test('leave out what is denied', () => {
    const gate = guarded();
    expect([gate.read(), gate.read('vault'), gate.read('vault', 'hiddenKey')]).toEqual([
      { open: { n: 1 } },
      undefined,
      undefined,
    ]);
  });

  test('show only the way to what is granted', () => {
    const gate = new Gate({ v: { a: { name: 'A', iban: 1 }, b: { iban: 2 } }, other: 1 }).allow(
      'READ',
      '/v/*/name',
    );
    expect(gate.read()).toEqual({ v: { a: { name: 'A' } } });
  });

  test('keep the indices of an array, and hide where a condition fails', () => {
    const gate = new Gate([{ owner: 'x' }, { owner: 'me' }, {}]).allow('READ', '/*', 'before.owner == "me"');
    expect(gate.read()).toEqual([null, { owner: 'me' }]);
  });
});

describe('a patch cannot find out what is hidden', () => {
  test.each([
    ['test', ['test', '/vault/hiddenKey', 'hiddenValue']],
    ['test of an ancestor', ['test', '', {}]],
    ['copy', ['copy', '/vault', '/open/x']],
    ['move', ['move', '/vault/hiddenKey', '/open/x']],
  ])('by %s', (_, operation) => {
    expect(guarded().patch(operation).outcome).toBe('FORBIDDEN');
  });

  test('by overwriting it with a guess', () => {
    for (const operations of [
      (guess: string) => [['replace', '/vault/hiddenKey', guess]],
      (guess: string) => [['replace', '', { open: { n: 1 }, vault: { hiddenKey: guess } }]],
      (guess: string) => [
        ['remove', '/vault'],
        ['add', '/vault', { hiddenKey: guess }],
      ],
    ]) {
      const [right, wrong] = ['hiddenValue', 'other'].map((guess) => guarded().patch(...operations(guess)));
      expect(right.outcome).toBe('FORBIDDEN');
      expect(right.explanation).toBe(wrong.explanation);
    }
  });

  test.each(['add', 'replace', 'remove', 'test'])('by whether %s finds a key', (op) => {
    const [present, absent] = ['hiddenKey', 'otherKey'].map((key) =>
      guarded()
        .patch([op, `/vault/${key}`, 1])
        .explanation.replace(key, ''),
    );
    expect(present).toBe(absent);
  });

  test('by making a condition true for a moment', () => {
    const gate = new Gate({ items: { x: { owner: 'other', secret: 7 } }, mine: {} })
      .allow('READ', '/items/*', 'before.owner == "me"')
      .allow('REPLACE', '/items/*/owner')
      .allow(ALL, '/mine');
    const decision = gate.patch(
      ['replace', '/items/x/owner', 'me'],
      ['copy', '/items/x/secret', '/mine/s'],
      ['replace', '/items/x/owner', 'other'],
    );
    expect(decision.outcome).toBe('FORBIDDEN');
  });

  test('by shifting it to a readable index and back', () => {
    const gate = new Gate({ list: ['open', 'secret', 'open'], mine: {} }).allow(ALL, '').deny(ALL, '/list/1');
    expect(
      gate.patch(['add', '/list/0', 0], ['copy', '/list/2', '/mine/s'], ['remove', '/list/0']).outcome,
    ).toBe('FORBIDDEN');
  });
});

describe('an explanation holds nothing hidden, and its detail holds all', () => {
  const blind = () => new Gate({ vault: { hiddenKey: 'hiddenValue' } }).allow('ADD REPLACE', '/vault');

  test.each([
    ['a removed key', () => blind().patch(['replace', '/vault', {}]), 'FORBIDDEN'],
    [
      'a schema',
      () =>
        blind()
          .policy({ schemas: { '/vault': { additionalProperties: { type: 'number' } } } })
          .patch(['add', '/vault/x', 1]),
      'SCHEMA',
    ],
    [
      'a failing invariant',
      () =>
        blind()
          .policy({ invariants: [{ name: 'i', at: '/vault', expr: 'after[after["hidden" + "Key"]]' }] })
          .patch(['add', '/vault/x', 1]),
      'ERROR',
    ],
    [
      'a failing condition',
      () => blind().deny('ADD', '/vault', 'before.all(k, after[before[k]])').patch(['add', '/vault/x', 1]),
      'ERROR',
    ],
  ])('%s', (_, decide, code) => {
    const { outcome, explanation, detail } = decide();
    expect(outcome).toBe(code);
    expect(explanation).not.toMatch(/hidden/);
    expect(detail).toMatch(/hidden/);
  });

  test('what the proposer wrote itself is named in full', () => {
    const gate = blind().policy({ schemas: { '/vault/*': { required: ['amount'] } } });
    expect(gate.patch(['add', '/vault/x', {}]).explanation).toContain(
      "tree:t/vault/x must have required property 'amount'",
    );
  });
});
