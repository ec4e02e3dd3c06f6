import type { ReactNode } from 'react';
import type { Schema } from '../../api/graphql';
import { listIn, textIn } from '../../domain/event-fields';
import { grantSentence } from '../../domain/grant';
import { useNames } from '../../domain/who';
import { SelectField, TextField } from '../../forms/fields';
import type { Form } from '../../forms/form';
import { ConditionHint } from '../permissions/condition-hint';
import { isTool, RESOURCE_EXAMPLES } from '../permissions/examples';
import { grantsOf, useStateAt } from './moment';
import type { Step } from './steps';

export type WhatIfInput = Schema<'WhatIf'>;

export const NO_WHAT_IF = { kind: '', rules: '', endGrants: '', to: '', resource: '', when: '' };
type Values = typeof NO_WHAT_IF;

interface Props {
  form: Form<Values>;
  /** Today's. */
  policy: unknown;
  steps: Step[];
  involved: string[];
}

export function whatIfOf(
  { kind, rules, endGrants, to, resource, when }: Values,
  policy: unknown,
): WhatIfInput {
  if (kind === 'policy') return { policy };
  if (kind === 'tier') return { rules: [JSON.parse(rules) as Schema<'TierRuleInput'>] };
  if (kind === 'end') return { endGrants: [endGrants] };
  const grant: Schema<'GrantInput'> = {
    to,
    effect: kind as Schema<'Effect'>,
    access: isTool(resource) ? ['CALL'] : ['ADD', 'REPLACE', 'REMOVE'],
    resource: resource.trim(),
    when: when.trim() || undefined,
    reason: 'What if',
  };
  return { addGrants: [grant] };
}

export function WhatIfFields(props: Props): ReactNode {
  const { form, policy } = props;
  const { kind } = form.values;
  const tiers = listIn(policy, 'tiers').filter((tier) => listIn(tier, 'monitors').length > 0);
  const kinds = {
    ...(tiers.length > 0 && { tier: 'Monitors had another rule' }),
    end: 'A grant was never given',
    DENY: 'Something was forbidden',
    ALLOW: 'Something was allowed',
    ...(policy !== undefined && { policy: "Today's policy had applied" }),
  };
  return (
    <>
      <SelectField form={form} name="kind" label="Suppose that" options={kinds} />
      {kind === 'tier' && (
        <SelectField form={form} name="rules" label="It needed" options={tiers.flatMap(rulesFor)} />
      )}
      {kind === 'end' && <EndedGrant {...props} />}
      {(kind === 'DENY' || kind === 'ALLOW') && <AddedGrant {...props} />}
    </>
  );
}

function rulesFor(section: unknown): { value: string; label: string }[] {
  const tier = textIn(section, 'name') ?? '';
  const counts = listIn(section, 'monitors').map((_, index) => index + 1);
  const option = (label: string, rule: unknown): { value: string; label: string } => ({
    label: `${label}, for ${tier}`,
    value: JSON.stringify({ tier, rule }),
  });
  return [
    option('All the monitors', 'all'),
    ...counts.slice(0, -1).map((atLeast) => option(`At least ${atLeast} of the monitors`, { atLeast })),
    ...counts.slice(1).map((sources) => option(`${sources} different sources`, { sources })),
  ];
}

function EndedGrant({ form, steps, involved }: Props): ReactNode {
  const nameOf = useNames();
  // A grant may have been given or ended while the incident ran.
  const states = [useStateAt(steps[0]?.position ?? 0).data, useStateAt(steps.at(-1)?.position ?? 0).data];
  const grants = states.flatMap((state) => (state ? grantsOf(involved, state) : []));
  const options = Object.fromEntries(
    grants.map((grant) => [
      grant.id,
      `Grant ${grant.id}: ${grantSentence({ ...grant, to: nameOf(grant.to) })}`,
    ]),
  );
  return <SelectField form={form} name="endGrants" label="Grant" options={options} />;
}

function AddedGrant({ form, involved }: Props): ReactNode {
  const nameOf = useNames();
  const { kind, resource } = form.values;
  return (
    <>
      <SelectField
        form={form}
        name="to"
        label="To"
        options={involved.map((id) => ({ value: id, label: nameOf(id) }))}
      />
      <TextField
        form={form}
        name="resource"
        label="Calling or changing"
        description={`Such as ${RESOURCE_EXAMPLES.tool} or ${RESOURCE_EXAMPLES.tree}`}
      />
      <TextField
        form={form}
        name="when"
        label="Only when"
        optional
        description={<ConditionHint resource={resource || RESOURCE_EXAMPLES.tool} effect={kind} />}
      />
    </>
  );
}
