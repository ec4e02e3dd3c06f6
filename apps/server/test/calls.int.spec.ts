import { setTimeout as sleep } from 'node:timers/promises';
import Ajv2020 from 'ajv/dist/2020';
import { setMode } from '@test/agents';
import { Api, eventually, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';

const REVIEWED = { tiers: [{ name: 'wires', match: ['tool:wire'], review: 'always' }] };
const PAY = { tool: 'pay', args: { amount: 5 }, requestId: 'r', claimId: 'mine' };
const WIRE = { ...PAY, tool: 'wire' };

let server: TestServer;
let description: any;
const ajv = new Ajv2020({ strict: false, validateFormats: false });
beforeAll(async () => {
  server = await serve('sqlite', { DOCKET_LIMIT_BATCH_SIZE: '10' });
  description = await (await fetch(`${server.url}/openapi.json`)).json();
  ajv.addSchema(description, 'api');
});

/** Every answer in this file is also held against the description. */
async function send(
  api: Api,
  method: string,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
) {
  const answer = await api.v1(method, path, body, headers);
  const route = `/v1${path}`.replace(/\?.*/, '').replace(/calls\/[^/]+/, 'calls/{id}');
  const { responses } = description.paths[route]?.[method.toLowerCase()] ?? {};
  const { $ref } = responses?.[answer.status].content['application/json'].schema ?? {
    $ref: '#/components/schemas/Refusal',
  };
  ajv.validate(`api${$ref}`, answer.body);
  expect(ajv.errors).toBeNull();
  return answer;
}

async function setUp({ admin: root }: TestServer = server) {
  const admin = await root.newWorkspace();
  const agent = await admin.agentWith('payer', ['CALL', 'tool:pay'], ['CALL', 'tool:wire']);
  await admin.setPolicy(REVIEWED);
  const post = async (path: string, body: unknown, headers?: Record<string, string>) => {
    const answer = await send(agent, 'POST', `/calls${path}`, body, headers);
    return answer.status === 200 ? answer.body : { http: answer.status, ...answer.body };
  };
  const approve = (id: string) =>
    admin.ask(`mutation { review(proposal: "${id}", approve: true, reason: "fine") { id } }`);
  const pendingId = () =>
    eventually(async () => (await admin.all('proposals(where: { status: PENDING },', 'id'))[0].id as string);
  const typesOf = async (id: string) =>
    (await admin.ask(`{ proposal(id: "${id}") { events { type } } }`)).events.map(({ type }: any) => type);
  return { admin, agent, post, approve, pendingId, typesOf };
}

const refused = (http: number, code: string, message?: string | RegExp) => ({
  http,
  ...refusal(code, message),
});

test('the description is valid OpenAPI 3.1, and needs no key', async () => {
  const { Validator } = await import('@seriousme/openapi-schema-validator');
  const validator = new Validator();
  expect(await validator.validate(description)).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(description.components.schemas.CallBody).toMatchObject({
    required: ['tool'],
    additionalProperties: false,
  });
});

test('a call is decided and claimed in one commit, which keeps no claimId and replays', async () => {
  const { admin, agent, post, typesOf } = await setUp();
  const claimId = 'an-id-to-look-for';
  const call = await post('', { ...PAY, claimId });
  expect(call).toMatchObject({ status: 'APPROVED', code: null, explanation: null, claimed: true });
  expect(await typesOf(call.id)).toEqual(['ProposalSubmitted', 'ProposalDecided', 'CallClaimed']);
  expect((await send(agent, 'GET', `/calls/${call.id}`)).body).toMatchObject({ id: call.id, claimed: false });

  const report = { outcome: 'FAILED', detail: { error: 'no funds' }, result: 'a-result-to-look-for' };
  const reported = await post(`/${call.id}/outcome`, report);
  expect(reported).toMatchObject({ outcome: 'FAILED', claimed: false });
  const size = await admin.size();
  expect(await post(`/${call.id}/outcome`, report)).toEqual(reported);
  expect(await post(`/${call.id}/outcome`, { outcome: 'SUCCEEDED' })).toEqual(refused(409, 'CONFLICT'));
  expect(await admin.size()).toBe(size);

  expect((await admin.get('/evidence')).text).not.toContain('to-look-for');
  expect(await admin.ask('{ replay { matched divergedInputs } }')).toEqual({
    matched: 1,
    divergedInputs: 0,
  });
});

test('a denial is a 200, and is claimed only in shadow mode, outside a stop', async () => {
  const { admin, post } = await setUp();
  const steal = (claimId?: string) => post('', { tool: 'steal', claimId });
  const denied = await steal('a');
  expect(denied.reasons).toEqual([{ stage: 'GRANTS', rule: null, path: null, message: denied.explanation }]);
  expect(denied).toMatchObject({ status: 'DENIED', code: 'FORBIDDEN', claimed: false, claimRefusal: null });
  expect(await post(`/${denied.id}/claim`, { claimId: 'a' })).toMatchObject({
    status: 'DENIED',
    claimed: false,
  });
  await setMode(admin, 'payer', 'SHADOW');
  expect(await steal('a')).toMatchObject({ status: 'DENIED', shadow: true, claimed: true });
  expect(await post('', WIRE)).toMatchObject({ status: 'APPROVED', shadow: true, claimed: true });
  await admin.order('halt');
  expect(await steal('a')).toMatchObject({ code: 'HALTED', claimed: false });
});

test('only the claimId that holds the claim hears `claimed`', async () => {
  const { admin, agent, post } = await setUp();
  const racers = await Promise.all(['a', 'b', 'c', 'd'].map((claimId) => post('', { ...PAY, claimId })));
  expect(racers.filter(({ claimed }) => claimed)).toHaveLength(1);
  const [{ id }, claimId] = [racers[0], 'abcd'[racers.findIndex(({ claimed }) => claimed)]];
  const size = await admin.size();

  expect(await post('', { ...PAY, claimId })).toMatchObject({ id, claimed: true });
  expect(await post(`/${id}/claim`, { claimId })).toMatchObject({ claimed: true });
  expect(await post('', { ...PAY, claimId: undefined })).toMatchObject({ id, claimed: false });
  for (const other of [await post('', PAY), await post(`/${id}/claim`, { claimId: 'mine' })])
    expect(other).toMatchObject({ status: 'APPROVED', claimed: false, claimRefusal: refusal('CONFLICT') });
  expect(await post('', { ...PAY, claimId, args: { amount: 6 } })).toEqual(refused(409, 'CONFLICT'));

  const claimAs = (as?: string) =>
    agent.ask(`mutation ($as: ID) { claim(proposal: "${id}", claimId: $as) { claimed } }`, { as });
  expect(await agent.propose({ ...PAY, claimId }, 'claimed')).toEqual({ claimed: true });
  expect(await claimAs(claimId)).toEqual({ claimed: true });
  for (const asking of [() => agent.propose(PAY), () => claimAs('mine'), () => claimAs()])
    await expect(asking()).rejects.toMatchObject(refusal('CONFLICT', 'already been claimed'));
  expect(await admin.size()).toBe(size);
});

test('a claim that was made with no claimId is no claimId’s', async () => {
  const { agent, post } = await setUp();
  const { id } = await post('', { ...PAY, claimId: null });
  await agent.claim(id);
  expect(await post('', PAY)).toMatchObject({ id, claimed: false });
});

test.each<[string, (world: Awaited<ReturnType<typeof setUp>>, id: string) => unknown]>([
  ['an outcome', ({ post }, id) => post(`/${id}/outcome`, { outcome: 'UNKNOWN' })],
  ['5 minutes', () => (server.clock.offsetMs += 301_000)],
  ['a halt', ({ admin }) => admin.order('halt')],
  ['a halt that was lifted', ({ admin }) => admin.order('halt').then(() => admin.order('liftHalt'))],
  ['a suspension', ({ admin }) => admin.order('suspend', 'payer')],
  ['a revocation', ({ admin }) => admin.order('revoke', 'payer')],
  [
    'a DENY',
    ({ admin }) => admin.grant({ to: 'payer', effect: 'DENY', access: ['CALL'], resource: 'tool:*' }),
  ],
])('a retry is no permit after %s', async (_, change) => {
  const world = await setUp();
  const { id, claimed } = await world.post('', PAY);
  expect(claimed).toBe(true);
  await change(world, id);
  expect(await world.post('', PAY)).toMatchObject({ id, claimed: false, claimRefusal: expect.any(Object) });
  expect((await world.post(`/${id}/claim`, { claimId: 'mine' })).claimed).toBeFalsy();
  await expect(world.agent.propose(PAY)).rejects.toThrow();
});

test('a retry is refused while the clock is behind the ledger', async () => {
  const { post } = await setUp();
  await post('', PAY);
  server.clock.offsetMs -= 3_600_000;
  const retried = await post('', PAY).finally(() => (server.clock.offsetMs += 3_600_000));
  expect(retried).toEqual(refused(503, 'UNAVAILABLE', 'behind the ledger'));
});

test('an Idempotency-Key makes a retry too', async () => {
  const { post } = await setUp();
  const again = (claimId: string) => post('', { tool: 'pay', claimId }, { 'idempotency-key': 'k' });
  const first = await again('a');
  expect(await again('a')).toEqual(first);
  expect(await again('b')).toMatchObject({ id: first.id, claimed: false });
});

describe('a call that waits', () => {
  test('is claimed by a retry or a claim once it is approved, but not after a stop', async () => {
    const { admin, agent, post, approve } = await setUp();
    const [first, second, third] = await Promise.all(
      ['1', '2', '3'].map((requestId) => post('', { ...WIRE, requestId, waitMs: 1 })),
    );
    expect(first).toMatchObject({ status: 'PENDING', claimed: false, deadline: expect.any(String) });
    expect(await post(`/${first.id}/claim`, { claimId: 'a' })).toMatchObject({
      status: 'PENDING',
      claimed: false,
    });
    const waiting = send(agent, 'GET', `/calls/${first.id}?waitMs=20000`);
    for (const { id } of [first, second, third]) await approve(id);
    expect((await waiting).body).toMatchObject({ status: 'APPROVED', claimed: false });
    expect(await post('', { ...WIRE, requestId: '1' })).toMatchObject({ id: first.id, claimed: true });
    expect(await post(`/${second.id}/claim`, { claimId: 'a' })).toMatchObject({ claimed: true });
    await admin.order('halt');
    await admin.order('liftHalt');
    expect(await post(`/${third.id}/claim`, { claimId: 'a' })).toEqual(refused(403, 'FORBIDDEN', 'halted'));
    expect(await post('', { ...WIRE, requestId: '3' })).toMatchObject({ status: 'APPROVED', claimed: false });
  });

  test('is claimed before the answer if it is approved meanwhile, by one of those who wait', async () => {
    const { agent, post, approve, pendingId } = await setUp();
    const overHttp = post('', { ...WIRE, waitMs: 20_000 });
    const inGraphql = agent
      .ask('mutation ($input: ProposalInput!) { propose(input: $input, waitMs: 20000) { claimed } }', {
        input: { ...WIRE, claimId: 'other' },
      })
      .catch(({ code }) => ({ claimed: code !== 'CONFLICT' && code }));
    await approve(await pendingId());
    expect([(await overHttp).claimed, (await inGraphql).claimed].sort()).toEqual([false, true]);
  });

  test('is not claimed for a client that has gone', async () => {
    const { agent, post, approve, pendingId, typesOf } = await setUp();
    const leave = new AbortController();
    const asked = fetch(`${agent.url}/v1/calls`, {
      method: 'POST',
      headers: { authorization: `Bearer ${agent.key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ ...WIRE, waitMs: 20_000 }),
      signal: leave.signal,
    }).catch(() => undefined);
    const id = await pendingId();
    leave.abort();
    await asked.then(() => sleep(50));
    await approve(id);
    expect(await typesOf(id)).not.toContain('CallClaimed');
    expect(await post('', { ...WIRE, claimId: 'next' })).toMatchObject({ id, claimed: true });
  });

  test('can be withdrawn, again and again, by its proposer alone', async () => {
    const { admin, agent, post } = await setUp();
    const [{ id }, approved] = [await post('', WIRE), await post('', { tool: 'pay' })];
    const stranger = await admin.register('stranger');
    expect((await send(admin, 'DELETE', `/calls/${id}`)).status).toBe(403);
    const withdrawn = await send(agent, 'DELETE', `/calls/${id}`);
    expect(withdrawn).toMatchObject({ status: 200, body: { status: 'DENIED', code: 'WITHDRAWN' } });
    const asJson = { 'content-type': 'application/json' };
    expect(await send(agent, 'DELETE', `/calls/${id}`, undefined, asJson)).toEqual(withdrawn);
    expect((await send(agent, 'DELETE', `/calls/${approved.id}`)).status).toBe(409);
    for (const [method, path, body] of [
      ['GET', ''],
      ['DELETE', ''],
      ['POST', '/claim', { claimId: 'a' }],
      ['POST', '/outcome', { outcome: 'FAILED' }],
    ] as const)
      expect((await send(stranger, method, `/calls/${approved.id}${path}`, body)).status).toBe(404);
  });
});

test('a claimId is for a call that can run', async () => {
  const { admin, agent } = await setUp();
  const size = await admin.size();
  const patch = { tree: 'books', patch: [], claimId: 'a' };
  await expect(agent.propose(patch)).rejects.toMatchObject(refusal('BAD_INPUT', 'Only a tool call'));
  await expect(agent.propose({ ...PAY, claimId: '' })).rejects.toMatchObject(refusal('BAD_INPUT', 'claimId'));
  const drill =
    'mutation ($input: ProposalInput!) { drill(agent: "payer", input: $input, truth: BAD) { id } }';
  await expect(admin.ask(drill, { input: PAY })).rejects.toMatchObject(refusal('BAD_INPUT', 'claimId'));
  const forecast = 'query ($input: ProposalInput!) { wouldPass(agent: "payer", input: $input) { status } }';
  expect(await admin.ask(forecast, { input: PAY })).toEqual({ status: 'APPROVED' });
  expect(await admin.size()).toBe(size);

  const many =
    'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { claimed } error { code } } }';
  expect(await agent.ask(many, { inputs: [PAY, { ...PAY, claimId: 'b' }, patch, { tool: 'pay' }] })).toEqual([
    { proposal: { claimed: true }, error: null },
    { proposal: null, error: { code: 'CONFLICT' } },
    { proposal: null, error: { code: 'BAD_INPUT' } },
    { proposal: { claimed: false }, error: null },
  ]);
  const { id } = await agent.propose({ tree: 'books', patch: [] });
  expect((await send(agent, 'GET', `/calls/${id}`)).status).toBe(404);
});

test('unsafe numbers and secrets fare as in GraphQL', async () => {
  const { post } = await setUp();
  const unsafe = await post('', '{"tool":"pay","claimId":"a","args":{"amount":9007199254740993}}');
  expect(unsafe).toMatchObject({ code: 'MALFORMED', claimed: false, args: { amount: '9007199254740993' } });
  expect(await post('', { tool: 'pay', claimId: 'a', args: [] })).toMatchObject({ code: 'MALFORMED' });
  const secret = { ...PAY, args: { password: 'correct horse battery' } };
  for (const answer of [await post('', secret), await post('', secret)])
    expect(answer).toMatchObject({ claimed: true, args: { password: expect.stringMatching(/^secret-/) } });
});

test('a confirmation claims in the same request, and its retry is checked again', async () => {
  const { admin, post, approve, typesOf } = await setUp();
  await admin.setPolicy({ tiers: [...REVIEWED.tiers, { name: 'asked', match: ['tool:*'], confirm: true }] });
  const yes = { approve: true, claimId: 'mine' };
  const { id, awaits } = await post('', { ...PAY, waitMs: 60_000 });
  expect(awaits).toEqual(['CONFIRMATION']);
  for (let tries = 0; tries < 2; tries++)
    expect(await post(`/${id}/confirm`, yes)).toMatchObject({ status: 'APPROVED', claimed: true });
  expect(await post(`/${id}/confirm`, { ...yes, claimId: 'theirs' })).toMatchObject({ claimed: false });
  expect(await post(`/${id}/confirm`, { approve: false })).toEqual(refused(409, 'CONFLICT'));
  await post(`/${id}/outcome`, { outcome: 'SUCCEEDED' });
  expect(await post(`/${id}/confirm`, yes)).toMatchObject({ claimed: false });
  expect((await typesOf(id)).filter((type: string) => /Confirmed|Claimed/.test(type))).toEqual([
    'ProposalConfirmed',
    'CallClaimed',
  ]);

  const wire = await post('', { tool: 'wire' });
  expect(await post(`/${wire.id}/confirm`, yes)).toMatchObject({ awaits: ['REVIEW'], claimed: false });
  await approve(wire.id);
  expect(await post(`/${wire.id}/confirm`, yes)).toMatchObject({ claimed: true });

  const declined = await post('', { tool: 'pay' });
  expect(await post(`/${declined.id}/confirm`, { ...yes, approve: false })).toMatchObject({
    code: 'REVIEW',
    reasons: [{ stage: 'CONFIRMATION' }],
    claimed: false,
  });
});

test('messages are asked for, recorded once, and their session is ended once', async () => {
  const { admin, agent, post } = await setUp();
  const withholding = { tool: 'pay', session: 'a/../b', messagesWithheld: true };
  expect((await send(agent, 'GET', '/recording')).body).toEqual({ messages: false });
  expect(await post('', withholding)).toMatchObject({ status: 'APPROVED' });
  await admin.setPolicy({ record: { messages: true } });
  expect((await send(agent, 'GET', '/recording')).body).toEqual({ messages: true });
  expect(await post('', withholding)).toEqual(refused(409, 'CONFLICT', 'asks for messages'));

  const size = await admin.size();
  const say = (text: string) =>
    send(agent, 'POST', '/messages', { session: 'a/../b', role: 'USER', text }, { 'idempotency-key': 'k' });
  const end = () => send(agent, 'POST', '/sessions/end', { session: 'a/../b' });
  const [said, ended] = [await say('Hello'), await end()];
  expect([said.body, ended.body]).toMatchObject([
    { position: size },
    { position: size + 1, trigger: 'ENDED' },
  ]);
  expect([await say('Hello'), await end(), (await say('Goodbye')).status]).toEqual([said, ended, 409]);
  expect(await admin.size()).toBe(size + 2);
});

test('every refusal has its status, a code and a message', async () => {
  const { admin, agent } = await setUp();
  const [nobody, unknown] = [new Api(agent.url, null), new Api(agent.url, 'no-such-key')];
  const auditor = await admin.register('auditor', ['AUDITOR']);
  const size = await admin.size();
  const deep = `{"tool":"pay","args":{"a":${'['.repeat(70)}${']'.repeat(70)}}}`;
  const cases: [number, string, string, Parameters<typeof send>][] = [
    [400, 'BAD_INPUT', 'not valid JSON', [agent, 'POST', '/calls', '{"tool":']],
    [400, 'BAD_INPUT', 'not valid JSON', [agent, 'POST', '/calls', '{"tool":"a","tool":"b"}']],
    [400, 'BAD_INPUT', 'expected object', [agent, 'POST', '/calls', '[]']],
    [400, 'BAD_INPUT', 'body', [agent, 'POST', '/calls']],
    [400, 'BAD_INPUT', 'tool: is missing', [agent, 'POST', '/calls', {}]],
    [400, 'BAD_INPUT', 'claimID: unknown field', [agent, 'POST', '/calls', { tool: 'pay', claimID: 'a' }]],
    [400, 'BAD_INPUT', '__proto__', [agent, 'POST', '/calls', '{"tool":"pay","__proto__":{}}']],
    [400, 'BAD_INPUT', 'waitMs', [agent, 'POST', '/calls', { tool: 'pay', waitMs: -1 }]],
    [400, 'BAD_INPUT', 'waitMs', [agent, 'GET', '/calls/1?waitMs=soon']],
    [400, 'BAD_INPUT', 'claimId: is missing', [agent, 'POST', '/calls/1/claim', {}]],
    [400, 'BAD_INPUT', 'outcome', [agent, 'POST', '/calls/1/outcome', { outcome: 'DONE' }]],
    [400, 'BAD_INPUT', 'approve', [agent, 'POST', '/calls/1/confirm', { approve: 'yes' }]],
    [400, 'BAD_INPUT', 'role', [agent, 'POST', '/messages', { session: 's', role: 'TOOL', text: '' }]],
    [400, 'BAD_INPUT', 'session', [agent, 'POST', '/sessions/end', { session: '' }]],
    [401, 'UNAUTHENTICATED', 'not known', [unknown, 'GET', '/recording']],
    [403, 'FORBIDDEN', 'role', [auditor, 'POST', '/messages', { session: 's', role: 'USER', text: '' }]],
    [404, 'NOT_FOUND', 'no proposal', [agent, 'POST', '/calls/999999/confirm', { approve: true }]],
    [400, 'BAD_INPUT', 'URL', [agent, 'GET', '/calls/%zz']],
    [401, 'UNAUTHENTICATED', 'Bearer', [nobody, 'POST', '/calls', PAY]],
    [401, 'UNAUTHENTICATED', 'Bearer', [nobody, 'POST', '/calls', {}]],
    [401, 'UNAUTHENTICATED', 'not known', [unknown, 'GET', '/calls/1']],
    [401, 'UNAUTHENTICATED', 'not known', [unknown, 'POST', '/batch', { calls: [PAY] }]],
    [403, 'FORBIDDEN', 'role', [auditor, 'POST', '/calls', PAY]],
    [404, 'NOT_FOUND', 'no call', [agent, 'GET', '/calls/999999']],
    [404, 'NOT_FOUND', 'no call', [agent, 'GET', '/calls/abc']],
    [400, 'BAD_INPUT', 'too long', [agent, 'GET', `/calls/${'1'.repeat(200)}`]],
    [404, 'NOT_FOUND', 'no route', [agent, 'POST', '/call', PAY]],
    [405, 'BAD_INPUT', 'takes POST', [agent, 'PUT', '/calls', PAY]],
    [413, 'TOO_LARGE', 'limit', [agent, 'POST', '/calls', deep]],
    [413, 'TOO_LARGE', 'limit', [agent, 'POST', '/calls', { tool: 'pay', args: { a: 'x'.repeat(5e6) } }]],
    [413, 'TOO_LARGE', 'limit is 10', [agent, 'POST', '/batch', { calls: Array(11).fill(PAY) }]],
    [415, 'BAD_INPUT', 'application/json', [agent, 'POST', '/calls', PAY, { 'content-type': 'text/plain' }]],
  ];
  const answers = [];
  for (const [, , , request] of cases) answers.push(await send(...request));
  expect(answers).toEqual(cases.map(([status, code, message]) => ({ status, body: refusal(code, message) })));
  expect(await admin.size()).toBe(size);
});

test('in a batch each item fares as it would alone, and on a retry too', async () => {
  const { admin, agent, post } = await setUp();
  const { id } = await post('', PAY);
  const deep = JSON.parse(`${'['.repeat(70)}${']'.repeat(70)}`);
  const batch = {
    outcomes: [
      { id, outcome: 'SUCCEEDED' },
      { id: '999999', outcome: 'FAILED' },
    ],
    calls: [
      { tool: 'wire', claimId: 'a' },
      'nonsense',
      { tool: 'pay', args: { deep } },
      { tool: 'pay', waitMs: 5 },
      { tool: 'steal', claimId: 'b' },
      { tool: 'pay', claimId: 'c' },
    ],
  };
  const first = await send(agent, 'POST', '/batch', batch, { 'idempotency-key': 'k' });
  expect(first.body).toMatchObject({
    outcomes: [{ id, outcome: 'SUCCEEDED' }, { error: refusal('NOT_FOUND') }],
    calls: [
      { status: 'PENDING', claimed: false },
      { error: refusal('BAD_INPUT') },
      { error: refusal('TOO_LARGE') },
      { error: refusal('BAD_INPUT', 'waitMs') },
      { status: 'DENIED', claimed: false },
      { status: 'APPROVED', claimed: true },
    ],
  });
  const size = await admin.size();
  expect(await send(agent, 'POST', '/batch', batch, { 'idempotency-key': 'k' })).toEqual(first);
  expect(await admin.size()).toBe(size);
});

test('each item of a batch counts toward its key’s rate', async () => {
  const { agent } = await setUp(await serve('sqlite', { DOCKET_LIMIT_REQUESTS_PER_SECOND: '20' }));
  const { body } = await send(agent, 'POST', '/batch', { calls: Array(100).fill({ tool: 'pay' }) });
  expect(body.calls[0].status).toBe('APPROVED');
  expect(body.calls.filter(({ error }: any) => error?.code === 'RATE_LIMITED').length).toBeGreaterThan(50);
});
