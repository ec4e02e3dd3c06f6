import { deserializeState, emptyState, Replayer, serializeState, verdictStatuses } from '../src';
import { ALL } from './gate';
import { AT, Harness, WORK } from './harness';

const counts = (successes: number, trials: number) => ({ successes, trials });
const ORDER = { reason: 'test' };
const small = { tasks: [WORK.task], at: [AT], runsPerTask: 2 };

function alarmed(harness: Harness, work: object = {}, alarm: object = {}) {
  const attempt = harness.start(work);
  harness.alarm(attempt, alarm);
  return attempt;
}

describe('advice', () => {
  test('with no study is CONTINUE, alarm or not, and an agent cannot restart against it', () => {
    const harness = new Harness();
    const attempt = alarmed(harness);
    expect([harness.check(harness.start()), harness.check(attempt)]).toEqual([
      'CONTINUE NO_ALARM',
      'CONTINUE ABSTAINED',
    ]);
    expect(() => harness.restart(attempt)).toThrow('Only an operator can order');
  });

  test('is RESTART under a verdict for the very same case, and for no other', () => {
    const harness = new Harness().register('other', ['MONITOR']).certify();
    expect(harness.check(alarmed(harness))).toBe('RESTART CERTIFIED');
    expect([
      harness.check(alarmed(harness, { task: 'other' })),
      harness.check(alarmed(harness, { runtime: 'other' })),
      harness.check(alarmed(harness, { budget: 21 })),
      harness.check(alarmed(harness, {}, { monitor: 'other' })),
      harness.check(alarmed(harness), AT + 1),
    ]).toEqual(Array(5).fill('CONTINUE ABSTAINED'));
    expect([
      harness.check(alarmed(harness, {}, { score: 0.79 })),
      harness.check(alarmed(harness, {}, { calls: AT + 1 })),
      harness.check(harness.start()),
    ]).toEqual(Array(3).fill('CONTINUE NO_ALARM'));
    expect(() => harness.restart(alarmed(harness), { kind: 'CONTEXT_RESET' })).toThrow(
      'says nothing of CONTEXT_RESET',
    );
  });

  test('is RESTART only at the earliest such time', () => {
    const harness = new Harness().certify('study', { at: [8, AT] });
    expect(harness.cells('study').map(({ verdict }: any) => verdict)).toEqual(['RESTART', 'RESTART']);
    expect([harness.check(alarmed(harness), AT), harness.check(alarmed(harness), 8)]).toEqual([
      'RESTART CERTIFIED',
      'CONTINUE ABSTAINED',
    ]);
  });

  test('follows the latest study of a question, and yields to a verdict against', () => {
    const harness = new Harness().certify('first').certify('against', { threshold: 0.5 }, true);
    expect(harness.check(alarmed(harness))).toBe('CONTINUE CERTIFIED');

    const repeated = new Harness()
      .certify('first')
      .study('second', { ...small, monitor: 'watcher', threshold: 0.8 });
    for (const attempt of [repeated.start(), repeated.start()]) repeated.end(attempt, true, 1);
    expect(repeated.check(alarmed(repeated))).toBe('CONTINUE ABSTAINED');
  });

  test('never restarts an enrolled attempt or a replacement, which gets what is left of the budget', () => {
    const budget = WORK.budget - AT;
    const harness = new Harness()
      .certify()
      .certify('shorter', { budget })
      .study('open', { ...small, budget });
    const replacement = harness.restart(alarmed(harness));
    harness.alarm(replacement);
    expect(harness.state.attempts.get(replacement)).toMatchObject({
      budget: WORK.budget - AT,
      enrolments: [],
    });
    expect(harness.check(replacement)).toBe('CONTINUE ABSTAINED');
    expect(harness.check(alarmed(harness.study('next', small)))).toBe('CONTINUE ABSTAINED');
  });
});

describe('a study of cells', () => {
  test('takes attempts in order of starting, not of ending, and speaks once', () => {
    const harness = new Harness();
    const earlier = harness.start();
    harness.study('study', small);
    const [first, second, third] = [harness.start(), harness.start(), harness.start()];
    for (const attempt of [earlier, third, second]) harness.end(attempt, true, 15);
    expect(harness.cells('study')).toBeUndefined();
    harness.end(first, true, 16);
    expect(harness.cells('study')).toMatchObject([
      { continuation: counts(2, 2), restart: counts(1, 2), verdict: 'ABSTAIN' },
    ]);
    harness.end(harness.start(), true, 1);
    expect(harness.events.filter(({ type }) => type === 'StudyCompleted')).toHaveLength(1);
  });

  test('counts a timeout as a failure', () => {
    const harness = new Harness().study('study', small);
    const [seen] = [harness.start(), harness.start()];
    harness.check(seen);
    harness.wait(59.999);
    expect(harness.cells('study')).toBeUndefined();
    harness.wait(0.001);
    expect(harness.cells('study')).toMatchObject([{ continuation: counts(0, 1), restart: counts(0, 2) }]);
    expect(harness.state.attempts.all()).toEqual([]);
  });

  test('times out an attempt only for itself, while another study has time left', () => {
    const one = { ...small, runsPerTask: 1 };
    const harness = new Harness()
      .study('brief', one)
      .study('patient', { ...one, attemptTimeoutSeconds: 600 });
    const attempt = harness.start();
    harness.wait(60);
    harness.end(attempt, true, 1);
    expect([harness.cells('brief')[0].restart, harness.cells('patient')[0].restart]).toEqual([
      counts(0, 1),
      counts(1, 1),
    ]);
  });

  test('counts an ordered restart against RESTART in both arms', () => {
    const harness = new Harness().study('study', small);
    for (const calls of [1, 9]) harness.end(harness.restart(harness.start(), { ...ORDER, calls }), true, 1);
    expect(harness.cells('study')).toMatchObject([{ continuation: counts(2, 2), restart: counts(0, 2) }]);
  });

  test.each([
    [{ ...small, at: [20] }, 'below the budget'],
    [{ ...small, alpha: 1 }, 'Alpha'],
    [{ ...small, kind: 'CONTEXT_RESET' }, 'only for CLEAN'],
    [{ ...small, threshold: 0.5 }, 'needs a monitor'],
    [{ ...small, monitor: 'agent' }, 'not a MONITOR'],
    [{ ...small, tasks: ['a', 'a'] }, 'twice'],
    [{ ...small, monitor: 'watcher', alarms: 10 }, 'in place of'],
    [{ alarms: 10 }, 'needs the monitor'],
    [{}, 'A study needs'],
  ])('%j is refused', (design, cause) => {
    expect(() => new Harness().study('study', design)).toThrow(cause);
  });
});

describe('a trial', () => {
  const trial = (alarms: number) =>
    new Harness().study('trial', { monitor: 'watcher', threshold: 0.5, alarms, kind: 'CONTEXT_RESET' });

  test('draws once, at the first alarm that counts, and no more once it is full', () => {
    const harness = trial(2);
    const [first, second, third] = [harness.start(), harness.start({ task: 'any' }), harness.start()];
    expect([
      harness.alarm(first, { score: 0.4 }),
      harness.alarm(first, { draw: 0.7 }),
      harness.alarm(first, { draw: 0.1, calls: 1 }),
    ]).toEqual([undefined, 'CONTINUE', undefined]);
    expect([harness.alarm(second, { draw: 0.1 }), harness.alarm(third)]).toEqual(['RESTART', undefined]);
    expect([first, second, third].map((attempt) => harness.check(attempt))).toEqual([
      'CONTINUE RANDOMISED',
      'RESTART RANDOMISED',
      'CONTINUE ABSTAINED',
    ]);
  });

  test('compares final outcomes by assignment, whatever was done', () => {
    const harness = trial(4);
    const [obeyed, ignored, abandoned, overruled] = [0, 0, 0, 0.9].map((draw) =>
      alarmed(harness, {}, { draw }),
    );
    const unalarmed = harness.start();
    harness.end(harness.restart(obeyed!, { kind: 'CONTEXT_RESET' }), true, 15);
    harness.end(ignored!, true, 20);
    harness.restart(abandoned!, { kind: 'CONTEXT_RESET' });
    harness.end(harness.restart(overruled!, ORDER), true, 16);
    harness.wait(60);
    expect(harness.cells('trial')).toMatchObject([{ restart: counts(2, 3), continuation: counts(0, 1) }]);
    // The trial was complete before this attempt's own deadline fired.
    expect(harness.state.attempts.get(unalarmed)!.enrolments).toEqual([]);
  });
});

describe('a clean restart', () => {
  const TREE = { jobs: { a: { list: [1, 2, 3], keep: 1 }, b: {} } };
  function working(scope = 'tree:t/jobs/a') {
    const harness = new Harness(TREE)
      .allow(ALL, '')
      .allow('CALL', 'tool:*')
      .grant('ALLOW', ALL, '', { to: 'admin' });
    const attempt = harness.start({}, scope);
    const write = (path: string, value: unknown, by: { agent?: string; attempt?: number } = { attempt }) =>
      expect(
        harness.propose({ tree: 't', attempt: by.attempt, patch: [{ op: 'add', path, value }] }, by.agent)
          .outcome,
      ).toBe('APPROVED');
    return { harness, attempt, write };
  }

  test.each([
    ['longer', [0, 1, 2, 3, 4, 5]],
    ['shorter', [9]],
    ['of another type', {}],
  ])('puts the scope back when a list is %s, leaves the rest, and replays', (_, list) => {
    const { harness, attempt, write } = working();
    write('/jobs/a/list', list);
    const snapshot = serializeState(harness.state);
    write('/jobs/a/new', 1, {});
    write('/jobs/b/other', 1, { agent: 'admin' });
    harness.restart(attempt, ORDER);
    expect(harness.tree).toEqual({ jobs: { a: TREE.jobs.a, b: { other: 1 } } });

    for (const state of [emptyState(), deserializeState(snapshot)]) {
      const replayer = new Replayer(state);
      for (const event of harness.events.slice(state.size)) replayer.feed(event);
      replayer.finish();
      expect([replayer.tally.diverged, replayer.tally.divergedInputs, state.trees.get('t')!.value]).toEqual([
        0,
        0,
        harness.tree,
      ]);
    }
  });

  test('removes a scope that did not exist, and the other kinds keep the edits', () => {
    for (const [kind, left] of [
      ['CLEAN', undefined],
      ['CONTEXT_RESET', 1],
      ['STATE_PRESERVING', 1],
    ]) {
      const { harness, attempt, write } = working('tree:t/jobs/c');
      write('/jobs/c', 1);
      harness.restart(attempt, { ...ORDER, kind });
      expect(harness.tree.jobs.c).toBe(left);
    }
  });

  test.each<[string, (given: ReturnType<typeof working>) => object | void, string]>([
    [
      'someone else wrote there',
      ({ write }) => write('/jobs/a/x', 1, { agent: 'admin' }),
      'Someone else wrote',
    ],
    [
      'someone else wrote above it',
      ({ write }) => write('/jobs', 1, { agent: 'admin' }),
      'Someone else wrote',
    ],
    [
      'another attempt wrote there',
      ({ harness, write }) => write('/jobs/a/x', 1, { attempt: harness.start() }),
      'Someone else wrote',
    ],
    [
      'the agent may not undo it',
      ({ harness }) => void harness.deny('REMOVE', '/jobs'),
      'denied (FORBIDDEN)',
    ],
    [
      'an invariant forbids it',
      ({ harness }) =>
        void harness.policy({ invariants: [{ name: 'n', at: '/jobs/a/new', expr: 'after != null' }] }),
      'denied (INVARIANT)',
    ],
    ['the workspace is halted', ({ harness }) => void harness.order('HALT'), 'denied (HALTED)'],
    ['monitoring was charged to the budget', () => ({ monitorCalls: 1 }), 'Monitoring was charged'],
    ['no budget is left', () => ({ calls: 20 }), 'none of the budget'],
  ])('is refused, and changes nothing, if %s', (_, arrange, cause) => {
    const given = working();
    given.write('/jobs/a/new', 1);
    const more = arrange(given);
    const before = serializeState(given.harness.state);
    expect(() => given.harness.restart(given.attempt, { ...ORDER, ...more })).toThrow(cause);
    expect(serializeState(given.harness.state)).toBe(before);
  });

  test("ends the old attempt's right to propose and to claim", () => {
    const { harness, attempt } = working();
    const { proposal } = harness.propose({ tool: 'x', attempt });
    harness.restart(attempt, ORDER);
    expect(() => harness.followUp(proposal)).toThrow('which is over');
    expect(() => harness.propose({ tool: 'x', attempt })).toThrow('no open attempt');
  });
});

describe('cancelling a study', () => {
  const RETEST = { tasks: [WORK.task], at: [AT], runsPerTask: 40, monitor: 'watcher', threshold: 0.8 };
  const cancel = (harness: Harness, study: string) =>
    harness.record('admin', 'StudyCancelled', { study }, ORDER)[1].data;
  const statuses = (harness: Harness, name: string) =>
    verdictStatuses(harness.state.studies.values()).get(name);
  /** Each run is slow and alarmed, or else a quick success. */
  function retest(harness: Harness, name: string, runs: ('slow win' | 'slow loss' | 'quick')[], design = {}) {
    harness.study(name, { ...RETEST, ...design });
    for (const run of runs)
      harness.end(
        run === 'quick' ? harness.start() : alarmed(harness),
        run !== 'slow loss',
        run === 'quick' ? 2 : WORK.budget,
      );
    return harness;
  }

  test('lets its attempts go, enrols no more, and leaves an earlier verdict alone if it saw little', () => {
    const harness = retest(new Harness().certify('first'), 'mistake', ['slow win']);
    const enrolled = alarmed(harness);
    expect(harness.check(enrolled)).toBe('CONTINUE ABSTAINED');
    expect(cancel(harness, 'mistake')).toMatchObject({
      settled: 1,
      withdrawn: [],
      cells: [{ continuation: counts(1, 1) }],
    });
    harness.wait(120);
    expect([harness.check(enrolled), harness.check(alarmed(harness))]).toEqual(
      Array(2).fill('RESTART CERTIFIED'),
    );
  });

  test('leaves a verdict that its outcomes bore out', () => {
    const harness = retest(new Harness().certify('first'), 'again', [
      ...Array(5).fill('quick'),
      ...Array(5).fill('slow loss'),
    ]);
    expect(cancel(harness, 'again').withdrawn).toEqual([]);
  });

  test.each(['slow win', 'slow loss'] as const)(
    'withdraws a verdict that ran into one %s after another, even in instalments',
    (run) => {
      const harness = new Harness().certify('oldest').certify('first');
      expect(cancel(retest(harness, 'a', Array(4).fill(run)), 'a').withdrawn).toEqual([]);
      expect(cancel(retest(harness, 'b', Array(4).fill(run)), 'b').withdrawn).toEqual([
        { study: 'first', task: WORK.task },
      ]);
      expect(harness.check(alarmed(harness))).toBe('CONTINUE ABSTAINED');
      expect([statuses(harness, 'oldest'), statuses(harness, 'first')]).toEqual([
        [{ status: 'REPLACED', by: 'first' }],
        [{ status: 'WITHDRAWN', by: 'b' }],
      ]);
      expect(harness.certify('anew').check(alarmed(harness))).toBe('RESTART CERTIFIED');
    },
  );

  test('of another question withdraws a verdict only if it had already shown harm', () => {
    const harness = new Harness().certify('first');
    const other = { threshold: 0.5 };
    expect(cancel(retest(harness, 'a', Array(10).fill('slow loss'), other), 'a').withdrawn).toEqual([]);
    expect(cancel(retest(harness, 'b', Array(10).fill('slow win'), other), 'b').withdrawn).toHaveLength(1);
  });

  test('is refused once it has spoken, and for a study that does not exist', () => {
    const harness = new Harness().certify('first');
    expect(() => cancel(harness, 'first')).toThrow('has given its verdicts');
    expect(() => cancel(harness, 'none')).toThrow('no study none');
  });

  test('a verdict that advice does not follow is not called in force', () => {
    const harness = new Harness()
      .certify('first', { at: [8, AT] })
      .certify('against', { threshold: 0.5 }, true);
    expect(statuses(harness, 'first')).toEqual([
      { status: 'PREEMPTED' },
      { status: 'OPPOSED', by: 'against' },
    ]);
  });
});
