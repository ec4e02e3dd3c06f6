import { refusal, type Api } from '@test/api';
import { request } from '@test/changes';
import { copiesOf } from '@test/disk';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';
import { reportSection } from '@test/tiers';

const DAY_MS = 86_400_000;
const LONG_AGO = '2020-01-01T00:00:00Z';
const CHANGES = 'changeCount changes { path before { value } after { value } }';
const REVERT = `mutation ($tree: ID = "work", $proposals: [ID!], $agent: ID, $since: DateTime, $until: DateTime,
    $waive: [String!], $dryRun: Boolean, $expectedPlan: String, $reason: String = "Gone bad") {
  revertPatches(tree: $tree, proposals: $proposals, agent: $agent, since: $since, until: $until, waive: $waive,
    reason: $reason, dryRun: $dryRun, expectedPlan: $expectedPlan) {
    reverted alreadyReverted notes plan position difference { ${CHANGES} }
    conflicts { path proposal kind changedBy changedIn position } } }`;
const REPAIR = `mutation ($patch: JSON!, $waive: [String!], $dryRun: Boolean, $expectedPlan: String) {
  repairTree(tree: "work", patch: $patch, waive: $waive, reason: "By hand", dryRun: $dryRun, expectedPlan: $expectedPlan) {
    plan position difference { ${CHANGES} } } }`;
const RULES = {
  schemas: { '/tasks/*': { type: 'object', required: ['state'] } },
  invariants: [{ name: 'rises', at: '/count', expr: 'after >= before', message: 'It only rises.' }],
};
const FIRST = { tasks: { a: { state: 'open' }, b: { state: 'open' } }, log: ['start'], count: 0 };
const BAD = { agent: 'bad', since: LONG_AGO };

const set = (path: string, value: unknown) => ({ op: 'replace', path, value });
const add = (path: string, value: unknown) => ({ op: 'add', path, value });
const replay = (api: Api) => api.ask('{ replay { diverged divergedInputs } }');
const SOUND = { diverged: 0, divergedInputs: 0 };

describeEachStore("an operator's order", (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind, { DOCKET_SNAPSHOT_EVENTS: '10' })));

  async function team(policy: object = {}, first: object = FIRST) {
    const admin = await server.admin.newWorkspace();
    await admin.createTree('work', first);
    await admin.setPolicy({ trees: { work: RULES }, ...policy });
    const writer = async (id: string) => {
      const agent = await admin.agentWith(id, ['READ ADD REPLACE REMOVE', 'tree:*'], ['CALL', 'tool:*']);
      return Object.assign((...patch: object[]) => agent.propose({ tree: 'work', patch }), { agent });
    };
    const revert = (args: object, key?: string) => admin.ask(REVERT, args, key);
    const repair = (patch: unknown, args: object = {}) => admin.ask(REPAIR, { patch, ...args });
    return { admin, bad: await writer('bad'), good: await writer('good'), revert, repair };
  }

  test("undoes an agent's writes, leaves those of others, and shows wherever a change does", async () => {
    const { admin, bad, good, revert } = await team();
    const first = await bad(set('/tasks/a/state', 'junk'), add('/log/-', 'junk'));
    const second = await bad(set('/tasks/b/state', 'junk'));
    const theirs = await good(set('/tasks/b/state', 'done'), add('/log/0', 'mine'));
    const { id: incident } = await admin.ask(
      `mutation { openIncident(input: { title: "Bad", scope: { proposals: ["${first.id}"] } }) { id } }`,
    );
    await admin.ask('mutation { freezeTree(tree: "work", reason: "r") { frozen } }');
    const size = await admin.size();
    const plan = await revert({ ...BAD, dryRun: true });
    expect([plan.position, await admin.size()]).toEqual([null, size]);
    expect(plan).toMatchObject({ reverted: [first.id], difference: { changeCount: 2 } });
    expect(plan.conflicts).toEqual([
      {
        path: '/tasks/b/state',
        proposal: second.id,
        kind: 'PROPOSAL',
        changedBy: 'good',
        changedIn: theirs.id,
        position: theirs.decidedPosition,
      },
    ]);

    const done = await revert({ ...BAD, expectedPlan: plan.plan }, 'once');
    expect([done, await revert({ ...BAD, expectedPlan: plan.plan }, 'once')]).toEqual([
      { ...plan, position: size },
      done,
    ]);
    const tree = { ...FIRST, tasks: { a: { state: 'open' }, b: { state: 'done' } }, log: ['mine', 'start'] };
    expect(await admin.treeValue('work')).toEqual(tree);
    const sizeAfter = await admin.size();
    expect(await revert(BAD)).toMatchObject({
      reverted: [],
      alreadyReverted: [first.id],
      position: null,
      notes: expect.arrayContaining(['There is nothing to undo.']),
    });
    expect([await admin.treeValue('work'), await admin.size()]).toEqual([tree, sizeAfter]);

    const { data } = await admin.send(`{
      then: tree(name: "work", path: "/tasks/a/state", at: { position: ${size - 1} }) { value }
      lastChange(tree: "work", path: "/tasks/a") { kind changedBy position }
      proposal(id: "${first.id}") { revertedBy { position by inPart } }
      incident(id: "${incident}") { timeline { nodes { summary redecision tree { changeCount } } } }
      treeHistory(tree: "work", path: "/tasks/a") { nodes { kind changedBy reason proposal { id } ${CHANGES} } } }`);
    expect(data.then.value).toBe('junk');
    expect(data.lastChange).toEqual({ kind: 'REVERT', changedBy: 'admin', position: size });
    expect(data.proposal.revertedBy).toEqual({ position: size, by: 'admin', inPart: false });
    expect(data.incident.timeline.nodes.slice(-2)).toMatchObject([
      { summary: expect.stringContaining('froze the tree work') },
      {
        summary: expect.stringMatching(/^admin undid 1 patch .* by bad .*Gone bad/),
        redecision: 'MATCHED',
        tree: { changeCount: 2 },
      },
    ]);
    expect(data.treeHistory.nodes).toMatchObject([
      {
        kind: 'REVERT',
        reason: 'Gone bad',
        changes: [{ path: '/tasks/a/state', before: { value: 'junk' }, after: { value: 'open' } }],
      },
      { kind: 'PROPOSAL', changedBy: 'bad', proposal: { id: first.id }, changeCount: 1 },
      { kind: 'TREE_CREATED', changes: [{ path: '/tasks/a', after: { value: { state: 'open' } } }] },
    ]);
    const positions = (first: number) =>
      admin.all('treeHistory(tree: "work", path: "/log/1",', 'position', first);
    expect(await positions(1)).toEqual([
      { position: theirs.decidedPosition },
      { position: first.decidedPosition },
    ]);
    expect(await replay(admin)).toEqual(SOUND);
  });

  test('is held to schemas, and to the invariants that it does not waive', async () => {
    const { admin, bad, revert, repair } = await team();
    await bad(set('/count', 99));
    const size = await admin.size();
    for (const dryRun of [true, false]) {
      const { errors } = await admin.send(REVERT, { ...BAD, dryRun });
      expect(errors[0].message).toMatch(
        /rises does not hold at tree:work\/count\. It only rises\..*waive: \["rises"\]/,
      );
      expect(errors[0].extensions).toMatchObject({
        code: 'CONFLICT',
        issues: [{ path: ['waive', 'rises'] }],
      });
    }
    await expect(revert({ ...BAD, waive: ['rise'] })).rejects.toMatchObject(
      refusal('BAD_INPUT', 'It has rises'),
    );
    const refused: [unknown, string, string][] = [
      [[{ op: 'remove', path: '/tasks/a/state' }], 'CONFLICT', 'schema for /tasks/* is not met'],
      [[set('/nothing', 1)], 'CONFLICT', '"/nothing" does not exist'],
      [{ op: 'remove' }, 'BAD_INPUT', 'list of operations'],
      [Array(1001).fill(set('/count', 100)), 'TOO_LARGE', '1001 operations'],
    ];
    for (const [patch, code, message] of refused)
      await expect(repair(patch, { waive: ['rises'] })).rejects.toMatchObject(refusal(code, message));
    expect(await repair([set('/count', 99)])).toMatchObject({
      position: null,
      difference: { changeCount: 0 },
    });
    expect(await admin.size()).toBe(size);

    await revert({ ...BAD, waive: ['rises'] });
    await repair([set('/count', -1)], { waive: ['rises'] });
    const orders = (await admin.all('events(', 'type data')).slice(size);
    expect(orders.map(({ type, data }) => [type, data.waived])).toEqual([
      ['PatchesReverted', ['rises']],
      ['TreeRepaired', ['rises']],
    ]);
    expect([(await admin.treeValue('work')).count, await replay(admin)]).toEqual([-1, SOUND]);
    const { tables } = await reportSection(admin, 'treeOrders');
    expect(tables[0].rows.map((row: any[]) => row.slice(2).map(({ text }) => text))).toEqual([
      [
        expect.stringMatching(/^admin undid 1 patch .* It did this: set \/count to 0\.$/),
        'Gone bad',
        'rises',
      ],
      [expect.stringMatching(/^admin repaired the tree work.*set \/count to -1/), 'By hand', 'rises'],
    ]);
  });

  test('refuses what is no approved patch to the tree, and changes nothing', async () => {
    const { admin, bad, revert } = await team({
      tiers: [{ name: 'held', match: ['tree:work/count'], review: 'always' }],
    });
    await admin.createTree('other', {});
    const fine = await bad(add('/log/-', 1));
    const refused: [string, string, string][] = [
      ['99999', 'NOT_FOUND', 'no proposal "99999"'],
      ['x', 'NOT_FOUND', 'no proposal "x"'],
      [String(fine.decidedPosition), 'NOT_FOUND', 'no proposal'],
      [(await bad(set('/nothing', 1))).id, 'BAD_INPUT', 'was denied'],
      [(await bad(set('/count', 1))).id, 'CONFLICT', 'still waiting'],
      [(await bad.agent.propose({ tool: 'mail' })).id, 'BAD_INPUT', 'tool call'],
      [
        (await bad.agent.propose({ tree: 'other', patch: [add('/a', 1)] })).id,
        'BAD_INPUT',
        'to the tree other',
      ],
    ];
    const size = await admin.size();
    for (const [id, code, message] of refused)
      await expect(revert({ proposals: [fine.id, id] })).rejects.toMatchObject(refusal(code, message));
    for (const args of [
      {},
      { proposals: [] },
      { agent: 'bad' },
      { ...BAD, proposals: [fine.id] },
      { ...BAD, reason: ' ' },
    ])
      await expect(revert(args)).rejects.toMatchObject(refusal('BAD_INPUT'));
    for (const args of [{ agent: 'bda' }, { tree: 'wrok' }])
      await expect(revert({ ...BAD, ...args })).rejects.toMatchObject(refusal('NOT_FOUND'));
    expect((await revert({ ...BAD, until: '2021-01-01T00:00:00Z' })).notes[1]).toContain('No patch of bad');
    expect(await admin.size()).toBe(size);
  });

  test('does what its dry run showed, whatever is written elsewhere meanwhile', async () => {
    const { admin, bad, good, revert, repair } = await team();
    await bad(add('/log/0', 'junk'), set('/tasks/a/state', 'junk'));
    const patch = [set('/tasks/b/state', 'mended'), { op: 'remove', path: '/log/0' }];
    const plans = async () => [
      (await revert({ ...BAD, dryRun: true })).plan,
      (await repair(patch, { dryRun: true })).plan,
    ];
    const [forRevert, forRepair] = await plans();
    await good(add('/log/-', 'more'), set('/count', 1));
    expect(await plans()).toEqual([forRevert, forRepair]);
    await good(set('/tasks/a/state', 'done'), set('/tasks/b/state', 'done'));
    const stale = refusal('CONFLICT', 'no longer the plan');
    await expect(revert({ ...BAD, expectedPlan: forRevert })).rejects.toMatchObject(stale);
    await expect(repair(patch, { expectedPlan: forRepair })).rejects.toMatchObject(stale);

    const mine = Array.from({ length: 40 }, (_, index) => index);
    for (const index of mine) await bad(add('/log/1', `junk ${index}`));
    const writing = async () => {
      for (const index of mine) await good(add('/log/0', index));
    };
    const [one, other] = await Promise.all([revert(BAD), revert(BAD), writing()]);
    expect([one.reverted.length, other.reverted.length].sort()).toEqual([0, 41]);
    expect((await admin.treeValue('work')).log).toEqual([...mine.toReversed(), 'start', 'more']);
    expect(await replay(admin)).toEqual(SOUND);
  });

  test('makes a waiting patch stale, and a clean restart impossible', async () => {
    const { admin, bad, repair } = await team({
      tiers: [{ name: 'held', match: ['tree:work/count'], review: 'always' }],
    });
    const { id: attempt } = await bad.agent.ask(
      'mutation { startAttempt(input: { task: "t", runtime: "r", budget: 9, scope: "tree:work/tasks/a" }) { id } }',
    );
    const waiting = await bad(set('/count', 5));
    const { position } = await repair([set('/count', 1), set('/tasks/a/state', 'mended')]);
    expect(
      await admin.ask(`mutation { review(proposal: "${waiting.id}", approve: true, reason: "r") { code } }`),
    ).toEqual({ code: 'CONFLICT' });
    await expect(
      admin.ask(
        `mutation { restartAttempt(attempt: "${attempt}", calls: 1, kind: CLEAN, reason: "r") { id } }`,
      ),
    ).rejects.toMatchObject(refusal('CONFLICT', `at position ${position}`));
  });

  test('needs a second person under change control, while agents go on writing', async () => {
    const { admin, bad, good, revert } = await team();
    const colleague = await admin.register('colleague', ['ADMIN']);
    await admin.setPolicy({ changeControl: { people: 2 } });
    await bad(add('/log/0', 'junk'));
    expect((await revert({ ...BAD, dryRun: true })).reverted).toHaveLength(1);
    await expect(revert(BAD)).rejects.toMatchObject(refusal('FORBIDDEN'));
    const ask = (command: string, args: object) =>
      request(admin, { command, arguments: { tree: 'work', ...args } });
    const outdated = refusal('CONFLICT', 'no longer the plan');
    await expect(ask('revertPatches', { ...BAD, expectedPlan: 'old' })).rejects.toMatchObject(outdated);
    await expect(ask('repairTree', { patch: [set('/count', 1)], expectedPlan: 'old' })).rejects.toMatchObject(
      outdated,
    );
    const { id } = await ask('revertPatches', {
      ...BAD,
      expectedPlan: (await revert({ ...BAD, dryRun: true })).plan,
    });
    await good(add('/log/-', 'more'));
    expect(await admin.treeValue('work')).toMatchObject({ log: ['junk', 'start', 'more'] });
    await colleague.ask(`mutation { approveChange(id: "${id}", reason: "r") { id } }`);
    expect([(await admin.treeValue('work')).log, await replay(admin)]).toEqual([['start', 'more'], SOUND]);
  });

  test('loses an erased text, never brings it back, and outlasts retention and a restart', async () => {
    const { admin, bad, revert, repair } = await team(
      {},
      { people: { 'Quilla/Zarn': 'Quilla/Zarn' }, note: 'Quilla/Zarn' },
    );
    const removal = await bad({ op: 'remove', path: '/people/Quilla~1Zarn' });
    await bad(set('/note', 'junk'));
    await revert({ proposals: [removal.id] }, 'kept');
    await repair([{ op: 'copy', from: '/people/Quilla~1Zarn', path: '/copy' }]);
    await admin.ask('mutation { erase(texts: ["Quilla/Zarn"], reason: "r") { events } }');
    expect((await revert({ proposals: [removal.id] }, 'kept')).difference).toEqual({
      changeCount: 1,
      changes: [],
    });
    expect((await revert(BAD)).reverted).toHaveLength(1);
    const tree = await admin.treeValue('work');
    expect(tree).toEqual({
      people: { [tree.note]: tree.note },
      note: expect.stringMatching(/^erased-/),
      copy: tree.note,
    });
    expect(await copiesOf(server.storage, 'quilla')).toEqual([]);

    server.clock.offsetMs = 2 * DAY_MS;
    await admin.ask('mutation { setRetention(days: 1, reason: "r") { days } }');
    expect((await admin.ask('mutation { applyRetention { events } }')).events).toBeGreaterThan(0);
    await server.stop();
    server = await serve(server.storage);
    server.clock.offsetMs = 2 * DAY_MS;
    expect([await admin.at(server.url).treeValue('work'), await replay(admin.at(server.url))]).toEqual([
      tree,
      SOUND,
    ]);
  });
});
