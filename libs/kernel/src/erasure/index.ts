export { refuseLoosening, rulesAffected, type AffectedRule } from './affected-rules';
export { ContentRewriter } from './content-rewriter';
export { couldHaveBeen } from './could-have-been';
export { refuseUnderLegalHold } from '../concepts/erasure/erasure';
export { inUseIn, RetentionSurvey, type InUse } from './retention-survey';
export type { Rewriter, Rewritten, Occurrence } from './rewriter';
export { Spellings } from './spellings';
export type { ErasureState } from '../model/erasure';
export { TextRewriter } from './text-rewriter';
