import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { MaturityChange } from '@docket/client';
import { decodeEvent, Refusal } from '@docket/events';
import { policyOf, requirePrincipal, requireTier } from '@docket/kernel';
import { matchingEvents } from '@docket/views';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { pageSize, toPage, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver, type AtArgs } from '../api/resolver';
import type { Caller } from '../core/caller';
import { checkNames } from '../core/known-names';
import { readsAll } from '../visibility/readers';
import { allMaturityFigures, asSeenByItsAgent, maturityFigures, type MaturityFigures } from './maturity-view';

type MaturityView = MaturityFigures & { changes: () => Promise<MaturityChange[]> };
type Change = MaturityChange & { agent: string; tier: string };

/** A space sorts before any character of an id. */
const cursorOf = ({ agent, tier }: MaturityFigures): string => `${agent} ${tier}`;

@Resolver()
export class MaturityResolver extends FeatureResolver {
  @Query()
  maturity(
    @CurrentCaller() caller: Caller,
    @Args() { agent, tier, at }: { agent: string; tier: string } & AtArgs,
  ): Promise<MaturityView> {
    const seesAll = readsAll(caller.principal, 'maturity');
    if (agent !== caller.principal.id && !seesAll) {
      throw new Refusal('FORBIDDEN', 'An agent may read only its own maturity.');
    }
    return this.read(caller, at, ({ state, time }, now) => {
      requirePrincipal(now.state, agent);
      const figures = maturityFigures(
        state,
        time,
        agent,
        policyOf(state).tiers.get(tier) ?? requireTier(now.state, tier),
      );
      return this.withChanges(caller, state.size)(seesAll ? figures : asSeenByItsAgent(figures));
    });
  }

  @Query()
  async maturities(
    @CurrentCaller() caller: Caller,
    @Args() args: { agent?: string | null; tier?: string | null } & AtArgs & PageArgs,
  ): Promise<Page<MaturityView>> {
    const { agent, tier, at, after = '' } = withoutNulls(args);
    const size = pageSize(args, this.settings.limits);
    await checkNames(caller, { agent, tier });
    return this.read(caller, at, ({ state, time }) => {
      const wanted = allMaturityFigures(state, time)
        .filter((each) => (agent ?? each.agent) === each.agent && (tier ?? each.tier) === each.tier)
        .filter((each) => cursorOf(each) > after)
        .sort((a, b) => (cursorOf(a) < cursorOf(b) ? -1 : 1));
      return toPage(wanted.map(this.withChanges(caller, state.size)), size, cursorOf);
    });
  }

  @Mutation()
  demote(
    @CurrentCaller() caller: Caller,
    @Args() { agent, tier, reason }: { agent: string; tier: string; reason: string },
  ): Promise<MaturityView> {
    return this.recordAndRead(
      caller,
      { type: 'DemotionOrdered', data: { agent, tier }, content: { reason } },
      (state) =>
        this.withChanges(
          caller,
          state.size,
        )(maturityFigures(state, state.time, agent, requireTier(state, tier))),
    );
  }

  /** The changes are read once, and only if they are asked for. */
  private withChanges(caller: Caller, size: number): (figures: MaturityFigures) => MaturityView {
    let all: Promise<Change[]> | undefined;
    return (figures) => ({
      ...figures,
      changes: async () =>
        (await (all ??= this.readChanges(caller, size))).filter(
          ({ agent, tier }) => agent === figures.agent && tier === figures.tier,
        ),
    });
  }

  private async readChanges({ workspace }: Caller, size: number): Promise<Change[]> {
    await workspace.projector.reach(size);
    const search = { workspace: workspace.name, types: ['MaturityChanged'], from: 0, to: size, limit: size };
    const changes: Change[] = [];
    for await (const positions of matchingEvents(workspace.views, search)) {
      for (const { type, position, time, cause, data } of (
        await workspace.ledger.history.readAt(positions)
      ).map(decodeEvent)) {
        if (type === 'MaturityChanged') changes.push({ position, time, cause: cause ?? position, ...data });
      }
    }
    return changes;
  }
}
