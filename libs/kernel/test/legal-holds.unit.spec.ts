import { deserializeState, emptyState, HeldEvents, Outlines, Replayer, serializeState } from '../src';
import { Gate } from './gate';

const REASON = { reason: 'r' };
const NOTHING = { proposals: [], agents: [], trees: [], tools: [] };

class Court extends Gate {
  constructor() {
    super({});
    this.register('other', ['AGENT']);
  }

  call(tool: string, agent = 'agent'): number {
    this.timeMs += 1000;
    return this.propose({ tool, args: {} }, agent).proposal;
  }

  hold(scope: object, data: object = { scoped: true }): number {
    const [{ position }] = this.record(
      'admin',
      'IncidentOpened',
      { scope: { ...NOTHING, ...scope } },
      { title: 't' },
    );
    this.record('admin', 'LegalHoldPlaced', { incident: position, ...data }, REASON);
    return position;
  }

  held(positions: number[], state = this.state) {
    const outlines = new Outlines();
    for (const event of this.events) outlines.add(event);
    const held = HeldEvents.in(state, outlines);
    return positions.filter((position) => held.incidentOf(position) !== undefined);
  }

  drop(position: number) {
    return this.record('admin', 'ContentErased', { erased: [{ position, contentHash: null }] });
  }
}

test('a hold covers what its scope takes in, with what follows from it, and its own events', () => {
  const court = new Court();
  const early = court.call('pay');
  court.timeMs += 500;
  const since = court.time;
  const calls = [court.call('pay'), court.call('mail'), court.call('pay', 'other')];
  const incident = court.hold({ agents: ['agent'], tools: ['pay'], since });
  const late = court.call('pay');
  court.record('admin', 'IncidentClosed', { incident }, { resolution: 'r' });
  const all = [early, ...calls, calls[0]! + 1, incident, incident + 1, late, court.call('pay')];
  expect(court.held(all)).toEqual([calls[0], calls[0]! + 1, incident, incident + 1, late]);
});

test('a scope that is replaced stays covered until the release, also after a snapshot', () => {
  const court = new Court();
  const calls = [court.call('pay'), court.call('mail'), court.call('post')];
  const incident = court.hold({ tools: ['pay'] });
  court.record('admin', 'IncidentScoped', { incident, scope: { ...NOTHING, tools: ['mail'] } }, REASON);
  expect(court.held(calls, deserializeState(serializeState(court.state)))).toEqual(calls.slice(0, 2));
  court.record('admin', 'LegalHoldReleased', { incident }, REASON);
  expect(court.held(calls)).toEqual([]);
  court.record('admin', 'LegalHoldPlaced', { incident, scoped: true }, REASON);
  expect(court.held(calls)).toEqual([calls[1]]);
});

test('a hold of release 0.1.0 covers the whole workspace, whatever its scope becomes, until it is released', () => {
  const court = new Court();
  const [named, other] = [court.call('pay'), court.call('mail')];
  const incident = court.hold({ proposals: [named] }, {});
  court.record('admin', 'IncidentScoped', { incident, scope: { ...NOTHING, tools: ['pay'] } }, REASON);
  expect(() => court.drop(other)).toThrow(`under the legal hold of incident ${incident}`);
  court.record('admin', 'LegalHoldReleased', { incident }, REASON);
  expect(court.drop(other)).toHaveLength(1);
});

test('the kernel refuses to erase an event that a hold names, and a replay finds any other that it covers', () => {
  const court = new Court();
  const [named, inScope, free] = [court.call('post'), court.call('pay'), court.call('mail')];
  const incident = court.hold({ proposals: [named], tools: ['pay'] });
  const diverged = () => {
    const replayer = new Replayer(emptyState());
    for (const event of court.events) replayer.feed(event);
    replayer.finish();
    return replayer.tally.divergedInputs;
  };
  expect(() => court.drop(named)).toThrow(
    `position ${named} is under the legal hold of incident ${incident}`,
  );
  court.drop(free);
  expect(diverged()).toBe(0);
  court.drop(inScope);
  expect(diverged()).toBe(1);
});
