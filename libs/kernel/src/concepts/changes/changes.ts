import { Refusal, SERVER_ACTOR, type Conclusion, type InputType, type Payload } from '@docket/events';
import type { PendingChange } from '../../model/changes';
import type { Decider } from '../../model/decider';
import { personOf } from '../../model/owners';
import type { WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';
import { checkPeopleRemain, countedFor, termsOfChange, whyNotCounted } from '../quorum/quorum';
import { digestOfSteps, Unapproved } from './control';

const MAX_PENDING = 100;
const LIFETIME_SECONDS = 14 * 24 * 60 * 60;

export const changes: Decider<'ChangeRequested' | 'ChangeApproved' | 'ChangeRejected' | 'ChangeExpired'> = {
  allow: {
    ChangeRequested: ['OPERATOR'],
    ChangeApproved: ['OPERATOR'],
    ChangeRejected: ['OPERATOR'],
    ChangeExpired: [SERVER_ACTOR],
  },
  decide: {
    ChangeRequested(state) {
      if (state.changes.size >= MAX_PENDING)
        throw new Refusal(
          'RATE_LIMITED',
          `The limit of ${MAX_PENDING} waiting changes is reached. Decide some first.`,
        );
      return [];
    },
    ChangeApproved(state, { actor, data: { request } }): Conclusion[] {
      const change = requirePendingChange(state, request);
      const problem = whyNotApprover(state, change, actor);
      if (problem !== undefined) throw new Unapproved(problem);
      const people = countedFor(state, { ...change, approvers: [...change.approvers, actor] });
      const { people: needed, signedIn } = termsOfChange(state, change);
      if (people.length < needed) return [];
      const { actor: author, data } = change.request;
      return [{ type: 'ChangeAccepted', data: { request, command: data.command, author, people, signedIn } }];
    },
    ChangeRejected(state, { data }) {
      requirePendingChange(state, data.request);
      return [];
    },
    ChangeExpired(state, { time, data }) {
      if (time < expiryOf(requirePendingChange(state, data.request).request))
        throw new Refusal('CONFLICT', `Change ${data.request} has not expired.`);
      return [];
    },
  },
  react(state, input) {
    checkPeopleRemain(state, input);
    return [];
  },
  *due({ changes: pending }, time): Generator<Payload<InputType>> {
    for (const { request } of pending.values()) {
      if (time < expiryOf(request)) return;
      yield { type: 'ChangeExpired', data: { request: request.position } };
    }
  },
  evolve: {
    ChangeRequested(state, request) {
      const terms = termsOfChange(state, { people: request.data.people, signedIn: false });
      state.changes.set(request.position, { request, approvers: [], ...terms });
    },
    ChangeApproved(state, { actor, data: { request } }) {
      const change = state.changes.get(request);
      if (change) state.changes.set(request, { ...change, approvers: [...change.approvers, actor] });
    },
    ChangeAccepted(state, { data }) {
      const { request } = state.changes.get(data.request) ?? {};
      state.changes.delete(data.request);
      state.acceptedChange = request && { request, stepsDone: 0, digest: digestOfSteps([]) };
    },
    ChangeRejected: (state, { data }) => giveUp(state, data.request),
    ChangeExpired: (state, { data }) => giveUp(state, data.request),
    ContentErased(state, { data: { requests = [] } }) {
      state.textsToDestroy = state.textsToDestroy.filter((request) => !requests.includes(request));
    },
    TransitionOrdered(state, { position, actor, data: { action, subject } }) {
      if (action === 'HALT' || action === 'SUSPEND') state.orderedStops.set(subject, { by: actor, position });
      else state.orderedStops.delete(subject);
    },
  },
};

export function expiryOf({ time }: { time: string }): string {
  return secondsAfter(time, LIFETIME_SECONDS);
}

export function requirePendingChange(state: WorkspaceState, request: number): PendingChange {
  const change = state.changes.get(request);
  if (!change) throw new Refusal('NOT_FOUND', `No change ${request} is waiting.`);
  return change;
}

export function whyNotApprover(state: WorkspaceState, change: PendingChange, id: string): string | undefined {
  const { request } = change;
  if (id === request.actor) return 'You asked for this change, so someone else must approve it.';
  const problem = whyNotCounted(state, id, termsOfChange(state, change).signedIn);
  if (problem !== undefined) return problem;
  const same = countedFor(state, change).find((each) => personOf(state, each) === personOf(state, id));
  if (same === undefined) return undefined;
  if (same === id) return 'You have already approved this change.';
  const did = same === request.actor ? 'asked for' : 'approved';
  return `${same} ${did} this change, and you count as the same person: ${personOf(state, id)} answers for you both.`;
}

function giveUp(state: WorkspaceState, request: number): void {
  if (state.changes.get(request)?.request.data.permits === 'ContentErased')
    state.textsToDestroy = [...state.textsToDestroy, request];
  state.changes.delete(request);
}
