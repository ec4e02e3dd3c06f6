import { refusal, type Api } from '@test/api';
import { serve } from '@test/server';

let admin: Api;
let created: number;
const members = (args: string, first?: number) =>
  admin.all(`treeMembers(name: "t", ${args},`, 'key kind size preview', first);

beforeAll(async () => {
  ({ admin } = await serve('sqlite'));
  await admin.createTree('t', { 'a/b': [0, null, { c: 1 }, [], false], long: 'x'.repeat(5000) });
  created = (await admin.size()) - 1;
});

test('a level is listed without what lies beneath it, and a long string is cut', async () => {
  expect(await members('path: ""', 1)).toEqual([
    { key: 'a/b', kind: 'ARRAY', size: 5, preview: null },
    { key: 'long', kind: 'VALUE', size: 0, preview: `"${'x'.repeat(200)}…"` },
  ]);
});

test("an array's indices stay true across pages", async () => {
  const listed = (await members('path: "/a~1b"', 2)).map(
    ({ key, kind, preview }) => `${key} ${preview ?? kind}`,
  );
  expect(listed).toEqual(['0 0', '1 null', '2 OBJECT', '3 ARRAY', '4 false']);
});

test('a value, an absent node and a moment before the tree have no members', async () => {
  for (const args of ['path: "/long"', 'path: "/constructor"', `at: { position: ${created - 1} }`])
    expect(await members(args)).toEqual([]);
});

test("a wide object's members follow its changes", async () => {
  await admin.createTree('wide', {
    o: Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`k${n}`, n])),
  });
  const first = async (path: string) =>
    (await admin.ask(`{ treeMembers(name: "wide", path: "${path}", first: 1) { nodes { key size } } }`))
      .nodes[0];
  expect([(await first('')).size, (await first('/o')).key]).toEqual([1500, 'k0']);
  const agent = await admin.agentWith('agent', ['REMOVE', 'tree:wide']);
  await agent.propose({ tree: 'wide', patch: [{ op: 'remove', path: '/o/k0' }] });
  expect([(await first('')).size, (await first('/o')).key]).toEqual([1499, 'k1']);
});

test('a node gives its value only if that is small', async () => {
  await admin.createTree('mixed', { small: { n: null }, large: 'x'.repeat(70_000) });
  const node = (path: string, name = 'mixed') =>
    admin.ask(`{ treeNode(name: "${name}", path: "${path}") { exists value tooLarge } }`);
  expect(await node('/small')).toEqual({ exists: true, value: { n: null }, tooLarge: false });
  expect(await node('')).toEqual({ exists: true, value: null, tooLarge: true });
  expect(await node('/absent')).toEqual({ exists: false, value: null, tooLarge: false });
  expect(await node('', 'unknown')).toBeNull();
});

test('a frozen tree is listed, with the plan that thaws it, until it is thawed', async () => {
  const frozen = () => admin.ask('{ frozenTrees { name freeze { reason thawPlan } } }');
  await admin.ask('mutation { freezeTree(tree: "t", reason: "Retired") { frozen } }');
  const [listed, ...others] = await frozen();
  expect([listed.name, listed.freeze.reason, others]).toEqual(['t', 'Retired', []]);
  await admin.ask(
    `mutation { thawTree(tree: "t", reason: "r", expectedPlan: "${listed.freeze.thawPlan}") { frozen } }`,
  );
  expect(await frozen()).toEqual([]);
});

test('a path that is no pointer is refused', async () => {
  await expect(members('path: "long"')).rejects.toMatchObject(refusal('BAD_INPUT', 'JSON Pointer'));
});
