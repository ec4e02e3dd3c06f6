import type { ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql, type Schema } from '../api/graphql';
import { dialog, DialogButton, type Dialog } from '../forms/dialog';
import { ChoicesField, ListField, RadioField, SelectField, TextField } from '../forms/fields';
import type { Form, Problem } from '../forms/form';
import { useSession } from '../session/session';
import { words } from '../ui';
import { issuedKey } from '../forms/issued-key';
import { expiriesFromNow, LIFETIMES, OwnerField } from './key-terms';

const REGISTER = graphql(
  `mutation RegisterPrincipal($input: RegisterInput!) { register(input: $input) { key principal { id } } }`,
);

type Role = Schema<'Role'>;

const KINDS = { AGENT: 'An agent', MONITOR: 'A monitor', STAFF: 'Staff or an observer' };
const STAFF_ROLES: Role[] = ['ADMIN', 'OPERATOR', 'AUDITOR', 'REVIEWER', 'OBSERVER'];

export interface Membership {
  roles: Role[];
  groups: string[];
}

export function MembershipFields<V extends Membership>({
  form,
  isStaff,
}: {
  form: Form<V>;
  isStaff: boolean;
}): ReactNode {
  return (
    <>
      {isStaff && (
        <ChoicesField
          form={form}
          name="roles"
          label="Roles"
          options={STAFF_ROLES.map((value) => ({ value, label: words(value) }))}
        />
      )}
      <ListField
        form={form}
        name="groups"
        label="Groups"
        optional
        description="It holds the grants of each. Press Enter after each name."
        check={(groups) => groups.map(nameProblem).find(Boolean)}
      />
    </>
  );
}

function nameProblem(name: string): Problem {
  return (
    !/^[\w.@+-]{1,128}$/.test(name.trim()) && 'Use up to 128 letters, digits or _ . @ + - and no spaces.'
  );
}

export function RegisterButton({
  button,
  children,
}: {
  button?: ButtonProps;
  children: ReactNode;
}): ReactNode {
  const { workspace } = useSession();
  return (
    <DialogButton variant="filled" {...button} dialog={() => registerDialog(workspace.name)}>
      {children}
    </DialogButton>
  );
}

function registerDialog(workspace: string): Dialog {
  const expiryOf = expiriesFromNow();
  return dialog({
    id: 'register',
    title: 'Register',
    description: 'It gets a key, which is shown once.',
    needsApproval: true,
    confirm: 'Register',
    reason: false,
    initial: {
      kind: 'AGENT' as keyof typeof KINDS,
      id: '',
      runtime: '',
      source: '',
      family: '',
      roles: [] as Role[],
      groups: [] as string[],
      owner: '',
      keyExpiresAt: 'never',
    },
    fields: (form) => (
      <>
        <RadioField form={form} name="kind" label="Kind" options={KINDS} />
        <TextField
          form={form}
          name="id"
          label="Id"
          description="It can never be erased, so keep people's names out of it."
          check={nameProblem}
          autoCapitalize="none"
          data-autofocus
        />
        {form.values.kind === 'AGENT' && (
          <TextField
            form={form}
            name="runtime"
            label="Runtime"
            optional
            description="Its model, prompt and harness, under any name."
          />
        )}
        {form.values.kind === 'MONITOR' && (
          <>
            <TextField
              form={form}
              name="source"
              label="Source"
              optional
              description="The evidence that it reads."
            />
            <TextField
              form={form}
              name="family"
              label="Model family"
              optional
              description="Monitors of one family tend to fail together."
            />
          </>
        )}
        <MembershipFields form={form} isStaff={form.values.kind === 'STAFF'} />
        <OwnerField form={form} />
        <SelectField form={form} name="keyExpiresAt" label="Its key expires" options={LIFETIMES} />
      </>
    ),
    uniqueField: 'id',
    adviceInDoubt: 'That also brings its key.',
    submit({ kind, id, roles, groups, runtime, source, family, owner, keyExpiresAt }, send) {
      const given = (text: string, forKind: typeof kind): string | undefined =>
        (kind === forKind && text.trim()) || undefined;
      const input = {
        id: id.trim(),
        roles: kind === 'STAFF' ? roles : [kind],
        groups,
        owner: owner || undefined,
        keyExpiresAt: expiryOf(keyExpiresAt),
        runtime: given(runtime, 'AGENT'),
        source: given(source, 'MONITOR'),
        family: given(family, 'MONITOR'),
      };
      return send(REGISTER, { input });
    },
    onDone: ({ register: { key, principal } }) => issuedKey.set({ id: principal.id, workspace, key }),
  });
}
