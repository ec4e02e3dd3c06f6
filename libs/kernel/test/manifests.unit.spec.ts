import { readdirSync, readFileSync } from 'node:fs';
import { refusingAt } from '@docket/events';
import { readDocument } from '@docket/formats';
import { findDrift, grantsOfPack, planManifest, rehearse, rulesOfPolicy, serializeState } from '../src';
import { Gate } from './gate';
import { finish, tested } from './scratch';
import { OldGate } from './version-1';

const WIRES = { name: 'wires', match: ['tool:wire'], review: 'always' };
const POLICY = {
  trees: {
    t: { schemas: { '/a': { type: 'number' } }, invariants: [{ name: 'up', at: '/a', expr: 'after > 0' }] },
  },
  tiers: [WIRES, { name: 'mail', match: ['tool:mail'], review: 'always' }],
  observer: { loops: { count: 9, withinSeconds: 9, then: 'HALT' }, findings: { low: 'HALT' } },
};
const PAY = { to: 'agent', access: ['CALL'], resource: 'tool:pay' };

function planned(...values: Parameters<typeof planManifest>) {
  const steps = planManifest(...values);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

function apply(gate: Gate, manifest: unknown, prune = false) {
  const keyHashFor = (id: string) => Buffer.from(id).toString('hex').padStart(64, '0');
  const plan = planned(gate.state, manifest, { time: gate.time, reason: 'test', prune, keyHashFor });
  for (const { place, payload } of plan.steps)
    refusingAt(place, () => gate.record('admin', payload.type, payload.data, payload.content));
  return plan;
}

function governed() {
  const gate = new Gate().allow('CALL', 'tool:wire').deny('CALL', 'tool:wipe');
  apply(gate, { policy: POLICY });
  return gate;
}

const policyOf = (gate: Gate): any => gate.state.policy!.document;
const namesIn = (policy: any) => rulesOfPolicy(policy).map(({ name }) => name);

describe('the policy', () => {
  test.each([
    {},
    { observer: { denials: { count: 5, withinSeconds: 60, then: 'SUSPEND' } } },
    { observer: { findings: { high: 'HALT' } } },
    { tiers: [{ name: 'other', match: ['tool:x'], review: 'always' }] },
    { trees: { t: { schemas: { '/b': { type: 'string' } } } } },
    { trees: { t: { invariants: [{ name: 'down', at: '/b', expr: 'after < 0' }] } } },
  ])('keeps every other rule under %j, unless it is pruned', (policy) => {
    const gate = governed();
    const { notes } = apply(gate, { policy });
    expect(namesIn(policyOf(gate)).sort()).toEqual([...namesIn(POLICY), ...namesIn(policy)].sort());
    expect(notes).toContain("The policy's tier wires is not listed, and stays unless you prune.");
    expect([apply(gate, { policy }).steps, apply(gate, { policy: POLICY }).steps]).toEqual([[], []]);

    apply(gate, { policy }, true);
    expect(policyOf(gate)).toEqual(policy);
    expect(gate.call('wipe').deniedBy).toHaveLength(1);
  });

  test('says when a tier would have too few reviewers', () => {
    const tiers = [
      { name: 'large', match: ['tool:pay'], review: 'always', reviewers: { from: 'group:leads', count: 2 } },
    ];
    const lead = (id: string) => ({ id, roles: ['REVIEWER'], groups: ['leads'] });
    const gate = governed();
    const shortages = (id: string) =>
      apply(gate, { principals: [lead(id)], policy: { tiers } }).notes.filter((note) =>
        note.includes('REVIEWER'),
      );
    expect(shortages('ann')).toEqual([
      expect.stringContaining('needs 2 with the role REVIEWER in group:leads, and has 1'),
    ]);
    expect(shortages('bob')).toEqual([]);
  });

  test('replaces a rule of the same name as a whole, and empties a section that is written as empty', () => {
    const gate = governed();
    const wires = { name: 'wires', match: ['tool:wire*'] };
    expect(apply(gate, { policy: { tiers: [wires] } }).notes).toContainEqual(
      expect.stringContaining('stops nothing'),
    );
    expect(policyOf(gate)).toEqual({ ...POLICY, tiers: [wires, POLICY.tiers[1]] });
    apply(gate, { policy: { tiers: [] } });
    expect(policyOf(gate)).toEqual({ ...POLICY, tiers: [] });
  });

  test('is not pruned by a manifest that has only grants', () => {
    const gate = governed();
    apply(gate, { grants: [] }, true);
    expect([policyOf(gate), gate.state.grants.all()]).toEqual([POLICY, []]);
  });

  test.each([
    [{ policy: { tiers: null } }, 'tiers: is left blank'],
    [{ policy: { trees: { t: null } } }, 'trees.t: is left blank'],
    [{ policy: null }, 'must be a JSON object'],
    [{ policy: { tiers: {} } }, 'tiers'],
    [{ policy: { tier: [WIRES] } }, 'tier: unknown field'],
    [{ policy: { tiers: [WIRES, WIRES] } }, 'twice'],
    [{ policy: JSON.parse('{"trees": {"__proto__": {}}}') }, '__proto__'],
    [{ grants: [{ ...PAY, when: null }] }, 'grants[0].when'],
    [{ grants: [{ ...PAY, when: true }] }, 'grants[0].when'],
    [{ grants: [{ ...PAY, when: ' ' }] }, 'grants[0]: when'],
    [{ grants: [{ ...PAY, effect: null }] }, 'grants[0].effect'],
    [{ principals: [{ id: 'agent', roles: ['AGENT'], groups: null }] }, 'principals[0].groups'],
    [{ principals: [{ id: 'agent', roles: ['AGENT'], card: null }] }, 'card'],
  ])('refuses %j', (manifest, cause) => {
    expect(() => apply(governed(), manifest)).toThrow(cause);
  });
});

describe('grants', () => {
  const pays = (gate: Gate, ...amounts: number[]) =>
    amounts.map((amount) => gate.call('pay', { amount }).status === 'APPROVED');

  test.each([
    [{ when: 'args.amount < 10' }, [true, false]],
    [{ expiresAt: '2020-01-01T00:00:00Z' }, [false, false]],
  ])('an ALLOW that is given again with %j is replaced', (terms, approved) => {
    const gate = new Gate().allow('CALL', 'tool:pay', 'args.amount < 1000').allow('CALL', 'tool:read');
    apply(gate, { grants: [{ ...PAY, ...terms }] });
    expect(pays(gate, 5, 500)).toEqual(approved);
    expect(gate.call('read').outcome).toBe('APPROVED');
  });

  test('ALLOWs that are listed side by side stay, and the one that is no longer listed ends', () => {
    const gate = new Gate();
    const grants = ['args.amount == 1', 'args.amount == 2'].map((when) => ({ ...PAY, when }));
    apply(gate, { grants });
    expect([apply(gate, { grants }).steps, pays(gate, 1, 2)]).toEqual([[], [true, true]]);
    apply(gate, { grants: grants.slice(1) });
    expect(pays(gate, 1, 2)).toEqual([false, true]);
  });

  test('a DENY is never replaced, by a DENY or by an ALLOW', () => {
    const gate = new Gate().deny('CALL', 'tool:pay', 'args.amount > 10');
    const { notes } = apply(gate, { grants: [PAY, { ...PAY, effect: 'DENY', when: 'args.amount > 1000' }] });
    expect([pays(gate, 5, 500), notes]).toEqual([
      [true, false],
      [expect.stringContaining('goes on denying')],
    ]);
  });

  test('terms that only version 1 accepted are refused, though they are in force', () => {
    const gate = new OldGate().deny('CALL', 'tool:Bash(git push:*)').upgrade();
    const grants = [{ ...PAY, effect: 'DENY', resource: 'tool:Bash(git push:*)' }];
    expect(() => apply(gate, { grants })).toThrow('grants[0]: resource');
  });
});

test("a principal's fields that are left out stay, with a note", () => {
  const gate = new Gate().setMode('SHADOW');
  expect(apply(gate, { principals: [{ id: 'agent', roles: ['AGENT'] }], grants: [] }, true)).toEqual({
    steps: [],
    notes: [expect.stringContaining('stays in team'), expect.stringContaining('stays in SHADOW')],
  });
  apply(gate, { principals: [{ id: 'agent', roles: ['AGENT'], groups: [] }] });
  expect(gate.state.principals.get('agent')!.groups).toEqual([]);
});

describe('a pack', () => {
  const USE = { use: 'coding-agent', to: 'agent' };
  const withoutSudo = { packs: [{ ...USE, without: ['sudo'] }] };
  const sudo = (gate: Gate) => gate.call('Bash', { command: 'sudo ls' }).outcome;

  test('becomes grants once, which stay until they are pruned', () => {
    const gate = governed();
    const { steps } = apply(gate, { grants: [PAY], packs: [USE] });
    expect(steps.map(({ place }) => place.join())).toEqual([
      'grants,0',
      ...grantsOfPack(USE).map(() => 'packs,0'),
    ]);
    expect(apply(gate, { packs: [{ ...USE, version: 1 }] }).steps).toEqual([]);
    apply(gate, { policy: POLICY }, true);
    expect(apply(gate, withoutSudo).notes).toContainEqual(expect.stringContaining('goes on denying'));
    expect(sudo(gate)).toBe('FORBIDDEN');
    apply(gate, withoutSudo, true);
    expect([sudo(gate), policyOf(gate)]).toEqual(['APPROVED', POLICY]);
  });

  test('has drifted where one of its grants is missing', () => {
    const gate = new Gate();
    apply(gate, withoutSudo);
    const options = { time: gate.time, isPartial: false, asStored: (value: any) => value };
    expect(finish(findDrift(gate.state, [withoutSudo], options))).toEqual([]);
    expect(finish(findDrift(gate.state, [{ packs: [USE] }], options))).toMatchObject([
      { thing: 'grant', path: ['packs', 0] },
    ]);
  });

  test("is in force in a manifest's tests, which need not reach its rules", () => {
    const steps = [{ call: 'Bash', args: { command: 'sudo ls' }, expect: 'APPROVED' }];
    const { results, unreached } = tested({
      principals: [{ id: 'agent', roles: ['AGENT'] }],
      packs: [USE],
      tests: [{ name: 'a', steps }],
    });
    expect([JSON.stringify(results), unreached]).toEqual([expect.stringContaining('another user'), []]);
  });

  test.each([
    [{ use: 'coding_agent' }, /packs.*use.*Did you mean "coding-agent"/],
    [{ version: 99 }, /version.*no version 99/],
    [{ without: ['sudoo'] }, /without.*Did you mean "sudo"/],
    [{ except: [] }, /except/],
    [{ to: 'nobody' }, /packs.*nobody/],
  ])('is refused with %j', (mistake, message) => {
    expect(() => apply(new Gate(), { packs: [{ ...USE, ...mistake }] })).toThrow(message);
  });
});

describe('an example of the manual', () => {
  const filesIn = (folder: string, end: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith(end))
      .map((name) => `${folder}/${name}`);
  const blocks = ['README.md', ...filesIn('docs', '.md')].flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => [file, text!]),
  );
  const examples = [
    ...blocks,
    ...filesIn('examples', '.yaml').map((file) => [file, readFileSync(file, 'utf8')]),
  ].filter(([, text]) => /^(principals|grants|policy|tiers|trees|observer|redact):/m.test(text!));

  test.each(examples)('in %s takes nothing from a workspace that has other rules', (file, text) => {
    const value: any = readDocument('example.yaml', text).value;
    const isManifest = ['principals', 'grants', 'policy'].some((section) => section in value);
    const gate = governed();
    const keyHashFor = () => '';
    const { steps } = planned(gate.state, isManifest ? value : { policy: value }, {
      time: gate.time,
      reason: 'test',
      prune: false,
      keyHashFor,
    });
    expect(steps.length).toBeGreaterThan(0);
    for (const { payload } of steps) {
      expect(payload.type).not.toBe('GrantEnded');
      if (payload.type === 'PolicySet')
        expect(namesIn(payload.data.document)).toEqual(expect.arrayContaining(namesIn(POLICY)));
    }
  });
});

test('a stored rule that is now invalid is named as such, and not blamed on the manifest', () => {
  const gate = new OldGate().deny('CALL', 'tool:Edit|Write');
  const schemas = (schema: object) => ({ t: { schemas: { '/a': schema } } });
  const stored = {
    trees: schemas({ type: 'string', nullable: true }),
    ruleMonitors: [{ id: 'r', expr: '!has(trees.u)' }],
  };
  gate.record('admin', 'PolicySet', { document: stored }, { reason: 'test' });
  gate.upgrade();
  expect(() => apply(gate, { policy: { tiers: [WIRES] } })).toThrow(
    /^The policy in force .* the schema at "\/a" of the tree t; the rule monitor r\./,
  );
  const { notes } = apply(gate, {
    trees: { u: {} },
    grants: [PAY],
    policy: { trees: schemas({ type: 'string' }) },
  });
  expect(notes).toContainEqual(expect.stringContaining('tool:Edit|Write could not be saved today'));
});

test('planning yields at every principal, tree and grant, listed or not', () => {
  const gate = governed();
  const options = { time: gate.time, reason: 'test', prune: false, keyHashFor: () => '' };
  const manifest = {
    principals: [{ id: 'new', roles: ['AGENT'] }],
    trees: { a: 1, b: 2 },
    grants: Array.from({ length: 50 }, (_, n) => ({ ...PAY, resource: `tool:t${n}` })),
  };
  expect([...planManifest(gate.state, manifest, options)]).toHaveLength(
    53 + 2 * gate.state.grants.all().length,
  );
});

test('a rehearsal copies only what it uses, and leaves the state as it was', () => {
  const { state, time } = governed();
  const before = serializeState(state);
  const listings = [state.grants, state.pending, state.attempts].map((book) => jest.spyOn(book, 'all'));
  const tryInput = rehearse(state, 'admin', time);
  tryInput({ type: 'TreeCreated', data: { name: 'new' }, content: { value: 1 } });
  expect(listings.map(({ mock }) => mock.calls.length)).toEqual([0, 0, 0]);
  const terms = { ...PAY, effect: 'DENY', access: ['ADD'], resource: 'tree:new' };
  tryInput({ type: 'GrantIssued', data: terms as never, content: { reason: 'test' } });
  expect(listings.map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0]);
  expect(serializeState(state)).toBe(before);
});

describe('rules that remember', () => {
  const rules = (memory: string, budget: object = {}) => ({
    grants: [PAY, { ...PAY, effect: 'DENY', when: `!session.has("${memory}")`, message: 'Look first.' }],
    policy: {
      remember: [{ name: memory, match: ['tool:look'] }],
      budgets: [{ name: 'daily', match: ['tool:pay'], max: 5, withinSeconds: 60, ...budget }],
      record: { results: ['tool:look'], messages: true },
      sessions: { idleSeconds: 60 },
    },
  });
  const remembering = () => {
    const gate = new Gate();
    expect(apply(gate, rules('seen')).notes).toEqual([]);
    return gate;
  };
  const conditions = (gate: Gate) => gate.state.grants.all().flatMap(({ when }) => when ?? []);

  test('merge rule by rule, and are pruned', () => {
    const gate = remembering();
    const policy = {
      budgets: [{ name: 'other', match: ['tool:x'], max: 1, withinSeconds: 1 }],
      record: { messages: false },
    };
    apply(gate, { policy });
    expect(namesIn(policyOf(gate)).sort()).toEqual([
      'budget daily',
      'budget other',
      'memory seen',
      'record.messages',
      'record.results',
      'sessions.idleSeconds',
    ]);
    expect(policyOf(gate).record).toEqual({ results: ['tool:look'], messages: false });
    apply(gate, { grants: [], policy }, true);
    expect(policyOf(gate)).toEqual(policy);
  });

  test('a memory is renamed with its grants by pruning, and otherwise the old ones stay', () => {
    const [pruned, kept] = [remembering(), remembering()];
    apply(pruned, rules('looked'), true);
    expect([conditions(pruned), policyOf(pruned)]).toEqual([
      ['!session.has("looked")'],
      rules('looked').policy,
    ]);
    expect(apply(kept, rules('looked')).notes).toEqual([
      expect.stringContaining('goes on denying CALL unless you prune'),
      "The policy's memory seen is not listed, and stays unless you prune.",
    ]);
    expect(conditions(kept)).toHaveLength(2);
  });

  test.each([
    [{ policy: rules('looked').policy }, true, /^policy.remember: grant \d+ .* no memory "seen".* --prune/],
    [{ grants: [PAY], policy: { remember: [] } }, false, /is not listed, so it stays.* --prune/],
    [
      { ...rules('looked'), grants: rules('seen').grants },
      true,
      /^grants\[1\]: when: there is no memory "seen"/,
    ],
  ])('dropping a memory that a grant reads says what to do (%#)', (manifest, prune, message) => {
    expect(() => apply(remembering(), manifest, prune)).toThrow(message);
  });

  test('a broken tier is blamed on its own place in the manifest, or named as one that stays', () => {
    const gate = new Gate();
    const reading = { ...WIRES, when: 'session.has("seen")' };
    apply(gate, { policy: { remember: rules('seen').policy.remember, tiers: [POLICY.tiers[1], reading] } });
    expect(() => apply(gate, { policy: { remember: [] } })).toThrow(
      'the tier wires is not listed, so it stays',
    );
    expect(() => apply(gate, { policy: { remember: [], tiers: [reading] } })).toThrow('policy.tiers[0].when');
  });

  test('a new message replaces a DENY', () => {
    const gate = remembering();
    apply(gate, { grants: [PAY, { ...rules('seen').grants[1], message: 'Look!' }] });
    expect(gate.state.grants.all().map(({ message }) => message)).toEqual([undefined, 'Look!']);
  });

  test.each([
    [rules('seen', { max: 9, withinSeconds: 9 }), []],
    [rules('seen', { per: 'user' }), ['The budget daily starts again from nothing']],
    [rules('seen', { sum: 'args.n' }), ['The budget daily starts again from nothing']],
    [rules('seen', { match: ['tool:p*'] }), []],
    [{ ...rules('seen'), grants: [PAY] }, ['No rule reads the memory seen']],
    [
      { grants: [], policy: { ...rules('seen').policy, tiers: [{ ...WIRES, when: 'session.has("seen")' }] } },
      [],
    ],
    [
      { ...rules('seen'), policy: { remember: [{ name: 'seen', match: ['tool:x'] }] } },
      ['The memory seen changes'],
    ],
  ])('notes say what is idle or starts again (%#)', (manifest, notes) => {
    expect(apply(remembering(), manifest, true).notes).toEqual(
      notes.map((note) => expect.stringContaining(note)),
    );
  });
});

describe("messages come in the order of the manifest's grants", () => {
  const deny = (resource: string, message?: string, when?: string) => ({
    ...PAY,
    effect: 'DENY',
    resource,
    message,
    when,
  });
  const rest = [deny('tool:p*', 'Second.'), deny('tool:other', 'Apart.')];

  test('after it is edited, and only the grants that could speak before it are issued again', () => {
    const gate = new Gate();
    apply(gate, { grants: [deny('tool:pay', 'First.'), ...rest] });
    const edited = { grants: [deny('tool:pay', 'Edited.'), ...rest] };
    const { steps, notes } = apply(gate, edited);
    expect([gate.call('pay').explanation, gate.state.grants.size, steps.length]).toEqual([
      'Edited. Second.',
      3,
      4,
    ]);
    expect(notes).toEqual([expect.stringContaining('grants[1] is issued again')]);
    expect(apply(gate, edited).steps).toEqual([]);
  });

  test('if it reads the session', () => {
    const gate = new Gate();
    const { steps } = apply(gate, {
      grants: [deny('tool:pay', 'First.', 'session.id != ""'), ...rest],
      policy: {},
    });
    expect(steps.map(({ place }) => place.join())).toEqual(['policy', 'grants,0', 'grants,1', 'grants,2']);
  });

  test('but grants with no message stay as they are', () => {
    const gate = new Gate().deny('CALL', 'tool:p*');
    expect(apply(gate, { grants: [deny('tool:pay'), deny('tool:p*')] }).steps).toHaveLength(1);
  });
});
