import {
  checkStillApproved,
  closingOf,
  decide,
  dueInputs,
  emptyState,
  historyOf,
  inSession,
  messageOf,
  outcomeOf,
  Replayer,
  submission,
  withSharesTaken,
} from '../src';
import { reasonsOf } from '@docket/events';
import { Gate, LIMITS } from './gate';

/** The kernel as the server drives it, with an agent that may call any tool. */
export class Conversation extends Gate {
  constructor(policy: object = {}, tree: any = {}) {
    super(tree);
    this.allow('CALL', 'tool:*').setPolicy(policy);
  }

  setPolicy(document: object) {
    this.record('admin', 'PolicySet', { document }, { reason: 'test' });
    return this;
  }

  send(actor: string, { type, data, content }: any) {
    for (const due of dueInputs(this.state, this.time))
      this.record('$server', due.type, due.data, due.content);
    return this.record(actor, type, data, content);
  }

  wait(seconds: number) {
    this.timeMs += seconds * 1000;
    for (const due of dueInputs(this.state, this.time))
      this.record('$server', due.type, due.data, due.content);
    return this;
  }

  place(session: string, agent = 'agent') {
    this.wait(0);
    const key = `${agent}/${session}`;
    return {
      key,
      closing: this.events.find(({ type, data }) => type === 'SessionClosed' && data.sessionKey === key),
    };
  }

  /** Proposes a call in the session `s`, unless `more` names another or none. Gives its id. */
  ask(tool: string, args: object = {}, { agent = 'agent', ...more }: any = {}): number {
    const request = { tool, args, session: 's', ...more };
    const sent = submission(agent, request, undefined, LIMITS);
    const payload = request.session ? inSession(this.state, sent, this.place(request.session, agent)) : sent;
    return this.send(agent, payload)[0].position;
  }

  eventsOf(proposal: number) {
    return this.events
      .slice(proposal)
      .filter(({ position, data }) => position === proposal || data.proposal === proposal);
  }

  decision(proposal: number) {
    const decided = this.eventsOf(proposal).find(({ type }) => type === 'ProposalDecided');
    const reasons = decided && reasonsOf(decided, 'full', this.eventsOf(proposal));
    return { ...decided?.data, ...decided?.content, reasons };
  }

  /** PENDING, APPROVED or the denial's code. */
  answer(proposal: number): string {
    const { code, status } = this.decision(proposal);
    return code ?? status ?? 'PENDING';
  }

  tries(tool: string, args: object = {}, more: object = {}): string {
    return this.answer(this.ask(tool, args, more));
  }

  claim(proposal: number) {
    const [events, { state, time }] = [this.eventsOf(proposal), this];
    const claim = { type: 'CallClaimed', data: { proposal, history: historyOf(proposal, events) } } as const;
    decide(state, { position: state.size, time, actor: events[0].actor, ...claim });
    return this.send(events[0].actor, withSharesTaken(claim, checkStillApproved(state, events, time)));
  }

  report(proposal: number, result?: any, outcome: any = 'SUCCEEDED', confirmed?: boolean) {
    const events = this.eventsOf(proposal);
    return this.send(
      events[0].actor,
      outcomeOf(this.state, proposal, events, { outcome, result, confirmed }, (value) => value),
    );
  }

  /** A whole call, as far as it is let run. */
  run(tool: string, args: object = {}, result?: any, more: object = {}): string {
    const proposal = this.ask(tool, args, more);
    if (this.answer(proposal) === 'APPROVED') {
      this.claim(proposal);
      this.report(proposal, result);
    }
    return this.answer(proposal);
  }

  say(text: string, role: any = 'USER', session = 's') {
    this.send('agent', messageOf({ session, role, text }, this.place(session)));
    return this;
  }

  end(id = 's') {
    const { key } = this.place(id);
    this.send('agent', closingOf(this.state.sessions.get(key) ?? { agent: 'agent', key, id }, 'ENDED'));
    return this;
  }

  confirm(proposal: number, approve = true, actor = 'agent') {
    this.send(actor, { type: 'ProposalConfirmed', data: { proposal, approve } });
    return this.answer(proposal);
  }

  review(proposal: number, reviewer: string, approve = true) {
    this.send(reviewer, {
      type: 'ProposalReviewed',
      data: { proposal, approve },
      content: { reason: 'test' },
    });
    return this.answer(proposal);
  }

  replay(events = this.events) {
    const replayer = new Replayer(emptyState());
    for (const event of events) replayer.feed(event);
    replayer.finish();
    return replayer.tally;
  }
}

/** Gives a maker of conversations, each of which must replay once its test has ended. */
export function replayedAfterEach() {
  const made: Conversation[] = [];
  afterEach(() => {
    for (const each of made.splice(0))
      expect(each.replay()).toMatchObject({ diverged: 0, divergedInputs: 0 });
  });
  return (policy?: object, tree?: any) => made[made.push(new Conversation(policy, tree)) - 1]!;
}
