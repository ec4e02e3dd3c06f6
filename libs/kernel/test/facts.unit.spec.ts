import { StepMeter } from '../src/model/step-meter';
import { compileCondition } from '../src/rules/expressions/condition';
import { check, factsOf, failed, REDACTED, sessionOf, TOKEN } from './language';

const [COMPOSED, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301'];
const order = { status: 'delivered', total: 12.5, password: TOKEN, id: 1, ID: 2 };
const session = sessionOf(
  { orders: [['A1', order]], known: [[4711], [{ a: 1, b: [2] }], [DECOMPOSED]], notes: [['n', null]] },
  ['Refund 100 to Bob@Example.com, please.'],
);
const NOT_PENDING = '!session.has("orders", args.id) || session.get("orders", args.id).status != "pending"';

describe('facts', () => {
  test.each([
    ['tool == "pay" && agent.id == "support" && "bots" in agent.groups', { tool: 'pay' }],
    ['tool == null && user == null && context == {} && secrets == []', {}],
    ['user == "ann" && context.order.total > 5', { user: 'ann', context: { order: { total: 6 } } }],
    ['now == timestamp("2026-03-07T23:30:00.250Z") && now.getDayOfWeek("Europe/Berlin") == 0', {}],
    ['now - timestamp(context.at) > duration("24h")', { context: { at: '2026-03-01T00:00:00Z' } }],
    ['context.id != context.ID && !has(context.Id)', { context: { id: 1, ID: 2 } }],
    ['has(context.password)', { context: { password: TOKEN } }],
  ])('%s holds', (source, facts) => expect(check(source, {}, facts)).toBe(true));

  test('each evaluation has its own time', () => {
    const years = ['2026', '2027'].map((year) =>
      check('now.getFullYear() == 2026', {}, { now: `${year}-06-01T00:00:00.000Z` }),
    );
    expect(years).toEqual([true, false]);
  });

  test('a test of tool that misses by spelling fails in any rule', () => {
    expect(check('tool != "pay"', {}, { tool: 'Pay' })).toEqual(failed('differs from the rule'));
  });

  test.each([
    ['user == "x" || true', { user: TOKEN }],
    ['context.password == "x" || true', { context: { password: TOKEN } }],
    ['context == {"other": 1} || true', { context: { password: TOKEN } }],
    ['session.get("orders", "A1").password == "x" || true', { session }],
  ])('%s reads a secret', (source, facts) => expect(check(source, {}, facts)).toEqual(REDACTED));

  test.each(['user', 'tool', 'now', 'session', 'agent', 'context', 'cel'])(
    'a loop variable named %s keeps its meaning and its price',
    (name) => {
      const args = { list: [{ name: 'Pay' }], names: ['Pay', 'tool:x'] };
      const rule = (variable: string) =>
        `args.list.all(V, V.name == "Pay") && args.names.all(V, V != "pay" && V != "tool:*")`.replaceAll(
          'V',
          variable,
        );
      const price = (variable: string) =>
        Array.from({ length: 100 }, (_, steps) => check(rule(variable), args, {}, steps)).indexOf(true);
      expect(price('x')).toBeGreaterThan(0);
      expect(price(name)).toBe(price('x'));
      expect(compileCondition(rule(name), ['args']).variables).toEqual(['args']);
    },
  );

  test('a local name hides a fact only within its own scope', () => {
    const source =
      '[user].all(user, user == "ann") && cel.bind(user, user + "e", user == "anne") && user == "ann"';
    expect(check(source, {}, { user: 'ann' })).toBe(true);
  });

  test.each([
    ['agent.name == "x"', 'there is no agent.name'],
    ['agent["role"] == "x"', 'there is no agent.role'],
    ['cel.bind(a, agent, has(a.name))', 'there is no agent.name'],
    ['agent == "support"', 'never equal'],
    ['agent.groups == "bots"', 'never equal'],
    ['"group:bots" in agent.groups', 'Leave out "group:"'],
    ['cel.bind(name, tool, name != "pay")', 'cannot rename tool'],
    ['user.id == "x"', 'user is a text or null'],
    ['now > "2026-01-01"', 'cannot be applied'],
    ['now.hour > 5', 'now is a timestamp'],
    ['tool == "tool:pay"', 'plain name'],
    ['result.ok', 'can use args, tool, agent, user, context, secrets, now and session'],
    ['session == null', 'session is not a value'],
    ['cel.bind(s, session, s.has("a"))', 'session is not a value'],
    ['session["id"] == "x"', 'session is not a value'],
    ['session.user == "x"', 'there is no session.user'],
    ['has(session.id)', 'cannot test the session'],
    ['session.has(args.name)', 'written out in quotes'],
    ['session.get("orders") == 1', 'session.get("name", key)'],
    ['session.said("yes")', 'session.userSaid(text)'],
    ['session.userSaid(["a"])', '"session.userSaid" cannot be applied to a list'],
    ['session.get("orders", 1).total + 1 > 2', 'write 1.0 for 1'],
  ])('%s is refused', (source, cause) => expect(() => check(source)).toThrow(cause));
});

describe('the session', () => {
  test.each([
    ['session.id == "s1" && session.has("orders") && !session.has("mail")', {}],
    [NOT_PENDING, { id: 'A1' }],
    [NOT_PENDING, { id: 'B2' }],
    ['session.has("known", 4711) && session.has("known", 4711.0) && !session.has("known", "4711")', {}],
    ['session.has("known", {"b": [2], "a": 1}) && session.has("known", args)', { a: 1, b: [2] }],
    ['session.has("known", args.name)', { name: DECOMPOSED }],
    ['session.get("notes", "n") == null', {}],
    ['session.get("orders", "A1").id != session.get("orders", "A1").ID', {}],
    ['session.get("orders", "B2").total > 1 || true', {}],
    ['session.userSaid(args.to) && session.userSaid(args.amount)', { to: 'bob@example.com', amount: 100 }],
    ['!session.userSaid("example.com") && !session.userSaid(10)', {}],
  ])('%s holds for %j', (source, args) => expect(check(source, args, { session })).toBe(true));

  test.each([
    [12.5, 'Pay £12.50.', true],
    [100, 'Pay $100.00', true],
    [100, 'Pay $100.50', false],
    [1.25, 'Pay 1.250 €', false],
    [12.504, 'Pay 12.50', false],
    ['12.5', 'Pay 12.50', false],
  ])('whether %j is said by %j: %s', (amount, message, isSaid) => {
    const facts = { session: sessionOf({}, [message]) };
    expect(check('session.userSaid(args.amount)', { amount }, facts)).toBe(isSaid);
  });

  test('a missing key names its memory', () => {
    expect(check('session.get("orders", "B2").total > 1 || false', {}, { session })).toEqual({
      problem: 'found no such key in the memory "orders"',
    });
  });

  test('nothing absorbs a session that is missing or cannot answer, once it is read', () => {
    const none = { problem: 'reads the session, and the proposal has none' };
    expect(check('session.has("a") || true')).toEqual(none);
    expect(check('cel.bind(id, session.id, true)')).toEqual(none);
    expect(check('true || session.has("a")')).toBe(true);
    expect(check('session.has("lost", 1) && false', {}, { session })).toEqual({
      problem: 'reads the memory "lost", which is unknown',
    });
  });

  test('what is sought is read as strictly as anywhere else', () => {
    const seek = (args: object) => check('session.has("known", args.x)', args, { session });
    expect(seek({ x: COMPOSED })).toEqual({ problem: 'asks for a value in another form' });
    expect(seek({ x: [TOKEN] })).toEqual(REDACTED);
    expect(seek({ x: { a: 1, A: 2 } })).toEqual({ problem: expect.stringContaining('given twice') });
  });
});

describe('traits', () => {
  const valuesRead = (source: string, bindings: any, facts: object = { session }) =>
    compileCondition(source, ['args', 'trees']).valuesRead?.(bindings, factsOf(facts));

  test('name the variables and the memories', () => {
    const source = `${NOT_PENDING} || session.has("mail") || session.has("mail") || user == null`;
    const { variables, memories } = compileCondition(source, ['args', 'trees']);
    expect(variables).toEqual(['args', 'user', 'session']);
    expect(memories).toEqual([
      { name: 'orders', method: 'holds' },
      { name: 'orders', method: 'get' },
      { name: 'mail', method: 'isSet' },
    ]);
  });

  test('give the values that were read, without those that fail', () => {
    expect(valuesRead(NOT_PENDING, { args: { id: 'A1' } })).toEqual({
      'args.id': 'A1',
      'session.has("orders", args.id)': true,
      'session.get("orders", args.id).status': 'delivered',
    });
    expect(valuesRead(NOT_PENDING, { args: { id: 'A1' } }, {})).toEqual({ 'args.id': 'A1' });
  });

  test('see through cel.bind, and into loops where a part does not vary', () => {
    const source =
      'cel.bind(o, session.get("orders", args.id), args.items.all(i, user, user.price < o.total) && o.password != session.id)';
    expect(valuesRead(source, { args: { id: 'A1', items: [{ price: 20 }] } })).toEqual({
      'args.id': 'A1',
      'args.items': [{ price: 20 }],
      'session.get("orders", args.id).total': 12.5,
      'session.get("orders", args.id).password': TOKEN,
      'session.id': 's1',
    });
  });

  test('leave out constants, and whatever is worked out', () => {
    const source = 'cel.bind(big, args.list.filter(x, x > 1), big[0] == 5 || big.exists(y, y == args.max))';
    expect(valuesRead(source, { args: { list: [2], max: 3 } })).toEqual({ 'args.list': [2], 'args.max': 3 });
  });

  test('show a text whole or not at all', () => {
    const args = { to: 'Ann@example.com', body: 'x'.repeat(2000), list: Array(50_000).fill(1) };
    const source =
      'args.to.split("@")[0] == "x" || args.body == "" || 2 in args.list || has(args.cc) || now < now';
    expect(valuesRead(source, { args })).toEqual({
      'args.to': 'Ann@example.com',
      'args.body': '(too large to show)',
      'args.list': '(too large to show)',
      'has(args.cc)': false,
      now: '2026-03-07T23:30:00.250Z',
    });
  });

  test('never list the keys of a tree', () => {
    const blocked = new Proxy({}, { ownKeys: () => fail('listed') });
    const trees = { blocked, limits: { max: 5, days: [1, 2] } };
    const source = '"a" in trees.blocked || trees.limits.max in trees.limits.days';
    expect(valuesRead(source, { trees })).toEqual({
      'trees.blocked': '(a part of the tree)',
      'trees.limits.max': 5,
      'trees.limits.days': [1, 2],
    });
  });

  test('are bounded in count and bytes, however the names are bound', () => {
    const names = Array.from({ length: 40 }, (_, index) => `k${index}`);
    const args = Object.fromEntries(names.map((name) => [name, 'x'.repeat(900)]));
    const values = valuesRead(names.map((name) => `args.${name} == ""`).join(' || '), { args });
    expect(Object.keys(values ?? {})).toHaveLength(16);
    expect(JSON.stringify(values).length).toBeLessThan(5000);
    const doubling = `${'cel.bind(a, args, '}${'cel.bind(a, a[a], '.repeat(40)}a == 1${')'.repeat(41)}`;
    expect(valuesRead(doubling, { args: 1 })).toEqual({ args: 1 });
  });
});

test('the price of a session call does not depend on what the memory holds', () => {
  const big = sessionOf({ orders: [['A1', { status: 'x', items: Array(50_000).fill(1) }]] });
  const condition = compileCondition(NOT_PENDING, ['args']);
  expect(condition({ args: { id: 'A1' } }, new StepMeter(20), factsOf({ session: big }))).toBe(true);
});
