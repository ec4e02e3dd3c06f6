import { Button, Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { useId, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { mutate } from '../../api/hooks';
import { usePrincipals } from '../../api/principals';
import { ReasonDialog, TimeField, words } from '../../ui';
import { FlipPreview } from './flips';
import { nameOf, usePlace } from './place';

const GRANT = graphql(`
  mutation IssueGrant($input: GrantInput!) { grant(input: $input) { id } }
`);

const TREE_ACCESSES = ['READ', 'ADD', 'REPLACE', 'REMOVE'] as const;

type Terms = Omit<Schema<'GrantInput'>, 'reason'>;

export function NewGrantButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>New grant</Button>
      {isOpen && <GrantForm onClose={() => setOpen(false)} />}
    </>
  );
}

function GrantForm({ onClose }: { onClose: () => void }): ReactNode {
  const [place] = usePlace();
  const navigate = useNavigate();
  const [form, setForm] = useState<Terms>({
    to: '',
    effect: 'ALLOW',
    access: [],
    resource: place ? nameOf(place) : '',
  });
  const set = (changes: Partial<Terms>): void => setForm({ ...form, ...changes });
  const isTool = form.resource.trim().startsWith('tool:');
  const terms: Terms = {
    ...form,
    to: form.to.trim(),
    resource: form.resource.trim(),
    access: isTool ? ['CALL'] : form.access,
    when: form.when?.trim() || undefined,
  };
  const isComplete = terms.to !== '' && terms.resource !== '' && terms.access.length > 0;
  // A preview speaks only for the terms that it was made for.
  const [previewed, setPreviewed] = useState<string>();

  return (
    <ReasonDialog
      title="New grant"
      description="All but the reason is kept for ever, so keep personal details out."
      confirm="Give grant"
      size="xl"
      ready={isComplete}
      onConfirm={async (reason) => {
        await mutate(GRANT, { input: { ...terms, reason } });
        await navigate(`/permissions/grants?to=${encodeURIComponent(terms.to)}`);
      }}
      onClose={onClose}
    >
      <div className="fields">
        <Grantee value={form.to} onChange={(to) => set({ to })} />
        <NativeSelect
          label="Effect"
          data={[
            { value: 'ALLOW', label: 'Allow' },
            { value: 'DENY', label: 'Deny, whatever else allows it' },
          ]}
          value={form.effect ?? 'ALLOW'}
          onChange={({ target }) => set({ effect: target.value as Terms['effect'] })}
        />
      </div>
      <TextInput
        label="Resource"
        description="Such as tree:books/invoices/* or tool:pay_*. A path covers all that is beneath it, and its * is one whole key."
        value={form.resource}
        onChange={({ target }) => set({ resource: target.value })}
      />
      {!isTool && (
        <Checkbox.Group
          label="Access"
          value={form.access}
          onChange={(access) => set({ access: access as Terms['access'] })}
        >
          <div className="row accesses">
            {TREE_ACCESSES.map((access) => (
              <Checkbox key={access} value={access} label={words(access)} />
            ))}
          </div>
        </Checkbox.Group>
      )}
      <div className="fields wide">
        <TextInput
          label="Only when"
          description={`Optional. A CEL condition, such as ${isTool ? 'args.amount <= 5000' : 'after != null && after.status == "open"'}`}
          value={form.when ?? ''}
          onChange={({ target }) => set({ when: target.value })}
        />
        <TimeField
          label="Expires"
          description="Optional."
          value={form.expiresAt ?? undefined}
          onChange={(expiresAt) => set({ expiresAt })}
        />
      </div>
      {previewed === JSON.stringify(terms) ? (
        <FlipPreview whatIf={{ addGrants: [{ ...terms, reason: 'Preview' }] }} />
      ) : (
        <Button variant="light" disabled={!isComplete} onClick={() => setPreviewed(JSON.stringify(terms))}>
          Preview which decisions would flip
        </Button>
      )}
    </ReasonDialog>
  );
}

function Grantee({ value, onChange }: { value: string; onChange: (to: string) => void }): ReactNode {
  const listId = useId();
  const principals = usePrincipals().data ?? [];
  const names = principals
    .filter(({ ownStanding }) => ownStanding !== 'REVOKED')
    .flatMap(({ id, groups }) => [id, ...groups.map((group) => `group:${group}`)]);
  return (
    <div>
      <TextInput
        label="To"
        placeholder="A principal, or group:NAME"
        list={listId}
        data-autofocus
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      <datalist id={listId}>
        {[...new Set(names)].sort().map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </div>
  );
}
