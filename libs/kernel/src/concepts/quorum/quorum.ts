// Who counts toward a change, and that enough of them are always left.
import { Refusal, type Conclusion, type Input } from '@docket/events';
import { compileNewPolicy, policyOf } from '../../gate/policy';
import type { PendingChange } from '../../model/changes';
import { withTerms } from '../../model/keys';
import { personOf } from '../../model/owners';
import { isPerson } from '../../model/people';
import { hasRole } from '../../model/permissions';
import { requirePrincipal, type Principal, type WorkspaceState } from '../../model/state';
import type { ChangeControl } from '../../rules/policy/change-control';

type Roster = Pick<WorkspaceState, 'principals'>;

/** What a request needs in a workspace that has no change control. */
const VOLUNTARY: ChangeControl = { people: 2, signedIn: false };

/** For a request, the stricter of what the policy asked for then and what it asks for now. */
export function termsOfChange(state: WorkspaceState, asked: ChangeControl = VOLUNTARY): ChangeControl {
  const { people, signedIn } = policyOf(state).changeControl ?? VOLUNTARY;
  return { people: Math.max(people, asked.people), signedIn: signedIn || asked.signedIn };
}

/** Why a principal's word does not count toward a change, if it does not. */
export function whyNotCounted(roster: Roster, id: string, signedIn: boolean): string | undefined {
  const principal = roster.principals.get(id);
  if (!principal || !hasRole(principal, 'OPERATOR')) return `${id} is no operator or admin.`;
  if (principal.keyDisabledAt !== undefined) return `The key of ${id} is disabled.`;
  if (signedIn && !isPerson(principal))
    return `Only people who sign in through the identity provider count here, and ${id} holds a key.`;
  for (const each of [id, personOf(roster, id)]) {
    const standing = roster.principals.get(each)?.ownStanding;
    if (standing !== 'ACTIVE') return `${each}${each === id ? '' : `, who owns ${id},`} is ${standing}.`;
  }
  return undefined;
}

/** Those of its author and approvers who count now: one for each person. */
export function countedFor(state: WorkspaceState, change: PendingChange): string[] {
  const { signedIn } = termsOfChange(state, change);
  const counted = new Map<string, string>();
  for (const id of [change.request.actor, ...change.approvers]) {
    const person = personOf(state, id);
    if (!counted.has(person) && whyNotCounted(state, id, signedIn) === undefined) counted.set(person, id);
  }
  return [...counted.values()];
}

export function approversOf(roster: Roster, signedIn: boolean): Principal[] {
  return [...roster.principals.values()].filter(
    (each) => hasRole(each, 'OPERATOR') && whyNotCounted(roster, each.id, signedIn) === undefined,
  );
}

export function refuseTooFewPeople(roster: Roster, { people, signedIn }: ChangeControl): void {
  const found = peopleIn(roster, signedIn);
  if (found >= people) return;
  const who = signedIn
    ? 'have signed in through the identity provider'
    : 'hold a key that does not expire, or sign in';
  throw new Refusal(
    'CONFLICT',
    `A change needs ${people} different people, and there would be only ${found}. ` +
      `Those count who are active admins or operators, and ${who}; principals with one owner count once.`,
  );
}

/** Whether, after the transitions already `drawn`, stopping a principal would leave nobody able to undo that. */
export function isNeededToApprove(state: WorkspaceState, id: string, drawn: readonly Conclusion[]): boolean {
  const control = policyOf(state).changeControl;
  if (!control || state.principals.get(id)?.roles.includes('AGENT') !== false) return false;
  let before: Roster = state;
  for (const { type, data } of drawn)
    if (type === 'ObserverTransitioned') before = changed(before, data.subject, { ownStanding: data.to });
  return leavesTooFew(before, changed(before, id, { ownStanding: 'SUSPENDED' }), control);
}

/** The identity provider can still take people away, and nothing here can refuse that. */
export function checkPeopleRemain(state: WorkspaceState, input: Input): void {
  if (input.type === 'PolicySet') {
    const [was, next] = [policyOf(state), compileNewPolicy(input.data.document, state.formerRules)].map(
      ({ changeControl }) => changeControl,
    );
    if (next && (next.people !== was?.people || next.signedIn !== was.signedIn))
      refuseTooFewPeople(state, next);
    return;
  }
  const [id, change] = changeOfPrincipal(state, input) ?? [];
  const control = id === undefined ? undefined : policyOf(state).changeControl;
  if (!control || id === undefined || !change || state.principals.get(id)?.roles.includes('AGENT')) return;
  const after = changed(state, id, change);
  if (leavesTooFew(state, after, control)) refuseTooFewPeople(after, control);
}

function changeOfPrincipal(
  state: WorkspaceState,
  { type, data }: Input,
): [string, Partial<Principal>] | undefined {
  switch (type) {
    case 'TransitionOrdered':
      return ['SUSPEND', 'REVOKE'].includes(data.action)
        ? [data.subject, { ownStanding: 'SUSPENDED' }]
        : undefined;
    case 'KeyDisabled':
      return [data.principal, { keyDisabledAt: '' }];
    case 'KeyRotated':
      return [
        data.principal,
        { ...withTerms(requirePrincipal(state, data.principal), data), keyDisabledAt: undefined },
      ];
    case 'PrincipalUpdated': {
      const principal = withTerms(requirePrincipal(state, data.principal), data);
      return [data.principal, { ...principal, roles: data.roles ?? principal.roles }];
    }
    default:
      return undefined;
  }
}

function changed(roster: Roster, id: string, change: Partial<Principal>): Roster {
  const principal = roster.principals.get(id);
  return principal ? { principals: new Map(roster.principals).set(id, { ...principal, ...change }) } : roster;
}

function leavesTooFew(before: Roster, after: Roster, { people, signedIn }: ChangeControl): boolean {
  return peopleIn(after, signedIn) < Math.min(people, peopleIn(before, signedIn));
}

function peopleIn(roster: Roster, signedIn: boolean): number {
  const lasting = approversOf(roster, signedIn).filter(({ keyExpiresAt }) => keyExpiresAt === undefined);
  return new Set(lasting.map(({ id }) => personOf(roster, id))).size;
}
