import { graphql, type ResultOf } from '../../api/graphql';

export const ERASE = graphql(`
  mutation Erase($texts: [String!]!, $reason: String!, $dryRun: Boolean!) {
    erase(texts: $texts, reason: $reason, dryRun: $dryRun) {
      events placeCount keptCount warnings
      texts { index placeCount keptCount sparedCount longerWords }
      places { position type path excerpt keptAs }
      kept { position type path excerpt keptAs }
    }
  }
`);

export type Erasure = ResultOf<typeof ERASE>['erase'];
