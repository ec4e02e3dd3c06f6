import { emptyState, historyOf, Replayer } from '../src';
import { MAJORITY, Tiered } from './tiered';

const reason = { reason: 'test' };
const claim = (gate: Tiered, id: number) => gate.followUp(id)[0].type;
const toolGrant = (gate: Tiered) => gate.state.grants.all().find(({ resource }) => resource === 'tool:*')!.id;
const ruleMonitor = (expr: string) => ({ ruleMonitors: [{ id: 'rule', expr }] });

function replay(gate: Tiered) {
  const replayer = new Replayer(emptyState());
  for (const event of gate.events) replayer.feed(event);
  replayer.finish();
  return replayer.tally;
}

describe.each<[string, string, (gate: Tiered) => unknown]>([
  [
    'its grant ends',
    'No grant allows',
    (gate) => gate.record('admin', 'GrantEnded', { grant: toolGrant(gate) }, reason),
  ],
  ['a DENY is added', 'forbids', (gate) => gate.deny('CALL', 'tool:pay', 'args.amount > 5')],
  ['a tier asks for a review', 'now asks more', (gate) => gate.tier({ review: 'always' })],
  ['a tier asks for monitors', 'now asks more', (gate) => gate.tier(MAJORITY)],
  [
    'a rule monitor objects',
    'now asks more',
    (gate) => gate.tier({ monitors: ['rule'] }, ruleMonitor('args.amount < 5')),
  ],
])('after %s', (_, cause, change) => {
  const approved = () => {
    const gate = new Tiered();
    const id = gate.submit({ tool: 'pay', args: { amount: 9 } });
    change(gate);
    return { gate, id };
  };

  test('an approved call cannot be claimed', () => {
    const { gate, id } = approved();
    expect(() => claim(gate, id)).toThrow(cause);
  });

  test('a claim that is on record all the same fails replay', () => {
    const { gate, id } = approved();
    gate.record('agent', 'CallClaimed', { proposal: id, history: historyOf(id, gate.eventsOf(id)) });
    expect(replay(gate).divergedInputs).toBe(1);
  });
});

test.each<[string, string, (gate: Tiered) => unknown]>([
  [
    'a suspension',
    'was suspended',
    (gate) => [gate.order('SUSPEND', 'agent'), gate.order('RESUME', 'agent')],
  ],
  ['a halt', 'halted or restored', (gate) => [gate.order('HALT'), gate.order('LIFT_HALT')]],
  [
    'a restore',
    'halted or restored',
    (gate) => [
      gate.record(
        'admin',
        'RestoreAccepted',
        { origin: 'p', verifierKey: 'k', abandonedCheckpoint: 'o\n' },
        reason,
      ),
      gate.order('LIFT_HALT'),
    ],
  ],
])('an approval does not outlast %s, in shadow mode either', (_, cause, stop) => {
  for (const mode of ['ENFORCE', 'SHADOW']) {
    const gate = new Tiered().setMode(mode);
    const id = gate.submit();
    stop(gate);
    expect(() => claim(gate, id)).toThrow(cause);
    expect(claim(gate, gate.submit())).toBe('CallClaimed');
  }
});

test('an approval does not outlast its grant’s expiry', () => {
  const gate = new Tiered();
  gate.record('admin', 'GrantEnded', { grant: toolGrant(gate) }, reason);
  gate.grant('ALLOW', 'CALL', 'tool:pay', { expiresAt: new Date(gate.timeMs + 1000).toISOString() });
  const id = gate.submit();
  gate.wait(1);
  expect(() => claim(gate, id)).toThrow('No grant allows');
});

test('nor a change to the tree that its rule monitor read', () => {
  const gate = new Tiered(
    { match: ['tool:pay'], monitors: ['rule'] },
    { x: 1 },
    ruleMonitor('trees.t.x == 1'),
  );
  const id = gate.submit();
  gate.write('/x', 2);
  expect(() => claim(gate, id)).toThrow('would no longer be approved');
});

test('nor the suspension of a monitor that it needed', () => {
  const gate = new Tiered(MAJORITY);
  const [needed, spare] = [gate.submit(), gate.submit()];
  gate.judge(needed, 'a', 'b');
  gate.judge(spare, 'a', 'b', 'c');
  gate.order('SUSPEND', 'a');
  expect(() => claim(gate, needed)).toThrow('would no longer be approved');
  expect(claim(gate, spare)).toBe('CallClaimed');
});

test('the judgments and the review that it holds still count, under another grant or a looser tier', () => {
  const gate = new Tiered({ ...MAJORITY, review: 'always' });
  const ids = [gate.submit(), gate.submit()];
  for (const id of ids) expect([gate.judge(id, 'a', 'b'), gate.review(id)]).toEqual(['PENDING', 'APPROVED']);
  gate.record('admin', 'GrantEnded', { grant: toolGrant(gate) }, reason);
  gate.allow('CALL', 'tool:pay').order('SUSPEND', 'watcher');
  expect(claim(gate, ids[0]!)).toBe('CallClaimed');
  expect(claim(gate.document({}), ids[1]!)).toBe('CallClaimed');
  expect(replay(gate)).toMatchObject({ diverged: 0, divergedInputs: 0 });
});

test('a shadow call is claimed whatever the rules have become', () => {
  const gate = new Tiered().setMode('SHADOW');
  const id = gate.submit();
  expect(claim(gate.deny('CALL', 'tool:pay'), id)).toBe('CallClaimed');
});
