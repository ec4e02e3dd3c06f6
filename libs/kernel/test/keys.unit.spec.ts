import { hash } from 'node:crypto';
import { refusingAt } from '@docket/events';
import {
  DEFAULT_GATE_LIMITS,
  endOfOverlap,
  findDrift,
  keyStatusOf,
  personOf,
  planManifest,
  runTests,
} from '../src';
import { Gate } from './gate';
import { finish, tested } from './scratch';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const REASON = { reason: 'test' };

class Roster extends Gate {
  after(ms: number) {
    return new Date(this.timeMs + ms).toISOString();
  }

  get(id: string) {
    return this.state.principals.get(id)!;
  }

  update(principal: string, terms: object) {
    return this.record('admin', 'PrincipalUpdated', { principal, ...terms }, REASON);
  }

  rotate(principal: string, terms: object = {}) {
    return this.record('admin', 'KeyRotated', {
      principal,
      keyHash: hash('sha256', `${this.state.size}`),
      ...terms,
    });
  }

  status(id: string) {
    return keyStatusOf(this.state, this.get(id), this.time);
  }

  apply(manifest: unknown) {
    const options = {
      time: this.time,
      ...REASON,
      prune: false,
      keyHashFor: (id: string) => hash('sha256', id),
    };
    const plan = finish(planManifest(this.state, manifest, options));
    for (const { place, payload } of plan.steps)
      refusingAt(place, () => this.record('admin', payload.type, payload.data, payload.content));
    return { types: plan.steps.map(({ payload }) => payload.type), notes: plan.notes };
  }

  drift(manifest: unknown) {
    return finish(
      findDrift(this.state, [manifest], { time: this.time, isPartial: false, asStored: (value) => value }),
    );
  }
}

describe('an owner', () => {
  const staffed = () => {
    const gate = new Roster()
      .register('ann', ['OPERATOR'])
      .register('ci', ['OPERATOR'])
      .register('gone', ['AUDITOR']);
    gate.update('ci', { owner: 'ann' });
    gate.update('ann', { owner: 'admin' });
    gate.order('REVOKE', 'gone');
    return gate;
  };

  test.each([
    ['admin', 'admin cannot own itself'],
    ['nobody', 'there is no principal "nobody"'],
    ['agent', 'agent is an AGENT'],
    ['gone', 'gone is REVOKED'],
    ['ci', 'would make a circle'],
  ])('cannot be %s', (owner, problem) => {
    expect(() => staffed().update('admin', { owner })).toThrow(problem);
  });

  test('may come further down in a manifest, or change places with what it owned', () => {
    const gate = staffed();
    const manifest = {
      principals: [
        { id: 'bot', roles: ['AGENT'], owner: 'lead' },
        { id: 'lead', roles: ['REVIEWER'], owner: 'ann' },
        { id: 'ann', roles: ['OPERATOR'], owner: 'ci' },
        { id: 'ci', roles: ['OPERATOR'], owner: null },
      ],
    };
    gate.apply(manifest);
    expect(personOf(gate.state, 'bot')).toBe('ci');
    expect([gate.apply(manifest), gate.drift(manifest)]).toEqual([{ types: [], notes: [] }, []]);
  });

  test('in a circle is refused with its place, and one that only the server knows does not stop the tests', () => {
    const owned = (id: string, owner: string) => ({ id, roles: ['OPERATOR'], owner });
    expect(() => new Roster().apply({ principals: [owned('a', 'b'), owned('b', 'a')] })).toThrow(
      'principals[0].owner: a would own itself',
    );
    const principals = [{ ...owned('a', 'person-1'), keyExpiresAt: '2020-01-01T00:00:00Z' }];
    expect(tested({ principals }).results).toEqual([]);
  });
});

describe('an expiry', () => {
  test('warns for 14 days, or for the last quarter of a short life', () => {
    const statuses = (lifeMs: number, moments: number[]) =>
      moments.map((ms) => {
        const gate = new Roster();
        gate.rotate('agent', { keyExpiresAt: gate.after(lifeMs) });
        gate.timeMs += ms;
        return gate.status('agent');
      });
    const all = ['WORKING', 'EXPIRING', 'EXPIRING', 'EXPIRED'];
    expect(statuses(90 * DAY, [76 * DAY - 1, 76 * DAY, 90 * DAY - 1, 90 * DAY])).toEqual(all);
    expect(statuses(4 * HOUR, [3 * HOUR - 1, 3 * HOUR, 4 * HOUR - 1, 4 * HOUR])).toEqual(all);
  });

  test('passes to the next key, cuts an overlap short, and is final', () => {
    const gate = new Roster();
    const keyExpiresAt = gate.after(HOUR);
    gate.update('agent', { keyExpiresAt });
    gate.rotate('agent');
    expect(gate.get('agent').keyExpiresAt).toBe(keyExpiresAt);
    gate.rotate('agent', { keyExpiresAt: gate.after(DAY), overlapSeconds: 7200 });
    expect(endOfOverlap(gate.state, gate.get('agent'), gate.time)).toBe(keyExpiresAt);
    expect(() => gate.update('agent', { keyExpiresAt: gate.time })).toThrow('already passed');
    gate.timeMs += DAY;
    expect(() => gate.update('agent', { keyExpiresAt: null })).toThrow('has expired, which is final');
  });

  test('is a date of the calendar, once a clock that ran ahead is corrected', () => {
    const gate = new Roster();
    gate.update('agent', { keyExpiresAt: gate.after(100 * DAY) });
    gate.timeMs += 365 * DAY;
    expect(gate.status('agent')).toBe('EXPIRED');
    gate.record(
      'admin',
      'ClockCorrected',
      { offsetMs: 365 * DAY, firstPosition: 0, reissued: [], lapsed: [] },
      REASON,
    );
    expect(gate.status('agent')).toBe('WORKING');
    gate.timeMs += 100 * DAY;
    expect(gate.status('agent')).toBe('EXPIRED');
  });

  test('never leaves the workspace without an admin', () => {
    const gate = new Roster();
    const terms = { keyExpiresAt: gate.after(DAY) };
    expect(() => gate.rotate('admin', terms)).toThrow(
      'admin is the last active admin, so its key must not expire',
    );
    gate.register('second', ['ADMIN']).rotate('second', terms);
    for (const attempt of [() => gate.update('admin', terms), () => gate.order('SUSPEND', 'admin', 'second')])
      expect(attempt).toThrow('the last active admin with a key that never expires');
  });

  test('counts for nobody toward the people that change control needs, and nor does an owned key', () => {
    const gate = new Roster().register('ann', ['OPERATOR']);
    const control = () =>
      gate.record('admin', 'PolicySet', { document: { changeControl: { people: 2 } } }, REASON);
    gate.update('ann', { keyExpiresAt: gate.after(DAY) });
    expect(control).toThrow('there would be only 1');
    gate.update('ann', { keyExpiresAt: null });
    control();
    gate.state.isTakenAsApproved = true;
    expect(() => gate.rotate('ann', { keyExpiresAt: gate.after(DAY) })).toThrow('there would be only 1');
    expect(() => gate.update('ann', { owner: 'admin' })).toThrow('there would be only 1');
    expect(() => gate.update('ann', { owner: null })).not.toThrow();
  });

  test('in a manifest is applied, unless it is out of date or would revive a key', () => {
    const gate = new Roster();
    const listing = (keyExpiresAt: string) => ({
      principals: [{ id: 'bot', roles: ['AGENT'], keyExpiresAt }],
    });
    const first = listing('2026-01-02T01:00:00+01:00');
    gate.apply(first);
    expect([gate.get('bot').keyExpiresAt, gate.drift(first)]).toEqual([gate.after(DAY), []]);
    gate.rotate('bot', { keyExpiresAt: gate.after(3 * DAY) });
    expect(gate.drift(first)).toMatchObject([{ found: { keyExpiresAt: gate.after(3 * DAY) } }]);
    gate.timeMs += 2 * DAY;
    expect(gate.apply(first)).toEqual({ types: [], notes: [expect.stringContaining('has passed')] });
    expect(gate.apply(listing(gate.after(2 * DAY))).types).toEqual(['PrincipalUpdated']);
    gate.timeMs += 2 * DAY;
    expect(gate.apply(listing(gate.after(DAY)))).toEqual({
      types: [],
      notes: [expect.stringContaining('stays expired')],
    });
  });
});

describe('a manifest that lists someone who is revoked', () => {
  const manifest = (edits: object = {}, tiers: object[] = []) => ({
    principals: [
      { id: 'bot', roles: ['AGENT'], ...edits },
      { id: 'judge', roles: ['MONITOR'] },
      { id: 'ann', roles: ['REVIEWER'] },
    ],
    grants: [
      { to: 'bot', access: ['CALL'], resource: 'tool:*' },
      { to: 'bot', effect: 'DENY', access: ['CALL'], resource: 'tool:wipe' },
    ],
    policy: {
      tiers: [
        { name: 'pay', match: ['tool:pay'], monitors: ['judge'], rule: 'all' },
        { name: 'wire', match: ['tool:wire'], review: 'always', reviewers: { from: 'ann', count: 1 } },
        ...tiers,
      ],
    },
    tests: [
      {
        name: 'works',
        steps: [
          { call: 'read', expect: 'APPROVED' },
          { call: 'wipe', expect: 'FORBIDDEN' },
        ],
      },
    ],
  });
  const revoked = () => {
    const gate = new Roster();
    gate.apply(manifest());
    for (const id of ['bot', 'judge', 'ann']) gate.order('REVOKE', id);
    return gate;
  };

  test('applies the rest, says so, and leaves no drift', () => {
    const gate = revoked();
    const edits = { groups: ['new'], mode: 'SHADOW', runtime: 'v2', owner: 'admin', card: {} };
    const edited = manifest(edits, [{ name: 'mail', match: ['tool:mail'], review: 'always' }]);
    const { types, notes } = gate.apply(edited);
    expect(types).toEqual(['PolicySet']);
    expect(notes).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^bot is REVOKED, which is final, so its entry is passed over/),
        'grants[1] is not issued, since bot is REVOKED.',
        'The tier pay lists the monitor judge, which is REVOKED and approves nothing.',
        'The tier wire lists the reviewer ann, who is REVOKED and approves nothing.',
      ]),
    );
    expect([gate.apply(edited).types, gate.drift(edited)]).toEqual([[], []]);
  });

  test('has its tests run as they are with no server', () => {
    const gate = revoked();
    const run = finish(runTests(gate.state, manifest(), { time: gate.time, limits: DEFAULT_GATE_LIMITS }));
    expect(run.results).toEqual([{ name: 'works', failure: undefined }]);
    expect(run).toEqual(tested(manifest()));
    expect(gate.propose({ tool: 'read' }, 'bot').outcome).toBe('REVOKED');
  });

  test('is still refused for a mistake in that entry, or a new tier that could never approve', () => {
    const grants = [{ to: 'bot', access: ['CALL'], resource: 'tool:x', when: 'args.' }];
    expect(() => revoked().apply({ grants })).toThrow('grants[0]: when: bad expression');
    const tier = { name: 'mail', match: ['tool:mail'], monitors: ['judge'], rule: 'all' };
    expect(() => revoked().apply(manifest({}, [tier]))).toThrow('judge is revoked');
  });
});
