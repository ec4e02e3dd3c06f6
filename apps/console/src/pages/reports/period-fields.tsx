import type { ReactNode } from 'react';
import type { Form } from '../../forms/form';
import { TimeField } from '../../forms/time-field';

type Period = Record<'since' | 'until', string>;

export function periodProblems({ since, until }: Period): { until: string | false } {
  return { until: since !== '' && until !== '' && until <= since && 'It must lie after the start.' };
}

export function PeriodFields<V extends Period>({ form }: { form: Form<V> }): ReactNode {
  return (
    <>
      <TimeField
        form={form}
        name="since"
        label="First day"
        description="If empty, from the start."
        dayMeans="start"
        utc
        optional
      />
      <TimeField
        form={form}
        name="until"
        label="Last day"
        description="If empty, up to now."
        dayMeans="end"
        utc
        optional
      />
    </>
  );
}
