import {
  badInputAt,
  GROUP_PREFIX,
  id,
  Refusal,
  refusingAt,
  type DataOf,
  type GrantTerms,
  type LedgerEvent,
} from '@docket/events';
import { policyOf } from '../../gate/policy';
import { Calendar } from '../../model/calendar';
import type { Decider } from '../../model/decider';
import type { FormerRules } from '../../model/former-rules';
import { GrantBook, isInForce, type Grant } from '../../model/grant-book';
import { readsEverything } from '../../model/permissions';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { noteReadGrant } from '../../rules/grants/read-versions';
import { refusalOfTerms } from '../../rules/grants/rule';
import { WILDCARD } from '../../rules/resources/pattern';
import { parseResource, type Resource } from '../../rules/resources/resource';
import { checkMemoriesOf, mayReadSession } from '../sessions/memory-names';

export const grants: Decider<'GrantIssued' | 'GrantEnded'> = {
  allow: { GrantIssued: ['OPERATOR'], GrantEnded: ['OPERATOR'] },
  decide: {
    GrantIssued(state, { time, data }) {
      if (data.replaces === undefined && !data.firstGranted) checkGrant(state, data, time);
      else checkReplacement(state, data);
      if (!state.formerRules && mayReadSession(data)) checkMemoriesOf(data, policyOf(state));
      return [];
    },
    GrantEnded(state, { time, data }) {
      const grant = state.grants.get(data.grant);
      if (!grant || !isInForce(grant, time))
        throw new Refusal('NOT_FOUND', `No grant ${data.grant} is in force.`);
      return [];
    },
  },
  evolve: {
    GrantIssued(state, event) {
      state.grants.add(inLedgerTime(state, grantFrom(event)));
      noteReadGrant(state, event.data, event.position);
    },
    ClockCorrected(state) {
      state.grants = new GrantBook(state.grants.all().map((grant) => inLedgerTime(state, grant)));
    },
    GrantEnded: (state, { position, data }) => removeGrant(state, data.grant, position),
    GrantsForfeited: (state, { position, data }) =>
      data.grants.forEach((id) => removeGrant(state, id, position)),
  },
};

function removeGrant(state: WorkspaceState, id: number, position: number): void {
  const grant = state.grants.get(id);
  if (grant) noteReadGrant(state, grant, position);
  state.grants.remove(id);
}

export function grantFrom({ position, actor, time, data }: LedgerEvent<'GrantIssued'>): Grant {
  const { to, effect, access, resource, when, message, expiresAt } = data;
  return {
    id: position,
    to,
    effect,
    access,
    resource,
    when,
    message,
    expiresAt,
    grantedBy: data.firstGranted?.by ?? actor,
    grantedAt: data.firstGranted?.at ?? time,
    replaces: data.replaces,
  };
}

/** So that the gate compares expiries with the ledger's time as they are. */
export function inLedgerTime(state: WorkspaceState, grant: Grant): Grant {
  if (grant.expiresAt === undefined || state.clockCorrections.length === 0) return grant;
  return { ...grant, lapsesAt: Calendar.of(state).timeOf(grant.expiresAt) };
}

/** Refuses terms that could not be given at that time. */
export function checkGrant(state: WorkspaceState, terms: GrantTerms, time: string): void {
  const resource = checkTerms(terms, state.formerRules);
  refusingAt('to', () => checkGrantee(state, terms.to));
  if (terms.effect === 'DENY') checkDenyCanMatch(state, terms.to, resource);
  if (!state.formerRules?.ignoresReadDenials) checkDenyCanHide(state, terms);
  if (!isInForce(terms, Calendar.of(state).dateOf(time)))
    throw badInputAt(['expiresAt'], 'that time has already passed');
}

/** For a grant that goes with a moved node. It is not checked as a new one, since its group may have emptied. */
function checkReplacement({ grants }: WorkspaceState, data: DataOf<'GrantIssued'>): void {
  const kept = (
    { to, effect, access, when, message, expiresAt }: GrantTerms,
    by?: string,
    at?: string,
  ): string => JSON.stringify([to, effect, access, when, message, expiresAt, by, at]);
  const old = grants.get(data.replaces ?? -1);
  if (
    !old ||
    kept(old, old.grantedBy, old.grantedAt) !== kept(data, data.firstGranted?.by, data.firstGranted?.at)
  )
    throw new Refusal(
      'BAD_INPUT',
      'A moved grant must differ from the one that it replaces only in its place.',
    );
  checkTerms(data);
}

/** Checks all that does not depend on the workspace. */
export function checkTerms(terms: GrantTerms, former?: FormerRules): Resource {
  const refusal = refusalOfTerms(terms, former);
  const resource = parseResource(terms.resource);
  const isTool = resource.kind === 'tool';
  if (terms.access.some((each) => (each === 'CALL') !== isTool)) {
    const fitting = isTool
      ? 'a tool takes only CALL'
      : 'a tree takes READ, ADD, REPLACE and REMOVE, not CALL';
    throw badInputAt(['access'], `${fitting}`);
  }
  if (refusal) throw refusal;
  return resource;
}

function checkGrantee(state: WorkspaceState, to: string): void {
  if (to.startsWith(GROUP_PREFIX)) {
    if (!id.safeParse(to.slice(GROUP_PREFIX.length)).success) {
      throw new Refusal('BAD_INPUT', `${JSON.stringify(to)} does not name a group`);
    }
  } else if (requirePrincipal(state, to).ownStanding === 'REVOKED') {
    throw new Refusal('CONFLICT', `${to} is REVOKED and can hold no grant.`);
  }
}

/** A mistyped ALLOW shows at the first denial. A mistyped DENY never would, so its names must exist. */
function checkDenyCanMatch(state: WorkspaceState, to: string, resource: Resource): void {
  if (resource.kind === 'tree' && resource.tree !== WILDCARD && !state.trees.has(resource.tree)) {
    throw badInputAt(['resource'], `there is no tree ${resource.tree}, so this DENY would match nothing`);
  }
  const group = to.startsWith(GROUP_PREFIX) ? to.slice(GROUP_PREFIX.length) : undefined;
  if (group !== undefined && ![...state.principals.values()].some(({ groups }) => groups.includes(group))) {
    throw badInputAt(['to'], `nobody is in the group ${group}, so this DENY would match nothing`);
  }
}

function checkDenyCanHide(state: WorkspaceState, { to, effect, access }: GrantTerms): void {
  const holder = state.principals.get(to);
  if (effect === 'DENY' && access.every((each) => each === 'READ') && holder && readsEverything(holder)) {
    throw badInputAt(
      ['to'],
      `${to} reads everything as an admin, operator or auditor, so this DENY would hide nothing. Change its roles`,
    );
  }
}
