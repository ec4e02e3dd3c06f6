import { ruleChanges } from '../src';
import { ALL, Gate } from './gate';
import { OldGate } from './version-1';

const TREE = {
  vault: { key: 1, box: {} },
  users: { ann: { name: 'Ann', ssn: 1 }, bob: { name: 'Bob' } },
  docs: { open: { secret: false, body: 'a' }, shut: { secret: true, body: 'b' } },
  list: [0, 1, 2],
  out: {},
};

/** `agent` may do anything, and `other` is denied. */
function denying(access: string, resource: string, terms: object = {}, gate = new Gate(TREE)) {
  return gate
    .allow(ALL, '')
    .register('other', ['AGENT'])
    .grant('DENY', access, resource, { to: 'other', ...terms });
}

type Case = [name: string, deny: [string, string, object?], operations: any[][]];
const SECRET = { when: 'before.secret' };

test.each<Case>([
  ['at the source', ['REPLACE', '/vault'], [['move', '/vault', '/out/x']]],
  ['above it', ['REMOVE', '/vault'], [['move', '/vault/key', '/out/x']]],
  ['beneath it', ['REPLACE', '/users/ann/ssn'], [['move', '/users', '/out/x']]],
  ['with a wildcard', ['READ', '/users/*/ssn'], [['copy', '/users/ann', '/out/x']]],
  ['on every tree', ['READ', 'tree:*/vault'], [['copy', '/vault/key', '/out/x']]],
  ['in another letter case', ['READ', '/VAULT/Key'], [['copy', '/vault', '/out/x']]],
  ['that names the old key', ['READ', '/users/ann/ssn'], [['move', '/users/ann', '/users/eve']]],
  ['when the value goes deeper', ['READ', '/users/*/ssn'], [['move', '/users/ann', '/users/bob/ann']]],
  ['when the root is copied', ['READ', '/vault'], [['copy', '', '/out/x']]],
  ['whose condition holds', ['READ', '/docs/*', SECRET], [['copy', '/docs/shut/body', '/out/x']]],
  [
    'whose condition sees another node',
    ['READ', '/docs/*', SECRET],
    [['copy', '/docs/shut/body', '/docs/open/x']],
  ],
  [
    'whose condition depends on who asks',
    ['READ', '/vault', { when: 'agent.id == "other"' }],
    [['copy', '/vault', '/out/x']],
  ],
  ['whose condition is on later writes', ['REPLACE', '/docs/*', SECRET], [['move', '/docs/open', '/out/x']]],
  [
    'that the patch has just turned off',
    ['READ', '/docs/*', SECRET],
    [
      ['replace', '/docs/shut/secret', false],
      ['copy', '/docs/shut', '/out/x'],
    ],
  ],
  [
    'in two steps',
    ['READ', '/vault'],
    [
      ['move', '/vault/key', '/vault/box/key'],
      ['move', '/vault/box', '/out/x'],
    ],
  ],
  [
    'after a shift',
    ['READ', '/list/1'],
    [
      ['add', '/list/0', 9],
      ['copy', '/list/2', '/out/x'],
    ],
  ],
  [
    'after a shift within the source',
    ['READ', '/list/2'],
    [
      ['remove', '/list/0'],
      ['copy', '/list', '/out/x'],
    ],
  ],
  ['to the end of its array', ['READ', '/list/1'], [['copy', '/list/1', '/list/-']]],
])('a value cannot leave a DENY %s', (_, deny, operations) => {
  const gate = denying(...deny);
  expect(gate.patch(...operations)).toMatchObject({ outcome: 'FORBIDDEN', stage: 'GRANTS' });
  expect(gate.tree).toEqual(TREE);
});

test.each<Case>([
  ['within the DENY', [ALL, '/vault'], [['move', '/vault/key', '/vault/box/key']]],
  ['between two matches of it', ['READ', '/users/*/ssn'], [['move', '/users/ann', '/users/eve']]],
  [
    'with the node that its condition sees',
    ['READ', '/docs/*', SECRET],
    [['move', '/docs/shut', '/docs/new']],
  ],
  ['to the end of an array that it covers', ['READ', '/list/*'], [['copy', '/list/0', '/list/-']]],
  ['into it', [ALL, '/vault'], [['move', '/out', '/vault/out']]],
  ['onto itself', [ALL, '/vault'], [['move', '/vault', '/vault']]],
  ['beside it', ['READ', '/users/*/ssn'], [['move', '/users/bob', '/out/x']]],
  [
    'without the denied part',
    ['READ', '/users/*/ssn'],
    [
      ['remove', '/users/ann/ssn'],
      ['copy', '/users/ann', '/out/x'],
    ],
  ],
  [
    'as a copy, where only writing is denied',
    ['ADD REPLACE REMOVE', '/vault'],
    [['copy', '/vault', '/out/x']],
  ],
  ['as a copy of what is not hidden', ['READ', '/docs/*', SECRET], [['copy', '/docs/open', '/out/x']]],
])('a value may go %s', (_, deny, operations) => {
  expect(denying(...deny).patch(...operations).outcome).toBe('APPROVED');
});

test('a DENY holds values only while it is in force', () => {
  const gate = denying('READ', '/vault', { expiresAt: '2026-01-01T00:01:00.000Z' });
  expect(gate.patch(['copy', '/vault', '/out/x']).outcome).toBe('FORBIDDEN');
  gate.timeMs += 60_000;
  expect(gate.patch(['copy', '/vault', '/out/x']).outcome).toBe('APPROVED');
  gate.grant('DENY', 'READ', '/out', { to: 'other' });
  expect(gate.patch(['copy', '/out', '/y']).outcome).toBe('FORBIDDEN');
});

test('only operators learn whose DENY it is, and one who could not make the move learns of none', () => {
  const gate = denying('READ', '/users/*/ssn', { message: 'Private' });
  const { explanation, detail, deniedBy, rule, path } = gate.patch(['move', '/users/ann', '/out/x']);
  expect({ explanation, deniedBy, rule, path }).toEqual({
    explanation:
      'Operation 0 (move) would take what is at tree:t/users/ann out from under a DENY. Ask an operator to move it.',
    path: '/users/ann',
  });
  expect(detail).toMatch(/grant \d+ \(DENY READ on tree:t\/users\/\*\/ssn\), which binds other/);
  gate.deny('ADD', '/out');
  expect(gate.patch(['move', '/users/ann', '/out/x']).explanation).toMatch(/forbids ADD at tree:t\/out\/x/);
});

test('version 1 allowed it, which replays, and the upgrade names the DENY', () => {
  const gate = denying('READ', '/vault', {}, new OldGate(TREE)) as OldGate;
  expect(gate.patch(['copy', '/vault', '/out/x']).outcome).toBe('APPROVED');
  expect(gate.upgrade().patch(['copy', '/vault', '/out/y']).outcome).toBe('FORBIDDEN');
  expect(gate.replay()).toMatchObject({ decisions: 2, matched: 2, divergedInputs: 0 });
  expect(ruleChanges(gate.state, gate.time)[0]?.changes).toContain(
    'No patch may now move or copy a value out from under it, whoever proposes it.',
  );
});
