import { graphql, type ResultOf } from '../../api/graphql';
import { TREE_CHANGE } from './difference';

export const REVERT = graphql(
  `
    mutation RevertPatches(
      $tree: ID!, $proposals: [ID!], $agent: ID, $since: DateTime, $until: DateTime, $waive: [String!]
      $reason: String!, $dryRun: Boolean!, $expectedPlan: String
    ) {
      revertPatches(
        tree: $tree, proposals: $proposals, agent: $agent, since: $since, until: $until, waive: $waive
        reason: $reason, dryRun: $dryRun, expectedPlan: $expectedPlan
      ) {
        tree plan reverted alreadyReverted conflictCount
        conflicts { path proposal kind changedBy changedByName changedIn }
        difference { changeCount changes { ...ChangeOfTree } }
      }
    }
  `,
  [TREE_CHANGE],
);

export type Revert = ResultOf<typeof REVERT>['revertPatches'];
