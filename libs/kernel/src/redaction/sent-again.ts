// Holds what is sent now against what was stored, perhaps under other patterns, or before there was redaction.
import type { LedgerEvent, Payload } from '@docket/events';
import { isJsonObject, isRedactionOf, jsonEqual, roundTrip, type Json, type JsonObject } from '@docket/json';
import type { WorkspaceState } from '../model/state';
import type { Redactor } from '../rules/secrets/redactor';
import { redactInput } from './inputs';

/** Whether the two are the same but for redaction. Another secret in the same place is a difference. */
export function isSameUnredacted(stored: Json, sent: Json, redactor: Redactor): boolean {
  return (
    isRedactionOf(stored, sent, redactor.keys.digest) ||
    jsonEqual(redactor.value(stored), redactor.value(sent))
  );
}

/** A retry as it would have been stored, so that it can be compared with its first try. */
export function asFirstStored<P extends Payload>(
  state: WorkspaceState,
  first: LedgerEvent,
  retry: P,
  redactor: Redactor,
): P {
  // Nothing was redacted in it, so what looks like a token there stands for nothing.
  if (first.type === 'ProposalSubmitted' && !first.data.secrets && !first.erased) return retry;
  const redacted = redactInput(state, retry, redactor);
  const part = (name: 'data' | 'content'): JsonObject | undefined => {
    const [stored, sent, now] = [first, retry, redacted].map((each) => roundTrip(each[name]));
    if (!isJsonObject(stored) || !isJsonObject(sent) || !isJsonObject(now)) return now as undefined;
    for (const [field, value] of Object.entries(sent)) {
      const earlier = stored[field];
      if (earlier !== undefined && isSameUnredacted(earlier, value, redactor)) now[field] = earlier;
    }
    return now;
  };
  return { type: retry.type, data: part('data'), content: part('content') } as unknown as P;
}
