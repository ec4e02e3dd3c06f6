// Where a row came from, and when it was last used.
import type { Grant as GrantView } from '@docket/contract';
import { decodeLeaf, type LedgerEvent } from '@docket/events';
import { grantFrom, type RoleRow } from '@docket/kernel';
import { lastUsesOfGrants, matchingActs } from '@docket/views';
import type { Workspace } from '../../core/workspaces/workspaces';
import { lastUsedAt } from '../../gate/grants/grant-record';
import { grantView } from '../../gate/grants/grant-view';
import { readEvents, reasonIn } from './review-record';

const PROFILES = ['PrincipalRegistered', 'PrincipalUpdated', 'PersonIdentified'] as const;

export interface Origin {
  givenBy?: string;
  givenAt?: string;
  reason?: string;
}

export interface GrantHistory extends Origin {
  grant: GrantView;
  lastUsedAt?: string;
}

/** The ledger up to `size`. While the views lag, it tells only what needs none. */
export class RowHistory {
  private constructor(
    private readonly workspace: Workspace,
    private readonly size: number,
    readonly hasViews: boolean,
  ) {}

  static async upTo(workspace: Workspace, size: number): Promise<RowHistory> {
    const hasViews = await workspace.projector.reach(size).then(
      () => true,
      () => false,
    );
    return new RowHistory(workspace, size, hasViews);
  }

  /** By the grants' ids. */
  async ofGrants(ids: number[]): Promise<Map<number, GrantHistory>> {
    const { workspace, size, hasViews } = this;
    const uses = hasViews ? await this.usesOf(ids) : undefined;
    const histories = new Map<number, GrantHistory>();
    for (const part of await workspace.ledger.history.inParts(ids)) {
      for (const issue of (await readEvents(workspace, part)) as LedgerEvent<'GrantIssued'>[]) {
        const grant = grantView(grantFrom(issue));
        const { replaces } = issue.data;
        histories.set(issue.position, {
          grant,
          givenBy: grant.grantedBy,
          givenAt: grant.grantedAt,
          reason: reasonIn(issue),
          lastUsedAt:
            uses?.get(issue.position) ??
            (hasViews && replaces !== undefined ? await lastUsedAt(workspace, replaces, size) : undefined),
        });
      }
    }
    return histories;
  }

  /** The event since which the holder has had the role without a break. `before` is the review's start. */
  async ofRole({ holder, role }: RoleRow, before: number): Promise<Origin> {
    if (!this.hasViews) return {};
    const { name: workspace, views } = this.workspace;
    const search = { workspace, subject: holder, types: PROFILES, from: 0, to: before, newestFirst: true };
    let origin: Origin = {};
    for await (const positions of matchingActs(views, search)) {
      const events = (await readEvents(this.workspace, positions)) as LedgerEvent<
        (typeof PROFILES)[number]
      >[];
      for (const event of events.reverse()) {
        const roles: readonly string[] | undefined = event.data.roles;
        if (roles === undefined) continue;
        if (!roles.includes(role)) return origin;
        origin = {
          givenBy: event.type === 'PersonIdentified' ? undefined : event.actor,
          givenAt: event.time,
          reason: event.type === 'PrincipalUpdated' ? reasonIn(event) : undefined,
        };
      }
    }
    return origin;
  }

  private async usesOf(grants: number[]): Promise<Map<number, string | undefined>> {
    const { name: workspace, ledger, views } = this.workspace;
    const uses = await lastUsesOfGrants(views, { workspace, size: this.size, grants });
    const times = new Map<number, string>();
    for (const part of await ledger.history.inParts([...new Set(uses.values())]))
      for (const stored of await ledger.history.readAt(part))
        times.set(stored.position, decodeLeaf(stored).time);
    return new Map([...uses].map(([grant, position]) => [grant, times.get(position)]));
  }
}
