import { graphql, type ResultOf } from '../../api/graphql';

export const ERASE = graphql(`
  mutation Erase($texts: [String!]!, $onBehalfOf: [String!], $records: [String!], $secrets: Boolean!, $reason: String!, $dryRun: Boolean!, $fingerprint: String) {
    erase(texts: $texts, onBehalfOf: $onBehalfOf, records: $records, secrets: $secrets, reason: $reason, dryRun: $dryRun, expectedFingerprint: $fingerprint) {
      events placeCount keptCount warnings fingerprint
      texts { index placeCount keptCount sparedCount longerWords }
      places { position type path excerpt keptAs }
      kept { position type path excerpt keptAs }
    }
  }
`);

export type Erasure = ResultOf<typeof ERASE>['erase'];
