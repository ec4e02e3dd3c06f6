import { decodeEvent, encodeEvent, Refusal } from '@docket/events';
import { patchFor } from '@test/naive-patch';
import fc from 'fast-check';
import { deserializeState, emptyState, evolve, Replayer, serializeState } from '../src';
import { ALL, Gate } from './gate';

const TREE = { a: { a: 0, b: [1, 0] }, b: [{ a: 1 }] };

const stored = (events: any[]) =>
  events.map((event) => decodeEvent(encodeEvent('w', event, () => Buffer.alloc(16))));

function replay(events: any[], state = emptyState(), whatIf?: object) {
  const replayer = new Replayer(state, whatIf);
  for (const event of stored(events)) replayer.feed(event);
  replayer.finish();
  return { ...replayer.tally, differences: replayer.differences, state };
}

const step: fc.Arbitrary<(gate: Gate) => unknown> = fc.oneof(
  { weight: 8, arbitrary: patchFor(TREE).map((patch) => (gate: Gate) => gate.propose({ tree: 't', patch })) },
  {
    weight: 3,
    arbitrary: fc.constantFrom(0, -0, 9, 'x', '\uD800').map((n) => (gate: Gate) => gate.call('pay', { n })),
  },
  fc
    .constantFrom(undefined, 'SUCCEEDED')
    .map(
      (outcome) => (gate: Gate) =>
        gate.followUp(gate.events.findLast(({ data }) => data.tool)?.position ?? 0, outcome),
    ),
  fc
    .constantFrom(
      ['SUSPEND', 'agent'],
      ['RESUME', 'agent'],
      ['RESUME', 'agent'],
      ['HALT'],
      ['LIFT_HALT'],
      ['LIFT_HALT'],
    )
    .map(
      ([action, subject]) =>
        (gate: Gate) =>
          gate.order(action!, subject),
    ),
  fc.constantFrom<(gate: Gate) => unknown>(
    (gate) =>
      gate.grant('DENY', 'REPLACE', '/*/a', { expiresAt: new Date(gate.timeMs + 100_000).toISOString() }),
    (gate) => gate.allow('CALL', 'tool:pay', '1.0 / args.n > 0.5'),
    (gate) =>
      gate.policy({
        schemas: { '/b': { type: 'array' } },
        invariants: [{ name: 'order', at: '/a', expr: 'after.map(k, k)[0] == "a"' }],
      }),
    (gate) => gate.setMode('SHADOW'),
    (gate) => (gate.timeMs += 200_000),
  ),
);

test('replay equals the live run, from the start or from a snapshot', () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(step, { minLength: 10, maxLength: 40 }), (steps) => {
      const gate = new Gate(TREE).allow(ALL, '');
      let snapshot = '';
      steps.forEach((each, index) => {
        if (index === 5) snapshot = serializeState(gate.state);
        try {
          each(gate);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
        }
      });
      const decisions = gate.events.filter(({ type }) => type === 'ProposalDecided');
      for (const { data } of decisions) outcomes.add(data.code);

      const whole = replay(gate.events);
      expect(whole).toMatchObject({
        decisions: decisions.length,
        matched: decisions.length,
        divergedInputs: 0,
      });
      const resumed = deserializeState(snapshot);
      const rest = replay(gate.events.slice(resumed.size), resumed);
      expect(rest).toMatchObject({ diverged: 0, divergedInputs: 0 });
      for (const { state } of [whole, rest])
        expect(JSON.parse(serializeState(state))).toEqual(JSON.parse(serializeState(gate.state)));
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(outcomes.size).toBeGreaterThanOrEqual(8);
});

describe('a decision that the kernel would not make', () => {
  function forged(change: object = {}) {
    const gate = new Gate();
    gate.patch(['add', '/a', 1]);
    const decided = gate.events.at(-1);
    return gate.events.with(-1, {
      ...decided,
      data: { ...decided.data, status: 'APPROVED', code: undefined, ...change },
    });
  }

  test('diverges', () => {
    expect(replay(forged())).toMatchObject({
      matched: 0,
      diverged: 1,
      differences: [{ proposal: 5, status: 'DENIED', code: 'FORBIDDEN' }],
    });
  });

  test('diverges whatever version of the rules it names', () => {
    expect(replay(forged({ rulesVersion: 0 }))).toMatchObject({ diverged: 1, otherRules: 1 });
  });

  test('is still what recovery folds', () => {
    const state = emptyState();
    for (const event of forged()) evolve(state, event);
    expect(state.trees.get('t')!.value).toEqual({ a: 1 });
  });
});

test('a grant by someone who could not give it diverges', () => {
  const { events } = new Gate().allow(ALL, '');
  expect(replay(events.with(-1, { ...events.at(-1), actor: 'agent' })).divergedInputs).toBe(1);
});

test('under other rules, each proposal is judged as things stood, so differences do not cascade', () => {
  const gate = new Gate().allow(ALL, '');
  const { proposal } = gate.patch(['add', '/a', {}]);
  gate.patch(['add', '/a/b', 1]);
  const policy = { trees: { t: { schemas: { '/a': { required: ['b'] } } } } };
  expect(replay(gate.events, emptyState(), { policy })).toMatchObject({
    matched: 1,
    differences: [{ proposal, code: 'SCHEMA' }],
  });
  expect(replay(gate.events, emptyState(), { endGrants: [5] }).diverged).toBe(2);
});
