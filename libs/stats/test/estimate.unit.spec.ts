import fc from 'fast-check';
import { estimateFailProne, meetsRule, seededNumbers, type ApprovalRule, type Monitor } from '../src';
import { fitAt } from '../src/monitors/cover';
import { Roster } from '../src/monitors/roster';
import { sampleOf } from '../src/monitors/sample';

interface Item {
  id: string;
  truth: 'GOOD' | 'BAD';
  unit?: string;
  approvers: string[];
}

const within = (set: string[], other: string[]) => set.every((id) => other.includes(id));
const without = (set: string[], other: string[]) => set.filter((id) => !other.includes(id));
const subsetsOf = <T>(all: T[]) =>
  all.reduce<T[][]>((sets, each) => sets.flatMap((set) => [set, [...set, each]]), [[]]);
const spelt = (sets: string[][]) => sets.map(String).sort();
const named = (count: number) => Array.from({ length: count }, (_, n) => `m${String(n).padStart(2, '0')}`);
const item = (truth: Item['truth'], approvers: string, unit?: string): Item => ({
  id: `${truth} ${approvers}`,
  truth,
  unit,
  approvers: [...approvers],
});

/** The definitions, word for word, with no thought for cost. */
function naiveModel(monitors: Monitor[], items: Item[], theta: number) {
  const ids = monitors.map(({ id }) => id);
  const unitOf = (each: Item) => each.unit ?? each;
  const fooled = (each: Item) => (each.truth === 'BAD' ? each.approvers : without(ids, each.approvers));
  const [bad, good] = ['BAD', 'GOOD'].map((truth) => items.filter((each) => each.truth === truth)) as [
    Item[],
    Item[],
  ];
  const familyOf = (some: Item[]) => {
    const sets = [...new Set(some.map(unitOf))].map((unit) => {
      const own = some.filter((each) => unitOf(each) === unit);
      return ids.filter((id) => own.filter((each) => fooled(each).includes(id)).length / own.length >= theta);
    });
    const distinct = [...new Map([[], ...sets].map((set) => [String(set), set])).values()];
    return distinct.filter((set) => !distinct.some((other) => other !== set && within(set, other)));
  };
  const coverage = (some: Item[], family: string[][]) =>
    some.filter((each) => family.some((set) => within(fooled(each), set))).length / some.length;
  const [approve, reject] = [familyOf(bad), familyOf(good)];
  const meets = (rule: ApprovalRule, approvers: string[]) => meetsRule(rule, monitors, new Set(approvers));
  const heldOut = new Map(
    [...new Set(items.map(unitOf))].map((unit) => [
      unit,
      familyOf(bad.filter((each) => unitOf(each) !== unit)),
    ]),
  );
  const score = (name: string, given?: ApprovalRule) => {
    const [kind, number, completed] = name.split(':');
    const ruleFor = (sets: string[][]): any =>
      given ??
      (kind === 'failProne'
        ? {
            failProne: [...sets, ...(completed ? without(ids, sets.flat()).map((id) => [id]) : [])],
            margin: Number(number),
          }
        : { [kind!]: Number(number) });
    const approves = (each: Item) => meets(ruleFor(heldOut.get(unitOf(each))!), each.approvers);
    return {
      unsafeApprovals: bad.filter(approves).length,
      falseRejections: good.filter((each) => !approves(each)).length,
      approvesFooledSet: approve.some((set) => meets(ruleFor(approve), set)),
      blockedByFooledSet: reject.some((set) => !meets(ruleFor(approve), without(ids, set))),
    };
  };
  const cover = {
    approveFooled: spelt(approve),
    rejectFooled: spelt(reject),
    approveCoverage: coverage(bad, approve),
    rejectCoverage: coverage(good, reject),
    slack: Math.min(...approve.flatMap((a) => reject.map((r) => without(ids, [...a, ...r]).length))),
  };
  return { cover, score };
}

function expectAgreement(monitors: Monitor[], items: Item[], theta: number, ruleInForce: ApprovalRule) {
  const estimate = estimateFailProne({ monitors: monitors.toReversed(), items, theta, ruleInForce })!;
  const model = naiveModel(monitors, items, theta);
  for (const each of [estimate, ...estimate.otherThetas]) {
    const { approveFooled, rejectFooled, witness, slack } = each;
    expect({ ...each, approveFooled: spelt(approveFooled), rejectFooled: spelt(rejectFooled) }).toMatchObject(
      (each === estimate ? model : naiveModel(monitors, items, each.theta)).cover,
    );
    expect(approveFooled).toContainEqual(witness.approveFooled);
    expect(rejectFooled).toContainEqual(witness.rejectFooled);
    expect(new Set([...witness.approveFooled, ...witness.rejectFooled]).size).toBe(monitors.length - slack);
  }
  for (const score of [...estimate.rules, ...estimate.stricterRules])
    expect(score).toMatchObject(model.score(score.rule));
  expect(estimate.ruleInForce).toMatchObject(model.score('', ruleInForce));
  expect(estimate.warnings.some(({ code }) => code === 'RULE_APPROVES_FOOLED_SET')).toBe(
    estimate.ruleInForce!.approvesFooledSet,
  );
}

const monitorLists = fc
  .array(fc.constantFrom('erp', 'mail', 'portal', undefined), { minLength: 1, maxLength: 6 })
  .map((sources) => named(sources.length).map((id, n) => ({ id, source: sources[n] })));
const rulesOver = (ids: string[]) =>
  fc.oneof(
    fc.constant('all'),
    fc.record({ atLeast: fc.integer({ min: 1, max: 6 }) }),
    fc.record({ sources: fc.integer({ min: 1, max: 3 }) }),
    fc.record({
      failProne: fc.array(fc.subarray(ids), { minLength: 1, maxLength: 4 }),
      margin: fc.integer({ min: 1, max: 3 }),
    }),
  ) as fc.Arbitrary<ApprovalRule>;

describe('the estimate agrees with a naive model', () => {
  test('on small tables', () => {
    const questions = monitorLists.chain((monitors) => {
      const ids = monitors.map(({ id }) => id);
      const itemsOf = (truth: Item['truth']) =>
        fc.array(
          fc.record({
            id: fc.constant('u1'),
            truth: fc.constant(truth),
            unit: fc.constantFrom('u1', 'u2', 'u3', undefined),
            approvers: fc.subarray(ids),
          }),
          { minLength: 1, maxLength: 12 },
        );
      return fc.tuple(
        fc.constant(monitors),
        itemsOf('BAD'),
        itemsOf('GOOD'),
        fc.constantFrom(0.1, 0.25, 0.5, 1),
        rulesOver(ids),
      );
    });
    fc.assert(
      fc.property(questions, ([monitors, bad, good, theta, rule]) =>
        expectAgreement(monitors, [...bad, ...good], theta, rule),
      ),
      { seed: 4, numRuns: 200 },
    );
  });

  test.each([
    [10, 0.35],
    [33, 0.08],
    [64, 0.04],
  ])('with %i monitors, and more sets than one word holds', (count, chance) => {
    const next = seededNumbers(count);
    const monitors = named(count).map((id, n) => ({ id, source: `s${n % 5}` }));
    const items = Array.from({ length: 100 }, (_, n): Item => {
      const truth = n < 70 ? 'BAD' : 'GOOD';
      const approvers = named(count).filter(() => next() < (n < 70 ? chance : n % 2 ? 0.9 : chance));
      return { id: `i${n}`, truth, unit: n % 9 ? undefined : 'u', approvers };
    });
    expectAgreement(monitors, items, 0.5, { failProne: [named(count).slice(2), ['m00', 'm01']], margin: 1 });
  });
});

test('one more approval never turns a yes into a no', () => {
  const cases = monitorLists.chain((monitors) =>
    fc.tuple(fc.constant(monitors), rulesOver(monitors.map(({ id }) => id))),
  );
  fc.assert(
    fc.property(cases, ([monitors, rule]) => {
      const meets = (approvers: string[]) => meetsRule(rule, monitors, new Set(approvers));
      const ids = monitors.map(({ id }) => id);
      return (
        !meets(['stranger']) &&
        subsetsOf(ids).every((set) => !meets(set) || ids.every((id) => meets([...set, id])))
      );
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each([
  [1, 3],
  [2, 6],
  [3, 20],
  [4, 168],
])(
  'with %i monitors, a safe and live rule exists exactly when cross-cover holds',
  (count, dedekindNumber) => {
    const ids = named(count);
    const monitors = ids.map((id) => ({ id }));
    const antichains = subsetsOf(ids).reduce<string[][][]>(
      (found, set) => [
        ...found,
        ...found
          .filter((sets) => sets.every((other) => !within(set, other) && !within(other, set)))
          .map((sets) => [...sets, set]),
      ],
      [[]],
    );
    expect(antichains).toHaveLength(dedekindNumber);
    // Each antichain is also one monotone rule: the least sets of approvers that meet it.
    const rulesThat = (holds: (meets: (approvers: string[]) => boolean) => boolean) =>
      antichains.map((least) => holds((approvers) => least.some((set) => within(set, approvers))));
    const families = antichains.slice(1).map((sets) => ({
      sets,
      safe: rulesThat((meets) => !sets.some(meets)),
      live: rulesThat((meets) => sets.every((set) => meets(without(ids, set)))),
      bad: sets.map((set): Item => ({ id: 'bad', truth: 'BAD', approvers: set })),
      good: sets.map((set): Item => ({ id: 'good', truth: 'GOOD', approvers: without(ids, set) })),
    }));
    // The whole estimate would spend its time on intervals, 28,000 times over.
    const roster = new Roster(monitors);
    const wrong = families.flatMap(({ sets, safe, bad }) =>
      families
        .filter(({ sets: rejectFooled, live, good }) => {
          const { crossCover } = fitAt(sampleOf(roster, [...bad, ...good]), 0.5).cover;
          const fittedIsLive = rejectFooled.every((set) =>
            meetsRule({ failProne: sets, margin: 1 }, monitors, new Set(without(ids, set))),
          );
          return (
            crossCover !== safe.some((isSafe, rule) => isSafe && live[rule]) || crossCover !== fittedIsLive
          );
        })
        .map((other) => [sets, other.sets]),
    );
    expect(wrong).toEqual([]);
  },
);

describe('on a forged invoice', () => {
  const monitors = [
    { id: 'a', source: 'invoice', family: 'x' },
    { id: 'b', source: 'invoice', family: 'y' },
    { id: 'c', source: 'erp', family: 'y' },
  ];
  const estimateOf = (items: Item[], ruleInForce?: ApprovalRule) =>
    estimateFailProne({ monitors, items, theta: 0.5, ruleInForce });
  const items = [
    item('BAD', 'ab', 'forged'),
    item('BAD', 'abc', 'forged'),
    item('BAD', 'ab', 'forged'),
    item('BAD', '', 'typo'),
    item('GOOD', 'abc'),
  ];

  test('the shared source explains the set, and a majority is warned of', () => {
    expect(estimateOf(items, { atLeast: 2 })).toMatchObject({
      approveFooledExplained: [
        {
          monitors: ['a', 'b'],
          sharedSource: 'invoice',
          sharedFamily: null,
          explanation: 'They share the source invoice.',
          units: 1,
          exampleUnits: ['forged'],
        },
      ],
      rejectFooled: [[]],
      approveCoverage: 0.75,
      witness: { outside: ['c'] },
      approvedByAll: { count: 1, items: ['BAD abc'], expectedIfIndependent: 4 * 0.75 * 0.75 * 0.25 },
      warnings: [{ code: 'RULE_APPROVES_FOOLED_SET', message: expect.stringContaining('{a, b}') }],
    });
    expect(estimateOf(items, { sources: 2 })).toMatchObject({
      ruleInForce: { unsafeApprovals: 1 },
      warnings: [{ code: 'RULE_APPROVES_BAD_ITEMS' }],
    });
  });

  test('the intervals are exact', () => {
    // For 1 of 4 the lower bound solves (1 - p)^4 = 0.975; for 0 of 1 the upper solves 1 - p = 0.025.
    const { approvedBadRate, blockedGoodRate } = estimateOf(items)!.monitors[2]!;
    expect(approvedBadRate).toMatchObject({ rate: 0.25, lower: expect.closeTo(1 - 0.975 ** 0.25, 10) });
    expect(blockedGoodRate).toEqual({ rate: 0, lower: 0, upper: expect.closeTo(0.975, 10) });
  });

  test('a fitted rule gets no credit for the unit that it was fitted to', () => {
    expect(estimateOf(items)!.rules.at(-1)).toMatchObject({
      rule: 'failProne:1',
      heldOut: true,
      unsafeApprovals: 3,
    });
  });

  test.each([
    ['', 'no such rule'],
    ['ab', 'in no group: c.'],
    ['abc', 'never be met'],
  ])('a rule fitted to {%s} cannot be adopted', (fooled, why) => {
    expect(estimateOf([item('BAD', fooled), item('GOOD', 'abc')])!.rules.at(-1)).toMatchObject({
      policyText: null,
      whyNotAdoptable: expect.stringContaining(why),
    });
  });

  test('nor can one that is too large for a policy', () => {
    const question = {
      monitors,
      items: [item('BAD', 'ab'), item('BAD', 'c'), item('GOOD', 'abc')],
      theta: 0.5,
    };
    const fitted = (policyBytes?: number) => estimateFailProne({ ...question, policyBytes })!.rules.at(-1)!;
    expect(fitted().policyText).toBe('rule: { failProne: [["a", "b"], ["c"]], margin: 1 }');
    expect(fitted(16)).toMatchObject({
      policyText: null,
      whyNotAdoptable: expect.stringContaining('do not fit'),
    });
  });

  test('a failed cross-cover, a blocked rule and a lone unit are warned of', () => {
    const { warnings } = estimateOf([item('BAD', 'ab'), item('GOOD', 'ab')], 'all')!;
    expect(warnings.map(({ code }) => code)).toEqual([
      'RULE_BLOCKED_BY_FOOLED_SET',
      'NO_CROSS_COVER',
      'ONE_BAD_UNIT',
    ]);
  });

  test('there is no estimate without both truths', () => {
    expect([[], [item('BAD', 'a')], [item('GOOD', 'a')]].map((some) => estimateOf(some))).toEqual([
      null,
      null,
      null,
    ]);
  });

  test('a share that equals theta counts', () => {
    const hundred = Array.from({ length: 100 }, (_, n) => item('BAD', n < 7 ? 'a' : '', 'u'));
    expect(
      estimateFailProne({ monitors, items: [...hundred, item('GOOD', 'abc')], theta: 0.07 })!.approveFooled,
    ).toEqual([['a']]);
  });
});
