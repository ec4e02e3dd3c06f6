// What a legal hold keeps from erasure and retention, and what it leaves to them, through a real server.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Api } from '@test/api';
import { approve, CLEAN, reject, replayed, request } from '@test/changes';
import { DAY_MS, Desk, DESK_POLICY } from '@test/desk';
import { copiesOf } from '@test/disk';
import { serve, type TestServer } from '@test/server';

describe('legal holds', () => {
  let server: TestServer;
  let desk: Desk;
  let admin: Api;
  const erase = (variables: object) =>
    admin.ask(
      `mutation ($texts: [String!], $onBehalfOf: [String!], $records: [String!], $dryRun: Boolean) {
        erase(texts: $texts, onBehalfOf: $onBehalfOf, records: $records, dryRun: $dryRun, reason: "asked") {
          events sessions proposals statement held { incident events } kept { position keptAs excerpt } } }`,
      variables,
    );
  const act = (mutation: string, id: string) =>
    admin.ask(`mutation { ${mutation}(incident: "${id}", reason: "r") { id } }`);
  async function hold(scope: string): Promise<string> {
    const { id } = await admin.ask(
      `mutation { openIncident(input: { title: "Sued", scope: ${scope} }) { id } }`,
    );
    await act('placeLegalHold', id);
    return id;
  }
  async function resultOf(mutation: string) {
    const { id } = await admin.ask(`mutation { ${mutation} { id } }`);
    return eventually(async () => {
      const job = await admin.ask(`{ job(id: "${id}") { status result error { message } } }`);
      expect(job).toMatchObject({ status: 'DONE', error: null });
      return job.result;
    });
  }
  const patch = (...operations: object[]) => desk.agent.propose({ tree: 'shop', patch: operations });
  const contents = async () => JSON.stringify(await admin.all('events(', 'content', 100));
  const tree = async () => (await admin.ask('{ tree(name: "shop") { value } }')).value;

  beforeAll(async () => void (server = await serve('sqlite')));
  beforeEach(async () => {
    desk = await Desk.open((admin = await server.admin.newWorkspace()));
    await admin.createTree('shop', {
      users: { u7: { name: 'Quilla Zarn', email: 'quilla@example.com' }, u8: { name: 'Bo Tarn' } },
      notes: { 'Tam Ovell': 1 },
    });
    await admin.grant({ to: 'agent', access: ['READ', 'ADD', 'REPLACE', 'REMOVE'], resource: 'tree:shop' });
  });
  afterEach(() => desk.expectReplay());

  test("a held call's whole session stays, even after the scope is narrowed, and the rest of her goes", async () => {
    await desk.say('complaint', 'held-before');
    const call = await desk.call('complaint', 'look_up', { to: 'quilla@example.com' }, { onBehalfOf: 'u7' });
    await desk.say('complaint', 'held-after');
    await desk.say('chat', 'free-message');
    await desk.call('chat', 'look_up', { note: 'free-argument' }, { onBehalfOf: 'u7' });
    const other = await desk.call(undefined, 'look_up');
    const incident = await hold(`{ proposals: ["${call.id}"] }`);
    await admin.ask(
      `mutation { noteIncident(incident: "${incident}", text: "quilla@example.com wrote") { id } }`,
    );
    await admin.ask(
      `mutation { scopeIncident(incident: "${incident}", scope: { proposals: ["${other.id}"] }, reason: "r") { id } }`,
    );

    const her = { onBehalfOf: ['u7'], records: ['tree:shop/users/u7'] };
    const dryRun = await erase({ ...her, dryRun: true });
    const erased = await erase(her);
    expect(erased).toMatchObject({ sessions: 1, proposals: 1, held: [{ incident, events: 4 }] });
    expect(dryRun.held).toEqual(erased.held);
    expect(erased.kept).toContainEqual({ position: Number(call.id), keptAs: 'HELD', excerpt: '' });
    expect(erased.statement).toMatch(
      new RegExp(`in 1 conversation[^]*4 entries .* of our incident ${incident}\\.`),
    );
    const left = await contents();
    expect(left).toMatch(/held-before.*quilla@example.com.*held-after.*quilla@example.com wrote/);
    expect(left).not.toMatch(/free-|Quilla Zarn/);

    await act('releaseLegalHold', incident);
    expect(await erase({ ...her, texts: ['quilla@example.com'] })).toMatchObject({ held: [] });
    expect(await contents()).not.toMatch(/held-|quilla/i);
  });

  test('a hold that is placed while an erasure runs stops it, or else comes after it', async () => {
    const call = await desk.call(undefined, 'look_up', { to: 'Ida Kestrel' });
    const { id } = await admin.ask(
      `mutation { openIncident(input: { title: "Sued", scope: { tools: ["look_up"] } }) { id } }`,
    );
    const erasing = erase({ texts: ['Ida Kestrel'] }).catch((error) => error);
    await act('placeLegalHold', id);
    const outcome = await erasing;
    const events = await desk.events('ContentErased', 'LegalHoldPlaced');
    if (outcome instanceof Error) expect(outcome.message).toContain(`legal hold of incident ${id}`);
    if (events[0].data.erased) expect(events[0].data.erased).toMatchObject([{ position: Number(call.id) }]);
    else expect(await contents()).toContain('Ida Kestrel');
  });

  test('a held patch keeps what it wrote, while the same text goes from the rest of the tree', async () => {
    const { id } = await patch({ op: 'add', path: '/complaint', value: { 'Quilla Zarn': 'Quilla Zarn' } });
    const incident = await hold(`{ proposals: ["${id}"] }`);
    expect(await erase({ texts: ['Quilla Zarn'] })).toMatchObject({
      events: 1,
      held: [{ incident, events: 1 }],
    });
    expect(await tree()).toMatchObject({
      complaint: { 'Quilla Zarn': 'Quilla Zarn' },
      users: { u7: { name: expect.stringMatching(/^erased-/) } },
    });
  });

  test.each([
    ['names a key', [{ op: 'add', path: '/notes/Tam Ovell', value: 2 }], []],
    [
      'needs a key or a value',
      [
        { op: 'test', path: '/users/u8/name', value: 'Bo Tarn' },
        { op: 'add', path: '/a', value: 1 },
      ],
      [],
    ],
    ['copies a value', [{ op: 'copy', from: '/users/u8/name', path: '/payee' }], []],
    [
      'writes what the patch',
      [{ op: 'add', path: '/Bo Tarn', value: 1 }],
      [{ op: 'add', path: '/Bo Tarn', value: 2 }],
    ],
  ])('it is refused if a held patch %s that would be erased', async (problem, held, later) => {
    const { id, status } = await patch(...held);
    expect(status).toBe('APPROVED');
    if (later.length > 0) await patch(...later);
    const incident = await hold(`{ proposals: ["${id}"] }`);
    const before = await tree();
    await expect(erase({ texts: ['Tam Ovell', 'Bo Tarn'] })).rejects.toThrow(
      `position ${id} is under the legal hold of incident ${incident}, and ${problem}`,
    );
    expect(await tree()).toEqual(before);
  });

  test('the texts of a rejected request go unless a hold covers it, and those of an applied one always', async () => {
    const second = await admin.register('second', ['ADMIN']);
    await desk.call(undefined, 'look_up', { to: 'Ida Kestrel' });
    await hold('{ tools: ["refund"] }');
    await admin.setPolicy({ ...DESK_POLICY, changeControl: { people: 2 } });
    const ask = (text: string) => request(admin, { command: 'erase', arguments: { texts: [text] } });
    await reject(second, await ask('Never Erased'));
    await eventually(async () => expect(await contents()).not.toContain('Never Erased'));

    server.clock.offsetMs += 1000;
    const since = new Date(Date.now() + server.clock.offsetMs).toISOString();
    const incident = await hold(`{ since: "${since}" }`);
    await reject(second, await ask('Kept Text'));
    await approve(second, await ask('Ida Kestrel'));
    expect(await contents()).not.toContain('Ida Kestrel');
    expect(await contents()).toContain('Kept Text');
    await approve(second, await request(admin, { command: 'releaseLegalHold', arguments: { incident } }));
    await eventually(async () => expect(await contents()).not.toContain('Kept Text'));
    expect(await replayed(admin)).toEqual(CLEAN);
  });

  test('retention drops all but what is held, as a job that frees space, and a report says that some stays', async () => {
    await desk.say('old', 'zq-held-message');
    await desk.call('old', 'get_order', { id: 'zq-held-call' });
    await desk.end('old');
    for (let calls = 0; calls < 10; calls++)
      await desk.call(undefined, 'look_up', { note: 'zq-dropped '.repeat(5000) });
    const bytes = () => statSync(join(server.storage.folder, 'ledger.db')).size;
    const incident = await hold('{ tools: ["get_order"] }');
    const attention = async () => {
      const { report } = await resultOf('startReport');
      return JSON.stringify(await admin.ask(`{ report(id: "${report}") { attention { text } } }`));
    };
    await admin.ask('mutation { setRetention(days: 200, reason: "r") { days } }');
    expect(await admin.ask('{ retention { holds } }')).toEqual({ holds: [incident] });
    expect(await attention()).not.toContain('legal hold');

    // With nothing to drop yet, this only moves the write-ahead log into the file.
    await admin.ask('mutation { applyRetention { events } }');
    const before = bytes();
    server.clock.offsetMs += 200.5 * DAY_MS;
    expect((await resultOf('startRetention')).held).toEqual([{ incident, events: expect.any(Number) }]);
    expect(bytes()).toBeLessThan(before - 400_000);
    expect(await contents()).toMatch(/zq-held-message.*zq-held-call/);
    expect(await copiesOf(server.storage, 'zq-dropped')).toEqual([]);
    expect(await attention()).toContain(
      'Under 1 legal hold, some content is kept past the retention period.',
    );
    const [{ id }] = (await admin.ask('{ reports(order: NEWEST_FIRST, first: 1) { nodes { id } } }')).nodes;
    const { text: page } = await admin.get(`/exports/reports/${id}.html`);
    expect(page).toMatch(/What needs attention[^]*some content is kept past the retention period[^]*<nav>/);
    expect(await admin.all(`figureEvents(report: "${id}", figure: "holds/retentionPaused",`, 'type')).toEqual(
      [{ type: 'LegalHoldPlaced' }],
    );

    await act('releaseLegalHold', incident);
    expect(await attention()).not.toContain('legal hold');
    await admin.ask('mutation { applyRetention { events } }');
    expect(await copiesOf(server.storage, 'zq-held')).toEqual([]);
  });
});
