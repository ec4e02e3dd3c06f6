// Where a row came from, and when it was last used.
import type { Grant as GrantView } from '@docket/contract';
import { requireEvent, type LedgerEvent } from '@docket/events';
import { grantFrom, type GrantRow, type RoleRow } from '@docket/kernel';
import { matchingActs } from '@docket/views';
import type { Workspace } from '../../core/workspaces/workspaces';
import { lastUsedAt } from '../../gate/grants/grant-record';
import { grantView } from '../../gate/grants/grant-view';
import { readEvents, unlessDropped } from './review-record';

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

  async ofGrant({ grant: id }: GrantRow): Promise<GrantHistory> {
    const issue = requireEvent(await readEvents(this.workspace, [id]), 'GrantIssued');
    const grant = grantView(grantFrom(issue));
    return {
      grant,
      givenBy: grant.grantedBy,
      givenAt: grant.grantedAt,
      reason: unlessDropped(issue, issue.content.reason),
      lastUsedAt: this.hasViews ? await lastUsedAt(this.workspace, id, this.size) : undefined,
    };
  }

  /** The event since which the holder has had the role without a break. `before` is the review's start. */
  async ofRole({ holder, role }: RoleRow, before: number): Promise<Origin> {
    if (!this.hasViews) return {};
    const { name: workspace, views } = this.workspace;
    const search = { workspace, subject: holder, types: PROFILES, from: 0, to: before, newestFirst: true };
    let origin: Origin = {};
    for await (const positions of matchingActs(views, search)) {
      const events = (await readEvents(this.workspace, positions)) as LedgerEvent<(typeof PROFILES)[number]>[];
      for (const event of events.reverse()) {
        const roles: readonly string[] | undefined = event.data.roles;
        if (roles === undefined) continue;
        if (!roles.includes(role)) return origin;
        origin = {
          givenBy: event.type === 'PersonIdentified' ? undefined : event.actor,
          givenAt: event.time,
          reason: event.type === 'PrincipalUpdated' ? unlessDropped(event, event.content.reason) : undefined,
        };
      }
    }
    return origin;
  }
}
