import { graphql, type ResultOf } from '../../api/graphql';

export const POLICY = graphql(`
  query PolicyDocument($at: At) { policy(at: $at) { version document savedAt savedBy savedByName reason } }
`);

export const POLICY_RULES = graphql(`query PolicyRules($at: At) { policyRules(at: $at) { title says } }`);

export const POLICY_CHANGES = graphql(`
  query PolicyChanges($document: JSON!, $at: At) { policyChanges(document: $document, at: $at) { action rule before after } }
`);

export type Policy = ResultOf<typeof POLICY>['policy'];

export interface Draft {
  text: string;
  /** The policy that it began from. */
  base: Policy;
}
