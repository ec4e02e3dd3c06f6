import { ALL, Gate } from './gate';

const working = () => new Gate().allow('CALL', 'tool:ok').allow(ALL, '');

test('REVOKED outranks HALTED, which outranks SUSPENDED, and lifting a halt leaves a suspension', () => {
  const gate = working();
  const after = (action: string, subject?: string) => gate.order(action, subject) && gate.call('ok').outcome;
  expect([after('SUSPEND', 'agent'), after('HALT'), after('LIFT_HALT'), after('RESUME', 'agent')]).toEqual([
    'SUSPENDED',
    'HALTED',
    'SUSPENDED',
    'APPROVED',
  ]);
  expect([after('HALT'), after('REVOKE', 'agent'), after('LIFT_HALT')]).toEqual([
    'HALTED',
    'REVOKED',
    'REVOKED',
  ]);
});

test.each([
  [[], { SUSPEND: 'SUSPENDED', RESUME: 'CONFLICT', REVOKE: 'REVOKED' }],
  [['SUSPEND'], { SUSPEND: 'CONFLICT', RESUME: 'ACTIVE', REVOKE: 'REVOKED' }],
  [['REVOKE'], { SUSPEND: 'CONFLICT', RESUME: 'CONFLICT', REVOKE: 'CONFLICT' }],
])('after %j, the transitions are %j', (earlier, expected) => {
  const results = Object.keys(expected).map((action) => {
    const gate = working();
    for (const each of earlier) gate.order(each, 'agent');
    try {
      return [action, gate.order(action, 'agent')[1].data.to];
    } catch (error: any) {
      return [action, error.code];
    }
  });
  expect(Object.fromEntries(results)).toEqual(expected);
});

test("a revocation ends the principal's own grants, and not its group's", () => {
  const gate = working().grant('ALLOW', 'READ', '', { to: 'group:team' });
  expect(gate.order('REVOKE', 'agent').slice(1)).toMatchObject([
    {
      type: 'ObserverTransitioned',
      cause: 8,
      data: { subject: 'agent', from: 'ACTIVE', to: 'REVOKED', evidence: [8] },
    },
    { type: 'GrantsForfeited', data: { grants: [5, 6] } },
  ]);
  expect(gate.state.grants.all().map(({ to }) => to)).toEqual(['group:team']);
});

test('the last active admin cannot be stopped or demoted, and nobody resumes themselves', () => {
  const gate = working().register('second', ['ADMIN']);
  gate.order('SUSPEND', 'second');
  expect(() => gate.order('RESUME', 'second', 'second')).toThrow('second is SUSPENDED');
  expect(() => gate.order('SUSPEND', 'admin')).toThrow('last active admin');
  expect(() => gate.order('REVOKE', 'admin')).toThrow('last active admin');
  expect(() =>
    gate.record('admin', 'PrincipalUpdated', { principal: 'admin', roles: ['AUDITOR'] }, { reason: 'x' }),
  ).toThrow('last active admin');
});

test('an agent holds no other role', () => {
  expect(() => working().register('both', ['AGENT', 'OPERATOR'])).toThrow('no other role');
});

describe('a claim', () => {
  test('succeeds once, and then takes one outcome, in any standing', () => {
    const gate = working();
    const { proposal } = gate.call('ok');
    expect(() => gate.followUp(proposal, 'SUCCEEDED')).toThrow('not been claimed');
    gate.followUp(proposal);
    expect(() => gate.followUp(proposal)).toThrow('already been claimed');
    gate.order('REVOKE', 'agent');
    gate.followUp(proposal, 'FAILED');
    expect(() => gate.followUp(proposal, 'SUCCEEDED')).toThrow('already has an outcome');
  });

  test('is good for five minutes', () => {
    const gate = working();
    const [first, second] = [gate.call('ok'), gate.call('ok')];
    gate.timeMs += 300_000;
    gate.followUp(first.proposal);
    gate.timeMs += 1;
    expect(() => gate.followUp(second.proposal)).toThrow('over 5 minutes ago');
  });

  test.each([
    ['SUSPEND', 'agent'],
    ['REVOKE', 'agent'],
    ['HALT', undefined],
  ])('is refused after %s, in shadow mode too', (action, subject) => {
    for (const mode of ['ENFORCE', 'SHADOW']) {
      const gate = working().setMode(mode);
      const { proposal } = gate.call('ok');
      gate.order(action, subject);
      expect(() => gate.followUp(proposal)).toThrow(expect.objectContaining({ code: 'FORBIDDEN' }));
    }
  });

  test("is refused on a denial, a patch and someone else's call", () => {
    const gate = working().register('other', ['AGENT']);
    expect(() => gate.followUp(gate.call('bad').proposal)).toThrow('was denied');
    expect(() => gate.followUp(gate.patch(['add', '/a', 1]).proposal)).toThrow('not a tool call');
    expect(() => gate.followUp(gate.call('ok').proposal, undefined, 'other')).toThrow('You have no proposal');
  });
});

describe('in shadow mode', () => {
  test('a denied call can be claimed, and a patch is still enforced', () => {
    const gate = new Gate().setMode('SHADOW');
    const call = gate.call('bad');
    expect(call).toMatchObject({ outcome: 'FORBIDDEN', shadow: true });
    expect(gate.followUp(call.proposal)[0].type).toBe('CallClaimed');
    expect(gate.patch(['add', '/a', 1])).toMatchObject({ outcome: 'FORBIDDEN', shadow: undefined });
    expect(gate.tree).toEqual({});
  });

  test('a denial binds once the mode is ENFORCE, and one for standing binds for good', () => {
    const gate = new Gate().setMode('SHADOW');
    const forbidden = gate.call('bad');
    gate.order('HALT');
    const halted = gate.call('bad');
    gate.order('LIFT_HALT');
    expect(() => gate.followUp(halted.proposal)).toThrow('was denied (HALTED)');
    expect(() => gate.setMode('ENFORCE').followUp(forbidden.proposal)).toThrow('was denied (FORBIDDEN)');
  });
});
