import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Grant, GrantInput } from '@docket/client';
import { Refusal, refusingAt, requireEvent } from '@docket/events';
import {
  compileTerms,
  granteesOf,
  grantFrom,
  isHeldBy,
  parseResource,
  resourcesOverlap,
} from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { pageSize, startPosition, toPage, toPosition, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import type { Caller } from '../core/caller';
import { checkNames, holderFilter } from '../core/known-names';
import { readsAll } from '../visibility/readers';
import { grantView, loadGrants, termsOf } from './grant-view';

@Resolver()
export class GrantsResolver extends FeatureResolver {
  @Query()
  async grants(
    @CurrentCaller() caller: Caller,
    @Args() args: { to?: string | null; resource?: string | null } & AtArgs & PageArgs,
  ): Promise<Page<Grant>> {
    const { to, resource: text, at } = withoutNulls(args);
    const [size, from] = [pageSize(args, this.settings.limits), startPosition(args)];
    const resource = text === undefined ? undefined : refusingAt('resource', () => parseResource(text));
    await checkNames(caller, { ...holderFilter(to), resource: text });
    const visibleTo = readsAll(caller.principal, 'grants') ? undefined : granteesOf(caller.principal);
    return this.read(caller, at, ({ state, time }) => {
      const grants = state.grants
        .inForce(time)
        .filter(
          (grant) =>
            grant.id >= from &&
            isHeldBy(grant, to ?? grant.to) &&
            (visibleTo?.some((grantee) => isHeldBy(grant, grantee)) ?? true),
        )
        .filter(
          (grant) =>
            !resource || compileTerms(grant).places.some((place) => resourcesOverlap(resource, place)),
        );
      return toPage(grants.slice(0, size + 1).map(grantView), size, ({ id }) => id);
    });
  }

  @Mutation()
  async grant(@CurrentCaller() caller: Caller, @Args('input') input: GrantInput): Promise<Grant> {
    const events = await this.record(caller, {
      type: 'GrantIssued',
      data: termsOf(input),
      content: { reason: input.reason },
    });
    return grantView(grantFrom(requireEvent(events, 'GrantIssued')));
  }

  @Mutation()
  async endGrant(
    @CurrentCaller() caller: Caller,
    @Args() { id, reason }: { id: string; reason: string },
  ): Promise<Grant | undefined> {
    const grant = toPosition(id);
    if (grant === undefined) throw new Refusal('NOT_FOUND', `No grant ${JSON.stringify(id)} is in force.`);
    await this.record(caller, { type: 'GrantEnded', data: { grant }, content: { reason } });
    return (await loadGrants(caller.workspace, [grant]))[0];
  }
}
