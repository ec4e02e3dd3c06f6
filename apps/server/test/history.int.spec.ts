import { Api, eventually, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';
import { firstFromSubscription, subscribe } from '@test/subscribe';

const HOUR_MS = 3_600_000;

describeAnyStore('history', (kind) => {
  let server: TestServer;
  let admin: Api;
  let agent: Api;
  const set = (path: string, value: unknown, more: object = {}) =>
    agent.propose(
      { tree: 't', patch: [{ op: 'add', path, value }], ...more },
      'id position time decidedPosition',
    );
  const later = () => new Date(Date.now() + (server.clock.offsetMs += HOUR_MS) - HOUR_MS / 2).toISOString();

  beforeAll(async () => (server = await serve(kind, { DOCKET_SNAPSHOT_EVENTS: '5' })));
  beforeEach(async () => {
    admin = await server.admin.newWorkspace();
    await admin.createTree('t', { a: {}, b: {} });
    agent = await admin.agentWith('agent', ['READ ADD REPLACE', 'tree:t'], ['CALL', 'tool:pay_*']);
  });

  test('trees, grants, policy and standing can be read at any past moment', async () => {
    const first = await set('/a', 1);
    const between = later();
    await set('/a', 2);
    await admin.setPolicy({});
    await admin.order('revoke', 'agent');
    await admin.order('halt');
    const read = async (at: object | null) =>
      (
        await admin.send(
          'query ($at: At) { tree(name: "t", path: "/a", at: $at) { value } grants(at: $at) { nodes { id } } policy(at: $at) { document } principal(id: "agent", at: $at) { standing } workspace(at: $at) { standing } }',
          { at },
        )
      ).data;

    const then = {
      tree: { value: 1 },
      grants: { nodes: [{ id: '5' }, { id: '6' }] },
      policy: null,
      principal: { standing: 'ACTIVE' },
      workspace: { standing: 'ACTIVE' },
    };
    for (const at of [{ time: between }, { position: first.position }, { position: first.decidedPosition }])
      expect(await read(at)).toEqual(then);
    expect(await read(null)).toMatchObject({
      tree: { value: 2 },
      grants: { nodes: [] },
      policy: { document: {} },
      principal: { standing: 'REVOKED' },
    });
    expect(await read({ time: '2000-01-01T00:00:00+01:00' })).toMatchObject({ tree: null, principal: null });
  });

  test.each([
    '{}',
    '{ position: 1, time: "2026-01-01T00:00:00Z" }',
    '{ position: 999 }',
    '{ position: -1 }',
    '{ time: "2026-01-01T00:00:00" }',
  ])('the moment %s is refused', (at) =>
    expect(admin.ask(`{ policy(at: ${at}) { version } }`)).rejects.toMatchObject(refusal('BAD_INPUT')),
  );

  test("a read of the past uses the reader's rights of today", async () => {
    const { position } = await set('/a', 'secret');
    await admin.grant({ to: 'agent', effect: 'DENY', access: ['READ'], resource: 'tree:t/a' });
    expect(await agent.ask(`{ tree(name: "t", at: { position: ${position} }) { value } }`)).toEqual({
      value: { b: {} },
    });
  });

  test('a grant that has expired is in force at earlier moments only, though no event marks its end', async () => {
    const expiresAt = new Date(Date.now() + server.clock.offsetMs + HOUR_MS / 4).toISOString();
    const { id, grantedAt } = await admin.grant({
      to: 'agent',
      access: ['CALL'],
      resource: 'tool:brief',
      expiresAt,
    });
    const inForce = (at: string) => admin.all(`grants(resource: "tool:brief", at: ${at},`, 'id');
    const afterwards = later();
    expect([
      await inForce(`{ time: "${grantedAt}" }`),
      await inForce(`{ time: "${afterwards}" }`),
      await inForce('null'),
    ]).toEqual([[{ id }], [], []]);
  });

  test('proposals are found by each filter, a page at a time', async () => {
    const a = await set('/a/x', 1, { reference: 'INV-1' });
    const b = await set('/b/x', 1);
    const between = later();
    const pay = await agent.propose({ tool: 'pay_invoice' });
    const denied = await admin.propose({ tool: 'bash', reference: 'INV-1' });
    for (const [where, expected] of [
      ['', [a, b, pay, denied]],
      ['agent: "agent"', [a, b, pay]],
      ['status: DENIED', [denied]],
      ['code: FORBIDDEN', [denied]],
      ['reference: "INV-1"', [a, denied]],
      ['reference: "INV-1", status: APPROVED', [a]],
      ['resource: "tree:t"', [a, b]],
      ['resource: "tree:t/a"', [a]],
      ['resource: "tree:t/*/x/deeper"', [a, b]],
      ['resource: "tool:pay_*"', [pay]],
      [`since: "${between}"`, [pay, denied]],
      [`until: "${between}"`, [a, b]],
    ] as [string, any[]][]) {
      expect({ where, found: await admin.all(`proposals(where: { ${where} },`, 'id', 1) }).toEqual({
        where,
        found: expected.map(({ id }) => ({ id })),
      });
    }
  });

  test('events are paged without gap or repeat, and filtered', async () => {
    await set('/a', 1);
    const positions = async (where: string) =>
      (await admin.all(`events(where: { ${where} },`, 'position', 3)).map(({ position }) => position);
    expect(await positions('')).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
    expect([
      await positions('types: ["GrantIssued", "TreeCreated"]'),
      await positions('actor: "$kernel"'),
      await positions('types: []'),
    ]).toEqual([[3, 5, 6], [8], []]);
    expect(await positions(`since: "${later()}"`)).toEqual([]);
  });

  test('replay matches, over any range, changes nothing, and shows what other rules would flip', async () => {
    const [first, second] = [await set('/a', 1), await set('/b', 2)];
    const size = await admin.size();
    const replay = (args: string) =>
      admin.ask(
        `{ replay(${args}) { decisions matched diverged differences { nodes { code proposal { id status } } } } }`,
      );
    expect(await replay('from: null')).toMatchObject({ decisions: 2, matched: 2 });
    expect(await replay(`from: { position: ${first.position} }`)).toMatchObject({ decisions: 1, matched: 1 });
    expect(await replay(`to: { position: ${first.position} }`)).toMatchObject({ decisions: 1, matched: 1 });
    expect(
      await replay(
        'whatIf: { addGrants: [{ to: "agent", effect: DENY, access: [REPLACE], resource: "tree:t/b", reason: "r" }] }',
      ),
    ).toMatchObject({
      diverged: 1,
      differences: { nodes: [{ code: 'FORBIDDEN', proposal: { id: second.id, status: 'APPROVED' } }] },
    });
    await expect(replay('whatIf: { endGrants: ["1"] }')).rejects.toMatchObject(refusal('NOT_FOUND'));
    await expect(replay('whatIf: { policy: { tress: {} } }')).rejects.toMatchObject(
      refusal('BAD_INPUT', 'tress'),
    );
    await expect(replay('whatIf: { policy: { trees: { tt: {} } } }')).rejects.toMatchObject(
      refusal('BAD_INPUT', 'trees.tt: there is no such tree'),
    );
    expect(await admin.size()).toBe(size);
  });

  describe('a subscription', () => {
    test('resumes after a position with no gap and no repeat, while events keep coming', async () => {
      const writing = Promise.all(Array.from({ length: 150 }, (_, n) => set('/a', n)));
      const feed = subscribe(admin, 'subscription { events(after: 2) { position } }');
      await writing;
      const size = await admin.size();
      await eventually(() =>
        expect(feed.received.map(({ position }) => position)).toEqual(
          Array.from({ length: size - 3 }, (_, n) => n + 3),
        ),
      );
      await feed.close();
    });

    test('starts at a time, if it is given no position', async () => {
      const query = 'subscription { events(where: { since: "2000-01-01T00:00:00Z" }) { position } }';
      expect(await firstFromSubscription(admin, query)).toEqual({ position: 0 });
    });

    test('filters, and ends when its key is revoked', async () => {
      const auditor = await admin.register('auditor', ['AUDITOR']);
      const feed = subscribe(
        auditor,
        'subscription { events(after: 0, where: { types: ["ProposalDecided"] }) { type } }',
      );
      await set('/a', 1);
      await eventually(() => expect(feed.received).toEqual([{ type: 'ProposalDecided' }]));
      await admin.order('revoke', 'auditor');
      await set('/a', 2);
      await eventually(() =>
        expect(feed).toMatchObject({ received: { length: 1 }, end: refusal('FORBIDDEN') }),
      );
    });

    test.each([
      'subscription { events(after: 999) { type } }',
      'subscription { events { nothing } }',
      'subscription {',
      'mutation { noop }',
    ])('%s is refused', async (query) =>
      expect(await firstFromSubscription(admin, query)).toMatchObject(refusal('BAD_INPUT')),
    );
  });
});

test('a halt commits while a long replay runs', async () => {
  const { admin } = await serve('sqlite');
  const inputs = Array(1000).fill({ tool: 'x' });
  for (let batch = 0; batch < 10; batch++) {
    await admin.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
      inputs,
    });
  }
  const order: string[] = [];
  const replay = admin.ask('{ replay { matched } }').finally(() => order.push('replay'));
  await admin.size();
  await admin.order('halt').finally(() => order.push('halt'));
  expect([await replay, order]).toEqual([{ matched: 10_000 }, ['halt', 'replay']]);
});
