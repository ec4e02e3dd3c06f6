import { NativeSelect, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { listIn, textIn } from '../../domain/event-fields';
import { grantSentence } from '../../domain/grant';
import { grantsOf, useStateAt } from './moment';
import type { Step } from './steps';

const POLICY = graphql(`query PolicyOfToday { policy { document } }`);

export type WhatIfInput = Schema<'WhatIf'>;

interface Props {
  steps: Step[];
  involved: string[];
  /** With undefined while the fields are incomplete. */
  onChange: (whatIf: WhatIfInput | undefined) => void;
}

const CHOOSE = { value: '', label: 'Choose…' };

export function WhatIfFields(props: Props): ReactNode {
  const { onChange } = props;
  const [kind, setKind] = useState('');
  const policy = useApi(POLICY, {}).data?.policy?.document;
  const tiers = listIn(policy, 'tiers').filter((tier) => listIn(tier, 'monitors').length > 0);
  const kinds = [
    CHOOSE,
    { value: 'tier', label: 'A tier had another rule', disabled: tiers.length === 0 },
    { value: 'end', label: 'A grant was never given' },
    { value: 'DENY', label: 'Something was forbidden' },
    { value: 'ALLOW', label: 'Something was allowed' },
    { value: 'policy', label: "Today's policy had applied", disabled: policy === undefined },
  ];
  return (
    <>
      <NativeSelect
        label="Suppose that"
        data={kinds}
        value={kind}
        onChange={({ target: { value } }) => {
          setKind(value);
          onChange(value === 'policy' ? { policy } : undefined);
        }}
      />
      {kind === 'tier' && <TierRule tiers={tiers} onChange={onChange} />}
      {kind === 'end' && <EndedGrant {...props} />}
      {(kind === 'DENY' || kind === 'ALLOW') && <AddedGrant key={kind} effect={kind} {...props} />}
    </>
  );
}

function TierRule({ tiers, onChange }: { tiers: unknown[] } & Pick<Props, 'onChange'>): ReactNode {
  const groups = tiers.map((each) => {
    const tier = textIn(each, 'name') ?? '';
    const counts = listIn(each, 'monitors').map((_, index) => index + 1);
    const option = (label: string, rule: unknown): { value: string; label: string } => ({
      label,
      value: JSON.stringify({ tier, rule }),
    });
    const items = [
      option('All of its monitors', 'all'),
      ...counts.slice(0, -1).map((atLeast) => option(`At least ${atLeast} of its monitors`, { atLeast })),
      ...counts.slice(1).map((sources) => option(`${sources} different sources`, { sources })),
    ];
    return { group: tier, items };
  });
  return (
    <NativeSelect
      label="It needed"
      data={[CHOOSE, ...groups]}
      onChange={({ target: { value } }) =>
        onChange(value ? { rules: [JSON.parse(value) as Schema<'TierRuleInput'>] } : undefined)
      }
    />
  );
}

function EndedGrant({ steps, involved, onChange }: Props): ReactNode {
  // A grant may have been given or ended while the incident ran.
  const states = [useStateAt(steps[0]?.position ?? 0).data, useStateAt(steps.at(-1)?.position ?? 0).data];
  const grants = new Map(
    states.flatMap((state) => (state ? grantsOf(involved, state) : [])).map((grant) => [grant.id, grant]),
  );
  const options = [...grants].map(([value, grant]) => ({
    value,
    label: `${value}: ${grantSentence(grant)}`,
  }));
  return (
    <NativeSelect
      label="Grant"
      data={[CHOOSE, ...options]}
      onChange={({ target: { value } }) => onChange(value ? { endGrants: [value] } : undefined)}
    />
  );
}

function AddedGrant({ effect, involved, onChange }: Props & { effect: Schema<'Effect'> }): ReactNode {
  const [fields, setFields] = useState({ to: involved[0] ?? '', resource: '', when: '' });
  const bind = (name: keyof typeof fields): object => ({
    value: fields[name],
    onChange({ target }: { target: { value: string } }) {
      const next = { ...fields, [name]: target.value };
      setFields(next);
      const resource = next.resource.trim();
      const access: Schema<'Access'>[] = resource.startsWith('tool:')
        ? ['CALL']
        : ['ADD', 'REPLACE', 'REMOVE'];
      const grant = {
        to: next.to,
        effect,
        access,
        resource,
        when: next.when.trim() || undefined,
        reason: 'What if',
      };
      onChange(next.to && resource ? { addGrants: [grant] } : undefined);
    },
  });
  return (
    <>
      <NativeSelect label="To" data={involved} {...bind('to')} />
      <TextInput
        label="Calling or changing"
        placeholder="tool:pay_* or tree:books/vendors"
        {...bind('resource')}
      />
      <TextInput label="Only when (optional)" placeholder="args.amount > 1000" {...bind('when')} />
    </>
  );
}
