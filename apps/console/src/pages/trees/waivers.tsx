import { useState, type ReactNode } from 'react';
import { ApiError } from '../../api/request';
import { ChoicesField } from '../../forms/fields';
import type { Form } from '../../forms/form';
import { useStore } from '../../store';
import { clip } from '../../ui';
import type { DryRun } from './dry-run';

interface Props<V extends { waive: string[] }, Terms, Answer extends { plan: string }> {
  form: Form<V>;
  dryRun: DryRun<Terms, Answer>;
}

/** An invariant is offered only once it has stood in the way. */
export function Waivers<V extends { waive: string[] }, Terms, Answer extends { plan: string }>({
  form,
  dryRun,
}: Props<V, Terms, Answer>): ReactNode {
  const [offered, setOffered] = useState(form.values.waive);
  const error = useStore(dryRun.latest)?.error;
  const broken = (error instanceof ApiError ? error.issues : []).flatMap(({ path: [field, name] }) =>
    field === 'waive' && typeof name === 'string' && !offered.includes(name) ? name : [],
  );
  if (broken.length > 0) setOffered([...offered, ...broken]);
  if (offered.length === 0) return null;
  return (
    <ChoicesField
      form={form}
      name="waive"
      label="Invariants to waive"
      optional
      description="For this order alone. The waiver goes on the record, and into reports."
      options={offered.map((name) => ({ value: name, label: `Waive ${clip(name)}` }))}
    />
  );
}
