import { Refusal } from '@docket/events';
import { jsonBytes, type Json } from '@docket/json';
import { refuseUnfitValue } from '@docket/kernel';
import type { Limits } from '../../core/config/limits';

/** A card is read again for every trace, so it is held to the size of a policy. */
export function checkCardLimits(card: unknown, { jsonDepth, policyBytes }: Limits): asserts card is Json {
  refuseUnfitValue('card', card, jsonDepth);
  const bytes = jsonBytes(card as Json);
  if (bytes > policyBytes) {
    throw new Refusal(
      'TOO_LARGE',
      `The card has ${bytes} bytes; the limit is ${policyBytes}, as for a policy.`,
    );
  }
}
