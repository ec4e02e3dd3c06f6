// The record of who read what, through a real server.
import { jest } from '@jest/globals';
import { eventually, type Api } from '@test/api';
import { built } from '@test/built';
import { CLEAN, controlled, replayed } from '@test/changes';
import { DAY_MS, Desk } from '@test/desk';
import { copiesOf } from '@test/disk';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore, describeWithPostgres, Storage } from '@test/stores';
import { subscribe } from '@test/subscribe';

const EMAIL = 'quilla@example.com';
const HER = { onBehalfOf: ['u7'], records: ['tree:shop/users/quilla_zarn'] };

const readsBy = (api: Api, actor: string) =>
  api.all(`events(where: { types: ["DataRead"], actor: "${actor}" },`, 'position data content sentence');
const filtersBy = async (api: Api, actor: string) =>
  (await readsBy(api, actor)).flatMap(({ content }) => content?.filters ?? []).map(({ where }) => where);
const search = (api: Api, where: string) => api.all(`proposals(where: { ${where} },`, 'id');
const erase = (api: Api, variables: object) =>
  api.ask(
    `mutation ($texts: [String!], $onBehalfOf: [String!], $records: [String!], $dryRun: Boolean, $fingerprint: String) {
      erase(texts: $texts, onBehalfOf: $onBehalfOf, records: $records, dryRun: $dryRun, expectedFingerprint: $fingerprint, reason: "asked") {
        fingerprint } }`,
    variables,
  );

async function finished(api: Api, mutation: string) {
  const { id } = await api.ask(`mutation { ${mutation} { id } }`);
  return eventually(async () => {
    const job = await api.ask(`{ job(id: "${id}") { status result file { path } } }`);
    expect(job.status).toBe('DONE');
    return job;
  });
}

async function shop(server: TestServer) {
  const admin = await server.admin.newWorkspace();
  const desk = await Desk.open(admin);
  await admin.createTree('shop', {
    users: { quilla_zarn: { name: 'Quilla Zarn', email: EMAIL }, u8: { name: 'Bo Tarn' } },
  });
  await desk.call('her-chat', 'look_up', { to: EMAIL, name: 'Quilla' }, { onBehalfOf: 'u7' });
  await desk.call('his-chat', 'look_up', { name: 'Tarn' }, { onBehalfOf: 'u8' });
  return { admin, desk, ada: await admin.register('ada', ['AUDITOR']) };
}

describeAnyStore('who read it', (kind) => {
  let server: TestServer;
  beforeAll(async () => void (server = await serve(kind, { DOCKET_LIMIT_READ_SUMMARY_SECONDS: '1' })));

  test('every kind of download is in the ledger before its answer, and in Activity and reports', async () => {
    const { admin, ada } = await shop(server);
    const { id: review } = await admin.ask('mutation { startAccessReview(title: "Q1") { id } }');
    const { report } = (await finished(admin, 'startReport')).result;
    const job = await finished(admin, 'startExport(input: { proposals: { text: "tarn" }, format: JSONL })');
    const files = {
      '/evidence': 'the whole ledger, as evidence (JSONL)',
      '/evidence?positions=1-3,5': 'an excerpt of the evidence (JSONL)',
      '/exports/proposals.csv?agent=agent&status=APPROVED': 'a table of decisions (CSV)',
      '/exports/events.jsonl': 'a table of events (JSONL)',
      '/exports/activity.csv': 'a table of activity (CSV)',
      [`/exports/reports/${report}.html`]: `report ${report} (HTML)`,
      [`/exports/access-reviews/${review}.csv`]: `access review ${review} (CSV)`,
      [job.file.path]: 'a table of decisions (JSONL)',
    };
    for (const [index, path] of Object.keys(files).entries()) {
      const response = await fetch(ada.url + path, { headers: { authorization: `Bearer ${ada.key}` } });
      expect([path, response.status, (await readsBy(admin, 'ada')).length]).toEqual([path, 200, index + 1]);
      if (index === 0) {
        const lines = (await response.text()).trimEnd().split('\n');
        const [{ position, data }] = await readsBy(admin, 'ada');
        expect(lines).toHaveLength(1 + data.export.size);
        expect(position).toBeGreaterThanOrEqual(data.export.size);
      } else await response.arrayBuffer();
    }
    expect((await ada.get('/exports/proposals.csv?agent=nobody')).status).toBe(404);
    await ada.ask(`{ report(id: "${report}", savingAs: [PDF]) { id } }`);
    await eventually(async () => expect((await readsBy(admin, 'ada')).at(-1).data.summary).toBeDefined());

    const acts = (where: string) =>
      admin.all(`activity(where: { person: "ada" ${where} }, order: OLDEST_FIRST,`, 'kind sentence filters');
    const exported = [...Object.values(files), `report ${report} (PDF)`];
    const listed = await acts('');
    expect(listed.map(({ sentence }) => sentence)).toEqual(exported.map((what) => `ada exported ${what}.`));
    expect(listed.flatMap(({ filters }) => filters)).toEqual([
      'positions "1-3,5"',
      'agent "agent", status "APPROVED"',
      'text "tarn"',
    ]);
    expect(await acts('kinds: [READ]')).toMatchObject([
      { kind: 'READ', sentence: 'ada looked at report once.' },
    ]);
    expect(await acts('kinds: [READ, EXPORT]')).toHaveLength(exported.length + 1);

    const later = (await finished(admin, 'startReport')).result.report;
    const { sections } = await admin.ask(
      `{ report(id: "${later}") { sections { key tables { rows { text } } } } }`,
    );
    const [what, byPerson] = sections
      .find(({ key }: any) => key === 'reads')
      .tables.map(({ rows }: any) => rows.map((row: any[]) => row.map(({ text }) => text)));
    expect(what.map((row: string[]) => row.slice(2).join(': ').toLowerCase())).toEqual(
      exported.map((each) => `ada: ${each}`.toLowerCase()),
    );
    expect(byPerson[0]).toEqual(['ada', '9', '1']);
    expect((await finished(admin, `startReport(input: { again: "${later}" })`)).result.differences).toEqual(
      [],
    );
  });

  test('one person can export under a halt and change control, and it all replays', async () => {
    const { admin, ana } = await controlled(await server.admin.newWorkspace());
    await admin.order('halt');
    expect((await ana.get('/evidence')).status).toBe(200);
    await ana.treeValue('board');
    await eventually(async () => expect(await readsBy(admin, 'ana')).toHaveLength(2));
    expect(await replayed(admin)).toEqual(CLEAN);
  });

  test('neither a console nor a subscription to events is fed by its own reads', async () => {
    const admin = await server.admin.newWorkspace();
    const [ada, rev] = [await admin.register('ada', ['AUDITOR']), await admin.register('rev', ['REVIEWER'])];
    const consoles = [ada, rev].map((each) => subscribe(each, 'subscription { changes { changed } }'));
    const feed = subscribe(ada, `subscription { events(after: ${(await admin.size()) - 1}) { type actor } }`);
    await eventually(() => expect(consoles.every(({ received }) => received.length > 0)).toBe(true));
    await rev.all('proposals(', 'id');
    await eventually(() => expect(feed.received).toHaveLength(2));
    // The second heartbeat from now comes from a look that was taken after both summaries.
    const heard = consoles.map(({ received }) => received.length + 2);
    await eventually(() =>
      expect(consoles.every(({ received }, at) => received.length >= heard[at]!)).toBe(true),
    );
    await Promise.all([feed, ...consoles].map(({ close }) => close()));

    for (const { received } of consoles) expect(received.filter(({ changed }) => changed)).toHaveLength(1);
    expect(feed.received.map(({ type, actor }) => `${type} ${actor}`).sort()).toEqual([
      'DataRead ada',
      'DataRead rev',
    ]);
  });

  test('an erasure by record and id takes the terms that name her, and a read does not make its dry run stale', async () => {
    const { admin, ada } = await shop(server);
    const { fingerprint } = await erase(admin, { ...HER, dryRun: true });
    const hers = [
      `text: "${EMAIL}"`,
      'search: "Quilla"',
      'onBehalfOf: "u7"',
      'session: "her-chat" agent: "agent"',
    ];
    for (const where of [...hers, 'text: "Tarn"', 'onBehalfOf: "u8"'])
      expect(await search(ada, where)).toHaveLength(1);
    for (const key of ['quilla_zarn', 'u8'])
      await ada.ask(`{ tree(name: "shop", path: "/users/${key}") { value } }`);
    await eventually(async () => expect(await filtersBy(admin, 'ada')).toHaveLength(8));

    await erase(admin, { ...HER, fingerprint });
    const filters = await filtersBy(admin, 'ada');
    expect(JSON.stringify(filters)).not.toMatch(/quilla|zarn|u7|her-chat/i);
    expect(filters).toEqual(
      expect.arrayContaining([
        { text: 'Tarn' },
        { onBehalfOf: 'u8' },
        { name: 'shop', path: '/users/u8' },
        { agent: 'agent', session: expect.any(String) },
      ]),
    );
  });

  test('a stop records what is pending, but no search from before an erasure, and none that checked it', async () => {
    const storage = await Storage.create(kind);
    const first = await serve(storage);
    const { admin, desk, ada } = await shop(first);
    const [rev, ben] = [await admin.register('rev', ['REVIEWER']), await admin.register('ben', ['AUDITOR'])];
    expect((await ada.get(`/exports/proposals.csv?text=${EMAIL}`)).text).toContain(EMAIL);
    const [{ id }] = await search(ada, `text: "${EMAIL}"`);
    for (const reader of [rev, desk.agent]) expect((await reader.v1('GET', `/calls/${id}`)).status).toBe(200);
    await ben.treeValue('shop');
    await admin.order('revoke', 'rev');
    await admin.ask('mutation { updatePrincipal(principal: "ben", roles: [MONITOR], reason: "r") { id } }');
    await erase(admin, { ...HER, texts: [EMAIL], dryRun: true });
    await erase(admin, { ...HER, texts: [EMAIL] });

    const place = 'path: "/users/quilla_zarn"';
    const checks = await ada.send(`{
      a: proposals(where: { text: "${EMAIL}" }) { nodes { id } }
      b: proposals(where: { search: "${EMAIL}" }) { nodes { id } }
      proposalCounts(where: { text: "${EMAIL}" }) { total }
      tree(name: "shop", ${place}) { exists }
      treeNode(name: "shop", ${place}) { exists }
      treeMembers(name: "shop", ${place}) { nodes { key } }
      treeHistory(tree: "shop", ${place}) { pageInfo { hasNextPage } }
      treeChanges(tree: "shop", ${place}, after: ${id}) { position }
      lastChange(tree: "shop", ${place}) { __typename }
      whoCould(resource: "tree:shop/users/quilla_zarn") { pageInfo { hasNextPage } }
    }`);
    expect(checks.errors).toBeUndefined();
    expect((await ada.get(`/exports/proposals.csv?text=${EMAIL}`)).status).toBe(200);
    await search(ada, 'text: "Tarn"');
    await first.stop();

    const second = await serve(storage);
    const auditor = admin.at(second.url);
    const [before, check, summary] = await readsBy(auditor, 'ada');
    expect(before.content.filters).toEqual([{ where: { text: expect.not.stringContaining('quilla') } }]);
    expect(check.content).toBeNull();
    expect(summary.data).toMatchObject({ withheld: 1 });
    expect(summary.data.summary.queries).toContainEqual({ name: 'proposals', count: 4 });
    expect(summary.content.filters).toEqual([{ query: 'proposals', where: { text: 'Tarn' } }]);
    const told = async (actor: string) => (await readsBy(auditor, actor)).map(({ sentence }) => sentence);
    expect([await told('rev'), await told('ben'), await told('admin'), await told('agent')]).toEqual([
      ['rev looked at call once.'],
      ['ben looked at tree once.'],
      ['admin looked at erase once.'],
      [],
    ]);
    expect(await replayed(auditor)).toEqual(CLEAN);
    for (const text of [EMAIL, 'quilla_zarn']) expect(await copiesOf(storage, text)).toEqual([]);

    const { SqliteWorkspace, PostgresWorkspace } = built(`libs/ledger/src/stores/${kind}-workspace`);
    await server.stop();
    const failing = jest.spyOn((SqliteWorkspace ?? PostgresWorkspace).prototype, 'write');
    failing.mockRejectedValue(new Error('The disk is full.'));
    const refused = await auditor.get('/evidence').finally(() => failing.mockRestore());
    expect(refused).toMatchObject({ status: 503, text: expect.stringContaining('Nothing was sent') });
    expect(refused.text).not.toContain('checkpoint');
  });
});

describeWithPostgres('who read it, with two servers', () => {
  test("an erasure on one keeps back the other's pending search, and a sweep does not", async () => {
    const storage = await Storage.create('postgres');
    const one = await serve(storage);
    const two = await serve(Object.assign(await Storage.create('sqlite'), { url: storage.url }));
    const { admin, ada } = await shop(one);
    expect(await search(ada.at(two.url), `text: "${EMAIL}"`)).toHaveLength(1);
    await erase(admin, { texts: [EMAIL] });
    await ada.get('/exports/proposals.csv?agent=agent');
    await search(ada.at(two.url), 'text: "Tarn"');
    await admin.ask('mutation { setRetention(days: 1, reason: "r") { days } }');
    one.clock.offsetMs = 1.5 * DAY_MS;
    await admin.ask('mutation { applyRetention { events } }');
    await two.stop();

    expect(await readsBy(admin, 'ada')).toMatchObject([
      { sentence: 'ada exported a table of decisions (CSV).', content: null },
      { data: { withheld: 1 }, content: { filters: [{ where: { text: 'Tarn' } }] } },
    ]);
    expect(await copiesOf(storage, EMAIL)).toEqual([]);
  });
});
