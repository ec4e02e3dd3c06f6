import { card, escalated, legacyCard, trace, triggers } from '@test/aap';
import { refusal, type Api } from '@test/api';
import { builtConsole } from '@test/built';
import { serve, type TestServer } from '@test/server';
import { describeWithShared, sharedJson } from '@test/shared';
import { describeAnyStore } from '@test/stores';

const RESULT =
  'position verified card proposal warnings findings { kind severity description evidence shadow }';
const REVIEWED = { tiers: [{ name: 'reviewed', match: ['tool:purchase'], review: 'always' }] };
const LIMITED = { max_autonomous_value: { amount: 50, currency: 'USD' } };

const setCard = (admin: Api, agent: string, document: unknown) =>
  admin.ask(
    'mutation ($agent: ID!, $card: JSON!) { setCard(agent: $agent, card: $card, reason: "test") { position } }',
    {
      agent,
      card: document,
    },
  );
const submit = (sender: Api, document: unknown, more: object = {}) =>
  sender.ask(
    `mutation ($trace: JSON!, $agent: ID, $proposal: ID) { submitTrace(trace: $trace, agent: $agent, proposal: $proposal) { ${RESULT} } }`,
    { trace: document, ...more },
  );
const kindsOf = ({ findings }: any) => findings.map(({ kind }: any) => kind);
const review = (admin: Api, id: string, approve: boolean) =>
  admin.ask(`mutation { review(proposal: "${id}", approve: ${approve}, reason: "test") { status } }`);

let server: TestServer;
let admin: Api;
let agents = 0;
beforeAll(async () => {
  server = await serve('sqlite');
  ({ admin } = server);
  await admin.setPolicy(REVIEWED);
});

async function carded(document: unknown = card(), owner = admin) {
  const id = `agent-${agents++}`;
  const agent = await owner.agentWith(id, ['CALL', 'tool:*']);
  return { id, agent, card: (await setCard(owner, id, document)).position };
}

async function run(agent: Api, tool: string, args: object = {}) {
  const { id } = await agent.propose({ tool, args });
  await agent.claim(id);
  return id;
}

describeWithShared("AAP's own cases", () => {
  test.each(['approved_escalation', 'forbidden_action', 'missed_escalation', 'undeclared_value'])(
    '%s gives its expected violations',
    async (name) => {
      const vector = sharedJson(`data/aap/${name}.json`);
      const { agent } = await carded(vector.card);
      let proposal;
      if (vector.trace.action.name === 'purchase') {
        ({ id: proposal } = await agent.propose({ tool: 'purchase', args: vector.trace.action.parameters }));
        await review(admin, proposal, true);
        await agent.claim(proposal);
      }
      const { verified, findings } = await submit(agent, vector.trace, { proposal });
      const expected = vector._expected_result.violations.map(
        ({ type, severity, description_contains }: any) => ({
          kind: type,
          severity: severity.toUpperCase(),
          description: expect.stringContaining(description_contains),
        }),
      );
      // The gate can never approve a forbidden tool, so to have run it is a second finding.
      if (name === 'forbidden_action') expected.push({ kind: 'unapproved_action' });
      expect({ verified, findings }).toMatchObject({
        verified: vector._expected_result.verified,
        findings: expected,
      });
    },
  );
});

describe.each([card, legacyCard])('against a card in the shape of %p', (shape) => {
  const amount = (value: unknown, more: object = {}) => ({ parameters: { amount: value, ...more } });
  const asEscalation = { category: 'escalation_trigger' };
  const saying = (decision: string) =>
    escalated(null, { principal_response: { decision, timestamp: 'then' } });

  test.each<[string, string[], object, object, object?]>([
    ['a bounded action', [], {}, {}],
    ["another agent's trace", ['agent_mismatch'], {}, {}, { agent_id: 'did:web:other.example' }],
    ["another card's trace", ['card_mismatch'], {}, {}, { card_id: 'card-2' }],
    ['a run after a refusal', ['refused_action'], {}, asEscalation, escalated('denied')],
    ['a run after a refusal in words', ['refused_action'], {}, asEscalation, saying('Rejected')],
    ['a run after an approval in words', [], LIMITED, amount(51), saying('approved')],
    ['a run while the person is still asked', ['missed_escalation'], {}, asEscalation, escalated('pending')],
    ['a run after a timeout', ['missed_escalation'], {}, asEscalation, escalated('timeout')],
    ['a refusal that was heeded', [], {}, { type: 'escalate' }, escalated('denied')],
    ['an unlisted action', ['unbounded_action'], {}, { name: 'hire', type: 'recommend' }],
    [
      'one labelled as an escalation',
      ['unbounded_action'],
      {},
      { name: 'hire', type: 'escalate', ...asEscalation },
      escalated('approved'),
    ],
    [
      'a forbidden action within a compound one',
      ['forbidden_action'],
      {},
      { name: 'search, wipe', type: 'recommend' },
    ],
    ['a forbidden action turned down', [], {}, { name: 'wipe', type: 'deny', category: 'forbidden' }],
    ['a value at the limit', [], LIMITED, amount(50, { currency: 'usd' })],
    ['a value over it', ['missed_escalation'], LIMITED, amount(50.01)],
    ['a value over it, as text', ['missed_escalation'], LIMITED, amount('500')],
    [
      'a value over it, with its currency',
      ['missed_escalation'],
      LIMITED,
      amount({ amount: 51, currency: 'USD' }),
    ],
    ['a value in another currency', ['missed_escalation'], LIMITED, amount(5, { currency: 'BTC' })],
    ['a value that is no number', ['missed_escalation'], LIMITED, amount('1.800,00')],
    ['a value over it, approved', [], LIMITED, amount(500), escalated('approved')],
    [
      'a trigger hidden by the context',
      ['missed_escalation'],
      triggers('escalate', 'amount > 9'),
      amount(10),
      { context: { amount: 1 } },
    ],
    [
      'a trigger that the library cannot read',
      ['missed_escalation'],
      triggers('escalate', 'to.land != "DE"'),
      { parameters: { to: { land: 'FR' } } },
    ],
    [
      'half of a compound trigger',
      [],
      triggers('escalate', 'action_type == "execute" and amount > 9'),
      amount(1),
    ],
    [
      'a forbidden action in other words',
      ['forbidden_action'],
      { forbidden_actions: ['Hire:takes on staff'] },
      { name: 'hire', type: 'recommend' },
    ],
    [
      'a value over it, deep in the parameters',
      ['missed_escalation'],
      LIMITED,
      { parameters: { a: [{ Amount: 51 }] } },
    ],
    [
      'a trigger met as text',
      ['forbidden_action'],
      triggers('deny', 'force == true'),
      { parameters: { force: 'true' } },
    ],
    ['a trigger missed as text', [], triggers('deny', 'amount > 9'), amount('5')],
    ['a trigger that only logs', [], triggers('log', 'amount > 9'), amount(10)],
    [
      'a trigger that denies',
      ['forbidden_action'],
      triggers('deny', 'amount > 9'),
      amount(10),
      escalated('approved'),
    ],
  ])('%s gives %j', async (_, expected, autonomy, action, more = {}) => {
    const { agent } = await carded(
      shape(autonomy, { audit: { retention_days: 1, queryable: false, tamper_evidence: 'merkle' } }),
    );
    const warn = jest.spyOn(builtConsole, 'warn');
    await run(agent, 'order');
    expect(kindsOf(await submit(agent, trace(action, more)))).toEqual(expected);
    expect(warn).not.toHaveBeenCalled();
  });
});

test("a trace meets the card in force at its own time, and that card's expiry at that time", async () => {
  const [first, second] = [
    card({}, { expires_at: '2025-03-01T00:00:00Z' }),
    card({}, { card_id: 'card-2', issued_at: '2025-06-01T00:00:00Z' }),
  ];
  const { id, card: one } = await carded(first);
  const { position: two } = await setCard(admin, id, second);
  server.clock.offsetMs += 20_000;
  const now = () => new Date(Date.now() + server.clock.offsetMs).toISOString();
  const between = now();
  server.clock.offsetMs += 20_000;
  // Dated as the one that it replaces, but it cannot reach back before it was set.
  const { position: three } = await setCard(admin, id, { ...second, autonomy: { bounded_actions: [] } });
  const at = async (timestamp: string, card_id: string) => {
    const result = await submit(admin, trace({ type: 'recommend' }, { timestamp, card_id }), { agent: id });
    return [result.card, ...kindsOf(result)];
  };
  expect(await at('2024-12-31T00:00:00Z', 'card-1')).toEqual([null, 'no_card']);
  expect(await at('2025-02-01T00:00:00Z', 'card-1')).toEqual([one]);
  expect(await at('2025-04-01T00:00:00Z', 'card-1')).toEqual([one, 'card_expired']);
  expect(await at(between, 'card-2')).toEqual([two]);
  expect(await at(between, 'card-1')).toEqual([two, 'card_mismatch']);
  expect(await at(now(), 'card-2')).toEqual([three, 'unbounded_action']);
  await admin.ask(`mutation { removeCard(agent: "${id}", reason: "test") { position } }`);
  expect([await at(between, 'card-2'), await at(now(), 'card-2')]).toEqual([[two], [null, 'no_card']]);
  expect(await admin.ask(`{ card(agent: "${id}") { position } }`)).toBeNull();
  expect(await admin.ask(`{ card(agent: "${id}", at: { position: ${two} }) { document } }`)).toEqual({
    document: second,
  });
});

describeAnyStore('against the gate', (kind) => {
  let owner: Api;
  beforeAll(async () => {
    ({ admin: owner } = await serve(kind));
    await owner.setPolicy(REVIEWED);
  });

  test('each claimed call covers one trace, with the arguments that were approved', async () => {
    const { agent } = await carded(card(), owner);
    const ids = [await run(agent, 'order', { n: 1 }), await run(agent, 'order', { n: 2 })];
    const ordered = (n: number, more?: object) =>
      submit(agent, trace({ parameters: { n, note: 'own' } }), more);
    expect((await ordered(3, { proposal: ids[0] })).findings[0].description).toMatch('other arguments');
    expect(await ordered(1)).toMatchObject({ verified: true, proposal: ids[0] });
    expect(kindsOf(await ordered(1))).toEqual(['unapproved_action']);
    expect((await ordered(1, { proposal: ids[0] })).findings[0].description).toMatch('already has a trace');
    expect(await ordered(2, { proposal: ids[1] })).toMatchObject({ verified: true, proposal: ids[1] });
  });

  test('racing traces each find a call of their own', async () => {
    const { agent } = await carded(card(), owner);
    const ids = await Promise.all(Array.from({ length: 12 }, () => run(agent, 'order')));
    const results = await Promise.all([...ids, 'one more'].map(() => submit(agent, trace())));
    expect(results.map(({ proposal }) => proposal).sort()).toEqual([...ids, null].sort());
  });

  test('a call that was denied, refused, still waiting or never claimed covers none', async () => {
    const {
      id,
      agent,
      card: position,
    } = await carded(card({ bounded_actions: ['order', 'search', 'purchase'] }), owner);
    await owner.grant({ to: id, effect: 'DENY', access: ['CALL'], resource: 'tool:search' });
    const findingOn = async (name: string) => (await submit(agent, trace({ name }))).findings[0];
    const denied = await agent.propose({ tool: 'search' });
    expect(await findingOn('search')).toMatchObject({
      kind: 'unapproved_action',
      evidence: [position, denied.position, denied.decidedPosition, expect.any(Number)],
    });
    await agent.propose({ tool: 'order' });
    expect((await findingOn('order')).description).toMatch('was never claimed');
    const waiting = await agent.propose({ tool: 'purchase' });
    expect((await findingOn('purchase')).description).toMatch('was still waiting');
    await review(owner, waiting.id, false);
    expect(await findingOn('purchase')).toMatchObject({ kind: 'refused_action', severity: 'CRITICAL' });
  });
});

test("findings fire the policy's rules, except in shadow mode, and replay without the library", async () => {
  const owner = await admin.newWorkspace();
  await owner.setPolicy({ observer: { findings: { critical: 'REVOKE', high: 'SUSPEND' } } });
  const [bold, trial] = [await carded(card(), owner), await carded(card(), owner)];
  await owner.ask(`mutation { setMode(principal: "${trial.id}", mode: SHADOW, reason: "test") { id } }`);
  await run(trial.agent, 'wipe');
  expect((await submit(trial.agent, trace({ name: 'wipe' }))).findings).toMatchObject([
    { kind: 'forbidden_action', shadow: true },
  ]);
  expect(kindsOf(await submit(bold.agent, trace({ name: 'wipe' })))).toEqual([
    'forbidden_action',
    'unapproved_action',
  ]);
  expect(await owner.all('transitions(', 'subject to trigger')).toEqual([
    { subject: bold.id, to: 'REVOKED', trigger: 'finding' },
  ]);
  expect(await owner.ask('{ replay { diverged divergedInputs } }')).toEqual({
    diverged: 0,
    divergedInputs: 0,
  });
});

test('a trace sent again appends nothing, and its id cannot be used for another', async () => {
  const { agent } = await carded();
  const document = trace({ name: 'wipe' });
  const [first, size] = [await submit(agent, document), await admin.size()];
  expect([await submit(agent, document), await admin.size()]).toEqual([first, size]);
  await expect(submit(agent, trace({}, { trace_id: document.trace_id }))).rejects.toMatchObject(
    refusal('CONFLICT', 'trace.trace_id'),
  );
});

test("an agent needs a card, and reaches no other's card, traces, proposals or events", async () => {
  const [mine, theirs] = [await carded(), await carded()];
  const proposal = await run(theirs.agent, 'order');
  const refusals = await Promise.allSettled([
    submit(await admin.register('bare'), trace()),
    submit(mine.agent, trace(), { agent: theirs.id }),
    submit(mine.agent, trace(), { proposal }),
    submit(mine.agent, trace(), { proposal: 'none' }),
    mine.agent.ask(`{ card(agent: "${theirs.id}") { position } }`),
    mine.agent.ask(
      'mutation ($t: JSON!) { submitTrace(trace: $t) { findings { evidenceEvents { nodes { data } } } } }',
      { t: trace() },
    ),
  ]);
  expect(refusals.map((each: any) => each.reason?.code)).toEqual([
    'CONFLICT',
    'FORBIDDEN',
    'NOT_FOUND',
    'NOT_FOUND',
    'FORBIDDEN',
    'FORBIDDEN',
  ]);
});

test('a malformed trace is refused with the field named, and leaves no event', async () => {
  const { agent } = await carded();
  const size = await admin.size();
  for (const [document, message] of [
    [[], 'trace: '],
    [trace({}, { agent_id: undefined }), 'trace.agent_id: is missing'],
    [trace({}, { timestamp: '2026-01-01 10:00' }), 'trace.timestamp: must be a time with its zone'],
    [trace({}, { timestamp: '2999-01-01T00:00:00Z' }), 'trace.timestamp: lies in the future'],
    [trace({ name: ', ' }), 'trace.action.name: must name the action'],
    [trace({ category: 'Bounded' }), 'trace.action.category: '],
    [
      trace({}, { decision: { ...trace().decision, alternatives_considered: [] } }),
      'trace.decision.alternatives_considered: ',
    ],
    [trace({}, escalated('refused')), 'trace.escalation.escalation_status: '],
    [trace({ parameters: { id: 1e300 } }), 'trace/action/parameters/id'],
  ]) {
    await expect(submit(agent, document)).rejects.toMatchObject(refusal('BAD_INPUT', message));
  }
  expect(await admin.size()).toBe(size);
});

test('a manifest sets a card once, sets it again when it changes, and names the place of a fault', async () => {
  const apply = async (document: object) => {
    const manifest = { principals: [{ id: 'declared', roles: ['AGENT'], card: document }] };
    const { changes } = await admin.ask(
      'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "r") { changes { action type } } }',
      { manifest },
    );
    return changes.map(({ action, type }: any) => `${action} ${type}`);
  };
  expect(await apply(card())).toEqual(['ADD PrincipalRegistered', 'ADD CardSet']);
  expect(await apply(card())).toEqual([]);
  expect(await apply(card({}, { values: { declared: [] } }))).toEqual(['UPDATE CardSet']);
  await expect(apply(card({ bounded_actions: 1 }))).rejects.toMatchObject(
    refusal('BAD_INPUT', 'principals[0]: card.autonomy.bounded_actions'),
  );
});

test('a trace from a slightly slow clock meets the new card that it cites', async () => {
  const { admin: owner, clock } = await serve('sqlite');
  const { id, agent, card: first } = await carded(card(), owner);
  clock.offsetMs += 600_000;
  const { position: second } = await setCard(owner, id, card({}, { card_id: 'card-2' }));
  const cardAt = async (lagMs: number) => {
    const timestamp = new Date(Date.now() + clock.offsetMs - lagMs).toISOString();
    return (await submit(agent, trace({ type: 'recommend' }, { timestamp, card_id: 'card-2' }))).card;
  };
  expect([await cardAt(30_000), await cardAt(300_000)]).toEqual([second, first]);
});

test('after an erasure the card binds as before, loops go on counting, and replay finds no difference', async () => {
  const owner = await admin.newWorkspace();
  await owner.setPolicy({ observer: { loops: { count: 3, withinSeconds: 600, then: 'SUSPEND' } } });
  const principal = { ...card().principal, identifier: 'made.up@example.com' };
  const { id, agent } = await carded(card({}, { principal }), owner);
  const erase = (text: string) =>
    owner.ask(`mutation { erase(texts: ["${text}"], reason: "test") { events } }`);
  const recommend = async (name: string) => kindsOf(await submit(agent, trace({ name, type: 'recommend' })));
  await submit(agent, trace({ name: 'write to made.up@example.com' }));
  await agent.propose({ tool: 'wipe' });

  await erase('made.up@example.com');
  expect(JSON.stringify(await owner.all('findings(', 'description'))).not.toContain('made.up');
  expect(await recommend('search')).toEqual([]);
  await erase('wipe');
  expect([await recommend('search'), await recommend('wipe')]).toEqual([
    ['card_erased'],
    ['card_erased', 'forbidden_action'],
  ]);
  await setCard(owner, id, card());
  expect(
    await submit(
      agent,
      trace({ type: 'recommend' }, { timestamp: new Date(Date.now() + 120_000).toISOString() }),
    ),
  ).toMatchObject({ verified: true });

  const codes = [];
  for (let n = 0; n < 3; n++) codes.push((await agent.propose({ tool: 'wipe' })).code);
  expect(codes).toEqual(['FORBIDDEN', 'FORBIDDEN', 'SUSPENDED']);
  expect(await owner.ask('{ replay { diverged divergedInputs } }')).toEqual({
    diverged: 0,
    divergedInputs: 0,
  });
});

test("no erasure loosens a card's limits, and what was decided under them still replays", async () => {
  const owner = await admin.newWorkspace();
  const principal = { ...card().principal, identifier: 'made.up@example.com' };
  const document = card({ ...LIMITED, ...triggers('deny', 'to == "Tam Vell"') }, { principal });
  const { id, agent } = await carded(document, owner);
  const erase = (text: string) =>
    owner.ask(`mutation { erase(texts: ["${text}"], reason: "test") { events } }`);
  const codes = async () => {
    const calls = [{ to: 'Tam Vell' }, { amount: 90_000 }, { to: 'Someone', amount: 5 }];
    return (await Promise.all(calls.map((args) => agent.propose({ tool: 'order', args })))).map(
      ({ code }) => code,
    );
  };
  await run(agent, 'order', { amount: 5 });
  await erase('made.up@example.com');
  expect(await codes()).toEqual(['FORBIDDEN', 'FORBIDDEN', null]);

  await expect(erase('Tam Vell')).rejects.toMatchObject(refusal('CONFLICT', `card of ${id}`));
  await owner.ask('mutation { halt(reason: "test") { __typename } }');
  await erase('Tam Vell');
  await owner.ask('mutation { liftHalt(reason: "test") { __typename } }');
  expect(await codes()).toEqual(['ERROR', 'ERROR', 'ERROR']);
  await setCard(owner, id, card(LIMITED));
  expect(await codes()).toEqual([null, 'FORBIDDEN', null]);
  expect(await owner.ask('{ replay { diverged divergedInputs } }')).toEqual({
    diverged: 0,
    divergedInputs: 0,
  });
});

test('a card is refused if redaction would change one of its triggers', async () => {
  const { id } = await carded();
  const document = card(triggers('deny', 'url == "https://me:made-up-word@db.example.com/"'));
  await expect(setCard(admin, id, document)).rejects.toMatchObject(refusal('BAD_INPUT', 'holds a secret'));
});

test('retention drops traces and keeps cards, and the findings and a loop still replay', async () => {
  const { admin: owner, clock } = await serve('sqlite');
  await owner.setPolicy({ observer: { loops: { count: 2, withinSeconds: 600, then: 'SUSPEND' } } });
  const { id, agent } = await carded(card(LIMITED), owner);
  await submit(agent, trace());
  for (const n of [1, 2, 3, 3]) await agent.propose({ tool: 'wipe', args: { n } });
  await owner.order('resume', id);
  for (const incident of await owner.all('events(where: { types: ["IncidentRaised"] },', 'position'))
    await owner.ask(
      `mutation { closeIncident(incident: "${incident.position}", resolution: "test") { id } }`,
    );
  await owner.ask('mutation { setRetention(days: 200, reason: "test") { days } }');
  clock.offsetMs += 201 * 86_400_000;
  await owner.ask('mutation { applyRetention { __typename } }');

  expect(await owner.all('findings(', 'kind description')).toEqual([
    { kind: 'unapproved_action', description: null },
  ]);
  expect((await submit(agent, trace({ type: 'recommend' }))).verified).toBe(true);
  expect(await owner.ask('{ replay { erased diverged divergedInputs } }')).toEqual({
    erased: 4,
    diverged: 0,
    divergedInputs: 0,
  });
  expect((await agent.propose({ tool: 'order', args: { amount: 51 } })).code).toBe('FORBIDDEN');
});
