import { Refusal, type InputType, type Payload } from '@docket/events';
import {
  endingsOf,
  hasRole,
  isActiveAdmin,
  requireOpenReview,
  requirePrincipal,
  RowStatuses,
  type AccessTally,
  type Grant,
  type RoleEnding,
  type WorkspaceState,
} from '@docket/kernel';
import { counted, inWords, listed } from '../../core/sentences/words';
import type { Plan } from '../../core/writing/plan';

/** Past this, the notes count the holders that they do not name. */
const HOLDERS_NAMED = 20;

export interface ClosingOrder {
  review: number;
  actor: string;
  reason: string;
  leaveUndecided: boolean;
}

/** `who` names a principal in the notes. */
export function planClosing(
  state: WorkspaceState,
  time: string,
  { review: id, actor, reason, leaveUndecided }: ClosingOrder,
  who: (principal: string) => string,
): Plan & { notes: string[] } {
  const review = requireOpenReview(state, id);
  const statuses = new RowStatuses(state, time);
  const { grants, roles } = endingsOf(state, review, statuses);
  checkRolesCanEnd(state, actor, roles);

  const content = { reason: `Rejected in access review ${id}.` };
  const steps: Payload<InputType>[] = [
    ...grants.map((grant) => ({ type: 'GrantEnded', data: { grant: grant.id }, content }) as const),
    // The closer's own comes last, since the others may need the role that it takes away.
    ...roles
      .toSorted((a, b) => Number(a.principal.id === actor) - Number(b.principal.id === actor))
      .flatMap((ending) => stepFor(ending, content)),
    {
      type: 'AccessReviewClosed',
      data: { accessReview: id, expectedVersion: review.version, leaveUndecided },
      content: { reason },
    },
  ];
  const notes = [
    ...notesOnGrants(grants),
    ...roles.slice(0, HOLDERS_NAMED).map((ending) => noteOnRoles(ending, who)),
    ...noteOnOthers(roles.slice(HOLDERS_NAMED)),
  ];
  return { steps, notes: notes.length > 0 ? notes : ['No access ends.'] };
}

/** What stays although nobody kept it. */
export function notesOnRest({ counts: { undecided } }: AccessTally, givenSince: number): string[] {
  return [
    undecided > 0 &&
      `${counted(undecided, 'row')} ${undecided === 1 ? 'stays' : 'stay'} in force, recorded as not reviewed.`,
    givenSince > 0 &&
      `${givenSince === 1 ? 'One grant or role that was' : `${givenSince.toLocaleString('en')} grants or roles that were`} given since the start had no row, and ${givenSince === 1 ? 'stays' : 'stay'} in force.`,
  ].filter((note) => note !== false);
}

/** The kernel would refuse these too, in words that do not say how to go on. */
function checkRolesCanEnd(state: WorkspaceState, actor: string, endings: RoleEnding[]): void {
  const carriedOut = endings.filter(({ way }) => way !== 'PROVIDER');
  const demoted = new Set(
    carriedOut.filter(({ rejected }) => rejected.includes('ADMIN')).map(({ principal }) => principal.id),
  );
  const admins = [...state.principals.values()].filter(isActiveAdmin).map(({ id }) => id);
  if (admins.length > 0 && admins.every((id) => demoted.has(id)))
    throw new Refusal(
      'CONFLICT',
      `Closing would leave no active admin with a key. Register another one first, or have the row ${admins[0]}/ADMIN kept.`,
    );
  const own = carriedOut.find(({ principal }) => principal.id === actor);
  if (own && !hasRole({ roles: own.remaining }, 'OPERATOR'))
    throw new Refusal(
      'FORBIDDEN',
      'Closing takes away the role that you need for it. Someone else must close this review.',
    );
  const update = carriedOut.find(({ way }) => way === 'UPDATE');
  if (update && !hasRole(requirePrincipal(state, actor), 'ADMIN'))
    throw new Refusal(
      'FORBIDDEN',
      `Closing takes a role from ${update.principal.id}, which needs the role ADMIN. An admin must close this review.`,
    );
}

function stepFor(
  { principal, remaining, way }: RoleEnding,
  content: { reason: string },
): Payload<InputType>[] {
  if (way === 'PROVIDER') return [];
  if (way === 'REVOKE')
    return [{ type: 'TransitionOrdered', data: { action: 'REVOKE', subject: principal.id }, content }];
  const data = { principal: principal.id, roles: remaining, expectedRoles: principal.roles };
  return [{ type: 'PrincipalUpdated', data, content }];
}

function notesOnGrants(grants: Grant[]): string[] {
  const denials = grants.filter(({ effect }) => effect === 'DENY').length;
  const ending = (count: number, effect: string): string =>
    `${counted(count, `${effect} grant`)} ${count === 1 ? 'ends' : 'end'}`;
  return [
    ...(grants.length > denials ? [`${ending(grants.length - denials, 'ALLOW')}.`] : []),
    ...(denials > 0 ? [`${ending(denials, 'DENY')}, which widens access.`] : []),
  ];
}

function noteOnRoles({ principal, rejected, way }: RoleEnding, who: (id: string) => string): string {
  const [name, roles] = [
    who(principal.id),
    `the role${rejected.length > 1 ? 's' : ''} ${listed(rejected.map(inWords))}`,
  ];
  return {
    UPDATE: `${name} loses ${roles}.`,
    REVOKE: `${name} loses ${roles} and has no other, so is revoked for good.`,
    PROVIDER: `${name} still has ${roles}, which only the identity provider can take away. Do that there. Reports show a gap until Docket sees it.`,
  }[way];
}

function noteOnOthers(endings: RoleEnding[]): string[] {
  if (endings.length === 0) return [];
  const count = (way: RoleEnding['way']): number => endings.filter((each) => each.way === way).length;
  return [
    `Of ${counted(endings.length, 'more holder')} of rejected roles, those who lose some: ${count('UPDATE')}; revoked for good: ${count('REVOKE')}; left to the identity provider: ${count('PROVIDER')}.`,
  ];
}
