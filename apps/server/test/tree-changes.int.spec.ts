import { Api, eventually, refusal } from '@test/api';
import { built } from '@test/built';
import { KEYS } from '@test/naive-patch';
import { Dice, seedRanges } from '@test/seeds';
import { serve, type TestServer } from '@test/server';
import { describeWithPostgres } from '@test/stores';
import { firstFromSubscription, subscribe } from '@test/subscribe';
import { applyUpdate, randomPatch, randomPointer, randomReadGrant, randomValue } from '@test/tree-follow';

const { History } = built('libs/ledger/src/history');

const UPDATE = '{ position version reset paths patch }';
const ALL = ['READ', 'ADD', 'REPLACE', 'REMOVE'];

let server: TestServer;
let admin: Api;
let count = 0;

beforeAll(async () => {
  ({ admin } = server = await serve('sqlite'));
  await admin.grant({ to: 'admin', access: ALL, resource: 'tree:*' });
});
afterEach(() => void jest.restoreAllMocks());

/** A tree and an agent of the same name. The grants come first, so that the tree's version is later than they are. */
async function setUp(value: unknown, allowed: string[] = [''], operator = admin) {
  const name = `t${++count}`;
  const reader = await operator.agentWith(
    name,
    ...allowed.map((at): [string, string] => ['READ', `tree:${name}${at}`]),
  );
  const { version } = await operator.createTree(name, value);
  const call = (args: string) => `treeChanges(tree: "${name}" ${args})`;
  const patch = async (...operations: object[]): Promise<number> => {
    const decision = await operator.propose({ tree: name, patch: operations });
    expect(decision).toMatchObject({ status: 'APPROVED' });
    return decision.decidedPosition;
  };
  return {
    ...{ name, reader, version, patch },
    put: (path: string, value: unknown) => patch({ op: 'add', path, value }),
    grant: (effect: string, at: string, more = {}) =>
      operator.grant({ to: name, effect, access: ['READ'], resource: `tree:${name}${at}`, ...more }),
    follow: (args: string, api = reader) => subscribe(api, `subscription { ${call(args)} ${UPDATE} }`),
    poll: (args: string, api = reader) => api.ask(`{ ${call(args)} { position nodes ${UPDATE} } }`),
    /** Every page, since one ends when its slice of time does. */
    async since(position: number, path = '') {
      const nodes = [];
      for (let last; last !== position;) {
        const page = await this.poll(`path: "${path}", after: ${(last = position)}`);
        nodes.push(...page.nodes);
        position = page.position;
      }
      return { position, nodes };
    },
    async read(path = '') {
      const { exists, value, version } = await reader.ask(
        `{ tree(name: "${name}", path: "${path}") { exists value version } }`,
      );
      return { value: exists ? value : undefined, version };
    },
  };
}

const endGrant = (id: string) => admin.ask(`mutation { endGrant(id: "${id}", reason: "r") { id } }`);
const move = (tree: string, from: string, to: string) =>
  admin.ask(`mutation { moveNode(tree: "${tree}", from: "${from}", to: "${to}", reason: "r") { position } }`);
const patchesOf = (updates: any[]) => updates.map(({ patch }) => patch);
const whole = (value: unknown) => [{ op: 'add', path: '', value }];
const copyOf = (value: unknown, updates: any[]) =>
  updates.reduce((copy, { patch }) => applyUpdate(copy, patch), value);

test('a reader hears the effect of each patch on what it may read, and of nothing else', async () => {
  const tree = await setUp({ tasks: { a: 1 }, vault: { b: 'moved', c: 'SECRET' } }, ['/tasks']);
  const feed = tree.follow(`path: "/tasks", after: ${tree.version}`);
  await tree.put('/vault/d', 'SECRET');
  const moved = await tree.patch({ op: 'move', from: '/vault/b', path: '/tasks/b' });
  await admin.propose({ tree: tree.name, patch: [{ op: 'remove', path: '/tasks/none' }] });
  await tree.put('', { tasks: { b: 'moved' }, other: 'SECRET' });
  await tree.patch({ op: 'move', from: '/tasks', path: '/hidden' });
  await eventually(() => expect(feed.received).toHaveLength(3));
  expect(feed.received).toMatchObject([
    {
      position: moved,
      version: moved,
      reset: false,
      paths: ['/tasks/b'],
      patch: [{ op: 'add', path: '/b', value: 'moved' }],
    },
    { paths: ['/tasks/a'], patch: [{ op: 'remove', path: '/a' }] },
    { paths: ['/tasks'], patch: [{ op: 'remove', path: '' }] },
  ]);
  expect(JSON.stringify(feed.received)).not.toMatch(/SECRET|vault|hidden/);
  expect((await tree.since(tree.version, '/tasks')).nodes).toEqual(feed.received);
  await feed.close();
});

test('a DENY, a grant and its end take effect on an open subscription, and a revocation ends it', async () => {
  const tree = await setUp({ a: { x: 1, y: 2 }, b: 3 }, ['/a']);
  const feed = tree.follow(`after: ${tree.version}`);
  const hears = async (act: () => Promise<any>, patch: unknown) => {
    const heard = feed.received.length;
    const result = await act();
    await eventually(() => expect(patchesOf(feed.received.slice(heard))).toEqual([patch]));
    return result;
  };
  await hears(() => tree.put('/a/x', 5), [{ op: 'replace', path: '/a/x', value: 5 }]);
  await hears(() => tree.grant('DENY', '/a/y'), whole({ a: { x: 5 } }));
  await tree.put('/a/y', 'SECRET');
  const { id } = await hears(() => tree.grant('ALLOW', '/b'), whole({ a: { x: 5 }, b: 3 }));
  await hears(() => endGrant(id), whole({ a: { x: 5 } }));
  await admin.order('revoke', tree.name);
  await eventually(() => expect(feed.end).toMatchObject({ code: 'FORBIDDEN' }));
  expect(JSON.stringify(feed.received)).not.toContain('SECRET');
});

test('a disabled key and the end of the last grant each end a subscription and a poll that wait', async () => {
  for (const code of ['UNAUTHENTICATED', 'NOT_FOUND']) {
    const tree = await setUp({ a: 1 }, []);
    const { id } = await tree.grant('ALLOW', '');
    const feed = tree.follow('after: 0');
    await eventually(() => expect(feed.received).toHaveLength(1));
    const poll = tree.poll('waitMs: 30000').catch((error) => error);
    if (code === 'NOT_FOUND') await endGrant(id);
    else await admin.ask(`mutation { disableKey(principal: "${tree.name}", reason: "r") { id } }`);
    await eventually(() => expect(feed.end).toMatchObject({ code }));
    expect(await poll).toMatchObject({ code });
  }
});

test('a reader that was away while its rights changed gets its copy anew, once, and the past as it may read it today', async () => {
  const tree = await setUp({ a: 1, b: 2 });
  await tree.put('/b', 'SECRET');
  await tree.put('/a', 3);
  await tree.grant('DENY', '/b');
  const page = await tree.since(tree.version);
  expect(page.nodes).toMatchObject([
    { reset: true, position: tree.version, version: tree.version, patch: whole({ a: 1 }) },
    { reset: false, patch: [{ op: 'replace', path: '/a', value: 3 }] },
  ]);
  expect(await tree.poll(`after: ${page.position}`)).toEqual({ position: page.position, nodes: [] });
});

test('time alone changes a view: a grant expires, and a condition reads the time', async () => {
  const tree = await setUp({ a: 1, b: 2, c: 3 }, ['/a']);
  const soon = new Date(Date.now() + server.clock.offsetMs + 60_000).toISOString();
  await tree.grant('ALLOW', '/b', { expiresAt: soon });
  await tree.grant('ALLOW', '/c', { when: `now < timestamp("${soon}")` });
  const { position } = await tree.poll('');
  const feeds = ['/b', '/c'].map((path) => tree.follow(`path: "${path}", after: 0`));
  await eventually(() => expect(feeds.map(({ received }) => copyOf(undefined, received))).toEqual([2, 3]));
  server.clock.offsetMs += 60_000;
  await eventually(() =>
    expect(feeds.map(({ received }) => copyOf(undefined, received))).toEqual([undefined, undefined]),
  );
  for (const path of ['/b', '/c'])
    expect(patchesOf((await tree.poll(`path: "${path}", after: ${position}`)).nodes)).toEqual([
      [{ op: 'remove', path: '' }],
    ]);
  await Promise.all(feeds.map((feed) => feed.close()));
});

test('a scope that a restart puts back is a change, and an erasure gives the copy anew', async () => {
  const tree = await setUp({ draft: 'first', name: 'Quilla Zarn' });
  const feed = tree.follow(`after: ${tree.version}`);
  const work = `task: "t", runtime: "r", budget: 9, scope: "tree:${tree.name}/draft"`;
  await admin.grant({ to: tree.name, access: ALL, resource: `tree:${tree.name}/draft` });
  const { id } = await tree.reader.ask(`mutation { startAttempt(input: { ${work} }) { id } }`);
  await tree.reader.propose({
    tree: tree.name,
    attempt: id,
    patch: [{ op: 'replace', path: '/draft', value: 'second' }],
  });
  await admin.ask(`mutation { restartAttempt(attempt: "${id}", calls: 1, kind: CLEAN, reason: "r") { id } }`);
  await eventually(() =>
    expect(feed.received.filter(({ reset }) => !reset).map(({ patch }) => patch[0].value)).toEqual([
      'second',
      'first',
    ]),
  );
  await admin.ask('mutation { erase(texts: ["Quilla Zarn"], reason: "r") { __typename } }');
  await eventually(async () => {
    const { value } = await tree.read();
    expect(value.name).not.toContain('Quilla');
    expect(copyOf({ draft: 'first', name: 'Quilla Zarn' }, feed.received)).toEqual(value);
  });
  expect(JSON.stringify(await tree.since(0))).not.toContain('Quilla');
  await feed.close();
});

test("an operator's revert and repair are changes like any other", async () => {
  const tree = await setUp({ a: 1, b: 2 }, ['/a']);
  const feed = tree.follow(`after: ${tree.version}`);
  const proposal = (await tree.patch({ op: 'replace', path: '', value: { a: 3, b: 4 } })) - 1;
  const order = (name: string, args: string) =>
    admin.ask(`mutation { ${name}(tree: "${tree.name}", ${args}, reason: "r") { position } }`);
  await order('revertPatches', `proposals: ["${proposal}"]`);
  await order('repairTree', 'patch: [{ op: "remove", path: "/b" }]');
  await order('repairTree', 'patch: [{ op: "add", path: "/a", value: 5 }]');
  await eventually(() =>
    expect(patchesOf(feed.received)).toEqual(
      [3, 1, 5].map((value) => [{ op: 'replace', path: '/a', value }]),
    ),
  );
  await feed.close();
});

test('a moved node takes its DENY along, in the past too, and a hidden move gives nothing', async () => {
  const tree = await setUp({ old: { open: 1, shut: 'SECRET' }, vault: { a: 'SECRET' } });
  for (const at of ['/old/shut', '/vault']) await tree.grant('DENY', at);
  await tree.put('/old/open', 2);
  const start = await tree.read();
  const feed = tree.follow(`after: ${start.version}`);
  await move(tree.name, '/vault/a', '/vault/b');
  await tree.put('/old/open', 3);
  await eventually(() =>
    expect(patchesOf(feed.received)).toEqual([[{ op: 'replace', path: '/old/open', value: 3 }]]),
  );
  await tree.put('/old/shut', 'SECRET too');
  await move(tree.name, '/old', '/new');
  await tree.put('/new/shut', 'SECRET still');
  await tree.put('/new/open', 4);
  await eventually(() => expect(copyOf(start.value, feed.received)).toEqual({ new: { open: 4 } }));
  const { nodes } = await tree.since(0);
  expect(patchesOf(nodes).slice(-2)).toEqual([
    [
      { op: 'add', path: '/new', value: { open: 3 } },
      { op: 'remove', path: '/old' },
    ],
    [{ op: 'replace', path: '/new/open', value: 4 }],
  ]);
  expect(JSON.stringify([feed.received, nodes])).not.toMatch(/SECRET|shut|vault/);
  await feed.close();
});

test('a poll waits through what is hidden for a change, and between polls nothing is read from the store', async () => {
  const tree = await setUp({ a: 1, b: 2 }, ['/a']);
  const pastReads = jest.spyOn(History.prototype, 'changesOf');
  expect(await tree.poll('waitMs: 20')).toEqual({ position: tree.version, nodes: [] });
  const waiting = tree.poll(`after: ${tree.version}, waitMs: 30000`);
  await tree.put('/b', 3);
  const position = await tree.put('/a', 4);
  expect(await waiting).toMatchObject({ position, nodes: [{ position }] });
  const later = [await tree.put('/a', 5), await tree.put('/a', 6)];
  expect((await tree.since(position)).nodes.map(({ version }: any) => version)).toEqual(later);
  expect(pastReads).not.toHaveBeenCalled();
});

test('a long past comes in pages with no gap, and so does a change that is too large for the journal', async () => {
  const tree = await setUp({ list: [] });
  const versions = [];
  for (let n = 0; n < 12; n++) versions.push(await tree.put('/text', `${n}`.padEnd(200_000, 'x')));
  const feed = tree.follow(`after: ${tree.version}`);
  await eventually(() => expect(feed.received).toHaveLength(12));
  versions.push(
    await tree.put(
      '/list',
      Array.from({ length: 21_000 }, (_, n) => n),
    ),
  );
  versions.push(await tree.patch({ op: 'remove', path: '/list/0' }), await tree.put('/text', 'end'));
  await eventually(() => expect(feed.received).toHaveLength(15));
  expect(feed.received.map(({ version }) => version)).toEqual(versions);
  expect(JSON.stringify(copyOf({ list: [] }, feed.received))).toBe(JSON.stringify((await tree.read()).value));
  await feed.close();
});

test('a change of thousands of places is one update, even while writes go on', async () => {
  const tasks = (n: number) => ({
    ...Array.from({ length: 3000 }, (_, id) => ({ isMine: id % 2 === 0, n })),
  });
  const tree = await setUp({ tasks: tasks(0) }, []);
  await tree.grant('ALLOW', '/tasks/*', { when: 'before.isMine' });
  const [start, { position }] = [await tree.read(), await tree.poll('')];
  const feed = tree.follow(`after: ${position}`);
  const versions = [await tree.put('/tasks', tasks(1)), await tree.put('/tasks/2998/isMine', false)];
  await eventually(() => expect(feed.received.map(({ version }) => version)).toEqual(versions));
  expect(feed.received[0].patch).toHaveLength(1500);
  expect(copyOf(start.value, feed.received)).toEqual((await tree.read()).value);
  expect((await tree.poll(`after: ${position}`)).nodes[0]).toEqual(feed.received[0]);
  await feed.close();
});

test('bad input is refused with its cause, and a tree with no grant looks like none', async () => {
  const [tree, other] = [await setUp({}), await setUp({})];
  const cases = [
    ['after: 99999', tree.reader, 'BAD_INPUT', '"after" lies ahead'],
    ['path: "a"', tree.reader, 'BAD_INPUT', 'JSON Pointer'],
    ['', other.reader, 'NOT_FOUND', `There is no tree "${tree.name}" that you may read.`],
    ['', await admin.register('watcher', ['MONITOR']), 'FORBIDDEN', 'role'],
  ] as const;
  for (const [args, api, code, message] of cases) {
    await expect(tree.poll(args, api)).rejects.toMatchObject(refusal(code, message));
    const query = `subscription { treeChanges(tree: "${tree.name}" ${args}) { position } }`;
    expect(await firstFromSubscription(api, query)).toMatchObject(refusal(code, message));
  }
});

test.each(seedRanges(2, 6))(
  'while patches, moves and grants come and go, a copy that is kept up ends as the tree reads now: seeds %d to %d',
  async (from, to) => {
    for (let seed = from; seed <= to; seed++) {
      const dice = new Dice(seed);
      const tree = await setUp({ a: randomValue(dice, 3), b: randomValue(dice, 3) }, ['/b']);
      const path = dice.chance(0.6) ? '' : randomPointer(dice, 1);
      const start = await tree.read(path);
      const [grants, polled] = [[] as string[], { value: start.value, position: start.version }];
      const feed = tree.follow(`path: "${path}", after: ${start.version}`);
      for (let step = 0; step < 14; step++) {
        if (dice.chance(0.25))
          grants.push((await admin.grant({ to: tree.name, ...randomReadGrant(dice, tree.name) })).id);
        else if (dice.chance(0.15) && grants.length > 0)
          await endGrant(grants.shift()!).catch(() => 'It has moved.');
        else if (dice.chance(0.3))
          await move(tree.name, `/${dice.pick(KEYS)}${randomPointer(dice, 1)}`, `/${dice.pick(KEYS)}`).catch(
            () => 'Many are refused.',
          );
        else
          await admin.propose({
            tree: tree.name,
            patch: randomPatch(dice, await admin.treeValue(tree.name)),
          });
        if (dice.chance(0.6)) continue;
        const { nodes, position } = await tree.since(polled.position, path);
        Object.assign(polled, { value: copyOf(polled.value, nodes), position });
        expect({ seed, value: polled.value }).toEqual({ seed, value: (await tree.read(path)).value });
      }
      const { value } = await tree.read(path);
      await eventually(() =>
        expect({ seed, value: copyOf(start.value, feed.received) }).toEqual({ seed, value }),
      );
      await feed.close();
    }
  },
);

describeWithPostgres('with two servers', () => {
  test('a reader hears of writes through the other, and goes on there when its own stops', async () => {
    const first = await serve('postgres');
    const second = await serve(first.storage);
    await second.admin.grant({ to: 'admin', access: ALL, resource: 'tree:*' });
    const tree = await setUp({ log: [] }, [''], second.admin);
    const before = tree.follow(`after: ${tree.version}`, tree.reader.at(first.url));
    for (const n of [1, 2]) await tree.put('/log/-', n);
    await eventually(() => expect(before.received).toHaveLength(2));
    await first.stop();
    await tree.put('/log/-', 3);
    const after = tree.follow(`after: ${before.received.at(-1).position}`);
    await tree.put('/log/-', 4);
    await eventually(() => expect(after.received).toHaveLength(2));
    expect(copyOf({ log: [] }, [...before.received, ...after.received])).toEqual({ log: [1, 2, 3, 4] });
    await after.close();
  });
});
