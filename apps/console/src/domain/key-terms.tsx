import type { ReactNode } from 'react';
import { usePrincipals } from '../api/principals';
import { SelectField } from '../forms/fields';
import type { Form } from '../forms/form';
import { useNames } from './who';

const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];

/** Each value is a number of days. */
export const LIFETIMES = [
  { value: 'never', label: 'Never' },
  { value: '1', label: 'In a day' },
  { value: '30', label: 'In 30 days' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
];

/** Counts from when it is called, so that a second try sends the same time. Null is never. */
export function expiriesFromNow(): (lifetime: string) => string | null {
  const nowMs = Math.ceil(Date.now() / MINUTE_MS) * MINUTE_MS;
  return (lifetime) =>
    lifetime === 'never' ? null : new Date(nowMs + Number(lifetime) * DAY_MS).toISOString();
}

export function OwnerField<V extends { owner: string }>({
  form,
  of,
}: {
  form: Form<V>;
  of?: string;
}): ReactNode {
  const nameOf = useNames();
  const candidates = (usePrincipals().data ?? [])
    .filter(
      ({ id, roles, ownStanding }) => id !== of && !roles.includes('AGENT') && ownStanding !== 'REVOKED',
    )
    .map(({ id }) => id);
  // The present one stays in the list, even if it could not be chosen today.
  const ids = [...new Set([...candidates, form.values.owner])].filter(Boolean);
  return (
    <SelectField
      form={form}
      name="owner"
      label="Owner"
      optional
      description="Who answers for it. In approvals and access reviews, the two count as one person."
      options={ids.map((value) => ({ value, label: nameOf(value) }))}
    />
  );
}
