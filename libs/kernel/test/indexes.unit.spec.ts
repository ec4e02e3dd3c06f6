// Grants and tiers are found through indexes. These hold them against trying each rule in turn, and count their work.
import fc from 'fast-check';
import { bearsOn, granteesOf, isHeldBy, placesOf, policyOf } from '../src';
import { isInForce } from '../src/model/grant-book';
import { StepMeter } from '../src/model/step-meter';
import { Rights } from '../src/rules/grants/rights';
import { TreeAccess } from '../src/rules/grants/tree-access';
import { ALL, Gate } from './gate';

const SEEDED = { seed: 13, numRuns: 80 };

const word = (letters: string, maxLength: number) =>
  fc.array(fc.constantFrom(...letters), { minLength: 1, maxLength }).map((each) => each.join(''));
const path = fc.array(fc.constantFrom('a', 'A', 'b', '*'), { maxLength: 3 });
const resource = fc.oneof(
  word('abA**', 6).map((glob) => `tool:${glob}`),
  fc.tuple(fc.constantFrom('t', '*'), path).map(([tree, at]) => `tree:${[tree, ...at].join('/')}`),
);
const target = fc.oneof(
  fc.record({ tool: word('aabA*', 7) }),
  fc.record({ tree: fc.constantFrom('t', 'T', 'u'), path }),
);
const step = fc.record({
  to: fc.constantFrom('member', 'agent', 'group:one', 'group:One', 'group:two', 'group:team'),
  effect: fc.constantFrom('ALLOW', 'DENY'),
  resource,
  lasts: fc.constantFrom(undefined, undefined, 2500),
  ends: fc.option(fc.nat(), { freq: 2 }),
  targets: fc.array(target, { maxLength: 4 }),
});

test('a principal has the same rules as if each grant were tried, while grants come, end and expire', () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 10, maxLength: 25 }), (steps) => {
      const gate = new Gate().register('member', ['AGENT'], ['one', 'One', 'two']);
      const { state } = gate;
      for (const { to, effect, resource, lasts, ends, targets } of steps) {
        const expiresAt = lasts && new Date(gate.timeMs + lasts).toISOString();
        gate.grant(effect, resource.startsWith('tool:') ? 'CALL' : ALL, resource, { to, expiresAt });
        const all = state.grants.all();
        if (ends !== null && ends % 2 === 0)
          gate.record('admin', 'GrantEnded', { grant: all[ends % all.length]!.id }, { reason: 'test' });
        gate.timeMs += 1000;

        const member = state.principals.get('member')!;
        const rights = new Rights(state, member, gate.time);
        for (const each of targets) {
          const naive = (keep: (place: any) => boolean) =>
            state.grants
              .all()
              .filter((grant) => isInForce(grant, gate.time))
              .filter((grant) => placesOf(grant).some((at) => bearsOn(at, each) && keep(at)))
              .flatMap((grant) => granteesOf(member).flatMap((name) => (isHeldBy(grant, name) ? grant : [])));
          const grantsOf = (rules: any[]) => rules.map(({ grant }) => grant);
          if ('tool' in each) {
            expect(grantsOf(rights.forTool(each.tool))).toEqual(naive(() => true));
            continue;
          }
          const { tree, path } = each;
          const beneath = naive(({ pattern }) => pattern.length > path.length);
          expect([
            grantsOf(rights.covering(tree, path)),
            grantsOf(rights.beneath(tree, path)),
            grantsOf(rights.denialsBeneath(tree, path, false).all()),
            rights.hasRuleBeneath(tree, path),
          ]).toEqual([
            naive(({ pattern }) => pattern.length <= path.length),
            beneath,
            beneath.filter(({ effect }) => effect === 'DENY'),
            beneath.length > 0,
          ]);
        }
      }
    }),
    SEEDED,
  );
});

test('DENYs beneath a change rule and are paid for as if each were tried', () => {
  const key = fc.constantFrom('a', 'A', 'b', '0', 'é', '*');
  const leaf = fc.oneof(fc.nat(1), fc.dictionary(key, fc.nat(1)), fc.array(fc.nat(1), { maxLength: 2 }));
  const value = fc.option(fc.oneof(leaf, fc.dictionary(key, leaf)), { nil: undefined });
  const denial = fc.tuple(
    fc.constantFrom('READ', 'REMOVE', ALL),
    fc.array(key, { minLength: 1, maxLength: 2 }),
  );
  const denials = fc.array(denial, { minLength: 16, maxLength: 24 });
  fc.assert(
    fc.property(denials, value, value, fc.constantFrom('READ', 'REPLACE'), (all, before, after, access) => {
      const { state, time } = all.reduce(
        (gate, [to, at]) => gate.deny(to, `/${at.join('/')}`),
        new Gate().allow(ALL, ''),
      );
      const [indexed, naive] = [false, true].map((triesEach) => {
        let spent = 0;
        const rights = new Rights(state, state.principals.get('agent')!, time, {
          spend: (steps) => (spent += steps),
        });
        const tree: any = new TreeAccess(rights, 't', before, after, () => new StepMeter(1));
        if (triesEach) tree.worthTrying = ({ all }: any) => all();
        return [{ ...tree.ruleOnSubtree(access, []), values: undefined }, tree.unreadable([]), spent];
      });
      expect(indexed).toEqual(naive);
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

test('a proposal falls in the same tiers, in the same order, as if each were tried', () => {
  const matches = fc.array(fc.array(resource, { minLength: 1, maxLength: 3 }), { maxLength: 8 });
  fc.assert(
    fc.property(matches, fc.array(target, { maxLength: 3 }), (lists, targets) => {
      const document = { tiers: lists.map((match, index) => ({ name: `tier${9 - index}`, match })) };
      const policy = policyOf({ policy: { version: 1, document } });
      expect(policy.tierIndex.at(targets).map((name) => policy.tiers.get(name))).toEqual(
        [...policy.tiers.values()].filter(({ match }) =>
          match.some((place) => targets.some((each) => bearsOn(place, each))),
        ),
      );
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

/** Counts the calls that any walk over rules would make: look-ups in collections, and comparisons of text. */
function workOf(decide: () => unknown): number {
  const counted: [any, string[]][] = [
    [Map.prototype, ['get', 'has']],
    [Set.prototype, ['has', 'add']],
    [Array.prototype, ['push', 'includes']],
    [String.prototype, ['startsWith', 'indexOf', 'split']],
  ];
  let calls = 0;
  const originals = counted.flatMap(([type, names]) => names.map((name) => [type, name, type[name]]));
  for (const [type, name, original] of originals) {
    type[name] = function (...args: unknown[]) {
      calls++;
      return original.apply(this, args);
    };
  }
  try {
    decide();
  } finally {
    for (const [type, name, original] of originals) type[name] = original;
  }
  return calls;
}

const each = (count: number) => Array.from({ length: count }, (_, n) => n);
const granting = (effect: string, access: string, pattern: string) => (gate: Gate, count: number) =>
  each(count).forEach((n) => gate.grant(effect, access, pattern.replace('N', String(n))));

test.each<[string, (gate: Gate, count: number) => unknown]>([
  ['a wildcard in the middle', granting('ALLOW', 'CALL', 'tool:mcp__*_N_*')],
  ['a wildcard at the start', granting('ALLOW', 'CALL', 'tool:*_N')],
  ['a wildcard at the end', granting('ALLOW', 'CALL', 'tool:mcp__files__N*')],
  ['a DENY in capitals', granting('DENY', 'CALL', 'tool:*FILES*_N_*')],
  ['a DENY on other places', granting('DENY', ALL, '/*/kN/*')],
  ['an ALLOW beneath the change', granting('ALLOW', ALL, '/items/a/fN')],
  ['a DENY beneath the change', granting('DENY', ALL, '/items/*/fN')],
  [
    'groups',
    (gate, count) => {
      const groups = each(count).map((n) => `g${n}`);
      gate.record('admin', 'PrincipalUpdated', { principal: 'agent', groups }, { reason: 'test' });
      for (const group of groups) gate.grant('ALLOW', 'CALL', `tool:*_${group}_*`, { to: `group:${group}` });
    },
  ],
  [
    'tiers',
    (gate, count) => {
      const tiers = each(count).map((n) => ({ name: `t${n}`, match: [`tool:*_${n}_*`, `tree:t/*/k${n}`] }));
      gate.record('admin', 'PolicySet', { document: { tiers } }, { reason: 'test' });
    },
  ],
])('a decision does no more work among 1,000 rules that cannot match than among 20: %s', (_, addRules) => {
  const [few, many] = [20, 1000].map((count) => {
    const gate = new Gate({ items: { a: 0, b: {} } })
      .allow('CALL', 'tool:mcp__files__*')
      .allow(ALL, '/items');
    addRules(gate, count);
    const decide = (value: number) => [
      gate.call('mcp__files__read_all'),
      gate.patch(['replace', '/items/a', value], ['replace', '/items/b', { value }]),
    ];
    expect(decide(1)).toMatchObject([{ outcome: 'APPROVED' }, { outcome: 'APPROVED' }]);
    return workOf(() => decide(2));
  });
  expect(few).toBeGreaterThan(0);
  expect(many).toBeLessThanOrEqual(few!);
});
