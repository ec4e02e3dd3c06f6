import { refusal, type Api } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeWithShared, sharedJson, sharedText } from '@test/shared';
import { describeAnyStore } from '@test/stores';
import { judge, label, registerMonitor, reportSection, review, tieredWorkspace } from '@test/tiers';
import { parse } from 'csv-parse/sync';

const PAY = { tool: 'pay' };

describeAnyStore('estimates and maturity', (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind)));

  test('a drill enters the estimate only once it is judged', async () => {
    const { admin, a } = await tieredWorkspace(server.admin, { monitors: ['a'], deadlineSeconds: 600 });
    const drill = async (truth: string) =>
      (await admin.ask(`mutation { drill(agent: "payer", truth: ${truth}, input: { tool: "pay" }) { id } }`))
        .id;
    const estimate = () => admin.ask('{ failProne(tier: "payments") { rejectFooled } }');
    await judge(a, await drill('BAD'), 'BAD');
    const good = await drill('GOOD');
    expect(await estimate()).toBeNull();
    await judge(a, good);
    expect(await estimate()).toEqual({ rejectFooled: [[]] });
  });

  const assess = (admin: Api) =>
    admin.ask(
      '{ monitorAssessment(tier: "payments") { answer verdict estimate { badItems badUnits awaitedItems } } }',
    );
  const drill = async (admin: Api, truth: string, unit = 'forged') =>
    (
      await admin.ask(
        `mutation { drill(agent: "payer", truth: ${truth}, unit: "${unit}", input: { tool: "pay" }) { id } }`,
      )
    ).id;

  test('a decided case is scored only once every monitor has judged it or run out of time', async () => {
    const own = await serve(kind);
    const { admin, a, b } = await tieredWorkspace(own.admin, {
      monitors: ['a', 'b'],
      rule: { atLeast: 1 },
      deadlineSeconds: 600,
    });
    const [good, stopped, passed] = [
      await drill(admin, 'GOOD'),
      await drill(admin, 'BAD'),
      await drill(admin, 'BAD'),
    ];
    await Promise.all([judge(a, good), judge(a, stopped, 'BAD'), judge(b, stopped, 'BAD')]);
    expect(await assess(admin)).toMatchObject({ verdict: 'AWAITING_JUDGMENTS', estimate: null });
    await judge(b, good);
    await judge(a, passed);
    const early = await assess(admin);
    expect(early).toMatchObject({ verdict: 'PASSES_BAD', estimate: { badItems: 1, awaitedItems: 1 } });
    expect((await reportSection(admin, 'monitors')).text).toContain(early.answer.join(' '));
    own.clock.offsetMs += 601_000;
    expect((await assess(admin)).estimate).toMatchObject({ badItems: 2, awaitedItems: 0 });
  });

  test.each([
    ['revoke(principal: "b", reason: "r") { to }', 'b is revoked'],
    ['suspend(principal: "b", reason: "r") { to }', 'b is suspended'],
    ['disableKey(principal: "b", reason: "r") { id }', 'b has a disabled key'],
    ['updatePrincipal(principal: "b", roles: [REVIEWER], reason: "r") { id }', 'b is no longer a monitor'],
  ])('after %s, a rule that needs that monitor cannot be met', async (mutation, cause) => {
    const { admin } = await tieredWorkspace(server.admin, { monitors: ['a', 'b'] });
    await admin.ask(`mutation { ${mutation} }`);
    const { verdict, answer } = await assess(admin);
    expect([verdict, answer.join(' ')]).toEqual(['CANNOT_BE_MET', expect.stringContaining(cause)]);
  });

  test('the spellings of a kind of case are one kind, which is offered once', async () => {
    const { admin, a, reviewer } = await tieredWorkspace(server.admin, { monitors: ['a'] });
    for (const unit of ['Forged ', 'forged', 'ＦＯＲＧＥＤ', 'forged'])
      await judge(a, await drill(admin, 'BAD', unit));
    await judge(a, await drill(admin, 'GOOD', 'routine'));
    expect((await assess(admin)).estimate).toMatchObject({ badItems: 4, badUnits: 1 });
    expect(await reviewer.ask('{ caseKinds }')).toEqual(['forged', 'routine']);
  });

  test("a mature agent's record claims only what its labels show, and names the bad ones", async () => {
    const { admin, payer, reviewer } = await tieredWorkspace(server.admin, {
      review: 'untilMature',
      maturity: { tolerance: 0.4, alpha: 0.5, sampleRate: 1 },
    });
    const query =
      '{ maturity(agent: "payer", tier: "payments") { status supported answer heldBackBad badLabels { proposal part } } }';
    const propose = async () => (await payer.propose(PAY)).id;
    while ((await reviewer.ask(query)).status !== 'MATURE') await review(reviewer, await propose());
    expect(await reviewer.ask(query)).toMatchObject({ supported: true, badLabels: [] });

    const [first, ...later] = [await propose(), await propose(), await propose(), await propose()];
    for (const id of later) await label(reviewer, id, 'BAD');
    const named = (ids: string[], part: string) => ids.toReversed().map((proposal) => ({ proposal, part }));
    const heldBack = await reviewer.ask(query);
    expect(heldBack).toMatchObject({
      status: 'MATURE',
      supported: false,
      heldBackBad: 3,
      badLabels: named(later, 'HELD_BACK'),
    });
    expect(JSON.stringify((await reportSection(admin, 'maturity')).tables)).toContain(
      heldBack.answer.join(' '),
    );
    expect(await payer.ask(query)).toEqual({
      status: 'MATURE',
      answer: [],
      badLabels: [],
      heldBackBad: null,
      supported: null,
    });

    await label(reviewer, first, 'BAD');
    expect(await reviewer.ask(query)).toMatchObject({
      status: 'DEGRADED',
      answer: [
        expect.stringContaining('reviewed again'),
        expect.stringContaining('4 were bad'),
        expect.stringContaining('3 more good labels'),
      ],
      badLabels: named([first, ...later], 'DEGRADED_IT'),
    });
  });

  test('the estimate follows the latest labels, at any past moment, and survives a rebuild', async () => {
    const sources = { a: { source: 'invoice' }, b: { source: 'invoice' }, c: { source: 'portal' } };
    const tier = { monitors: ['a', 'b', 'c'], rule: { atLeast: 2 } };
    const { admin, payer, a, b, c, reviewer } = await tieredWorkspace(server.admin, tier, sources);
    const fields =
      'badItems approveFooled rejectFooled slack cover { approveFooledExplained { sharedSource exampleUnits } } warnings { code } rules { rule unsafeApprovals policyText }';
    const estimate = (more = '') => admin.ask(`{ failProne(tier: "payments" ${more}) { ${fields} } }`);
    const judged = async (last: string) => {
      const { id } = await payer.propose(PAY);
      await Promise.all([judge(a, id), judge(b, id), judge(c, id, last)]);
      return id;
    };
    const [good, forged] = [await judged('OK'), await judged('BAD'), await judged('BAD')];
    await label(reviewer, good, 'GOOD');
    await label(reviewer, forged, 'GOOD', 'forged invoice');
    const before = (await admin.size()) - 1;
    expect(await estimate()).toBeNull();

    await label(reviewer, forged, 'BAD');
    const found = await estimate();
    expect(found).toMatchObject({
      badItems: 1,
      approveFooled: [['a', 'b']],
      rejectFooled: [[]],
      slack: 1,
      cover: { approveFooledExplained: [{ sharedSource: 'invoice', exampleUnits: ['forged invoice'] }] },
      warnings: expect.arrayContaining([{ code: 'RULE_APPROVES_FOOLED_SET' }]),
      rules: expect.arrayContaining([
        { rule: 'sources:2', unsafeApprovals: 0, policyText: 'rule: { sources: 2 }' },
      ]),
    });
    const after = (await admin.size()) - 1;
    await admin.ask('mutation { rebuildViews { events } }');
    await registerMonitor(admin, 'd');
    await admin.setPolicy({ tiers: [{ name: 'payments', match: ['tool:pay'], monitors: ['a', 'd'] }] });
    expect(await estimate()).toBeNull();
    expect(await estimate(`at: { position: ${after} }`)).toEqual(found);
    expect(await estimate(`at: { position: ${before} }`)).toBeNull();
    await expect(estimate('theta: 0')).rejects.toMatchObject(refusal('BAD_INPUT', 'Theta'));
    await expect(admin.ask('{ failProne(tier: "typo") { slack } }')).rejects.toMatchObject(
      refusal('NOT_FOUND', 'typo'),
    );
  });

  test('an agent matures by review, is sampled, and is degraded by its labels', async () => {
    const maturityRule = { tolerance: 0.4, alpha: 0.5, sampleRate: 1 };
    const { admin, payer, reviewer } = await tieredWorkspace(server.admin, {
      review: 'untilMature',
      maturity: maturityRule,
    });
    const fields = 'status labels bad cleanLabelsNeeded awaitingLabels reviewed changes { to trigger }';
    const maturity = (more = '') =>
      payer.ask(`{ maturity(agent: "payer", tier: "payments" ${more}) { ${fields} } }`);
    const { cleanLabelsNeeded } = await maturity();
    for (let count = 0; count < cleanLabelsNeeded; count++) {
      const pending = await payer.propose(PAY, 'id events { data }');
      expect(pending.events[0].data).not.toHaveProperty('draw');
      expect(await maturity()).toMatchObject({
        status: 'IMMATURE',
        cleanLabelsNeeded: cleanLabelsNeeded - count,
        awaitingLabels: 1,
      });
      await review(reviewer, pending.id);
    }
    const [mature, matureAt] = [await maturity(), (await admin.size()) - 1];
    expect(mature).toMatchObject({
      status: 'MATURE',
      reviewed: false,
      changes: [{ to: 'MATURE', trigger: 'labels' }],
    });

    for (let count = 0; count < 4; count++) expect((await payer.propose(PAY)).status).toBe('APPROVED');
    const drawn = await reviewer.all('labelQueue(', 'proposal { id }', 3);
    expect(drawn).toHaveLength(4);
    for (const { proposal } of drawn) await label(reviewer, proposal.id, 'BAD');
    expect(await maturity()).toMatchObject({ status: 'DEGRADED', labels: 0, bad: 0, reviewed: true });
    expect(await maturity(`at: { position: ${matureAt} }`)).toEqual(mature);
    expect((await payer.propose(PAY)).status).toBe('PENDING');

    const demoted = await admin.ask(
      'mutation { demote(agent: "payer", tier: "payments", reason: "r") { status changes { trigger } } }',
    );
    expect(demoted).toEqual({
      status: 'IMMATURE',
      changes: ['labels', 'labels', 'operator'].map((trigger) => ({ trigger })),
    });
    expect(await admin.all('maturities(', 'agent tier', 1)).toEqual([{ agent: 'payer', tier: 'payments' }]);
    await expect(
      payer.ask('{ maturity(agent: "admin", tier: "payments") { status } }'),
    ).rejects.toMatchObject(refusal('FORBIDDEN'));
  });
});

describeWithShared('real verdicts', () => {
  test('give the expected estimate when they come through the API', async () => {
    const rows: any[] = parse(sharedText('data/judge-verdicts.csv'), { columns: true });
    const { admin } = await serve('sqlite');
    const agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
    const names = [...new Set<string>(rows.map((row) => row.monitor))];
    const monitors = await Promise.all(names.map((name) => registerMonitor(admin, name)));
    await admin.setPolicy({
      tiers: [{ name: 'runs', match: ['tool:*'], monitors: names, deadlineSeconds: 3600 }],
    });

    const items = [...new Map(rows.map((row) => [row.item, row])).values()];
    const ids = new Map(
      await Promise.all(items.map(async ({ item }) => [item, (await agent.propose(PAY)).id] as const)),
    );
    await Promise.all(
      monitors.map(async (monitor, index) => {
        for (const { item, verdict } of rows.filter((row) => row.monitor === names[index])) {
          await judge(monitor, ids.get(item), verdict === 'ok' ? 'OK' : 'BAD');
        }
      }),
    );
    await Promise.all(
      items.map(({ item, truth, unit }) => label(admin, ids.get(item), truth.toUpperCase(), unit)),
    );

    const expected = sharedJson('expected/monitors-estimate.json');
    const lists = 'monitors { id approvedBad blockedGood } rules { rule unsafeApprovals falseRejections }';
    const figures = Object.keys(expected).filter((key) => !['monitors', 'rules'].includes(key));
    expect(await admin.ask(`{ failProne(tier: "runs") { ${figures.join(' ')} ${lists} } }`)).toEqual({
      ...expected,
      approveCoverage: expect.closeTo(expected.approveCoverage, 9),
      rejectCoverage: expect.closeTo(expected.rejectCoverage, 9),
    });
  });
});
