import type { TreeRules } from '@docket/contract';
import { rulesOfTree } from '@docket/kernel';
import { query } from '../../core/bus/declare';
import { readPath } from '../../core/reading/inputs';
import { readState } from '../../core/reading/read-state';
import { currentPrincipal } from '../../core/workspaces/caller';
import { noReadableTree } from './changes/tree-follower';

export const TreeRulesQuery = query('treeRules', {
  roles: ['OPERATOR', 'AUDITOR', 'AGENT'],
  reads: { keepsFilter: false },
  run(caller, args): Promise<TreeRules> {
    const path = readPath(args.path);
    return readState(caller, undefined, (now) => {
      const rules = rulesOfTree(args.tree, path, { ...now, principal: currentPrincipal(now.state, caller) });
      if (!rules) throw noReadableTree(args.tree);
      return rules;
    });
  },
});
