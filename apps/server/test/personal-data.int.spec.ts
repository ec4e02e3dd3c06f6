// What a person gets when their data is gathered, and above all what they do not. The people are made up.
import { eventually, refusal, type Api } from '@test/api';
import { controlled, request } from '@test/changes';
import { Desk, DESK_POLICY } from '@test/desk';
import { copiesOf } from '@test/disk';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';

const HER = { texts: ['Quilla Zarn'], onBehalfOf: ['u7'], records: ['tree:shop/users/u7'] };
const FOR_HER = { onBehalfOf: 'u7' };
const FOR_HER_ID = { onBehalfOf: ['u7'] };
const START =
  'mutation ($person: PersonInput!) { startGathering(person: $person, reason: "Quilla asked") { id } }';
/** Whatever is not hers to see. */
const OTHERS = /not-hers|Bo Tarn|Tarn|bo@|other\.quilla|Weir|1961|1990|u8|u9|rita/i;

const users = () => ({
  u7: { name: 'Quilla Zarn', email: 'quilla@example.com', street: '12 Fenn Row', born: '1985-03-14' },
  u8: {
    name: 'Quilla Zarn',
    email: 'other.quilla@example.com',
    born: '1990-07-01',
    note: 'not-hers-namesake',
  },
  u9: { name: 'Bo Tarn', email: 'bo@example.com', street: '77 Weir Road', born: '1961-11-30' },
});

describeAnyStore("gathering a person's data", (kind) => {
  let server: TestServer, desk: Desk, admin: Api;
  async function finish(person: object, caller = admin) {
    const { id } = await caller.ask(START, { person });
    return eventually(async () => {
      const job = await caller.ask(`{ job(id: "${id}") { id status result error { code message } } }`);
      expect(['QUEUED', 'RUNNING']).not.toContain(job.status);
      return job;
    });
  }
  async function gather(person: object = HER) {
    const { id, result, error } = await finish(person);
    expect(error).toBeNull();
    const { text } = await admin.get(`/jobs/${id}/file`);
    const withheld = Object.fromEntries(
      result.withheld.map(({ cause, positions }: any) => [cause, positions]),
    );
    return { id, result, text, withheld, data: JSON.parse(text) };
  }
  const patch = (operations: object[], more = {}) =>
    desk.agent.propose({ tree: 'shop', patch: operations, ...more });
  const set = (path: string, value: unknown) => ({ op: 'add', path, value });
  const erase = (named: string) => admin.ask(`mutation { erase(${named}, reason: "asked") { events } }`);
  const resultsIn = ({ actions }: any) =>
    actions.map(({ steps }: any) => steps.find(({ kind }: any) => kind === 'outcome')?.details);

  beforeAll(async () => void (server = await serve(kind)));
  beforeEach(async () => {
    desk = await Desk.open((admin = await server.admin.newWorkspace()));
    await admin.createTree('shop', {
      users: users(),
      orders: { o1: { user: 'u7', total: 5 }, o2: { user: 'u9', total: 'not-hers' } },
    });
    await admin.grant({ to: 'agent', access: ['READ', 'ADD', 'REPLACE', 'REMOVE'], resource: 'tree:shop' });
  });

  test('a move of her record is told once', async () => {
    await admin.ask(
      'mutation { moveNode(tree: "shop", from: "/users/u7", to: "/former", reason: "r") { plan } }',
    );
    const { data } = await gather({ records: ['tree:shop/former'] });
    expect(data.changes.map(({ edits }: any) => edits.length)).toEqual([1, 1]);
  });

  test('under change control, the reasons for her erasure lose her name', async () => {
    admin = await server.admin.newWorkspace();
    await admin.createTree('shop', { users: users() });
    const { ana } = await controlled(admin);
    const erasure = { command: 'erase', arguments: { records: HER.records }, reason: 'Quilla Zarn asked' };
    const { id } = await request(admin, erasure);
    await ana.ask(
      `mutation { approveChange(id: "${id}", reason: "I saw that Quilla was born 1985-03-14") { id } }`,
    );
    const { text } = await admin.get('/evidence');
    expect(text).toMatch(/I saw that erased-\w+ was born erased-/);
    expect(text).not.toMatch(/Zarn asked|1985-03-14/);
  });

  test('of a result that lists many customers she gets her own part, in whatever form it came', async () => {
    const all = Object.entries(users()).map(([id, user]) => ({ id, ...user }));
    const rows = all.map((user) => Object.values(user));
    const stranger = { name: 'not-hers-stranger', balance: 1990 };
    const results = [
      all,
      users(),
      JSON.stringify({ found: all }),
      rows,
      rows.map((row) => row.join()).join('\n'),
    ];
    for (const result of results) await desk.run('talk', 'look_up', { town: 'Ilsmere' }, result, FOR_HER);
    await desk.run(
      'talk',
      'look_up',
      {},
      { customers: [stranger, { name: 'Quilla Zarn', balance: 1961 }] },
      FOR_HER,
    );
    // Nothing in this answer says whom it is about.
    await desk.run('talk', 'look_up', { user: 'u9' }, { balance: 'not-hers' }, FOR_HER);
    await desk.run('talk', 'look_up', { user: 'u7' }, { balance: 40 }, FOR_HER);

    const { data, text, withheld } = await gather();
    expect(text).not.toMatch(OTHERS);
    expect(resultsIn(data)).toEqual([
      [all[0], '[withheld]'],
      { u7: users().u7, '[withheld]': 2 },
      { found: [all[0], '[withheld]'] },
      [rows[0], '[withheld]'],
      `${rows[0].join()}\n[withheld]`,
      { customers: ['[withheld]'] },
      '[withheld]',
      { balance: 40 },
    ]);
    expect(withheld.OTHER_PERSON.length).toBeGreaterThan(results.length);
  });

  test('of a patch to two records she gets her part, and of a review the reason without the reviewer', async () => {
    await admin.setPolicy({
      ...DESK_POLICY,
      tiers: [{ name: 'held', match: ['tool:hold'], review: 'always' }],
    });
    const both = (town: string) => [set('/users/u7/town', town), set('/users/u9/town', 'not-hers')];
    await patch(both('Ilsmere'), { justification: 'not-hers-why' });
    await patch([...both('Marrowby'), set('/orders/o1/total', 6), set('/orders/o2/total', 1961)], {
      ...FOR_HER,
      justification: 'not-hers-why',
    });
    await patch([set('/users/u7/phone', 'not-hers-in-the-wrong-record')], {
      onBehalfOf: 'u8',
      baseVersion: 0,
    });
    const reviewer = await admin.register('rita', ['REVIEWER']);
    const { id } = await desk.call(undefined, 'hold', { amount: 900 }, FOR_HER);
    await reviewer.ask(
      `mutation { review(proposal: "${id}", approve: false, reason: "Too much for a new account. Rita") { status } }`,
    );

    const { data, text } = await gather();
    expect(text).not.toMatch(OTHERS);
    expect(data.changes.map(({ edits }: any) => edits.map(({ value }: any) => value))).toEqual([
      [users().u7],
      ['Ilsmere'],
      ['Marrowby'],
      ['[withheld]'],
    ]);
    expect(data.actions[0].details).toEqual([
      { edit: 'set', record: 1, field: '/town' },
      '[withheld]',
      { edit: 'set', place: '/orders/o1/total', value: 6 },
      '[withheld]',
    ]);
    expect(data.actions[1]).toMatchObject({
      decision: { status: 'refused', reasons: ['A member of our staff did not approve it.'] },
      steps: [{ kind: 'review', details: 'Too much for a new account. [withheld]' }],
    });
  });

  test("a mention shows her detail alone, a namesake's is withheld, and a reused session is not taken for hers", async () => {
    await desk.say('his', 'not-hers: please write to quilla@example.com');
    await desk.call('his', 'look_up', {}, { onBehalfOf: 'u9' });
    const namesake = await desk.say('namesake', 'I am Quilla Zarn, not-hers');
    await desk.call('namesake', 'look_up', {}, { onBehalfOf: 'u8' });
    await desk.say('till', 'Hello');
    await desk.call('till', 'look_up', {}, FOR_HER);
    const next = await desk.say('till', 'not-hers: the next customer');
    await desk.call('till', 'look_up', { note: 'not-hers' }, { onBehalfOf: 'u9' });
    const title = 'Mail to quilla@example.com bounced. The cause is not-hers.';
    await admin.ask(
      `mutation { openIncident(input: { title: "${title}", scope: { agents: ["agent"] } }) { id } }`,
    );

    const { data, text, withheld, result } = await gather();
    expect(text).not.toMatch(OTHERS);
    expect(data.messages.map(({ text }: any) => text)).toEqual(['Hello']);
    expect(data.mentions).toMatchObject([
      { where: 'Our stored data (shop)', passages: [{ user: 'u7', total: 5 }] },
      { details: ['quilla@example.com'], passages: [] },
      { where: 'Our notes on an incident', passages: ['Mail to quilla@example.com bounced.'] },
    ]);
    expect(withheld).toMatchObject({ NAMESAKE: [namesake.position], SHARED: [next.position] });
    expect(result).toMatchObject({ namesakes: ['Quilla Zarn'], related: ['tree:shop/orders/o1'] });
  });

  test("her record's next of kin, and whoever had her key before, are not her", async () => {
    await desk.run('old', 'look_up', { note: 'not-hers' }, 'not-hers', { onBehalfOf: 'u9' });
    const tam = { name: 'Tam Ovell', email: 'tam@example.com' };
    await patch([
      set('/users/u9', {
        ...tam,
        password: 'not-hers',
        emergencyContact: { phone: '555 010 1961' },
        referredBy: 'u8',
      }),
    ]);
    await desk.run('other', 'look_up', {}, { phone: '555 010 1961', note: 'not-hers' }, { onBehalfOf: 'u8' });

    await desk.say('kin', 'not-hers');
    await desk.call('kin', 'look_up', { note: 'not-hers' }, { onBehalfOf: '555 010 1961' });

    const record = { onBehalfOf: ['u9'], records: ['tree:shop/users/u9'] };
    const { data, text, result } = await gather(record);
    expect(text.replaceAll('u9', '')).not.toMatch(OTHERS);
    expect(data.records[0].value).toMatchObject(tam);
    expect(result.warnings).toContainEqual(expect.stringContaining('given to someone new'));
    expect((await finish({ ...record, texts: ['Bo Tarn'] })).error).toEqual(
      refusal('CONFLICT', 'earlier holder'),
    );
  });

  test('by her id alone she still gets her own details, and what is withheld in doubt can be claimed', async () => {
    await desk.say(
      'talk',
      'My email is q.zarn@example.org. I am Quilla Zarn of 12 Fenn Row, and at work on 555 010 0199.',
    );
    await desk.call('talk', 'look_up', {}, FOR_HER);
    const first = await gather(FOR_HER_ID);
    expect(first.data.messages[0].text).toBe(
      'My email is q.zarn@example.org. I am Quilla Zarn of 12 Fenn Row, and at work on [withheld].',
    );
    expect(first.result.doubtful).toEqual(['555 010 0199']);
    expect((await gather({ ...FOR_HER_ID, texts: ['(555) 010-0199'] })).data.messages[0].text).not.toContain(
      '[withheld]',
    );
  });

  test('it says what is held and what was erased, and an erasure takes its files and its record', async () => {
    await desk.say('complaint', 'I will sue. Ring 555 010 0199.');
    const call = await desk.call('complaint', 'look_up', {}, FOR_HER);
    const scope = `{ proposals: ["${call.id}"] }`;
    const { id: incident } = await admin.ask(
      `mutation { openIncident(input: { title: "Sued", scope: ${scope} }) { id } }`,
    );
    await patch([set('/users/u7/nickname', 'Quillabelle')]);
    await erase('texts: ["Quillabelle"]');
    await admin.ask(`mutation { placeLegalHold(incident: "${incident}", reason: "r") { id } }`);

    const { id, data, result } = await gather({ ...HER, texts: ['Quilla Zarn', 'Nobody Atall'] });
    expect(data.summary).toMatchObject({ underLegalHold: result.held[0].events, counts: { erased: 1 } });
    expect([data.messages[0].underLegalHold, data.records[0].value.nickname]).toEqual([true, '[erased]']);
    expect(result.warnings).toEqual([expect.stringContaining('Text 2 matched nothing')]);
    expect((await admin.get(`/exports/personal-data/${id}.html`)).text).toContain('A legal hold covers');
    await gather({ texts: ['Quilla Zarn'] });
    await gather({ texts: ['Quilla Zarn'], records: ['tree:shop/users/u8'] });
    const recorded = async () =>
      (await desk.events('PersonalDataGathered')).map(({ content }) => content?.records);
    expect((await desk.events('PersonalDataGathered'))[0].content).toEqual({
      ...HER,
      reason: 'Quilla asked',
    });

    await erase('records: ["tree:shop/users/u7"]');
    expect(await recorded()).toEqual([undefined, undefined, ['tree:shop/users/u8']]);
    for (const path of [`/jobs/${id}/file`, `/exports/personal-data/${id}.pdf`])
      expect((await admin.get(path)).status).toBe(404);
    await desk.expectReplay();
  });

  test('a mistyped record fails, and a person who matches nothing is answered and not recorded', async () => {
    await expect(finish({ records: ['tree:shops/users/u7'] })).rejects.toMatchObject(
      refusal('BAD_INPUT', 'no such tree'),
    );
    expect((await finish({ ...HER, records: ['tree:shop/users/U7'] })).error).toEqual(
      refusal('NOT_FOUND', 'Record 1 matched nothing'),
    );
    const { id, result } = await gather({ texts: ['Wystan Nobody'], onBehalfOf: ['u70'] });
    expect([result.found, result.warnings.length]).toEqual([false, 2]);
    expect((await admin.get(`/exports/personal-data/${id}.html`)).text).toContain('We found nothing');
    expect(await desk.events('PersonalDataGathered')).toMatchObject([
      { data: { entries: 0 }, content: null },
    ]);
    expect(await copiesOf(server.storage, 'Wystan')).toEqual([]);
  });
});
