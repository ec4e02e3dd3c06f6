import { MAJORITY, Tiered } from './tiered';

const ERP = { ruleMonitors: [{ id: 'erp', source: 'erp', expr: 'trees.t.y == 1' }] };

test.each([
  [{ match: [] }, 'tiers[0].match: must list at least one'],
  [{ match: ['tree:typo/x'] }, 'tiers[0].match[0]: there is no tree typo'],
  [{ match: ['pay'] }, 'tiers[0].match[0]: "pay" must be'],
  [{ reveiw: 'always' }, 'tiers[0].reveiw: unknown field'],
  [{ monitors: ['a', 'nobody'] }, 'tiers[0].monitors[1]: nobody is neither'],
  [{ monitors: ['reviewer'] }, 'tiers[0].monitors[0]: reviewer is neither'],
  [{ monitors: ['a', 'a'] }, 'tiers[0].monitors[1]: a is used twice'],
  [{ rule: 'all' }, 'tiers[0].rule: the tier has no monitors'],
  [{ ...MAJORITY, rule: 'any' }, 'tiers[0].rule: must be all'],
  [{ ...MAJORITY, rule: null }, 'tiers[0].rule: must be all'],
  [{ ...MAJORITY, rule: { atLeast: 0 } }, 'atLeast: must be 1 or more'],
  [{ ...MAJORITY, rule: { atLeast: 1, sources: 2 } }, 'sources: unknown field'],
  [{ ...MAJORITY, rule: { atLeast: 4 } }, '"atLeast: 4" can never be met'],
  [{ monitors: ['a', 'b', 'watcher'], rule: { sources: 2 } }, 'watcher has no source'],
  [{ ...MAJORITY, rule: { failProne: [] } }, 'must list at least one set'],
  [{ ...MAJORITY, rule: { failProne: [['a', 'b']] } }, 'c is in no set'],
  [
    {
      ...MAJORITY,
      rule: {
        failProne: [
          ['a', 'b'],
          ['c', 'd'],
        ],
      },
    },
    'd is not among',
  ],
  [{ ...MAJORITY, rule: { failProne: [['a', 'b'], ['c']], margin: 2 } }, 'can never be met'],
  [{ ...MAJORITY, deadlineSeconds: 0 }, 'tiers[0].deadlineSeconds: must be above 0'],
  [{ maturity: { tolerance: 0.5 } }, 'tiers[0].maturity.tolerance: must lie between 0 and 0.5'],
])('the tier %j is refused', (tier, cause) => {
  expect(() => new Tiered(tier)).toThrow(cause);
});

test.each([
  [{ id: 'erp', expr: 'before == 1' }, 'ruleMonitors[0].expr: bad expression'],
  [{ id: 'a', expr: 'true' }, 'ruleMonitors[0].id: a principal is already named a'],
])('the rule monitor %j is refused', (monitor, cause) => {
  expect(() => new Tiered().document({ ruleMonitors: [monitor] })).toThrow(cause);
});

test.each([
  ['all', 'a b c', 'PENDING PENDING APPROVED'],
  ['all', 'a !b c', 'PENDING MONITORS MONITORS'],
  [{ atLeast: 2 }, '!a b c', 'PENDING PENDING APPROVED'],
  [{ atLeast: 2 }, '!a !b c', 'PENDING MONITORS MONITORS'],
  [{ sources: 2 }, 'a b c', 'PENDING PENDING APPROVED'],
  [{ sources: 2 }, 'a c !b', 'PENDING APPROVED APPROVED'],
  [{ sources: 2 }, '!c', 'MONITORS'],
  [{ failProne: [['a', 'b'], ['c']] }, 'a b !c', 'PENDING PENDING MONITORS'],
  [{ failProne: [['a'], ['b'], ['c']], margin: 2 }, 'a b c', 'PENDING PENDING APPROVED'],
])('under %j, the verdicts %s give %s', (rule, verdicts, outcomes) => {
  const gate = new Tiered({ ...MAJORITY, rule });
  const id = gate.submit();
  expect(
    verdicts
      .split(' ')
      .map((verdict) => gate.judge(id, verdict))
      .join(' '),
  ).toBe(outcomes);
});

test('a decision names the judgments and the review behind it, and only then is the patch applied', () => {
  const gate = new Tiered({ ...MAJORITY, review: 'always' });
  const id = gate.write('/x', 2);
  expect([gate.judge(id, 'a', '!b', 'c'), gate.tree.x]).toEqual(['PENDING', 1]);
  expect([gate.review(id), gate.tree.x]).toEqual(['APPROVED', 2]);
  const [, , a, , c, , review] = gate.eventsOf(id).map(({ position }) => position);
  expect(gate.decision(id).data).toMatchObject({
    judgments: [a, c],
    review,
    allowedBy: [expect.any(Number)],
  });
  expect(gate.state.pending.all()).toEqual([]);
});

describe('a patch falls in a tier by what it changes', () => {
  const vendors = () =>
    new Tiered({ match: ['tree:t/v/*/iban'], review: 'always' }, { v: { k: { iban: 1, name: 1 } } });
  test.each([
    ['/v/k/iban', 2, 'PENDING'],
    ['/v/k', { iban: 2, name: 1 }, 'PENDING'],
    ['', {}, 'PENDING'],
    ['/v/k/name', 2, 'APPROVED'],
    ['/v/k', { iban: 1, name: 2 }, 'APPROVED'],
  ])('replacing %j by %j is %s', (path, value, outcome) => {
    const gate = vendors();
    expect(gate.outcome(gate.write(path, value))).toBe(outcome);
  });

  test('a right guess at a hidden value waits like a wrong one', () => {
    const gate = vendors().deny('READ', '/v/*/iban');
    expect([1, 2].map((guess) => gate.outcome(gate.write('/v/k/iban', guess)))).toEqual([
      'PENDING',
      'PENDING',
    ]);
  });
});

test('a proposal in two tiers needs both, each by its own deadline', () => {
  const tiers = [
    { name: 'quick', match: ['tool:p*'], monitors: ['a'], deadlineSeconds: 10 },
    { name: 'slow', match: ['tool:pay'], monitors: ['b'], deadlineSeconds: 60 },
  ];
  const gate = new Tiered().document({ tiers });
  const [onTime, late] = [gate.submit(), gate.submit()];
  expect([gate.judge(onTime, 'a'), gate.judge(late, 'b')]).toEqual(['PENDING', 'PENDING']);
  gate.wait(10);
  expect([gate.outcome(late), gate.judge(onTime, 'b')]).toEqual(['DEADLINE', 'APPROVED']);
  expect(gate.eventsOf(onTime).map(({ type }) => type)).not.toContain('DeadlinePassed');
});

test('a judgment after the decision is recorded until the deadline, and then the proposal is let go', () => {
  const gate = new Tiered(MAJORITY);
  const [first, second] = [gate.submit(), gate.submit()];
  for (const id of [first, second]) gate.judge(id, 'a', 'b');
  gate.wait(29.999);
  expect(gate.judge(first, '!c')).toBe('APPROVED');
  gate.wait(0.001);
  expect(() => gate.judge(second, 'c')).toThrow('not open');
  gate.call('look');
  expect(gate.state.pending.all()).toEqual([]);
});

describe('while a proposal waits', () => {
  const endGrant = (gate: Tiered) =>
    gate.record('admin', 'GrantEnded', { grant: gate.state.grants.all()[0]!.id }, { reason: 'test' });
  const elsewhere = { match: ['tree:t/x'], ...MAJORITY };
  const untiered = (gate: Tiered, ...values: number[]) => {
    gate.document({});
    for (const value of values) gate.write('/x', value);
  };
  test.each<[string, string, (gate: Tiered) => unknown]>([
    ['a halt', 'HALTED', (gate) => [gate.order('HALT'), gate.order('LIFT_HALT')]],
    ['a suspension', 'SUSPENDED', (gate) => [gate.order('SUSPEND', 'agent'), gate.order('RESUME', 'agent')]],
    ['a revocation', 'REVOKED', (gate) => gate.order('REVOKE', 'agent')],
    ['an ended grant', 'FORBIDDEN', endGrant],
    ['a new DENY', 'FORBIDDEN', (gate) => gate.deny('REPLACE', '/x')],
    ['a changed value', 'CONFLICT', (gate) => untiered(gate, 5)],
    ['a value changed and changed back', 'CONFLICT', (gate) => untiered(gate, 5, 1)],
    [
      'a new invariant',
      'INVARIANT',
      (gate) =>
        gate.tier(elsewhere, { trees: { t: { invariants: [{ name: 'n', at: '/x', expr: 'after == 1' }] } } }),
    ],
    ['a stricter rule', 'CONFLICT', (gate) => gate.tier({ ...MAJORITY, rule: 'all' })],
    ['a review newly asked for', 'CONFLICT', (gate) => gate.tier({ ...MAJORITY, review: 'always' })],
    [
      'the suspension of its approver',
      'PENDING',
      (gate) => [gate.order('SUSPEND', 'a'), gate.order('RESUME', 'a')],
    ],
    ['a change elsewhere', 'APPROVED', (gate) => gate.write('/y', 5)],
    ['a policy that asks no more', 'APPROVED', (gate) => gate.tier({ ...MAJORITY, rule: { atLeast: 1 } })],
    ["another's suspension", 'APPROVED', (gate) => gate.order('SUSPEND', 'c')],
  ])('%s leaves it %s', (_, outcome, meanwhile) => {
    const gate = new Tiered(MAJORITY);
    const baseVersion = gate.state.trees.get('t')!.version;
    const id = gate.submit({ tree: 't', patch: [{ op: 'replace', path: '/x', value: 2 }], baseVersion });
    gate.judge(id, 'a');
    meanwhile(gate);
    expect([gate.judge(id, 'b'), gate.tree.x === 2]).toEqual([outcome, outcome === 'APPROVED']);
  });

  test('a weaker rule does not let it through early', () => {
    const gate = new Tiered(MAJORITY);
    const id = gate.submit();
    expect(gate.tier({ ...MAJORITY, rule: { atLeast: 1 } }).judge(id, 'a')).toBe('PENDING');
  });

  test('stopping a monitor that it needs denies it at once, also in review', () => {
    const gate = new Tiered({ monitors: ['a', 'b'], review: 'always' });
    const [unjudged, inReview] = [gate.submit(), gate.submit()];
    gate.judge(inReview, 'a', 'b');
    gate.order('SUSPEND', 'a');
    expect([gate.outcome(unjudged), gate.outcome(inReview)]).toEqual(['PENDING', 'MONITORS']);
    gate.order('REVOKE', 'a');
    expect([gate.outcome(unjudged), gate.outcome(gate.submit())]).toEqual(['MONITORS', 'MONITORS']);
  });

  test('an index goes stale when the elements move, but appends do not clash', () => {
    const gate = new Tiered(
      { match: ['tree:t/x'], review: 'always' },
      {
        x: [
          { id: 1, paid: false },
          { id: 2, paid: false },
        ],
      },
    );
    const [mark, remove] = [gate.write('/x/0/paid', true), gate.write('/x/0', undefined, 'remove')];
    const appends = [3, 4].map((id) => gate.write('/x/-', { id }, 'add'));
    expect([remove, mark, ...appends].map((id) => gate.review(id))).toEqual([
      'APPROVED',
      'CONFLICT',
      'APPROVED',
      'APPROVED',
    ]);
  });

  test('an operation after one that moves elements depends on the whole array', () => {
    const gate = new Tiered({ match: ['tree:t/x/0'], review: 'always' }, { x: [{ n: 1 }, { n: 2 }] });
    const patch = [
      { op: 'remove', path: '/x/0' },
      { op: 'replace', path: '/x/0/n', value: 3 },
    ];
    const id = gate.submit({ tree: 't', patch });
    expect([gate.outcome(gate.write('/x/1/n', 9)), gate.review(id)]).toEqual(['APPROVED', 'CONFLICT']);
  });

  test('a tree that has grown too large for it denies it, and refuses no judgment, review or deadline', () => {
    const gate = new Tiered({ ...MAJORITY, review: 'always' });
    const large = 'a'.repeat(6000);
    const [judged, reviewed] = [gate.write('/x', large), gate.write('/x', large)];
    const patch = [{ op: 'replace', path: '/x', value: large }];
    const drill = gate.submit({ tree: 't', patch }, { drill: { truth: 'BAD' } });
    for (const id of [reviewed, drill]) gate.judge(id, 'a', 'b');
    gate.write('/y', large);
    expect([gate.judge(judged, 'a', 'b'), gate.review(reviewed)]).toEqual(['CONFLICT', 'CONFLICT']);
    gate.wait(30);
    expect(gate.decision(drill)).toMatchObject({
      data: { code: 'CONFLICT' },
      content: { explanation: expect.stringContaining('tree size limit') },
    });
  });

  test('a restart denies what its attempt has pending, and is not clean if it would undo a change in a tier', () => {
    const gate = new Tiered({ review: 'always' });
    const attempt = gate.start({}, 'tree:t');
    const patch = [{ op: 'replace', path: '/x', value: 2 }];
    gate.review(gate.submit({ tree: 't', patch, attempt }));
    const [own, other] = [gate.submit({ tool: 'pay', attempt }), gate.submit()];
    expect(() => gate.restart(attempt, { reason: 'stuck' })).toThrow('falls in the tier risky');
    gate.restart(attempt, { reason: 'stuck', kind: 'CONTEXT_RESET' });
    expect([gate.outcome(own), gate.outcome(other)]).toEqual(['CONFLICT', 'PENDING']);
  });
});

describe('a rule monitor', () => {
  test('decides at once where it is enough, and the others are still asked', () => {
    const gate = new Tiered({ monitors: ['erp', 'a'] }, { y: 2 }, ERP);
    const id = gate.submit();
    expect([gate.outcome(id), gate.judge(id, 'a')]).toEqual(['MONITORS', 'MONITORS']);
    expect(gate.tier({ monitors: ['erp'] }, ERP).outcome(gate.write('/y', 1))).toBe('APPROVED');
    expect(gate.outcome(gate.submit())).toBe('APPROVED');
  });

  test('is asked again as the proposal commits', () => {
    const gate = new Tiered({ monitors: ['erp', 'a'] }, undefined, ERP);
    const id = gate.submit();
    gate.write('/y', 2);
    expect(gate.judge(id, 'a')).toBe('MONITORS');
    expect(gate.decision(id).content.detail).toContain('No longer approving: erp');
  });

  test('that fails denies, and tells only auditors what it read', () => {
    const ruleMonitors = [{ id: 'erp', expr: 'trees.t[trees.t.secret] == args.n' }];
    const gate = new Tiered(
      { monitors: ['erp', 'a'], rule: { atLeast: 1 } },
      { secret: 'hidden' },
      { ruleMonitors },
    );
    const { data, content } = gate.decision(gate.submit());
    expect([data.code, content.explanation.includes('hidden'), content.detail.includes('hidden')]).toEqual([
      'ERROR',
      false,
      true,
    ]);
  });
});

test('nobody judges their own proposal', () => {
  const gate = new Tiered()
    .register('both', ['OPERATOR', 'MONITOR'])
    .grant('ALLOW', 'CALL', 'tool:*', { to: 'both' });
  gate.tier({ monitors: ['both', 'a'], rule: { atLeast: 1 } });
  const [{ position }] = gate.record('both', 'ProposalSubmitted', { agent: 'both', tool: 'pay' }, {});
  expect(() => gate.judge(position, 'both')).toThrow('not open');
  expect(gate.judge(position, '!a')).toBe('MONITORS');
});

test('a shadow call never waits or counts, is still judged, and is no permit once the mode is ENFORCE', () => {
  const gate = new Tiered({ ...MAJORITY, review: 'untilMature' }).setMode('SHADOW');
  const id = gate.submit();
  expect(gate.decision(id).data).toMatchObject({ status: 'APPROVED', shadow: true, wouldWait: true });
  expect([gate.judge(id, '!a', '!b'), gate.maturity, gate.outcome(gate.write('/x', 2))]).toEqual([
    'APPROVED',
    'IMMATURE 0/0',
    'PENDING',
  ]);
  expect(() => gate.setMode('ENFORCE').followUp(id)).toThrow('made in shadow mode');
});

test('a drill that a silent monitor keeps waiting ends at its deadline', () => {
  const gate = new Tiered({ ...MAJORITY, review: 'untilMature' });
  const id = gate.submit(undefined, { drill: { truth: 'BAD' } });
  expect(gate.judge(id, 'a', 'b')).toBe('PENDING');
  gate.wait(30);
  expect([gate.outcome(id), gate.label(id, 'GOOD'), gate.label(id, 'BAD'), gate.maturity]).toEqual([
    'APPROVED',
    [],
    [],
    'IMMATURE 0/0',
  ]);
});
