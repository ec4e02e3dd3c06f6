import { requireEvent, type InputType, type LedgerEvent, type Payload } from '@docket/events';
import { authorize, type WorkspaceState } from '@docket/kernel';
import { explainRefusal } from '../sentences/conflicts';
import type { Caller } from '../workspaces/caller';
import { stateAfter } from './first-result';
import { checkSameInput, headerKey, submitAs, withRequestKey } from './retries';
import { checkVersion } from './versions';

/** The `expectedVersion` of a mutation, which `RESTS_ON` must have a row for. */
export type ExpectedVersion = number | null | undefined;

/** For a command that is just one input. Gives that input, then its conclusions. */
export async function record(
  caller: Caller,
  payload: Payload<InputType>,
  expected?: ExpectedVersion,
): Promise<LedgerEvent[]> {
  return (await recordInput(caller, payload, expected)).events;
}

/** `look` sees the state as the input left it, on a retry too. A later read would give a retry another result. */
export async function recordAndRead<T>(
  caller: Caller,
  payload: Payload<InputType>,
  look: (state: WorkspaceState) => T,
  expected?: ExpectedVersion,
): Promise<T> {
  return (await recordInput(caller, payload, expected, look)).seen as T;
}

async function recordInput<T>(
  caller: Caller,
  payload: Payload<InputType>,
  expected: ExpectedVersion,
  look?: (state: WorkspaceState) => T,
): Promise<{ events: LedgerEvent[]; seen: T | undefined }> {
  const requestKey = headerKey(caller);
  const actor = caller.principal.id;
  const { events, seen, isRetry } = await submitAs(caller, {
    requestKey,
    run(batch, earlier) {
      if (!earlier) {
        if (typeof expected === 'number') {
          authorize(batch.state, actor, payload.type);
          checkVersion(batch.state, payload, expected);
        }
        const recorded = batch.record(actor, withRequestKey(payload, requestKey));
        return { events: recorded, seen: look?.(batch.state), isRetry: false };
      }
      authorize(batch.state, actor, payload.type);
      checkSameInput(batch, earlier, payload);
      return { events: earlier, seen: undefined, isRetry: true };
    },
  }).catch((error: unknown) => explainRefusal(caller, error));
  if (!isRetry || !look) return { events, seen };
  return { events, seen: look(await stateAfter(caller.workspace, requireEvent(events, payload.type))) };
}
