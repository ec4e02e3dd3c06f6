import { deserializeState, emptyState, Replayer, RowStatuses, serializeState, VanishedPaths } from '../src';
import { inUseIn, MAX_OPEN_REVIEWS, MAX_REJECTED_ROWS, RetentionSurvey } from '../src';
import { Gate } from './gate';

const WHY = { reason: 'test' };

class Reviewing extends Gate {
  review = -1;

  constructor(tree?: any) {
    super(tree);
    this.register('ann', ['REVIEWER'], ['staff']).register('bob', ['OPERATOR']);
  }

  /** Gives its row. */
  give(to: string, effect = 'ALLOW', resource = 'tool:pay', terms: object = {}) {
    this.grant(effect, resource.startsWith('tool:') ? 'CALL' : 'ADD', resource, { to, ...terms });
    return String(this.state.size - 1);
  }

  update(principal: string, change: object) {
    this.record('admin', 'PrincipalUpdated', { principal, ...change }, WHY);
  }

  start(scope: object = {}) {
    const data = { holders: [], kinds: ['ALLOW', 'DENY', 'ROLE'], unusedDays: 90, ...scope };
    this.review = this.record('admin', 'AccessReviewStarted', data, { title: 't' })[0].position;
    return this.open.rows().map(({ id }) => id);
  }

  get open() {
    return this.state.accessReviews.get(this.review)!;
  }

  decide(actor: string, verdict: string, rows: string[], expectedVersion?: number) {
    const data = { accessReview: this.review, rows, verdict, expectedVersion };
    return this.record(actor, 'AccessDecided', data, WHY)[0];
  }

  status(row: string) {
    return new RowStatuses(this.state, this.time).statusOf(this.open.row(row)!);
  }

  close(leaveUndecided = true, expectedVersion = this.open.version) {
    const data = { accessReview: this.review, expectedVersion, leaveUndecided };
    return this.record('admin', 'AccessReviewClosed', data, WHY)[1].data;
  }
}

function divergences(events: any[], state = emptyState()) {
  const replayer = new Replayer(state);
  for (const event of events.slice(state.size)) replayer.feed(event);
  replayer.finish();
  return replayer.tally.divergedInputs;
}

test('a scope picks rows by holder, resource and kind', () => {
  const gate = new Reviewing({ a: 1 });
  const [own, shared, denial, others] = [
    gate.give('agent'),
    gate.give('group:team', 'ALLOW', '/a'),
    gate.give('group:team', 'DENY', '/A/b'),
    gate.give('bob'),
  ];
  const roles = ['admin/ADMIN', 'agent/AGENT', 'ann/REVIEWER', 'bob/OPERATOR'];
  expect(gate.start()).toEqual([...roles, own, shared, denial, others]);
  expect(gate.start({ holders: ['agent'] })).toEqual(['agent/AGENT', own, shared, denial]);
  expect(gate.start({ holders: ['group:team', 'agent'], kinds: ['DENY'] })).toEqual([denial]);
  expect(gate.start({ resource: 'tree:t/a', kinds: ['ALLOW', 'DENY'] })).toEqual([shared, denial]);
  expect(() => gate.start({ holders: ['agent', 'group:Teem'] })).toThrow('Teem has no member and no grant');
  expect(() => gate.start({ holders: ['agnet'] })).toThrow('no principal "agnet"');
  expect(() => gate.start({ resource: 'tool:none', kinds: ['ALLOW'] })).toThrow('No grant or role');
});

test('nobody decides what they hold directly, by a group or through a principal of the same person', () => {
  const gate = new Reviewing();
  gate.register('anns-bot', ['AGENT'], ['bots']).register('anns-other-key', ['OPERATOR'], ['STAFF']);
  for (const id of ['anns-bot', 'anns-other-key']) gate.update(id, { owner: 'ann' });
  const own = ['ann', 'group:staff', 'anns-bot', 'group:bots', 'anns-other-key'].map((to) => gate.give(to));
  const others = gate.give('agent');
  gate.start();
  for (const actor of ['ann', 'anns-other-key'])
    for (const row of [...own, 'ann/REVIEWER', 'anns-bot/AGENT'])
      for (const verdict of ['KEEP', 'END'])
        expect(() => gate.decide(actor, verdict, [others, row])).toThrow(`The row ${row} is your own`);
  expect(gate.status(others)).toBe('UNDECIDED');
  expect(() => gate.decide('agent', 'KEEP', own)).toThrow('needs the role');
  gate.decide('bob', 'KEEP', own);
});

test('a verdict in their favour lapses when the reviewer comes to hold the row', () => {
  const gate = new Reviewing();
  const rows = [gate.give('group:team'), gate.give('group:team'), gate.give('group:team', 'DENY')];
  gate.start();
  gate.decide('ann', 'KEEP', rows.slice(0, 1));
  gate.decide('ann', 'END', rows.slice(1));
  gate.update('ann', { groups: ['team'] });
  expect(rows.map((row) => gate.status(row))).toEqual(['UNDECIDED', 'TO_END', 'UNDECIDED']);
});

test("a reviewer overrules another's verdict only once they have seen it", () => {
  const gate = new Reviewing();
  const [first, second] = [gate.give('agent'), gate.give('agent')];
  gate.start();
  const seen = gate.open.version;
  gate.decide('ann', 'KEEP', [first]);
  const { position } = gate.decide('ann', 'END', [first]);
  for (const version of [undefined, seen, position - 1])
    expect(() => gate.decide('bob', 'KEEP', [second, first], version)).toThrow(
      expect.objectContaining({ code: 'CONFLICT', changes: [position] }),
    );
  gate.decide('bob', 'KEEP', [second], seen);
  gate.decide('bob', 'KEEP', [first], position);
  expect(gate.close()).toMatchObject({ reviewers: [{ principal: 'bob', kept: 2, rejected: 0 }] });
});

test('a review closes only once what it rejected has ended, and counts every row', () => {
  const gate = new Reviewing();
  const expiresAt = new Date(gate.timeMs + 1000).toISOString();
  const [kept, rejected, expiring] = [
    gate.give('agent'),
    gate.give('agent'),
    gate.give('agent', 'ALLOW', 'tool:a', { expiresAt }),
  ];
  gate.give('agent');
  gate.start({ kinds: ['ALLOW'] });
  gate.give('agent');
  gate.decide('admin', 'KEEP', [kept, expiring]);
  gate.decide('ann', 'END', [rejected]);
  gate.timeMs += 2000;
  expect(() => gate.close()).toThrow('cannot close while what it rejected is held');
  gate.record('admin', 'GrantEnded', { grant: Number(rejected) }, WHY);
  expect(() => gate.close(false)).toThrow('1 row is undecided');
  expect(() => gate.close(true, gate.review)).toThrow('a verdict has been given since');
  expect(gate.close().counts).toEqual({
    kept: 1,
    ended: 1,
    gone: 1,
    undecided: 1,
    toEnd: 0,
    noReviewer: 0,
    keptByGiver: 1,
  });
  expect(gate.state.accessReviews.all()).toEqual([]);
  expect(divergences(gate.events)).toBe(0);
});

test('replay catches a verdict on their own row, even once its reason is erased, and a closing that ended nothing', () => {
  const gate = new Reviewing();
  const row = gate.give('ann');
  gate.start();
  const snapshot = serializeState(gate.state);
  const verdict = gate.decide('bob', 'KEEP', [row]);
  gate.close();
  const forged = (change: object) =>
    gate.events.map((event) => (event === verdict ? { ...event, ...change } : event));
  expect(divergences(gate.events, deserializeState(snapshot))).toBe(0);
  const alone = (events: any[]) => divergences(events.slice(0, verdict.position + 1));
  expect(alone(forged({ actor: 'ann' }))).toBe(1);
  expect(alone(forged({ actor: 'ann', erased: 'dropped' }))).toBe(1);
  expect(divergences(forged({ data: { ...verdict.data, verdict: 'END' } }))).toBe(1);
});

test('open reviews and the rows that one can end are bounded', () => {
  const gate = new Reviewing();
  const rows = Array.from({ length: MAX_REJECTED_ROWS + 1 }, () => gate.give('agent'));
  for (let open = 0; open < MAX_OPEN_REVIEWS; open++) gate.start();
  expect(() => gate.start()).toThrow('Close or cancel one first');
  for (let at = 0; at < MAX_REJECTED_ROWS; at += 1000) gate.decide('ann', 'END', rows.slice(at, at + 1000));
  gate.decide('ann', 'END', rows.slice(0, 1));
  expect(() => gate.decide('ann', 'END', rows.slice(-1))).toThrow('start another for the rest');
});

test('retention keeps the words of a review until it ends', () => {
  const gate = new Reviewing();
  gate.start();
  const { position } = gate.decide('ann', 'KEEP', ['bob/OPERATOR']);
  const dropped = () => {
    const survey = new RetentionSurvey(inUseIn(gate.state));
    for (const event of gate.events) survey.feed(event);
    return survey.finish().filter((each) => each === gate.review || each === position);
  };
  expect(dropped()).toEqual([]);
  gate.close();
  expect(dropped()).toEqual([gate.review, position]);
});

test.each([
  ['ALLOW', 'tree:t/tasks/*/status', false],
  ['ALLOW', 'tree:t/list/0', false],
  ['ALLOW', 'tree:t/none', false],
  ['ALLOW', 'tree:*/gone', false],
  ['ALLOW', 'tool:gone', false],
  ['DENY', 'tree:T/TASKS', false],
  ['ALLOW', 'tree:t/TASKS', true],
  ['ALLOW', 'tree:t/gone/*', true],
  ['ALLOW', 'tree:t/list/1', true],
  ['ALLOW', 'tree:t/constructor', true],
  ['ALLOW', 'tree:other', true],
  ['DENY', 'tree:t/tasks/t1', true],
] as const)('whether the path of %s on %s has vanished: %s', (effect, resource, hasVanished) => {
  const { state } = new Gate({ tasks: {}, list: [0], none: null });
  expect(new VanishedPaths(state).has({ to: 'agent', effect, access: ['ADD'], resource })).toBe(hasVanished);
});
