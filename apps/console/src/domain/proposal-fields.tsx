// The fields of a made-up proposal, for a drill and for "Would this pass?".
import type { ReactNode } from 'react';
import type { Schema } from '../api/graphql';
import { agentIds, usePrincipals } from '../api/principals';
import { SelectField, TextField } from '../forms/fields';
import type { Form } from '../forms/form';
import { JsonField, readJson } from '../forms/json-field';

export const BLANK_PROPOSAL = {
  agent: '',
  action: 'call',
  name: '',
  body: '',
  session: '',
  onBehalfOf: '',
  context: '',
};
/** The field for each name that only the API uses. */
export const PROPOSAL_ALIASES = { tool: 'name', tree: 'name', args: 'body', patch: 'body' } as const;

type Values = typeof BLANK_PROPOSAL;

const EXAMPLES = { call: { amount: 4200 }, patch: [{ op: 'replace', path: '/iban', value: 'XX99' }] };

export function ProposalFields<V extends Values>({ form }: { form: Form<V> }): ReactNode {
  const agents = agentIds(usePrincipals().data).map((id) => ({ value: id, label: id }));
  const isCall = form.values.action === 'call';
  return (
    <>
      <div className="fields">
        <SelectField<V> form={form} name="agent" label="In the name of" options={agents} />
        <SelectField<V>
          form={form}
          name="action"
          label="It asks to"
          options={{ call: 'Call a tool', patch: 'Change a tree' }}
        />
        <TextField<V> form={form} name="name" label={isCall ? 'Tool' : 'Tree'} />
      </div>
      <JsonField<V>
        form={form}
        name="body"
        label={isCall ? 'Arguments, as JSON' : 'The JSON Patch'}
        example={isCall ? EXAMPLES.call : EXAMPLES.patch}
      />
      <div className="fields">
        <TextField<V> form={form} name="session" label="Session id" optional />
        <TextField<V> form={form} name="onBehalfOf" label="Acting for" optional />
      </div>
      <JsonField<V> form={form} name="context" label="Context, as JSON" rows={2} optional />
    </>
  );
}

export function proposalInputOf(values: Values): Schema<'ProposalInput'> {
  const { action, name, body, session, onBehalfOf, context } = values;
  return {
    ...(action === 'call'
      ? { tool: name.trim(), args: readJson(body) }
      : { tree: name.trim(), patch: readJson(body) }),
    session: given(session),
    onBehalfOf: given(onBehalfOf),
    context: given(context) && readJson(context),
  };
}

export function given(text: string): string | undefined {
  return text.trim() || undefined;
}
