import { Api } from '@test/api';
import { approve, CLEAN, controlled, replayed, request } from '@test/changes';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';

const MOVE = `mutation ($from: String!, $to: String!, $dryRun: Boolean, $expectedPlan: String) {
  moveNode(tree: "board", from: $from, to: $to, reason: "Tidier", dryRun: $dryRun, expectedPlan: $expectedPlan) {
    from to plan position notes staleProposals disturbedAttempts moved { kind name from to grant newGrant }
    difference { changeCount changes { path before { exists value } after { exists value } } } } }`;
const TASKS = { a: { pay: 7, done: false } };
const put = (path: string, value: unknown) => ({ tree: 'board', patch: [{ op: 'add', path, value }] });
const move = (api: Api, more: object = {}) => api.ask(MOVE, { from: '/tasks', to: '/work/todo', ...more });

describeEachStore('an operator', (kind) => {
  let server: TestServer;
  beforeAll(async () => {
    server = await serve(kind);
  });

  /** `worker` may write tasks, but not read their pay, and a change of pay is reviewed. */
  async function board() {
    const admin = await server.admin.newWorkspace();
    await admin.createTree('board', { tasks: TASKS, work: {} });
    const [olga, worker] = [await admin.register('olga', ['OPERATOR']), await admin.register('worker')];
    const grant = (terms: object) => admin.grant({ to: 'worker', ...terms });
    await grant({ access: ['READ'], resource: 'tree:board' });
    const allow = await grant({
      access: ['ADD', 'REPLACE'],
      resource: 'tree:board/tasks',
      reason: 'Its job',
    });
    const deny = await grant({ effect: 'DENY', access: ['READ'], resource: 'tree:board/tasks/*/pay' });
    await admin.setPolicy({ tiers: [{ name: 'pay', match: ['tree:board/tasks/*/pay'], review: 'always' }] });
    return { admin, olga, worker, allow, deny };
  }

  test('moves a node with its rules, as the dry run showed', async () => {
    const { admin, olga, worker, allow, deny } = await board();
    const waiting = await worker.propose(put('/tasks/a/pay', 9));
    const attempt = await worker.ask(
      'mutation { startAttempt(input: { task: "t", runtime: "r", budget: 9, scope: "tree:board/tasks/b" }) { id } }',
    );
    const size = await admin.size();
    const dryRun = await move(olga, { dryRun: true });
    expect(dryRun).toMatchObject({
      position: null,
      staleProposals: [waiting.id],
      disturbedAttempts: [attempt.id],
      moved: [
        {
          kind: 'GRANT',
          name: 'ALLOW ADD, REPLACE to worker',
          to: 'tree:board/work/todo',
          grant: allow.id,
          newGrant: null,
        },
        { kind: 'GRANT', from: 'tree:board/tasks/*/pay', to: 'tree:board/work/todo/*/pay', grant: deny.id },
        { kind: 'TIER', name: 'pay', to: 'tree:board/work/todo/*/pay' },
      ],
      difference: {
        changes: [
          { path: '/tasks', before: { value: TASKS }, after: { exists: false } },
          { path: '/work/todo', before: { exists: false }, after: { value: TASKS } },
        ],
      },
    });
    expect(await admin.size()).toBe(size);

    const used = await worker.propose(put('/tasks/a/done', true), 'time decidedPosition');
    const { moved, position } = await move(olga, { expectedPlan: dryRun.plan });
    expect(await worker.treeValue('board')).toEqual({ work: { todo: { a: { done: true } } } });
    const past = await worker.ask(
      `{ tree(name: "board", at: { position: ${used.decidedPosition} }) { value } }`,
    );
    expect(past.value).toEqual({ tasks: { a: { done: true } }, work: {} });
    const { nodes } = await worker.ask('{ treeChanges(tree: "board", after: 0) { nodes { patch } } }');
    expect(JSON.stringify(nodes)).toContain('done');
    expect(JSON.stringify(nodes)).not.toContain('pay');
    expect(
      await admin.ask(
        `{ grantRecord(id: "${moved[0].newGrant}") { reason lastUsedAt grant { grantedBy grantedAt replaces } } }`,
      ),
    ).toEqual({
      reason: 'Its job',
      lastUsedAt: used.time,
      grant: { grantedBy: 'admin', grantedAt: allow.grantedAt, replaces: allow.id },
    });
    expect((await worker.propose(put('/work/todo/a/pay', 9))).status).toBe('PENDING');
    expect((await worker.propose(put('/tasks', {}))).code).toBe('FORBIDDEN');
    expect(position).toBeGreaterThan(size);
    expect(await replayed(admin)).toEqual(CLEAN);
  });

  test("finds a node's last change and its history at the places that it was moved from", async () => {
    const { admin, olga, worker } = await board();
    await worker.propose(put('/tasks/a/done', true));
    await move(olga);
    await worker.propose(put('/work/todo/a/note', 'x'));
    await move(olga, { from: '/work/todo/a', to: '/work/todo/b' });
    const lastChange = async (path: string) => {
      const found = await admin.ask(
        `{ lastChange(tree: "board", path: "${path}") { kind changedBy path grants { resource } } }`,
      );
      return (
        found && `${found.kind} ${found.changedBy} ${found.path} ${found.grants[0]?.resource ?? ''}`.trim()
      );
    };
    const paths = [
      '/work/todo/b/done',
      '/work/todo/b',
      '/work/todo/b/pay',
      '/work/todo/b/none',
      '/work',
      '/tasks/a',
    ];
    expect(await Promise.all(paths.map(lastChange))).toEqual([
      'PROPOSAL worker /tasks/a/done tree:board/tasks',
      'PROPOSAL worker /work/todo/a tree:board/work/todo',
      'TREE_CREATED admin /tasks/a/pay',
      null,
      'MOVE olga /work',
      'MOVE olga /tasks/a',
    ]);
    for (const first of [1, 50]) {
      const history = await admin.all('treeHistory(tree: "board", path: "/work/todo/b",', 'kind path', first);
      expect(history.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
        'MOVE /work/todo/b',
        'PROPOSAL /work/todo/a',
        'MOVE /work/todo/a',
        'PROPOSAL /tasks/a',
        'TREE_CREATED /tasks/a',
      ]);
    }
  });

  test('is refused a move with each cause, and nothing changes', async () => {
    const { admin } = await board();
    const { plan } = await move(admin, { dryRun: true });
    await admin.grant({ to: 'worker', access: ['REMOVE'], resource: 'tree:board/tasks/a' });
    const size = await admin.size();
    await expect(move(admin, { expectedPlan: plan })).rejects.toThrow('no longer the plan');
    await expect(move(admin, { to: '/work' })).rejects.toMatchObject({ code: 'CONFLICT' });
    await expect(move(admin, { from: 'tasks' })).rejects.toThrow('from: must be a JSON Pointer');
    const { errors } = await admin.send(MOVE, { from: '/tasks/a', to: '/work/a' });
    expect(errors[0].extensions.issues.map(({ message }: any) => message)).toEqual([
      expect.stringMatching(/ALLOW ADD, REPLACE .* applies at tree:board\/tasks\/a, and would not at/),
      expect.stringMatching(/DENY READ .* applies at/),
      expect.stringMatching(/^The tier pay applies at/),
    ]);
    expect([await admin.size(), await admin.treeValue('board')]).toEqual([size, { tasks: TASKS, work: {} }]);
  });

  test('asks a colleague for a move, while agents go on writing in the node', async () => {
    const admin = await server.admin.newWorkspace();
    const worker = await admin.register('writer');
    await admin.grant({ to: 'writer', access: ['ADD'], resource: 'tree:board/tasks', reason: 'Its job' });
    const { ana } = await controlled(admin);
    expect((await move(admin, { to: '/todo', dryRun: true })).moved).toHaveLength(1);
    await expect(move(admin, { to: '/todo' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
    const asked = await request(admin, {
      command: 'moveNode',
      arguments: { tree: 'board', from: '/tasks', to: '/todo' },
    });
    expect(asked.changes[0].summary).toBe('move /tasks to /todo in the tree board');
    expect((await worker.propose(put('/tasks/a', 1))).status).toBe('APPROVED');
    expect((await approve(ana, asked)).status).toBe('APPLIED');
    expect(await admin.treeValue('board')).toEqual({ todo: { a: 1 } });
    const [{ id }] = await admin.all('grants(to: "writer",', 'id');
    expect(await admin.ask(`{ grantRecord(id: "${id}") { reason } }`)).toEqual({ reason: 'Its job' });
    expect(await replayed(admin)).toEqual(CLEAN);
  });

  test('freezes a tree, sees what that stops, and thaws it', async () => {
    const { admin, olga, worker } = await board();
    const order = (name: string, more = '') =>
      olga.ask(
        `mutation { ${name}(tree: "board", reason: "Year end" ${more}) { frozen denied plan position } }`,
      );
    const look = (api: Api, at = '') =>
      api.ask(
        `{ tree(name: "board" ${at}) { frozen ${api === worker ? '' : 'freeze { frozenBy reason position }'} } }`,
      );
    const waiting = await worker.propose(put('/tasks/a/pay', 9));
    expect(await order('freezeTree', 'dryRun: true')).toMatchObject({ denied: [waiting.id], position: null });
    expect(await look(worker)).toEqual({ frozen: false });

    const { denied, position } = await order('freezeTree');
    const frozen = { frozen: true, freeze: { frozenBy: 'olga', reason: 'Year end', position } };
    expect([denied, await look(admin), await look(worker)]).toEqual([[waiting.id], frozen, { frozen: true }]);
    expect(await worker.propose(put('/tasks/b', 1))).toMatchObject({
      code: 'CONFLICT',
      explanation: expect.stringContaining('frozen'),
    });
    await expect(
      admin.ask(`mutation { review(proposal: "${waiting.id}", approve: true, reason: "r") { status } }`),
    ).rejects.toThrow('because the tree was frozen');
    await expect(order('freezeTree')).rejects.toThrow(/already frozen.*olga froze the tree board.*Year end/);
    const tests = [
      { name: 'writes', agent: 'worker', steps: [{ ...put('/tasks/a/done', true), expect: 'APPROVED' }] },
    ];
    await admin.ask('mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "r") { notes } }', {
      manifest: { tests },
    });

    const { plan } = await order('thawTree', 'dryRun: true');
    await order('thawTree');
    expect(await look(admin)).toEqual({ frozen: false, freeze: null });
    expect(await look(admin, `at: { position: ${position} }`)).toEqual(frozen);
    await order('freezeTree');
    await expect(order('thawTree', `expectedPlan: "${plan}"`)).rejects.toThrow('frozen anew');
    expect(await replayed(admin)).toEqual(CLEAN);
  });
});
