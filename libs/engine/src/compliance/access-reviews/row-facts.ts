// What one state says of a row. History adds the rest.
import type { AccessRow as RowView } from '@docket/contract';
import {
  bearsOn,
  canReview,
  isDeniedIn,
  isPerson,
  parseResource,
  readsEverything,
  roleRowId,
  RowStatuses,
  VanishedPaths,
  type AccessRow,
  type Grant,
  type OpenAccessReview,
  type Principal,
  type RoleRow,
  type RowVerdict,
  type WorkspaceState,
} from '@docket/kernel';

const MEMBERS_SHOWN = 100;

export interface RowFacts extends Pick<
  RowView,
  'status' | 'mayDecide' | 'hasReviewer' | 'ifEnded' | 'memberCount'
> {
  row: AccessRow;
  verdict?: RowVerdict;
  owner?: string;
  members?: string[];
  roleCount: number;
  hasVanished: boolean;
  /** Whether a proposal that is still waiting could rest on it. */
  isAwaited: boolean;
  isOwn: (principal: string) => boolean;
}

export class RowReader {
  readonly statuses: RowStatuses;
  private readonly paths: VanishedPaths;

  constructor(
    private readonly state: WorkspaceState,
    private readonly time: string,
    private readonly review: OpenAccessReview,
    private readonly reader: Principal,
    private readonly isOpen: boolean,
  ) {
    this.statuses = new RowStatuses(state, time);
    this.paths = new VanishedPaths(state);
  }

  mayDecide(row: AccessRow): boolean {
    return this.isOpen && canReview(this.reader) && !this.statuses.holders.isOwn(row, this.reader.id);
  }

  factsOf(row: AccessRow): RowFacts {
    const { state, statuses } = this;
    const { holders } = statuses;
    const members = holders.membersOf(row)?.map(({ id }) => id);
    const grant = row.kind === 'ROLE' ? undefined : statuses.grantInForce(row);
    return {
      row,
      status: statuses.statusOf(row),
      verdict: statuses.verdictOn(row),
      mayDecide: this.mayDecide(row),
      hasReviewer: holders.hasReviewer(row),
      owner: state.principals.get(row.holder)?.owner,
      members: members?.slice(0, MEMBERS_SHOWN),
      memberCount: members?.length,
      roleCount: state.principals.get(row.holder)?.roles.length ?? 0,
      hasVanished: grant !== undefined && this.mayKnowOfPath(grant) && this.paths.has(grant),
      isAwaited: grant !== undefined && this.isAwaited(grant, members ?? [row.holder]),
      ifEnded: this.isOpen && statuses.isHeld(row) ? this.ifEnded(row) : undefined,
      isOwn: (principal) => holders.isOwn(row, principal),
    };
  }

  /** Whether a place exists is a fact about the tree, which a DENY of READ keeps from a reviewer. */
  private mayKnowOfPath(grant: Grant): boolean {
    const { state, reader, time } = this;
    return (
      readsEverything(reader) ||
      !VanishedPaths.treesOf(state, grant).some((tree) => isDeniedIn(state, reader, tree, time))
    );
  }

  private isAwaited(grant: Grant, holders: string[]): boolean {
    const { pending, undecided } = this.state;
    const waiting = new Set(holders.filter((id) => pending.loadOf(id).proposals > 0));
    if (waiting.size === 0) return false;
    const resource = parseResource(grant.resource);
    return [...undecided.values()].some(
      ({ data: { agent, tool, tree = '' } }) =>
        waiting.has(agent) && bearsOn(resource, tool === undefined ? { tree, path: [] } : { tool }),
    );
  }

  private ifEnded(row: AccessRow): string | undefined {
    if (row.kind === 'ROLE') return this.ifRoleEnded(row);
    return row.kind === 'DENY' ? 'Ending a DENY widens access.' : undefined;
  }

  private ifRoleEnded({ holder, role }: RoleRow): string | undefined {
    const principal = this.state.principals.get(holder);
    if (!principal) return undefined;
    const isLast = principal.roles.every((other) => {
      const row = this.review.row(roleRowId({ principal: holder, role: other }));
      return other === role || (row !== undefined && this.statuses.statusOf(row) === 'TO_END');
    });
    if (isLast) return 'With no role left, its holder is revoked for good.';
    return isPerson(principal) ? 'Only the identity provider can take this role away.' : undefined;
  }
}
