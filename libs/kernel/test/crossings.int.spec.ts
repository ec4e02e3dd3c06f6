import { decodeEvent, encodeEvent, Refusal } from '@docket/events';
import { seededNumbers } from '@docket/stats';
import {
  ContentRewriter,
  deserializeState,
  dueInputs,
  emptyState,
  evolve,
  Replayer,
  inUseIn,
  RetentionSurvey,
  serializeState,
  Spellings,
} from '../src';
import { Tiered } from './tiered';

const NAME = 'Quilla';

/** Waiting proposals and drills, while policy, monitors, observer rules and attempts change around them. */
function randomHistory(seed: number) {
  const next = seededNumbers(seed);
  const pick = <T>(...choices: T[]) => choices[Math.floor(next() * choices.length)]!;
  const stop = () => pick('SUSPEND', 'HALT');
  const tier = (name: string, match: string[]) => ({
    name,
    match,
    ...pick<object>(
      {},
      { monitors: ['a', 'b', 'c'], rule: pick<unknown>('all', { atLeast: 1 }, { sources: 2 }) },
      { monitors: ['erp', 'c'], rule: pick<unknown>('all', { atLeast: 1 }) },
    ),
    deadlineSeconds: pick(10, 30),
    review: pick('never', 'always', 'untilMature'),
    reviewDeadlineSeconds: pick(5, 40),
    maturity: { tolerance: pick(0.4, 0.45), alpha: 0.7, sampleRate: 0.5 },
  });
  const policy = () => ({
    tiers: [tier('risky', ['tool:pay', 'tree:t/x']), tier(pick('other', 'new'), ['tool:pay', 'tree:t/list'])],
    ruleMonitors: [{ id: 'erp', source: 'erp', expr: 'trees.t.y == 1 || trees.t.y > 2' }],
    observer: {
      denials: { count: 4, withinSeconds: 20, then: stop() },
      loops: { count: 3, withinSeconds: 20, then: stop() },
    },
  });
  const gate = new Tiered(undefined, { x: 0, y: 1, z: 0, list: [1, 2], [NAME]: 0 }).document(policy());
  const ids = [gate.submit()];
  const recent = () => pick(...ids.slice(-4));
  const attempt = () => pick(...gate.state.attempts.all().map(({ id }) => id), undefined);
  const operation = () => ({
    op: pick('add', 'add', 'replace', 'remove'),
    path: pick('/x', '/x', '/y', '/z', '/list/0', '/list/-', `/${NAME}`),
    value: pick<unknown>(1, 2, 3, NAME, 'a'.repeat(4000)),
  });
  const request = () =>
    next() < 0.4
      ? { tool: 'pay', args: { to: pick(NAME, 'other') } }
      : { tree: 't', patch: pick(1, 1, 2) === 1 ? [operation()] : [operation(), operation()] };
  const administer = (type: string, data: object) => gate.record('admin', type, data, { reason: NAME });
  const judge = () => gate.judge(recent(), pick('', '', '', '!') + pick('a', 'b', 'c'));
  const rare = [
    () => gate.withdraw(recent()),
    () => gate.document(policy()),
    () => gate.order(pick('SUSPEND', 'RESUME', 'RESUME'), pick('a', 'c')),
    () => next() < 0.2 && gate.order('REVOKE', 'b'),
    () => gate.order('HALT'),
    () => administer('PrincipalUpdated', { principal: 'b', source: pick('invoice', 'portal') }),
    () => administer('PrincipalUpdated', { principal: 'a', roles: [pick('MONITOR', 'MONITOR', 'AUDITOR')] }),
    () => administer('DemotionOrdered', { agent: 'agent', tier: 'risky' }),
    () => gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: pick('old', 'new') }),
    () => gate.setMode(pick('SHADOW', 'ENFORCE', 'ENFORCE')),
    () => gate.start({}, 'tree:t/z'),
    () => gate.restart(attempt() ?? 0, { reason: NAME }),
  ];
  const usual = [
    () => ids.push(gate.submit({ ...request(), attempt: attempt() }, { draw: next() })),
    () => ids.push(gate.submit(request(), next() < 0.5 ? { drill: { truth: 'BAD' } } : { draw: next() })),
    judge,
    judge,
    judge,
    judge,
    () => gate.review(pick(...gate.state.undecided.keys(), 0), next() < 0.9),
    () => gate.label(pick(...ids), pick('GOOD', 'BAD')),
    () => gate.followUp(recent(), pick(undefined, 'SUCCEEDED')),
    () => (gate.state.halted ? gate.order('LIFT_HALT') : gate.order('RESUME', 'agent')),
    () => pick<() => unknown>(...rare)(),
  ];
  for (let step = 0; step < 250; step++) {
    try {
      pick<() => unknown>(...usual)();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    // Outside the `try`: a deadline that is refused, or stays due, would stop the ledger.
    if (next() < 0.1) gate.wait(pick(3, 12));
    expect([...dueInputs(gate.state, gate.time)]).toEqual([]);
    for (const id of gate.state.undecided.keys())
      expect(gate.state.pending.get(id)?.wait?.deadline).toBeDefined();
  }
  return gate;
}

function replayed(events: any[], from = 0) {
  const state = emptyState();
  for (const event of events.slice(0, from)) evolve(state, event);
  const replayer = new Replayer(deserializeState(serializeState(state)));
  for (const event of events.slice(from)) replayer.feed(event);
  replayer.finish();
  const { diverged, divergedInputs } = replayer.tally;
  return diverged + divergedInputs;
}

function erased(events: any[]) {
  const next = seededNumbers(1);
  const spellings = new Spellings([NAME], (length) => Uint8Array.from({ length }, () => next() * 256));
  const state = emptyState();
  return events.map((original) => {
    const content = new ContentRewriter(spellings, state, original).rewrite();
    const event = content === undefined ? original : { ...original, content, erased: 'replaced' };
    evolve(state, event);
    return event;
  });
}

function retained(events: any[], size: number) {
  const survey = new RetentionSurvey(inUseIn(emptyState()));
  for (const event of events.slice(0, size)) survey.feed(event);
  const dropped = new Set(survey.finish());
  return events.map((event) => {
    if (!dropped.has(event.position)) return event;
    const { position, leaf } = encodeEvent('w', event, () => Buffer.alloc(16));
    return decodeEvent({ position, leaf, erasure: { position: Infinity, contentHash: null } });
  });
}

test('whatever meets a waiting proposal, its deadline fires once and history replays, also erased or retained', () => {
  for (let seed = 1; seed <= 15; seed++) {
    const { events } = randomHistory(seed);
    const middle = events.findIndex(
      ({ position, cause }) => position > events.length / 2 && cause === undefined,
    );
    const histories = [events, erased(events), retained(events, middle)];
    expect([seed, ...histories.flatMap((each) => [replayed(each), replayed(each, middle)])]).toEqual([
      seed,
      0,
      0,
      0,
      0,
      0,
      0,
    ]);
  }
});
