import { card } from '@test/aap';
import fc from 'fast-check';
import { Watched } from './watched';

const within = (count: number, then = 'SUSPEND') => ({ count, withinSeconds: 60, then });
const LEASE = { lease: { observer: 'watchdog', seconds: 30 } };
const JUDGED = { tiers: [{ name: 'judged', match: ['tool:ok'], monitors: ['judge'], deadlineSeconds: 5 }] };

test.each([
  [null, 'observer: '],
  [{ denial: within(5) }, 'observer.denial: unknown field'],
  [{ denials: { count: 5, then: 'SUSPEND' } }, 'observer.denials.withinSeconds: is missing'],
  [{ denials: within(0) }, 'observer.denials.count: must be 1 or more'],
  [{ denials: within(2.5) }, 'observer.denials.count: '],
  [{ denials: within(1e9) }, 'observer.denials.count: must be 10000 at most'],
  [{ denials: { ...within(5), withinSeconds: 0 } }, 'observer.denials.withinSeconds: must be above 0'],
  [{ loops: within(1) }, 'observer.loops.count: must be 2 or more'],
  [{ loops: within(4, 'suspend') }, 'observer.loops.then: must be SUSPEND, REVOKE or HALT'],
  [{ findings: { severe: 'HALT' } }, 'observer.findings.severe: unknown field'],
  [{ findings: { high: 'RESUME' } }, 'observer.findings.high: must be'],
  [{ lease: { observer: 'watchdog', seconds: '30' } }, 'observer.lease.seconds: '],
  [{ lease: { observer: 'nobody', seconds: 30 } }, 'observer.lease.observer: there is no principal nobody'],
  [{ lease: { observer: 'admin', seconds: 30 } }, 'observer.lease.observer: admin is not an OBSERVER'],
])('the rules %j are refused with their place', (rules, message) => {
  expect(() => new Watched().rules(rules)).toThrow(
    expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(message) }),
  );
});

describe('the transition table', () => {
  const STARTS = ['ACTIVE', 'SUSPENDED', 'REVOKED'].flatMap((own) => [own, `${own} in HALTED`]);
  // A row for each action, a column for each start. A dash is no transition.
  const TABLE: Record<string, string[]> = {
    SUSPEND: ['SUSPENDED', 'SUSPENDED in HALTED', '-', '-', '-', '-'],
    RESUME: ['-', '-', 'ACTIVE', 'ACTIVE in HALTED', '-', '-'],
    REVOKE: ['REVOKED', 'REVOKED in HALTED', 'REVOKED', 'REVOKED in HALTED', '-', '-'],
    HALT: ['ACTIVE in HALTED', '-', 'SUSPENDED in HALTED', '-', 'REVOKED in HALTED', '-'],
    LIFT_HALT: ['-', 'ACTIVE', '-', 'SUSPENDED', '-', 'REVOKED'],
  };

  function row(act: (gate: Watched) => unknown, prepare: (gate: Watched) => unknown = () => undefined) {
    return STARTS.map((start) => {
      const gate = new Watched();
      prepare(gate);
      if (start.startsWith('SUSPENDED')) gate.order('SUSPEND', 'agent');
      if (start.startsWith('REVOKED')) gate.order('REVOKE', 'agent');
      if (start.endsWith('HALTED')) gate.order('HALT');
      const before = gate.transitions.length;
      act(gate);
      gate.expectReplay();
      const drawn = gate.transitions.slice(before);
      expect(drawn.length).toBe(gate.standing() === start ? 0 : 1);
      return drawn.length === 0 ? '-' : gate.standing();
    });
  }

  test.each(Object.keys(TABLE))('%s by an operator', (action) => {
    const order = (gate: Watched) => {
      try {
        gate.order(action, action.endsWith('HALT') ? undefined : 'agent');
      } catch (error: any) {
        expect(error.code).toBe('CONFLICT');
      }
    };
    expect(row(order)).toEqual(TABLE[action]);
  });

  describe.each(['SUSPEND', 'REVOKE', 'HALT'])('%s', (then) => {
    test('by a finding', () => {
      const prepare = (gate: Watched) => gate.rules({ findings: { high: then } });
      expect(row((gate) => gate.report('HIGH'), prepare)).toEqual(TABLE[then]);
    });

    test.each(['denials', 'loops'])('by %s, which only an agent that is free to act can run up', (rule) => {
      const prepare = (gate: Watched) => gate.rules({ [rule]: within(2, then) });
      expect(row((gate) => gate.calls('no', 'no'), prepare)).toEqual([
        TABLE[then]![0],
        '-',
        '-',
        '-',
        '-',
        '-',
      ]);
    });
  });

  test('HALT by the lease, and SUSPEND by the card', () => {
    const wait = (gate: Watched) => gate.wait(30);
    expect(row(wait, (gate) => gate.rules(LEASE))).toEqual(TABLE.HALT);
    expect(row(wait, (gate) => gate.card(card({}, { expires_at: '2026-01-01T00:00:30Z' })))).toEqual(
      TABLE.SUSPEND,
    );
  });
});

describe('denials', () => {
  test('stop the agent with the denial that makes the count, and link to each', () => {
    const gate = new Watched({ denials: within(3) });
    expect(gate.calls('a', 'ok', 'b', 'c', 'ok')).toEqual([
      'FORBIDDEN',
      'APPROVED',
      'FORBIDDEN',
      'FORBIDDEN',
      'SUSPENDED',
    ]);
    const evidence = gate.all('ProposalDecided').filter(({ data }) => data.code === 'FORBIDDEN');
    expect(gate.all('ObserverTransitioned')).toMatchObject([
      {
        cause: evidence[2].cause,
        data: { subject: 'agent', trigger: 'denials', evidence: evidence.map(({ position }) => position) },
      },
    ]);
  });

  test('count within the window, for each agent apart, and afresh after a resume', () => {
    const gate = new Watched({ denials: within(3) }).register('other', ['AGENT']);
    gate.calls('a');
    gate.wait(60.001).calls('a', 'a');
    gate.propose({ tool: 'a' }, 'other');
    expect(gate.standing()).toBe('ACTIVE');
    expect(gate.wait(60).calls('a', 'a')).toEqual(['FORBIDDEN', 'SUSPENDED']);
    gate.order('RESUME', 'agent');
    expect(gate.calls('a', 'a', 'ok', 'a', 'ok').slice(2)).toEqual(['APPROVED', 'FORBIDDEN', 'SUSPENDED']);
  });

  test('count afresh after a halt only where they bring one', () => {
    const after = (then: string) => {
      const gate = new Watched({ denials: within(2, then) });
      gate.calls('a');
      gate.order('HALT');
      gate.order('LIFT_HALT');
      gate.calls('a');
      return gate.standing();
    };
    expect([after('HALT'), after('SUSPEND')]).toEqual(['ACTIVE', 'SUSPENDED']);
  });

  const answered = (type: string, actor: string, data: object, content?: object) => (gate: Watched) =>
    gate.record(
      actor,
      type,
      { proposal: gate.call(actor === 'admin' ? 'reviewed' : 'ok').proposal, ...data },
      content,
    );
  test.each<[string, boolean, boolean, (gate: Watched) => unknown]>([
    ['MALFORMED', true, true, (gate) => gate.propose({})],
    ['FORBIDDEN', true, true, (gate) => gate.call('no')],
    ['SCHEMA', true, true, (gate) => gate.patch(['add', '/number', 'text'])],
    ['INVARIANT', true, true, (gate) => gate.patch(['add', '/small', 9])],
    [
      'MONITORS',
      true,
      true,
      answered('JudgmentGiven', 'judge', { verdict: 'BAD', leafHash: '0'.repeat(64) }),
    ],
    ['CONFLICT', false, true, (gate) => gate.patch(['remove', '/absent'])],
    ['ERROR', false, true, (gate) => gate.patch(['add', '/small', 'text'])],
    ['REVIEW', false, true, answered('ProposalReviewed', 'admin', { approve: false }, { reason: 'no' })],
    ['DEADLINE', false, true, (gate) => gate.call('ok') && gate.wait(5)],
    ['WITHDRAWN', false, false, answered('ProposalWithdrawn', 'agent', {})],
  ])('%s counts as a denial: %s; toward a loop: %s', (code, asDenial, asLoop, deny) => {
    const policy = {
      tiers: [...JUDGED.tiers, { name: 'reviewed', match: ['tool:reviewed'], review: 'always' }],
      trees: {
        t: {
          schemas: { '/number': { type: 'number' } },
          invariants: [{ name: 'small', at: '/small', expr: 'after < 5' }],
        },
      },
    };
    const fires = (rule: string) => {
      const gate = new Watched({ [rule]: within(2) }, policy).allow('CALL', 'tool:reviewed');
      deny(gate);
      deny(gate);
      expect(gate.all('ProposalDecided').map(({ data }) => data.code)).toEqual([code, code]);
      gate.expectReplay();
      return gate.standing() === 'SUSPENDED';
    };
    expect([fires('denials'), fires('loops')]).toEqual([asDenial, asLoop]);
  });

  test("in shadow mode, imported or drilled count toward no rule, though a shadow agent's patches do", () => {
    const gate = new Watched({ denials: within(2), loops: within(2) }, JUDGED);
    for (let round = 0; round < 2; round++) {
      gate.record('admin', 'ProposalSubmitted', { agent: 'agent', tool: 'no', imported: true }, {});
      const [drill] = gate.record(
        'admin',
        'ProposalSubmitted',
        { agent: 'agent', tool: 'ok', drill: { truth: 'BAD' } },
        {},
      );
      gate.record('judge', 'JudgmentGiven', {
        proposal: drill.position,
        verdict: 'BAD',
        leafHash: '0'.repeat(64),
      });
    }
    gate.setMode('SHADOW').calls('no', 'no');
    expect([gate.all('ProposalDecided').length, gate.standing()]).toEqual([6, 'ACTIVE']);
    for (const tree of ['one', 'two']) gate.propose({ tree, patch: [{ op: 'add', path: '/a', value: 1 }] });
    expect(gate.standing()).toBe('SUSPENDED');
  });

  test('that stop an agent also deny what it has waiting', () => {
    const gate = new Watched({ denials: within(1) }, JUDGED);
    const { proposal } = gate.call('ok');
    gate.call('no');
    expect(gate.all('ProposalDecided').at(-1).data).toMatchObject({ proposal, code: 'SUSPENDED' });
  });
});

describe('a loop', () => {
  test('is the same call, whatever the order of its keys, its justification and what comes between', () => {
    const gate = new Watched({ loops: within(3) });
    gate.call('no', { a: 1, b: 2 });
    for (const a of [2, 3, 4]) gate.call('no', { a, b: 2 });
    gate.call('other', { a: 1, b: 2 });
    gate.propose({ tool: 'no', args: { b: 2, a: 1 }, justification: 'Really' });
    expect(gate.standing()).toBe('ACTIVE');
    gate.call('no', { a: 1, b: 2 });
    const denials = gate.all('ProposalDecided').map(({ position }) => position);
    expect(gate.transitions).toMatchObject([
      { trigger: 'loops', evidence: [denials[0], denials[5], denials[6]] },
    ]);
  });

  test('is not a conflict tried again from a newer version', () => {
    const gate = new Watched({ loops: within(2) });
    const attempt = (baseVersion: number) =>
      gate.propose({ tree: 't', baseVersion, patch: [{ op: 'add', path: '/a', value: 1 }] }).outcome;
    expect([1, 2, 2, 2].map(attempt)).toEqual(['CONFLICT', 'CONFLICT', 'CONFLICT', 'SUSPENDED']);
  });

  test('puts no digest in an event', () => {
    const gate = new Watched({ loops: within(3) });
    gate.call('no', { name: 'someone' });
    expect(JSON.stringify(gate.events)).not.toContain(gate.state.loopStrikes.get('agent')![0]!.likeness);
  });
});

test('the state keeps nothing without rules, and a bounded amount with them', () => {
  const gate = new Watched();
  const kept = () =>
    [gate.state.denialStrikes, gate.state.loopStrikes].map((each) => each.get('agent')?.length);
  gate.calls('no');
  expect(kept()).toEqual([undefined, undefined]);
  gate.rules({ denials: within(2000), loops: within(2) });
  for (let n = 0; n < 1100; n++) gate.call('no', { n });
  expect(kept()).toEqual([1100, 1000]);
  gate.wait(61).calls('no');
  expect(kept()).toEqual([1, 1]);
  gate.rules({});
  expect(kept()).toEqual([undefined, undefined]);
});

test('the rules for denials and loops agree with a naive count', () => {
  const steps = fc.array(
    fc.oneof(fc.constantFrom('a', 'b', 'c', 'ok', 'resume'), fc.integer({ min: 1, max: 40 })),
    {
      minLength: 20,
      maxLength: 60,
    },
  );
  const property = fc.property(steps, (script) => {
    const gate = new Watched({ denials: within(5), loops: within(3) });
    let denied: { tool: string; timeMs: number }[] = [];
    let isStopped = false;
    for (const step of script) {
      if (typeof step === 'number') gate.wait(step);
      else if (step !== 'resume') gate.call(step);
      else if (isStopped) [denied, isStopped] = gate.order('RESUME', 'agent') && [[], false];
      if (['a', 'b', 'c'].includes(String(step)) && !isStopped) {
        denied.push({ tool: String(step), timeMs: gate.timeMs });
        const recent = denied.filter(({ timeMs }) => gate.timeMs - timeMs <= 60_000);
        isStopped = recent.length >= 5 || recent.filter(({ tool }) => tool === step).length >= 3;
      }
      expect(gate.standing()).toBe(isStopped ? 'SUSPENDED' : 'ACTIVE');
    }
    gate.expectReplay();
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
});

describe('a finding', () => {
  test('takes the rule of its severity, or else of the next lesser one that has a rule', () => {
    const after = (severity: string) => {
      const gate = new Watched({ findings: { high: 'REVOKE', medium: 'SUSPEND' } });
      return gate.report(severity) && gate.standing();
    };
    expect(['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'].map(after)).toEqual([
      'REVOKED',
      'REVOKED',
      'SUSPENDED',
      'ACTIVE',
    ]);
  });

  test('that revokes forfeits the grants, and links to its transition as that does to it', () => {
    const gate = new Watched({ findings: { critical: 'REVOKE' } });
    const [reported, raised, transition, forfeit] = gate.report('CRITICAL', 'agent', [4]);
    expect(raised.data).toMatchObject({ evidence: [4, reported.position], transition: transition.position });
    expect(transition.data.evidence).toEqual([reported.position, raised.position]);
    expect([forfeit.type, gate.state.grants.all()]).toEqual(['GrantsForfeited', []]);
  });

  test('about the workspace halts it, if it has a rule', () => {
    const gate = new Watched({ findings: { high: 'SUSPEND' } });
    expect(['LOW', 'HIGH'].map((each) => gate.report(each, '$workspace') && gate.state.halted)).toEqual([
      false,
      true,
    ]);
  });

  test('needs a subject and evidence that exist', () => {
    expect(() => new Watched().report('LOW', 'nobody')).toThrow('no principal "nobody"');
    expect(() => new Watched().report('LOW', 'agent', [99])).toThrow('evidence: there is no event at 99');
  });

  test('of several in one trace brings only the stronger stop', () => {
    const gate = new Watched({ findings: { critical: 'REVOKE', high: 'SUSPEND', low: 'HALT' } });
    gate.card(card());
    const violations = ['HIGH', 'CRITICAL', 'LOW'].map((severity) => ({
      kind: severity,
      severity,
      evidence: [],
    }));
    const content = { trace: {}, descriptions: ['', '', ''], warnings: [] };
    gate.record('agent', 'TraceSubmitted', { agent: 'agent', verifier: 'v', violations }, content);
    const brought = gate.all('FindingRaised').map(({ data }) => gate.events[data.transition]?.data.to);
    expect([brought, gate.transitions.length]).toEqual([[undefined, 'REVOKED', 'HALTED'], 2]);
  });
});

test.each(['SUSPEND', 'REVOKE'])('no rule can %s the last active admin', (then) => {
  const gate = new Watched({ denials: within(1, then), findings: { low: then } }).register('second', [
    'ADMIN',
  ]);
  gate.propose({ tool: 'no' }, 'second');
  gate.propose({ tool: 'no' }, 'admin');
  expect(gate.report('LOW', 'admin').map(({ type }) => type)).toEqual(['FindingReported', 'FindingRaised']);
  expect(gate.transitions.map(({ subject }) => subject)).toEqual(['second']);
});

describe('the lease', () => {
  test('starts with the policy, is renewed by its holder alone, and halts with its evidence', () => {
    const gate = new Watched(LEASE).register('other', ['OBSERVER']);
    const beat = gate.wait(29).beat();
    gate.wait(29).beat('other');
    expect(gate.wait(0.999).calls('ok')).toEqual(['APPROVED']);
    expect(gate.wait(0.001).calls('ok')).toEqual(['HALTED']);
    const evidence = [beat, gate.all('LeaseExpired')[0].position];
    expect(gate.transitions).toEqual([
      { subject: '$workspace', from: 'ACTIVE', to: 'HALTED', trigger: 'lease', evidence },
    ]);
  });

  test('is not lifted by a late heartbeat, and starts again when the halt is lifted', () => {
    const gate = new Watched(LEASE).wait(30);
    gate.beat();
    expect(gate.wait(100).standing()).toBe('ACTIVE in HALTED');
    gate.order('LIFT_HALT');
    expect([gate.wait(29).standing(), gate.wait(1).standing()]).toEqual(['ACTIVE', 'ACTIVE in HALTED']);
    gate.expectReplay();
  });

  test('runs on through other changes of policy, and ends with its rule', () => {
    const after = (rules: object) => {
      const gate = new Watched(LEASE).wait(20);
      gate.rules(rules);
      return gate.wait(10).state.halted;
    };
    const changes = [{ ...LEASE, denials: within(5) }, { lease: { observer: 'watchdog', seconds: 15 } }, {}];
    expect(changes.map(after)).toEqual([true, false, false]);
  });

  test('cannot be renewed by a suspended observer, nor be said to have run out early', () => {
    const gate = new Watched(LEASE);
    gate.order('SUSPEND', 'watchdog');
    expect(() => gate.beat()).toThrow('watchdog is SUSPENDED');
    expect(() => gate.record('$server', 'LeaseExpired', { observer: 'watchdog' })).toThrow('has not run out');
  });
});
