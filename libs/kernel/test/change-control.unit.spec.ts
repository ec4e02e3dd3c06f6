import { digestOfSteps, emptyState, evolve, Replayer } from '../src';
import { Gate } from './gate';

const REASON = { reason: 'r' };
const grant = (resource = 'tool:pay') => ({
  type: 'GrantIssued',
  data: { to: 'agent', effect: 'ALLOW', access: ['CALL'], resource },
  content: REASON,
});

class Controlled extends Gate {
  constructor(
    changeControl: object = { people: 2 },
    prepare: (gate: Gate) => unknown = () => undefined,
    observer: object = { findings: { critical: 'HALT', high: 'SUSPEND' } },
  ) {
    super();
    this.register('ana', ['OPERATOR']).register('ben', ['OPERATOR']).register('eye', ['OBSERVER']);
    prepare(this);
    this.record('admin', 'PolicySet', { document: { changeControl, observer } }, REASON);
  }

  request(author: string, steps: any[]): number {
    const data = { command: 'apply', people: 2, basis: 'b', newKeys: [] };
    const facts = { ...data, stepCount: steps.length, stepsDigest: digestOfSteps(steps) };
    return this.record(author, 'ChangeRequested', facts, { ...REASON, steps, changes: [], notes: [] })[0]
      .position;
  }

  /** Gives who counted, if that was the last approval. */
  approve(actor: string, request: number) {
    return this.record(actor, 'ChangeApproved', { request }, REASON)[1]?.data.people;
  }

  /** As a server that ignores the kernel would write it. */
  forge(actor: string, { type, data, content }: any, envelope: object = {}) {
    const event = { position: this.state.size, time: this.time, actor, type, data, content, ...envelope };
    evolve(this.state, event);
    this.events.push(event);
  }

  find(subject: string, severity: string) {
    return this.record(
      'eye',
      'FindingReported',
      { subject, kind: 'k', severity, evidence: [] },
      { description: 'd' },
    );
  }

  get unapproved() {
    const replayer = new Replayer(emptyState());
    for (const event of this.events) replayer.feed(event);
    replayer.finish();
    expect(replayer.tally.divergedInputs).toBeGreaterThanOrEqual(replayer.tally.unapprovedInputs);
    expect(replayer.tally.firstDivergedInputs).toHaveLength(replayer.tally.divergedInputs);
    return replayer.tally.unapprovedInputs;
  }
}

const asStep = (step: any, change: number) => ({ ...step, data: { ...step.data, change } });

describe('replay', () => {
  test('accepts a change that two people made', () => {
    const gate = new Controlled();
    const change = gate.request('ana', [grant(), grant('tool:mail')]);
    expect(gate.approve('ben', change)).toEqual(['ana', 'ben']);
    for (const step of [grant(), grant('tool:mail')]) gate.forge('ana', asStep(step, change));
    expect(gate.unapproved).toBe(0);
  });

  const accepted = (gate: Controlled, steps: any[]) => {
    const change = gate.request('ana', steps);
    gate.approve('ben', change);
    return change;
  };
  test.each<[string, (gate: Controlled) => unknown]>([
    ['acted alone', (gate) => gate.forge('admin', grant())],
    [
      'acted alone, and retention has dropped the reason',
      (gate) => gate.forge('admin', grant(), { erased: 'dropped' }),
    ],
    [
      'named a request that nobody approved',
      (gate) => gate.forge('ana', asStep(grant(), gate.request('ana', [grant()]))),
    ],
    [
      'approved their own request',
      (gate) =>
        gate.forge('ana', {
          type: 'ChangeApproved',
          data: { request: gate.request('ana', [grant()]) },
          content: REASON,
        }),
    ],
    [
      'had the server register an admin',
      (gate) =>
        gate.forge('$server', {
          type: 'PrincipalRegistered',
          data: { principal: 'x', roles: ['ADMIN'], groups: [], keyHash: 'f'.repeat(64) },
        }),
    ],
    [
      'wrote the acceptance in after an event whose content is gone',
      (gate) => {
        const [request, cause] = [gate.request('ana', [grant()]), gate.state.size];
        gate.forge('ana', { type: 'RequestAnswered', data: { mutation: 'apply' } }, { erased: 'dropped' });
        const data = { request, command: 'apply', author: 'ana', people: ['ana', 'ben'], signedIn: false };
        gate.forge('$kernel', { type: 'ChangeAccepted', data }, { cause });
        gate.forge('ana', asStep(grant(), request));
      },
    ],
    [
      'had no role for it, and the reason is gone',
      (gate) => gate.forge('agent', grant(), { erased: 'dropped' }),
    ],
    ['applied other terms', (gate) => gate.forge('ana', asStep(grant('tool:*'), accepted(gate, [grant()])))],
    [
      'applied other content',
      (gate) => {
        const tree = (value: number) => ({ type: 'TreeCreated', data: { name: 'u' }, content: { value } });
        gate.forge('ana', asStep(tree(2), accepted(gate, [tree(1)])));
      },
    ],
    [
      'used one approval twice',
      (gate) => {
        const step = asStep(grant(), accepted(gate, [grant()]));
        gate.forge('ana', step);
        gate.forge('ana', step);
      },
    ],
    [
      'applied only a part',
      (gate) => {
        gate.forge('ana', asStep(grant(), accepted(gate, [grant(), grant('tool:mail')])));
        gate.forge('eye', { type: 'HeartbeatSent', data: {} });
      },
    ],
  ])('catches a ledger in which one person %s', (_, forge) => {
    const gate = new Controlled();
    forge(gate);
    expect(gate.unapproved).toBe(1);
  });
});

test('principals with one owner are one person', () => {
  const gate = new Controlled({ people: 2 }, (each) => {
    each.register('ci', ['OPERATOR']);
    each.record('admin', 'PrincipalUpdated', { principal: 'ci', owner: 'ana' }, REASON);
  });
  const change = gate.request('ci', [grant()]);
  expect(() => gate.approve('ana', change)).toThrow('the same person');
  gate.order('HALT', undefined, 'ci');
  gate.order('LIFT_HALT', undefined, 'ana');
  expect(gate.approve('ben', change)).toEqual(['ci', 'ben']);
});

test('with signedIn, a key can ask, and only people count', () => {
  const gate = new Controlled({ people: 2, signedIn: true }, (each) => {
    for (const principal of ['pia', 'quinn']) {
      const data = { principal, issuer: 'i', issuedAt: each.time, roles: ['OPERATOR'], groups: [] };
      each.record('$server', 'PersonIdentified', data, { subject: principal });
    }
  });
  const change = gate.request('ana', [grant()]);
  expect(() => gate.approve('admin', change)).toThrow('holds a key');
  expect(() => gate.order('SUSPEND', 'pia')).toThrow('only 1');
  expect(gate.approve('pia', change)).toBeUndefined();
  expect(gate.approve('quinn', change)).toEqual(['pia', 'quinn']);
});

test('a halt is no longer its orderer’s to lift once a finding would have made it too', () => {
  const gate = new Controlled();
  gate.order('HALT', undefined, 'ana');
  gate.find('agent', 'CRITICAL');
  expect(() => gate.order('LIFT_HALT', undefined, 'ana')).toThrow('needs 2 people');
});

describe('one person cannot hold a rule off by making a stop and lifting it', () => {
  const watched = (observer: object) => new Controlled(undefined, undefined, observer);

  test('the lease runs on, and starts again only with an approved lift', () => {
    const gate = watched({ lease: { observer: 'eye', seconds: 30 } });
    const expire = () => gate.record('$server', 'LeaseExpired', { observer: 'eye' });
    const lift = { action: 'LIFT_HALT', subject: '$workspace' };
    gate.timeMs += 20_000;
    gate.order('HALT', undefined, 'ana');
    gate.order('LIFT_HALT', undefined, 'ana');
    gate.timeMs += 10_000;
    expire();
    expect(() => gate.order('LIFT_HALT', undefined, 'ana')).toThrow('needs 2 people');

    const steps = [{ type: 'TransitionOrdered', data: lift, content: REASON }];
    const change = gate.request('ana', steps);
    gate.approve('ben', change);
    gate.record('ana', 'TransitionOrdered', { ...lift, change }, REASON);
    gate.timeMs += 29_000;
    expect(expire).toThrow('has not run out');
  });

  test('the count of denials runs on', () => {
    const gate = watched({ denials: { count: 2, withinSeconds: 60, then: 'SUSPEND' } });
    gate.call('pay');
    gate.order('SUSPEND', 'agent', 'ana');
    gate.order('RESUME', 'agent', 'ana');
    gate.call('pay');
    expect(gate.state.principals.get('agent')!.ownStanding).toBe('SUSPENDED');
  });
});

test('a rule does not stop the last people who could lift its stop', () => {
  const gate = new Controlled();
  for (const subject of ['ana', 'ben']) gate.find(subject, 'HIGH');
  expect(['ana', 'ben'].map((id) => gate.state.principals.get(id)!.ownStanding)).toEqual([
    'SUSPENDED',
    'ACTIVE',
  ]);
});

test('the server can take change control out of the policy, and nothing else', () => {
  const gate = new Controlled();
  expect(() => gate.record('$server', 'PolicySet', { document: {} }, REASON)).toThrow('may only');
});
