export { refuseLoosening, rulesAffected, type AffectedRule } from './affected-rules';
export { ContentRewriter } from './content-rewriter';
export { couldHaveBeen } from './could-have-been';
export { inUseIn, RetentionSurvey, type InUse } from './retention-survey';
export type { Rewriter, Rewritten, Occurrence } from './rewriter';
export { Spellings } from './spellings';
export type { ErasureState } from '../model/erasure';
export { TextRewriter } from './text-rewriter';
export { ErasedShares } from './erased-shares';
export {
  readPerson,
  resourceOf,
  type GivenPerson,
  type PersonInput,
  type TreePlace,
} from './person/given-person';
export type { FoundRecord, Person } from './person/person';
export { isDistinctive, isEmail } from './person/distinctive';
export { kindOf, type FieldKind } from './person/field-kinds';
export { PersonScan, proposalOf, type Sighting } from './person/person-scan';
export { PersonSurvey } from './person/person-survey';
export { PersonRewriter } from './person/person-rewriter';
export { ErasedPlaces } from './person/erased-places';
export { parsedOrNot } from './person/json-texts';
