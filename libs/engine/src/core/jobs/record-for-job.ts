import { requireEvent, type InputType, type Payload } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { Caller } from '../workspaces/caller';
import { submitAs, withRequestKey } from '../writing/retries';
import type { RunningJob } from './running-job';

/** Records what a job has worked out, in the name of whoever started it. Gives the event's position. `check` may refuse. */
export async function recordForJob(
  caller: Caller,
  job: RunningJob,
  payload: Payload<InputType>,
  check?: (state: WorkspaceState) => void,
): Promise<number> {
  // The token was good when the job was asked for, and the work may outlast it.
  const admitted = { ...caller, hasExpired: undefined };
  // Under the job's id, so that a retry which outlasts the job records nothing more.
  const requestKey = caller.retryId && job.key.id;
  const events = await submitAs(admitted, {
    requestKey,
    run(batch, earlier) {
      check?.(batch.state);
      return earlier ?? batch.record(caller.principal.id, withRequestKey(payload, requestKey));
    },
  });
  return requireEvent(events, payload.type).position;
}
