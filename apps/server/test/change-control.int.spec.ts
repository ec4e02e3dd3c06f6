import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTypeDefs } from '@docket/contract';
import { Api, eventually, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { buildSchema } from 'graphql';

const FIELDS = `id status command summary people approvalsNeeded stale cannotApprove newKeys texts notes
  changes { action summary } keys { principal key } approvals { by counts reason }`;
const ALLOW = { to: 'bot', access: ['CALL'], resource: 'tool:pay' };

let server: TestServer;
beforeAll(async () => (server = await serve('sqlite')));

async function controlled(admin?: Api, changeControl: object = { people: 2 }) {
  admin ??= await server.admin.newWorkspace();
  const [ana, ben] = [await admin.register('ana', ['OPERATOR']), await admin.register('ben', ['OPERATOR'])];
  const bot = await admin.register('bot', ['AGENT'], ['workers']);
  await admin.createTree('board', { tasks: {} });
  const allow = await admin.grant({ ...ALLOW, resource: 'tool:read' });
  await admin.setPolicy({ changeControl });
  return { admin, ana, ben, bot, allow };
}

const request = (api: Api, args: object, key?: string) =>
  api.ask(
    `mutation ($manifest: JSON, $prune: Boolean, $command: String, $arguments: JSON, $reason: String = "Needed") {
      requestChange(manifest: $manifest, prune: $prune, command: $command, arguments: $arguments, reason: $reason) { ${FIELDS} } }`,
    args,
    key,
  );
const approve = (api: Api, { id }: { id: string }, reason = 'Fine') =>
  api.ask(`mutation ($reason: String!) { approveChange(id: "${id}", reason: $reason) { ${FIELDS} } }`, { reason });
const reject = (api: Api, { id }: { id: string }) =>
  api.ask(`mutation { rejectChange(id: "${id}", reason: "No") { ${FIELDS} } }`);
const read = (api: Api, { id }: { id: string }, fields = FIELDS) => api.ask(`{ changeRequest(id: "${id}") { ${fields} } }`);
const replayed = (api: Api) => api.ask('{ replay { diverged divergedInputs unapprovedInputs } }');
const CLEAN = { diverged: 0, divergedInputs: 0, unapprovedInputs: 0 };

test('a manifest is shown with its flips, and the last approval applies it in its author’s name', async () => {
  const { admin, ana, bot } = await controlled();
  await bot.propose({ tool: 'pay', args: {} });
  const manifest = { principals: [{ id: 'new', roles: ['AGENT'] }], grants: [ALLOW] };
  const apply = 'mutation ($manifest: JSON!, $dry: Boolean) { apply(manifest: $manifest, reason: "r", dryRun: $dry) { plan } }';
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

  expect(await approve(ana, asked)).toMatchObject({ status: 'APPLIED', keys: [], approvals: [{ by: 'ana', counts: true }] });
  expect(await newcomer.ask('{ me { id } }')).toEqual({ id: 'new' });
  expect((await bot.propose({ tool: 'pay', args: {} })).status).toBe('APPROVED');
  expect((await ana.all('grants(resource: "tool:pay",', 'grantedBy'))[0].grantedBy).toBe('admin');
  await expect(approve(ana, asked)).rejects.toMatchObject(refusal('CONFLICT', 'already decided'));
  expect(await replayed(admin)).toEqual(CLEAN);
});

test('three people are three: a second approval by the same one does not count, nor one that is void by then', async () => {
  const { admin, ana, ben } = await controlled(undefined, { people: 2 });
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
  const { admin, ana, ben } = await controlled();
  const asked = await request(admin, { manifest: { grants: [ALLOW] } });
  const results = await Promise.allSettled([approve(ana, asked), approve(ben, asked)]);
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(await admin.all('grants(resource: "tool:pay",', 'id')).toHaveLength(1);
});

describe('a request goes stale, and then changes nothing', () => {
  type People = Awaited<ReturnType<typeof controlled>>;
  const other = async ({ admin, ben }: People, args: object) => approve(ben, await request(admin, args));
  const tiers = (name: string) => ({ manifest: { policy: { tiers: [{ name, match: ['tool:x'], review: 'always' }] } } });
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
      (people) => other(people, { manifest: { principals: [{ id: 'x', roles: ['AGENT'], groups: ['workers'] }] } }),
      'has changed',
    ],
    ['its holder is revoked', { manifest: { grants: [ALLOW] } }, ({ ben }) => ben.order('revoke', 'bot'), 'REVOKED'],
    ['its author is suspended', { manifest: { grants: [ALLOW] } }, ({ ben }) => ben.order('suspend', 'ana'), 'SUSPENDED'],
  ])('when %s', async (_, args, move, cause) => {
    const people = await controlled();
    const { admin, ana } = people;
    const asked = await request(ana, args);
    await move(people);
    const size = await admin.size();
    await expect(approve(admin, asked)).rejects.toMatchObject(refusal('CONFLICT', new RegExp(`stale.*${cause}`)));
    expect(await admin.size()).toBe(size);
    expect((await read(admin, asked)).stale).toContain(cause);
  });

  test('but not for a change elsewhere', async () => {
    const people = await controlled();
    const asked = await request(people.ana, { manifest: { grants: [ALLOW] } });
    await other(people, tiers('b'));
    await people.ben.grant({ ...ALLOW, resource: 'tool:rm', effect: 'DENY' });
    expect((await approve(people.admin, asked)).status).toBe('APPLIED');
  });
});

test('one person lifts their own stop, and nobody else’s', async () => {
  const { admin, ana, ben } = await controlled();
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
  await expect(admin.setPolicy({ changeControl: { people: 2 } })).rejects.toMatchObject(refusal('CONFLICT', 'only 1'));
  await expect(admin.setPolicy({ changeControl: { people: 1 } })).rejects.toMatchObject(refusal('BAD_INPUT', '2 or more'));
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
    await expect(request(admin, { command, arguments: args })).rejects.toMatchObject(refusal('CONFLICT', 'only 1'));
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
  await admin.ask('mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "r") { plan } }', { manifest });
  expect(await admin.ask('{ changeControl { enabled approvers } }')).toEqual({ enabled: true, approvers: ['admin', 'ana'] });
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
  const { admin, ana } = await controlled();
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
    expect(asked).toMatchObject({ texts: erasure.arguments.texts, summary: 'Erase 2 texts from 1 place in 1 event' });
    expect(await approve(ana, asked, `I checked that ${TEXT} asked`)).toMatchObject({ status: 'APPLIED', texts: null });
    expect(await evidence()).not.toMatch(/Zephyrine|Never Stored/);
    expect(await replayed(admin)).toEqual(CLEAN);
    await own.stop();
    const { folder } = own.storage;
    const files = readdirSync(folder, { withFileTypes: true }).filter((each) => each.isFile());
    expect(files.filter(({ name }) => /zephyrine|never stored/i.test(readFileSync(join(folder, name), 'latin1')))).toEqual([]);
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

test('from the table of mutations: each is daily work, on the short list, or refused and can be requested', async () => {
  const own = await serve('sqlite', { DOCKET_WEBHOOK_ALLOW: '127.0.0.1' });
  const { admin, ana, bot, allow } = await controlled(own.admin);
  const fields = buildSchema(readTypeDefs()).getMutationType()!.getFields();
  const give = (name: string, values: Record<string, unknown>) => {
    const { args } = fields[name]!;
    const declared = args.map((each) => `$${each.name}: ${String(each.type)}`).join(', ');
    const passed = args.map((each) => `${each.name}: $${each.name}`).join(', ');
    const variables = { ...(args.some((each) => each.name === 'reason') && { reason: 'r' }), ...values };
    return admin.send(`mutation (${declared}) { ${name}(${passed}) { __typename } }`, variables);
  };
  const tried = new Set<string>();
  const alone = async (name: string, values = {}) => {
    tried.add(name);
    expect({ name, ...(await give(name, values)) }).not.toHaveProperty('errors');
  };
  const together = async (name: string, values: Record<string, unknown> = {}) => {
    tried.add(name);
    const size = await admin.size();
    const { errors = [] } = await give(name, values);
    expect([name, errors[0]?.extensions.code, errors[0]?.message]).toEqual([name, 'FORBIDDEN', expect.stringContaining('requestChange')]);
    expect(await admin.size()).toBe(size);
    const asked = await request(admin, { arguments: values, ...errors[0].extensions.request });
    expect([name, (await approve(ana, asked)).status]).toEqual([name, 'APPLIED']);
    return asked;
  };
  const lastId = async () => String((await admin.size()) - 1);

  //TABLE
  const others = Object.keys(fields).filter((name) => !tried.has(name));
  expect(others.sort()).toEqual(DAILY_WORK.trim().split(/\s+/).sort());
  expect(await replayed(admin)).toEqual(CLEAN);
});

const DAILY_WORK = `requestChange approveChange rejectChange`;
