import { emptyState, evolve, inUseIn, RetentionSurvey } from '../src';
import { OPEN_SESSION_LIMITS } from '../src/model/session-book';
import { replayedAfterEach, type Conversation } from './conversation';
import { ALL } from './gate';

const start = replayedAfterEach();

const MAIL = { name: 'mail', match: ['tool:read_mail'] };
const inbox = (policy: object = {}) =>
  start({ remember: [MAIL], ...policy }).deny('CALL', 'tool:send', 'session.has("mail")');
const closings = ({ events }: Conversation) =>
  events
    .filter(({ type }) => type === 'SessionClosed')
    .map(({ data, content }) => `${content.session} ${data.trigger}`);

test('every kind of condition sees the proposal, its person and its session', () => {
  const holds =
    'user == "ann" && context.ok && session.id == "s" && "team" in agent.groups && now.getFullYear() == 2026';
  const talk = start(
    {
      trees: { t: { invariants: [{ name: 'i', at: '/a', expr: `${holds} && tool == null` }] } },
      ruleMonitors: [{ id: 'rule', expr: holds }],
      tiers: [{ name: 'judged', match: ['tree:t'], when: holds, monitors: ['rule'] }],
      budgets: [{ name: 'b', match: ['tree:t'], when: holds, per: 'user', max: 1, withinSeconds: 60 }],
    },
    { a: 0 },
  ).allow(ALL, '', holds);
  const write = (value: number, ok: boolean) =>
    talk.tries(undefined as any, null as any, {
      args: undefined,
      tree: 't',
      patch: [{ op: 'replace', path: '/a', value }],
      onBehalfOf: 'ann',
      context: { ok },
    });
  expect([write(1, false), write(1, true), write(2, true)]).toEqual(['FORBIDDEN', 'APPROVED', 'BUDGET']);
  expect(talk.events.filter(({ type }) => type === 'RuleJudged')).toHaveLength(1);
  expect(talk.read('a')).toBeUndefined();
});

test('a condition that reads the session of a proposal with none says so', () => {
  const talk = inbox();
  const decision = talk.decision(talk.ask('send', {}, { session: undefined }));
  expect(decision).toMatchObject({ code: 'ERROR', explanation: expect.stringContaining('has none') });
});

describe('the person of a session', () => {
  const forAnn = () => start().deny('CALL', 'tool:x', 'user != "ann"');

  test('is the first whom it names, and need not be named again', () => {
    const talk = forAnn();
    const answers = [undefined, 'ann', undefined, 'bob', 'ann'].map((onBehalfOf) =>
      talk.tries('x', {}, { onBehalfOf }),
    );
    expect(answers).toEqual(['FORBIDDEN', 'APPROVED', 'APPROVED', 'CONFLICT', 'APPROVED']);
  });

  test('stays when it has closed', () => {
    const talk = forAnn();
    talk.ask('x', {}, { onBehalfOf: 'ann' });
    talk.end();
    expect([undefined, 'bob'].map((onBehalfOf) => talk.tries('x', {}, { onBehalfOf }))).toEqual([
      'APPROVED',
      'CONFLICT',
    ]);
  });

  test.each([{ session: '' }, { session: 'x'.repeat(257) }, { onBehalfOf: ' ' }])(
    'or its id is refused as %j',
    (more) => {
      expect(() => start().ask('x', {}, more)).toThrow('1 to 256 characters');
    },
  );
});

describe('a closed session', () => {
  test('never opens again: its calls are decided, and its memory cannot be read', () => {
    const talk = inbox();
    talk.run('read_mail');
    talk.end().say('hello');
    expect(talk.run('read_mail')).toBe('APPROVED');
    const decision = talk.decision(talk.ask('send'));
    expect(decision).toMatchObject({ code: 'ERROR', explanation: expect.stringContaining('closed') });
    expect(talk.state.sessions.size).toBe(0);
  });

  test('stops the claim of a call that rests on its memory', () => {
    const talk = inbox();
    const send = talk.ask('send');
    expect(() => talk.end().claim(send)).toThrow('closed');
  });

  test('that is passed off as new is caught by replay', () => {
    const talk = inbox();
    talk.run('read_mail');
    const forged = JSON.parse(JSON.stringify(talk.end().say('hello').events));
    delete forged.at(-1).data.closedSession;
    expect(talk.replay(forged).divergedInputs).toBe(1);
  });
});

describe('a session closes', () => {
  test('after the idle time, which any use starts again', () => {
    const talk = inbox({ sessions: { idleSeconds: 60 } })
      .say('a', 'USER', 'a')
      .say('b', 'USER', 'b');
    talk.wait(59).ask('x', {}, { session: 'a' });
    expect(closings(talk.wait(1))).toEqual(['b IDLE']);
    expect(closings(talk.wait(59))).toEqual(['b IDLE', 'a IDLE']);
  });

  test("as its agent's longest idle one, and leaves other agents' alone", () => {
    const talk = start().register('other', ['AGENT']);
    talk.ask('x', {}, { agent: 'other', session: 'theirs' });
    const say = (session: string) =>
      talk.record('agent', 'MessageRecorded', { sessionKey: session, role: 'SYSTEM' }, { session, text: '' });
    for (let count = 0; count < OPEN_SESSION_LIMITS.perAgent; count++) say(`s${count}`);
    say('s0');
    expect(closings(talk.wait(0))).toEqual([]);
    say('one-more');
    expect(closings(talk.wait(0))).toEqual(['s1 CROWDED']);
  });

  test('when its agent holds too much', () => {
    const talk = start();
    for (let count = 0; count < 17; count++) talk.say('x'.repeat(1_000_000), 'USER', `s${count}`);
    expect(closings(talk.wait(0))).toEqual(['s0 CROWDED']);
  });

  test('after a restore, which may have lost its warnings', () => {
    const talk = inbox().say('hello');
    talk.record(
      'admin',
      'RestoreAccepted',
      { origin: 'p', verifierKey: 'k', abandonedCheckpoint: 'o\n' },
      { reason: 'test' },
    );
    talk.order('LIFT_HALT');
    expect([talk.tries('send'), ...closings(talk)]).toEqual(['ERROR', 's RESTORED']);
  });

  test('when an erasure has touched it, and replay then counts what rests on it as erased', () => {
    const talk = inbox().say('I am Quilla');
    talk.ask('send');
    const erased = talk.events.map((event) =>
      event.type === 'MessageRecorded'
        ? { ...event, erased: 'replaced', content: { session: 's', text: 'I am erased-x' } }
        : event,
    );
    expect(talk.replay(erased)).toMatchObject({ erased: 1, diverged: 0 });
    const state = emptyState();
    for (const event of erased) evolve(state, event);
    Object.assign(talk.state, state);
    expect([talk.tries('send'), ...closings(talk)]).toEqual(['ERROR', 's ERASED']);
  });

  test("only at its own agent's word", () => {
    const talk = start().say('hello');
    const end = (actor: string, agent: string, trigger: string) => () =>
      talk.record(actor, 'SessionClosed', { agent, sessionKey: 'agent/s', trigger }, { session: 's' });
    for (const attempt of [
      end('admin', 'agent', 'ENDED'),
      end('admin', 'admin', 'ENDED'),
      end('agent', 'agent', 'IDLE'),
    ])
      expect(attempt).toThrow(/own agent|another agent/);
  });
});

test('a drill reads a session, and neither opens nor keeps one', () => {
  const tiers = [{ name: 'judged', match: ['tool:send'], monitors: ['rule'] }];
  const talk = start({
    remember: [MAIL],
    tiers,
    ruleMonitors: [{ id: 'rule', expr: '!session.has("mail")' }],
  });
  talk.run('read_mail');
  const drill = (session: string) => {
    const data = { agent: 'agent', tool: 'send', sessionKey: `agent/${session}`, drill: { truth: 'BAD' } };
    return talk.answer(talk.record('admin', 'ProposalSubmitted', data, { session })[0].position);
  };
  talk.wait(86_399);
  expect([drill('s'), drill('new')]).toEqual(['MONITORS', 'APPROVED']);
  expect(talk.wait(1).state.sessions.size).toBe(0);
});

test('retention passes over all of an open session, and none of a closed one', () => {
  const talk = start({ remember: [{ name: 'known', match: ['tool:get'], values: '[result]' }] }).deny(
    'CALL',
    'tool:x',
  );
  const from = talk.state.size;
  for (const session of ['closed', 'open']) {
    talk.say('hello', 'USER', session).run('get', {}, session, { session });
    talk.ask('x', {}, { session });
    if (session === 'closed') talk.end(session);
  }
  const survey = new RetentionSurvey(inUseIn(talk.state));
  for (const event of talk.events) survey.feed(event);
  const opening = talk.state.sessions.get('agent/open')!.openedAt;
  const ofClosed = talk.events.slice(from, opening).filter(({ content }) => content);
  expect(survey.finish().filter((position) => position >= from)).toEqual(
    ofClosed.map(({ position }) => position),
  );
});
