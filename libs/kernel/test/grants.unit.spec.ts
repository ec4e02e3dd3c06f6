import { ALL, Gate } from './gate';

describe('patterns', () => {
  test('nothing is allowed by default, not even an empty patch', () => {
    const gate = new Gate();
    expect(
      [gate.patch(['add', '/a', 1]), gate.patch(), gate.call('bash')].map(({ outcome }) => outcome),
    ).toEqual(Array(3).fill('FORBIDDEN'));
  });

  test('whole segments match, and a pattern covers its subtree', () => {
    const gate = new Gate({ notes: {}, notesx: {}, orders: { 1: {} } })
      .allow(ALL, '/notes')
      .allow(ALL, '/orders')
      .deny('ADD', '/orders');
    expect(gate.patch(['add', '/notes/deep', 1]).outcome).toBe('APPROVED');
    expect(gate.patch(['add', '/notesx/deep', 1]).outcome).toBe('FORBIDDEN');
    expect(gate.patch(['add', '/orders/1/note', 1]).outcome).toBe('FORBIDDEN');
  });

  test('an escaped slash is part of one segment', () => {
    const gate = new Gate({ a: {} }).allow('ADD', '/a~1b');
    expect(gate.patch(['add', '/a/b', 1]).outcome).toBe('FORBIDDEN');
    expect(gate.patch(['add', '/a~1b', 1]).outcome).toBe('APPROVED');
  });

  test.each([
    ['pay_*', 'pay_invoice', true],
    ['pay_*', 'repay_invoice', false],
    ['*_file', 'read_file', true],
    ['a*a', 'a', false],
    ['a*b*c', 'a/b.c', true],
    ['a.c', 'abc', false],
    ['bash', 'Bash', false],
    ['bash', '*', false],
  ])('tool:%s and the tool %s: %s', (glob, tool, matches) => {
    expect(new Gate().allow('CALL', `tool:${glob}`).call(tool).outcome).toBe(
      matches ? 'APPROVED' : 'FORBIDDEN',
    );
  });
});

describe('permission follows what a patch does', () => {
  test('add on an existing key is a REPLACE', () => {
    const gate = new Gate({ a: 1 }).allow('READ ADD', '');
    expect(gate.patch(['add', '/a', 2]).explanation).toBe('No grant allows REPLACE at tree:t/a.');
  });

  test('inserting into an array replaces what it moves', () => {
    const gate = new Gate({ log: [1, 2] }).allow('READ ADD', '/log');
    expect(gate.patch(['add', '/log/0', 0]).outcome).toBe('FORBIDDEN');
    expect(gate.patch(['add', '/log/-', 3]).outcome).toBe('APPROVED');
  });

  test.each([
    ['overwriting the parent', ['replace', '/v', { name: 'n', iban: 'B' }]],
    ['flattening the parent', ['replace', '/v', 0]],
    ['removing the parent', ['remove', '/v']],
    ['moving the parent away', ['move', '/v', '/w/x']],
    ['replacing the root', ['replace', '', {}]],
  ])('%s does not get around a rule on a child', (_, operation) => {
    const gate = new Gate({ v: { name: 'n', iban: 'A' }, w: {} })
      .allow(ALL, '')
      .deny('REPLACE REMOVE', '/*/iban');
    expect(gate.patch(operation)).toMatchObject({ outcome: 'FORBIDDEN', deniedBy: [6] });
    expect(gate.patch(['replace', '/v', { name: 'm', iban: 'A' }]).outcome).toBe('APPROVED');
  });

  test('a DENY on removing a child also stops its parent from being flattened', () => {
    expect(
      new Gate({ v: { iban: 'A' } }).allow(ALL, '').deny('REMOVE', '/v/iban').patch(['replace', '/v', 0])
        .outcome,
    ).toBe('FORBIDDEN');
  });

  test('move needs REMOVE on its source, even when only an order changes', () => {
    const gate = new Gate({ list: [1, 2] }).allow('READ ADD REPLACE', '');
    expect(gate.patch(['move', '/list/0', '/list/1']).outcome).toBe('FORBIDDEN');
  });

  test('a decision names every grant that allowed it, through groups too', () => {
    const gate = new Gate({ a: 1 })
      .allow('READ', '')
      .grant('ALLOW', 'ADD', '/b', { to: 'group:team' })
      .allow('ADD', '/c');
    expect(gate.patch(['copy', '/a', '/b']).allowedBy).toEqual([5, 6]);
  });
});

describe('conditions and expiry', () => {
  test('before and after are the node that the pattern matches', () => {
    const gate = new Gate({ i: { 1: { amount: 5 } } }).allow(
      ALL,
      '/i/*',
      'before == null || after.amount <= before.amount',
    );
    expect(gate.patch(['replace', '/i/1/amount', 4]).outcome).toBe('APPROVED');
    expect(gate.patch(['replace', '/i/1/amount', 9]).explanation).toMatch(
      /condition of grant 5 .* does not hold/,
    );
    expect(gate.patch(['add', '/i/2', { amount: 9 }]).outcome).toBe('APPROVED');
  });

  test.each(['ALLOW', 'DENY'])('a failing %s condition denies, even beside an ALLOW that holds', (effect) => {
    const gate = new Gate()
      .allow('CALL', 'tool:pay')
      .grant(effect, 'CALL', 'tool:pay', { when: 'args.amount > 5' });
    expect(gate.call('pay')).toMatchObject({
      outcome: 'ERROR',
      deniedBy: [6],
      explanation: expect.stringContaining('amount'),
    });
  });

  test('a grant has no effect from the moment that it expires, and then leaves the state', () => {
    const gate = new Gate();
    gate.grant('ALLOW', 'CALL', 'tool:x', { expiresAt: new Date(gate.timeMs + 1000).toISOString() });
    gate.timeMs += 999;
    expect(gate.call('x').outcome).toBe('APPROVED');
    gate.timeMs += 1;
    expect(gate.call('x').outcome).toBe('FORBIDDEN');
    expect(gate.state.grants.all()).toEqual([]);
  });

  test('an ended grant has no effect', () => {
    const gate = new Gate().allow('CALL', 'tool:x');
    expect(gate.call('x').outcome).toBe('APPROVED');
    gate.record('admin', 'GrantEnded', { grant: 5 }, { reason: 'test' });
    expect(gate.call('x').outcome).toBe('FORBIDDEN');
  });
});

test.each([
  ['a mistyped kind', 'READ', 'tre:t', {}, 'must be tree:NAME'],
  ['a wildcard inside a segment', 'READ', '/inv*', {}, 'whole segment'],
  ['a final slash', 'READ', '/a/', {}, 'empty segment'],
  ['CALL on a tree', 'CALL', '/a', {}, 'not CALL'],
  ['READ on a tool', 'READ', 'tool:x', {}, 'only CALL'],
  ['a space after the colon', 'CALL', 'tool: x', {}, 'no space'],
  ['an unknown tree', 'READ', 'tree:tt', {}, 'no tree tt'],
  ['an unknown principal', 'READ', '/a', { to: 'agnet' }, 'no principal'],
  ['an empty group', 'READ', '/a', { to: 'group:taem' }, 'nobody is in'],
  ['args on a tree', 'READ', '/a', { when: 'args.x' }, '"args" is unknown'],
  ['a time in the past', 'READ', '/a', { expiresAt: '2020-01-01T00:00:00.000Z' }, 'already passed'],
])('a DENY with %s is refused when it is set', (_, access, resource, terms, cause) => {
  expect(() => new Gate().grant('DENY', access, resource, terms)).toThrow(cause);
});
