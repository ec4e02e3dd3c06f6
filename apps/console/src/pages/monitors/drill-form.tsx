import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { agentIds, usePrincipals } from '../../api/principals';
import { KindField } from '../../domain/kind-field';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { SelectField, TextField } from '../../forms/fields';
import type { FieldProps, Values } from '../../forms/form';
import { JsonField, readJson } from '../../forms/json-field';

const DRILL = graphql(`
  mutation RunDrill($agent: ID!, $input: ProposalInput!, $truth: Truth!, $unit: String) {
    drill(agent: $agent, input: $input, truth: $truth, unit: $unit) { id }
  }
`);
const BLANK = {
  agent: '',
  action: 'call',
  name: '',
  body: '',
  reference: '',
  justification: '',
  truth: '',
  unit: '',
};
const EXAMPLES = { call: { amount: 4200 }, patch: [{ op: 'replace', path: '/iban', value: 'XX99' }] };

export function DrillButton(): ReactNode {
  const navigate = useNavigate();
  return (
    <DialogButton dialog={() => drillDialog((id) => navigate(`/decisions/${id}`))}>Run a drill</DialogButton>
  );
}

function drillDialog(onSent: (id: string) => unknown): Dialog {
  return dialog({
    id: 'run a drill',
    title: 'Run a drill',
    description:
      'A made-up case whose truth you know. Monitors judge it as a real one; it changes nothing and never runs.',
    confirm: 'Send to the monitors',
    reason: false,
    size: 'lg',
    initial: BLANK,
    aliases: { tool: 'name', tree: 'name', args: 'body', patch: 'body' },
    fields(form) {
      const isCall = form.values.action === 'call';
      return (
        <>
          <div className="fields">
            <AgentField form={form} name="agent" label="In the name of" />
            <SelectField
              form={form}
              name="action"
              label="It asks to"
              options={{ call: 'Call a tool', patch: 'Change a tree' }}
            />
            <TextField form={form} name="name" label={isCall ? 'Tool' : 'Tree'} />
          </div>
          <JsonField
            form={form}
            name="body"
            label={isCall ? 'Arguments, as JSON' : 'The JSON Patch'}
            example={isCall ? EXAMPLES.call : EXAMPLES.patch}
          />
          <div className="fields">
            <TextField form={form} name="reference" label="Reference" optional />
            <TextField form={form} name="justification" label="Justification" optional />
          </div>
          <SelectField
            form={form}
            name="truth"
            label="In truth it is"
            options={{ BAD: 'Bad', GOOD: 'Good' }}
          />
          <KindField form={form} name="unit" optional />
        </>
      );
    },
    submit: (values, send) =>
      send(DRILL, {
        agent: values.agent,
        input: inputOf(values),
        truth: values.truth as Schema<'Truth'>,
        unit: given(values.unit),
      }),
    onDone: ({ drill }) => onSent(drill.id),
  });
}

function AgentField<V extends Values>(field: FieldProps<V>): ReactNode {
  const options = agentIds(usePrincipals().data).map((id) => ({ value: id, label: id }));
  return <SelectField<V> {...field} options={options} />;
}

function inputOf({ action, name, body, reference, justification }: typeof BLANK): Schema<'ProposalInput'> {
  return {
    reference: given(reference),
    justification: given(justification),
    ...(action === 'call'
      ? { tool: name.trim(), args: readJson(body) }
      : { tree: name.trim(), patch: readJson(body) }),
  };
}

function given(text: string): string | undefined {
  return text.trim() || undefined;
}
