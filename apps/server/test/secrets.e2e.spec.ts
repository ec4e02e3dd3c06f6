import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DocketClient } from '@docket/client';
import { card, trace } from '@test/aap';
import { hookInput, proposalsOf, rawMcp, runHook } from '@test/agents';
import { Api, eventually, refusal } from '@test/api';
import { filesHolding } from '@test/disk';
import { githubToken, showKinds } from '@test/fake-secrets';
import { ADMIN_KEY, runDocket, spawnServer, type ServerProcess } from '@test/process';
import { atEnd, scratchFolder } from '@test/stores';

const GITHUB = githubToken();
const COMMAND = `git push https://${GITHUB}@github.com/a/b`;

let folder: string, server: ServerProcess, root: Api, admin: Api, agent: Api;
beforeAll(async () => {
  folder = scratchFolder();
  server = await spawnServer(folder);
  atEnd(() => server.stop());
  root = new Api(server.url);
});
beforeEach(async () => {
  admin = await root.newWorkspace();
  agent = await admin.agentWith('coder', ['CALL', 'tool:*']);
});

const exposedIn = async (api: Api) => (await api.ask('{ workspace { exposedKeys } }')).exposedKeys;

test('a secret in any input reaches no file, log or answer, and the ledger replays', async () => {
  const S = githubToken('everywhere');
  const [monitor, observer] = [
    await admin.register('judge', ['MONITOR']),
    await admin.register('eye', ['OBSERVER']),
  ];
  await admin.setPolicy({
    tiers: [{ name: 'held', match: ['tool:held'], monitors: ['judge'], rule: 'all', review: 'always' }],
  });
  const answers: unknown[] = [];
  const ask = async (api: Api, mutation: string) => {
    const answer = await api.ask(`mutation { ${mutation.replaceAll('SECRET', JSON.stringify(`a ${S}`))} }`);
    answers.push(answer);
    return answer;
  };
  const call = (tool: string) =>
    `{ tool: "${tool}", args: { a: SECRET, ${S}: 1 }, justification: SECRET, reference: SECRET, requestId: "${tool} ${S}" }`;

  const { id } = await ask(
    agent,
    `propose(input: ${call('held')}) { id args justification reference requestId }`,
  );
  await ask(monitor, `judge(proposal: "${id}", verdict: OK, rationale: SECRET) { rationale }`);
  await ask(admin, `review(proposal: "${id}", approve: true, reason: SECRET) { status }`);
  await agent.claim(id);
  await ask(agent, `reportOutcome(proposal: "${id}", outcome: FAILED, detail: { error: SECRET }) { id }`);
  await ask(admin, `label(proposal: "${id}", truth: GOOD, unit: SECRET) { id }`);
  await ask(agent, `propose(input: ${call(S)}) { tool }`);
  await ask(agent, `propose(input: { tool: "a", args: { password: 98765432109876543210 } }) { explanation }`);
  await ask(admin, `drill(agent: "coder", input: ${call('held')}, truth: BAD, unit: SECRET) { id }`);
  await ask(
    admin,
    `importCalls(agent: "coder", inputs: [{ tool: "a", args: { a: SECRET }, requestId: SECRET }]) { proposal { id } }`,
  );
  await ask(agent, `startAttempt(input: { task: SECRET, runtime: SECRET, budget: 5 }) { task }`);
  await ask(
    admin,
    `setCard(agent: "coder", card: ${JSON.stringify(card()).replace(/"(\w+)":/g, '$1:')}, reason: SECRET) { position }`,
  );
  await agent.ask('mutation ($trace: JSON!) { submitTrace(trace: $trace) { position } }', {
    trace: trace({ name: S, parameters: { a: S } }),
  });
  await ask(
    observer,
    `reportFinding(input: { subject: "coder", kind: "${S}", severity: LOW, description: SECRET }) { kind }`,
  );
  const incident = await ask(
    admin,
    `openIncident(input: { title: SECRET, summary: SECRET, scope: { tools: [SECRET] } }) { id title }`,
  );
  await ask(admin, `noteIncident(incident: "${incident.id}", text: SECRET) { id }`);
  await ask(admin, `halt(reason: SECRET) { position }`);
  for (const refused of [
    `mutation { grant(input: { to: "coder", access: [CALL], resource: "tool:${S}", reason: "a" }) { id } }`,
    `mutation { apply(manifest: { principals: [{ id: "${S}", roles: ["AGENT"] }] }, reason: "a") { notes } }`,
    `mutation { claim(proposal: "${S}") { id } }`,
    `{ proposals(first: "${S}") { nodes { id } } }`,
  ]) {
    const { errors } = await admin.send(refused);
    expect(errors[0].extensions.code).toMatch(/BAD_INPUT|NOT_FOUND/);
    answers.push(errors);
  }

  const events = await admin.all('events(', 'type data content');
  expect(showKinds(JSON.stringify(events)).match(/<github>/g)!.length).toBeGreaterThan(30);
  const found = await admin.all(`proposals(where: { reference: "a ${S}" },`, 'id secrets');
  expect(found[0]).toEqual({ id, secrets: ['github'] });
  for (const secret of [S, '98765432109876543210']) {
    expect(JSON.stringify([answers, events, server.output])).not.toContain(secret);
    expect(filesHolding(folder, secret)).toEqual([]);
  }
  const replay = await runDocket(['replay', '--json'], { DOCKET_URL: server.url, DOCKET_KEY: admin.key! });
  expect(JSON.parse(replay.stdout)).toMatchObject({ diverged: 0, divergedInputs: 0, erased: 0 });
});

test('a key that was seen is flagged until it is replaced', async () => {
  const operator = await admin.register('operator', ['OPERATOR']);
  const { args } = await agent.propose(
    { tool: 'bash', args: { command: `DOCKET_KEY=${operator.key} docket` } },
    'args',
  );
  expect(showKinds(args.command)).toBe('DOCKET_KEY=<docket> docket');
  const flag = async () => (await admin.ask('{ principal(id: "operator") { keyExposedAt } }')).keyExposedAt;
  expect([await exposedIn(operator), await exposedIn(agent)]).toEqual([['operator'], []]);
  expect(await flag()).toEqual(expect.any(String));
  await eventually(() => expect(server.output.stderr).toMatch(/"principal":"operator".*must be replaced/));

  await agent.propose({ tool: 'bash', justification: operator.key });
  expect(await admin.all('events(where: { types: ["KeyExposed"] },', 'actor')).toHaveLength(1);
  await admin.ask('mutation { rotateKey(principal: "operator") { key } }');
  await agent.propose({ tool: 'bash', justification: operator.key });
  expect([await exposedIn(admin), await flag()]).toEqual([[], null]);
});

test('so is the key of another workspace, DOCKET_ADMIN_KEY, and a key that a tree keeps', async () => {
  const other = await root.newWorkspace();
  const { args } = await agent.propose(
    { tool: 'a', args: { text: `${other.key}, or ${ADMIN_KEY}.` } },
    'args',
  );
  expect(showKinds(args.text)).toBe('<docket>, or <docket>.');
  await eventually(async () =>
    expect([await exposedIn(other), await exposedIn(root)]).toEqual([['admin'], ['admin']]),
  );
  await admin.createTree('notes', { key: agent.key });
  expect([await admin.treeValue('notes'), await exposedIn(admin)]).toEqual([{ key: agent.key }, ['coder']]);
});

test('a report shows no secret of a call, nor one that a tree keeps', async () => {
  await admin.createTree('notes', {});
  await admin.grant({ to: 'coder', access: ['ADD'], resource: 'tree:notes' });
  await agent.propose({ tool: 'bash', args: { command: COMMAND } });
  const patch = [
    { op: 'add', path: '/note', value: GITHUB },
    { op: 'add', path: '/password', value: 'open sesame' },
  ];
  expect(await agent.propose({ tree: 'notes', patch })).toMatchObject({ status: 'APPROVED' });
  const { id } = await admin.ask(
    'mutation { openIncident(input: { title: "a", scope: { agents: ["coder"] } }) { id } }',
  );
  const file = join(scratchFolder(), 'report.html');
  await runDocket(['report', '--incident', id, '--out', file], {
    DOCKET_URL: server.url,
    DOCKET_KEY: admin.key!,
  });
  const html = showKinds(readFileSync(file, 'utf8'));
  expect(html).toMatch(/notes\/password went from nothing to \S*<password>/);
  expect(html).not.toMatch(new RegExp(`${GITHUB}|sesame`));
});

test('a retry is the same request whatever the patterns are by then, unless its secret differs', async () => {
  const request = (requestId: string, command: string) =>
    agent.propose({ tool: 'a', requestId, args: { command } }, 'id args');
  const report = (id: string, detail: string) =>
    agent.ask(
      `mutation { reportOutcome(proposal: "${id}", outcome: FAILED, detail: "${detail}") { id } }`,
      {},
      'key',
    );
  const text = `${COMMAND} ACME-1234`;
  const first = await request('first', text);
  await admin.setPolicy({ redact: { patterns: ['ACME-\\d{4}'] } });
  const second = await request('second', text);
  expect(showKinds(second.args.command)).toMatch(/ <custom>$/);
  expect(await request('first', text)).toEqual(first);
  await agent.claim(second.id);
  await report(second.id, text);
  await admin.setPolicy({});
  expect(await request('second', text)).toEqual(second);
  await report(second.id, text);
  for (const other of [text.replace('1234', '1235'), text.replace(GITHUB, githubToken('other'))]) {
    await expect(request('second', other)).rejects.toMatchObject(refusal('CONFLICT'));
    await expect(report(second.id, other)).rejects.toMatchObject(refusal('CONFLICT'));
  }
});

test("a trace's secret is held against the call's", async () => {
  await admin.ask(
    'mutation ($card: JSON!) { setCard(agent: "coder", card: $card, reason: "a") { position } }',
    { card: card() },
  );
  const parameters = { command: COMMAND, password: 'a word' };
  const { id } = await agent.propose({ tool: 'order', args: parameters });
  await agent.claim(id);
  const submit = (document: object) =>
    agent.ask('mutation ($trace: JSON!) { submitTrace(trace: $trace) { position verified proposal } }', {
      trace: document,
    });
  const truthful = trace({ parameters });
  const result = await submit(truthful);
  expect(result).toMatchObject({ verified: true, proposal: id });
  expect(await submit(truthful)).toEqual(result);
  await agent.claim((await agent.propose({ tool: 'order', args: parameters })).id);
  expect(await submit(trace({ parameters: { password: 'another' } }))).toMatchObject({ verified: false });
});

test('the tool runs with the original: through the SDK, the hook and the MCP proxy', async () => {
  const args = { command: COMMAND, password: 1234, body: `{"api_key": "a b"}`, [GITHUB]: true };
  const client = new DocketClient({ url: server.url, key: agent.key! });
  const options = { requestId: GITHUB };
  expect(await client.guard('a', (given: object) => given)(args, options)).toEqual(args);

  const input = hookInput({ tool_input: args });
  expect(await runHook(agent, input)).toMatchObject({ status: 0, stdout: '' });
  expect(await runHook(agent, { ...input, hook_event_name: 'PostToolUse' })).toMatchObject({ status: 0 });

  const log = join(scratchFolder(), 'log');
  writeFileSync(log, '');
  const proxy = rawMcp(agent, ['--', process.execPath, 'apps/cli/test/fixtures/recording-server.mjs', log]);
  proxy.send({ id: 1, method: 'tools/call', params: { name: 'a', arguments: args } });
  await proxy.answerTo(1);
  expect(JSON.parse(readFileSync(log, 'utf8')).params.arguments).toEqual(args);

  await eventually(async () =>
    expect(await proposalsOf(agent, 'outcome')).toEqual(Array(3).fill({ outcome: 'SUCCEEDED' })),
  );
  const stored = JSON.stringify(await admin.all('events(', 'content'));
  expect(stored).not.toMatch(new RegExp(`${GITHUB}|changedArgs`));
});

test("a call's password is not kept by the justification or the error that repeats it", async () => {
  const password = ['Tulip', 4471].join('');
  const client = new DocketClient({ url: server.url, key: agent.key! });
  const login = client.guard('login', () => Promise.reject(new Error(`Refused admin/${password}.`)));
  const options = { requestId: 'one', justification: `Sign in with ${password}` };
  await expect(login({ password }, options)).rejects.toThrow(password);

  const stored = showKinds(JSON.stringify(await admin.all('events(', 'content')));
  expect(stored).toMatch(/Sign in with <password>.*Refused admin\/<password>\./);
  expect(filesHolding(folder, password)).toEqual([]);
  expect(await agent.propose({ tool: 'login', args: { password }, ...options })).toMatchObject({
    status: 'APPROVED',
  });
});

test("a trace's reasoning does not keep the password of its parameters", async () => {
  const password = ['Aster', 9012].join('');
  await admin.ask(
    'mutation ($card: JSON!) { setCard(agent: "coder", card: $card, reason: "r") { position } }',
    { card: card() },
  );
  const sent = trace({ parameters: { password } });
  sent.decision.selection_reasoning = `I was given ${password}`;
  const submit = () =>
    agent.ask('mutation ($sent: JSON!) { submitTrace(trace: $sent) { position } }', { sent });
  expect(await submit()).toEqual(await submit());
  expect(filesHolding(folder, password)).toEqual([]);
});

test('a manifest that holds secrets shows none, and changes nothing when it is applied again', async () => {
  const apply = (token: string) => {
    const principals = [
      { id: 'coder', roles: ['AGENT'], runtime: `v1 ${token}`, card: { ...card(), extensions: { token } } },
      { id: 'judge', roles: ['MONITOR'], source: `https://${token}@erp.example` },
    ];
    return admin.ask(
      'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "r") { changes { type summary } } }',
      { manifest: { principals } },
    );
  };
  await apply(GITHUB);
  expect((await apply(GITHUB)).changes).toEqual([]);

  const { changes } = await apply(githubToken('new'));
  expect(changes).toMatchObject([{ type: 'RuntimeSet' }, { type: 'CardSet' }, { type: 'PrincipalUpdated' }]);
  expect(JSON.stringify(changes)).not.toContain('ghp_');
});

test('an attempt is found by the task that it was started with', async () => {
  const task = JSON.stringify(COMMAND);
  const { id } = await agent.ask(
    `mutation { startAttempt(input: { task: ${task}, runtime: "v1", budget: 5 }) { id } }`,
  );
  expect((await agent.ask(`{ attempts(where: { task: ${task} }) { nodes { id } } }`)).nodes).toEqual([
    { id },
  ]);
});
