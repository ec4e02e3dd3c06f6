import { DeniedError, DocketClient, type ClientOptions } from '@docket/client';
import { pendingOf, proposalsOf } from '@test/agents';
import { eventually, refusal, type Api } from '@test/api';
import { relay, type Exchange } from '@test/relay';
import { serve } from '@test/server';
import { judge, registerMonitor, review } from '@test/tiers';

let server: Api, admin: Api, agent: Api;
const tool = jest.fn();
const onWarning = jest.fn();
beforeAll(async () => ({ admin: server } = await serve('sqlite', { DOCKET_LIMIT_REQUEST_BYTES: '500000' })));
beforeEach(async () => {
  admin = await server.newWorkspace();
  agent = await admin.agentWith('support', ['CALL', 'tool:*']);
  tool.mockReset().mockReturnValue('done');
  onWarning.mockReset();
});

const client = (options: Partial<ClientOptions> = {}) =>
  new DocketClient({ url: agent.url, key: agent.key!, onWarning, ...options });
const through = async (answer: (exchange: Exchange) => unknown) =>
  client({ url: (await relay(agent.url, answer)).url });
const never = () => new Promise<never>(() => {});
const codes = async () => (await proposalsOf(agent, 'code')).map(({ code }) => code);
/** What was said and called, in the ledger's order. */
const story = async () =>
  (
    await admin.all(
      'events(where: { types: ["MessageRecorded", "ProposalSubmitted", "SessionClosed"] },',
      'data content',
    )
  ).map(({ data, content }) => content.text ?? data.tool ?? data.trigger);
const deny = (tool: string, when: string, message?: string) =>
  admin.grant({ to: 'support', effect: 'DENY', access: ['CALL'], resource: `tool:${tool}`, when, message });

test('a conversation: sign in, look up, confirm, cancel and end', async () => {
  await admin.setPolicy({
    remember: [{ name: 'orders', match: ['tool:get_order'], key: 'args.id', value: 'result' }],
    tiers: [{ name: 'changes', match: ['tool:cancel'], confirm: true }],
  });
  const message = 'Look the order up first.';
  await deny('cancel', '!session.has("orders", args.id) || !session.userSaid(args.id)', message);
  const onConfirm = jest.fn().mockResolvedValue(true);
  const session = client().session({ context: async ({ tool }) => ({ about: tool }), onConfirm });
  const tools = session.guardAll({
    get_order: ({ id }: { id: string }) => ({ id, status: 'pending' }),
    cancel: ({ id }: { id: string }) => `${id} is cancelled`,
  });

  void session.recordMessage('user', 'Cancel W7, please');
  const denied = await tools.cancel({ id: 'W7' }).catch((error) => error);
  expect(denied).toBeInstanceOf(DeniedError);
  expect(denied.message).toMatch(/^Docket denied proposal \d+ \(FORBIDDEN\)\. Look the order up first\.$/);
  expect(denied.reasons).toMatchObject([{ stage: 'GRANTS', message }]);
  session.identify('ann');
  expect(() => session.identify('bob')).toThrow('someone else');
  await tools.get_order({ id: 'W7' });
  expect(await tools.cancel({ id: 'W7' })).toBe('W7 is cancelled');
  expect(onConfirm.mock.calls).toMatchObject([
    [{ tool: 'cancel', args: { id: 'W7' }, onBehalfOf: 'ann', context: { about: 'cancel' } }],
  ]);
  await session.end();
  await expect(tools.cancel({ id: 'W7' })).rejects.toMatchObject(refusal('DENIED', 'ERROR'));

  expect((await proposalsOf(agent, 'session onBehalfOf context result')).slice(0, 3)).toEqual([
    { session: session.id, onBehalfOf: null, context: { about: 'cancel' }, result: null },
    {
      session: session.id,
      onBehalfOf: 'ann',
      context: { about: 'get_order' },
      result: { id: 'W7', status: 'pending' },
    },
    { session: session.id, onBehalfOf: 'ann', context: { about: 'cancel' }, result: null },
  ]);
  expect(onWarning).not.toHaveBeenCalled();
});

test('a plain guard takes the same options, once or for each call', async () => {
  await admin.setPolicy({ tiers: [{ name: 'asked', match: ['tool:*'], confirm: true }] });
  const docket = client();
  const pay = docket.guard('pay', tool, { session: 'a', context: { n: 1 }, onConfirm: () => true });
  await pay({}, { session: undefined });
  await pay({}, { session: 'b', onBehalfOf: 'ann', context: () => 2 });
  expect(await proposalsOf(agent, 'session onBehalfOf context outcome')).toEqual([
    { session: 'a', onBehalfOf: null, context: { n: 1 }, outcome: 'SUCCEEDED' },
    { session: 'b', onBehalfOf: 'ann', context: 2, outcome: 'SUCCEEDED' },
  ]);
  expect(() => docket.guard('pay', tool, { sessionId: 'a' } as any)).toThrow('no option "sessionId"');
  expect(() => docket.session({ user: 'ann' } as any)).toThrow('no option "user"');
  for (const id of ['', ' ', 'a\nb', 7, null]) expect(() => docket.session(id as any)).toThrow('"session"');
  expect(() => docket.session().recordMessage('tool' as any, '')).toThrow('role');
});

test('a context may use its own session; if it fails, hangs or is no JSON, nothing is proposed', async () => {
  const session = client().session();
  const lookUp = session.guard('look_up', () => 'ann');
  await session.guard('pay', tool, { context: async () => ({ owner: await lookUp({}) }) })({});
  const failure = new Error('The database is down');
  const pay = session.guard('pay', tool);
  await expect(pay({}, { context: () => Promise.reject(failure) })).rejects.toMatchObject({
    ...refusal('NO_CONTEXT', failure.message),
    cause: failure,
  });
  await expect(pay({}, { context: () => ({ n: 5n }) })).rejects.toMatchObject(
    refusal('BAD_INPUT', '/context/n'),
  );
  await expect(pay({}, { context: never, signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  expect([await story(), tool.mock.calls.length]).toEqual([['look_up', 'pay'], 1]);
});

describe('confirmation', () => {
  const confirming = (tier: object = {}) =>
    admin.setPolicy({
      tiers: [{ name: 'asked', match: ['tool:pay'], confirm: true, ...tier }],
      budgets: [{ name: 'once', match: ['tool:pay'], max: 1, withinSeconds: 3600, counts: 'succeeded' }],
    });
  beforeEach(() => confirming());

  test('the tool runs with what was shown, whoever changes it', async () => {
    const args = { to: { iban: 'A' } };
    const shown: string[] = [];
    const meddle = (request: any) => (
      shown.push(request.args.to.iban),
      (request.args.to.iban = args.to.iban = 'B'),
      true
    );
    await client().session({ context: meddle, onConfirm: meddle }).guard('pay', tool)(args);
    expect([shown, tool.mock.calls[0][0]]).toEqual([['A', 'A'], { to: { iban: 'A' } }]);
    expect(await proposalsOf(agent, 'args')).toEqual([{ args: { to: { iban: 'A' } } }]);
  });

  test('only true is a yes, no answer withdraws the call, and neither keeps its share', async () => {
    const session = client().session();
    const pay = session.guard('pay', tool);
    for (const answer of [false, 'yes', 1, undefined])
      await expect(pay({}, { onConfirm: () => answer as any })).rejects.toMatchObject({
        reasons: [{ stage: 'CONFIRMATION' }],
      });
    const controller = new AbortController();
    const cases: [object, object][] = [
      [{}, refusal('UNCONFIRMED', 'no onConfirm')],
      [{ onConfirm: () => JSON.parse('{') }, refusal('UNCONFIRMED', 'JSON')],
      [{ onConfirm: never, confirmTimeoutMs: 1 }, refusal('UNCONFIRMED', 'No answer came')],
      [{ onConfirm: () => (controller.abort(), true), signal: controller.signal }, { name: 'AbortError' }],
      [{ onConfirm: () => session.end().then(() => true) }, refusal('CONFLICT', 'ended')],
    ];
    for (const [options, error] of cases) await expect(pay({}, options)).rejects.toMatchObject(error);
    expect(await codes()).toEqual([...Array(4).fill('REVIEW'), ...Array(5).fill('WITHDRAWN')]);
    expect([tool.mock.calls, onWarning.mock.calls]).toEqual([[], []]);
    expect(await pay({}, { onConfirm: () => true })).toBe('done');
  });

  test('the user is asked only once the monitors have approved, and need not wait for a reviewer', async () => {
    const monitor = await registerMonitor(admin, 'checker');
    await confirming({ monitors: ['checker'], review: 'always' });
    const onConfirm = jest.fn().mockReturnValue(true);
    const pay = client().session({ onConfirm }).guard('pay', tool);
    await expect(pay({}, { onPending: ({ id }) => void judge(monitor, id, 'BAD') })).rejects.toMatchObject({
      decision: { code: 'MONITORS' },
    });
    expect(onConfirm).not.toHaveBeenCalled();
    const paying = pay({}, { onPending: ({ id }) => void judge(monitor, id) });
    await eventually(async () => expect((await proposalsOf(agent, 'awaits'))[1].awaits).toEqual(['REVIEW']));
    await review(admin, await pendingOf(agent));
    expect([await paying, onConfirm.mock.calls.length]).toEqual(['done', 1]);
  });

  test('a decision while the user thinks takes the question down', async () => {
    const onConfirm = jest.fn().mockImplementation(() => admin.order('halt').then(never));
    await expect(client().guard('pay', tool)({}, { onConfirm })).rejects.toMatchObject({
      decision: { code: 'HALTED' },
    });
    expect(onConfirm.mock.calls[0][0].signal.aborted).toBe(true);
  });

  test("the user's no holds even if someone else with the key has said yes", async () => {
    const docket = await through(({ field, forward, response }) =>
      field === 'wait' && !response.req.url!.endsWith('waitMs=0') ? never() : forward(),
    );
    const onConfirm = async ({ proposal }: any) => {
      await agent.v1('POST', `/calls/${proposal}/confirm`, { approve: true });
      return false;
    };
    await expect(docket.guard('pay', tool)({}, { onConfirm })).rejects.toMatchObject(
      refusal('UNCONFIRMED', 'said no'),
    );
    expect(tool).not.toHaveBeenCalled();
  });

  test('a patch is confirmed too', async () => {
    await admin.createTree('books', {});
    await confirming({ match: ['tree:books'] });
    await admin.grant({ to: 'support', access: ['READ', 'ADD'], resource: 'tree:books' });
    const onConfirm = jest.fn().mockReturnValueOnce(false).mockReturnValue(true);
    const session = client().session('s', { onBehalfOf: 'ann', context: ({ tree }) => tree, onConfirm });
    const input = { tree: 'books', patch: [{ op: 'add', path: '/a', value: 1 }] };
    expect([await session.propose(input), await session.propose(input)]).toMatchObject([
      { code: 'REVIEW', reasons: [{ stage: 'CONFIRMATION' }] },
      { status: 'APPROVED' },
    ]);
    expect(onConfirm.mock.calls[1]).toMatchObject([{ ...input, onBehalfOf: 'ann', context: 'books' }]);
    expect((await proposalsOf(agent, 'session'))[1]).toEqual({ session: 's' });
  });

  test('outside a session, a call that got no answer is withdrawn once the server answers again', async () => {
    const docket = await through(async ({ variables, forward }) => {
      const answer = await forward();
      return variables.tool === 'pay' ? {} : answer;
    });
    await expect(docket.permit('pay', {})).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await docket.permit('other', {});
    await eventually(async () => expect(await codes()).toEqual(['WITHDRAWN', null]));
  });

  test('a claimed call that got no answer is settled, however many proposals have come since', async () => {
    await admin.setPolicy({});
    const docket = await through(async ({ variables, forward }) => {
      const answer = await forward();
      return variables.tool === 'pay' ? {} : answer;
    });
    await expect(docket.permit('pay', {})).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    const [{ id }] = await proposalsOf(agent, 'id');
    const inputs = Array(100).fill({ tool: 'other' });
    for (let sent = 0; sent < 500; sent += inputs.length)
      await agent.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
        inputs,
      });
    await docket.permit('other', {});
    await eventually(async () =>
      expect((await agent.ask(`{ proposal(id: "${id}") { outcome } }`)).outcome).toBe('FAILED'),
    );
  });

  test.each([
    ['call', { code: 'WITHDRAWN', outcome: null }],
    ['claim', { code: null, outcome: 'FAILED' }],
  ])('a call whose every answer to its %s is lost gives its share back', async (lost, settled) => {
    let isLossy = true;
    const docket = await through(async ({ field, forward }) => {
      const answer = await forward();
      return isLossy && field === lost ? {} : answer;
    });
    const pay = docket.session({ onConfirm: () => true }).guard('pay', tool);
    await expect(pay({})).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    isLossy = false;
    await pay({});
    expect(await proposalsOf(agent, 'code outcome')).toEqual([settled, { code: null, outcome: 'SUCCEEDED' }]);
    expect(tool).toHaveBeenCalledTimes(1);
  });
});

describe('results', () => {
  beforeEach(async () => {
    await admin.setPolicy({ remember: [{ name: 'seen', match: ['tool:read'], values: 'fields(result)' }] });
    await deny('send', 'session.has("seen", "untrusted")');
  });

  test('are sent only where the policy asks', async () => {
    const sent: unknown[] = [];
    const docket = await through(
      ({ field, variables, forward }) => (field === 'outcome' && sent.push(variables.result), forward()),
    );
    const session = docket.session();
    for (const name of ['read', 'other']) {
      await session.guard(name, () => 'guarded')({});
      await session.reportOutcome(await session.permit(name, {}), 'SUCCEEDED', { result: 'by decision' });
      await docket.reportOutcome((await session.permit(name, {})).id, 'SUCCEEDED', { result: 'by id' });
    }
    expect(sent).toEqual(['guarded', 'by decision', 'by id', undefined, undefined, undefined]);
  });

  test('one that is not recorded holds up its session, and no other, until it is', async () => {
    let isDeaf = true;
    const docket = await through(({ field, forward }) => (isDeaf && field === 'outcome' ? {} : forward()));
    const mail = await docket.session('s').guard('read', () => ({ from: 'untrusted' }))({});
    expect(onWarning.mock.calls).toMatchObject([[refusal('UNAVAILABLE', 'was not recorded')]]);
    mail.from = 'changed';
    const send = docket.guard('send', tool, { session: 's' });
    await expect(send({})).rejects.toMatchObject(refusal('UNAVAILABLE', 'Something earlier'));
    expect(await docket.permit('send', {}, { session: 'another' })).toMatchObject({ status: 'APPROVED' });
    isDeaf = false;
    await expect(send({})).rejects.toMatchObject({ decision: { code: 'FORBIDDEN' } });
    expect(tool).not.toHaveBeenCalled();
  });

  test('one that cannot be sent whole keeps its outcome, and never passes for clean', async () => {
    const cycle: any = { a: 1 };
    cycle.self = cycle;
    const whole = [undefined, 5n, 2 ** 60, new Date(0), 'half \ud83d and \0'];
    const partial = [
      cycle,
      new ReadableStream(),
      (async function* () {})(),
      JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`),
      { password: 'correct horse battery', text: 'word '.repeat(2e6) },
      // Within the SDK's bound, and past this server's limit on a request.
      '語'.repeat(200_000),
    ];
    const docket = client();
    const verdicts = [];
    for (const result of [...whole, ...partial]) {
      const session = docket.session();
      expect(await session.guard('read', () => result)({})).toBe(result);
      verdicts.push(
        await session
          .guard(
            'send',
            tool,
          )({})
          .catch((error) => error.decision.code),
      );
    }
    expect(verdicts).toEqual([...whole.map(() => 'done'), ...partial.map(() => 'ERROR')]);
    const reads = await admin.all('proposals(where: { resource: "tool:read" },', 'outcome result');
    expect(reads.map(({ outcome }) => outcome)).toEqual(verdicts.map(() => 'SUCCEEDED'));
    expect(JSON.stringify(reads)).not.toContain('correct horse');
    expect(onWarning).not.toHaveBeenCalled();
  });

  test('calls and outcomes that are ready together still share requests', async () => {
    const fields: string[] = [];
    const docket = await through(({ field, forward }) => (fields.push(field), forward()));
    const read = docket.session().guard('read', ({ n }: any) => n);
    expect(await Promise.all([1, 2, 3].map((n) => read({ n })))).toEqual([1, 2, 3]);
    expect(fields).toEqual(['batch', 'batch']);
  });
});

describe('messages', () => {
  const record = () => admin.setPolicy({ record: { messages: true } });

  test('keep their order with calls and are recorded once, though none is awaited and each first answer is cut', async () => {
    await record();
    const seen = new Set();
    const docket = await through(async ({ field, variables, forward, response }) => {
      const [answer, request] = [await forward(), JSON.stringify([field, variables])];
      if (seen.has(request)) return answer;
      seen.add(request);
      response.end(JSON.stringify(answer).slice(0, -2));
    });
    const session = docket.session();
    const all = [
      session.recordMessage('USER', 'one'),
      session.recordMessage('ASSISTANT', 'two'),
      session.guard('pay', tool)({}),
      session.recordMessage('USER', 'three'),
      session.end(),
    ];
    expect(await Promise.all(all)).toEqual([true, true, 'done', true, undefined]);
    expect([await story(), onWarning.mock.calls]).toEqual([['one', 'two', 'pay', 'three', 'ENDED'], []]);
  });

  test('are not sent, or asked about one by one, until a rule needs them', async () => {
    const fields: string[] = [];
    const docket = await through(({ field, forward }) => (fields.push(field), forward()));
    const session = docket.session();
    const pay = session.guard('pay', tool);
    // However slow the machine, the answer about the policy stays fresh.
    const clock = jest.spyOn(performance, 'now').mockReturnValue(performance.now());
    for (const text of ['private', 'also private']) {
      expect(await session.recordMessage('USER', text)).toBe(false);
      await pay({});
    }
    expect(fields).toEqual(['recording', 'call', 'outcome', 'call', 'outcome']);
    await session.recordMessage('USER', 'Stop');
    await deny('pay', 'session.userSaid("stop")');
    await session.recordMessage('USER', 'I mean it');
    clock.mockRestore();
    await expect(pay({})).rejects.toMatchObject({ decision: { code: 'FORBIDDEN' } });
    expect(await story()).toEqual(['pay', 'pay', 'Stop', 'I mean it', 'pay']);
  });

  test('a change of policy is noticed by the end of a session, and within seconds otherwise', async () => {
    const docket = client();
    const [first, second] = [docket.session(), docket.session()];
    await first.recordMessage('USER', 'just before');
    await record();
    await first.end();
    await admin.setPolicy({});
    const clock = jest.spyOn(performance, 'now').mockReturnValue(performance.now() + 2001);
    expect(await second.recordMessage('USER', 'afterwards')).toBe(false);
    clock.mockRestore();
    await second.end();
    expect(await story()).toEqual(['just before', 'ENDED', 'ENDED']);
  });

  test('one that fails in passing is sent before the next call', async () => {
    await record();
    let isDown = true;
    const session = (await through(({ forward }) => (isDown ? {} : forward()))).session();
    expect(await Promise.all(['one', 'two'].map((text) => session.recordMessage('USER', text)))).toEqual([
      false,
      false,
    ]);
    expect(onWarning.mock.calls[0]).toMatchObject([refusal('UNAVAILABLE', 'tried again')]);
    isDown = false;
    await session.guard('pay', tool)({});
    expect(await story()).toEqual(['one', 'two', 'pay']);
  });

  test("one of the user's that is refused for good ends the session, so that no rule takes it for unsaid", async () => {
    await deny('pay', 'session.userSaid("stop")');
    const session = client().session();
    void session.recordMessage('USER', `Stop ${'x'.repeat(600_000)}`);
    await expect(session.guard('pay', tool)({})).rejects.toMatchObject({ decision: { code: 'ERROR' } });
    expect(onWarning.mock.calls).toMatchObject([[refusal('TOO_LARGE', 'session is ended')]]);
  });

  test('are recorded after a suspension too', async () => {
    await record();
    await admin.order('suspend', 'support');
    expect(await client().session().recordMessage('USER', 'Hello?')).toBe(true);
  });

  test("a conversation's texts are recorded once, whichever process hands it over", async () => {
    await record();
    const conversation = [
      { role: 'developer', content: 'Be brief' },
      { role: 'user', parts: [{ type: 'text', text: 'yes' }] },
      {
        role: 'assistant',
        content: [
          { type: 'reasoning', text: 'Hm' },
          { type: 'text', text: 'Sure?' },
        ],
      },
      { role: 'tool', content: 'from a tool' },
      { role: 'user', content: [{ type: 'tool_result', content: 'from a tool', text: 'from a tool' }] },
      { role: 'assistant', content: null },
      { role: 'user', content: 'yes' },
    ];
    await client().session('s').recordConversation(conversation.slice(0, 3));
    await client().session('s').recordConversation(conversation);
    expect([await story(), onWarning.mock.calls]).toEqual([['Be brief', 'yes', 'Sure?', 'yes'], []]);
    expect(() =>
      client()
        .session()
        .recordConversation([{ role: 'human', content: 'Hi' }]),
    ).toThrow('human');
  });
});
