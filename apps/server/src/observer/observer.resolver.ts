import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { FindingInput, Lease } from '@docket/client';
import { requireEvent, WORKSPACE_SUBJECT } from '@docket/events';
import { CurrentCaller } from '../api/context';
import type { Page } from '../api/paging';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import type { Caller } from '../core/caller';
import { searchConclusions, type SearchArgs } from '../standing/search-conclusions';
import { findingView, type FindingView } from './finding-view';
import { Observe } from './observe';

@Resolver()
export class ObserverResolver extends FeatureResolver {
  @Query()
  async findings(
    @CurrentCaller() caller: Caller,
    @Args() args: SearchArgs<'FindingRaised'>,
  ): Promise<Page<FindingView>> {
    const { limits } = this.settings;
    const page = await searchConclusions(
      { views: caller.workspace.views, limits },
      caller,
      'FindingRaised',
      args,
    );
    return { ...page, nodes: page.nodes.map((event) => findingView(event, caller, limits)) };
  }

  @Query()
  lease(@CurrentCaller() caller: Caller, @Args() { at }: AtArgs): Promise<Lease | undefined> {
    return this.read(
      caller,
      at,
      ({ state: { lease } }) =>
        lease && {
          ...lease,
          renewedPosition: lease.renewedBy,
          expiresAt: caller.workspace.ledger.calendar.dateOf(new Date(lease.expiresAtMs).toISOString()),
        },
    );
  }

  @Mutation()
  async heartbeat(@CurrentCaller() caller: Caller): Promise<string> {
    const { events, leaseExpiresAtMs } = await this.commands.execute(
      new Observe(caller, { type: 'HeartbeatSent', data: {} }),
    );
    const time = new Date(leaseExpiresAtMs ?? requireEvent(events, 'HeartbeatSent').time).toISOString();
    return caller.workspace.ledger.calendar.dateOf(time);
  }

  @Mutation()
  async reportFinding(
    @CurrentCaller() caller: Caller,
    @Args('input') { subject, kind, severity, evidence, description }: FindingInput,
  ): Promise<FindingView> {
    const data = { subject: subject ?? WORKSPACE_SUBJECT, kind, severity, evidence: evidence ?? [] };
    const { events } = await this.commands.execute(
      new Observe(caller, { type: 'FindingReported', data, content: { description } }),
    );
    return findingView(requireEvent(events, 'FindingRaised'), caller, this.settings.limits);
  }
}
