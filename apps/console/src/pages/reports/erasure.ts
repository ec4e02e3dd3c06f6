import { graphql, type ResultOf } from '../../api/graphql';

export const ERASE = graphql(`
  mutation Erase($texts: [String!]!, $secrets: Boolean!, $reason: String!, $dryRun: Boolean!) {
    erase(texts: $texts, secrets: $secrets, reason: $reason, dryRun: $dryRun) {
      events placeCount keptCount warnings
      texts { index placeCount keptCount sparedCount longerWords }
      places { position type path excerpt keptAs }
      kept { position type path excerpt keptAs }
    }
  }
`);

export type Erasure = ResultOf<typeof ERASE>['erase'];
