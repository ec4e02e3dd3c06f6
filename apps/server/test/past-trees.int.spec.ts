import { built } from '@test/built';
import { serve } from '@test/server';

const { History } = built('libs/ledger/src/history');
const REPLAYED = 'decisions matched diverged';

/** Four trees, of which `a` is patched and `d` is never touched. */
async function trees() {
  const { admin } = await serve('sqlite', { DOCKET_SNAPSHOT_EVENTS: '5' });
  for (const name of 'abcd') await admin.createTree(name, { n: 0, held: 0 });
  const agent = await admin.agentWith('agent', ['READ REPLACE', 'tree:*'], ['CALL', 'tool:pay']);
  const set = (tree: string, path: string, value: unknown) =>
    agent.propose({ tree, patch: [{ op: 'replace', path, value }] });
  const start = (await admin.size()) - 1;
  await set('a', '/n', 1);

  const folds = jest.spyOn(History.prototype, 'stateAt');
  /** The answer, and the trees of each past state that it took. */
  async function ask(query: string) {
    folds.mockClear();
    return [await admin.ask(query), folds.mock.calls.map(([, wanted = []]) => wanted)];
  }
  return { admin, agent, set, start, ask };
}

afterEach(() => jest.restoreAllMocks());

test('a read of the past folds only the tree that it asks about, and only if that has changed', async () => {
  const { start, ask } = await trees();
  const at = `at: { position: ${start} }`;
  expect(await ask(`{ tree(name: "a", path: "/n", ${at}) { value } }`)).toEqual([{ value: 0 }, [['a']]]);
  expect(await ask(`{ tree(name: "d", path: "/n", ${at}) { value } }`)).toEqual([{ value: 0 }, []]);
  expect(await ask('{ tree(name: "d", at: { position: 3 }) { value } }')).toEqual([null, [['d']]]);
  expect(await ask(`{ treeNames(${at}) }`)).toEqual([[...'abcd'], [[]]]);
  expect(await ask(`{ grants(${at}) { nodes { to } } }`)).toMatchObject([{ nodes: { length: 2 } }, [[]]]);
  expect(await ask('{ lastChange(tree: "a", path: "/n") { before } }')).toEqual([{ before: 0 }, [['a']]]);
});

test('a replay folds the trees of its range, and of what was pending at its start', async () => {
  const { admin, set, ask } = await trees();
  await admin.setPolicy({ tiers: [{ name: 'held', match: ['tree:b/held'], review: 'always' }] });
  const pending = await set('b', '/held', 1);
  const from = `from: { position: ${(await admin.size()) - 1} }`;
  await set('c', '/n', 1);
  await admin.ask(`mutation { review(proposal: "${pending.id}", approve: true, reason: "r") { id } }`);
  expect(await ask(`{ replay(${from}) { ${REPLAYED} } }`)).toEqual([
    { decisions: 2, matched: 2, diverged: 0 },
    [[], ['b', 'c']],
  ]);
});

test('a replay and a timeline find the trees that a rule monitor reads', async () => {
  const { admin, agent, set, ask } = await trees();
  const incident = 'mutation { openIncident(input: { title: "t", scope: { agents: ["agent"] } }) { id } }';
  const { id } = await admin.ask(incident);
  const timeline = `{ incident(id: "${id}") { timeline { nodes { redecision } } } }`;
  expect((await ask(timeline))[1]).toEqual([['a']]);

  await admin.setPolicy({
    ruleMonitors: [{ id: 'rule', expr: 'trees.d.n == 0' }],
    tiers: [{ name: 'pay', match: ['tool:pay'], monitors: ['rule'] }],
  });
  expect((await agent.propose({ tool: 'pay' })).status).toBe('APPROVED');
  await set('d', '/n', 1);
  expect((await agent.propose({ tool: 'pay' })).status).toBe('DENIED');
  expect((await ask(`{ replay { ${REPLAYED} } }`))[0]).toEqual({ decisions: 4, matched: 4, diverged: 0 });
  const { nodes } = (await ask(timeline))[0].timeline;
  expect(new Set(nodes.map(({ redecision }: any) => redecision))).toEqual(new Set(['MATCHED']));
});
