import type { FormerRules } from '../../former-rules';
import { schemaCompiler } from './schemas/json-schema';
import { compileInCurrentReading } from './time-zone-readings';

/** What version 1 of the kernel's rules did otherwise. */
export const VERSION_1: FormerRules = {
  compileCondition: compileInCurrentReading,
  schemaCompiler,
  matchesNamesExactly: true,
  ignoresReadDenials: true,
  claimsWithoutRecheck: true,
  keepsMaturityLoosely: true,
  readsUnknownTrees: true,
  cardsBindExactNamesAlone: true,
};
