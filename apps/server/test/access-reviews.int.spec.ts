import { Api, eventually, refusal } from '@test/api';
import { CLIENT_ID, startIdentityProvider } from '@test/identity-provider';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';

const DAY_MS = 86_400_000;
const COUNTS = 'counts { rows undecided kept toEnd ended gone noReviewer }';
const ROW = `id kind role grant { id resource } holder { name } owner { id } members { id } givenBy { id } reason
  lastUsedAt useCaveat flags status mayDecide hasReviewer ifEnded decision { reviewer { id } verdict reason }`;

async function start(api: Api, scope = ''): Promise<string> {
  return (await api.ask(`mutation { startAccessReview(title: "First quarter" ${scope}) { id } }`)).id;
}

function decide(api: Api, review: string, verdict: string, rows: string[], more = '') {
  return api.ask(
    `mutation ($rows: [ID!]!) { decideAccess(review: ${review}, rows: $rows, verdict: ${verdict}, reason: "Looked at it" ${more}) { version } }`,
    { rows },
  );
}

function close(api: Api, review: string, more = 'leaveUndecided: true') {
  return api.ask(
    `mutation { closeAccessReview(id: ${review}, reason: "Done" ${more}) { notes plan needsApproval review { status ${COUNTS} } } }`,
  );
}

async function rowsOf(api: Api, review: string, where = '{}') {
  const rows = await api.all(`accessRows(review: ${review}, where: ${where},`, ROW, 4);
  return Object.fromEntries(rows.map((row) => [row.id, row]));
}

async function give(api: Api, to: string, resource: string, terms: object = {}): Promise<string> {
  const access = resource.startsWith('tool:') ? ['CALL'] : ['REPLACE'];
  return (await api.grant({ to, access, resource, ...terms })).id;
}

async function finish(api: Api, mutation: string) {
  const { id } = await api.ask(`mutation { ${mutation} { id } }`);
  return eventually(async () => {
    const job = await api.ask(`{ job(id: "${id}") { status result } }`);
    expect(job.status).toBe('DONE');
    return job.result;
  });
}

async function reportOn(api: Api, input = '{}') {
  const { report } = await finish(api, `startReport(input: ${input})`);
  const { sections, mapping, figures } = await api.ask(`{ report(id: "${report}") {
    sections { key text tables { rows { text } } } mapping { clause status note gaps { key } } figures { key value } } }`);
  const { status, note, gaps } = mapping.find(({ clause }: any) => clause === 'A.5.18');
  const { text = note, tables = [] } = sections.find(({ key }: any) => key === 'access') ?? {};
  return {
    text,
    tables: tables.map(({ rows }: any) => rows.map((row: any[]) => row.map((cell) => cell.text))),
    status,
    gaps: gaps.map(({ key }: any) => key),
    figures: Object.fromEntries(figures.map(({ key, value }: any) => [key, value])),
  };
}

describeEachStore('an access review', (kind) => {
  let server: TestServer, provider: Awaited<ReturnType<typeof startIdentityProvider>>;
  beforeAll(async () => {
    provider = await startIdentityProvider();
    server = await serve(kind, {
      DOCKET_OIDC_ISSUER: provider.issuer,
      DOCKET_OIDC_CLIENT_ID: CLIENT_ID,
      DOCKET_OIDC_ROLES: '{audit: AUDITOR, platform: OPERATOR}',
    });
  });
  // What these cases show does not depend on the store.
  const testOnce = kind === 'sqlite' ? test : () => undefined;
  afterEach(() => void (server.clock.offsetMs = 0));

  test('shows each row with its origin and use, and flags only what is certain', async () => {
    const admin = await server.admin.newWorkspace();
    const worker = await admin.register('worker', ['AGENT'], ['team']);
    const olga = await admin.register('olga', ['OPERATOR'], ['staff']);
    const rita = await admin.register('rita', ['REVIEWER']);
    await admin.register('bot');
    await admin.ask('mutation { updatePrincipal(principal: "bot", owner: "olga", reason: "Hers") { id } }');
    await admin.ask(
      'mutation { updatePrincipal(principal: "rita", roles: [REVIEWER, MONITOR], reason: "Covers") { id } }',
    );
    await admin.ask(
      'mutation { updatePrincipal(principal: "rita", roles: [REVIEWER], reason: "Back") { id } }',
    );
    await admin.ask(
      'mutation { updatePrincipal(principal: "admin", roles: [ADMIN, AUDITOR], reason: "Mine") { id } }',
    );
    await admin.createTree('plan', { tasks: {} });
    await admin.createTree('vault', {});
    await admin.setPolicy({
      tiers: [
        { name: 'slow', match: ['tool:slow', 'tool:late'], review: 'always', reviewDeadlineSeconds: 400_000 },
      ],
    });
    const grants = {
      used: await give(admin, 'group:team', 'tool:search', { reason: 'They search' }),
      stale: await give(admin, 'worker', 'tool:old'),
      idle: await give(admin, 'worker', 'tool:idle'),
      usedAfterReview: await give(admin, 'worker', 'tool:late'),
      waiting: await give(admin, 'worker', 'tool:slow'),
      reading: await give(admin, 'worker', 'tree:plan/tasks', { access: ['READ', 'ADD'] }),
      denial: await give(olga, 'group:staff', 'tool:rm', { effect: 'DENY' }),
      vanished: await give(admin, 'worker', 'tree:plan/old', { access: ['READ'] }),
      secret: await give(admin, 'rita', 'tree:vault/key', { access: ['READ'], effect: 'DENY' }),
      byGroup: await give(olga, 'group:staff', 'tree:plan', { access: ['READ'] }),
      byOwner: await give(olga, 'bot', 'tree:plan', { access: ['READ'] }),
    };
    await worker.propose({ tool: 'old' });
    server.clock.offsetMs = 3 * DAY_MS;
    const review = await start(admin, 'unusedDays: 2');
    for (const tool of ['search', 'slow']) await worker.propose({ tool });

    const { id: reviewed } = await worker.propose({ tool: 'late' });
    await admin.ask(`mutation { review(proposal: ${reviewed}, approve: true, reason: "r") { id } }`);

    const flagsSeenBy = async (reader: Api) => {
      const flagged = await rowsOf(reader, review, '{ flagged: true }');
      const names = Object.fromEntries(Object.entries(grants).map(([name, id]) => [id, name]));
      return Object.fromEntries(
        Object.values(flagged).map(({ id, flags }) => [names[id] ?? id, flags.join()]),
      );
    };
    for (const caller of [olga, rita]) await caller.ask('{ me { id } }');
    const flags = {
      'admin/AUDITOR': 'SELF_GRANTED',
      'bot/AGENT': 'UNUSED',
      stale: 'UNUSED',
      idle: 'UNUSED',
      vanished: 'PATH_VANISHED',
      byGroup: 'SELF_GRANTED',
      byOwner: 'SELF_GRANTED',
    };
    expect(await flagsSeenBy(admin)).toEqual({ ...flags, secret: 'PATH_VANISHED' });
    expect(await flagsSeenBy(rita)).toEqual(flags);
    expect(await rowsOf(rita, review)).toMatchObject({
      [grants.used]: {
        members: [{ id: 'worker' }],
        reason: 'They search',
        givenBy: { id: 'admin' },
        lastUsedAt: expect.any(String),
        useCaveat: null,
      },
      [grants.reading]: { lastUsedAt: null, useCaveat: expect.stringContaining('Reads are not recorded') },
      [grants.waiting]: { useCaveat: expect.stringContaining('is waiting') },
      [grants.byOwner]: { owner: { id: 'olga' } },
      'admin/AUDITOR': { reason: 'Mine', ifEnded: null },
      'rita/REVIEWER': {
        reason: null,
        givenBy: { id: 'admin' },
        mayDecide: false,
        ifEnded: expect.stringContaining('revoked'),
      },
    });
    expect(Object.keys(await rowsOf(olga, review, '{ mine: true, holder: "bot" }'))).toEqual([]);
  });

  test('closes in one commit, and leaves a record that lasts, replays and is reported', async () => {
    const admin = await server.admin.newWorkspace();
    const worker = await admin.register('worker');
    const rita = await admin.register('rita', ['REVIEWER']);
    const olga = await admin.register('olga', ['OPERATOR', 'AUDITOR']);
    await admin.register('retired');
    const [kept, rejected, endedEarly] = [
      await give(admin, 'worker', 'tool:a', { reason: '=Asked by Quilla Zarn' }),
      await give(admin, 'worker', 'tool:b'),
      await give(admin, 'worker', 'tool:c'),
    ];
    await give(admin, 'retired', 'tool:a');
    expect(await reportOn(admin)).toMatchObject({
      status: 'NO_EVIDENCE',
      text: expect.stringContaining('No access review was completed'),
    });
    const review = await start(olga);
    await decide(rita, review, 'KEEP', [kept, 'admin/ADMIN', 'worker/AGENT', 'olga/OPERATOR']);
    await decide(rita, review, 'END', [rejected, endedEarly, 'olga/AUDITOR', 'retired/AGENT']);
    await expect(decide(olga, review, 'END', [kept])).rejects.toMatchObject(
      refusal('CONFLICT', `rita kept 4 rows in access review ${review}`),
    );
    const { plan: stalePlan } = await close(admin, review, 'leaveUndecided: true, dryRun: true');
    await admin.ask(`mutation { endGrant(id: ${endedEarly}, reason: "r") { id } }`);
    await give(admin, 'worker', 'tool:late');

    const size = await admin.size();
    await expect(close(olga, review)).rejects.toMatchObject(refusal('FORBIDDEN', 'An admin must close'));
    await expect(close(admin, review, '')).rejects.toMatchObject(refusal('CONFLICT', '1 row is undecided'));
    await expect(
      close(admin, review, `leaveUndecided: true, expectedPlan: "${stalePlan}"`),
    ).rejects.toMatchObject(refusal('CONFLICT', 'no longer the plan'));
    const dryRun = await close(admin, review, 'leaveUndecided: true, dryRun: true');
    expect(await admin.size()).toBe(size);
    expect(await close(admin, review, `leaveUndecided: true, expectedPlan: "${dryRun.plan}"`)).toEqual({
      ...dryRun,
      review: {
        status: 'CLOSED',
        counts: { rows: 10, kept: 4, ended: 4, gone: 1, undecided: 1, toEnd: 0, noReviewer: 0 },
      },
    });
    expect(dryRun.notes).toEqual([
      '1 ALLOW grant ends.',
      'olga loses the role auditor.',
      'retired loses the role agent and has no other, so is revoked for good.',
      '1 row stays in force, recorded as not reviewed.',
      'One grant or role that was given since the start had no row, and stays in force.',
    ]);
    expect([
      (await worker.propose({ tool: 'a' })).status,
      (await worker.propose({ tool: 'b' })).status,
    ]).toEqual(['APPROVED', 'DENIED']);
    expect(await admin.ask('{ principal(id: "olga") { roles } }')).toEqual({ roles: ['OPERATOR'] });
    await expect(decide(olga, review, 'KEEP', [kept])).rejects.toMatchObject(
      refusal('CONFLICT', 'admin closed access review'),
    );
    await expect(rowsOf(rita, review)).rejects.toMatchObject(refusal('FORBIDDEN'));
    expect(await rita.all('accessReviews(', 'id')).toEqual([]);

    await admin.ask(`mutation { endGrant(id: ${kept}, reason: "Later") { id } }`);
    const csv = async () => (await admin.get(`/exports/access-reviews/${review}.csv`)).text;
    expect(await csv()).toContain(",'=Asked by Quilla Zarn,");
    expect(await csv()).toMatch(/rita\/REVIEWER.*NOT_REVIEWED/);
    await admin.ask(
      'mutation { erase(texts: ["Quilla Zarn", "First quarter", "Looked at it"], reason: "r") { events } }',
    );
    expect(await csv()).not.toMatch(/Quilla|Looked/);
    expect(await rowsOf(olga, review)).toMatchObject({
      [kept]: { status: 'KEPT', lastUsedAt: null, mayDecide: false, decision: { reviewer: { id: 'rita' } } },
      [rejected]: { status: 'ENDED' },
    });

    const report = await reportOn(admin);
    expect(report).toMatchObject({ status: 'GAP', gaps: ['access/undecided'] });
    expect(report.tables).toEqual([
      [
        [
          review,
          expect.not.stringContaining('quarter'),
          'All grants and roles',
          expect.stringContaining('by olga'),
          expect.stringMatching(/^Closed .* by admin$/),
        ],
      ],
      [[review, '4', '4', '0', '1', '1']],
      [['rita', review, '4', '4']],
    ]);
    server.clock.offsetMs = 2 * DAY_MS;
    const later = await reportOn(admin, `{ since: "${new Date(Date.now() + DAY_MS).toISOString()}" }`);
    expect(later).toMatchObject({
      status: 'NO_EVIDENCE',
      tables: [],
      text: expect.stringContaining('The last one closed at'),
    });
    expect(await finish(admin, 'startReplay')).toMatchObject({ divergedInputs: 0 });
  });

  testOnce('follows a grant whose node moves, and ends it under its new id', async () => {
    const admin = await server.admin.newWorkspace();
    const worker = await admin.register('worker');
    const olga = await admin.register('olga', ['OPERATOR']);
    await admin.createTree('plan', { a: { n: 0 } });
    const grant = await give(admin, 'worker', 'tree:plan/a', { reason: 'It counts' });
    const write = (path: string) =>
      worker.propose({ tree: 'plan', patch: [{ op: 'replace', path, value: path }] });
    const move = (from: string, to: string) =>
      olga.ask(`mutation { moveNode(tree: "plan", from: "${from}", to: "${to}", reason: "r") { plan } }`);
    await write('/a/n');
    const review = await start(admin, 'kinds: [ALLOW]');
    await move('/a', '/b');
    await decide(olga, review, 'END', [grant]);
    await move('/b', '/c');
    expect(Object.values(await rowsOf(admin, review))).toMatchObject([
      {
        id: grant,
        grant: { resource: 'tree:plan/c' },
        givenBy: { id: 'admin' },
        reason: 'It counts',
        flags: [],
        status: 'TO_END',
      },
    ]);
    expect((await close(admin, review, '')).notes).toEqual(['1 ALLOW grant ends.']);
    expect(await write('/c/n')).toMatchObject({ code: 'FORBIDDEN' });
  });

  testOnce('gives the only admin a way on, and never leaves the workspace without one', async () => {
    const admin = await server.admin.newWorkspace();
    const alone = await start(admin);
    await expect(decide(admin, alone, 'KEEP', ['admin/ADMIN'])).rejects.toMatchObject(
      refusal('FORBIDDEN', 'your own'),
    );
    await expect(close(admin, alone, '')).rejects.toMatchObject(
      refusal('CONFLICT', /Nobody may decide 1.*leaveUndecided/),
    );
    expect((await close(admin, alone)).review.counts).toMatchObject({ undecided: 1, noReviewer: 1 });

    const olga = await admin.register('olga', ['OPERATOR']);
    const grant = await give(admin, 'admin', 'tool:a');
    const review = await start(admin);
    await decide(olga, review, 'END', ['admin/ADMIN', grant]);
    await expect(close(admin, review)).rejects.toMatchObject(refusal('CONFLICT', 'no active admin'));
    const next = await admin.register('next', ['ADMIN']);
    await expect(close(admin, review)).rejects.toMatchObject(refusal('FORBIDDEN', 'Someone else must close'));
    expect(await next.all('grants(', 'id')).toEqual([{ id: grant }]);
    await next.ask(`mutation { cancelAccessReview(id: ${review}, reason: "r") { id } }`);
    expect(await next.all('accessReviews(', 'id status', 1)).toEqual([
      { id: review, status: 'CANCELLED' },
      { id: alone, status: 'CLOSED' },
    ]);
    expect((await reportOn(next)).figures).toMatchObject({
      'access/closed': 1,
      'access/cancelled': 1,
      'access/ended': 0,
      'access/noReviewer': 1,
    });
  });

  testOnce('reports a rejected role that the identity provider gives, until it no longer does', async () => {
    const { admin, url } = server;
    const signIn = async (groups: string[]) => {
      provider.accounts.pat = { name: 'Pat Example', groups };
      return (await new Api(url, await provider.signIn('pat')).ask('{ me { id } }')).id;
    };
    const pat = await signIn(['audit', 'platform']);
    const rita = await admin.register('rita', ['REVIEWER']);
    const review = await start(admin, `holders: ["${pat}"]`);
    expect((await rowsOf(rita, review))[`${pat}/OPERATOR`]).toMatchObject({
      holder: { name: 'Pat Example' },
      givenBy: null,
      ifEnded: expect.stringContaining('identity provider'),
    });
    await decide(rita, review, 'END', [`${pat}/OPERATOR`]);
    await decide(rita, review, 'KEEP', [`${pat}/AUDITOR`]);
    expect((await close(admin, review, '')).notes).toEqual([
      expect.stringMatching(/^Pat Example still has the role operator/),
    ]);
    expect(await reportOn(admin)).toMatchObject({ status: 'GAP', gaps: ['access/rolesLeft'] });
    await signIn(['audit']);
    expect(await reportOn(admin)).toMatchObject({ status: 'EVIDENCE' });
  });

  testOnce(
    'under change control, one person ends an ALLOW, and a DENY or a role needs approval',
    async () => {
      const admin = await server.admin.newWorkspace();
      const second = await admin.register('second', ['ADMIN']);
      await admin.register('olga', ['OPERATOR', 'AUDITOR']);
      await admin.register('worker');
      const [allow, other] = [await give(admin, 'worker', 'tool:a'), await give(admin, 'worker', 'tool:b')];
      const denial = await give(admin, 'worker', 'tool:c', { effect: 'DENY' });
      await admin.setPolicy({ changeControl: { people: 2 } });
      const first = await start(admin);
      await decide(admin, first, 'END', [allow]);
      expect(await close(admin, first)).toMatchObject({ review: { status: 'CLOSED' } });

      const review = await start(admin);
      await decide(admin, review, 'END', [other, denial, 'olga/AUDITOR']);
      expect(await close(admin, review, 'leaveUndecided: true, dryRun: true')).toMatchObject({
        needsApproval: true,
      });
      await expect(close(admin, review)).rejects.toMatchObject(refusal('FORBIDDEN', 'requestChange'));
      expect(await admin.all('grants(', 'id')).toHaveLength(2);
      const request = async () =>
        (
          await admin.ask(
            `mutation { requestChange(command: "closeAccessReview", arguments: { id: "${review}", leaveUndecided: true }, reason: "Done") { id } }`,
          )
        ).id;
      const approve = (id: string) =>
        second.ask(`mutation { approveChange(id: ${id}, reason: "Fine") { status } }`);
      const stale = await request();
      await decide(second, review, 'KEEP', ['worker/AGENT']);
      await expect(approve(stale)).rejects.toMatchObject(refusal('CONFLICT'));
      const fresh = await request();
      const late = await give(admin, 'worker', 'tool:d', { effect: 'DENY' });
      expect(await approve(fresh)).toEqual({ status: 'APPLIED' });
      expect(await admin.all('grants(', 'id')).toEqual([{ id: late }]);
      expect(await admin.ask(`{ accessReview(id: ${review}) { status counts { ended } } }`)).toEqual({
        status: 'CLOSED',
        counts: { ended: 3 },
      });
      expect(await finish(admin, 'startReplay')).toMatchObject({ divergedInputs: 0 });
    },
  );
});
