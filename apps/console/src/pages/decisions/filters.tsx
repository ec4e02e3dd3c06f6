import { Button, NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { agentIds, usePrincipals } from '../../api/principals';
import { DENIALS } from '../../domain/proposal';
import { useSession } from '../../session/session';
import { TextFilter, TimeField } from '../../ui';

const MORE = ['since', 'until', 'tier', 'reviewer', 'grant', 'attempt', 'drill'] as const;
export const FILTER_NAMES = ['reference', 'agent', 'status', 'code', 'resource', ...MORE] as const;

type Name = (typeof FILTER_NAMES)[number];
type Values = Partial<Record<Name, string>>;

const ANY = { value: '', label: 'Any' };
const DECISIONS = [
  ANY,
  { value: 'APPROVED', label: 'Approved' },
  { value: 'PENDING', label: 'Pending' },
  { value: 'DENIED', label: 'Denied' },
  { group: 'Denied as', items: Object.entries(DENIALS).map(([value, label]) => ({ value, label })) },
];
const DRILLS = [
  { value: '', label: 'Included' },
  { value: 'false', label: 'Left out' },
  { value: 'true', label: 'Only drills' },
];

export function Filters({
  values,
  onChange,
}: {
  values: Values;
  onChange: (changes: Values) => void;
}): ReactNode {
  const { can } = useSession();
  const agents = agentIds(usePrincipals(can('readPrincipals')).data);
  const [isAskedOpen, setAskedOpen] = useState(false);
  const isOpen = isAskedOpen || MORE.some((name) => values[name]);
  const text = (name: Name, label: string, placeholder?: string, suggestions?: string[]): ReactNode => (
    <TextFilter
      label={label}
      placeholder={placeholder}
      suggestions={suggestions}
      value={values[name] ?? ''}
      onChange={(value) => onChange({ [name]: value })}
    />
  );
  return (
    <div className="filters" role="search" onFocus={() => setAskedOpen(isOpen)}>
      <div className="fields">
        {text('reference', 'Reference', 'An invoice, a ticket…')}
        {text('agent', 'Agent', 'Any', agents)}
        <NativeSelect
          label="Decision"
          data={DECISIONS}
          value={values.code ?? values.status ?? ''}
          onChange={({ target: { value } }) =>
            onChange(value in DENIALS ? { code: value, status: '' } : { status: value, code: '' })
          }
        />
        {text('resource', 'Tool or tree', 'tool:pay_* or tree:books')}
      </div>
      {isOpen && (
        <>
          <div className="fields wide">
            <TimeField label="From" value={values.since} onChange={(since) => onChange({ since })} />
            <TimeField label="Before" value={values.until} onChange={(until) => onChange({ until })} />
            {text('tier', 'Tier')}
            {text('reviewer', 'Reviewer')}
          </div>
          <div className="fields wide">
            {text('grant', 'Grant number')}
            {text('attempt', 'Attempt number')}
            {can('readQueues') && (
              <NativeSelect
                label="Drills"
                data={DRILLS}
                value={values.drill ?? ''}
                onChange={({ target }) => onChange({ drill: target.value })}
              />
            )}
          </div>
        </>
      )}
      <div className="row">
        {!isOpen && (
          <Button variant="subtle" size="compact-xs" onClick={() => setAskedOpen(true)}>
            More filters
          </Button>
        )}
        {FILTER_NAMES.some((name) => values[name]) && (
          <Button
            variant="subtle"
            size="compact-xs"
            onClick={() => onChange(Object.fromEntries(FILTER_NAMES.map((name) => [name, ''])))}
          >
            Clear filters
          </Button>
        )}
      </div>
    </div>
  );
}
