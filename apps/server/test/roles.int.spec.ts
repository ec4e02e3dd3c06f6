import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTypeDefs } from '@docket/contract';
import { Api, refusal } from '@test/api';
import { serve } from '@test/server';
import { firstFromSubscription } from '@test/subscribe';
import { buildSchema } from 'graphql';
import { HISTORIANS, ROLES, type Fields } from './roles/audiences';

// Each feature has a table in that folder, written apart from the schema's own declarations.
const TABLES = readdirSync(join(__dirname, 'roles')).map((file) => jest.requireActual(`./roles/${file}`));
const QUERIES: Fields = Object.assign({}, ...TABLES.map((table) => table.QUERIES));
const MUTATIONS: Fields = Object.assign({}, ...TABLES.map((table) => table.MUTATIONS));
const SUBSCRIPTIONS = TABLES.flatMap((table) => table.SUBSCRIPTIONS ?? []);
const FIELDS = [
  ...Object.entries(QUERIES).map(([name, [roles, rest]]) => ({ name, roles, text: `{ ${name} ${rest} }` })),
  ...Object.entries(MUTATIONS).map(([name, [roles, rest]]) => ({
    name,
    roles,
    text: `mutation { ${name} ${rest} }`,
  })),
];

let admin: Api;
beforeAll(async () => ({ admin } = await serve('sqlite')));

async function fieldsOpenTo(caller: Api, id: string, refusedAs = 'FORBIDDEN') {
  const open = [];
  for (const { name, text } of FIELDS) {
    const { status, errors } = await caller.send(text.replace('SELF', id));
    expect({ name, status }).toEqual({ name, status: 200 });
    if (errors?.[0].extensions.code !== refusedAs) open.push(name);
  }
  return open;
}

test('the table covers the whole schema', () => {
  const schema = buildSchema(readTypeDefs());
  const names = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()].map((type) =>
    Object.keys(type!.getFields()).sort(),
  );
  expect(names).toEqual([Object.keys(QUERIES).sort(), Object.keys(MUTATIONS).sort(), SUBSCRIPTIONS.sort()]);
});

test.each(ROLES)('%s may use its fields and no others', async (role) => {
  const caller = await admin.register(role, [role]);
  expect(await fieldsOpenTo(caller, role)).toEqual(
    FIELDS.filter(({ roles }) => roles.includes(role)).map(({ name }) => name),
  );
  expect((await caller.get('/evidence')).status).toBe(HISTORIANS.includes(role) ? 200 : 403);
  expect(await firstFromSubscription(caller, 'subscription { changes { changed } }')).toEqual({
    changed: true,
  });
  const first = await firstFromSubscription(caller, 'subscription { events(after: 0) { position } }');
  expect(first).toMatchObject(QUERIES.events![0].includes(role) ? { position: 1 } : refusal('FORBIDDEN'));
});

test.each([null, 'a wrong key', 'dk_default_wrong', 'dk_nowhere_wrong'])(
  'the key %j opens nothing',
  async (key) => {
    const stranger = new Api(admin.url, key);
    expect(await fieldsOpenTo(stranger, 'admin', 'UNAUTHENTICATED')).toEqual([]);
    expect((await stranger.get('/evidence')).status).toBe(401);
    expect(await firstFromSubscription(stranger, 'subscription { events { position } }')).toMatchObject(
      refusal('UNAUTHENTICATED'),
    );
  },
);

test('a suspended admin only reads and has proposals recorded, and a revoked one does not even read', async () => {
  const stopped = await admin.register('stopped', ['ADMIN']);
  const inAnyStanding = ['propose', 'proposeMany', 'reportOutcome', 'recordMessage', 'endSession'];
  await admin.order('suspend', 'stopped');
  const reads = Object.keys(QUERIES).filter((name) => QUERIES[name]![0].includes('ADMIN'));
  expect(await fieldsOpenTo(stopped, 'stopped')).toEqual([...reads, ...inAnyStanding]);
  await admin.order('revoke', 'stopped');
  expect(await fieldsOpenTo(stopped, 'stopped')).toEqual(inAnyStanding);
});

test('an agent sees only itself, its own proposals and its own grants; an observer sees no content', async () => {
  const owner = await admin.newWorkspace();
  const [mine, theirs] = [
    await owner.agentWith('mine', ['CALL', 'tool:a']),
    await owner.agentWith('theirs', ['CALL', 'tool:b']),
  ];
  const [own, other] = [
    await mine.propose({ tool: 'a' }),
    await theirs.propose({ tool: 'b', args: { kept: 'sealed' } }),
  ];
  await owner.createTree('t', { kept: 'sealed' });

  for (const [reader, ids] of [
    [mine, [own.id]],
    [await owner.register('monitor', ['MONITOR']), []],
  ] as const) {
    expect((await reader.all('proposals(', 'id')).map(({ id }) => id)).toEqual(ids);
    expect(await reader.all('proposals(where: { agent: "theirs" },', 'id')).toEqual([]);
    expect([
      await reader.ask(`{ proposal(id: "${other.id}") { id } }`),
      await reader.ask('{ tree(name: "t") { exists } }'),
    ]).toEqual([null, null]);
    await expect(reader.ask('{ principal(id: "theirs") { id } }')).rejects.toMatchObject(
      refusal('FORBIDDEN'),
    );
  }
  expect(await mine.all('grants(', 'resource')).toEqual([{ resource: 'tool:a' }]);
  await expect(
    mine.ask('mutation { setRuntime(principal: "theirs", runtime: "r") { id } }'),
  ).rejects.toMatchObject(refusal('FORBIDDEN'));

  const observed = await (
    await owner.register('observer', ['OBSERVER'])
  ).all('events(', 'content contentState data');
  expect(JSON.stringify(observed)).not.toMatch(/kept|sealed/);
  expect(observed).toContainEqual(expect.objectContaining({ contentState: 'HIDDEN' }));
});

test('an operator cannot make principals through a manifest', async () => {
  const operator = await admin.register('climber', ['OPERATOR']);
  const climb = operator.ask(
    'mutation { apply(manifest: { principals: [{ id: "climber", roles: ["ADMIN"] }] }, reason: "r") { notes } }',
  );
  await expect(climb).rejects.toMatchObject(refusal('FORBIDDEN', 'principals[0]'));
});
