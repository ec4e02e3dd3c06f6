import type { Api } from '@test/api';
import { serve, type TestServer } from '@test/server';

const TENANTS = ['acme-takeover', 'zenith-layoffs'];
let server: TestServer;
let tenant: Api;

const get = async (path: string, key?: string) => {
  const response = await fetch(server.url + path, { headers: key ? { authorization: `Bearer ${key}` } : {} });
  return { status: response.status, text: await response.text() };
};

/** Both tenants are read-only, since their events are lost and their checkpoints are not. */
beforeAll(async () => {
  const first = await serve('sqlite');
  await first.stop();
  const restore = await first.storage.backUp();
  const second = await serve(first.storage);
  for (const name of TENANTS) await second.admin.newWorkspace(name);
  await second.stop();
  restore();
  server = await serve(first.storage);
  tenant = await server.admin.newWorkspace('healthy');
});

async function expectOnlyKinds(key: string | undefined, metricsStatus: number) {
  const health = { status: 'degraded', problems: [{ kind: 'read-only' }] };
  expect(await get('/healthz', key)).toEqual({ status: 200, text: JSON.stringify(health) });
  expect(await get('/readyz', key)).toEqual({
    status: 200,
    text: JSON.stringify({ ready: true, ...health }),
  });
  const { status, text } = await get('/metrics', key);
  expect([status, Object.keys(JSON.parse(text))]).toEqual([metricsStatus, ['errors']]);
}

test('with no key or a wrong one, health gives only the kinds of problem, and metrics are refused', async () => {
  await expectOnlyKinds(undefined, 401);
  await expectOnlyKinds('dk_default_wrong', 401);
});

test("another workspace's admin learns no more", () => expectOnlyKinds(tenant.key, 403));

test.each(['AGENT', 'MONITOR', 'REVIEWER'])('%s of default learns no more', async (role) => {
  await expectOnlyKinds((await server.admin.register(role, [role])).key, 403);
});

test.each(['OBSERVER', 'AUDITOR', 'OPERATOR'])('%s of default sees it all, until revoked', async (role) => {
  const { key } = await server.admin.register(role, [role]);
  for (const path of ['/healthz', '/readyz']) {
    const { problems } = JSON.parse((await get(path, key)).text);
    expect(problems.map(({ workspace }: any) => workspace).sort()).toEqual(TENANTS);
  }
  expect((await get('/metrics', key)).text).toContain('docket_ledger_read_only{workspace="acme-takeover"} 1');

  await server.admin.order('revoke', role);
  await expectOnlyKinds(key, 403);
});
