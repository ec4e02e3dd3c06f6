import { refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeWithShared, sharedJson, sharedText } from '@test/shared';
import { describeEachStore } from '@test/stores';
import { judge, label, registerMonitor, review, tieredWorkspace } from '@test/tiers';
import { parse } from 'csv-parse/sync';

const PAY = { tool: 'pay' };

describeEachStore('estimates and maturity', (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind)));

  test('a drill enters the estimate only once it is decided, as a real proposal does', async () => {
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
