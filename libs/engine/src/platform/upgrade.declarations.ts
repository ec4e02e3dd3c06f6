import type { RuleChangeConnection } from '@docket/contract';
import { ruleChanges } from '@docket/kernel';
import { query } from '../core/bus/declare';
import { pageSize, startPosition, toPage } from '../core/reading/paging';
import { readState } from '../core/reading/read-state';

export const RuleChangesQuery = query('ruleChanges', {
  roles: ['OPERATOR', 'AUDITOR'],
  run(caller, args): Promise<RuleChangeConnection> {
    const [size, from] = [pageSize(args, caller.workspace.limits), startPosition(args)];
    return readState(caller, undefined, ({ state, time }) => {
      const all = ruleChanges(state, time);
      return {
        adoptedAt: state.rulesAdoptedAt,
        total: all.length,
        refused: all.filter(({ refused }) => refused).length,
        ...toPage(all.slice(from, from + size + 1), size, (change) => all.indexOf(change)),
      };
    });
  },
});
