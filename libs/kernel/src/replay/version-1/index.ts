import type { FormerRules } from '../../model/former-rules';
import { compileCondition } from './expressions/condition';
import { schemaCompiler } from './schemas/json-schema';

/** What version 1 of the kernel's rules did otherwise. */
export const VERSION_1: FormerRules = {
  compileCondition,
  schemaCompiler,
  matchesNamesExactly: true,
  ignoresReadDenials: true,
  letsValuesLeaveDenials: true,
  callsFailureBad: true,
  claimsWithoutRecheck: true,
  keepsMaturityLoosely: true,
  readsUnknownTrees: true,
  cardsBindExactNamesAlone: true,
};
