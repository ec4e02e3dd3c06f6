import { graphql, type ResultOf, type VariablesOf } from './graphql';
import { awaitJob, type Job } from './jobs';
import { ApiError, request } from './request';

const FINDINGS = graphql(`
  fragment ReplayFindings on Replay {
    decisions matched diverged erased divergedInputs labelledBad labelledGood lastPosition
    earlierPolicy earlierRules ambiguousTimeZone
    flips { from to drill count labelledBad labelledGood }
    differences(first: 100) {
      nodes { status code explanation label proposal { id agent status code tool tree reference drill decidedPosition } }
      pageInfo { hasNextPage }
    }
  }
`);

const REPLAY = graphql(
  `query ReplayAtOnce($from: At, $to: At, $whatIf: WhatIf) { replay(from: $from, to: $to, whatIf: $whatIf) { ...ReplayFindings } }`,
  [FINDINGS],
);
const START = graphql(
  `mutation StartReplayJob($from: At, $to: At, $whatIf: WhatIf) { startReplay(from: $from, to: $to, whatIf: $whatIf) { id } }`,
);
const RESULT = graphql(`query ReplayOfJob($id: ID!) { job(id: $id) { replay { ...ReplayFindings } } }`, [
  FINDINGS,
]);
const CANCEL = graphql(`mutation CancelReplayJob($id: ID!) { cancelJob(id: $id) { id } }`);

export type ReplayFindings = ResultOf<typeof FINDINGS>;

/** Decides a stretch of history again: in one request if it is short, and otherwise as a job, which `signal` cancels. */
export async function replay(
  range: VariablesOf<typeof REPLAY>,
  onProgress?: (job: Job) => void,
  signal?: AbortSignal,
): Promise<ReplayFindings> {
  try {
    return (await request(REPLAY, range, { signal })).replay;
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'TOO_LARGE')) throw error;
  }
  const { id } = (await request(START, range)).startReplay;
  const cancel = (): void => void request(CANCEL, { id }).catch(() => undefined);
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  await awaitJob(id, onProgress);
  const found = (await request(RESULT, { id })).job?.replay;
  if (!found) throw new ApiError('NOT_FOUND', "The replay's result is no longer kept.");
  return found;
}
