// The kernel as the server drives it, with no store and no clock.
import { hash } from 'node:crypto';
import {
  findEvent,
  requireEvent,
  SERVER_ACTOR,
  type DataOf,
  type InputType,
  type LedgerEvent,
  type Payload,
} from '@docket/events';
import { cloneJson } from '@docket/json';
import { checkStillApproved, withSharesTaken } from '../concepts/proposals/claim';
import { historyOf } from '../concepts/proposals/follow-up';
import { outcomeOf, type OutcomeReport } from '../concepts/proposals/outcome';
import { submission, type ProposalRequest } from '../concepts/proposals/submission';
import { checkName, inSession, messageOf, type SessionPlace } from '../concepts/sessions/inputs';
import { closingOf } from '../concepts/sessions/sessions';
import { decide, dueInputs, evolve } from '../kernel';
import type { WorkspaceState } from '../model/state';
import { secondsAfter } from '../model/time';
import { redactedEventsFor } from '../redaction/inputs';
import { secretPatternsOf } from '../rules/secrets/patterns';
import { Redactor, type RedactionKeys } from '../rules/secrets/redactor';

/** Not the server's keys, or a test would tell what a guessed secret looks like in the ledger. */
const KEYS: RedactionKeys = { digest: (secret) => hash('sha256', secret), literals: [] };

export interface SandboxLimits {
  patchOperations: number;
  jsonDepth: number;
}

/** Sees the events of each command, and the state that they are about to be folded into. */
type Watcher = (state: WorkspaceState, events: LedgerEvent[]) => void;

export class Sandbox {
  /** The proposals that have been decided, in that order. */
  readonly decided: number[] = [];
  private time: string;
  private readonly eventsByProposal = new Map<number, LedgerEvent[]>();
  private readonly closings = new Map<string, LedgerEvent<'SessionClosed'>>();
  private readonly ownTrees = new Set<string>();

  constructor(
    readonly state: WorkspaceState,
    private readonly limits: SandboxLimits,
    private readonly watch: Watcher = () => undefined,
  ) {
    this.time = state.time;
  }

  record(actor: string, payload: Payload<InputType>): LedgerEvent[] {
    const events = redactedEventsFor(this.state, actor, this.time, payload, this.redactor());
    this.watch(this.state, events);
    for (const event of events) {
      evolve(this.state, event);
      if (event.type === 'ProposalSubmitted') this.eventsByProposal.set(event.position, [event]);
      else if (event.type === 'SessionClosed') this.closings.set(event.data.sessionKey, event);
      else if ('proposal' in event.data) this.eventsByProposal.get(event.data.proposal)?.push(event);
      if (event.type === 'ProposalDecided') this.decided.push(event.data.proposal);
    }
    return events;
  }

  eventsOf(proposal: number): LedgerEvent[] {
    return this.eventsByProposal.get(proposal) ?? [];
  }

  *fireDeadlines(): Generator<void> {
    for (const due of dueInputs(this.state, this.time)) {
      this.record(SERVER_ACTOR, due);
      yield;
    }
  }

  /** It stops at each deadline on the way, since the first of a proposal's says why it is denied. */
  *wait(seconds: number): Generator<void> {
    const end = secondsAfter(this.time, seconds);
    const deadlines = this.state.pending.all().flatMap(({ wait }) => wait?.deadline ?? []);
    for (const time of [...new Set(deadlines.filter((each) => each < end).sort()), end]) {
      this.time = time;
      yield* this.fireDeadlines();
    }
  }

  say(agent: string, session: string, role: DataOf<'MessageRecorded'>['role'], text: string): void {
    this.record(agent, messageOf({ session, role, text }, this.placeOf(agent, session)));
  }

  endSession(agent: string, id: string): void {
    const { key, closing } = this.placeOf(agent, id);
    if (!closing) this.record(agent, closingOf(this.state.sessions.get(key) ?? { agent, key, id }, 'ENDED'));
  }

  /** Gives the proposal's id. */
  propose(agent: string, request: ProposalRequest): number {
    const { session, tree } = request;
    if (tree !== undefined) this.copyTree(tree);
    const sent = submission(agent, request, undefined, this.limits);
    const payload = session === undefined ? sent : inSession(this.state, sent, this.placeOf(agent, session));
    return requireEvent(this.record(agent, payload), 'ProposalSubmitted').position;
  }

  claim(proposal: number): void {
    const { state, time } = this;
    const events = this.eventsOf(proposal);
    const { actor } = requireEvent(events, 'ProposalSubmitted');
    const claim = { type: 'CallClaimed', data: { proposal, history: historyOf(proposal, events) } } as const;
    decide(state, { position: state.size, time, actor, ...claim });
    this.record(actor, withSharesTaken(claim, checkStillApproved(state, events, time)));
  }

  report(proposal: number, report: OutcomeReport): void {
    const events = this.eventsOf(proposal);
    const { actor, data, content } = requireEvent(events, 'ProposalSubmitted');
    const payload = outcomeOf(this.state, proposal, events, report, (whole) => this.redactor().value(whole));
    if (data.secrets && payload.content?.result !== undefined)
      payload.content.result = this.redactor().about(content.args, payload.content.result);
    this.record(actor, payload);
  }

  isApproved(proposal: number): boolean {
    return findEvent(this.eventsOf(proposal), 'ProposalDecided')?.data.status === 'APPROVED';
  }

  private placeOf(agent: string, session: string): SessionPlace {
    checkName('session', session);
    const key = hash('sha256', `${agent}\n${session}`);
    return { key, closing: this.closings.get(key) };
  }

  /** A patch edits its tree in place. */
  private copyTree(name: string): void {
    const tree = this.state.trees.get(name);
    if (!tree || this.ownTrees.has(name)) return;
    this.ownTrees.add(name);
    this.state.trees.set(name, { ...tree, value: cloneJson(tree.value) });
  }

  private redactor(): Redactor {
    return new Redactor(KEYS, secretPatternsOf(this.state.policy));
  }
}
