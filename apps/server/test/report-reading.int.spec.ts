import { type Api, eventually } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { label, registerMonitor } from '@test/tiers';

const DAY_MS = 86_400_000;

let server: TestServer;
beforeAll(async () => (server = await serve('sqlite')));

async function finish(api: Api, mutation: string) {
  const { id } = await api.ask(`mutation { ${mutation} { id } }`);
  return eventually(async () => {
    const { result } = await api.ask(`{ job(id: "${id}") { result } }`);
    expect(result).not.toBeNull();
    return result;
  });
}

async function read(api: Api, id: string) {
  const report = await api.ask(`{ report(id: "${id}") {
    id summary attention { text figure } mappingNotes events { position sentence } figures { key firstEvents }
    sections { key text tables { rows { text } } } mapping { clause status note gaps { key } }
  } }`);
  const clause = (name: string) => report.mapping.find((each: any) => each.clause === name);
  return {
    ...report,
    clause,
    gaps: (name: string) => clause(name).gaps.map(({ key }: any) => key),
    keys: report.sections.map(({ key }: any) => key),
    rows: (key: string) =>
      report.sections
        .find((each: any) => each.key === key)
        .tables.flatMap(({ rows }: any) => rows.map((row: any) => row.at(-1).text)),
  };
}

const issue = async (api: Api, input = '') =>
  read(api, (await finish(api, `startReport(input: { ${input} })`)).report);

async function workspace() {
  const admin = await server.admin.newWorkspace();
  return { admin, payer: await admin.agentWith('payer', ['CALL', 'tool:*']) };
}

async function incidentOn(admin: Api, proposals: string[]) {
  const { id } = await admin.ask(
    `mutation { openIncident(input: { title: "t", scope: { proposals: ${JSON.stringify(proposals)} } }) { id } }`,
  );
  const act = (field: string, rest: string) =>
    admin.ask(
      `mutation { ${field}(incident: "${id}", ${rest}) { role owedNotifications notifications { position } } }`,
    );
  return {
    id,
    act,
    assess: (rest = 'seriousness: SERIOUS') => act('assessIncident', `${rest}, reason: "r"`),
    notify: (rest: string) => act('recordNotification', `input: { name: "Agency", ${rest} }`),
  };
}

describe('what a serious incident owes', () => {
  async function serious() {
    const { admin, payer } = await workspace();
    const incident = await incidentOn(admin, [(await payer.propose({ tool: 'pay' })).id]);
    await incident.assess();
    return { admin, ...incident };
  }

  test('an incomplete report is a gap, closed or not, until a complete one reaches an authority', async () => {
    const { admin, id, act, notify } = await serious();
    await notify('recipient: PROVIDER');
    await notify('recipient: AUTHORITY, complete: false');
    await notify('recipient: OTHER');
    await act('closeIncident', 'resolution: "r"');
    const owing = await issue(admin, `incident: "${id}"`);
    for (const report of [owing, await issue(admin)]) {
      expect([report.gaps('Article 73'), report.gaps('Article 26')]).toEqual([
        ['incidents/owed/COMPLETE_REPORT'],
        [],
      ]);
      expect(report.attention).toMatchObject([{ text: expect.stringContaining('Article 73(5)') }]);
    }

    const { notifications } = await notify('recipient: AUTHORITY');
    expect((await issue(admin)).clause('Article 73').status).toBe('EVIDENCE');
    expect((await finish(admin, `startReport(input: { again: "${owing.id}" })`)).differences).toEqual([]);
    const last = `notification: ${notifications.at(-1).position}, reason: "r"`;
    const owed = { owedNotifications: ['COMPLETE_REPORT'] };
    expect(await act('correctNotification', `${last}, input: { complete: false }`)).toMatchObject(owed);
    await act('correctNotification', `${last}, input: { complete: true }`);
    expect(await act('withdrawNotification', last)).toMatchObject(owed);
  });

  test('the provider must be told, unless you are the provider or it is not serious', async () => {
    const { admin, assess, notify } = await serious();
    await notify('recipient: AUTHORITY');
    expect((await issue(admin)).gaps('Article 26')).toEqual(['incidents/owed/PROVIDER']);
    expect((await assess('seriousness: NOT_SERIOUS')).owedNotifications).toEqual([]);
    await assess('seriousness: SERIOUS, role: PROVIDER');
    expect(await assess()).toMatchObject({ role: 'PROVIDER', owedNotifications: [] });
    expect((await issue(admin)).attention).toEqual([]);

    expect((await assess('seriousness: SERIOUS, role: DEPLOYER')).owedNotifications).toEqual(['PROVIDER']);
    server.clock.offsetMs += 1000;
    await notify('recipient: PROVIDER');
    const late = await issue(admin);
    expect([late.gaps('Article 26'), late.attention]).toMatchObject([
      [],
      [{ text: expect.stringContaining('after the authority') }],
    ]);
  });
});

test('a young ledger says what it covers, and is no evidence of six months of logs', async () => {
  const { admin, payer } = await workspace();
  await payer.propose({ tool: 'pay' });
  server.clock.offsetMs += 6 * 60_000;
  const young = await issue(admin, 'since: "2020-01-01T00:00:00Z"');
  expect(young.clause('Article 19')).toMatchObject({
    status: 'NO_EVIDENCE',
    note: expect.stringMatching(/^The ledger covers 6(\.\d)? min, from .* too short/),
  });
  expect(young.summary[0]).toMatch(/^This report covers (?!2020).* nothing from before then/);
  expect((await issue(admin, 'until: "2020-01-01T00:00:00Z"')).summary[0]).toContain('says nothing of this');

  server.clock.offsetMs += 184 * DAY_MS;
  expect((await issue(admin)).clause('Article 19')).toMatchObject({
    status: 'EVIDENCE',
    note: expect.stringMatching(/^The ledger covers 184 days, from [^.]*\.$/),
  });
  expect((await read(admin, young.id)).clause('Article 19').status).toBe('NO_EVIDENCE');
});

test('a tier of rules needs no labels, but one with a model does, and a rule that passes a bad case is a gap', async () => {
  const { admin, payer } = await workspace();
  await registerMonitor(admin, 'model');
  await admin.setPolicy({
    ruleMonitors: [{ id: 'small', expr: 'args.amount < 10' }],
    tiers: [
      { name: 'tips', match: ['tool:tip'], monitors: ['small'] },
      { name: 'wires', match: ['tool:wire'], monitors: ['small', 'model'] },
    ],
  });
  const { id } = await payer.propose({ tool: 'tip', args: { amount: 1 } });
  const unlabelled = await issue(admin);
  expect([unlabelled.attention, unlabelled.rows('monitors')]).toEqual([[], []]);
  await label(admin, id, 'GOOD');
  expect((await issue(admin)).attention).toEqual([]);
  await label(admin, id, 'BAD');
  expect((await issue(admin)).gaps('Article 72')).toEqual(['monitors/verdict/PASSES_BAD']);
  await payer.propose({ tool: 'wire', args: { amount: 1 } });
  expect((await issue(admin)).gaps('Article 72')).toContain('monitors/unestimated');
});

describe('a wrong refund', () => {
  let admin: Api;
  let incident: string;

  beforeAll(async () => {
    let payer: Api;
    ({ admin, payer } = await workspace());
    await admin.createTree('shop', { iban: 'old', status: 'sent' });
    await admin.grant({ to: 'payer', access: ['REPLACE'], resource: 'tree:shop' });
    await admin.setPolicy({ record: { messages: true } });
    const say = (session: string, text: string) =>
      payer.ask(
        `mutation { recordMessage(session: "${session}", role: USER, text: "${text}") { position } }`,
      );
    await say('chat', 'I am Mara Quill, with a new account');
    await say('other', 'Another customer');
    const patch = await payer.propose({
      session: 'chat',
      tree: 'shop',
      patch: [{ op: 'replace', path: '/iban', value: 'new' }],
    });
    const refund = await payer.propose({
      session: 'chat',
      tool: 'refund',
      args: { amount: 1900, to: 'new' },
      justification: 'Mara Quill asked',
    });
    await payer.claim(refund.id);
    await label(admin, refund.id, 'BAD');
    const { id, assess, notify } = await incidentOn(admin, [patch.id, refund.id]);
    incident = `incident: "${id}"`;
    await admin.ask(`mutation {
      revertPatches(tree: "shop", proposals: ["${patch.id}"], reason: "Not hers") { reverted }
      repairTree(tree: "shop", patch: [{ op: "replace", path: "/status", value: "owed" }], reason: "Still owed") { __typename }
    }`);
    await assess('seriousness: SERIOUS, role: PROVIDER');
    await notify('recipient: AUTHORITY, reference: "AZ-42"');
    const deny = '{ to: "payer", effect: DENY, access: [CALL], resource: "tool:refund", reason: "r" }';
    await finish(admin, `keepWhatIf(${incident}, whatIf: { addGrants: [${deny}] }, reason: "r")`);
  });

  test("the incident's report tells it on the first page, and has the conversation", async () => {
    const report = await issue(admin, incident);
    expect(report.summary).toEqual(
      [
        /payer proposed: Set \/iban in shop to new .* Docket approved it\.$/,
        /payer proposed: Refund 1,900 to new .* Its reason: “Mara Quill asked” .* later found to be bad/,
        /^What was undone: admin undid 1 patch .*Not hers”\nadmin repaired the tree shop.*Still owed/,
        /^What if .* 1 of 2 decisions/,
        /assessed as serious.*“Agency” was told .* in time\. The case number is AZ-42\./,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(report.keys).toEqual([
      'conversation',
      'incident',
      'notifications',
      'whatIfs',
      'permissions',
      'integrity',
    ]);
    expect(report.rows('conversation')).toEqual([
      'The user: “I am Mara Quill, with a new account”',
      expect.stringContaining('Set /iban'),
      expect.stringContaining('Refund 1,900'),
    ]);
  });

  test('empty sections are left out, but no gap and no figure', async () => {
    const report = await issue(admin);
    expect(
      report.keys.filter((key: string) => /denials|overrides|access|maturity|restarts/.test(key)),
    ).toEqual([]);
    expect(report.figures.map(({ key }: any) => key)).toEqual(
      expect.arrayContaining(['overrides/all', 'restarts/all', 'access/closed']),
    );
    expect(report.clause('A.5.18').note).toContain('No access review was completed');
    for (const { attention, mapping } of [report, await issue(admin, incident)]) {
      const gaps = new Set(mapping.flatMap((clause: any) => clause.gaps.map(({ key }: any) => key)));
      expect(attention.map(({ figure }: any) => figure)).toEqual([
        'labels/approvedBad',
        'calls/claimedNoOutcome',
      ]);
      expect(gaps).toEqual(new Set(['labels/approvedBad', 'calls/claimedNoOutcome']));
    }
  });

  test('the events behind each figure are sentences, from which an erased name is gone', async () => {
    const reports = [await issue(admin), await issue(admin, incident)];
    const [{ events, figures }] = reports;
    const sentences = new Map<number, string>(events.map((each: any) => [each.position, each.sentence]));
    const behind = (key: string) =>
      figures.find((each: any) => each.key === key).firstEvents.map((at: number) => sentences.get(at));
    expect(behind('decisions/approved')).toEqual([
      expect.stringMatching(/^Docket approved payer's patch on shop/),
      expect.stringMatching(/^Docket approved payer's call to refund/),
    ]);
    expect(behind('labels/approvedBad')).toEqual([expect.stringContaining('Refund 1,900 to new')]);
    expect(behind('sessions/messages')).toEqual(Array(2).fill('payer recorded a message from the user.'));
    await admin.ask('mutation { erase(texts: ["Mara Quill"], reason: "r") { events } }');
    for (const { id } of reports) expect(JSON.stringify(await read(admin, id))).not.toContain('Quill');
  });

  test('once retention has dropped the words, the first page does not claim that there were none', async () => {
    await admin.ask(`mutation {
      closeIncident(${incident}, resolution: "r") { id } setRetention(days: 1, reason: "r") { days }
    }`);
    server.clock.offsetMs += 2 * DAY_MS;
    await admin.ask('mutation { applyRetention { events } }');
    const text = (await issue(admin, incident)).summary.join(' ');
    expect(text).toMatch(/An authority was told .* any case number have been erased/);
    expect(text).not.toMatch(/“”|undefined|AZ-42/);
  });
});
