import { ALL, Gate } from '../../../libs/kernel/test/gate';
import {
  conditionExample,
  conditionVariables,
  RULE_EXAMPLES,
  type RuleKind,
  RESOURCE_EXAMPLES,
  TREE_EXAMPLE,
} from '../src/pages/permissions/examples';
import { childPath, resourceToAsk, unnameableIn } from '../src/pages/permissions/place';
import { mergePolicies } from '../src/pages/permissions/policy-merge';
import { readPolicyText, withExample } from '../src/pages/permissions/policy-text';

describe('the examples that the forms offer', () => {
  function gateWith(effect: string, access: string, resource: string) {
    const gate = new Gate();
    gate.record(
      'admin',
      'TreeCreated',
      { name: 'books' },
      { value: { invoices: { old: { status: 'open' } } } },
    );
    if (effect === 'DENY') gate.allow(access, resource);
    return gate.grant(effect, access, resource, { when: conditionExample(resource, effect) });
  }

  test.each([
    ['ALLOW', ['APPROVED', 'FORBIDDEN', 'FORBIDDEN']],
    ['DENY', ['APPROVED', 'FORBIDDEN', 'APPROVED']],
  ])('a condition of %s on a tool decides, with or without its argument', (effect, outcomes) => {
    const gate = gateWith(effect, 'CALL', RESOURCE_EXAMPLES.tool);
    expect([{ amount: 1 }, { amount: 9000 }, {}].map((args) => gate.call('pay_x', args).outcome)).toEqual(
      outcomes,
    );
  });

  test.each([
    ['ALLOW', ['APPROVED', 'FORBIDDEN', 'FORBIDDEN', 'FORBIDDEN', 'FORBIDDEN']],
    ['DENY', ['APPROVED', 'FORBIDDEN', 'APPROVED', 'APPROVED', 'APPROVED']],
  ])('a condition of %s on a tree decides, whatever stands there', (effect, outcomes) => {
    const gate = gateWith(effect, ALL, RESOURCE_EXAMPLES.tree);
    const adds = [{ status: 'open' }, { status: 'paid' }, {}, 7].map((value, id) => ({
      op: 'add',
      path: `/invoices/${id}`,
      value,
    }));
    const operations = [...adds, { op: 'remove', path: '/invoices/old' }];
    expect(operations.map((each) => gate.propose({ tree: 'books', patch: [each] }).outcome)).toEqual(
      outcomes,
    );
  });

  test.each([
    '',
    '{}\n',
    '# Mine\ntiers: []\ntrees: { t: {} }',
    '{ "trees": { "t": { "invariants": [] } } }',
  ])('each rule can be added twice to the draft %j, and does what it says', (draft) => {
    const kinds = Object.keys(RULE_EXAMPLES) as RuleKind[];
    let text = draft;
    for (const kind of [...kinds, ...kinds]) {
      const added = withExample(text, kind, 't');
      expect(added.text.split('\n')[added.line - 1]).toMatch(new RegExp(`# An? ${kind}`));
      text = added.text;
    }
    expect(text.includes('# Mine')).toBe(draft.includes('# Mine'));
    const gate = new Gate(TREE_EXAMPLE).allow(ALL, '').allow('CALL', 'tool:*');
    gate.record('admin', 'PolicySet', { document: readPolicyText(text).document }, { reason: 'test' });
    const set = (path: string, value: unknown) => gate.patch(['add', `/orders/${path}`, value]).outcome;
    expect([
      set('B', { amount: 1 }),
      set('B/amount', 0),
      set('B/status', 'paid'),
      set('B/amount', 2),
    ]).toEqual(['APPROVED', 'SCHEMA', 'APPROVED', 'INVARIANT']);
    expect(gate.call('refund', { amount: 1001 }).outcome).toBe('BUDGET');
    gate.call('refund', { amount: 1000 });
    expect(gate.events.slice(-2).map(({ type }) => type)).toEqual(['ReviewRequested', 'BudgetSpent']);
    gate.call('cancel_order');
    expect(gate.events.at(-1).data.tiers[0].confirmBy).toBeDefined();
  });

  test.each([
    ['CALL', RESOURCE_EXAMPLES.tool],
    ['ADD', RESOURCE_EXAMPLES.tree],
  ])('a condition on %s can read all that its hint lists', (access, resource) => {
    const gate = gateWith('ALLOW', access, resource);
    const remember = [{ name: 'seen', match: ['tool:get'], key: 'args.id', value: 'result' }];
    gate.record('admin', 'PolicySet', { document: { remember } }, { reason: 'test' });
    const reads = conditionVariables(resource).map((each) => each.replace(/\b(name|key|text)\b/g, '"seen"'));
    expect(() =>
      gate.grant('DENY', access, resource, { when: `size([${reads.join(', ')}]) == 0` }),
    ).not.toThrow();
  });
});

test('a key is either named exactly, or said to be beyond a grant', () => {
  const placeOf = (key: string) => ({ tree: 't', path: childPath('/a', key) });
  for (const key of ['*', 'x*y', '', 'two\nlines'])
    expect(unnameableIn(placeOf(key))).toEqual({ key, above: 'tree:t/a' });
  expect(unnameableIn({ tree: 't', path: '/a/*', isPattern: true })).toBeUndefined();
  for (const key of ['x/y', '~', '~1', ' x ', '-']) {
    const gate = new Gate({ a: {} }).allow('ADD', resourceToAsk(placeOf(key)));
    expect([key, 'x'].map((each) => gate.patch(['add', placeOf(each).path, 1]).outcome)).toEqual([
      'APPROVED',
      'FORBIDDEN',
    ]);
  }
});

test("a colleague's change is merged into a draft rule by rule, and a clash is named", () => {
  const tier = (name: string, more = {}) => ({ name, match: ['tool:x'], ...more });
  const merged = mergePolicies(
    { tiers: [tier('a'), tier('b'), tier('c')] },
    { tiers: [tier('a', { review: 'always' }), tier('b'), tier('c', { match: ['tool:mine'] }), tier('d')] },
    { tiers: [tier('a', { deadlineSeconds: 5 }), tier('c', { match: ['tool:theirs'] })], observer: {} },
  );
  expect(merged).toEqual({
    document: {
      tiers: [
        tier('a', { review: 'always', deadlineSeconds: 5 }),
        tier('c', { match: ['tool:mine'] }),
        tier('d'),
      ],
      observer: {},
    },
    clashes: ['tiers › c › match'],
  });
});
