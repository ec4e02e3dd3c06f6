// Keeps the results that no event tells. A result may quote a text that was to be erased, so it is encrypted under
// a key that follows from the Idempotency-Key and the arguments, neither of which is stored.
import { randomBytes } from 'node:crypto';
import { findEvent, Refusal, type LedgerEvent } from '@docket/events';
import { canonicalJson } from '@docket/json';
import { requestLookup, type Batch } from '@docket/ledger';
import type { Caller } from '../workspaces/caller';
import { headerKey, reusedKey, submitAs } from './retries';
import { NONCE_BYTES, openText, sealText } from './sealed-text';

export interface ReceiptTerms<T> {
  args: object;
  /** Takes out what the result quotes from content, for a retry that comes after a later erasure. */
  withoutContent?: (result: T) => T;
}

type KeptRequest<T> = ReceiptTerms<T> & { mutation: string };

interface Receipt<T> {
  result: T;
  erasure: number;
}

/** Gives a retry the first result. If the server stopped between the work and its receipt, the work runs again. */
export async function withReceipt<T>(
  caller: Caller,
  request: KeptRequest<T>,
  work: () => T | Promise<T>,
): Promise<T> {
  const { ledger } = caller.workspace;
  const requestKey = headerKey(caller);
  if (requestKey === undefined || ledger.fault) return work();
  const first = await submitAs(caller, {
    requestKey,
    run: (_, earlier) => openReceipt(caller, request, earlier),
  });
  if (first !== undefined) return first;

  const result = await work();
  const lookup = requestLookup(requestKey);
  // A retry that ran beside this one may have finished first.
  return ledger.submit({
    recall: [lookup],
    sender: caller.principal.id,
    isUrgent: true,
    run: (batch) =>
      openReceipt(caller, request, batch.recall(lookup)) ?? keepReceipt(batch, caller, request, result),
  });
}

/** Records the result, if the request can be retried, and gives it. */
export function keepReceipt<T>(batch: Batch, caller: Caller, request: KeptRequest<T>, result: T): T {
  const requestKey = headerKey(caller);
  if (requestKey === undefined) return result;
  const receipt: Receipt<T> = { result, erasure: caller.workspace.ledger.lastErasure };
  const sealed = sealText(keyFor(caller, request), randomBytes(NONCE_BYTES), JSON.stringify(receipt));
  batch.record(caller.principal.id, {
    type: 'RequestAnswered',
    data: { mutation: request.mutation, requestKey },
    content: { sealed: sealed.toString('base64') },
  });
  return result;
}

/** The result that was kept among the events of an earlier try, if it got that far. */
export function openReceipt<T>(
  caller: Caller,
  request: KeptRequest<T>,
  earlier: LedgerEvent[] = [],
): T | undefined {
  const answered = findEvent(earlier, 'RequestAnswered');
  if (!answered) {
    if (earlier.some(({ type }) => type !== 'ContentErased')) throw reusedKey();
    return undefined;
  }
  if (answered.data.mutation !== request.mutation) throw reusedKey();
  if (answered.erased) {
    throw new Refusal(
      'CONFLICT',
      `The ${request.mutation} under that Idempotency-Key was carried out at ${answered.time}, and its result is no longer kept.`,
    );
  }
  const sealed = Buffer.from(answered.content?.sealed ?? '', 'base64');
  const text = openText(keyFor(caller, request), sealed);
  // Other arguments give another key.
  if (text === undefined) throw reusedKey();
  const { result, erasure } = JSON.parse(text) as Receipt<T>;
  return erasure === caller.workspace.ledger.lastErasure
    ? result
    : (request.withoutContent?.(result) ?? result);
}

function keyFor<T>({ workspace, principal, retryId }: Caller, { mutation, args }: KeptRequest<T>): Buffer {
  const request = canonicalJson([workspace.name, 'receipt', principal.id, retryId, mutation, args]);
  return workspace.signer.mac('request', request);
}
