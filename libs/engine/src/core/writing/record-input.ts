import { requireEvent, type InputType, type LedgerEvent, type Payload } from '@docket/events';
import { authorize, type WorkspaceState } from '@docket/kernel';
import type { Caller } from '../workspaces/caller';
import { stateAfter } from './first-result';
import { checkSameInput, headerKey, submitAs, withRequestKey } from './retries';

/** For a command that is just one input. Gives that input, then its conclusions. */
export async function record(caller: Caller, payload: Payload<InputType>): Promise<LedgerEvent[]> {
  return (await recordInput(caller, payload)).events;
}

/** `look` sees the state as the input left it, on a retry too. A later read would give a retry another result. */
export async function recordAndRead<T>(
  caller: Caller,
  payload: Payload<InputType>,
  look: (state: WorkspaceState) => T,
): Promise<T> {
  return (await recordInput(caller, payload, look)).seen as T;
}

async function recordInput<T>(
  caller: Caller,
  payload: Payload<InputType>,
  look?: (state: WorkspaceState) => T,
): Promise<{ events: LedgerEvent[]; seen: T | undefined }> {
  const requestKey = headerKey(caller);
  const actor = caller.principal.id;
  const { events, seen, isRetry } = await submitAs(caller, {
    requestKey,
    run(batch, earlier) {
      if (!earlier) {
        const recorded = batch.record(actor, withRequestKey(payload, requestKey));
        return { events: recorded, seen: look?.(batch.state), isRetry: false };
      }
      authorize(batch.state, actor, payload.type);
      checkSameInput(batch, earlier, payload);
      return { events: earlier, seen: undefined, isRetry: true };
    },
  });
  if (!isRetry || !look) return { events, seen };
  return { events, seen: look(await stateAfter(caller.workspace, requireEvent(events, payload.type))) };
}
