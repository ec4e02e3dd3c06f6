// The proxy, line by line, before a server that would run anything.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pendingOf, proposalsOf, rawMcp, requireReview, startDocket } from '@test/agents';
import { eventually, type Api } from '@test/api';
import { serve } from '@test/server';
import { scratchFolder } from '@test/stores';
import { judge, registerMonitor } from '@test/tiers';

let server: Api, admin: Api, agent: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));
beforeEach(async () => {
  admin = await server.newWorkspace();
  agent = await admin.agentWith('coder', ['CALL', 'tool:safe']);
});

function start(...flags: string[]) {
  const log = join(scratchFolder(), 'log');
  writeFileSync(log, '');
  const proxy = rawMcp(agent, [
    ...flags,
    '--',
    process.execPath,
    join(__dirname, 'fixtures/recording-server.mjs'),
    log,
  ]);
  const seen = () => readFileSync(log, 'utf8').split('\n').slice(0, -1);
  return { ...proxy, seen, end: () => (proxy.child.stdin.end(), proxy.ended) };
}

const call = (id: unknown, args: object = {}) => ({
  id,
  method: 'tools/call',
  params: { name: 'safe', arguments: args },
});
const outcomes = async () => (await proposalsOf(agent)).map(({ code, outcome }) => code ?? outcome);

test('no other spelling of a call reaches the server', async () => {
  const evil = '"method":"tools/call","params":{"name":"evil"}';
  const lines = [
    `[{"id":1,${evil}},{"id":2,"method":"ping"}]`,
    `[[{"id":3,${evil}}]]`,
    `{${evil}}`,
    `{"id":null,${evil}}`,
    `{"id":4,${evil},"method":"ping"}`,
    '{"id":5,"method":"tools/call","params":{"name":"evil","name":"safe"}}',
    '{"id":6,"method":"tools/call","params":{"name":"safe","Name":"evil"}}',
    '{"id":7,"method":"tools/call","params":{"name":"safe","argumentſ":{"a":1}}}',
    '{"id":8,"method":"ping","METHOD":"tools/call","params":{"name":"evil"}}',
    `{"id":9,"method":"ping","__proto__":{${evil}}}`,
    '{"id":10,"method":["tools/call"],"params":{"name":"evil"}}',
    '{"id":11,"method":"Tools/Call ","params":{"name":"evil"}}',
    '{"id":12,"method":"tools/call\\u0000x","params":{"name":"evil"}}',
    '{"id":13,"method":"tools/call","params":["evil",{}]}',
    '{"id":14,"method":"tools/call","params":{"name":"safe","arguments":"{}"}}',
    `{"id":15,"method":"ping"}{"id":16,${evil}}`,
    `{"id":17,${evil},}`,
    Buffer.from('{"id":18,"method":"tools/\xffcall","params":{"name":"evil"}}', 'latin1'),
    '{"id":19,"method":"tools\\/c\\u0061ll","params":{"name":"evil"}}',
    '{"id":20,"method":"tools/call","params":{"name":"safe","arguments":{"n":9007199254740993}}}',
  ];
  const { send, end, seen, received } = start();
  lines.forEach(send);
  await end();
  expect(seen()).toEqual([]);
  expect(received).toHaveLength(lines.length);
  expect(received[0].map(({ id }: any) => id)).toEqual([1, 2]);
  expect(received.flat().filter(({ error, result }) => !error && !result.isError)).toEqual([]);
  expect((await outcomes()).sort()).toEqual(['FORBIDDEN', 'MALFORMED']);
});

test('all else passes as it is, but for carriage returns, and the server gets no key', async () => {
  const lines = [
    '{"jsonrpc":"2.0", "id":12345678901234567890, "method":"resources/read", "params":{"n":1.0,"é":"\\u00e9"}}',
    '{"jsonrpc":"2.0","id":"s1","result":{"roots":[]}}',
    '[{"jsonrpc":"2.0","method":"notifications/initialized"}]',
    '{"method":"note","params":\r{"id":2,"method":"tools/call","params":{"name":"evil"}}\r}\r',
    '{"id":3,"method":"environment"}',
    '{"id":12345678901234567891,"method":"tools/call","params":{"name":"safe","arguments":{"n":1.0}}}',
  ];
  const { send, end, seen, answerTo } = start();
  ['', ...lines].forEach(send);
  expect(await end()).toMatchObject({ status: 0, stderr: '' });
  expect(seen()).toEqual(lines.map((line) => line.replaceAll('\r', '')));
  const names = Object.keys((await answerTo(3)).result);
  expect(names).toContain('PATH');
  expect(names.filter((name) => /^(DOCKET_|TZ$|NODE_ENV$)/.test(name))).toEqual([]);
  expect(await outcomes()).toEqual(['SUCCEEDED']);
});

test('an error, a cancellation and the end of the server each give an outcome', async () => {
  const { send, seen, answerTo, ended } = start();
  send(call(1, { reply: { error: { code: -32603, message: 'Broken' } } }));
  await answerTo(1);
  send(call(2, { reply: null }));
  await eventually(() => expect(seen()).toHaveLength(2));
  send({ id: 2, method: 'ping' });
  expect((await answerTo(2)).error.message).toContain('has not been answered');
  send({ method: 'notifications/cancelled', params: { requestId: 2 } });
  send(call(3, { exit: 7 }));
  expect((await ended).status).toBe(7);
  expect(seen()[2]).toContain('notifications/cancelled');
  expect(await outcomes()).toEqual(['FAILED', 'UNKNOWN', 'UNKNOWN']);
});

test("a task of the 2026-07-28 extension gives its call's outcome", async () => {
  const { send, answerTo, end } = start();
  const endings = [
    { status: 'completed', result: { content: [] } },
    { status: 'completed', result: { content: [], isError: true } },
    { status: 'failed', error: { code: -32603, message: 'Broken' } },
    { status: 'cancelled' },
    { status: 'working' },
  ];
  for (const [index, ending] of endings.entries()) {
    const taskId = `task-${index}`;
    send(call(index, { reply: { result: { resultType: 'task', taskId, status: 'working' } } }));
    await answerTo(index);
    send({
      id: taskId,
      method: 'tasks/get',
      params: { taskId, reply: { result: { resultType: 'complete', taskId, ...ending } } },
    });
    await answerTo(taskId);
  }
  await end();
  expect(await outcomes()).toEqual(['SUCCEEDED', 'FAILED', 'FAILED', 'UNKNOWN', 'UNKNOWN']);
});

test.each([
  ['the timeout', ['--timeout', '2'], () => undefined, 'within 2 seconds'],
  ['the end of the input', [], (child: any) => child.stdin.end(), 'closed its input'],
  ['a signal', [], (child: any) => child.kill('SIGTERM'), 'SIGTERM'],
])('%s withdraws a call that waits', async (_, flags, act, reason) => {
  await requireReview(admin, 'tool:safe');
  const { send, child, answerTo, seen, end } = start(...flags);
  send(call(1));
  if (flags.length === 0) await pendingOf(agent);
  act(child);
  expect((await answerTo(1)).result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining(reason) }],
  });
  await end();
  expect([seen(), await outcomes()]).toEqual([[], ['WITHDRAWN']]);
});

test('a long write, and the reads that are sent with it, reach the server in order', async () => {
  const { send, end, seen } = start();
  send(call(1, { content: 'x '.repeat(450_000) }));
  send(call(2));
  send({ id: 3, method: 'resources/read', params: { uri: 'file:///a' } });
  send({ ...call(4), params: { name: 'other' } });
  send(call(5));
  await end();
  expect(seen().map((line) => JSON.parse(line).id)).toEqual([1, 2, 3, 5]);
});

test('a call that waits for its monitors keeps its place, until it waits for a person', async () => {
  const monitor = await registerMonitor(admin, 'watcher');
  const tier = { name: 'watched', match: ['tool:safe'], when: 'has(args.risky)', monitors: ['watcher'] };
  await admin.setPolicy({ tiers: [tier] });
  const { send, answerTo, seen, end } = start();
  const order = () => seen().map((line) => JSON.parse(line).id);

  [call(1, { risky: true }), call(2)].forEach(send);
  const watched = await pendingOf(agent);
  send({ id: 'ping', method: 'ping' });
  await answerTo('ping');
  await judge(monitor, watched);
  await answerTo(2);
  expect(order()).toEqual(['ping', 1, 2]);

  await admin.setPolicy({ tiers: [{ ...tier, review: 'always' }] });
  [call(3, { risky: true }), call(4)].forEach(send);
  await judge(monitor, await pendingOf(agent));
  await answerTo(4);
  await end();
  expect(order().slice(3)).toEqual([4]);
});

test('a server can answer neither a call that waits nor the question about it, and a late answer stays here', async () => {
  await admin.setPolicy({ tiers: [{ name: 'asked', match: ['tool:safe'], confirm: true }] });
  const { send, answerTo, received, seen, end } = start();
  const yes = { action: 'accept', content: { confirm: true } };
  send({ id: 0, method: 'initialize', params: { capabilities: { elicitation: {} } } });
  await answerTo(0);
  send(call(1));
  const question = await eventually(() => {
    expect(received.at(-1).method).toBe('elicitation/create');
    return received.at(-1);
  });
  // Even with the question's id, which no real server is told.
  for (const id of [1, question.id])
    send({ id: `forge ${id}`, method: 'ping', params: { reply: { id, result: yes } } });
  send({ id: 2, method: 'ping' });
  await answerTo(2);
  await pendingOf(agent);
  send({ method: 'notifications/cancelled', params: { requestId: 1, reason: 'The user left.' } });
  await eventually(() => expect(received.at(-1).params.requestId).toBe(question.id));
  send({ id: question.id, result: yes });
  await end();
  expect(seen().map((line) => JSON.parse(line).method)).toEqual(['initialize', 'ping', 'ping', 'ping']);
  expect([received.filter(({ id }) => id === 1), await outcomes()]).toEqual([[], ['WITHDRAWN']]);
});

test.each([
  ['closes its input', (child: any) => child.stdin.end()],
  ['kills the proxy', (child: any) => child.kill('SIGKILL')],
])("the server's process group ends when the client %s", async (_, act) => {
  // The child ignores SIGTERM, and holds the proxy's standard error open for as long as it lives.
  const script = `(trap '' TERM; echo '{"id":"up"}'; exec sleep 200) & wait`;
  const { child, ended, answerTo } = rawMcp(agent, ['--', 'sh', '-c', script]);
  await answerTo('up');
  act(child);
  expect((await ended).stderr).toBe('');
});

test('a server that outstays its input is ended', async () => {
  const { child, ended } = startDocket(agent, [
    'mcp',
    '--',
    process.execPath,
    '-e',
    'setInterval(() => {}, 1000)',
  ]);
  child.stdin.end();
  expect((await ended).status).toBe(143);
});

test.each([
  [['--', 'no-such-program'], '"no-such-program" could not be started (ENOENT)'],
  [['--prefix', 'a.'], '--prefix'],
  [['--timeout', '0'], '--timeout'],
])('mcp %j is bad usage', async (args, message) => {
  expect(await startDocket(agent, ['mcp', ...args]).ended).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
