import { card } from '@test/aap';
import { type Api, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';

const WHEN = String.raw`On \d{4}-\d\d-\d\d at \d\d:\d\d:\d\d UTC, `;
const conflict = (...told: string[]) =>
  refusal('CONFLICT', new RegExp(told.map((each) => WHEN + each).join('.*')));

describeEachStore('versions', (kind) => {
  let server: TestServer;
  let ada: Api;
  let bob: Api;
  let payer: Api;
  const version = async (field: string): Promise<number> =>
    (await ada.ask(`{ ${field} { version } }`)).version;
  const send = (api: Api, call: string, expected?: number, retryKey?: string) =>
    api.ask(
      `mutation ($expected: Position) { ${call.replace(/\)$/, ', expectedVersion: $expected)')} { __typename } }`,
      { expected },
      retryKey,
    );
  const setCard = (api: Api, expected?: number) =>
    api.ask(
      'mutation ($card: JSON!, $expected: Position) { setCard(agent: "payer", card: $card, reason: "r", expectedVersion: $expected) { position } }',
      { card: card(), expected },
    );
  const PAYER = 'principal(id: "payer")';

  beforeAll(async () => (server = await serve(kind)));
  beforeEach(async () => {
    ada = await server.admin.newWorkspace();
    bob = await ada.register('bob', ['ADMIN']);
    payer = await ada.agentWith('payer', ['CALL', 'tool:pay']);
  });

  test('a newer halt is not lifted, and a retry of a lift gives its first result', async () => {
    await ada.order('halt');
    const seen = await version('workspace');
    await expect(bob.order('halt')).rejects.toMatchObject(conflict('admin halted the workspace'));
    await send(bob, 'liftHalt(reason: "r")', seen, 'first');
    await bob.ask('mutation { halt(reason: "A second fraud") { to } }');
    const size = await ada.size();

    await expect(send(ada, 'liftHalt(reason: "r")', seen)).rejects.toMatchObject(
      conflict('bob halted the workspace. Reason: “A second fraud”'),
    );
    await send(bob, 'liftHalt(reason: "r")', seen, 'first');
    await expect(send(ada, 'liftHalt(reason: "r")', size + 9)).rejects.toMatchObject(
      refusal('CONFLICT', 'has never been at'),
    );
    expect(await ada.size()).toBe(size);
    await send(ada, 'liftHalt(reason: "r")', await version('workspace'));
  });

  test('of several who act at once on one version, one succeeds and the others are told who', async () => {
    const seen = await version(PAYER);
    const tries = await Promise.allSettled(
      [ada, bob, ada, bob].map((api) => send(api, 'rotateKey(principal: "payer")', seen)),
    );
    const refused = tries.flatMap((each) => (each.status === 'rejected' ? [each.reason] : []));
    expect(refused).toMatchObject(Array(3).fill(conflict('(admin|bob) replaced the key of payer')));
  });

  test('a further cause holds up the end of a stop, and a finding that stops nothing does not', async () => {
    await ada.setPolicy({ observer: { findings: { critical: 'HALT', high: 'SUSPEND' } } });
    const watcher = await ada.register('watcher', ['OBSERVER']);
    const report = (severity: string) =>
      watcher.ask(
        `mutation { reportFinding(input: { subject: "payer", kind: "leak", severity: ${severity}, description: "d", evidence: [] }) { position } }`,
      );
    await ada.order('suspend', 'payer');
    await ada.order('halt');
    const seen = { halt: await version('workspace'), payer: await version(PAYER) };
    await report('LOW');
    await payer.propose({ tool: 'pay', args: {} });
    expect({ halt: await version('workspace'), payer: await version(PAYER) }).toEqual(seen);

    await report('HIGH');
    await report('CRITICAL');
    await expect(send(ada, 'liftHalt(reason: "r")', seen.halt)).rejects.toMatchObject(
      conflict('Docket raised a finding of critical severity on payer'),
    );
    await expect(send(ada, 'resume(principal: "payer", reason: "r")', seen.payer)).rejects.toMatchObject(
      conflict('Docket raised a finding of high severity on payer'),
    );
  });

  test('each change to a principal holds up only what rests on it', async () => {
    const seen = await version(PAYER);
    const changes = {
      'rotateKey(principal: "payer")': 'bob replaced the key of payer',
      'setMode(principal: "payer", mode: SHADOW, reason: "r")': 'bob put payer in shadow mode',
      'updatePrincipal(principal: "payer", groups: ["x"], reason: "r")': "bob set payer's groups to x",
    };
    for (const [call, told] of Object.entries(changes)) {
      await send(bob, call, seen);
      await expect(send(ada, call, seen)).rejects.toMatchObject(conflict(told));
    }
    await setCard(bob, seen);
    await expect(setCard(ada, seen)).rejects.toMatchObject(conflict('bob set the alignment card of payer'));
    await expect(send(ada, 'removeCard(agent: "payer", reason: "r")', seen)).rejects.toMatchObject(
      conflict('bob set the alignment card'),
    );
    await expect(
      send(ada, 'setMode(principal: "payer", mode: SHADOW, reason: "r", expectedMode: ENFORCE)'),
    ).rejects.toMatchObject(conflict('bob put payer in shadow mode'));
    // It stops something, however old the reading.
    await send(ada, 'setMode(principal: "payer", mode: ENFORCE, reason: "r")', seen);
    await expect(send(ada, 'rotateKey(principal: "nobody")', seen)).rejects.toMatchObject(
      refusal('NOT_FOUND'),
    );
  });

  test('the policy, retention and a demotion say who was first', async () => {
    const tiers = [{ name: 'payments', match: ['tool:pay'], review: 'always' }];
    const seen = await version('workspace');
    await bob.setPolicy({ tiers });
    await expect(send(ada, 'setPolicy(document: {}, reason: "r")', 0)).rejects.toMatchObject(
      conflict('bob saved the policy'),
    );
    for (const [call, expected, told] of [
      ['setRetention(days: 400, reason: "r")', seen, 'bob set retention to 400 days'],
      ['demote(agent: "payer", tier: "payments", reason: "r")', 0, 'bob demoted payer'],
    ] as const) {
      await send(bob, call, expected);
      await expect(send(ada, call, expected)).rejects.toMatchObject(conflict(told));
    }
  });

  test('a note does not hold up an assessment, and an assessment does', async () => {
    const { id, version: seen } = await ada.ask(
      'mutation { openIncident(input: { title: "t", scope: { agents: ["payer"] } }) { id version } }',
    );
    const on = (field: string, rest = 'reason: "r"') => `${field}(incident: "${id}", ${rest})`;
    await bob.ask(`mutation { ${on('noteIncident', 'text: "n"')} { id } }`);
    expect(await version(`incident(id: "${id}")`)).toBe(seen);
    for (const [call, told] of [
      [on('placeLegalHold'), 'bob placed a legal hold'],
      [
        on('assessIncident', 'seriousness: NOT_SERIOUS, reason: "r"'),
        `bob assessed incident ${id} as not serious`,
      ],
      [on('scopeIncident', 'scope: { tools: ["pay"] }, reason: "r"'), 'bob changed the scope'],
    ] as const) {
      await send(bob, call, seen);
      await expect(send(ada, call, seen)).rejects.toMatchObject(conflict(told));
    }
    const close = on('closeIncident', 'resolution: "done"');
    await expect(send(ada, close, seen)).rejects.toMatchObject(
      conflict('bob assessed', 'bob changed the scope'),
    );
    await send(bob, close, await version(`incident(id: "${id}")`));
    await expect(send(ada, close)).rejects.toMatchObject(
      conflict(`bob closed incident ${id}. Reason: “done”`),
    );
  });

  test('a grant that has ended says how', async () => {
    const give = (more = {}) => ada.grant({ to: 'payer', access: ['CALL'], resource: 'tool:mail', ...more });
    const end = (id: string) => `endGrant(id: "${id}", reason: "r")`;
    const expiresAt = new Date(Date.now() + server.clock.offsetMs + 60_000).toISOString();
    const [ended, expired, forfeited] = [await give(), await give({ expiresAt }), await give()];
    await send(bob, end(ended.id), Number(ended.id));
    server.clock.offsetMs += 61_000;
    await bob.order('revoke', 'payer');

    const told = `bob ended grant ${ended.id}, which allowed payer to call mail`;
    await expect(send(ada, end(ended.id), Number(ended.id))).rejects.toMatchObject(conflict(told));
    await expect(send(ada, end(ended.id))).rejects.toMatchObject(refusal('NOT_FOUND', told));
    await expect(send(ada, end(expired.id))).rejects.toMatchObject(refusal('NOT_FOUND', 'It expired at'));
    await expect(send(ada, end(forfeited.id))).rejects.toMatchObject(refusal('NOT_FOUND', 'who was revoked'));
  });

  test('a second verdict or label says whose came first, and keeps their words from a reviewer', async () => {
    await ada.setPolicy({ tiers: [{ name: 'payments', match: ['tool:pay'], review: 'always' }] });
    const rita = await ada.register('rita', ['REVIEWER']);
    const { id } = await payer.propose({ tool: 'pay', args: {} });
    const review = (api: Api) =>
      api.ask(`mutation { review(proposal: "${id}", approve: true, reason: "Checked") { version } }`);
    const { version: seen } = await review(bob);
    const told = `bob approved payer's call to pay \\(proposal ${id}\\) in review\\.`;
    await expect(review(ada)).rejects.toMatchObject(conflict(`${told} Reason: “Checked”$`));
    await expect(review(rita)).rejects.toMatchObject(conflict(`${told}$`));

    await send(bob, `label(proposal: "${id}", truth: BAD)`, seen);
    await expect(send(rita, `label(proposal: "${id}", truth: GOOD)`, seen)).rejects.toMatchObject(
      conflict('bob labelled .* BAD'),
    );
    expect(await payer.ask(`{ proposal(id: "${id}") { version } }`)).toEqual({ version: null });
  });
});
