import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { graphql } from '../../api/graphql';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { LongTextField, TextField } from '../../forms/fields';
import { ScopeFields, scopeFrom, scopeProblems, scopeValues, type Scope } from './scope-fields';

const OPEN = graphql(`mutation OpenIncident($input: IncidentInput!) { openIncident(input: $input) { id } }`);

export function OpenIncidentButton({ scope = {} }: { scope?: Scope }): ReactNode {
  const navigate = useNavigate();
  const describe = (): Dialog =>
    dialog({
      id: 'open an incident',
      title: 'Open an incident',
      confirm: 'Open incident',
      size: 'lg',
      reason: false,
      initial: { title: '', summary: '', ...scopeValues(scope) },
      fields: (form) => (
        <>
          <TextField form={form} name="title" label="Title" maxLength={200} data-autofocus />
          <LongTextField form={form} name="summary" label="What is known so far" rows={2} optional />
          <ScopeFields form={form} />
        </>
      ),
      validate: scopeProblems,
      submit: (values, send) =>
        send(OPEN, {
          input: {
            title: values.title.trim(),
            summary: values.summary.trim() || undefined,
            scope: scopeFrom(values),
          },
        }),
      onDone: ({ openIncident }) => navigate(`/incidents/${openIncident.id}`),
    });
  return <DialogButton dialog={describe}>Open an incident</DialogButton>;
}
