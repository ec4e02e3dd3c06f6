import { githubToken } from '@test/fake-secrets';
import { DEFAULT_GATE_LIMITS as limits, explainFailure, runTests, serializeState } from '../src';
import { Conversation } from './conversation';
import { finish, tested, TODAY, yaml } from './scratch';

const RULES = yaml(`
principals:
  - { id: bot, roles: [AGENT], mode: SHADOW }
  - { id: ana, roles: [REVIEWER], groups: [leads] }
  - { id: ben, roles: [REVIEWER], groups: [leads] }
  - { id: cy, roles: [REVIEWER] }
  - { id: guard, roles: [MONITOR], publicKey: ${'ab'.repeat(32)} }
  - { id: watcher, roles: [OBSERVER] }
trees:
  shop: { stock: 2 }
grants:
  - { to: bot, access: [CALL], resource: 'tool:*' }
  - { to: bot, access: [READ, REPLACE], resource: 'tree:shop' }
  - to: bot
    effect: DENY
    access: [CALL]
    resource: tool:cancel
    when: '!session.has("orders", args.id)'
    message: Look it up first.
  - { to: bot, effect: DENY, access: [CALL], resource: 'tool:post', when: secrets.size() > 0 }
  - { to: bot, effect: DENY, access: [CALL], resource: 'tool:mail', when: '!session.userSaid(args.to)' }
  - { to: bot, effect: DENY, access: [CALL], resource: 'tool:deploy', when: now.getDayOfWeek() == 5 }
  - { to: bot, effect: DENY, access: [CALL], resource: 'tool:own', when: context.owner != user }
policy:
  remember:
    - { name: orders, match: ['tool:get'], key: args.id, value: result.status }
  budgets:
    - { name: once, match: ['tool:swap'], max: 1, withinSeconds: 3600, counts: succeeded }
    - { name: daily, match: ['tool:pay'], sum: args.amount, max: 10, withinSeconds: 86400, over: big }
  ruleMonitors:
    - { id: polite, expr: '!has(args.rude)' }
  tiers:
    - { name: big, review: always, reviewers: { from: 'group:leads', count: 2 } }
    - { name: ask, match: ['tool:get', 'tool:move'], when: has(args.ask), confirm: true, reviewDeadlineSeconds: 600 }
    - { name: watched, match: ['tool:move'], monitors: [guard, polite] }
  trees:
    shop:
      schemas: { /stock: { type: number } }
      invariants: [{ name: falls, at: /stock, expr: after < before }]
  observer:
    lease: { observer: watcher, seconds: 5 }
`);
const stock = (value: unknown) => `tree: shop, patch: [{ op: replace, path: /stock, value: ${value} }]`;

/** Steps in YAML's flow style, without their braces. */
const testOf = (steps: string[], more: object = {}) => ({
  name: steps.join().slice(0, 200),
  steps: steps.map((step) => yaml(`{ ${step} }`)),
  ...more,
});
const run = (...tests: object[]) => tested({ ...RULES, tests });
const failureOf = (steps: string[], more?: object) => run(testOf(steps, more)).results[0]!.failure;

describe('a test passes', () => {
  test.each([
    [['call: cancel, args: { id: 1 }, rule: "grants[2]", message: look it  UP']],
    [['call: get, args: { id: 1 }, result: { status: x }', 'call: cancel, args: { id: 1 }']],
    [['call: get, args: { id: 1 }, outcome: FAILED', 'call: cancel, args: { id: 1 }, expect: DENIED']],
    [['call: get, args: { id: 1 }, outcome: RUNNING', 'call: cancel, args: { id: 1 }, expect: FORBIDDEN']],
    [
      [
        'call: get, args: { id: 1, ask: 1 }, result: { status: x }, awaits: CONFIRMATION, rule: ask',
        'call: cancel, args: { id: 1 }, expect: FORBIDDEN',
        'confirm: true',
        'call: cancel, args: { id: 1 }',
        'call: cancel, args: { id: 1 }, session: other, expect: FORBIDDEN',
        'call: cancel, args: { id: 1 }, session: false, expect: ERROR',
        'endSession: true',
        'call: cancel, args: { id: 1 }, expect: ERROR',
      ],
    ],
    [['user: hi', 'wait: 2d', 'call: cancel, args: { id: 1 }, expect: ERROR', 'call: other']],
    [
      [
        'assistant: to kim',
        'call: mail, args: { to: kim }, expect: DENIED',
        'user: to Kim',
        'call: mail, args: { to: kim }',
      ],
    ],
    [['call: a, onBehalfOf: kim', 'call: a, onBehalfOf: lee, expect: CONFLICT']],
    [[`call: post, args: { text: ${githubToken()} }, rule: "grants[3]"`, 'call: post']],
    [
      [
        'call: swap, outcome: FAILED',
        'call: swap',
        'call: swap, rule: once',
        'wait: 59m',
        'call: swap, expect: BUDGET',
        'wait: 61s',
        'call: swap',
      ],
    ],
    [['call: swap, outcome: UNCLAIMED', 'call: swap, expect: BUDGET', 'wait: 6m', 'call: swap']],
    [
      [
        'call: pay, args: { amount: 2 }, repeat: 5',
        'call: pay, args: { amount: 1 }, awaits: REVIEW, as: first',
        'call: pay, args: { amount: 1 }, expect: PENDING',
        'reject: ana, expect: REVIEW, rule: big',
        'approve: cy, of: first, expect: REFUSED',
        'approve: ana, of: first, expect: PENDING',
        'approve: ben, of: first',
      ],
    ],
    [
      [
        'call: move, args: { ask: 1 }, awaits: [CONFIRMATION, MONITORS]',
        'judge: guard, verdict: OK, awaits: CONFIRMATION',
        'confirm: true',
      ],
    ],
    [['call: move, awaits: MONITORS', 'judge: guard, verdict: BAD, expect: MONITORS']],
    [['call: move, args: { rude: 1 }, rule: polite']],
    [['call: move, awaits: MONITORS', 'withdraw: true, expect: WITHDRAWN']],
    [
      [
        'call: move, args: { ask: 1 }, expect: PENDING',
        'wait: 29s, expect: PENDING',
        'wait: 1h, expect: DEADLINE, message: Gave no verdict',
      ],
    ],
    [[stock(1), `${stock(2)}, rule: falls`, `${stock('x')}, expect: SCHEMA, rule: /stock`]],
    [[stock(8)], { trees: { shop: { stock: 9 } } }],
    [['call: deploy', 'wait: 4d', 'call: deploy, expect: FORBIDDEN']],
    [['call: deploy, expect: FORBIDDEN'], { at: '2020-01-03T10:00:00Z' }],
    [
      ['call: own', 'call: own, context: { owner: lee }, expect: FORBIDDEN'],
      { onBehalfOf: 'kim', context: { owner: 'kim' } },
    ],
  ] as [string[], object?][])('%j', (...[steps, more]) => expect(failureOf(steps, more)).toBeUndefined());
});

describe('a test fails', () => {
  test.each([
    [['call: cancel, args: { id: 1 }'], 'DENIED with FORBIDDEN'],
    [['call: move'], 'PENDING, awaiting MONITORS, in the tier watched'],
    [['call: a, expect: DENIED'], 'APPROVED'],
    [['call: cancel, expect: DENIED'], 'DENIED with ERROR'],
    [['call: cancel, rule: "grants[2]"'], 'DENIED with ERROR'],
    [['tree: shop, patch: [{ op: rplace }], expect: DENIED'], 'DENIED with MALFORMED'],
    [['call: cancel, args: { id: 1 }, expect: BUDGET'], 'DENIED with FORBIDDEN'],
    [['call: cancel, args: { id: 1 }, rule: "grants[3]"'], 'DENIED with FORBIDDEN'],
    [['call: cancel, args: { id: 1 }, message: forbids'], 'DENIED with FORBIDDEN'],
    [
      ['call: move, args: { ask: 1 }, awaits: MONITORS'],
      'PENDING, awaiting MONITORS and CONFIRMATION, in the tiers ask, watched',
    ],
    [['call: move, expect: PENDING, rule: ask'], 'PENDING, awaiting MONITORS, in the tier watched'],
    [['call: get, args: { ask: 1 }, expect: PENDING', 'confirm: false'], 'DENIED with REVIEW'],
    [['call: move, expect: PENDING', 'wait: 1m'], 'DENIED with DEADLINE'],
    [['call: move, expect: PENDING', 'confirm: true'], 'REFUSED'],
    [['call: a', 'confirm: true, expect: REFUSED'], 'nothing to answer'],
    [['call: a', 'wait: 1d, expect: DEADLINE'], 'nothing to answer'],
    [['call: swap, repeat: 2'], 'DENIED with BUDGET'],
  ])('%j', (steps, actual) =>
    expect(failureOf(steps)).toMatchObject({ path: ['tests', 0, 'steps', steps.length - 1], actual }),
  );

  test('with the rule, what it read, and a memory that was lost on the way', () => {
    const failure = failureOf(['call: get, args: { id: 1 }, result: {}', 'call: cancel, args: { id: 1 }'])!;
    expect(explainFailure(failure).join('\n')).toMatch(
      /^step 2 \(call cancel\)\nexpected +APPROVED.*\ngot +DENIED with ERROR\nbecause +The condition of grants\[2\].*\nstage +GRANTS, by grants\[2\]\nread +args.id = 1\nnote +The memory orders .* get: .*status/,
    );
  });
});

test.each([
  [[testOf(['cal: a'])], 'tests[0].steps[0]: a step needs one of'],
  [[testOf(['call: a, expcet: DENIED'])], 'expcet: unknown field'],
  [[testOf(['call: a, expect: DENY'])], 'must be one of APPROVED'],
  [[testOf(['call: a, expect: null'])], 'must be one of APPROVED'],
  [[testOf(['user: hi, call: a'])], 'already has "user"'],
  [[testOf(['call: "tool:a", expect: DENIED'])], 'without "tool:"'],
  [[testOf(['call: a, expect: APPROVED, message: x'])], 'message: does not go with APPROVED'],
  [[testOf(['call: a, expect: DENIED, awaits: REVIEW'])], 'awaits: does not go with DENIED'],
  [[testOf(['user: hi'])], 'tests nothing'],
  [[testOf(['call: a', 'wait: 60'])], 'such as 90s'],
  [[testOf(['call: a', 'wait: 9999d'])], 'ten years'],
  [[testOf(['call: a', 'confirm: true, of: x'])], 'no earlier step has "as: x"'],
  [[testOf(['call: a, as: x', 'call: b, as: x'])], 'an earlier step has this name'],
  [[testOf(['call: a', 'approve: anna, expect: REFUSED'])], 'approve: there is no principal anna'],
  [[testOf(['call: a'], { agent: 'bto' })], 'agent: there is no principal bto'],
  [[testOf(['tree: shp, patch: [], expect: DENIED'])], 'there is no tree shp'],
  [[testOf(['call: a'], { trees: { shp: 1 } })], 'trees.shp: there is no such tree'],
  [[testOf(['user: hi', 'call: a'], { session: false })], 'needs a session'],
  [[testOf(['call: a']), testOf(['call: a'])], 'another test has this name'],
  [[testOf(['call: a, repeat: 10001'])], '10,000 steps at most'],
  [[testOf(['call: a, repeat: 9000'], { context: 'x'.repeat(2000) })], 'bytes at most'],
  [Array(1001).fill({}), '1,000 tests at most'],
])('badly written tests are refused (%#)', (tests, cause) => expect(() => run(...tests)).toThrow(cause));

test('with two agents, a test must name one', () => {
  const principals = [...RULES.principals, { id: 'other', roles: ['AGENT'] }];
  const results = (test: object) => tested({ ...RULES, principals, tests: [test] }).results;
  expect(() => results(testOf(['call: a']))).toThrow('several agents');
  const named = testOf(['call: a', 'call: a, agent: other, expect: FORBIDDEN'], { agent: 'bot' });
  expect(results(named)).toEqual([{ name: named.name }]);
});

test('each test starts afresh', () => {
  const test = testOf([
    'call: swap',
    stock(1),
    'call: cancel, args: { id: 1 }, expect: FORBIDDEN',
    'call: get, args: { id: 1 }, result: { status: x }',
  ]);
  expect(run(test, { ...test, name: 'again' }).results.map(({ failure }) => failure)).toEqual([
    undefined,
    undefined,
  ]);
});

describe('a rule is reached', () => {
  const unreached = (...steps: string[]) => {
    const report = run(testOf(steps));
    expect(report.results[0]!.failure).toBeUndefined();
    return report.unreached.map(({ rule }) => rule.replace(/ \(.*/, ''));
  };
  const ALL = [
    ...[1, 2, 3, 4, 5, 6].map((index) => `grants[${index}]`),
    ...[
      'memory orders',
      'budget once',
      'budget daily',
      'rule monitor polite',
      'tier big',
      'tier ask',
      'tier watched',
    ],
    ...['schema at "/stock" of the tree shop', 'invariant falls of the tree shop'],
  ];

  test('not by being evaluated, nor by failing', () => {
    const steps = ['call: post', 'call: swap', 'call: get, args: { id: 1 }', 'call: cancel, expect: ERROR'];
    expect(unreached(...steps)).toEqual(ALL);
  });

  test.each([
    [['call: cancel, args: { id: 1 }, expect: DENIED', 'call: a'], ['grants[2]']],
    [['call: get, args: { id: 1 }, result: { status: x }'], ['memory orders']],
    [['call: swap', 'call: swap, expect: BUDGET'], ['budget once']],
    [['call: pay, args: { amount: 11 }, expect: PENDING'], ['budget daily', 'tier big']],
    [['call: move, expect: PENDING'], ['tier watched']],
    [['call: move, args: { rude: 1 }, expect: DENIED'], ['tier watched', 'rule monitor polite']],
    [
      ['call: a', stock(1), `${stock('x')}, expect: SCHEMA`, `${stock(5)}, expect: INVARIANT`],
      ['grants[1]', ...ALL.slice(-2)],
    ],
  ])('by %j', (steps, reached) =>
    expect(unreached(...steps)).toEqual(ALL.filter((rule) => !reached.includes(rule))),
  );
});

test('an expired grant is left out, unless the test has its own time', () => {
  const manifest = {
    principals: [{ id: 'bot', roles: ['AGENT'] }],
    grants: [{ to: 'bot', access: ['CALL'], resource: 'tool:a', expiresAt: '2027-01-01T00:00:00Z' }],
    tests: [
      testOf(['call: a']),
      testOf(['call: a', 'wait: 1d', 'call: a, expect: FORBIDDEN'], { at: '2026-12-31T00:00:00Z' }),
      testOf(['call: a'], { name: 'after a test in which it ended', at: '2026-12-31T00:00:00Z' }),
    ],
  };
  const passes = (today: string) => tested(manifest, today).results.map(({ failure }) => !failure);
  expect([passes('2026-06-01T00:00:00.000Z'), passes(TODAY)]).toEqual([
    [true, true, true],
    [false, true, true],
  ]);
  expect(tested(manifest).notes).toEqual([expect.stringContaining('grants[0] expired at 2027-01-01')]);
});

test('a real workspace lends its rules and trees, keeps its past to itself, and is left as it was', () => {
  const budgets = [{ name: 'once', match: ['tool:swap'], max: 1, withinSeconds: 60 }];
  const live = new Conversation({ budgets }, { n: 1 }).allow('READ REPLACE', '').deny('CALL', 'tool:wipe');
  live.run('swap');
  live.order('SUSPEND', 'agent');
  live.order('HALT');
  const before = serializeState(live.state);
  const patch = 'tree: t, patch: [{ op: test, path: /n, value: 1 }, { op: replace, path: /n, value: 2 }]';
  const tests = [testOf(['call: swap', patch]), testOf([patch, 'call: wipe'])];
  const { results } = finish(runTests(live.state, { tests }, { time: live.time, limits }));
  expect(results.map(({ failure }) => failure?.answer.reasons?.[0]?.rule)).toEqual([
    undefined,
    expect.stringMatching(/^grant \d+, which this manifest does not list/),
  ]);
  expect(serializeState(live.state)).toBe(before);
});

test('it yields at every step, so that a server can do other work', () => {
  const { state, time } = new Conversation();
  const yields = (repeat: number) =>
    [...runTests(state, { tests: [testOf([`call: a, repeat: ${repeat}`])] }, { time, limits })].length;
  expect(yields(51) - yields(1)).toBe(50);
});

test('hundreds of tests share steps through an alias, and a failure among those has its own number', () => {
  const first = '- { name: a, steps: [&start [{ call: swap }, { call: swap, expect: BUDGET }]] }';
  const more = Array.from({ length: 200 }, (_, n) => `- { name: t${n}, steps: [*start, { call: a }] }`);
  const { results } = run(...yaml([first, ...more, '- { name: z, steps: [*start, *start] }'].join('\n')));
  expect(results.flatMap(({ failure }) => (failure ? explainFailure(failure)[0] : []))).toEqual([
    'step 2.1 (call swap)',
  ]);
});
