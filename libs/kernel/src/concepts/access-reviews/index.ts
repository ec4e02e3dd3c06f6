export type {
  AccessRow,
  GrantRow,
  OpenAccessReview,
  RoleRow,
  RowVerdict,
} from '../../model/access-review-book';
export { roleRowId } from '../../model/access-review-book';
export { MAX_OPEN_REVIEWS, MAX_REJECTED_ROWS, MAX_REVIEW_ROWS, requireOpenReview } from './access-reviews';
export { endingsOf, type RoleEnding } from './endings';
export { canReview } from './holders';
export { RowStatuses, type AccessTally, type RowStatus } from './row-status';
export { countGivenSince } from './scope';
export { VanishedPaths } from './vanished-paths';
