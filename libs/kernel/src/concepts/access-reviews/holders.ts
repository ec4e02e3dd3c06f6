import { GROUP_PREFIX } from '@docket/events';
import type { AccessRow } from '../../model/access-review-book';
import { keyStatusOf } from '../../model/keys';
import { personOf } from '../../model/owners';
import { hasRole } from '../../model/permissions';
import type { Principal, WorkspaceState } from '../../model/state';

export const REVIEWING_ROLES = ['REVIEWER', 'OPERATOR'] as const;

type Held = Pick<AccessRow, 'holder' | 'kind'>;

/** Who holds each row in one state, and so who may not decide it. Each holder is worked out once. */
export class RowHolders {
  private readonly byGroup = new Map<string, Principal[]>();
  private readonly reviewingPeople = new Set<string>();
  private readonly peopleByHolder = new Map<string, Set<string>>();
  private readonly peopleByDeniedHolder = new Map<string, Set<string>>();

  constructor(
    private readonly state: WorkspaceState,
    time: string,
  ) {
    for (const principal of state.principals.values()) {
      if (principal.ownStanding === 'REVOKED') continue;
      const key = keyStatusOf(state, principal, time);
      if (canReview(principal) && key !== 'DISABLED' && key !== 'EXPIRED')
        this.reviewingPeople.add(personOf(state, principal.id));
      for (const group of new Set(principal.groups.map((name) => name.toLowerCase()))) {
        const members = this.byGroup.get(group) ?? [];
        members.push(principal);
        this.byGroup.set(group, members);
      }
    }
  }

  /** Undefined unless the holder is a group. A DENY binds a group in any letter case. */
  membersOf({ holder, kind }: Held): Principal[] | undefined {
    if (!holder.startsWith(GROUP_PREFIX)) return undefined;
    const group = holder.slice(GROUP_PREFIX.length);
    const members = this.byGroup.get(group.toLowerCase()) ?? [];
    return kind === 'DENY' ? members : members.filter(({ groups }) => groups.includes(group));
  }

  /** Whether the principal holds it directly, by a group, or through a principal of the same person. */
  isOwn(row: Held, principal: string): boolean {
    return this.peopleHolding(row).has(personOf(this.state, principal));
  }

  hasReviewer(row: Held): boolean {
    const holding = this.peopleHolding(row);
    return (
      this.reviewingPeople.size > holding.size ||
      [...this.reviewingPeople].some((person) => !holding.has(person))
    );
  }

  private peopleHolding(row: Held): Set<string> {
    const known = row.kind === 'DENY' ? this.peopleByDeniedHolder : this.peopleByHolder;
    let people = known.get(row.holder);
    if (!people) {
      const ids = this.membersOf(row)?.map(({ id }) => id) ?? [row.holder];
      known.set(row.holder, (people = new Set(ids.map((id) => personOf(this.state, id)))));
    }
    return people;
  }
}

export function canReview(principal: Principal): boolean {
  return principal.ownStanding === 'ACTIVE' && REVIEWING_ROLES.some((role) => hasRole(principal, role));
}
