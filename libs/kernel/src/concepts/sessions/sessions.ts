// A session opens on its first use. Every way of closing it is one event, so that none opens again empty.
import {
  Refusal,
  SERVER_ACTOR,
  sessionKeyOf,
  type DataOf,
  type LedgerEvent,
  type Payload,
} from '@docket/events';
import type { PolicyDocument } from '../../gate/policy';
import type { Decider } from '../../model/decider';
import { BYTES_PER_ITEM, newSession, SESSION_LIMITS, type Session } from '../../model/session';
import type { WorkspaceState } from '../../model/state';
import { millisecondsOf } from '../../model/time';
import { DEFAULT_IDLE_SECONDS } from '../../rules/sessions/remember';

/** After a long stop very many may be idle, and other work must not wait for them all. */
const IDLE_CLOSINGS_AT_ONCE = 200;

type Use = LedgerEvent<'ProposalSubmitted' | 'MessageRecorded'>;

export const sessions: Decider<'MessageRecorded' | 'SessionClosed'> = {
  allow: { MessageRecorded: ['AGENT', 'OPERATOR'], SessionClosed: ['AGENT', 'OPERATOR', SERVER_ACTOR] },
  // An investigator needs what was said after a stop too.
  inAnyStanding: ['MessageRecorded', 'SessionClosed'],
  decide: {
    MessageRecorded(state, { actor, data }) {
      refuseOthersSession(state, actor, data.sessionKey);
      return [];
    },
    // Closing can only deny, so the server's reason for it need not be checked.
    SessionClosed(state, { actor, data: { agent, sessionKey, trigger } }) {
      if (actor !== (trigger === 'ENDED' ? agent : SERVER_ACTOR))
        throw new Refusal('FORBIDDEN', 'Only its own agent ends a session.');
      refuseOthersSession(state, agent, sessionKey);
      return [];
    },
  },
  react(state, input) {
    if (input.type === 'ProposalSubmitted')
      refuseOthersSession(state, input.data.agent, input.data.sessionKey);
    return [];
  },
  *due(state, time) {
    const { sessions } = state;
    if (sessions.size === 0) return;
    const idleBeforeMs = millisecondsOf(time) - idleSecondsOf(state) * 1000;
    let [last, idleClosings]: [Session | undefined, number] = [undefined, 0];
    for (;;) {
      const [broken, crowded, oldest] = [
        sessions.firstBroken(),
        sessions.firstCrowdedOut(),
        sessions.longestIdle(),
      ];
      const isIdle = oldest && oldest.lastActiveMs <= idleBeforeMs && idleClosings++ < IDLE_CLOSINGS_AT_ONCE;
      const session = broken ?? crowded ?? (isIdle ? oldest : undefined);
      // The same one again means that its closing could not be recorded.
      if (!session || session === last) return;
      yield closingOf((last = session), broken?.broken ?? (crowded ? 'CROWDED' : 'IDLE'));
    }
  },
  evolve: {
    ProposalSubmitted(state, event) {
      const session = sessionUsedBy(state, event, event.data.agent);
      if (!session) return;
      session.user ??= event.content.onBehalfOf;
      state.sessions.put(session);
    },
    MessageRecorded(state, event) {
      const session = sessionUsedBy(state, event, event.actor);
      if (!session) return;
      if (event.data.role === 'USER') addSaid(session, event.content.text);
      state.sessions.put(session);
    },
    SessionClosed: (state, { data }) => state.sessions.remove(data.sessionKey),
    // What the lost events had set in their memory is unknown.
    RestoreAccepted: (state) => state.sessions.breakAll('RESTORED'),
  },
};

export function closingOf(
  { agent, key, id, user }: Pick<Session, 'agent' | 'key' | 'user'> & { id?: string },
  trigger: DataOf<'SessionClosed'>['trigger'],
): Payload<'SessionClosed'> {
  return {
    type: 'SessionClosed',
    data: { agent, sessionKey: key, trigger },
    content: { session: id, onBehalfOf: user },
  };
}

export function idleSecondsOf({ policy }: WorkspaceState): number {
  return (policy?.document as PolicyDocument | undefined)?.sessions?.idleSeconds ?? DEFAULT_IDLE_SECONDS;
}

/** The open session in which an event took place, marked as active. Put it back in its book afterwards. */
export function activeSession(state: WorkspaceState, event: LedgerEvent): Session | undefined {
  const session = state.sessions.get(sessionKeyOf(event));
  return session && markActive(session, event);
}

function sessionUsedBy(state: WorkspaceState, event: Use, agent: string): Session | undefined {
  const key = sessionKeyOf(event);
  if (key === undefined || event.data.closedSession !== undefined) return undefined;
  const session =
    state.sessions.get(key) ??
    newSession({ key, agent, id: event.content.session ?? '', openedAt: event.position, lastActiveMs: 0 });
  return markActive(session, event);
}

function markActive(session: Session, { time, erased }: LedgerEvent): Session {
  session.lastActiveMs = millisecondsOf(time);
  if (erased) session.broken = 'ERASED';
  return session;
}

function addSaid(session: Session, text: string): void {
  const bytes = BYTES_PER_ITEM + Buffer.byteLength(text);
  if (session.saidBytes + bytes > SESSION_LIMITS.saidBytes) return void (session.hasSaidMore = true);
  session.said.push(text);
  session.saidBytes += bytes;
}

function refuseOthersSession(state: WorkspaceState, agent: string, key: string | undefined): void {
  if ((state.sessions.get(key)?.agent ?? agent) !== agent)
    throw new Refusal('FORBIDDEN', "That session is another agent's.");
}
