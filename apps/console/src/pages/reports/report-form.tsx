import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { dialog, useDialog } from '../../forms/dialog';
import { SelectField } from '../../forms/fields';
import type { Form } from '../../forms/form';
import { countReport } from './counting';
import { useIncidentChoices } from './incidents';
import { PeriodFields, periodProblems } from './period-fields';

const PERIOD = 'period';

type Subject = Record<'incident' | 'since' | 'until', string>;

/** Gives a function that opens the dialog, for an incident if it is given one. */
export function useReportDialog(): (incident?: string) => void {
  const navigate = useNavigate();
  return useDialog((chosen?: string) =>
    dialog({
      id: 'make a report',
      title: 'Make a report',
      description:
        'It counts what has been recorded up to now, and is issued under your name. Its figures never change afterwards.',
      confirm: 'Make report',
      reason: false,
      initial: { incident: chosen ?? PERIOD, since: '', until: '' },
      fields: (form) => <SubjectFields form={form} chosen={chosen} />,
      validate: (values) => (values.incident === PERIOD ? periodProblems(values) : {}),
      submit({ incident, since, until }, send, onProgress) {
        const period = { since: since || undefined, until: until || undefined };
        return countReport(incident === PERIOD ? period : { incident }, send, onProgress);
      },
      onDone: ({ report }) => navigate(`/reports/${report}`),
    }),
  );
}

function SubjectFields<V extends Subject>({ form, chosen }: { form: Form<V>; chosen?: string }): ReactNode {
  const incidents = useIncidentChoices();
  if (chosen && !incidents.some(({ value }) => value === chosen))
    incidents.unshift({ value: chosen, label: `Incident ${chosen}` });
  const options = [{ value: PERIOD, label: 'A period' }, ...incidents];
  return (
    <>
      <SelectField form={form} name="incident" label="Report on" options={options} />
      {form.values.incident === PERIOD && <PeriodFields form={form} />}
    </>
  );
}
