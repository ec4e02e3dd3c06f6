// Erasing a person by their id and their record, through a real server.
import { eventually, type Api } from '@test/api';
import { approve, CLEAN, read, replayed, request } from '@test/changes';
import { Desk, DESK_POLICY } from '@test/desk';
import { copiesOf } from '@test/disk';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';

const PARAMETERS =
  '$texts: [String!], $onBehalfOf: [String!], $records: [String!], $dryRun: Boolean, $expect: String';
const ARGUMENTS =
  'texts: $texts, onBehalfOf: $onBehalfOf, records: $records, dryRun: $dryRun, expectedFingerprint: $expect, reason: "u7 asked"';
const HER = { onBehalfOf: ['u7'], records: ['tree:shop/users/u7'] };

/** All that is only hers begins with `only-her-`. */
const shop = () => ({
  users: {
    u7: {
      first: 'Noah',
      last: 'only-her-last',
      email: 'only-her-mail@example.com',
      born: '1985-03-14',
      town: 'only-her-town',
    },
    u8: { first: 'Noah', last: 'Green', email: 'green@example.com', born: '1985-03-14', town: 'Ilsmere' },
  },
  orders: { o1: { user: 'u7', status: 'open' } },
});

describeEachStore('erasing a person', (kind) => {
  let server: TestServer;
  let desk: Desk;
  let admin: Api;
  const erase = (variables: object) =>
    admin.ask(
      `mutation (${PARAMETERS}) { erase(${ARGUMENTS}) { events sessions proposals warnings fingerprint statement
        distinctive related onBehalfOf { sessions proposals } records { found places } places { path excerpt } } }`,
      variables,
    );
  const jobOf = (id: string) =>
    admin.ask(`{ job(id: "${id}") { status done total result error { code message } } }`);
  async function finished({ id }: { id: string }) {
    await eventually(async () => expect(['QUEUED', 'RUNNING']).not.toContain((await jobOf(id)).status));
    return jobOf(id);
  }
  const start = (variables: object) =>
    admin.ask(`mutation (${PARAMETERS}) { startErasure(${ARGUMENTS}) { id } }`, variables);
  const patch = (path: string, value: unknown, more = {}) =>
    desk.agent.propose({ tree: 'shop', patch: [{ op: 'replace', path, value }], ...more });
  const order = (call: string, variables = {}, key?: string) =>
    admin.ask(
      `mutation ${'patch' in variables ? '($patch: JSON!)' : ''} { ${call} { __typename } }`,
      variables,
      key,
    );

  beforeAll(async () => void (server = await serve(kind, { DOCKET_SNAPSHOT_EVENTS: '10' })));
  beforeEach(async () => {
    desk = await Desk.open((admin = await server.admin.newWorkspace()));
    await admin.createTree('shop', shop());
    await admin.grant({ to: 'agent', access: ['READ', 'REPLACE'], resource: 'tree:shop' });
  });
  afterEach(() => desk.expectReplay());

  test('as a job, it leaves nothing of her sessions or her record, and all of her namesake', async () => {
    const held = { name: 'held', match: ['tool:hold', 'tree:shop/users/u7/born'], review: 'always' };
    await admin.setPolicy({ ...DESK_POLICY, tiers: [held] });
    const reviewer = await admin.register('rita', ['REVIEWER']);
    const review = (id: string, approve: boolean, reason: string) =>
      reviewer.send(
        `mutation { review(proposal: "${id}", approve: ${approve}, reason: "${reason}") { status } }`,
      );
    const hers = { onBehalfOf: 'u7', context: { note: 'only-her-context' } };
    await desk.say('only-her-talk', 'only-her-message');
    await patch('/orders/o1/status', 'paid', { session: 'only-her-talk', justification: 'only-her-why' });
    await desk.run('only-her-talk', 'look_up', { note: 'only-her-argument' }, shop().users.u7, hers);
    await desk.call('only-her-talk', 'mail', { to: 'only-her-read' });
    await desk.refund('only-her-payee', 0.6, 'only-her-talk');
    await review(
      (await desk.call(undefined, 'hold', { note: 'only-her-held' }, hers)).id,
      false,
      'only-her-review',
    );
    const waiting = [
      await desk.call('only-her-talk', 'hold', { note: 'only-her-waits' }),
      await patch('/users/u7/born', 'only-her-born', hers),
      await patch('/users/u7/born', 'only-her-staff'),
    ];
    await desk.agent.propose({
      tree: 'shop',
      patch: [{ op: 'add', path: '/orders/o2', value: 'only-her-denied' }],
      ...hers,
    });
    const moved = await patch('/users/u7/town', 'only-her-new-town');
    await order(
      `revertPatches(tree: "shop", proposals: ["${moved.id}"], reason: "only-her-revert")`,
      {},
      'revert',
    );
    await order('repairTree(tree: "shop", patch: $patch, reason: "only-her-repair")', {
      patch: [
        {
          op: 'replace',
          path: '/users',
          value: { ...shop().users, u7: { ...shop().users.u7, last: 'only-her-married' } },
        },
      ],
    });
    await order('moveNode(tree: "shop", from: "/users/u7", to: "/former", reason: "only-her-move")');
    await desk.run('his', 'look_up', {}, [shop().users.u8, shop().users.u7], { onBehalfOf: 'u8' });
    await desk.run('spared', 'look_up', {}, shop().users.u8, { onBehalfOf: 'u8' });
    const exported = await finished(
      await admin.ask('mutation { startExport(input: { proposals: {} }) { id } }'),
    );
    expect(exported.status).toBe('DONE');

    const { result: dryRun, error } = await finished(await start({ ...HER, dryRun: true }));
    expect(error).toBeNull();
    expect(dryRun).toMatchObject({
      onBehalfOf: [{ sessions: 1, proposals: 7 }],
      records: [{ found: true, places: ['tree:shop/former'] }],
      distinctive: ['only-her-mail@example.com'],
      related: ['tree:shop/orders/o1'],
      statement: expect.stringMatching(/^DRAFT/),
    });
    const job = await start({ ...HER, expect: dryRun.fingerprint });
    const { status, done, total, result } = await finished(job);
    expect([status, done, result.events]).toEqual(['DONE', total, dryRun.events]);
    expect(result.statement).toMatch(/1 conversation with you.*1 record about you.*1 other record.*Backups/s);
    expect(result.statement).not.toMatch(/u7|Noah|shop|DRAFT/);

    await eventually(async () =>
      expect((await desk.events('SessionClosed')).map(({ data }) => data.trigger)).toEqual([
        'ERASED',
        'ERASED',
      ]),
    );
    expect(await copiesOf(server.storage, 'only-her-')).toEqual([]);
    const tree = await admin.treeValue('shop');
    expect(tree).toMatchObject({ users: { u8: shop().users.u8 }, orders: { o1: { status: 'paid' } } });
    expect(JSON.stringify(tree.former)).not.toMatch(/Noah|1985/);
    const results = (await desk.events('OutcomeReported')).map(({ content }) => content?.result);
    expect(results).toEqual([
      undefined,
      [shop().users.u8, expect.objectContaining({ first: expect.stringMatching(/^erased-/) })],
      shop().users.u8,
    ]);
    expect((await desk.events('ContentErased'))[0].content.reason).toMatch(/^erased-\w+ asked$/);
    expect([await desk.refund('only-her-payee', 0.5), await desk.refund('only-her-payee', 0.4)]).toEqual([
      'BUDGET',
      'APPROVED',
    ]);
    for (const { id } of waiting) {
      await review(id, true, 'fine');
      expect((await admin.ask(`{ proposal(id: "${id}") { status } }`)).status).toBe('DENIED');
    }

    await erase({ texts: ['Ilsmere'] });
    expect((await jobOf(job.id)).result).toMatchObject({
      statement: result.statement,
      places: [],
      related: [],
    });
  });

  // The rest does not depend on the store.
  if (kind !== 'sqlite') return;

  test('says what matched nothing, refuses what is mistyped, and takes an id alone from no tree', async () => {
    await desk.call('talk', 'other', { to: 'customer_77' }, { onBehalfOf: 'customer_77' });
    await patch('/orders/o1/user', 'customer_77');
    expect(await erase({ onBehalfOf: ['Customer_78'], records: ['tree:shop/users/u9'] })).toMatchObject({
      events: 0,
      onBehalfOf: [{ sessions: 0, proposals: 0 }],
      records: [{ found: false }],
      warnings: [
        expect.stringContaining('Id 1 matched nothing'),
        expect.stringContaining('Record 1 matched nothing'),
      ],
    });
    await expect(start({ records: ['tree:shops/users/u7'] })).rejects.toThrow('no such tree');
    await expect(erase({ onBehalfOf: [' '] })).rejects.toThrow('onBehalfOf[0]');
    await expect(erase({})).rejects.toThrow('give at least one');
    expect(await erase({ onBehalfOf: ['customer_77'] })).toMatchObject({
      sessions: 1,
      related: ['tree:shop/orders/o1'],
    });
    expect((await admin.treeValue('shop')).orders.o1.user).toBe('customer_77');
  });

  test('needs a halt if a rule reads the record, and a fresh dry run if more is hers', async () => {
    const { fingerprint } = await erase({ ...HER, dryRun: true });
    await desk.call(undefined, 'other', {}, { onBehalfOf: 'u7' });
    await expect(erase({ ...HER, expect: fingerprint })).rejects.toThrow('Do the dry run again');
    await admin.setPolicy({
      ...DESK_POLICY,
      trees: { shop: { invariants: [{ name: 'barred', at: '/users/*', expr: 'before.town != "barred"' }] } },
    });
    expect((await finished(await start(HER))).error).toMatchObject({ code: 'CONFLICT' });
    expect((await admin.treeValue('shop')).users).toEqual(shop().users);
    await admin.order('halt');
    expect((await erase(HER)).warnings).toEqual([expect.stringContaining('reads tree:shop/users/u7/town')]);
  });

  test('under change control it takes two people, reaches requests, and keeps only its statement', async () => {
    const ana = await admin.register('ana', ['OPERATOR']);
    await admin.setPolicy({ ...DESK_POLICY, changeControl: { people: 2 } });
    const repair = (value: string) =>
      request(admin, {
        command: 'repairTree',
        reason: value,
        arguments: { tree: 'shop', patch: [{ op: 'replace', path: '/users/u7/town', value }] },
      });
    await approve(ana, await repair('asked-for-approved'), 'asked-for-agreed');
    const waiting = await repair('asked-for-requested');
    await desk.call(undefined, 'other', {}, { onBehalfOf: 'asked-for-id' });
    const person = { ...HER, onBehalfOf: ['asked-for-id'] };
    await expect(start(person)).rejects.toThrow('requestChange');

    const asked = await request(admin, { command: 'erase', arguments: person });
    expect(await read(ana, asked, 'onBehalfOf records')).toEqual(person);
    await approve(ana, asked);
    expect(await read(admin, asked, 'status records statement')).toEqual({
      status: 'APPLIED',
      records: null,
      statement: expect.stringContaining('1 record about you'),
    });
    expect(await copiesOf(server.storage, 'asked-for-')).toEqual([]);
    await expect(approve(ana, waiting)).rejects.toThrow('stale');
    expect(await replayed(admin)).toEqual(CLEAN);
  });
});
