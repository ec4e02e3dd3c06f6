import type { Json } from '@docket/json';
import type { Condition, SchemaCheck } from './checks';

/** Raise this whenever some input could be decided differently, and add the difference to `FormerRules`. */
export const RULES_VERSION = 2;

/** All that an earlier version of the kernel's rules did otherwise. Only replay lays this over a state. */
export interface FormerRules {
  compileCondition: (source: string, variables: readonly string[]) => Condition;
  schemaCompiler: () => (schema: Json) => SchemaCheck;
  /** A DENY, tier, schema or invariant bound one spelling of a name, and any spelling could be saved. */
  matchesNamesExactly: boolean;
  /** A claim was granted whatever had happened since the decision, if the agent was active again. */
  claimsWithoutRecheck: boolean;
  /** Maturity outlasted the widening of its tier, and an agent could shed some bad counts by naming a new runtime. */
  keepsMaturityLoosely: boolean;
  /** A rule monitor could name a tree that did not exist. */
  readsUnknownTrees: boolean;
  /** A card bound tools by their exact names, and never by their arguments. */
  cardsBindExactNamesAlone: boolean;
  /** A DENY of READ kept no monitor or reviewer from a patch, and could be issued to a role that reads everything. */
  ignoresReadDenials: boolean;
  /** A patch could move a value out from under another's DENY, or copy one out from under a DENY of READ. */
  letsValuesLeaveDenials: boolean;
  /** A rule monitor whose expression failed gave the verdict BAD. */
  callsFailureBad: boolean;
}
