// Erasure, retention and redaction take content out of sessions, and must clear no warning and refill no budget.
import { eventually } from '@test/api';
import { DAY_MS, DAYS_IN_WINDOW, Desk, DESK_POLICY } from '@test/desk';
import { copiesOf } from '@test/disk';
import { githubToken, showKinds } from '@test/fake-secrets';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';

const MAX_RESULT_LENGTH = 256 * 1024;

describeEachStore('the content of sessions', (kind) => {
  let server: TestServer;
  let desk: Desk;
  const erase = (text: string) =>
    desk.admin.ask(`mutation { erase(texts: ["${text}"], reason: "asked") { events } }`);
  const closings = async () =>
    (await desk.events('SessionClosed')).map(({ data, content }) => `${content?.session} ${data.trigger}`);

  beforeAll(async () => void (server = await serve(kind, { DOCKET_SNAPSHOT_EVENTS: '10' })));
  beforeEach(async () => void (desk = await Desk.open(await server.admin.newWorkspace())));
  afterEach(() => desk.expectReplay());

  test('an erasure closes each session that it touches, leaves no copy, and refills nothing', async () => {
    const name = 'Quilla Zarn';
    const ways: Record<string, (session: string) => Promise<unknown>> = {
      message: (session) => desk.say(session, `I am ${name}`),
      context: (session) => desk.call(session, 'other', {}, { context: { name } }),
      person: (session) => desk.call(session, 'other', {}, { onBehalfOf: name }),
      values: (session) => desk.run(session, 'look_up', {}, { name }),
      key: (session) => desk.run(session, 'get_order', { id: name }, 'open'),
      cut: (session) => desk.run(session, 'look_up', {}, `${' '.repeat(MAX_RESULT_LENGTH - 9)} ${name}`),
      per: (session) => desk.refund(name, 0.6, session),
      reason: (session) => desk.call(session, 'mail', { to: name }),
      [name]: (session) => desk.say(session, 'hello'),
    };
    for (const [session, send] of Object.entries(ways)) await send(session);
    await desk.call('ended', 'other', {}, { onBehalfOf: name });
    await desk.end('ended');
    await desk.call('warned', 'read_mail');
    await desk.run('spared', 'look_up', {}, ['ann']);
    await eventually(async () =>
      expect(await copiesOf(server.storage, name)).toContainEqual(expect.stringContaining('snapshot')),
    );

    const bucket = String((await desk.events('BudgetSpent'))[0].content.shares[0].bucket);
    expect((await desk.admin.get('/evidence')).text).toContain(bucket);

    await erase(name);
    const touched = Object.keys(ways).length;
    await eventually(async () =>
      expect((await closings()).filter((each) => each.endsWith('ERASED'))).toHaveLength(touched),
    );
    expect(await copiesOf(server.storage, 'Quilla Z')).toEqual([]);
    // A guess of the name could be tested against that digest.
    expect(await copiesOf(server.storage, bucket)).toEqual([]);
    expect((await desk.admin.get('/evidence')).text).not.toContain(bucket);
    for (const session of [...Object.keys(ways), 'ended'])
      expect(await desk.tries(session, 'post')).toBe('ERROR');
    expect(await desk.tries('warned', 'post')).toBe('FORBIDDEN');
    expect(await desk.tries('spared', 'mail', { to: 'ann' })).toBe('APPROVED');
    expect([await desk.refund(name, 0.5), await desk.refund(name, 0.4)]).toEqual(['BUDGET', 'APPROVED']);
  });

  test('a session whose person is erased is for nobody, and one that only names them keeps its own', async () => {
    const name = 'Ysolde Marr';
    const personIn = async (session: string, more = {}) => {
      const { id, code } = await desk.call(session, 'other', {}, more);
      const proposal = await desk.admin.ask(`{ proposal(id: "${id}") { onBehalfOf } }`);
      return code ?? proposal.onBehalfOf;
    };
    await personIn('hers', { onBehalfOf: name });
    await personIn('his', { onBehalfOf: 'bob', context: { name } });
    await erase(name);
    await eventually(async () => expect(await closings()).toHaveLength(2));

    expect([await personIn('hers'), await personIn('hers', { onBehalfOf: name })]).toEqual([null, name]);
    expect([await personIn('his'), await personIn('his', { onBehalfOf: 'ann' })]).toEqual([
      'bob',
      'CONFLICT',
    ]);
  });

  test('a person whose id is redacted stays the person of their session', async () => {
    await desk.admin.setPolicy({ ...DESK_POLICY, redact: { patterns: ['ACME-[0-9]{8}'] } });
    const codeFor = async (onBehalfOf: string) => (await desk.call('s', 'other', {}, { onBehalfOf })).code;
    const codes = async () => [await codeFor('ACME-00000001'), await codeFor('ACME-00000002')];
    const [first, again] = [await codes(), await codes()];
    await desk.end('s');
    expect([first, again, await codes()]).toEqual(Array(3).fill([null, 'CONFLICT']));
  });

  test('an outcome that comes after the erasure of its call does not bring the text back', async () => {
    const { id } = await desk.call('s', 'get_order', { id: 'Tamsin Vell' }, { onBehalfOf: 'Tamsin Vell' });
    const waiting = await desk.call('s', 'cancel', { name: 'Tamsin Vell' });
    await erase('Tamsin Vell');
    await desk.post(`/calls/${id}/outcome`, { outcome: 'SUCCEEDED', result: 'open' });
    expect(await desk.post(`/calls/${waiting.id}/confirm`, { approve: true })).toMatchObject({
      code: 'CONFLICT',
    });
    await desk.call('s', 'other');
    expect(await copiesOf(server.storage, 'Tamsin')).toEqual([]);
  });

  test('a secret is redacted wherever a session could keep it', async () => {
    const [token, password] = [githubToken('session'), 'Tr0ub4dor-horse'];
    await desk.say('s', `Use ${token}`);
    await desk.run('s', 'look_up', { password }, [token, `Signed in with ${password}`]);
    await desk.run('s', 'look_up', {}, [`Refused ${password}`], { context: { token, password } });
    await desk.run('s', 'get_order', { id: token }, { api_key: password });
    await desk.refund(token, 1, 's');
    await desk.call(token, 'other', {}, { onBehalfOf: token });
    await desk.end(token);
    // The cut falls inside the secret.
    await desk.run('t', 'look_up', {}, `${' '.repeat(MAX_RESULT_LENGTH - 25)} ${token}`);
    await desk.run(
      'u',
      'look_up',
      { password },
      `${' '.repeat(MAX_RESULT_LENGTH - 13)} ${password} and more`,
    );

    for (const secret of [token.slice(0, 20), password.slice(0, 10)])
      expect(await copiesOf(server.storage, secret)).toEqual([]);
    expect(showKinds(JSON.stringify((await desk.events('Remembered'))[0].content))).toContain(
      'Signed in with <password>',
    );
  });

  test.each<[string, (key: string) => Promise<unknown>]>([
    ['a message', (key) => desk.say('s', `Use ${key}`)],
    ['a context', (key) => desk.call('s', 'other', {}, { context: { note: key } })],
    ['a result', (key) => desk.run('s', 'look_up', {}, [key])],
    [
      'what is cut from a result',
      (key) => desk.run('s', 'look_up', {}, `${' '.repeat(MAX_RESULT_LENGTH)} ${key}`),
    ],
  ])("one of Docket's keys in %s is flagged", async (_, send) => {
    const { key } = await desk.admin.register('careless');
    await send(key!);
    expect(await desk.events('KeyExposed')).toMatchObject([{ data: { principal: 'careless' } }]);
  });

  test('cleaning the past of a new pattern closes the sessions that held it, and refills nothing', async () => {
    const code = 'ACME-20270114';
    await desk.run('held', 'look_up', {}, [code]);
    await desk.refund(code, 0.6);
    await desk.call('warned', 'read_mail');
    await desk.admin.setPolicy({ ...DESK_POLICY, redact: { patterns: ['ACME-[0-9]{8}'] } });
    await desk.admin.ask('mutation { erase(secrets: true, reason: "new pattern") { events } }');
    expect([await desk.tries('held', 'post'), await desk.tries('warned', 'post')]).toEqual([
      'ERROR',
      'FORBIDDEN',
    ]);
    expect(await closings()).toEqual(['held ERASED']);
    expect(await copiesOf(server.storage, code)).toEqual([]);
    expect(await desk.refund(code, 0.6)).toBe('ERROR');
  });

  // Last, since the clock cannot go back.
  test('retention passes over an open session and a live window, and drops them once they have ended', async () => {
    const sweepAfter = (days: number) => {
      server.clock.offsetMs += days * DAY_MS;
      return desk.admin.ask('mutation { applyRetention { events } }');
    };
    await desk.admin.ask('mutation { setRetention(days: 1, reason: "test") { days } }');
    await desk.say('open', 'Write to Odalys');
    await desk.call('open', 'read_mail');
    await desk.refund('Fennimore', 1, 'Ended early');
    await desk.end('Ended early');

    await sweepAfter(2);
    expect(await copiesOf(server.storage, 'Ended early')).toEqual([]);
    expect([
      await desk.tries('open', 'post'),
      await desk.tries('open', 'mail', { to: 'Odalys' }),
      await desk.tries('Ended early', 'post'),
      await desk.refund('Fennimore', 1),
    ]).toEqual(['FORBIDDEN', 'APPROVED', 'ERROR', 'BUDGET']);

    await sweepAfter(DAYS_IN_WINDOW + 1);
    await sweepAfter(2);
    for (const text of ['Odalys', 'Fennimore']) expect(await copiesOf(server.storage, text)).toEqual([]);
    expect([await desk.tries('open', 'post'), await desk.refund('Fennimore', 1)]).toEqual([
      'ERROR',
      'APPROVED',
    ]);
  });
});
