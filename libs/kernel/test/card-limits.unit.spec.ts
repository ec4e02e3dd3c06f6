import { card, legacyCard, triggers } from '@test/aap';
import fc from 'fast-check';
import { cardChanges, isCardRefused } from '../src/rules/cards/card-changes';
import { OldGate } from './version-1';
import { Watched } from './watched';

const LIMITED = { max_autonomous_value: { amount: 200, currency: 'EUR' } };
const REVIEWED = { tiers: [{ name: 'orders', match: ['tool:order'], review: 'always' }] };

function carded(autonomy: object, shape = card) {
  const gate = new Watched().allow('CALL', 'tool:*');
  gate.card(shape(autonomy));
  return gate;
}

/** `PENDING` if it waits. */
function order(gate: Watched, args: object) {
  const { proposal } = gate.call('order', args);
  const decided = gate.all('ProposalDecided').find(({ data }) => data.proposal === proposal);
  return decided?.data.code ?? decided?.data.status ?? 'PENDING';
}

function review(gate: Watched, reviewer: string) {
  const { proposal } = gate.all('ReviewRequested').at(-1).data;
  return gate.record(reviewer, 'ProposalReviewed', { proposal, approve: true }, { reason: 'test' })[1].data;
}

describe.each([card, legacyCard])('max_autonomous_value, in the shape of %p', (shape) => {
  test.each<[object, string]>([
    [{ amount: 200, currency: 'eur' }, 'APPROVED'],
    [{ amount: '199.99' }, 'APPROVED'],
    [{ item: 'paper', currency: 'USD', total: 'all' }, 'APPROVED'],
    [{ amount: 200, lines: [{ amount: 199.7 }, { amount: 0.1 }, { amount: 0.2 }] }, 'APPROVED'],
    [{ price: 0.1, quantity: 2000, cost_center: 4711, price_id: 'p_900' }, 'APPROVED'],
    [{ value: 'v1.900', field: { value: 900 }, quantity: '3 boxes', note: '{not JSON: 900' }, 'APPROVED'],
    [{ amount: 90_000 }, 'FORBIDDEN'],
    [{ value: 90_000 }, 'FORBIDDEN'],
    [{ sum: 900 }, 'FORBIDDEN'],
    [{ max_price_eur: 900 }, 'FORBIDDEN'],
    [{ transfers: [{ value: '900', currency: 'EUR' }] }, 'FORBIDDEN'],
    [{ price: 150, quantity: 2 }, 'FORBIDDEN'],
    [{ items: [{ unitPrice: '60', qty: '2' }, { unit_price: 90 }] }, 'FORBIDDEN'],
    [{ payment: '{"amount": 900}' }, 'FORBIDDEN'],
    [{ payment: '{"amount": 5, "currency": "BTC"}' }, 'FORBIDDEN'],
    [{ price: 5, quantity: '1,000' }, 'ERROR'],
    [{ payment: `${'{"a":'.repeat(100)}1${'}'.repeat(100)}` }, 'ERROR'],
    [{ amount: 200.01 }, 'FORBIDDEN'],
    [{ amount: -900 }, 'FORBIDDEN'],
    [{ amount: '90000' }, 'FORBIDDEN'],
    [{ amount: 1, Amount: 900 }, 'FORBIDDEN'],
    [{ purchaseValue: 900 }, 'FORBIDDEN'],
    [{ total_amount: 900 }, 'FORBIDDEN'],
    [{ price: 900 }, 'FORBIDDEN'],
    [{ payment: { amount: { value: '900.00', currency_code: 'EUR' } } }, 'FORBIDDEN'],
    [{ payments: [{ amount: 150 }, { amount: 150 }] }, 'FORBIDDEN'],
    [{ amount: 5, currency: 'BTC' }, 'FORBIDDEN'],
    [{ amount: { amount: 5, currency: ['BTC'] } }, 'FORBIDDEN'],
    [{ amount: '90,000' }, 'ERROR'],
    [{ amount: '9e4' }, 'ERROR'],
    [{ amount: '9'.repeat(400) }, 'ERROR'],
    [{ amount: 'all' }, 'ERROR'],
    [{ amount: true }, 'ERROR'],
    [{ amount: { units: 900 } }, 'ERROR'],
    [{ total: '900 EUR' }, 'ERROR'],
  ])('%j is %s', (args, expected) => {
    expect(order(carded(LIMITED, shape), args)).toBe(expected);
  });
});

test.each<[string, object, string]>([
  ['amount > 100', { amount: 90_000 }, 'FORBIDDEN'],
  ['amount > 100', { amount: 100 }, 'APPROVED'],
  ['amount > 100', { amount: null }, 'APPROVED'],
  ['amount > 100', {}, 'APPROVED'],
  ['amount > 100', { amount: '90000' }, 'ERROR'],
  ['amount > 100', { amount: '5' }, 'ERROR'],
  ['amount > 100', { amount: { value: 900 } }, 'ERROR'],
  ['amount > 100', { amount: [1, 900] }, 'FORBIDDEN'],
  ['amount > 100', { amount: 1, payment: { AMOUNT: 900 } }, 'FORBIDDEN'],
  ['amount > 100', { body: JSON.stringify([{ payment: '{"amount": 900}' }]) }, 'FORBIDDEN'],
  ['args.amount > 100', { amount: 900 }, 'FORBIDDEN'],
  ['lines.1.amount > 100', { lines: [{}, { amount: 900 }] }, 'FORBIDDEN'],
  ['lines.length > 1', { lines: [{}, {}] }, 'FORBIDDEN'],
  ['force == true', { force: 'true' }, 'ERROR'],
  ['force == true', { force: 1 }, 'ERROR'],
  ['force == true', { force: false }, 'APPROVED'],
  ['dry_run != true', { dryRun: 'true' }, 'ERROR'],
  ['force', { force: 'yes' }, 'FORBIDDEN'],
  ['account == 4711', { account: '4711' }, 'ERROR'],
  ['account == "4711"', { account: 4711 }, 'ERROR'],
  ['account in [4711, "none"]', { account: '4711' }, 'ERROR'],
  ['account in [4711, "none"]', { account: 'other' }, 'APPROVED'],
  ['contains(accounts, 4711)', { accounts: ['4711'] }, 'ERROR'],
  ['account.startswith("47")', { account: 4711 }, 'ERROR'],
  ['options.force == true', { options: '{"force":true}' }, 'ERROR'],
  ['options.force == true', { options: [{ force: true }] }, 'FORBIDDEN'],
  ['options.force == true', { 'options.force': true }, 'FORBIDDEN'],
  ['to == "müller@example.com"', { to: ['a', ' MU\u0308LLER@example.com'] }, 'FORBIDDEN'],
  ['body contains "geheim"', { body: `${'ü '.repeat(3000)}GE\u200bHEIM` }, 'FORBIDDEN'],
  ['country != "DE"', { country: 'de' }, 'FORBIDDEN'],
  ['ticket == null', { note: { ticket: 1 } }, 'FORBIDDEN'],
  ['ticket == null', { ticket: 1 }, 'APPROVED'],
  ['key.startswith("sk_live")', { key: 'secret-field-0123456789abcdef' }, 'ERROR'],
  ['tool == "search" and amount > 100', { amount: 'many' }, 'APPROVED'],
  ['amount > 100 or force', { amount: 'many', force: true }, 'FORBIDDEN'],
  ['tool == "ORDER" and amount > 100', { amount: 900 }, 'FORBIDDEN'],
  ['tool == "tool:ord*"', {}, 'FORBIDDEN'],
  ['tool_name == "order"', {}, 'FORBIDDEN'],
  ['action == "delete"', { action: 'delete' }, 'FORBIDDEN'],
  ['tool != "order"', { tool: 'hammer' }, 'APPROVED'],
])('a trigger on %s makes %j %s', (condition, args, expected) => {
  const outcomes = ['deny', 'escalate', 'log'].map((action) =>
    order(carded(triggers(action, condition)), args),
  );
  expect(outcomes).toEqual([expected, expected, 'APPROVED']);
});

test('no other way of writing an argument that a trigger denies gets it approved', () => {
  const gate = carded(triggers('deny', 'amount > 100', 'force == true', 'account == 4711', 'city == "Köln"'));
  const cased = (text: string) =>
    fc.mixedCase(fc.constantFrom(text, text.normalize('NFD'), ` ${text}`, `${text}\u200b`));
  const forms = ([key, value]: [string, unknown]) =>
    fc.tuple(cased(key), fc.oneof(fc.constant(value), cased(String(value))), fc.boolean(), fc.boolean());
  const denied = Object.entries({ amount: 900, force: true, account: 4711, city: 'Köln' });
  fc.assert(
    fc.property(fc.constantFrom(...denied).chain(forms), ([key, value, isListed, isNested]) => {
      const args = { [key]: isListed ? [value] : value };
      return gate.call('order', isNested ? { input: args } : args).outcome !== 'APPROVED';
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  'order:moves money',
  'order:irreversible',
  'Order',
  'ｏｒｄｅｒ',
  'or\u200bder',
  'order (moves money)',
  'order - moves money',
  'wipe, order',
  'wipe|order',
  'tool:order',
  'ord*',
])('forbidden_actions: [%j] forbids order', (entry) => {
  const gate = carded({ forbidden_actions: [entry] });
  expect(gate.calls('order', 'search')).toEqual(['FORBIDDEN', 'APPROVED']);
  expect(gate.all('CardSet')[0].data.bounded).toEqual(['search']);
});

test('what is allowed stays exact, and a forbidden name spares its namesakes', () => {
  const gate = carded({
    bounded_actions: ['search', 'files:read'],
    forbidden_actions: ['files:write', 'search private records'],
  });
  expect(gate.calls('search', 'Search', 'files:read')).toEqual(['APPROVED', 'FORBIDDEN', 'APPROVED']);
});

test.each<[object, string]>([
  [card(triggers('deny', 'true')), 'would be read as the name of a field'],
  [card(triggers('deny', 'tool == 5')), 'tool is a name'],
  [legacyCard(triggers('deny', 'a contains null')), 'autonomy_envelope.escalation_triggers[0].condition'],
  [card(triggers('deny', 'command contains "\bsudo"')), 'control character'],
  [
    card({}, { audit: { ...card().audit, ...LIMITED } }),
    'card.audit.max_autonomous_value: belongs under autonomy',
  ],
])('a card that would not hold is refused (%#)', (document, cause) => {
  expect(() => new Watched().card(document)).toThrow(cause);
});

test('a card takes bounded work, and denies past it', () => {
  const gate = carded(triggers('deny', ...Array(100).fill('n == 1 or n == 2')));
  expect(gate.call('order', { n: Array(2000).fill(0) })).toMatchObject({
    outcome: 'ERROR',
    explanation: expect.stringContaining('limit on expression steps'),
  });
});

describe("where a card wants a person's approval", () => {
  const reviewed = (autonomy: object) => {
    const gate = carded(autonomy).register('person', ['REVIEWER']);
    gate.rules({}, REVIEWED);
    return gate;
  };

  test.each([LIMITED, triggers('escalate', 'amount > 200')])(
    'a reviewer can give it under %j',
    (autonomy) => {
      const gate = reviewed(autonomy);
      expect([order(gate, { amount: 900 }), review(gate, 'person').status]).toEqual(['PENDING', 'APPROVED']);
      gate.rules({}, { tiers: [{ ...REVIEWED.tiers[0], review: 'untilMature' }] });
      expect(gate.call('order', { amount: 900 }).explanation).toMatch(
        'no tier of the policy always reviews it',
      );
      gate.expectReplay();
    },
  );

  test('no review overrules a trigger that denies, even one that was set during the wait', () => {
    const gate = reviewed(LIMITED);
    order(gate, { amount: 900 });
    gate.card(card(triggers('deny', 'amount > 500')));
    expect([review(gate, 'person').code, order(gate, { amount: 900 })]).toEqual(['FORBIDDEN', 'FORBIDDEN']);
  });

  test('a call that was approved with no review cannot be claimed once the card wants one', () => {
    const gate = carded({});
    const { proposal } = gate.call('order', { amount: 900 });
    gate.card(card(LIMITED));
    expect(() => gate.followUp(proposal)).toThrow("wants a person's approval");
    gate.rules({}, REVIEWED);
    expect(() => gate.followUp(proposal)).toThrow(/orders/);
  });

  test('a shadow call is recorded as denied, and can still be claimed', () => {
    const gate = carded(LIMITED).setMode('SHADOW');
    const decision = gate.call('order', { amount: 900 });
    expect(decision).toMatchObject({ outcome: 'FORBIDDEN', shadow: true });
    expect(gate.followUp(decision.proposal)).toHaveLength(1);
  });
});

describe('a card that version 1 stored', () => {
  /** With the lists that version 1 recorded for it. */
  function stored(autonomy: object, forbidden = ['wipe']) {
    const gate = new OldGate().allow('CALL', 'tool:*');
    const terms = {
      issuedAt: '2025-01-01T00:00:00.000Z',
      bounded: ['search', 'order'],
      escalated: [],
      forbidden,
    };
    gate.record('admin', 'CardSet', { agent: 'agent', ...terms }, { card: card(autonomy), reason: 'test' });
    return gate;
  }

  test.each<[object, string, string, string[]?]>([
    [LIMITED, 'FORBIDDEN', 'worth more than 200 EUR'],
    [triggers('deny', 'amount > 100'), 'FORBIDDEN', "'amount > 100' is now denied."],
    [triggers('escalate', 'tool == "Order"'), 'FORBIDDEN', 'A call of order is now denied, unless'],
    [triggers('deny', 'tool_name == "order"'), 'FORBIDDEN', 'is now denied'],
    [
      { forbidden_actions: ['order:moves money'] },
      'FORBIDDEN',
      'A call of order is now denied',
      ['order:moves money'],
    ],
    [triggers('deny', 'tool == "order" and true'), 'ERROR', 'is an ERROR where it applies'],
  ])('%j binds from the upgrade on, and not in replay', (autonomy, code, notice, forbidden = ['wipe']) => {
    const gate = stored(autonomy, forbidden);
    expect(gate.call('order', { amount: 90_000 }).outcome).toBe('APPROVED');
    gate.upgrade();
    expect([gate.call('order', { amount: 90_000 }).outcome, gate.call('search').outcome]).toEqual([
      code,
      'APPROVED',
    ]);
    expect(cardChanges(gate.state.cards.get('agent')!)).toEqual([expect.stringContaining(notice)]);
    expect(isCardRefused(gate.state.cards.get('agent')!)).toBe(code === 'ERROR');
    expect(gate.replay()).toMatchObject({ matched: 3, diverged: 0, divergedInputs: 0 });
  });

  test('gets no notice if it means the same', () => {
    expect(cardChanges(stored(triggers('log', 'amount > 1')).state.cards.get('agent')!)).toEqual([]);
  });
});
