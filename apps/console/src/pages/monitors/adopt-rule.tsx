import type { ReactNode } from 'react';
import { parse, stringify } from 'yaml';
import { dialog, type Dialog } from '../../forms/dialog';
import { clip, Facts, Prose } from '../../ui';
import { FlipPreview } from '../permissions/flips';
import { SET_POLICY } from '../permissions/set-policy';
import { HELD_OUT, rulesOf, type Assessed } from './estimate';
import { withRule } from './tiers';

/** The policy is the one that was read with the estimate, so a colleague's later change is refused and not undone. */
export function adoptDialog(
  { policy, monitorAssessment }: Assessed,
  tier: string,
  name: string,
  refresh: () => Promise<unknown>,
): Dialog | undefined {
  const estimate = monitorAssessment?.estimate;
  const chosen = estimate && rulesOf(estimate).find(({ rule, isInForce }) => rule === name && !isInForce);
  if (!policy || !chosen?.policyText) return undefined;
  const { rule } = parse(chosen.policyText) as { rule: unknown };
  return dialog({
    id: `adopt ${name} for ${tier}`,
    title: `Adopt a rule for ${clip(tier)}`,
    description: `The tier will require ${chosen.requires}. ${chosen.heldOut ? `${HELD_OUT} ` : ''}${chosen.findings.map(({ message }) => message).join(' ')}`,
    needsApproval: true,
    confirm: 'Adopt rule',
    danger: chosen.verdict === 'PASSES_BAD',
    size: 'xl',
    fields: () => (
      <>
        <Facts
          items={{
            'It requires now': estimate?.ruleInForce?.requires,
            'The new rule, as written': <RuleLine rule={rule} />,
          }}
        />
        <FlipPreview whatIf={{ rules: [{ tier, rule }] }} />
      </>
    ),
    submit: ({ reason }, send) =>
      send(SET_POLICY, { document: withRule(policy, tier, rule), reason, expectedVersion: policy.version }),
    onDone: refresh,
    refresh,
  });
}

function RuleLine({ rule }: { rule: unknown }): ReactNode {
  return (
    <code>
      <Prose text={stringify(rule, { collectionStyle: 'flow', lineWidth: 0 }).trim()} />
    </code>
  );
}
