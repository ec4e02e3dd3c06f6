// Each HTTP side of the proxy, request by request.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { proposalsOf, rawMcp } from '@test/agents';
import { eventually, type Api } from '@test/api';
import { relay } from '@test/relay';
import { serve } from '@test/server';
import { scratchFolder } from '@test/stores';
import { listen, serveProxy } from './mcp-over-http';

let server: Api, admin: Api, agent: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));

const newAgent = () => admin.agentWith(`a${crypto.randomUUID()}`, ['CALL', 'tool:safe']);
const call = (id: unknown, args: object = {}) => ({
  id,
  method: 'tools/call',
  params: { name: 'safe', arguments: args },
});
const HANDSHAKE = { id: 0, method: 'initialize', params: {} };

describe('before a server that speaks HTTP', () => {
  beforeEach(async () => {
    admin = await server.newWorkspace();
    agent = await newAgent();
  });

  test('bytes pass as they are, nothing is sent twice, and each failure is recorded for what it is', async () => {
    const bodies: string[] = [];
    const events = { 'content-type': 'text/event-stream' };
    const upstream = await listen(async (request, response) => {
      if (request.method === 'GET')
        return void response
          .writeHead(200, events)
          .end(`data: {"id":${request.headers['last-event-id']},"result":{}}\n\n`);
      bodies.push(await text(request));
      const { id, params } = JSON.parse(bodies.at(-1)!);
      const { how } = params.arguments;
      response.setHeader('connection', 'close');
      if (typeof how === 'number') response.writeHead(how, { location: '/elsewhere' }).end();
      else if (how === 'cut') response.destroy();
      else if (how === 'silent') response.writeHead(200, events).end(': nothing\n\n');
      else if (how === 'resumed') response.writeHead(200, events).end(`id: ${id}\nretry: 1\ndata:\n\n`);
      else response.end(`{"id":${id},\r\n"result":{"n":12345678901234567890}}`);
    });
    const { send, answerTo, child, ended } = rawMcp(agent, ['--upstream', upstream.url]);
    const exact = '{"id":0, "method":"tools/call","params":{"name":"safe","arguments":{"n":1.0}}}';
    send(exact);
    await answerTo(0);
    const ways = ['resumed', 401, 307, 500, 'cut', 'silent', 'down'];
    const answers = [];
    for (const [index, how] of ways.entries()) {
      if (how === 'down') upstream.close();
      send(call(index + 1, { how }));
      answers.push((await answerTo(index + 1)).error?.message.replace(/.*\. /, ''));
    }
    child.stdin.end();
    expect(await ended).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('{"n":12345678901234567890}'),
    });
    expect([bodies[0], bodies.length]).toEqual([exact, ways.length]);
    const [no, perhaps] = ['It was not carried out.', 'It may or may not have been carried out.'];
    expect(answers).toEqual([undefined, no, no, perhaps, perhaps, perhaps, no]);
    expect((await proposalsOf(agent)).map(({ outcome }) => outcome).join(' ')).toBe(
      'SUCCEEDED SUCCEEDED FAILED FAILED UNKNOWN UNKNOWN UNKNOWN FAILED',
    );
  });

  test("with Docket away nothing passes, an outcome is kept for it, and the end of the server's session ends ours", async () => {
    let isAway = false;
    const docket = await relay(server.url, ({ forward, response }) =>
      isAway ? void response.destroy() : forward(),
    );
    const seen: unknown[] = [];
    const upstream = await listen(async (request, response) => {
      const { id, method } = JSON.parse(await text(request));
      seen.push([id, request.headers['mcp-session-id'], request.headers['mcp-protocol-version']]);
      isAway = method === 'tools/call' && id === 1;
      response.writeHead(id === 4 ? 404 : 200, { 'mcp-session-id': 's' });
      response.end(JSON.stringify({ id, result: { protocolVersion: '2025-06-18' } }));
    });
    const { send, answerTo, ended } = rawMcp(agent.at(docket.url), ['--upstream', upstream.url]);
    [HANDSHAKE, call(1)].forEach(send);
    await answerTo(1);
    [call(2), { id: 3, method: 'prompts/get' }].forEach(send);
    expect([await answerTo(2), await answerTo(3)]).toMatchObject([
      { result: { isError: true } },
      { error: { message: expect.stringContaining('UNAVAILABLE') } },
    ]);
    isAway = false;
    send(call(4));
    expect((await ended).status).toBe(1);
    expect(seen).toEqual([[0, undefined, undefined], ...[1, 4].map((id) => [id, 's', '2025-06-18'])]);
    expect(await proposalsOf(agent, 'outcome')).toEqual([{ outcome: 'SUCCEEDED' }, { outcome: 'FAILED' }]);
  });
});

describe('served over HTTP', () => {
  let url: string, log: string;

  async function start(...flags: string[]) {
    writeFileSync((log = join(scratchFolder(), 'log')), '');
    // It answers every request with its process id, but for a call that says "hang".
    const script = String.raw`while read -r line; do printf '%s\n' "$line" >> "$0"; case $line in *hang*) ;;
      *'"id":'*) id=${'$'}{line#*'"id":'}; echo "{\"id\":${'$'}{id%%,*},\"result\":{\"pid\":$$}}";; esac; done`;
    const proxy = await serveProxy(admin, [...flags, '--', 'sh', '-c', script, log]);
    url = proxy.url;
    return proxy;
  }
  beforeAll(async () => {
    admin = await server.newWorkspace();
    await start('--max-sessions', '8', '--allow-host', 'mcp.example.com');
  });
  beforeEach(async () => (agent = await newAgent()));

  async function open({ key }: Api, body?: object | string, headers: object = {}, method = 'POST') {
    const usual = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const sent = request(url, { method, agent: false, headers: { ...usual, ...headers } });
    sent.on('error', () => undefined).end(typeof body === 'object' ? JSON.stringify(body) : body);
    return (await once(sent, 'response'))[0];
  }
  async function send(...given: Parameters<typeof open>) {
    const response = await open(...given);
    const body = await text(response);
    return { status: response.statusCode, headers: response.headers, body };
  }
  async function begin(caller = agent) {
    const { headers, body } = await send(caller, HANDSHAKE);
    return {
      session: { 'mcp-session-id': headers['mcp-session-id'] },
      pid: Number(/"pid":(\d+)/.exec(body)![1]),
    };
  }
  const expectEnded = (pid: number) => eventually(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'));

  test('only an agent of its workspace gets in, and no web page', async () => {
    const stranger = await (await server.newWorkspace()).agentWith('coder', ['CALL', 'tool:*']);
    const revoked = await newAgent();
    await admin.order('revoke', (await revoked.ask('{ me { id } }')).id);
    const tries: [Api, object?][] = [
      [agent, { authorization: '' }],
      [agent.withKey('wrong')],
      [stranger],
      [revoked],
      [await admin.register('auditor', ['AUDITOR'])],
      [agent, { host: 'evil.example' }],
      [agent, { origin: 'http://evil.example' }],
      [agent, { origin: 'http://127.0.0.1:1' }],
      [agent, { origin: 'null' }],
    ];
    const statuses = [];
    for (const [caller, headers] of tries) statuses.push((await send(caller, HANDSHAKE, headers)).status);
    expect([statuses, readFileSync(log, 'utf8')]).toEqual([
      [401, 401, 403, 403, 403, 403, 403, 403, 403],
      '',
    ]);
    const { status, headers } = await send(agent, HANDSHAKE, { host: 'MCP.example.com:8' });
    expect(status).toBe(200);
    await send(agent, undefined, { 'mcp-session-id': headers['mcp-session-id'] }, 'DELETE');
  });

  test('a session is for the key that began it, and its server and its open call end with it', async () => {
    const { session, pid } = await begin();
    const other = await newAgent();
    for (const method of ['POST', 'GET', 'DELETE'])
      expect((await send(other, method === 'POST' ? call(1) : undefined, session, method)).status).toBe(404);
    const hanging = await open(agent, call(1, { hang: true }), session);
    await eventually(() => expect(readFileSync(log, 'utf8')).toContain('hang'));
    expect((await send(agent, { id: 1, method: 'ping' }, session)).status).toBe(400);
    expect((await send(agent, undefined, session, 'DELETE')).status).toBe(200);
    expect(await text(hanging)).toContain('may or may not');
    await expectEnded(pid);
    expect((await send(agent, call(2), session)).status).toBe(404);
    expect(await proposalsOf(agent, 'outcome')).toEqual([{ outcome: 'UNKNOWN' }]);
    await eventually(async () => expect(await agent.all('sessions(', 'open')).toEqual([{ open: false }]));
  });

  test('a body holds one message, read as strictly as a line', async () => {
    const { session } = await begin();
    writeFileSync(log, '');
    const evil = '{"id":9,"method":"tools/call","params":{"name":"evil"}}';
    const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
    const mirrored = {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': 'other',
    };
    const tries: [object | string, object][] = [
      [`[${evil}]`, session],
      ['{"id":1,"method":"tools/call","params":{"name":"evil","name":"safe"}}', session],
      ['', session],
      [call(1), {}],
      [{ ...call(1), params: { name: 'safe', _meta } }, mirrored],
      [call(1), { ...session, 'content-type': 'text/plain' }],
      [call(1), { ...session, accept: 'text/html' }],
      ['', { ...session, 'content-length': 9_000_000 }],
      [`{"method":"notifications/note","params":\n${evil}\n}`, session],
    ];
    const statuses = [];
    for (const [body, headers] of tries) statuses.push((await send(agent, body, headers)).status);
    expect(statuses).toEqual([400, 400, 400, 400, 400, 415, 406, 413, 202]);
    await eventually(() =>
      expect(readFileSync(log, 'utf8')).toBe(`{"method":"notifications/note","params":${evil}}\n`),
    );
    await send(agent, undefined, session, 'DELETE');
  });

  test('a key has its share of the sessions, and one whose client has gone makes way', async () => {
    const [first, second] = [await begin(), await begin()];
    const streams = [
      await open(agent, undefined, first.session, 'GET'),
      await open(agent, undefined, second.session, 'GET'),
    ];
    expect((await send(agent, HANDSHAKE)).status).toBe(429);
    await begin(await newAgent());
    streams[1].destroy();
    await eventually(() => begin());
    await expectEnded(second.pid);
    expect((await send(agent, call(1), first.session)).body).toContain(`"pid":${first.pid}`);
    streams[0].destroy();
  });

  test('a session ends when it is idle, or its key is disabled, and the proxy on a signal', async () => {
    const { child, ended } = await start('--idle', '1');
    await expectEnded((await begin()).pid);
    const hanging = { ...HANDSHAKE, params: { hang: true } };
    const [disabled, last] = [await open(agent, hanging), await open(await newAgent(), hanging)];
    await admin.ask(
      `mutation { disableKey(principal: "${(await agent.ask('{ me { id } }')).id}", reason: "test") { id } }`,
    );
    expect(await text(disabled)).toContain('did not accept the key');
    child.kill('SIGTERM');
    expect([await text(last), (await ended).status]).toEqual([expect.stringContaining('SIGTERM'), 0]);
  });
});
