import { dueInputs, emptyState, eventsFor, Replayer, ruleChanges, submission } from '../src';
import { ALL, Gate, LIMITS } from './gate';
import { OldGate } from './version-1';

const reason = { reason: 'test' };
const CLEAN = { diverged: 0, divergedInputs: 0, otherRules: 0 };
const oldGate = (tree = {}) => new OldGate(tree).allow('CALL', 'tool:*').allow(ALL, '');
const setPolicy = (gate: Gate, document: object) => gate.record('admin', 'PolicySet', { document }, reason);
const listed = (gate: Gate) => ruleChanges(gate.state, gate.time).map(({ rule, refused }) => [rule, refused]);

function replay(events: any[], whatIf?: object) {
  const replayer = new Replayer(emptyState(), whatIf);
  for (const event of events) replayer.feed(event);
  replayer.finish();
  return replayer.tally;
}

test('an old ledger takes nothing new until it has adopted the rules, which is due at once', () => {
  const { state, time } = oldGate();
  expect([...dueInputs(state, time)]).toEqual([{ type: 'RulesAdopted', data: { version: 2 } }]);
  expect(() =>
    eventsFor(state, 'agent', time, submission('agent', { tool: 'x' }, undefined, LIMITS)),
  ).toThrow('is at version 1');
});

test('wrong decisions and claims replay as they were made, and are not made again', () => {
  const gate = oldGate().deny('CALL', 'tool:bash');
  const wrong = gate.call('Bash');
  gate.order('HALT');
  gate.order('LIFT_HALT');
  gate.followUp(wrong.proposal);
  const unclaimed = gate.call('Bash').proposal;
  const right = gate.upgrade().call('Bash');
  expect([wrong, right]).toMatchObject([
    { outcome: 'APPROVED', rulesVersion: 1 },
    { outcome: 'FORBIDDEN', rulesVersion: 2 },
  ]);
  expect(() => gate.followUp(unclaimed)).toThrow('would no longer be approved');
  expect(gate.replay()).toMatchObject({ ...CLEAN, matched: 3, earlierRules: 2 });
});

describe('a forgery fails replay', () => {
  const ledger = () => {
    const gate = oldGate().deny('CALL', 'tool:bash');
    gate.call('bash');
    gate.upgrade().call('Bash');
    return gate.events;
  };
  const edited = (position: number, data: object) =>
    ledger().map((event, index, all) =>
      event === all.at(position) ? { ...event, data: { ...event.data, ...data } } : event,
    );
  const approval = { status: 'APPROVED', code: undefined, deniedBy: undefined, allowedBy: [3] };

  test.each([0, 1, 2, 3, 999])(
    'an approval that names version %d, before or after the upgrade',
    (rulesVersion) => {
      for (const position of [-1, -4])
        expect(replay(edited(position, { ...approval, rulesVersion }))).toMatchObject({
          diverged: 1,
          matched: 1,
        });
    },
  );

  test('a true decision that names the wrong version', () => {
    expect(replay(edited(-1, { rulesVersion: 1 }))).toMatchObject({ diverged: 1, otherRules: 1 });
  });

  test.each([0, 1, 999])('the adoption of version %d', (version) => {
    expect(replay(edited(-3, { version }))).toMatchObject({ divergedInputs: 1, diverged: 1 });
  });

  test('going back to version 1', () => {
    expect(() => new Gate().record('$server', 'RulesAdopted', { version: 1 })).toThrow(
      'cannot follow version 2',
    );
  });
});

test('a what-if’s own rules mean what they would today, and recorded ones what they did', () => {
  const gate = oldGate().deny('CALL', 'tool:bash');
  gate.call('Bash');
  gate.call('Rm');
  const deny = { to: 'agent', effect: 'DENY', access: ['CALL'], resource: 'tool:rm' };
  const policy = { tiers: [{ name: 'all', match: ['tool:RM'], review: 'always' }] };
  expect(
    [{}, { addGrants: [deny] }, { policy }].map((whatIf) => replay(gate.events, whatIf).diverged),
  ).toEqual([0, 1, 1]);
});

describe('a stored rule that would now be refused is an ERROR where it applies, and is named', () => {
  test('a DENY in another tool’s syntax', () => {
    const gate = oldGate().deny('CALL', 'tool:Bash(git push:*)').deny('CALL', 'tool:Edit|Write').upgrade();
    expect(['Bash', 'Write', 'Read'].map((tool) => gate.call(tool).outcome)).toEqual([
      'ERROR',
      'ERROR',
      'APPROVED',
    ]);
    expect(listed(gate)).toEqual([
      ['Grant 6 (DENY CALL on tool:Bash(git push:*) to agent)', true],
      ['Grant 7 (DENY CALL on tool:Edit|Write to agent)', true],
    ]);
    gate.record('admin', 'GrantEnded', { grant: 6 }, reason);
    expect([gate.call('Bash').outcome, listed(gate).length]).toEqual(['APPROVED', 1]);
    expect(gate.replay()).toMatchObject(CLEAN);
  });

  test('a condition', () => {
    const gate = oldGate().deny('CALL', 'tool:sh', 'args.c.matches("\\bsudo\\b")');
    const call = () => gate.call('sh', { c: 'sudo x' }).outcome;
    expect([call(), gate.upgrade() && call(), gate.call('ls').outcome]).toEqual([
      'APPROVED',
      'ERROR',
      'APPROVED',
    ]);
    expect(listed(gate)).toEqual([[expect.stringContaining('Grant 6'), true]]);
    expect(gate.replay()).toMatchObject(CLEAN);
  });

  test('parts of the policy, while the rest of it goes on', () => {
    const gate = oldGate({ users: { u: { role: 1 } }, log: [], n: 0 });
    setPolicy(gate, {
      ruleMonitors: [{ id: 'blocklist', expr: '!has(trees.nosuch)' }],
      tiers: [
        { name: 'push', match: ['tool:Bash(git push:*)'], review: 'always' },
        { name: 'pay', match: ['tool:pay'], monitors: ['blocklist'] },
      ],
      trees: {
        t: {
          schemas: { '/log/-': { type: 'string' } },
          invariants: [{ name: 'roles', at: '/users/{id}/role', expr: 'false' }],
        },
      },
    });
    const outcomes = () =>
      [
        { tool: 'Bash' },
        { tool: 'pay' },
        ...['/log/0', '/users/u/role', '/n'].map((path) => ({
          tree: 't',
          patch: [{ op: 'add', path, value: gate.state.size }],
        })),
      ].map((request) => {
        gate.propose(request);
        const { code, status } = gate.events.at(-1).data;
        return code ?? status;
      });
    expect(outcomes()).toEqual(Array(5).fill('APPROVED'));
    gate.upgrade();
    expect(outcomes()).toEqual(['ERROR', 'ERROR', 'ERROR', 'ERROR', 'APPROVED']);
    expect(listed(gate)).toEqual([
      ['The tier push', true],
      ['The schema for tree:t/log/-', true],
      ['The invariant roles of the tree t', true],
      ['The rule monitor blocklist', true],
      ['The tier pay', false],
    ]);
    setPolicy(gate, {});
    expect(listed(gate)).toEqual([]);
    expect(gate.replay()).toMatchObject(CLEAN);
  });
});

test('a rule whose meaning changed is named, and no other', () => {
  const gate = oldGate().deny('CALL', 'tool:*', 'args.force == true').deny('CALL', 'tool:rm');
  gate.deny('CALL', 'tool:*', 'args.amount > 5').deny('REMOVE', '/*').allow('CALL', 'tool:ls');
  gate.upgrade().deny('CALL', 'tool:mv');
  expect(ruleChanges(gate.state, gate.time)).toMatchObject([
    { position: 6, refused: false, changes: [expect.stringContaining('ERROR')] },
    { position: 7, refused: false, changes: [expect.stringContaining('any letter case')] },
    { position: 9, refused: false, changes: [expect.stringContaining('move a value out')] },
  ]);
});

test('an agent that matured before its tier was widened starts again at the upgrade', () => {
  const gate = oldGate().register('reviewer', ['REVIEWER']);
  const tier = (name: string, match: string[]) => ({
    name,
    match,
    review: 'untilMature',
    maturity: { tolerance: 0.2 },
  });
  setPolicy(gate, { tiers: [tier('wide', ['tool:note']), tier('same', ['tool:note'])] });
  for (let index = 0; index < 20; index++)
    gate.record(
      'reviewer',
      'ProposalReviewed',
      { proposal: gate.call('note').proposal, approve: true },
      reason,
    );
  setPolicy(gate, { tiers: [tier('wide', ['tool:note', 'tool:wire']), tier('same', ['tool:note'])] });
  const statuses = () => gate.state.maturity.allTracks().map(({ status }) => status);
  expect([statuses(), gate.upgrade() && statuses()]).toEqual([
    ['MATURE', 'MATURE'],
    ['IMMATURE', 'MATURE'],
  ]);
  expect(gate.replay()).toMatchObject(CLEAN);
});
