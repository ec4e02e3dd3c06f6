import { Api, eventually, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';

const DAY_MS = 86_400_000;

async function run(api: Api, input: object = {}, idempotencyKey?: string) {
  const query = 'mutation ($input: ReportInput!) { startReport(input: $input) { id } }';
  const { id } = await api.ask(query, { input }, idempotencyKey);
  const job = await eventually(async () => {
    const found = await api.ask(`{ job(id: "${id}") { endedAt result error { message } } }`);
    expect(found.endedAt).not.toBeNull();
    return found;
  });
  expect(job.error).toBeNull();
  return job.result;
}

async function read(api: Api, id: string) {
  const report = await api.ask(`{ report(id: "${id}") {
    id title checkpoint { size } figures { key value eventCount } mapping { clause status }
    sections { key text tables { rows { text } } }
  } }`);
  const values = Object.fromEntries(report.figures.map(({ key, value }: any) => [key, value]));
  const statuses = Object.fromEntries(report.mapping.map(({ clause, status }: any) => [clause, status]));
  return { ...report, values, statuses };
}

const issue = async (api: Api, input?: object) => read(api, (await run(api, input)).report);
const behind = (api: Api, report: string, figure: string, first?: number) =>
  api.all(`figureEvents(report: "${report}", figure: "${figure}",`, 'position type', first);

describeAnyStore('reports', (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind)));
  const pass = (ms: number) => new Date(Date.now() + (server.clock.offsetMs += ms)).toISOString();

  test('a workspace that is only set up has no evidence for any clause', async () => {
    const admin = await server.admin.newWorkspace();
    await admin.agentWith('payer', ['CALL', 'tool:pay']);
    await admin.ask('mutation { setMode(principal: "payer", mode: SHADOW, reason: "r") { id } }');
    await admin.setPolicy({ tiers: [{ name: 't', match: ['tool:pay'], review: 'always' }] });
    const report = await issue(admin);
    expect(Object.values(report.statuses)).toEqual(Array(12).fill('NO_EVIDENCE'));
    expect(JSON.stringify(report)).not.toMatch(/complian/i);
  });

  describe('on a busy day', () => {
    let admin: Api;
    let payer: Api;
    let report: any;
    let wrong: string;
    let period: object;

    beforeAll(async () => {
      admin = await server.admin.newWorkspace();
      payer = await admin.agentWith('payer', ['CALL', 'tool:*ay'], ['CALL', 'tool:wire']);
      const monitors: Api[] = [];
      for (const [id, source] of Object.entries({ a: 'invoice', b: 'invoice', c: 'portal' })) {
        const query = 'mutation ($input: RegisterInput!) { register(input: $input) { key } }';
        const { key } = await admin.ask(query, { input: { id, source, roles: ['MONITOR'] } });
        monitors.push(new Api(admin.url, key));
      }
      await admin.setPolicy({
        tiers: [
          { name: 'payments', match: ['tool:pay'], monitors: ['a', 'b', 'c'], rule: { atLeast: 2 } },
          { name: 'wires', match: ['tool:wire'], review: 'untilMature', reviewDeadlineSeconds: 60 },
        ],
        observer: { denials: { count: 3, withinSeconds: 600, then: 'SUSPEND' } },
      });
      await payer.propose({ tool: 'say' });
      const since = pass(1000);

      const pay = async (verdicts: string, truth: string) => {
        const { id } = await payer.propose({ tool: 'pay', args: { to: 'Mara Quill' } });
        for (const [index, verdict] of verdicts.split(' ').entries())
          await monitors[index]!.ask(
            `mutation { judge(proposal: "${id}", verdict: ${verdict}) { verdict } }`,
          );
        await admin.ask(`mutation { label(proposal: "${id}", truth: ${truth}) { id } }`);
        return id;
      };
      const paid = await pay('OK OK OK', 'GOOD');
      await payer.claim(paid);
      await payer.ask(`mutation { reportOutcome(proposal: "${paid}", outcome: SUCCEEDED) { id } }`);
      await payer.claim((wrong = await pay('OK OK BAD', 'BAD')));
      for (const approve of [true, false]) {
        const { id } = await payer.propose({ tool: 'wire' });
        await admin.ask(
          `mutation { review(proposal: "${id}", approve: ${approve}, reason: "Asked Mara Quill") { id } }`,
        );
      }
      await payer.propose({ tool: 'wire' });
      pass(61_000);
      for (const tool of ['x', 'y', 'z']) {
        await payer.propose({ tool });
        pass(10_000);
      }
      await payer.propose({ tool: 'say' });
      await admin.order('resume', 'payer');
      period = { since, until: pass(1000) };
      await payer.propose({ tool: 'say' });
      report = await issue(admin, period);
    });

    test('counts what happened in the period, and nothing outside it', () => {
      expect(report.values).toMatchObject({
        'decisions/all': 9,
        'decisions/approved': 3,
        'agents/payer/denied': 6,
        'denials/FORBIDDEN/enforced': 3,
        'denials/SUSPENDED/enforced': 1,
        'reviews/given': 2,
        'reviews/expired': 1,
        'overrides/rejections': 1,
        'overrides/lifts': 1,
        'stops/automatic': 1,
        'stops/passed': 0,
        'permissions/all': 0,
        'calls/approved': 3,
        'calls/claimedNoOutcome': 1,
        'calls/neverClaimed': 1,
        'labels/approvedBad': 1,
        'tiers/payments/fooled/a,b': 1,
        'tiers/payments/slack': 1,
        'tiers/payments/inForce/atLeast:2/approvedBad': 1,
        'tiers/payments/rule/sources:2/approvedBad': 0,
        'maturity/each/payer/wires/IMMATURE/labels': 3,
        'maturity/each/payer/wires/IMMATURE/bad': 2,
        'incidents/notification/NOT_ASSESSED': 1,
        'ledger/events': report.checkpoint.size,
        'ledger/rootDiffers': 0,
      });
      expect(report.values['stops/longestMs']).toBeGreaterThanOrEqual(20_000);
      const overTime = report.figures.filter(({ key }: any) => key.startsWith('decisions/at/'));
      expect(overTime.reduce((sum: number, { value }: any) => sum + value, 0)).toBe(9);
      expect(report.statuses).toMatchObject({
        'Article 19': 'NO_EVIDENCE',
        'Article 72': 'GAP',
        'MANAGE 2.4': 'EVIDENCE',
      });
    });

    test('each figure leads to its events', async () => {
      const denied = await admin.all(`proposals(where: { status: DENIED },`, 'decidedPosition');
      expect(await behind(admin, report.id, 'decisions/denied', 4)).toEqual(
        denied.map(({ decidedPosition }) => ({ position: decidedPosition, type: 'ProposalDecided' })),
      );
      expect(await behind(admin, report.id, 'labels/approvedBad')).toMatchObject([
        { position: Number(wrong) },
      ]);
      for (const { key, value, eventCount } of report.figures.filter(({ value }: any) => value > 0))
        expect([key, value, (await behind(admin, report.id, key)).length]).toEqual([
          key,
          value,
          eventCount || 'some',
        ]);
      expect(await behind(admin, report.id, 'stops/passed')).toEqual([]);
      await expect(behind(admin, report.id, 'stops/pased')).rejects.toMatchObject(
        refusal('NOT_FOUND', 'pased'),
      );
    });

    test('the automatic stop opened an incident, with no hold', async () => {
      const [incident] = await admin.all('incidents(', 'id title openedBy legalHold');
      expect(incident).toMatchObject({
        title: 'payer was stopped after repeated denials',
        openedBy: '$kernel',
        legalHold: false,
      });
      const { timeline } = await admin.ask(
        `{ incident(id: "${incident.id}") { timeline(first: 99) { nodes { kind redecision } } } }`,
      );
      expect(timeline.nodes.map((step: any) => step.kind)).toEqual(
        expect.arrayContaining(['JUDGMENT', 'TRANSITION', 'LABEL']),
      );
      expect(timeline.nodes.filter(({ redecision }: any) => redecision !== 'MATCHED')).toEqual([]);
    });

    test('on an incident, it counts only that, and judges the deadline as of its issue', async () => {
      const { id } = await admin.ask(
        `mutation { openIncident(input: { title: "Wrong", scope: { proposals: ["${wrong}"] } }) { id } }`,
      );
      await admin.ask(
        `mutation { assessIncident(incident: "${id}", seriousness: WIDESPREAD, reason: "r") { id } }`,
      );
      const early = await issue(admin, { incident: id });
      expect(early.values).toMatchObject({
        'decisions/all': 1,
        'monitors/judgments': 3,
        'permissions/all': 2,
        'stops/all': 0,
        'incidents/notification/DUE': 1,
      });
      pass(3 * DAY_MS);
      expect((await run(admin, { again: early.id })).differences).toEqual([]);
      expect((await issue(admin, { incident: id })).values['incidents/notification/OVERDUE']).toBe(1);
    });

    test('gives the same figures after new labels, an erasure and retention, and no erased word', async () => {
      expect(JSON.stringify(report.sections)).toContain('Mara Quill');
      await admin.ask(`mutation { label(proposal: "${wrong}", truth: GOOD) { id } }`);
      await admin.ask('mutation { erase(texts: ["Mara Quill"], reason: "r") { __typename } }');
      expect(JSON.stringify(await read(admin, report.id))).not.toContain('Mara Quill');
      await admin.ask(
        'mutation { setRetention(days: 1, reason: "r") { days } applyRetention { __typename } }',
      );
      const size = await admin.size();
      expect(await run(admin, { again: report.id })).toEqual({
        report: report.id,
        sameMethod: true,
        differences: [],
        revised: [],
      });
      expect([(await read(admin, report.id)).figures, await admin.size()]).toEqual([report.figures, size]);

      const fresh = await issue(admin);
      expect(fresh.values).toMatchObject({
        'labels/approvedBad': 0,
        'ledger/shortRetention': 1,
        'ledger/damaged': 0,
      });
      expect([fresh.statuses['Article 19'], fresh.values['ledger/droppedEarly'] > 0]).toEqual(['GAP', true]);
      const { timeline } = await admin.ask(
        `{ incident(id: "${(await admin.all('incidents(', 'id'))[1].id}") { timeline { nodes { redecision } } } }`,
      );
      expect(new Set(timeline.nodes.map(({ redecision }: any) => redecision))).toEqual(
        new Set(['MATCHED', 'ERASED']),
      );
    });
  });

  test('a stop by order is timed from the finding before it, and one by lease from its expiry', async () => {
    const admin = await server.admin.newWorkspace();
    const [watchdog] = [await admin.register('watchdog', ['OBSERVER']), await admin.register('payer')];
    await watchdog.ask(
      'mutation { reportFinding(input: { subject: "payer", kind: "odd", severity: LOW, description: "d" }) { position } }',
    );
    pass(3_600_000);
    const { position } = await admin.order('suspend', 'payer');
    await admin.setPolicy({ observer: { lease: { observer: 'watchdog', seconds: 600 } } });
    pass(601_000);
    await admin.order('resume', 'payer');
    const { values } = await issue(admin);
    const minutes = Object.keys(values)
      .filter((key) => key.endsWith('/tookMs'))
      .map((key) => Math.floor(values[key] / 60_000));
    expect([minutes, values['findings/LOW']]).toEqual([[60, 0], 1]);
    expect(Math.floor(values[`stops/each/${position}/lastedMs`] / 60_000)).toBe(10);
  });

  test('a retry issues one report, and a bad request none', async () => {
    const admin = await server.admin.newWorkspace();
    const first = await run(admin, {}, 'once');
    expect(await run(admin, {}, 'once')).toEqual(first);
    for (const [input, code, words] of [
      [{ since: pass(0), until: '2020-01-01T00:00:00Z' }, 'BAD_INPUT', 'until'],
      [{ since: '2999-01-01T00:00:00Z' }, 'BAD_INPUT', 'future'],
      [{ incident: '1' }, 'NOT_FOUND', 'no incident 1'],
      [{ incident: '1', since: '2020-01-01T00:00:00Z' }, 'BAD_INPUT', 'period or'],
      [{ again: '1' }, 'NOT_FOUND', 'no report 1'],
      [{ again: first.report, incident: '1' }, 'BAD_INPUT', 'its own'],
    ] as const)
      await expect(run(admin, input)).rejects.toMatchObject(refusal(code, words));
    expect(await admin.all('reports(', 'id')).toEqual([{ id: first.report }]);
    expect((await issue(admin, { until: '2020-01-01T00:00:00Z' })).values['permissions/all']).toBe(0);
  });

  test.each([
    ['its tail is cut off', 'DELETE FROM ledger_events WHERE position > 8', 'has only 9'],
    ['a content is damaged', `UPDATE ledger_events SET content = '{}' WHERE position = 9`, 'position 9'],
  ])('a ledger that is read-only since %s gives a draft', async (_, damage, cause) => {
    const { admin: before, storage, stop } = await serve(kind);
    const payer = await before.agentWith('payer', ['CALL', 'tool:pay']);
    for (const amount of [1, 2, 3]) await payer.propose({ tool: 'pay', args: { amount } });
    await stop();
    await storage.tamper(damage);
    const { admin } = await serve(storage);
    const { id, values, statuses, sections } = await issue(admin);
    expect([values['decisions/all'], statuses['Article 12']]).toEqual([2, 'GAP']);
    expect(sections.at(-1).text).toMatch(new RegExp(`^THE LEDGER IS READ-ONLY: .*${cause}`));
    expect(await behind(admin, id, 'ledger/events')).toHaveLength(9);
    expect(await admin.ask(`{ report(id: "${id}") { draft } }`)).toEqual({ draft: true });
  });

  test('a leaf that was changed afterwards shows, both in a new report and in an old one made again', async () => {
    const { admin, storage } = await serve(kind);
    await (await admin.agentWith('payer', ['CALL', 'tool:pay'])).propose({ tool: 'pay' });
    const { id } = await admin.ask(
      'mutation { openIncident(input: { title: "t", scope: { agents: ["payer"] } }) { id } }',
    );
    const honest = await issue(admin);
    await storage.tamper(`UPDATE ledger_events SET leaf = replace(leaf, '"tool":"pay"', '"tool":"say"')`);
    expect((await run(admin, { again: honest.id })).differences).toEqual([
      { figure: 'ledger/rootDiffers', issued: 0, now: 1 },
    ]);
    const { statuses, sections } = await issue(admin);
    expect([honest.statuses['Article 12'], statuses['Article 12']]).toEqual(['EVIDENCE', 'GAP']);
    expect(sections.at(-1).text).toContain('DOES NOT AGREE');
    const { timeline } = await admin.ask(
      `{ incident(id: "${id}") { timeline { nodes { kind redecision } } } }`,
    );
    expect(timeline.nodes).toContainEqual({ kind: 'DECISION', redecision: 'DIVERGED' });
  });
});
