import { UnsafeNumber } from '@docket/json';
import { Api, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';

describeEachStore('the gate', (kind) => {
  let server: TestServer;
  let admin: Api;
  let agent: Api;

  beforeAll(async () => (server = await serve(kind)));
  beforeEach(async () => {
    admin = await server.admin.newWorkspace();
    await admin.createTree('t', { n: 0 });
    agent = await admin.agentWith('agent', ['CALL', 'tool:ok'], ['READ ADD REPLACE', 'tree:t']);
  });

  test('a call goes from proposal to outcome, and tells its story', async () => {
    const { id } = await agent.propose({
      tool: 'ok',
      args: { a: 1 },
      justification: 'why',
      reference: 'ref',
    });
    await agent.propose({ tool: 'between' });
    await agent.claim(id);
    await agent.ask(
      `mutation { reportOutcome(proposal: "${id}", outcome: SUCCEEDED, detail: { exit: 0 }) { id } }`,
    );
    await admin.ask('mutation { endGrant(id: "5", reason: "done") { id } }');
    const fields =
      'agent status tool args justification outcome allowedBy { id resource grantedBy } events { type actor cause content }';
    expect(await admin.ask(`{ proposal(id: "${id}") { ${fields} } }`)).toMatchObject({
      agent: 'agent',
      status: 'APPROVED',
      args: { a: 1 },
      justification: 'why',
      outcome: 'SUCCEEDED',
      allowedBy: [{ id: '5', resource: 'tool:ok', grantedBy: 'admin' }],
      events: [
        { type: 'ProposalSubmitted', actor: 'agent' },
        { type: 'ProposalDecided', actor: '$kernel', cause: Number(id) },
        { type: 'CallClaimed' },
        { type: 'OutcomeReported', content: { detail: { exit: 0 } } },
      ],
    });
  });

  test('of racing claims exactly one succeeds, and of racing patches on one version too', async () => {
    const { id } = await agent.propose({ tool: 'ok' });
    const claims = await Promise.allSettled(Array.from({ length: 20 }, () => agent.claim(id)));
    expect(claims.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    const patches = await Promise.all(
      [1, 2, 3, 4].map((value) =>
        agent.propose({ tree: 't', baseVersion: 3, patch: [{ op: 'replace', path: '/n', value }] }),
      ),
    );
    expect(patches.map(({ code }) => code).sort()).toEqual(['CONFLICT', 'CONFLICT', 'CONFLICT', null]);
  });

  test('proposeMany decides in order, and a refusal stays with its own input', async () => {
    const step = (from: number) => ({
      tree: 't',
      patch: [
        { op: 'test', path: '/n', value: from },
        { op: 'replace', path: '/n', value: from + 1 },
      ],
    });
    const inputs = [
      ...Array.from({ length: 300 }, (_, n) => step(n)),
      { tool: 'ok', attempt: '1' },
      { tool: 'bad' },
    ];
    const results = await agent.ask(
      'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { code } error { code } } }',
      { inputs },
    );
    expect(await admin.treeValue('t')).toEqual({ n: 300 });
    expect(results.slice(-2)).toEqual([
      { proposal: null, error: { code: 'NOT_FOUND' } },
      { proposal: { code: 'FORBIDDEN' }, error: null },
    ]);
  });

  describe('a retry', () => {
    test('with the same requestId appends nothing, whatever has changed since', async () => {
      const first = await agent.propose({ requestId: 'r', tool: 'ok', args: { a: 1, b: 2 } });
      await admin.order('halt');
      const size = await admin.size();
      expect(await agent.propose({ requestId: 'r', tool: 'ok', args: { b: 2, a: 1 } })).toEqual(first);
      await expect(agent.propose({ requestId: 'r', tool: 'ok', args: { a: 2 } })).rejects.toMatchObject(
        refusal('CONFLICT', 'requestId'),
      );
      expect(await admin.size()).toBe(size);
      expect((await admin.propose({ requestId: 'r', tool: 'ok' })).id).not.toBe(first.id);
    });

    test.each([
      'register(input: { id: "new", roles: [AGENT] }) { key }',
      'rotateKey(principal: "agent") { key }',
      'halt(reason: "r") { position to }',
      'a: createTree(name: "a", value: 1) { version } b: createTree(name: "b", value: 1) { version }',
      'proposeMany(inputs: [{ tool: "x" }, { tool: "x" }]) { proposal { id } }',
      'apply(manifest: { principals: [{ id: "new", roles: ["AGENT"] }], trees: { x: 1 } }, reason: "r") { keys { key } changes { position } }',
    ])('of %s under the same Idempotency-Key gives the same answer', async (fields) => {
      const first = await admin.send(`mutation { ${fields} }`, {}, 'same');
      const size = await admin.size();
      expect(first.errors).toBeUndefined();
      expect([await admin.send(`mutation { ${fields} }`, {}, 'same'), await admin.size()]).toEqual([
        first,
        size,
      ]);
    });

    test('of another request under the same Idempotency-Key is a conflict', async () => {
      await admin.ask('mutation { createTree(name: "a", value: 1) { name } }', {}, 'same');
      for (const field of [
        'createTree(name: "a", value: 2) { name }',
        'propose(input: { tool: "x" }) { id }',
      ]) {
        await expect(admin.ask(`mutation { ${field} }`, {}, 'same')).rejects.toMatchObject(
          refusal('CONFLICT', 'Idempotency-Key'),
        );
      }
    });

    test('of a claim is good until a stop', async () => {
      const { id } = await agent.propose({ tool: 'ok' });
      expect([await agent.claim(id, 'k'), await agent.claim(id, 'k')]).toEqual([
        { claimed: true },
        { claimed: true },
      ]);
      await admin.order('halt');
      await expect(agent.claim(id, 'k')).rejects.toMatchObject(refusal('FORBIDDEN', 'HALTED'));
    });
  });

  test('a rotated key stops working at once, and no key is in the ledger', async () => {
    const { key } = await admin.ask('mutation { rotateKey(principal: "agent") { key } }');
    await expect(agent.propose({ tool: 'ok' })).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
    expect((await new Api(server.url, key).propose({ tool: 'ok' })).status).toBe('APPROVED');
    const { text } = await admin.get('/evidence');
    expect([key, agent.key, admin.key].filter((each) => text.includes(each))).toEqual([]);
  });

  test('joining a group brings its grants, and leaving it ends them', async () => {
    await admin.grant({ to: 'group:ops', access: ['CALL'], resource: 'tool:deploy' });
    for (const [groups, status] of [
      ['"ops"', 'APPROVED'],
      ['', 'DENIED'],
    ]) {
      await admin.ask(
        `mutation { updatePrincipal(principal: "agent", groups: [${groups}], reason: "r") { id } }`,
      );
      expect((await agent.propose({ tool: 'deploy' })).status).toBe(status);
    }
  });

  test('a policy is not set over a version that the setter has not seen', async () => {
    const { version } = await admin.setPolicy({});
    const set = () =>
      admin.ask(`mutation { setPolicy(document: {}, reason: "r", expectedVersion: ${version}) { version } }`);
    await set();
    await expect(set()).rejects.toMatchObject(refusal('CONFLICT'));
  });

  test("a NUL and a lone surrogate are recorded and returned as sent, and fail nobody's batch", async () => {
    const text = 'a\0b\uD800c\u2028𝄞';
    const inputs = [
      { tool: 'ok', args: { [text]: text }, justification: text, reference: text, requestId: text },
      { tree: 't', patch: [{ op: 'add', path: `/${text}`, value: text }] },
      { tool: text },
      { tool: 'ok' },
    ];
    const decisions = await Promise.all(inputs.map((input) => agent.propose(input)));
    expect(decisions.map(({ code }) => code)).toEqual([null, null, 'MALFORMED', null]);
    const search =
      'query ($where: ProposalFilter) { proposals(where: $where) { nodes { tool args justification reference requestId } } }';
    expect((await admin.ask(search, { where: { reference: text } })).nodes).toEqual([inputs[0]]);
    expect((await admin.ask(search, { where: { resource: `tree:t/${text}` } })).nodes).toHaveLength(1);
    await expect(admin.ask(search, { where: { agent: text } })).rejects.toMatchObject(refusal('NOT_FOUND'));
    expect(await admin.treeValue('t')).toEqual({ n: 0, [text]: text });
  });

  test('a large integer is refused by name, in a variable or a literal, and never rounded', async () => {
    const big = new UnsafeNumber('9007199254740993');
    const denial = {
      code: 'MALFORMED',
      explanation: expect.stringContaining('9007199254740993 at args/n'),
      args: { n: big.text },
    };
    expect(await agent.propose({ tool: 'ok', args: { n: big } }, 'code explanation args')).toEqual(denial);
    expect(
      await agent.ask(
        `mutation { propose(input: { tool: "ok", args: { n: ${big.text} } }) { code explanation args } }`,
      ),
    ).toEqual(denial);
    await expect(admin.createTree('big', [big])).rejects.toMatchObject(
      refusal('BAD_INPUT', '9007199254740993 at value/0'),
    );
  });

  test('__proto__ is an ordinary key, in a variable or a literal', async () => {
    await agent.propose({
      tree: 't',
      patch: [{ op: 'add', path: '/a', value: JSON.parse('{"__proto__":{"x":1}}') }],
    });
    await agent.ask(
      'mutation { propose(input: { tree: "t", patch: [{ op: "add", path: "/__proto__", value: { __proto__: 2 } }] }) { id } }',
    );
    expect(JSON.stringify(await agent.treeValue('t'))).toBe(
      '{"n":0,"a":{"__proto__":{"x":1}},"__proto__":{"__proto__":2}}',
    );
  });

  test('no leaf holds content', async () => {
    await agent.propose({
      requestId: 'Personal',
      tree: 't',
      patch: [{ op: 'remove', path: '/Personal' }],
      justification: 'Personal',
      reference: 'Personal',
    });
    await agent.propose({ tool: 'ok', args: { Personal: 'Personal' } });
    await admin.ask('mutation { halt(reason: "Personal") { to } }');
    const lines = (await admin.get('/evidence')).text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.filter(({ content }) => content?.includes('Personal'))).toHaveLength(4);
    expect(lines.filter(({ leaf }) => leaf?.includes('Personal'))).toEqual([]);
  });

  test('one workspace cannot see or touch another', async () => {
    const { id } = await agent.propose({ tool: 'ok', requestId: 'r', reference: 'ours' });
    const neighbour = await server.admin.newWorkspace();
    const namesake = await neighbour.register('agent');
    expect(
      await neighbour.send(
        `{ tree(name: "t") { name } proposal(id: "${id}") { id } grants { nodes { id } } proposals { nodes { id } } }`,
      ),
    ).toMatchObject({
      data: { tree: null, proposal: null, grants: { nodes: [] }, proposals: { nodes: [] } },
    });
    expect((await neighbour.get('/evidence')).text).not.toContain('ours');
    await expect(namesake.claim(id)).rejects.toMatchObject(refusal('NOT_FOUND'));
    expect((await namesake.propose({ tool: 'ok', requestId: 'r' })).code).toBe('FORBIDDEN');
    await neighbour.order('halt');
    expect((await agent.propose({ tool: 'ok' })).status).toBe('APPROVED');

    const { name } = await neighbour.ask('{ workspace { name } }');
    const forged = new Api(server.url, admin.key!.replace(/^dk_[^_]+/, `dk_${name}`));
    await expect(forged.size()).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
    await expect(neighbour.newWorkspace()).rejects.toMatchObject(refusal('FORBIDDEN'));
    await expect(server.admin.newWorkspace(name)).rejects.toMatchObject(refusal('CONFLICT'));
  });
});
