import {
  Refusal,
  SERVER_ACTOR,
  WORKSPACE_SUBJECT,
  type Conclusion,
  type DataOf,
  type Standing,
} from '@docket/events';
import type { Decider } from '../../model/decider';
import { isPerson } from '../../model/people';
import { requirePrincipal, updatePrincipal, type Principal, type WorkspaceState } from '../../model/state';
import { lastChanges, type Thing } from '../../model/versions';
import { cardExpiry } from '../../rules/cards/card-expiry';
import { isNeededToApprove } from '../quorum/quorum';
import { recordStrike } from './strikes';

type Action = DataOf<'TransitionOrdered'>['action'];
export type Stop = Extract<Action, 'SUSPEND' | 'REVOKE' | 'HALT'>;

export const TRIGGERS = [
  'operator',
  'restore',
  'denials',
  'loops',
  'finding',
  'lease',
  'card',
  'fault',
] as const;

interface Cause {
  trigger: (typeof TRIGGERS)[number];
  evidence: number[];
  time: string;
}

const TRANSITIONS: Record<Action, { onWorkspace: boolean; from: readonly Standing[]; to: Standing }> = {
  SUSPEND: { onWorkspace: false, from: ['ACTIVE'], to: 'SUSPENDED' },
  RESUME: { onWorkspace: false, from: ['SUSPENDED'], to: 'ACTIVE' },
  REVOKE: { onWorkspace: false, from: ['ACTIVE', 'SUSPENDED'], to: 'REVOKED' },
  HALT: { onWorkspace: true, from: ['ACTIVE'], to: 'HALTED' },
  LIFT_HALT: { onWorkspace: true, from: ['HALTED'], to: 'ACTIVE' },
};

export function thingOf(subject: string): Thing {
  return subject === WORKSPACE_SUBJECT ? 'workspace' : `principal:${subject}`;
}

export function haltTransition(trigger: Cause['trigger'], evidence: number): Conclusion {
  const data = { subject: WORKSPACE_SUBJECT, trigger, evidence: [evidence] };
  return { type: 'ObserverTransitioned', data: { ...data, from: 'ACTIVE', to: 'HALTED' } };
}

/**
 * What a rule's stop comes to, after the transitions that the same input has already `drawn`: nothing
 * if the subject is stopped that far, is the last active admin, or is needed to approve changes.
 */
export function automaticStop(
  state: WorkspaceState,
  stop: Stop,
  principal: string,
  cause: Cause,
  drawn: readonly Conclusion[] = [],
): Conclusion[] {
  const { onWorkspace, from, to } = TRANSITIONS[stop];
  const subject = onWorkspace ? WORKSPACE_SUBJECT : principal;
  const current = ownStandingAfter(state, subject, drawn);
  if (!from.includes(current) || isLastAdmin(state, subject, drawn)) return [];
  if (isNeededToApprove(state, subject, drawn)) return [];
  return transition(state, subject, current, to, cause);
}

export function requireUnrevoked(state: WorkspaceState, id: string): Principal {
  const principal = requirePrincipal(state, id);
  if (principal.ownStanding === 'REVOKED')
    throw new Refusal('CONFLICT', `${id} is REVOKED, which is final.`, {
      changes: lastChanges(state, `principal:${id}`, ['standing']),
    });
  return principal;
}

export function refuseIfLastAdmin(state: WorkspaceState, principal: Principal, consequence = ''): void {
  if (!isLastAdmin(state, principal.id, [])) return;
  const othersExpire = [...state.principals.values()].some(
    ({ roles, keyExpiresAt }) => roles.includes('ADMIN') && keyExpiresAt !== undefined,
  );
  const last = `the last active admin${othersExpire ? ' with a key that never expires' : ''}`;
  throw new Refusal('CONFLICT', `${principal.id} is ${last}${consequence}. Register another one first.`);
}

export const standing: Decider<'TransitionOrdered'> = {
  allow: { TransitionOrdered: ['OPERATOR', SERVER_ACTOR] },
  decide: {
    TransitionOrdered(state, { position, time, actor, data: { action, subject } }) {
      const trigger = actor === SERVER_ACTOR ? 'fault' : 'operator';
      if (trigger === 'fault' && action !== 'HALT')
        throw new Refusal('FORBIDDEN', 'The server may only halt.');
      const { onWorkspace, from, to } = TRANSITIONS[action];
      const principal = onWorkspace ? undefined : requirePrincipal(state, subject);
      if (onWorkspace && subject !== WORKSPACE_SUBJECT) {
        throw new Refusal('BAD_INPUT', `${action} applies to the whole workspace.`);
      }
      const current = ownStandingAfter(state, subject, []);
      if (!from.includes(current)) {
        const already = current === to ? 'already ' : '';
        throw new Refusal('CONFLICT', `${principal?.id ?? 'The workspace'} is ${already}${current}.`, {
          changes: lastChanges(state, thingOf(subject), ['standing']),
        });
      }
      if (principal && to !== 'ACTIVE') refuseIfLastAdmin(state, principal);
      const expiredAt = action === 'RESUME' ? cardExpiry(state, subject, time) : undefined;
      if (expiredAt !== undefined) {
        const remedy = 'Set a new one, or remove it, first.';
        throw new Refusal('CONFLICT', `The alignment card of ${subject} expired at ${expiredAt}. ${remedy}`);
      }
      return transition(state, subject, current, to, { trigger, evidence: [position], time });
    },
  },
  evolve: {
    // Here, since it must fold before `proposals` forgets the submission.
    ProposalDecided: recordStrike,
    ObserverTransitioned(state, { position, data: { subject, to } }) {
      if (to !== 'ACTIVE') state.lastStops.set(subject, position);
      if (subject === WORKSPACE_SUBJECT) state.halted = to === 'HALTED';
      else updatePrincipal(state, subject, { ownStanding: to });
    },
  },
};

function transition(
  state: WorkspaceState,
  subject: string,
  from: Standing,
  to: Standing,
  { trigger, evidence, time }: Cause,
): Conclusion[] {
  const conclusions: Conclusion[] = [
    { type: 'ObserverTransitioned', data: { subject, from, to, trigger, evidence } },
  ];
  const held = to === 'REVOKED' ? [...state.grants.heldBy([subject], time)] : [];
  if (held.length > 0) {
    conclusions.push({
      type: 'GrantsForfeited',
      data: { principal: subject, grants: held.map(({ id }) => id) },
    });
  }
  return conclusions;
}

function ownStandingAfter(state: WorkspaceState, subject: string, drawn: readonly Conclusion[]): Standing {
  const latest = drawn.findLast(
    ({ type, data }) => type === 'ObserverTransitioned' && data.subject === subject,
  );
  if (latest?.type === 'ObserverTransitioned') return latest.data.to;
  if (subject !== WORKSPACE_SUBJECT) return requirePrincipal(state, subject).ownStanding;
  return state.halted ? 'HALTED' : 'ACTIVE';
}

function isLastAdmin(state: WorkspaceState, subject: string, drawn: readonly Conclusion[]): boolean {
  const isActive = (each: Principal): boolean =>
    isActiveAdmin(each) && ownStandingAfter(state, each.id, drawn) === 'ACTIVE';
  const principal = state.principals.get(subject);
  return (
    principal !== undefined &&
    isActive(principal) &&
    [...state.principals.values()].filter(isActive).length === 1
  );
}

/** One who signs in does not count: the identity provider can take the role away at any time. Nor does a key that expires. */
export function isActiveAdmin(principal: Principal): boolean {
  const hasKey =
    !isPerson(principal) && principal.keyDisabledAt === undefined && principal.keyExpiresAt === undefined;
  return principal.ownStanding === 'ACTIVE' && principal.roles.includes('ADMIN') && hasKey;
}
