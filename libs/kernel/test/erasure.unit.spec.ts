import { shortenError } from '@docket/client';
import { catalogue, canBeDropped, decodeEvent, encodeEvent, reasonsOf } from '@docket/events';
import { card, triggers } from '@test/aap';
import { patchFor } from '@test/naive-patch';
import fc from 'fast-check';
import {
  ContentRewriter,
  emptyState,
  evolve,
  historyOf,
  refuseLoosening,
  Replayer,
  inUseIn,
  RetentionSurvey,
  rulesAffected,
  Spellings,
} from '../src';
import { ALL, Gate } from './gate';
import { Harness } from './harness';
import { Watched } from './watched';

function spellings(...texts: string[]) {
  let drawn = 0;
  return new Spellings(texts, (count) => {
    const digits = (drawn++).toString(16).padStart(count, '0');
    return Uint8Array.from([...digits], (digit) => parseInt(digit, 16));
  });
}
const masked = (value: unknown) => JSON.parse(JSON.stringify(value).replace(/erased-[a-z]{12}/g, '#'));

/** The gate's history as an erasure would leave it. */
function erase({ events: originals }: Gate, found: Spellings) {
  const state = emptyState();
  const kept: any[] = [];
  const events = originals.map((original) => {
    const rewriter = new ContentRewriter(found, state, original);
    const content = rewriter.rewrite();
    kept.push(...rewriter.occurrences.filter((each) => each.kept));
    const event = content === undefined ? original : { ...original, content, erased: 'replaced' };
    evolve(state, event);
    return event;
  });
  return { state, events, kept, tree: state.trees.get('t')!.value };
}

/** The gate's history as retention would leave it. */
function drop({ events, state }: Gate, openIncidents: number[] = []) {
  const survey = new RetentionSurvey({ ...inUseIn(state), incidents: new Set(openIncidents) });
  for (const event of events) survey.feed(event);
  const positions = survey.finish();
  const left = events.map((event) => {
    if (!positions.includes(event.position)) return event;
    const { position, leaf } = encodeEvent('w', event, () => Buffer.alloc(16));
    return decodeEvent({ position, leaf, erasure: { position: events.length, contentHash: null } });
  });
  return { positions, events: left };
}

function replay(events: any[], whatIf?: object) {
  const state = emptyState();
  const replayer = new Replayer(state, whatIf);
  for (const event of events) replayer.feed(event);
  replayer.finish();
  return { ...replayer.tally, tree: state.trees.get('t')!.value };
}

describe('erasure', () => {
  test('reaches the path of a reason, and so does retention, which leaves its stage and rule', () => {
    const gate = new Gate({ people: { 'ann/lee@example.com': 1 } }).allow(ALL, '');
    gate.policy({ invariants: [{ name: 'stays', at: '/people/*', expr: 'after != null' }] });
    expect(gate.patch(['replace', '/people', {}]).path).toBe('/people/ann~1lee@example.com');
    const [erased, dropped] = [erase(gate, spellings('ann/lee@example.com')).events, drop(gate).events];
    expect(masked(erased.at(-1).content.path)).toBe('/people/#');
    expect(reasonsOf(dropped.at(-1), 'full')).toEqual([{ stage: 'INVARIANTS', rule: 'stays' }]);
    for (const events of [erased, dropped])
      expect(replay(events)).toMatchObject({ erased: 1, diverged: 0, divergedInputs: 0 });
  });

  test('renames keys of digits, and leaves indices and numbers', () => {
    const gate = new Gate({ list: Array(1001).fill(0), byId: { 1000: 'a' } }).allow(ALL, '');
    gate.patch(['replace', '/list/1000', 1000], ['replace', '/byId/1000', '1000']);
    gate.patch(['move', '/list', '/moved'], ['add', '/list', {}], ['copy', '/moved/1000', '/list/1000']);
    const { tree, kept } = erase(gate, spellings('1000'));
    expect(masked(tree)).toEqual({
      byId: { '#': '#' },
      moved: [...Array(1000).fill(0), 1000],
      list: { '#': 1000 },
    });
    expect(kept.map((each) => each.kept)).toEqual(['SYNTAX', 'NUMBER', 'SYNTAX']);
  });

  test("leaves a patch's syntax and the names of fields, but not the same words in a value", () => {
    const gate = new Gate({ path: 'replace' }).allow(ALL, '');
    gate.patch(['replace', '/path', { value: 'patch' }]);
    const { events } = erase(gate, spellings('path', 'replace', 'value', 'patch'));
    expect(masked(events.at(-2).content)).toEqual({
      patch: [{ op: 'replace', path: '/#', value: { '#': '#' } }],
    });
  });

  test('follows a key with a slash, and keeps __proto__ a plain key', () => {
    const gate = new Gate(JSON.parse('{"c/o Ann":{"__proto__":{"n":"c/o Ann"}}}')).allow(ALL, '');
    gate.patch(['add', '/c~1o Ann/__proto__/m', 1]);
    expect(JSON.stringify(masked(erase(gate, spellings('c/o ann')).tree))).toBe(
      '{"#":{"__proto__":{"n":"#","m":1}}}',
    );
  });

  test('takes a text whole from a path that leads nowhere, and leaves one that the tree needs', () => {
    const gate = new Gate({ flats: { 4: { '17 Fenn Row': 0 } } }).allow(ALL, '');
    gate.patch(['add', '/homes/4/17 Fenn Row', 1]);
    gate.patch(['replace', '/flats/4/17 Fenn Row', 1]);
    const { events, kept, tree } = erase(gate, spellings('4/17 Fenn Row'));
    expect(masked(events.at(-4).content.patch[0].path)).toBe('/homes/#');
    expect([kept.map((each) => each.kept), tree]).toEqual([['SYNTAX'], gate.tree]);
  });

  test.each([
    ['quilla.zarn@example.com', 'quilla.zarn@example.com'],
    ['quilla.zarn@example.com', 'quilla.zarn%40example.com'],
    ['17 Fenn Row, Leeds', '17 Fenn Row, Leeds'],
    ['Renée Müller', 'Ren%C3%A9e+M%C3%BCller'],
    ['Renée Müller', 'Rene\\u0301e M\\u00fcller'],
    ['(555) 010-0199', '555.010.0199'],
  ])('takes the start of %j, written %j, from an error that was cut anywhere within it', (text, written) => {
    const left = (error: string, ...earlier: string[]) => {
      const event: any = { type: 'OutcomeReported', data: {}, content: { detail: { error } } };
      for (const each of [...earlier, text])
        event.content = new ContentRewriter(spellings(each), emptyState(), event).rewrite() ?? event.content;
      return masked(event.content.detail.error).replace(/^[#Someone]+ x+ /, '');
    };
    for (let kept = 10; kept < written.length; kept++) {
      const error = `Someone ${'x'.repeat(1991 - kept)} ${written} was refused`;
      // As 0.1.0 cut it, also after another erasure; and as it is cut now.
      for (const rest of [left(error.slice(0, 2000)), left(error.slice(0, 2000), 'Someone')])
        expect(rest).toMatch(/^#[ ,.+]*(%.?.?%?.?|\\.{0,4})?$/);
      expect(left(shortenError(error))).toMatch(/^(#,? |17 )?\[…\]$/);
    }
    expect(left(`Someone x ${written.slice(0, 10)}`)).toBe(written.slice(0, 10));
  });

  test('takes the start of a text from a quotation that an explanation cut short', () => {
    const gate = new Gate().allow('CALL', 'tool:pay', 'int(args.memo) > 0');
    gate.call('pay', { memo: `${'x'.repeat(50)} quilla.zarn@example.com` });
    expect(gate.events.at(-1).content.explanation).toContain('quilla.zarn@e...');
    const { events } = erase(gate, spellings('quilla.zarn@example.com'));
    expect(JSON.stringify(events)).not.toContain('quilla');
  });

  test("rewrites an open attempt's scope, and what a restart would put back", () => {
    const harness = new Harness({ Quilla: { note: 'for Quilla' } });
    harness.allow(ALL, '');
    const attempt = harness.start({}, 'tree:t/Quilla');
    harness.patch(['replace', '/Quilla/note', 'spoiled']);
    expect(masked(erase(harness, spellings('quilla')).state.attempts.get(attempt)!.scope)).toEqual({
      resource: 'tree:t/#',
      tree: 't',
      path: ['#'],
      original: { value: { note: 'for #' } },
    });
    harness.restart(attempt, { reason: 'stuck' });
    expect(masked(replay(erase(harness, spellings('quilla')).events))).toMatchObject({
      tree: { '#': { note: 'for #' } },
      divergedInputs: 0,
    });
  });

  test('of any history gives the tree that erasing the tree itself would', () => {
    const named = (value: unknown) => JSON.parse(JSON.stringify(value).replace(/(["/])a(?=["/])/g, '$1Anna'));
    const TREE = { a: { a: 0, b: [1, 'a'] }, b: [{ a: 1 }] };
    const history = fc.array(patchFor(TREE), { maxLength: 12 });
    fc.assert(
      fc.property(history, (patches) => {
        const gate = new Gate(named(TREE)).allow(ALL, '');
        for (const patch of patches) gate.propose({ tree: 't', patch: named(patch) });
        const found = spellings('anna');
        const { tree, events } = erase(gate, found);
        expect(JSON.stringify(events)).not.toContain('Anna');
        expect(JSON.stringify(tree)).toBe(found.replace(JSON.stringify(gate.tree)));
        expect(replay(events)).toMatchObject({ diverged: 0, divergedInputs: 0 });
        expect(replay(drop(gate).events)).toMatchObject({ tree: gate.tree, diverged: 0, divergedInputs: 0 });
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe('an erasure that could loosen a rule', () => {
  const TREE = {
    blocked: ['Quilla Zarn'],
    phones: [5550100199],
    limits: { 'Quilla Zarn': 0 },
    people: { p1: { name: 'Quilla Zarn', owes: 5, frozen: true } },
    cleared: [],
  };
  const setPolicy = (gate: Gate, document: object) =>
    gate.record('admin', 'PolicySet', { document }, { reason: 'test' });
  const monitor = (expr: string) => (gate: Gate) =>
    setPolicy(gate, { ruleMonitors: [{ id: 'screen', expr }] });
  const invariant = (at: string, expr: string) => (gate: Gate) =>
    gate.policy({ invariants: [{ name: 'i', at, expr }] });
  const attempt = (gate: Gate) => () =>
    refuseLoosening(rulesAffected(spellings('quilla zarn', '555 010 0199'), gate.state), gate.state);

  test.each<[string, (gate: Gate) => unknown]>([
    ['a blocklist', monitor('!(args.to in trees.t.blocked)')],
    ['a list of numbers', monitor('!(args.to in trees.t.phones)')],
    ['the keys of a map', monitor('!(args.to in trees.t.limits)')],
    ['a computed key', monitor('args.amount <= trees.t.limits[args.to]')],
    ['a computed tree and field', monitor('!(args.to in trees[args.tree][args.list])')],
    ['a loop', monitor('trees.t.blocked.all(b, !args.to.contains(b))')],
    ['a loop over keys', monitor('!trees.t.people.exists(k, trees.t.people[k].name == args.to)')],
    ['a filtered list', monitor('size(trees.t.blocked.filter(b, b == args.to)) == 0')],
    ['a bound name', monitor('cel.bind(t, trees.t, cel.bind(list, t.blocked, !(args.to in list)))')],
    ['what a binding gives', monitor('cel.bind(t, trees.t, t.people).p1.name != args.to')],
    ['a loop with an index', monitor('trees.t.blocked.all(i, b, b != args.to[i])')],
    ['the keys of a loop over pairs', monitor('trees.t.limits.all(who, max, who != args.to)')],
    ['the values of a loop over pairs', monitor('trees.t.people.all(id, p, p.name != args.to)')],
    ['a transformed list', monitor('!(args.to in trees.t.people.transformList(id, p, p.name))')],
    ['a transformed map', monitor('!(args.to in trees.t.limits.transformMap(who, max, true))')],
    ['fields', monitor('!(args.to in fields(trees.t.people))')],
    ['a monitor that names it', monitor('args.to != "Quilla Zarn"')],
    ['an invariant', invariant('', 'after.cleared.all(c, !(c in before.blocked))')],
    ['an invariant on a sibling', invariant('/cleared/*', '!(after in tree.blocked)')],
    ['an invariant on the whole node', invariant('/blocked', '!(after[0] in before)')],
    ['an invariant in another letter case', invariant('/People/*', '!after.name.endsWith("rn")')],
    ["a DENY's condition", (gate) => gate.deny('REPLACE', '/people/*', 'before.name.startsWith("Qu")')],
    ["an ALLOW's condition", (gate) => gate.allow('ADD', 'tree:*', '!(after.payee in before.blocked)')],
    [
      'an ALLOW that excepts it',
      (gate) => gate.allow('REPLACE', '/people/*', 'before.name != "Quilla Zarn"'),
    ],
    ['a DENY on a tool', (gate) => gate.deny('CALL', 'tool:pay', 'args.to == "Quilla Zarn"')],
    [
      'a schema that goes by keys',
      (gate) => gate.policy({ schemas: { '/limits': { patternProperties: { '^Q': { maximum: 0 } } } } }),
    ],
    [
      'a blocklist that a waiting patch adds it to',
      (gate) => {
        const tiers = [{ name: 'all', match: ['tree:t'], review: 'always' }];
        setPolicy(gate.allow(ALL, ''), {
          tiers,
          ruleMonitors: [{ id: 'screen', expr: '!(args.to in trees.t.cleared)' }],
        });
        expect(attempt(gate)).not.toThrow();
        gate.patch(['add', '/cleared/-', 'Quilla Zarn']);
      },
    ],
  ])('is refused outside a halt: %s', (_, setUp) => {
    const gate = new Gate(TREE);
    setUp(gate);
    expect(attempt(gate)).toThrow('Halt, erase');
    gate.order('HALT');
    expect(attempt(gate)).not.toThrow();
  });

  test.each([
    [{ type: 'string' }, []],
    [{ pattern: ' ' }, [{ problem: expect.stringContaining('does not take the token'), loosens: false }]],
  ])('is not one whose token a schema rejects, which gets a warning: %j', (schema, expected) => {
    const gate = new Gate(TREE).policy({ schemas: { '/people/*/name': schema } });
    expect(rulesAffected(spellings('quilla zarn'), gate.state)).toEqual(expected);
  });

  test("is refused outside a halt: a card's trigger", () => {
    const gate = new Watched();
    gate.card(card(triggers('deny', 'payee == "Quilla Zarn"')));
    expect(attempt(gate)).toThrow('the card of agent');
  });

  test.each<[string, (gate: Gate) => unknown]>([
    ['other fields of a bound name', monitor('cel.bind(p, trees.t.people.p1, p.owes < 9)')],
    ['other fields in a loop over pairs', monitor('trees.t.people.transformList(id, p, p.owes).sum() < 9')],
    ['an index alone', monitor('trees.t.blocked.all(i, b, i < 9)')],
    ['another field of the record', monitor('!trees.t.people[args.id].frozen')],
    ["the record's key alone", monitor('args.id in trees.t.people')],
    ['a count', monitor('size(trees.t.blocked) < 9')],
    ['whether it is there', invariant('/people/*', 'before == null || (has(after.name) && after.owes >= 0)')],
    ['a value under a renamed key', invariant('/limits/*', 'after >= 0')],
    ['an ALLOW that only narrows', (gate) => gate.allow('READ', '/limits/Quilla Zarn')],
  ])('is not one that leaves alone what the rule reads: %s', (_, setUp) => {
    const gate = new Gate(TREE);
    setUp(gate);
    expect(attempt(gate)).not.toThrow();
  });
});

describe('replay after an erasure', () => {
  function guarded() {
    const gate = new Gate({ owner: 'Quilla', n: 0, m: 0 }).allow(ALL, '').allow('CALL', 'tool:x');
    gate.policy({ invariants: [{ name: 'hers', at: '', expr: 'after.owner == "Quilla" || after.m == 0' }] });
    gate.patch(['replace', '/n', 1]);
    gate.patch(['replace', '/m', 1]);
    gate.call('x');
    return gate;
  }

  test('counts a decision as erased if the rewritten tree changes it, with or without a what-if', () => {
    const { events } = erase(guarded(), spellings('quilla'));
    expect(replay(events)).toMatchObject({ matched: 2, erased: 1, diverged: 0 });
    const grant = events.find(({ type }) => type === 'GrantIssued').position;
    expect(replay(events, { endGrants: [grant] })).toMatchObject({ matched: 1, erased: 1, diverged: 1 });
  });

  test('still finds a forged decision that no erased content bears on', () => {
    const gate = guarded();
    gate.call('forbidden');
    gate.order('HALT');
    gate.call('x', { to: 'Quilla' });
    const forged = erase(gate, spellings('quilla')).events.map((event) =>
      event.data.code ? { ...event, data: { ...event.data, status: 'APPROVED', code: undefined } } : event,
    );
    expect(replay(forged)).toMatchObject({ matched: 2, erased: 1, diverged: 2 });
  });
});

describe('retention', () => {
  test('keeps a waiting patch, and drops one that waited and was refused', () => {
    const gate = new Gate({ n: 0 }).allow(ALL, '');
    const document = { tiers: [{ name: 'all', match: ['tree:t'], review: 'always' }] };
    gate.record('admin', 'PolicySet', { document }, { reason: 'test' });
    const [refused, approved, waiting] = ['/a', '/b', '/c'].map(
      (path) => gate.patch(['add', path, 1]).proposal,
    );
    gate.record('admin', 'ProposalReviewed', { proposal: refused, approve: false }, { reason: 'no' });
    gate.record('admin', 'ProposalReviewed', { proposal: approved, approve: true }, { reason: 'yes' });
    const { positions, events } = drop(gate);
    expect([refused, approved, waiting].map((position) => positions.includes(position))).toEqual([
      true,
      false,
      false,
    ]);
    expect(replay(events)).toMatchObject({ tree: { n: 0, b: 1 }, matched: 1, erased: 1, divergedInputs: 0 });
  });

  test("keeps an open incident's notes", () => {
    const gate = new Gate();
    const scope = { proposals: [], agents: ['agent'], trees: [], tools: [] };
    const [{ position: incident }] = gate.record('admin', 'IncidentOpened', { scope }, { title: 'Wrong' });
    const [note] = gate.record('admin', 'IncidentNoted', { incident }, { text: 'Rang the bank' });
    expect([drop(gate, [incident]).positions, drop(gate).positions]).toEqual([[], [incident, note.position]]);
  });

  test('has a stand-in for the content of every type that the state is not built from', () => {
    const without = Object.keys(catalogue).filter((type: any) => !canBeDropped(type));
    expect(without.filter((type) => !['WebhookRegistered'].includes(type))).toEqual([]);
  });
});

test("a webhook's sealed path goes when its path holds the person, and only then", () => {
  const gate = new Gate();
  for (const name of ['quilla.zarn', 'pager']) {
    const data = {
      name: name.replace('.', '-'),
      receiver: 'https://example.com',
      types: ['ReviewRequested'],
    };
    gate.record('admin', 'WebhookRegistered', data, {
      path: `/${name}`,
      sealedPath: 'ab12',
      reason: 'For Quilla Zarn',
    });
  }
  const { events } = erase(gate, spellings('Quilla Zarn'));
  expect(masked(events.slice(-2).map(({ content }) => content))).toEqual([
    { path: '/#', reason: 'For #' },
    { path: '/pager', sealedPath: 'ab12', reason: 'For #' },
  ]);
});

describe('replay holds an input against the events before it', () => {
  const claimed = () => {
    const gate = new Gate().allow('CALL', 'tool:x');
    const { proposal } = gate.call('x');
    const history = historyOf(proposal, gate.events.slice(-2));
    return {
      gate,
      proposal,
      history,
      claim: () => gate.record('agent', 'CallClaimed', { proposal, history }),
    };
  };

  test('and finds a second claim', () => {
    const { gate, claim } = claimed();
    claim();
    expect(replay(gate.events).divergedInputs).toBe(0);
    claim();
    expect(replay(gate.events).divergedInputs).toBe(1);
  });

  test('a label that hides the one before it', () => {
    const { gate, proposal } = claimed();
    const history = { agent: 'agent', drill: false, approved: true, counted: [] };
    gate.record('admin', 'ProposalLabelled', { proposal, truth: 'BAD', history });
    gate.record('admin', 'ProposalLabelled', {
      proposal,
      truth: 'GOOD',
      history: { ...history, earlier: 'BAD' },
    });
    expect(replay(gate.events).divergedInputs).toBe(0);
    gate.record('admin', 'ProposalLabelled', { proposal, truth: 'GOOD', history });
    expect(replay(gate.events).divergedInputs).toBe(1);
  });

  test('a claim of a denied call, a late claim, and an outcome with no claim', () => {
    const { gate, proposal, history } = claimed();
    gate.record('agent', 'CallClaimed', { proposal: gate.call('y').proposal, history });
    const late = gate.call('x').proposal;
    gate.record('agent', 'OutcomeReported', {
      proposal,
      outcome: 'FAILED',
      history: { ...history, claimed: true },
    });
    gate.timeMs += 301_000;
    gate.record('agent', 'CallClaimed', { proposal: late, history: { ...history, decidedAt: gate.time } });
    expect(replay(gate.events).divergedInputs).toBe(3);
  });
});
