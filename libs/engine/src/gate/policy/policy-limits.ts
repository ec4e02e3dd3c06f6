import { Refusal } from '@docket/events';
import { jsonBytes, nodeAt, type Json } from '@docket/json';
import { refuseUnfitValue } from '@docket/kernel';
import type { Limits } from '../../core/config/limits';

export function checkPolicyLimits(
  document: unknown,
  { jsonDepth, policyBytes, monitorsPerTier }: Limits,
): asserts document is Json {
  refuseUnfitValue('policy', document, jsonDepth);
  const bytes = jsonBytes(document as Json);
  if (bytes > policyBytes)
    throw new Refusal('TOO_LARGE', `The policy has ${bytes} bytes; the limit is ${policyBytes}.`);
  const tiers = nodeAt(document as Json, ['tiers']);
  (Array.isArray(tiers) ? tiers : []).forEach((tier, index) => {
    const monitors = nodeAt(tier, ['monitors']);
    if (Array.isArray(monitors) && monitors.length > monitorsPerTier) {
      const problem = `has ${monitors.length} monitors; the limit per tier is ${monitorsPerTier}.`;
      throw new Refusal('TOO_LARGE', `tiers[${index}] ${problem}`);
    }
  });
}
