import { emptyState, evolve, HeldEvents, Outlines } from '@docket/kernel';
import { card } from '@test/aap';
import { type Api, eventually, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';

const DAY_MS = 86_400_000;
const FIELDS =
  'id title status openedAt openedBy legalHold awareAt dueAt deadlineDays notifiedAt notificationStatus resolution';
const VALUE = '{ exists value tooLarge version }';
const STEP = `position kind summary redecision event { type } tree { name changeCount before ${VALUE} after ${VALUE} changes { path before ${VALUE} after ${VALUE} } }`;

const open = (api: Api, scope: object, title = 'Wrong payment') =>
  api.ask(`mutation ($input: IncidentInput!) { openIncident(input: $input) { ${FIELDS} } }`, {
    input: { title, scope },
  });
const act = (api: Api, field: string, id: string, rest = 'reason: "r"') =>
  api.ask(`mutation { ${field}(incident: "${id}", ${rest}) { ${FIELDS} notes { author text } } }`);

async function timeline(api: Api, id: string, first = 100, args = '') {
  const steps = [];
  for (let after = null, more = true; more;) {
    const query = `query ($after: String) { incident(id: "${id}") { timeline(first: ${first}, after: $after ${args}) { nodes { ${STEP} } pageInfo { hasNextPage endCursor } } } }`;
    const page: any = (await api.ask(query, { after })).timeline;
    steps.push(...page.nodes);
    ({ endCursor: after, hasNextPage: more } = page.pageInfo);
  }
  return steps;
}
const typesIn = (steps: any[]) => steps.map(({ event }) => event.type);

describeAnyStore('incidents', (kind) => {
  let server: TestServer;
  let admin: Api;
  let payer: Api;
  const now = (days = 0) => new Date(Date.now() + server.clock.offsetMs + days * DAY_MS).toISOString();
  const set = (path: string, value: unknown) =>
    payer.propose({ tree: 'books', patch: [{ op: 'add', path, value }] });

  beforeAll(async () => (server = await serve(kind)));
  beforeEach(async () => {
    admin = await server.admin.newWorkspace();
    await admin.createTree('books', { iban: 'old' });
    payer = await admin.agentWith('payer', ['CALL', 'tool:pay'], ['READ ADD REPLACE', 'tree:books']);
  });

  test('it lists the patches in its scope that were applied, by agent and tree', async () => {
    await admin.createTree('notes', {});
    const clerk = await admin.agentWith('clerk', ['ADD', 'tree:*']);
    const add = (tree: string) => clerk.propose({ tree, patch: [{ op: 'add', path: '/c', value: 1 }] });
    const [first, note, other, second] = [
      await set('/a', 1),
      await add('notes'),
      await add('books'),
      await set('/b', 2),
    ];
    await payer.propose({ tree: 'books', patch: [{ op: 'remove', path: '/a' }] });
    await payer.propose({ tool: 'pay', args: {} });
    const patchesOf = async (scope: object) =>
      (
        await admin.ask(
          `{ incident(id: "${(await open(admin, scope)).id}") { patches { agent tree proposals } } }`,
        )
      ).patches;
    const payers = { agent: 'payer', tree: 'books', proposals: [first.id, second.id] };
    expect(await patchesOf({ agents: ['payer'] })).toEqual([payers]);
    expect(await patchesOf({ trees: ['books'], proposals: [note.id] })).toEqual([
      { agent: 'clerk', tree: 'books', proposals: [other.id] },
      { agent: 'clerk', tree: 'notes', proposals: [note.id] },
      payers,
    ]);
  });

  test('an auditor takes one from opening to closing, and each act is an event', async () => {
    const officer = await admin.register('officer', ['AUDITOR']);
    const { id, openedAt } = await open(officer, { agents: ['payer'] });
    await act(officer, 'noteIncident', id, 'text: "Called the bank"');
    await act(officer, 'placeLegalHold', id);
    expect(await act(officer, 'assessIncident', id, 'seriousness: SERIOUS, reason: "r"')).toMatchObject({
      awareAt: openedAt,
      notificationStatus: 'DUE',
    });
    const close = () => act(officer, 'closeIncident', id, 'resolution: "Recalled"');
    await act(officer, 'recordNotification', id, 'input: { name: "Vendor", recipient: PROVIDER }');
    await expect(close()).rejects.toMatchObject(refusal('CONFLICT', 'no authority has been notified'));
    await act(officer, 'recordNotification', id, 'input: { name: "Authority", recipient: AUTHORITY }');
    expect(await close()).toMatchObject({
      status: 'CLOSED',
      legalHold: true,
      notificationStatus: 'IN_TIME',
      resolution: 'Recalled',
      notes: [{ author: 'officer', text: 'Called the bank' }],
    });
    expect(await admin.all('incidents(where: { legalHold: true, status: CLOSED },', 'id')).toEqual([{ id }]);
    await act(officer, 'releaseLegalHold', id);
    expect(await admin.all('incidents(where: { legalHold: true },', 'id')).toEqual([]);
    expect(await act(officer, 'reopenIncident', id)).toMatchObject({ status: 'OPEN', resolution: null });
    const { events } = await admin.ask(`{ incident(id: "${id}") { events { type data } } }`);
    expect(events).toHaveLength(10);
    expect(JSON.stringify(events)).not.toMatch(/bank|Recalled|Vendor|payment/);
  });

  test.each([
    ['SERIOUS', 15, 'DUE', 'IN_TIME'],
    ['DEATH', 10, 'DUE', 'IN_TIME'],
    ['WIDESPREAD', 2, 'OVERDUE', 'LATE'],
    ['CRITICAL_INFRASTRUCTURE', 2, 'OVERDUE', 'LATE'],
  ])('%s has %d days from awareness', async (seriousness, days, before, after) => {
    const { id } = await open(admin, { tools: ['pay'] });
    const awareAt = now(-3);
    await act(admin, 'assessIncident', id, `seriousness: NOT_SERIOUS, awareAt: "${awareAt}", reason: "r"`);
    expect(await act(admin, 'assessIncident', id, `seriousness: ${seriousness}, reason: "r"`)).toMatchObject({
      deadlineDays: days,
      dueAt: new Date(Date.parse(awareAt) + days * DAY_MS).toISOString(),
      notificationStatus: before,
    });
    expect(
      (await act(admin, 'recordNotification', id, 'input: { name: "A", recipient: AUTHORITY }'))
        .notificationStatus,
    ).toBe(after);
  });

  test('bad input is refused by name, and records nothing', async () => {
    const { id } = await open(admin, { agents: ['payer'] });
    await act(admin, 'assessIncident', id, 'seriousness: SERIOUS, reason: "r"');
    const size = await admin.size();
    const cases: [() => Promise<unknown>, string, string][] = [
      [() => open(admin, {}), 'BAD_INPUT', 'A scope needs'],
      [() => open(admin, { agents: ['payr'] }), 'NOT_FOUND', 'payr'],
      [() => open(admin, { trees: ['boks'] }), 'NOT_FOUND', 'boks'],
      [() => open(admin, { proposals: ['1'] }), 'NOT_FOUND', 'no proposal 1'],
      [() => open(admin, { since: now(), until: now(-1) }), 'BAD_INPUT', 'until'],
      [() => open(admin, { tools: ['pay'] }, ' '), 'BAD_INPUT', 'title'],
      [() => open(admin, { tools: ['pay'] }, 'x'.repeat(201)), 'TOO_LARGE', 'title'],
      [() => act(admin, 'placeLegalHold', '2'), 'NOT_FOUND', 'no incident 2'],
      [() => act(admin, 'releaseLegalHold', id), 'CONFLICT', 'not under'],
      [() => act(admin, 'reopenIncident', id), 'CONFLICT', 'already open'],
      [
        () => act(admin, 'assessIncident', id, `seriousness: DEATH, awareAt: "${now(1)}", reason: "r"`),
        'BAD_INPUT',
        'future',
      ],
      [
        () =>
          act(
            admin,
            'recordNotification',
            id,
            `input: { name: "A", recipient: AUTHORITY, notifiedAt: "${now(-1)}" }`,
          ),
        'BAD_INPUT',
        'before the awareness',
      ],
      [() => timeline(admin, id, 9, 'tree: "boks"'), 'NOT_FOUND', 'boks'],
    ];
    for (const [attempt, code, words] of cases)
      await expect(attempt()).rejects.toMatchObject(refusal(code, words));
    expect([await admin.size(), await admin.ask('{ incident(id: "2") { id } }')]).toEqual([size, null]);
  });

  test('the timeline has the tree around each step, in pages of any size', async () => {
    const other = await admin.agentWith('other', ['CALL', 'tool:pay']);
    await set('/early', 1);
    server.clock.offsetMs += 1000;
    const since = now();
    await set('/iban', 'new');
    await other.propose({ tool: 'pay' });
    await admin.order('suspend', 'other');
    const call = await payer.propose({ tool: 'pay' });
    server.clock.offsetMs += 1000;
    const { id } = await open(admin, { agents: ['payer'], since, until: now() });
    await payer.claim(call.id);
    await set('/late', 1);

    const steps = await timeline(admin, id);
    expect(steps.map((step) => step.kind)).toEqual([
      'PROPOSAL',
      'DECISION',
      'PROPOSAL',
      'DECISION',
      'INCIDENT',
      'EXECUTION',
    ]);
    expect(steps.filter(({ redecision }) => redecision !== 'MATCHED')).toEqual([]);
    expect(steps[0].tree).toMatchObject({ changeCount: 0, after: { value: { iban: 'old', early: 1 } } });
    expect(steps[1].tree).toMatchObject({
      before: { value: { iban: 'old' } },
      after: { value: { iban: 'new' }, version: steps[1].position },
      changes: [{ path: '/iban', before: { value: 'old' }, after: { value: 'new' } }],
    });
    expect(await timeline(admin, id, 1)).toEqual(steps);
    const ibans = await timeline(admin, id, 3, 'tree: "books", path: "/iban"');
    expect(ibans.map(({ tree }) => tree.after.value).join()).toBe('old,new,new,new,new,new');
  });

  test('a large tree shows its changes, and says where the whole is', async () => {
    await set('/bulk', Array(20_000).fill('0123456789'));
    const { id } = await open(admin, { proposals: [(await set('/bulk/20000', 'last')).id] });
    const [, { tree }] = await timeline(admin, id);
    expect(tree).toMatchObject({
      after: { exists: true, tooLarge: true, value: null },
      changes: [{ path: '/bulk/20000', before: { exists: false }, after: { value: 'last' } }],
    });
    const whole = await admin.ask(
      `{ tree(name: "books", at: { position: ${tree.before.version} }) { value } }`,
    );
    expect(whole.value.bulk).toHaveLength(20_000);
  });

  test('closing ends an open period, and a new scope replaces the old', async () => {
    const { id } = await open(admin, { tools: ['pay'] });
    await payer.propose({ tool: 'pay' });
    const patch = await set('/a', 1);
    await admin.order('suspend', 'payer');
    await act(admin, 'closeIncident', id, 'resolution: "r"');
    await payer.propose({ tool: 'pay' });
    expect(typesIn(await timeline(admin, id)).slice(-6)).toEqual([
      'IncidentOpened',
      'ProposalSubmitted',
      'ProposalDecided',
      'TransitionOrdered',
      'ObserverTransitioned',
      'IncidentClosed',
    ]);
    await act(admin, 'reopenIncident', id);
    await act(admin, 'scopeIncident', id, `scope: { proposals: ["${patch.id}"] }, reason: "r"`);
    const { allowedBy } = await admin.ask(`{ proposal(id: "${patch.id}") { allowedBy { id } } }`);
    const { positions } = await admin.ask(`{ incident(id: "${id}") { positions } }`);
    expect(positions.slice(0, 4)).toEqual([allowedBy[0].id, id, patch.id, patch.decidedPosition].map(Number));
  });

  test('a restart shows its tree being put back', async () => {
    const attempt = await payer.ask(
      'mutation { startAttempt(input: { task: "t", runtime: "r", budget: 9, scope: "tree:books/iban" }) { id } }',
    );
    await payer.propose({
      tree: 'books',
      attempt: attempt.id,
      patch: [{ op: 'replace', path: '/iban', value: 'new' }],
    });
    await admin.ask(`mutation { restartAttempt(attempt: "${attempt.id}", calls: 1, reason: "r") { id } }`);
    const steps = await timeline(admin, (await open(admin, { agents: ['payer'] })).id);
    expect(steps.filter((step) => step.kind === 'RESTART')).toMatchObject([
      { redecision: 'MATCHED', tree: { changes: [{ before: { value: 'new' }, after: { value: 'old' } }] } },
      { event: { type: 'AttemptRestarted' } },
    ]);
  });

  test('a step tells a patch in words, and a malformed one as it was sent', async () => {
    const patch = [
      { op: 'replace', path: '/iban', value: 'new' },
      { op: 'move', from: '/iban', path: '/old' },
    ];
    const made = [
      await payer.propose({ tree: 'books', patch }),
      await payer.propose({ tree: 'books', patch: [{ op: 'swap' }] }),
    ];
    const steps = await timeline(admin, (await open(admin, { proposals: made.map(({ id }) => id) })).id);
    expect(steps.filter(({ kind }) => kind === 'PROPOSAL').map(({ summary }) => summary)).toEqual([
      'payer proposed a patch on books: set /iban to "new"; move /iban to /old.',
      'payer proposed a patch on books: [{op: "swap"}].',
    ]);
  });

  test('they are listed in either order', async () => {
    const ids = [];
    for (let count = 0; count < 3; count++) ids.push({ id: (await open(admin, { agents: ['payer'] })).id });
    expect(await admin.all('incidents(', 'id', 2)).toEqual(ids);
    expect(await admin.all('incidents(order: NEWEST_FIRST,', 'id', 2)).toEqual(ids.toReversed());
  });

  test('an excerpt holds the card that a denial names', async () => {
    const { position } = await admin.ask(
      'mutation ($card: JSON!) { setCard(agent: "payer", card: $card, reason: "r") { position } }',
      { card: card() },
    );
    const { id } = await open(admin, { proposals: [(await payer.propose({ tool: 'pay' })).id] });
    expect((await admin.ask(`{ incident(id: "${id}") { positions } }`)).positions).toContain(position);
  });

  test("a decision's evidence holds the grant and the policy that it was decided under", async () => {
    await admin.setPolicy({ tiers: [{ name: 'free', match: ['tool:pay'] }] });
    const { id } = await payer.propose({ tool: 'pay' });
    await payer.propose({ tool: 'pay' });
    const lines = (await admin.get(`/evidence?proposal=${id}`)).text.trim().split('\n').slice(1);
    expect(
      lines.map((line) => JSON.parse(JSON.parse(line).leaf).type).filter((type) => type !== 'ProposalRouted'),
    ).toEqual(['GrantIssued', 'PolicySet', 'ProposalSubmitted', 'ProposalDecided']);
    for (const other of ['1', '99999', 'x'])
      expect((await admin.get(`/evidence?proposal=${other}`)).status).toBe(404);
  });

  test("a proposal's incidents are just those whose timelines hold it, and a legal hold covers every step", async () => {
    await admin.setPolicy({ observer: { denials: { count: 2, withinSeconds: 86_400, then: 'SUSPEND' } } });
    const other = await admin.agentWith('other', ['CALL', 'tool:pay']);
    const made = [await payer.propose({ tool: 'pay' }), await other.propose({ tool: 'steal' })];
    server.clock.offsetMs += DAY_MS / 2;
    const since = now();
    made.push(await set('/a', 1), await other.propose({ tool: 'pay' }));
    server.clock.offsetMs += 1000;
    for (const scope of [
      { proposals: [made[0].id] },
      { trees: ['books'] },
      { since, until: now() },
      { since, tools: ['pay'] },
    ])
      await open(admin, scope);
    await act(admin, 'closeIncident', (await open(admin, { agents: ['payer'] })).id, 'resolution: "r"');
    const rescoped = await open(admin, { agents: ['payer'] });
    await act(admin, 'scopeIncident', rescoped.id, 'scope: { agents: ["other"] }, reason: "r"');
    made.push(await payer.propose({ tool: 'pay' }), await other.propose({ tool: 'steal' }));

    const all = await admin.all('incidents(', 'id');
    for (const each of all) each.steps = await timeline(admin, each.id);
    expect(all).toHaveLength(7);
    for (const { id } of made) {
      const holding = all.filter(({ steps }: any) =>
        steps.some(({ position }: any) => position === Number(id)),
      );
      const { incidents } = await admin.ask(`{ proposal(id: "${id}") { incidents { nodes { id } } } }`);
      expect(incidents.nodes).toEqual(holding.map((each: any) => ({ id: each.id })));
      expect(holding).not.toEqual([]);
    }
    const outlines = new Outlines();
    for (const line of (await admin.get('/evidence')).text.trim().split('\n').slice(1))
      outlines.add(JSON.parse(JSON.parse(line).leaf));
    for (const { id, steps } of all) {
      await act(admin, 'placeLegalHold', id);
      const state = emptyState();
      for (const event of await admin.all('events(', 'position time actor cause type data content'))
        evolve(state, { ...event, cause: event.cause ?? undefined });
      const held = HeldEvents.in(state, outlines);
      expect(steps.filter(({ position }: any) => held.incidentOf(position) === undefined)).toEqual([]);
      await act(admin, 'releaseLegalHold', id);
    }
    expect(await payer.ask(`{ proposal(id: "${made[0].id}") { incidents { nodes { id } } } }`)).toEqual({
      incidents: null,
    });
  });

  test('a page of the timeline can start at any step, and says where it stands', async () => {
    for (const value of [1, 2, 3]) await set('/a', value);
    const { id } = await open(admin, { trees: ['books'] });
    const positions = (await timeline(admin, id)).map(({ position }) => position);
    const page = async (args: string) =>
      (
        await admin.ask(
          `{ incident(id: "${id}") { timeline(first: 1, ${args}) { offset nodes { position } } } }`,
        )
      ).timeline;
    expect(await page('skip: 3')).toEqual({ offset: 3, nodes: [{ position: positions[3] }] });
    expect(await page(`after: "${positions[1]}", skip: 2`)).toEqual(await page('skip: 4'));
    expect(await page('skip: 99')).toEqual({ offset: positions.length, nodes: [] });
  });

  test('an erasure that is bound to its dry run erases nothing that the dry run did not show', async () => {
    const erase = (rest: string, text = 'Mara Quill') =>
      admin.ask(`mutation { erase(texts: ["${text}"], reason: "r", ${rest}) { placeCount fingerprint } }`);
    const bound = async () => `expectedFingerprint: "${(await erase('dryRun: true')).fingerprint}"`;
    await set('/a', 'Mara Quill');
    const read = await bound();
    await set('/b', 'Mara Quill');
    await expect(erase(read)).rejects.toMatchObject(refusal('CONFLICT', 'Nothing was erased'));
    const readAgain = await bound();
    await expect(erase(readAgain, 'Quill')).rejects.toMatchObject(refusal('CONFLICT', 'Nothing was erased'));
    expect(await admin.treeValue('books')).toMatchObject({ a: 'Mara Quill', b: 'Mara Quill' });
    await set('/c', 'Someone else');
    expect(await erase(readAgain)).toEqual({ placeCount: 2, fingerprint: null });
  });

  test("a what-if is kept with the server's answer, is in each report, and obeys erasure and retention", async () => {
    const finished = async (start: string) => {
      const { id } = await admin.ask(`mutation { ${start} { id } }`);
      return eventually(async () => {
        const job = await admin.ask(`{ job(id: "${id}") { endedAt result error { code } } }`);
        expect(job.endedAt).not.toBeNull();
        return job;
      });
    };
    const wrong = await payer.propose({ tool: 'pay', args: { to: 'Mara Quill' } });
    await payer.propose({ tool: 'pay', args: { to: 'acme' } });
    const { id } = await open(admin, { tools: ['pay'] });
    const keep = (when: string, rest = '') =>
      finished(`keepWhatIf(incident: "${id}", reason: "Ask Mara Quill", ${rest} whatIf: {
        addGrants: [{ to: "payer", effect: DENY, access: [CALL], resource: "tool:pay", when: "${when}", reason: "r" }] })`);
    const kept = async () =>
      (
        await admin.ask(
          `{ incident(id: "${id}") { whatIfs { keptBy reason whatIf question summary changed failed differences { proposal from to } } } }`,
        )
      ).whatIfs;

    expect((await keep('true', 'expectedSummary: "None of them"')).error).toEqual({ code: 'CONFLICT' });
    await expect(finished(`keepWhatIf(incident: "${id}", reason: "r", whatIf: {})`)).rejects.toMatchObject({
      code: 'BAD_INPUT',
    });
    await keep("args.to == 'Mara Quill'");
    await keep('args.amout > 1');
    await payer.propose({ tool: 'pay', args: { to: 'Mara Quill' } });
    expect(await kept()).toMatchObject([
      {
        keptBy: 'admin',
        question: [
          "What if there had been a grant that forbade payer to call pay when args.to == 'Mara Quill'?",
        ],
        summary: expect.stringMatching(/^1 of 2 decisions/),
        differences: [{ proposal: wrong.id, from: 'APPROVED', to: 'DENIED' }],
      },
      { changed: 0, failed: 2 },
    ]);

    const { report } = (await finished(`startReport(input: { incident: "${id}" })`)).result;
    const file = async (format: string) => (await admin.get(`/exports/reports/${report}.${format}`)).text;
    for (const format of ['html', 'csv', 'json'])
      expect(await file(format)).toMatch(
        /What if there had[^]*1 of 2 decisions[^]*By admin on .*Ask Mara Quill/,
      );
    await admin.ask('mutation { erase(texts: ["Mara Quill"], reason: "r") { events } }');
    expect(JSON.stringify(await kept()) + (await file('json'))).not.toContain('Quill');

    await act(admin, 'closeIncident', id, 'resolution: "r"');
    await admin.ask('mutation { setRetention(days: 1, reason: "r") { days } }');
    server.clock.offsetMs += 2 * DAY_MS;
    await admin.ask('mutation { applyRetention { events } }');
    expect((await kept())[0]).toMatchObject({
      whatIf: null,
      summary: expect.stringMatching(/^1 of 2 decisions/),
    });
    expect(await file('csv')).toContain('Retention has dropped the question');
    expect((await admin.ask('{ replay { divergedInputs } }')).divergedInputs).toBe(0);
  });

  test('one whose title retention has dropped still has one', async () => {
    const { id } = await open(admin, { agents: ['payer'] });
    await act(admin, 'closeIncident', id, 'resolution: "r"');
    await admin.ask('mutation { setRetention(days: 1, reason: "r") { days } }');
    server.clock.offsetMs += 2 * DAY_MS;
    await admin.ask('mutation { applyRetention { events } }');
    expect(await admin.ask(`{ incident(id: "${id}") { title } }`)).toEqual({
      title: 'Title dropped by retention',
    });
  });

  test('a stop by order opens none', async () => {
    await admin.order('halt');
    expect(await admin.all('incidents(', 'id')).toEqual([]);
  });
});
