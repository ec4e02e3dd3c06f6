import { Api, refusal } from '@test/api';
import { ALIASED_INTROSPECTION, many, times } from '@test/raw-client';
import { serve } from '@test/server';
import { firstFromSubscription } from '@test/subscribe';
import { buildClientSchema, getIntrospectionQuery } from 'graphql';

const MIB = 1024 * 1024;
const ARGS = { text: 'é"😀'.repeat(40_000) };

let admin: Api;
let agent: Api;
let nobody: Api;

beforeAll(async () => {
  ({ admin } = await serve('sqlite', {
    DOCKET_LIMIT_ANSWER_BYTES: `${4 * MIB}`,
    DOCKET_LIMIT_QUEUED_BYTES: `${48 * MIB}`,
  }));
  agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
  nobody = new Api(admin.url, null);
});

describe('introspection', () => {
  const byGet = async (query: string) =>
    (await fetch(`${admin.url}/graphql?${new URLSearchParams({ query })}`)).json() as any;

  test.each([
    ['aliases through fragments', ALIASED_INTROSPECTION],
    [
      'aliases of its own lists',
      `{ __schema { ${times(99, (n) => `a${n}: types { fields { name args { name } } }`)} } }`,
    ],
    [
      'one type, by a variable',
      `query ($name: String = "Query") { __type(name: $name) { ${times(40, (n) => `a${n}: fields { ...F }`)} } }
       fragment F on __Field { ${times(40, (n) => `b${n}: args { name }`)} }`,
    ],
    [
      'types that lead back to themselves',
      `{ __schema { types { ${'fields { type { '.repeat(4)} name ${'} }'.repeat(4)} } } }`,
    ],
  ])('with %s is refused, with a key or none, and by GET', async (_, query) => {
    for (const { errors } of [await nobody.send(query), await admin.send(query), await byGet(query)])
      expect(errors[0]).toMatchObject({
        extensions: { code: 'TOO_LARGE' },
        message: expect.stringContaining('limit'),
      });
  });

  test('of many standard queries with no key, some are answered and the rest refused by name', async () => {
    const query = getIntrospectionQuery({ specifiedByUrl: true, inputValueDeprecation: true });
    const flood = many(16, () => nobody.send(query));
    expect((await agent.propose({ tool: 'x' })).status).toBe('APPROVED');
    expect((await admin.ask(query)).types.length).toBeGreaterThan(30);
    const answers = await flood;
    expect(buildClientSchema(answers.find(({ data }) => data).data).getType('Proposal')).toBeDefined();
    expect(answers.find(({ status }) => status === 429).errors[0].message).toMatch(
      /(?=.*limit of \d+ ).*no key/,
    );
  });
});

describe('the size of an answer', () => {
  const aliases = (count: number, field: string) => times(count, (n) => `a${n}: ${field}`);

  test('a refusal names the mutations of its request that were carried out', async () => {
    const { admin } = await serve('sqlite');
    const create = (name: string) => `createTree(name: "${name}", value: 1) { version }`;
    const { data, errors } = await admin.send(
      `mutation { a: ${create('t')} b: ${create('t')} c: ${create('u')} }`,
    );
    expect([data, errors[0].extensions]).toEqual([null, { code: 'CONFLICT', carriedOut: ['a'] }]);
    expect(await admin.ask('{ treeNames }')).toEqual(['t']);
    expect((await admin.send(`mutation { ${create('t')} }`)).errors[0].extensions).toEqual({
      code: 'CONFLICT',
    });
  });

  test('a mutation whose answer is too large says that it was recorded, and its retry gives it', async () => {
    const propose = (fields: string) =>
      agent.send(
        `mutation ($input: ProposalInput!) { propose(input: $input) { ${fields} } }`,
        { input: { tool: 'big', args: ARGS } },
        'once',
      );
    const { data, errors } = await propose(aliases(99, 'args'));
    expect([data, errors[0].extensions]).toEqual([null, { code: 'TOO_LARGE', recorded: true }]);
    expect(errors[0].message).toMatch(/stays recorded.*limit of 4194304 bytes/);
    const size = await admin.size();
    expect((await propose('args')).data.propose.args).toEqual(ARGS);
    expect(await admin.size()).toBe(size);
  });

  test.each([
    ['a field of a page', `{ proposals { nodes { ${aliases(99, 'args')} } } }`],
    [
      'a long alias',
      `{ events(first: 500) { nodes { ...F } } } fragment F on Event { ${'a'.repeat(200_000)}: type }`,
    ],
  ])('%s is bounded too', async (_, query) => {
    await many(10, () => agent.propose({ tool: 'x' }));
    await expect(admin.ask(query)).rejects.toMatchObject(refusal('TOO_LARGE', '4194304 bytes'));
  });

  test("so is a subscription's item", async () => {
    const query = `subscription { events(after: 0, where: { types: ["TreeCreated"] }) { ${aliases(99, 'content')} } }`;
    await admin.createTree('large', ARGS);
    expect(await firstFromSubscription(admin, query)).toMatchObject(refusal('TOO_LARGE', '1048576 bytes'));
  });

  test('large answers come whole, by aliases, and by more requests than fit in memory at once', async () => {
    const query = `{ ${aliases(6, 'tree(name: "large") { value }')} }`;
    for (const { data } of await many(12, () => admin.send(query)))
      expect(Object.values(data)).toEqual(Array(6).fill({ value: ARGS }));
  });

  test('what one request loads is bounded, however little of it is selected', async () => {
    const { id } = await agent.propose({ tool: 'x', args: { a: 'x'.repeat(2 * MIB) } });
    const query = `{ ${aliases(99, `proposal(id: "${id}") { id }`)} }`;
    await expect(admin.ask(query)).rejects.toMatchObject(refusal('TOO_LARGE', 'queued bytes'));
  });

  test('so is what the results of many mutations bring along, and each says that it was recorded', async () => {
    const args = { a: Array(200_000).fill({}) };
    const ids = [];
    for (let count = 0; count < 4; count++) ids.push((await agent.propose({ tool: 'x', args })).id);
    const claims = ids.map((id) => `a${id}: claim(proposal: "${id}") { args }`);
    const { errors } = await agent.send(`mutation { ${claims.join(' ')} }`);
    expect(errors[0]).toMatchObject({
      path: [`a${ids[2]}`, 'args'],
      extensions: { code: 'TOO_LARGE', recorded: true },
    });
    expect((await admin.ask(`{ proposal(id: "${ids[3]}") { claimed } }`)).claimed).toBe(true);
  });

  test('a variable that a JSON literal repeats counts each time, and is never written out', async () => {
    const size = await admin.size();
    const query = `mutation ($v: JSON) { propose(input: { tool: "x", args: { a: [${'$v '.repeat(5000)}] } }) { id } }`;
    await expect(agent.ask(query, { v: 'x'.repeat(MIB) })).rejects.toMatchObject(
      refusal('TOO_LARGE', 'as often as it is used'),
    );
    expect(await admin.size()).toBe(size);
  });
});
