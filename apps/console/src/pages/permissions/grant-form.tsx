import { Alert, Button } from '@mantine/core';
import { useId, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { usePrincipals } from '../../api/principals';
import { useNames } from '../../domain/who';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { ChoicesField, SelectField, TextField } from '../../forms/fields';
import { showIssues, type Form } from '../../forms/form';
import { TimeField } from '../../forms/time-field';
import { clip } from '../../ui';
import { ConditionHint } from './condition-hint';
import { isTool, RESOURCE_EXAMPLES } from './examples';
import { FlipPreview } from './flips';
import { nameOf, unnameableIn, type Place } from './place';
import { usePlace } from './use-place';

const GRANT = graphql(`
  mutation IssueGrant($input: GrantInput!) { grant(input: $input) { id } }
`);

const EFFECTS = { ALLOW: 'Allow', DENY: 'Deny, whatever else allows it' };
const TREE_ACCESSES = { READ: 'Read', ADD: 'Add', REPLACE: 'Replace', REMOVE: 'Remove' };

interface Values {
  to: string;
  effect: Schema<'Effect'>;
  resource: string;
  access: Schema<'Access'>[];
  when: string;
  message: string;
  expiresAt: string;
}
type GrantForm = Form<Values & { reason: string }>;
type Terms = Omit<Schema<'GrantInput'>, 'reason'>;

export function NewGrantButton(): ReactNode {
  const [place] = usePlace();
  const navigate = useNavigate();
  return (
    <DialogButton
      variant="filled"
      dialog={() => grantDialog(place, (id) => navigate(`/permissions/grants/${id}`))}
    >
      New grant
    </DialogButton>
  );
}

function grantDialog(place: Place | undefined, onGiven: (id: string) => unknown): Dialog {
  const unnameable = place && unnameableIn(place);
  const chosen = place && !unnameable ? nameOf(place) : '';
  const termsOf = ({ to, effect, resource, access, when, message, expiresAt }: Values): Terms => ({
    to: to.trim(),
    effect,
    // A key that was chosen from the tree may really end in a space.
    resource: resource === chosen ? resource : resource.trim(),
    access: isTool(resource) ? ['CALL'] : access,
    when: when.trim() || undefined,
    message: message.trim() || undefined,
    expiresAt: expiresAt || undefined,
  });
  const initial: Values = {
    to: '',
    effect: 'ALLOW',
    resource: chosen,
    access: [],
    when: '',
    message: '',
    expiresAt: '',
  };
  return dialog({
    id: 'new grant',
    title: 'New grant',
    description: 'All but the reason is kept for ever, so keep personal details out.',
    needsApproval: ({ effect }) => effect === 'ALLOW',
    confirm: 'Give grant',
    size: 'xl',
    initial,
    fields: (form) => (
      <>
        {unnameable && <UnnameableKey name={unnameable.key} above={unnameable.above} />}
        <GrantFields form={form} />
        <Preview form={form} terms={termsOf(form.values)} />
      </>
    ),
    submit: (values, send) => send(GRANT, { input: { ...termsOf(values), reason: values.reason } }),
    onDone: ({ grant }) => onGiven(grant.id),
  });
}

function UnnameableKey({ name, above }: { name: string; above: string }): ReactNode {
  return (
    <Alert color="yellow" role="note" title={`A grant cannot name the key ${clip(JSON.stringify(name), 60)}`}>
      {name.includes('*') ? 'In a grant, * stands for every key.' : 'It is empty, or holds a line break.'} The
      nearest place that a grant can name is <code>{clip(above, 200)}</code>, which covers all its other keys
      too.
    </Alert>
  );
}

function GrantFields({ form }: { form: GrantForm }): ReactNode {
  const { resource, effect } = form.values;
  return (
    <>
      <div className="fields">
        <Grantee form={form} />
        <SelectField form={form} name="effect" label="Effect" options={EFFECTS} />
      </div>
      <TextField
        form={form}
        name="resource"
        label="Tool or part of a tree"
        description={`Such as ${RESOURCE_EXAMPLES.tool} or ${RESOURCE_EXAMPLES.tree}. A path covers all that is beneath it, and its * stands for any one key.`}
      />
      {!isTool(resource) && <ChoicesField form={form} name="access" label="Access" options={TREE_ACCESSES} />}
      <TextField
        form={form}
        name="when"
        label="Only when"
        optional
        description={<ConditionHint resource={resource} effect={effect} />}
      />
      <div className="fields">
        <TextField
          form={form}
          name="message"
          label="Message for the agent"
          optional
          description={`What it is told when ${effect === 'DENY' ? 'this denies it' : 'the condition does not hold'}. Say what to do instead.`}
        />
        <TimeField form={form} name="expiresAt" label="Expires" optional dayMeans="end" />
      </div>
    </>
  );
}

function Grantee({ form }: { form: GrantForm }): ReactNode {
  const listId = useId();
  const nameFor = useNames();
  const able = (usePrincipals().data ?? []).filter(({ ownStanding }) => ownStanding !== 'REVOKED');
  const groups = [...new Set(able.flatMap((each) => each.groups))].sort();
  return (
    <div>
      <TextField
        form={form}
        name="to"
        label="To"
        placeholder="An agent, a person or group:NAME"
        list={listId}
        data-autofocus
      />
      <datalist id={listId}>
        {able.map(({ id }) => (
          <option key={id} value={id} label={nameFor(id)} />
        ))}
        {groups.map((group) => (
          <option key={group} value={`group:${group}`} />
        ))}
      </datalist>
    </div>
  );
}

/** It speaks only for the terms that it was made for. */
function Preview({ form, terms }: { form: GrantForm; terms: Terms }): ReactNode {
  const [previewed, setPreviewed] = useState<string>();
  if (previewed === JSON.stringify(terms)) {
    const whatIf = { addGrants: [{ ...terms, reason: 'Preview' }] };
    return <FlipPreview whatIf={whatIf} onRefused={(error) => showIssues(form, error)} />;
  }
  function preview(): void {
    // The reason can wait until the grant is given.
    const problems = [...form.checks].map(([name, check]) => [name, name !== 'reason' && check()] as const);
    form.setErrors(Object.fromEntries(problems));
    if (problems.every(([, problem]) => !problem)) setPreviewed(JSON.stringify(terms));
  }
  return (
    <Button variant="light" onClick={preview}>
      Preview what this would change
    </Button>
  );
}
