import { Args, Query, Resolver } from '@nestjs/graphql';
import type { RuleChangeConnection } from '@docket/client';
import { ruleChanges } from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { pageSize, startPosition, toPage, type PageArgs } from '../api/paging';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';

@Resolver()
export class UpgradeResolver extends FeatureResolver {
  @Query()
  ruleChanges(@CurrentCaller() caller: Caller, @Args() args: PageArgs): Promise<RuleChangeConnection> {
    const [size, from] = [pageSize(args, this.settings.limits), startPosition(args)];
    return this.read(caller, undefined, ({ state, time }) => {
      const all = ruleChanges(state, time);
      return {
        adoptedAt: state.rulesAdoptedAt,
        total: all.length,
        refused: all.filter(({ refused }) => refused).length,
        ...toPage(all.slice(from, from + size + 1), size, (change) => all.indexOf(change)),
      };
    });
  }
}
