import { card, legacyCard, triggers } from '@test/aap';
import { ActionFacts, readCard, verdictOn } from '../src';
import { Watched } from './watched';

const granted = () => new Watched().allow('CALL', 'tool:*');

test.each([card, legacyCard])('a card binds the gate, in the shape of %p', (shape) => {
  const gate = granted();
  gate.card(shape({ bounded_actions: ['search: looks things up', 'wipe', 'files:read'] }));
  expect(gate.calls('search', 'files:read')).toEqual(['APPROVED', 'APPROVED']);
  expect(['wipe', 'files', 'Search'].map((tool) => gate.call(tool))).toMatchObject([
    { outcome: 'FORBIDDEN', explanation: expect.stringContaining('forbids calling tool:wipe') },
    { outcome: 'FORBIDDEN', explanation: expect.stringContaining('does not list tool:files') },
    { outcome: 'FORBIDDEN', card: gate.all('CardSet')[0].position },
  ]);
  expect(gate.patch(['add', '/a', 1]).outcome).toBe('APPROVED');
  gate.record('admin', 'CardRemoved', { agent: 'agent' }, { reason: 'test' });
  expect(gate.calls('wipe')).toEqual(['APPROVED']);
  gate.expectReplay();
});

test('a card grants nothing, and is for an agent only', () => {
  const gate = new Watched();
  gate.card(card());
  expect(gate.call('search').explanation).toMatch('No grant allows');
  expect(() => gate.card(card(), 'watchdog')).toThrow('Only an AGENT has a card');
});

test('a tool that the card escalates passes only into a tier that always reviews it', () => {
  const gate = granted();
  gate.card(
    card(triggers('escalate', 'action_type == "buy"', "tool in ['order']", 'tool == "search" and depth > 3')),
  );
  const waits = (review: string) => {
    gate.rules({}, { tiers: [{ name: 'risky', match: ['tool:buy', 'tool:order'], review }] });
    return ['buy', 'order'].map((tool) => gate.state.undecided.has(gate.call(tool).proposal));
  };
  expect(gate.call('buy').explanation).toMatch("only with a person's approval");
  expect([waits('untilMature'), waits('always'), gate.calls('search')]).toEqual([
    [false, false],
    [true, true],
    ['APPROVED'],
  ]);
});

test('a trigger that denies a tool by name forbids it, and one that logs it changes nothing', () => {
  const outcome = (action: string) => {
    const gate = granted();
    return gate.card(card(triggers(action, 'tool == "order"'))) && gate.call('order').outcome;
  };
  expect([outcome('deny'), outcome('log')]).toEqual(['FORBIDDEN', 'APPROVED']);
});

test('an expired card suspends, with no policy, until it is replaced and someone resumes the agent', () => {
  const gate = granted();
  const [set] = gate.card(card({}, { expires_at: '2026-01-01T01:01:00+01:00' }));
  expect([gate.wait(59).calls('search'), gate.wait(1).calls('search')]).toEqual([
    ['APPROVED'],
    ['SUSPENDED'],
  ]);
  expect(gate.transitions).toMatchObject([
    { trigger: 'card', evidence: [set.position, gate.all('CardExpired')[0].position] },
  ]);
  expect(() => gate.order('RESUME', 'agent')).toThrow('expired at 2026-01-01T00:01:00.000Z');
  gate.card(card());
  expect(gate.wait(1).standing()).toBe('SUSPENDED');
  gate.order('RESUME', 'agent');
  expect(gate.wait(1).calls('search')).toEqual(['APPROVED']);
  gate.card(card({}, { expires_at: '2025-06-01T00:00:00Z' }));
  expect(gate.standing()).toBe('SUSPENDED');
  gate.expectReplay();
});

test.each([
  ['text', 'card: '],
  [card({}, { card_id: undefined }), 'card.card_id: is missing'],
  [card({}, { issued_at: '2025-01-01T00:00:00' }), 'card.issued_at: must be a time with its zone'],
  [card({}, { issued_at: '2030-01-01T00:00:00Z' }), 'card.issued_at: lies in the future'],
  [card({}, { expires_at: 'soon' }), 'card.expires_at: must be a time'],
  [card({}, { expires_at: '2024-01-01T00:00:00Z' }), 'card.expires_at: must be after issued_at'],
  [card({}, { expire_at: '2027-01-01T00:00:00Z' }), 'card.expire_at: unknown field'],
  [card({}, { autonomy_envelope: {} }), 'card.autonomy_envelope: unknown field'],
  [card({}, { values: { declared: [7] } }), "card.values.declared[0]: must be a value's id"],
  [card({}, { principal: { type: 'human' } }), 'card.principal.relationship: '],
  [card({ forbiden_actions: ['wipe'] }), 'card.autonomy.forbiden_actions: unknown field'],
  [card({ bounded_actions: ['search', ' '] }), 'card.autonomy.bounded_actions[1]: '],
  [card({ max_autonomous_value: { amount: '50' } }), 'card.autonomy.max_autonomous_value.amount: '],
  [legacyCard({ bounded_actions: 'search' }), 'card.autonomy_envelope.bounded_actions: '],
  [legacyCard(triggers('warn', 'risky')), 'card.autonomy_envelope.escalation_triggers[0].action: '],
  ...[
    '',
    'amount = 5',
    'amount > $5',
    'amount > 1,000',
    'amount > "5"',
    'when it is risky',
    'a && b',
    'not a',
    'x matches "y"',
    'x in [1',
  ].map((condition) => [
    card(triggers('escalate', condition)),
    'escalation_triggers[0].condition: could never be checked',
  ]),
])('a malformed card is refused with the field named (%#)', (document, message) => {
  expect(() => new Watched().card(document)).toThrow(
    expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(message) }),
  );
});

test.each([
  ['n > 4', 'n > 5'],
  ['n >= 5', 'n >= 5.5'],
  ['n<6', 'n < -1'],
  ['n <= 5', 'n <= 4'],
  ['n == 5', 'n != 5'],
  ['digits > 10', 'digits > 20'],
  ['unreadable > 10', 'absent > 10'],
  ['path == "/etc/x"', "path == '/etc'"],
  ['flag', 'off'],
  ['flag == True', 'off == true'],
  ['absent == null', 'n == null'],
  ['n in [1, 5]', 'n in [1]'],
  ["path.startswith('/etc/')", "path.endswith('/etc/')"],
  ['contains(tags, "pii")', 'tags contains "p"'],
  ['path contains "tc"', 'path.contains("and")'],
  ['off and flag or n > 1', 'off or flag and n > 9'],
])('in a trace the condition %s holds, and %s does not', (...conditions) => {
  const fields: any = {
    n: 5,
    digits: '12.5',
    unreadable: '1.800,00',
    path: '/etc/x',
    flag: true,
    off: false,
    tags: ['pii'],
  };
  const parsed = readCard(card(triggers('escalate', ...conditions))).autonomy.escalation_triggers!;
  const facts = new ActionFacts({ type: 'execute', names: ['order'], parameters: fields, context: [] }, 1000);
  expect(parsed.map((trigger) => verdictOn(trigger.parsed, facts) !== false)).toEqual([true, false]);
});
