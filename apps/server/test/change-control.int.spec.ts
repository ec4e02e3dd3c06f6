import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, refusal } from '@test/api';
import { ALLOW, approve, CLEAN, controlled, read, reject, replayed, request } from '@test/changes';
import { serve, type TestServer } from '@test/server';

let server: TestServer;
beforeAll(async () => (server = await serve('sqlite')));

const inNewWorkspace = async () => controlled(await server.admin.newWorkspace());

test('a manifest is shown with its flips, and the last approval applies it in its author’s name', async () => {
  const { admin, ana, bot } = await inNewWorkspace();
  await bot.propose({ tool: 'pay', args: {} });
  const manifest = { principals: [{ id: 'new', roles: ['AGENT'] }], grants: [ALLOW] };
  const apply =
    'mutation ($manifest: JSON!, $dry: Boolean) { apply(manifest: $manifest, reason: "r", dryRun: $dry) { plan } }';
  await expect(admin.ask(apply, { manifest })).rejects.toMatchObject(refusal('FORBIDDEN', 'requestChange'));
  await admin.ask(apply, { manifest, dry: true });

  const asked = await request(admin, { manifest }, 'once');
  expect(asked).toMatchObject({ status: 'PENDING', approvalsNeeded: 1, newKeys: ['new'], stale: null });
  expect(await request(admin, { manifest }, 'once')).toEqual(asked);
  expect(await request(admin, { manifest, reason: 'Again' })).toMatchObject({ id: asked.id, keys: [] });
  expect((await read(ana, asked, 'flips { flips { from to count } }')).flips.flips).toEqual([
    { from: 'DENIED', to: 'APPROVED', count: 1 },
  ]);
  const newcomer = admin.withKey(asked.keys[0].key);
  await expect(newcomer.ask('{ me { id } }')).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
  await expect(approve(admin, asked)).rejects.toMatchObject(refusal('FORBIDDEN', 'someone else'));

  expect(await approve(ana, asked)).toMatchObject({
    status: 'APPLIED',
    keys: [],
    approvals: [{ by: 'ana', counts: true }],
  });
  expect(await newcomer.ask('{ me { id } }')).toEqual({ id: 'new' });
  expect((await bot.propose({ tool: 'pay', args: {} })).status).toBe('APPROVED');
  expect((await ana.all('grants(resource: "tool:pay",', 'grantedBy'))[0].grantedBy).toBe('admin');
  await expect(approve(ana, asked)).rejects.toMatchObject(refusal('CONFLICT', 'already decided'));
  expect(await replayed(admin)).toEqual(CLEAN);
});

test('the flips of a request include those of joining a group', async () => {
  const { admin, ana, bot } = await inNewWorkspace();
  await approve(ana, await request(admin, { manifest: { grants: [{ ...ALLOW, to: 'group:payers' }] } }));
  await bot.propose({ tool: 'pay', args: {} });
  const asked = await request(admin, {
    command: 'updatePrincipal',
    arguments: { principal: 'bot', groups: ['payers'] },
  });
  expect((await read(ana, asked, 'flips { flips { from to } }')).flips.flips).toEqual([
    { from: 'DENIED', to: 'APPROVED' },
  ]);
});

test('three people are three: a second approval by the same one does not count, nor one that is void by then', async () => {
  const { admin, ana, ben } = await inNewWorkspace();
  await approve(ana, await request(admin, { manifest: { principals: [{ id: 'cy', roles: ['OPERATOR'] }] } }));
  await approve(ana, await request(admin, { manifest: { policy: { changeControl: { people: 3 } } } }));
  const asked = await request(ana, { command: 'grant', arguments: { input: ALLOW } });
  expect(await approve(ben, asked)).toMatchObject({ status: 'PENDING', approvalsNeeded: 1 });
  await expect(approve(ben, asked)).rejects.toMatchObject(refusal('FORBIDDEN', 'already approved'));
  await admin.order('suspend', 'ben');
  expect(await approve(admin, asked)).toMatchObject({
    status: 'PENDING',
    approvals: [{ counts: false }, { counts: true }],
  });
  await expect(admin.order('suspend', 'cy')).rejects.toMatchObject(refusal('CONFLICT', 'only 2'));
  expect(await replayed(admin)).toEqual(CLEAN);
});

test('two last approvals at once apply it once', async () => {
  const { admin, ana, ben } = await inNewWorkspace();
  const asked = await request(admin, { manifest: { grants: [ALLOW] } });
  const results = await Promise.allSettled([approve(ana, asked), approve(ben, asked)]);
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(await admin.all('grants(resource: "tool:pay",', 'id')).toHaveLength(1);
});

describe('a request goes stale, and then changes nothing', () => {
  type People = Awaited<ReturnType<typeof controlled>>;
  const other = async ({ admin, ben }: People, args: object) => approve(ben, await request(admin, args));
  const tiers = (name: string) => ({
    manifest: { policy: { tiers: [{ name, match: ['tool:x'], review: 'always' }] } },
  });
  test.each<[string, object, (people: People) => Promise<unknown>, string]>([
    ['the policy is saved', tiers('a'), (people) => other(people, tiers('b')), 'saved the policy'],
    [
      'a DENY comes that it would not prune',
      { manifest: { grants: [] }, prune: true },
      ({ ben }) => ben.grant({ ...ALLOW, effect: 'DENY' }),
      'has changed',
    ],
    [
      'its group grows',
      { manifest: { grants: [{ ...ALLOW, to: 'group:workers' }] } },
      (people) =>
        other(people, { manifest: { principals: [{ id: 'x', roles: ['AGENT'], groups: ['workers'] }] } }),
      'has changed',
    ],
    [
      'its holder is revoked',
      { manifest: { grants: [ALLOW] } },
      ({ ben }) => ben.order('revoke', 'bot'),
      'REVOKED',
    ],
    [
      'its author is suspended',
      { manifest: { grants: [ALLOW] } },
      ({ ben }) => ben.order('suspend', 'ana'),
      'SUSPENDED',
    ],
  ])('when %s', async (_, args, move, cause) => {
    const people = await inNewWorkspace();
    const { admin, ana } = people;
    const asked = await request(ana, args);
    await move(people);
    const size = await admin.size();
    await expect(approve(admin, asked)).rejects.toMatchObject(
      refusal('CONFLICT', new RegExp(`stale.*${cause}`)),
    );
    expect(await admin.size()).toBe(size);
    expect((await read(admin, asked)).stale).toContain(cause);
  });

  test('but not for a change elsewhere', async () => {
    const people = await inNewWorkspace();
    const asked = await request(people.ana, { manifest: { grants: [ALLOW] } });
    await other(people, tiers('b'));
    await people.ben.grant({ ...ALLOW, resource: 'tool:rm', effect: 'DENY' });
    expect((await approve(people.admin, asked)).status).toBe('APPLIED');
  });
});

test('one person lifts their own stop, and nobody else’s', async () => {
  const { admin, ana, ben } = await inNewWorkspace();
  await ana.order('halt');
  await expect(ben.order('liftHalt')).rejects.toMatchObject(refusal('FORBIDDEN', 'needs 2 people'));
  await ana.order('liftHalt');
  await ana.order('suspend', 'bot');
  const { errors } = await ben.send('mutation { resume(principal: "bot", reason: "r") { to } }');
  const asked = await request(ben, errors[0].extensions.request);
  expect(asked.summary).toBe('Resume bot');
  // The request was about the first suspension.
  await ana.order('resume', 'bot');
  await ana.order('suspend', 'bot');
  await expect(approve(admin, asked)).rejects.toMatchObject(refusal('CONFLICT', 'ana suspended bot'));
});

test('too few people: it cannot be set, and no stop may leave them', async () => {
  const admin = await server.admin.newWorkspace();
  await expect(admin.setPolicy({ changeControl: { people: 2 } })).rejects.toMatchObject(
    refusal('CONFLICT', 'only 1'),
  );
  await expect(admin.setPolicy({ changeControl: { people: 1 } })).rejects.toMatchObject(
    refusal('BAD_INPUT', '2 or more'),
  );
  const ana = await admin.register('ana', ['OPERATOR']);
  await expect(admin.setPolicy({ changeControl: { people: 2, signedIn: true } })).rejects.toMatchObject(
    refusal('CONFLICT', 'identity provider'),
  );
  await admin.setPolicy({ changeControl: { people: 2 } });
  await expect(admin.order('suspend', 'ana')).rejects.toMatchObject(refusal('CONFLICT', 'only 1'));
  for (const [command, args] of Object.entries({
    revoke: { principal: 'ana' },
    disableKey: { principal: 'ana' },
    updatePrincipal: { principal: 'ana', roles: ['AUDITOR'] },
  }))
    await expect(request(admin, { command, arguments: args })).rejects.toMatchObject(
      refusal('CONFLICT', 'only 1'),
    );
  await approve(ana, await request(admin, { manifest: { policy: { changeControl: {} } } }));
  await admin.order('suspend', 'ana');
});

test('a manifest can switch it on beside grants that read its new memory', async () => {
  const admin = await server.admin.newWorkspace();
  const manifest = {
    principals: [
      { id: 'ana', roles: ['OPERATOR'] },
      { id: 'bot', roles: ['AGENT'] },
    ],
    grants: [{ ...ALLOW, when: 'session.has("read")' }],
    policy: { remember: [{ name: 'read', match: ['tool:read'] }], changeControl: { people: 2 } },
  };
  await admin.ask('mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "r") { plan } }', {
    manifest,
  });
  expect(await admin.ask('{ changeControl { enabled approvers } }')).toEqual({
    enabled: true,
    approvers: ['admin', 'ana'],
  });
});

test.each<[object, string, string]>([
  [{}, 'BAD_INPUT', 'Give a manifest'],
  [{ manifest: {} }, 'CONFLICT', 'nothing to change'],
  [{ command: 'thawTre' }, 'NOT_FOUND', 'thawTree'],
  [{ command: 'propose', arguments: { input: { tool: 'x', args: {} } } }, 'BAD_INPUT', 'needs no approval'],
  [{ command: 'setMode', arguments: { principal: 'bot', mode: 'SHADDOW' } }, 'BAD_INPUT', 'arguments.mode'],
  [{ command: 'setMode', arguments: { principl: 'bot', mode: 'SHADOW' } }, 'BAD_INPUT', 'principal'],
  [{ command: 'grant', arguments: { input: { ...ALLOW, to: 'nobody' } } }, 'NOT_FOUND', 'nobody'],
  [{ command: 'rotateKey', arguments: { principal: 'ben' } }, 'FORBIDDEN', 'ADMIN'],
  [{ manifest: { principals: [{ id: 'me2', roles: ['ADMIN'] }] } }, 'FORBIDDEN', 'ADMIN'],
])('%j is refused, and records nothing', async (args, code, message) => {
  const { admin, ana } = await inNewWorkspace();
  const size = await admin.size();
  await expect(request(ana, args)).rejects.toMatchObject(refusal(code, message));
  expect(await admin.size()).toBe(size);
});

describe('a requested erasure', () => {
  const TEXT = 'Zephyrine Quillfeather';
  const erasure = { command: 'erase', arguments: { texts: [TEXT, 'Never Stored Anywhere'] } };
  async function withText() {
    const own = await serve('sqlite');
    const people = await controlled(own.admin);
    await people.bot.propose({ tool: 'read', args: { name: TEXT } });
    const evidence = async () => (await own.admin.get('/evidence')).text;
    return { own, evidence, ...people };
  }

  test('takes its own texts with it, and what its approvers wrote of them', async () => {
    const { own, admin, ana, evidence } = await withText();
    const asked = await request(admin, { ...erasure, reason: `${TEXT} asked` });
    expect(asked).toMatchObject({
      texts: erasure.arguments.texts,
      summary: 'Erase 2 texts from 1 place in 1 event',
    });
    expect(await approve(ana, asked, `I checked that ${TEXT} asked`)).toMatchObject({
      status: 'APPLIED',
      texts: null,
    });
    expect(await evidence()).not.toMatch(/Zephyrine|Never Stored/);
    expect(await replayed(admin)).toEqual(CLEAN);
    await own.stop();
    const { folder } = own.storage;
    const files = readdirSync(folder, { withFileTypes: true }).filter((each) => each.isFile());
    expect(
      files.filter(({ name }) => /zephyrine|never stored/i.test(readFileSync(join(folder, name), 'latin1'))),
    ).toEqual([]);
  });

  test('runs as a job for an approver who does not wait, and so does a sweep', async () => {
    const { own, admin, ana, bot, evidence } = await withText();
    const start = ({ id }: { id: string }, key?: string) =>
      ana.ask(
        `mutation { approveChange(id: "${id}", reason: "Fine", wait: false) { status job { id kind } } }`,
        {},
        key,
      );
    const ended = ({ job }: any) =>
      eventually(async () => {
        const found = await ana.ask(
          `{ job(id: "${job.id}") { status endedAt done total result error { message } } }`,
        );
        expect(found.endedAt).not.toBeNull();
        return found;
      });

    const stale = await request(admin, erasure);
    await bot.propose({ tool: 'read', args: { again: TEXT } });
    expect((await ended(await start(stale))).error.message).toContain('Nothing was erased');
    expect(await read(admin, stale)).toMatchObject({ status: 'PENDING', approvals: [] });
    await reject(ana, stale);

    const asked = await request(admin, erasure);
    const started = await start(asked, 'once');
    const job = await ended(started);
    expect(job).toMatchObject({ status: 'DONE', done: job.total, result: { events: 3 } });
    expect(JSON.stringify(job) + (await evidence())).not.toMatch(/Zephyrine|Never Stored/);
    expect(await start(asked, 'once')).toEqual({
      status: 'APPLIED',
      job: { ...started.job, kind: 'ERASURE' },
    });

    const period = await request(admin, { command: 'setRetention', arguments: { days: 1 } });
    expect(await start(period)).toEqual({ status: 'APPLIED', job: null });
    own.clock.offsetMs = 1.5 * 86_400_000;
    const swept = await start(await request(admin, { command: 'startRetention' }));
    expect(swept).toMatchObject({ status: 'APPLIED', job: { kind: 'RETENTION' } });
    expect(await ended(swept)).toMatchObject({ status: 'DONE', result: { olderThan: expect.any(String) } });
    expect(await replayed(admin)).toEqual(CLEAN);
  });

  test('is stale once it would erase more; and its texts go when it is rejected or expires', async () => {
    const { own, admin, ana, bot, evidence } = await withText();
    const asked = await request(admin, erasure);
    await bot.propose({ tool: 'read', args: { again: TEXT } });
    await expect(approve(ana, asked)).rejects.toMatchObject(refusal('CONFLICT', 'Nothing was erased'));
    expect((await reject(ana, asked)).status).toBe('REJECTED');
    expect(await evidence()).not.toContain('Never Stored');
    expect(await evidence()).toContain(TEXT);

    const again = await request(admin, erasure);
    own.clock.offsetMs = 15 * 86_400_000;
    await bot.propose({ tool: 'read', args: {} });
    await eventually(async () => expect(await evidence()).not.toContain('Never Stored'));
    expect((await read(admin, again)).status).toBe('EXPIRED');
    expect(await replayed(admin)).toEqual(CLEAN);
  });
});

test('a report names the approvers, what was done alone, and each recovery', async () => {
  let own = await serve('sqlite');
  const { admin, ana } = await controlled(own.admin);
  await approve(ana, await request(admin, { manifest: { grants: [ALLOW] } }), 'Checked the ticket');
  await ana.order('suspend', 'bot');
  await own.stop();
  own = await serve(own.storage, {}, { recoverAdmin: 'default' });
  const recovered = own.admin.withKey(readFileSync(join(own.storage.folder, 'admin.key'), 'utf8').trim());
  await expect(recovered.grant(ALLOW)).rejects.toMatchObject(refusal('FORBIDDEN'));
  await own.stop();
  own = await serve(own.storage, {}, { endChangeControl: 'default' });
  const api = recovered.at(own.url);
  await api.grant({ ...ALLOW, resource: 'tool:other' });

  const job = await api.ask('mutation { startReport { id } }');
  const { result } = await eventually(async () => {
    const done = await api.ask(`{ job(id: "${job.id}") { status result } }`);
    expect(done.status).toBe('DONE');
    return done;
  });
  const { sections, highlights } = await api.ask(
    `{ report(id: "${result.report}") { highlights { key value } sections { key text tables { title rows { text } } } } }`,
  );
  const { text, tables } = sections.find(({ key }: any) => key === 'changeControl');
  const cells = (title: RegExp) =>
    tables
      .find((table: any) => title.test(table.title))
      .rows.map((row: any[]) => row.slice(2).map((cell) => cell.text));
  expect(text).toMatch(/WENT PAST ITS CONTROLS.*rests on who holds the keys/);
  expect(highlights).toContainEqual({ key: 'changes/recoveries', value: 2 });
  expect(cells(/approved/)).toEqual([
    ['Add grant ALLOW CALL on tool:pay to bot', 'admin: “Needed”', 'ana: “Checked the ticket”'],
  ]);
  expect(cells(/recovery/).join()).toMatch(/replaced the key of admin.*switched change control off/);
  expect(cells(/alone/).slice(-2).join()).toMatch(/ana suspended bot.*admin .*other/);
  expect(await replayed(api)).toEqual(CLEAN);
});
