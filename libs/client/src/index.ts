// Published as agent-docket/client: whatever is exported here is kept.
export type { AttemptSummary, Harness, StepResult } from './attempt';
export { DocketClient } from './client';
export type { ClientOptions, RequestOptions } from './connection';
export { DeniedError, type Decision, type WaitOptions } from './decision';
export { DocketError, type Issue } from './errors';
export type { CallContext, CallOptions, Tool } from './gate';
export type { Opinion } from './judgment';
export type { Judge, MonitorOptions } from './monitor';
export { shortenError } from './shorten-error';
// By its path, since the published declarations know no aliases.
export type * from '../../contract/src/types.generated';
