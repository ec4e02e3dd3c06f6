import { normalizePayload } from '@docket/events';
import { ADOPTION, decide, emptyState, evolve, Replayer } from '../src';
import { underRulesInForce } from '../src/replay/rules-in-force';
import { Gate } from './gate';

/** Writes a ledger as version 1 of the rules did, until it is upgraded. */
export class OldGate extends Gate {
  override record(actor: string, type: string, data: object, content?: object): any[] {
    if (type === ADOPTION.type) return [];
    if (this.state.rulesVersion > 1) return super.record(actor, type, data, content);
    const { size: cause } = this.state;
    const input: any = {
      position: cause,
      time: this.time,
      actor,
      ...normalizePayload({ type, data, content } as any),
    };
    const drawn = decide(underRulesInForce(this.state), input).map((conclusion, index) => ({
      position: cause + 1 + index,
      time: this.time,
      actor: '$kernel',
      cause,
      ...conclusion,
    }));
    const events = [input, ...drawn];
    for (const event of events) evolve(this.state, event);
    this.events.push(...events);
    return events;
  }

  upgrade() {
    super.record('$server', ADOPTION.type, ADOPTION.data);
    return this;
  }

  replay() {
    const replayer = new Replayer(emptyState());
    for (const event of this.events) replayer.feed(event);
    replayer.finish();
    return replayer.tally;
  }
}
