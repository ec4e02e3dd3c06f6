import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { readSettings } from '@docket/server';
import { Api, refusal } from '@test/api';
import { spawnServer } from '@test/process';
import { serve } from '@test/server';
import { atEnd, scratchFolder } from '@test/stores';
import { getIntrospectionQuery } from 'graphql';

const MIB = 1024 * 1024;
const nested = (depth: number): any => (depth === 0 ? 0 : [nested(depth - 1)]);
const times = (count: number, part: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => part(n)).join(' ');

let admin: Api;
let agent: Api;
const patch = (tree: string, operations: object[]) =>
  agent.propose({ tree, patch: operations }).then(({ status }) => expect(status).toBe('APPROVED'));

beforeAll(async () => {
  // A refusal that came only after the memory was spent would end this process.
  const wrapper = [process.execPath, '--max-old-space-size=288'];
  const server = await spawnServer(scratchFolder(), {}, { wrapper });
  atEnd(() => server.stop('SIGKILL'));
  admin = new Api(server.url);
  await admin.createTree('t', { n: 0 });
  agent = await admin.agentWith('agent', ['READ ADD REPLACE', 'tree:*'], ['CALL', 'tool:*']);
});

describe('at a limit the work succeeds, and just past it the refusal names it', () => {
  const paddedRequest = async (bytes: number) => {
    const { errors } = await agent.post('{"query":"{ me { id } }"}'.padEnd(bytes));
    if (errors) throw { code: errors[0].extensions.code, message: errors[0].message };
  };
  const policyOf = (bytes: number) => {
    const withText = (description: string) => ({ trees: { t: { schemas: { '/x': { description } } } } });
    return withText('x'.repeat(bytes - JSON.stringify(withText('')).length));
  };
  const treeOf = async (bytes: number) => {
    const name = `big${bytes}`;
    await admin.createTree(name, ['x'.repeat(3 * MIB)]);
    await patch(name, Array(4).fill({ op: 'copy', from: '/0', path: '/-' }));
    await patch(name, [{ op: 'add', path: '/-', value: 'x'.repeat(bytes - 15 * MIB - 19) }]);
  };
  const tierOf = (count: number) => {
    const monitors = Array.from({ length: count }, (_, n) => `m${n}`);
    const ruleMonitors = monitors.map((id) => ({ id, expr: 'true' }));
    return { ruleMonitors, tiers: [{ name: 'many', match: ['tool:judged'], monitors }] };
  };

  // Five more are around them.
  const emptyObjectsIn = (count: number) =>
    agent.propose({ tool: 'x', args: { a: Array(count - 5).fill({}) } });

  test.each<[string, number, (size: number) => Promise<unknown>]>([
    ['request', 4 * MIB, paddedRequest],
    ['arrays and objects in a request', 524_288, emptyObjectsIn],
    ['patch', 1000, (size) => patch('t', Array(size).fill({ op: 'test', path: '/n', value: 0 }))],
    ['depth of a tree', 64, (size) => admin.createTree(`deep${size}`, nested(size))],
    [
      'depth through a patch',
      64,
      (size) => patch('t', [{ op: 'add', path: '/deep', value: nested(size - 1) }]),
    ],
    ['depth of arguments', 64, (size) => agent.propose({ tool: 'x', args: { a: nested(size - 1) } })],
    ['tree', 16 * MIB, treeOf],
    ['policy', 256 * 1024, (size) => admin.setPolicy(policyOf(size))],
    ['monitors in a tier', 64, (size) => admin.setPolicy(tierOf(size))],
    ['page', 500, (size) => admin.ask(`{ principals(first: ${size}) { nodes { id } } }`)],
    [
      'batch',
      1000,
      (size) =>
        agent.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
          inputs: Array(size).fill({ tool: 'x' }),
        }),
    ],
    ['aliases', 100, (size) => admin.ask(`{ ${times(size, (n) => `a${n}: __typename`)} }`)],
    [
      'fields',
      1000,
      (size) =>
        admin.ask(
          `{ ${times(100, (n) => `a${n}: me { ${'id '.repeat(9)} }`)} ${'__typename '.repeat(size - 1000)} }`,
        ),
    ],
    ['query text', 256 * 1024, (size) => admin.ask('{ me { id } }'.padEnd(size))],
  ])('%s: %d', async (_, limit, work) => {
    await work(limit);
    await expect(work(limit + 1)).rejects.toMatchObject(refusal('TOO_LARGE', String(limit)));
  });

  test('arrays and objects in a tree: 1048576', async () => {
    const name = 'empty';
    await admin.createTree(name, [Array(250_000 - 1).fill({})]);
    await patch(name, Array(3).fill({ op: 'copy', from: '/0', path: '/-' }));
    await patch(name, [{ op: 'add', path: '/-', value: Array(48_574).fill([]) }]);
    await expect(patch(name, [{ op: 'add', path: '/-', value: {} }])).rejects.toMatchObject(
      refusal('TOO_LARGE', 'allows 1048576'),
    );
  });

  test('pending proposals: 1000', async () => {
    await admin.setPolicy({ tiers: [{ name: 'slow', match: ['tool:slow'], review: 'always' }] });
    const query =
      'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status } } }';
    expect(await agent.ask(query, { inputs: Array(1000).fill({ tool: 'slow' }) })).toEqual(
      Array(1000).fill({ proposal: { status: 'PENDING' } }),
    );
    await expect(agent.propose({ tool: 'slow' })).rejects.toMatchObject(refusal('RATE_LIMITED', '1000'));
  });
});

test('of many large requests at once, those that do not fit are refused, and the memory comes free', async () => {
  const send = () => agent.propose({ tool: 'x', args: { a: 'x'.repeat(4 * MIB - 1000) } });
  const outcomes = await Promise.all(
    Array.from({ length: 40 }, () =>
      send().then(
        ({ status }) => status,
        ({ code }) => code,
      ),
    ),
  );
  expect(new Set(outcomes)).toEqual(new Set(['APPROVED', 'RATE_LIMITED']));
  expect((await send()).status).toBe('APPROVED');
});

test('large proposals are paged and exported within the heap, to a reader that stalls', async () => {
  // Loaded together, they would not fit.
  for (let count = 0; count < 6; count++)
    await agent.propose({ tool: 'heavy', args: { a: Array(400_000).fill({}) } });
  expect(await admin.all('proposals(where: { resource: "tool:heavy" },', 'id')).toHaveLength(6);
  const headers = { authorization: `Bearer ${admin.key}` };
  for (const [name, lines] of [
    ['proposals.csv', 7],
    ['proposals.jsonl', 6],
  ] as const) {
    const [stalled] = await once(
      request(`${admin.url}/exports/${name}?resource=tool:heavy`, { headers }).end(),
      'response',
    );
    expect((await agent.propose({ tool: 'x' })).status).toBe('APPROVED');
    expect((await text(stalled)).trimEnd().split('\n')).toHaveLength(lines);
  }
});

test.each([
  ['a long text', 'x'.repeat(1000)],
  ['empty objects', {}],
])(
  'a patch that doubles a tree of %s 1,000 times is refused, and leaves it as it was',
  async (name, leaf) => {
    const tree = name.replaceAll(' ', '-');
    await admin.createTree(tree, [leaf]);
    const doubling = Array(1000).fill({ op: 'copy', from: '', path: '/-' });
    await expect(patch(tree, doubling)).rejects.toMatchObject(refusal('TOO_LARGE', String(16 * MIB)));
    expect(await admin.treeValue(tree)).toEqual([leaf]);
  },
);

test.each([
  ['many replays', `{ ${times(6, (n) => `a${n}: replay { decisions }`)} }`],
  [
    'many full pages',
    `query ($n: Int = 500) { ${times(40, (n) => `a${n}: events(first: $n) { nodes { type data content } }`)} }`,
  ],
  [
    'fragments that double',
    `{ ...f0 } ${times(40, (n) => `fragment f${n} on Query { ...f${n + 1} ...f${n + 1} }`)} fragment f40 on Query { __typename }`,
  ],
  ['one field over and over', `{ ${'__typename '.repeat(1000)} }`],
  ['deep introspection', `{ __type(name: "Query") { ${'ofType { '.repeat(30)} name ${'}'.repeat(30)} } }`],
  ['brackets without end', `{ me(a: ${'['.repeat(100_000)}) }`],
])('a query of %s is too large', async (_, query) => {
  await expect(admin.ask(query)).rejects.toMatchObject(refusal('TOO_LARGE'));
});

test('a full page with every field, and introspection with no key, are within the limits', async () => {
  const fields =
    'id position time agent status code explanation tree patch tool args outcome allowedBy { id to resource access } events { position type data content }';
  expect((await admin.ask(`{ proposals(first: 500) { nodes { ${fields} } } }`)).nodes.length).toBeGreaterThan(
    0,
  );
  expect((await new Api(admin.url, null).ask(getIntrospectionQuery())).types.length).toBeGreaterThan(30);
});

test.each([
  ['text that is not JSON', '{"query": ', 'BAD_INPUT', 'cut off'],
  ['a repeated key', '{"query":"{ me { id } }","query":"x"}', 'BAD_INPUT', 'repeated'],
  ['bytes that are not UTF-8', Buffer.from('{"query":"\xff"}', 'latin1'), 'BAD_INPUT', 'UTF-8'],
  ['no query', '{}', 'BAD_INPUT', ''],
  ['a list', '[{"query":"{ me { id } }"}]', 'BAD_INPUT', 'is a list'],
  ['null', 'null', 'BAD_INPUT', ''],
  ['an unknown field', '{"query":"{ mee }"}', 'BAD_INPUT', 'mee'],
  ['an unknown operation', '{"query":"{ me { id } }","operationName":"x"}', 'BAD_INPUT', 'Unknown operation'],
  ['a subscription', '{"query":"subscription { events { type } }"}', 'BAD_INPUT', 'WebSocket'],
  [
    'a syntax tree',
    JSON.stringify({ query: '{"kind":"Document","definitions":[]}' }),
    'BAD_INPUT',
    'GraphQL text',
  ],
  ['nesting without end', '['.repeat(1_000_000), 'TOO_LARGE', 'depth limit of 64'],
])('a body with %s gets a clear refusal', async (_, body, code, cause) => {
  const { errors } = await admin.post(body);
  expect(errors[0]).toMatchObject({ extensions: { code }, message: expect.stringContaining(cause) });
});

test("one key's flood is refused, leaves other keys alone, and cannot hold up its own halt", async () => {
  const { admin: operator } = await serve('sqlite', { DOCKET_LIMIT_REQUESTS_PER_SECOND: '3' });
  const other = await operator.register('other');
  const { data, errors } = await operator.send(`{ ${times(20, (n) => `a${n}: policy { version }`)} }`);
  expect([Object.keys(data).length, errors[0].extensions.code]).toEqual([20, 'RATE_LIMITED']);
  expect((await operator.order('halt')).to).toBe('HALTED');
  expect((await other.propose({ tool: 'x' })).code).toBe('HALTED');
});

test.each([
  [{ DOCKET_LIMIT_PAGESIZE: '5' }, 'is not a limit'],
  [{ DOCKET_LIMIT_TREE_BYTES: '16MB' }, 'whole number'],
  [{ DOCKET_ADMIN_KEY: 'short' }, '32 characters'],
  [{ DOCKET_DATABASE_URL: 'mysql://x' }, 'postgres://'],
])('the setting %j is refused', (environment, cause) => {
  expect(() => readSettings(environment)).toThrow(cause);
});

test('a client that sends all of a far too large body before it reads still hears why', async () => {
  const head = `POST /graphql HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: ${40 * MIB}`;
  const socket = connect(Number(new URL(admin.url).port), '127.0.0.1');
  await new Promise((sent, failed) =>
    socket.on('error', failed).write(`${head}\r\n\r\n${' '.repeat(40 * MIB)}`, sent),
  );
  expect(await text(socket)).toMatch(/^HTTP\/1.1 413[^]*TOO_LARGE/);
});

test("a stranger's large body is refused before it is parsed", async () => {
  const { errors } = await new Api(admin.url, 'wrong').post('{'.repeat(100_000));
  expect(errors[0].extensions.code).toBe('UNAUTHENTICATED');
});

test('a client that offers to upgrade to HTTP/2 is answered in HTTP/1.1', async () => {
  const headers = {
    connection: 'Upgrade, HTTP2-Settings',
    upgrade: 'h2c',
    'content-type': 'application/json',
    authorization: `Bearer ${admin.key}`,
  };
  const response = await new Promise<any>((answered, failed) =>
    request(`${admin.url}/graphql`, { method: 'POST', headers }, answered)
      .on('error', failed)
      .end('{"query":"{ me { id } }"}'),
  );
  expect(await json(response)).toEqual({ data: { me: { id: 'admin' } } });
});
