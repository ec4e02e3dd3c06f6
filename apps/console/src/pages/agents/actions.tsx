import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { OwnerField } from '../../domain/key-terms';
import { MembershipFields } from '../../domain/register';
import { useNames } from '../../domain/who';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { TimeField } from '../../forms/time-field';

export const PRINCIPAL = graphql(`
  query OnePrincipal($id: ID!) {
    principal(id: $id) { id version name email roles groups standing ownStanding mode runtime source family publicKey keyExposedAt keyDisabledAt
      owner ownerName ownerStanding keyStatus keyIssuedAt keyExpiresAt previousKeyWorksUntil }
  }
`);
const SUSPEND = graphql(
  `mutation Suspend($id: ID!, $reason: String!) { suspend(principal: $id, reason: $reason) { to } }`,
);
const RESUME = graphql(
  `mutation Resume($id: ID!, $reason: String!, $version: Position!) { resume(principal: $id, reason: $reason, expectedVersion: $version) { to } }`,
);
const REVOKE = graphql(
  `mutation Revoke($id: ID!, $reason: String!) { revoke(principal: $id, reason: $reason) { to } }`,
);
const SET_MODE = graphql(
  `mutation SetMode($id: ID!, $mode: Mode!, $reason: String!, $version: Position!) { setMode(principal: $id, mode: $mode, reason: $reason, expectedVersion: $version) { mode } }`,
);
const UPDATE = graphql(`
  mutation UpdatePrincipal($id: ID!, $roles: [Role!], $groups: [ID!], $owner: ID, $keyExpiresAt: DateTime, $reason: String!, $version: Position!) {
    updatePrincipal(principal: $id, roles: $roles, groups: $groups, owner: $owner, keyExpiresAt: $keyExpiresAt, reason: $reason, expectedVersion: $version) { id }
  }
`);

export type Principal = NonNullable<ResultOf<typeof PRINCIPAL>['principal']>;

interface Props {
  principal: Principal;
}

export function StandingButtons({ principal }: Props): ReactNode {
  const who = useNames()(principal.id, principal.name);
  if (principal.ownStanding === 'REVOKED') return null;
  return (
    <>
      {principal.ownStanding === 'SUSPENDED' ? (
        <DialogButton dialog={() => resumeDialog(principal, who)}>Resume</DialogButton>
      ) : (
        <DialogButton dialog={() => suspendDialog(principal, who)}>Suspend</DialogButton>
      )}
      <DialogButton variant="light" color="red" dialog={() => revokeDialog(principal, who)}>
        Revoke
      </DialogButton>
    </>
  );
}

function suspendDialog({ id, roles }: Principal, who: string): Dialog {
  return dialog({
    id: `suspend ${id}`,
    title: `Suspend ${who}?`,
    description: roles.includes('AGENT')
      ? 'Its proposals, those that are waiting too, are denied until someone else resumes it. Its grants are kept.'
      : 'They can still read, but change nothing until someone else resumes them. Their roles and grants are kept.',
    confirm: 'Suspend',
    danger: true,
    submit: ({ reason }, send) => send(SUSPEND, { id, reason }),
  });
}

function resumeDialog({ id, version, standing }: Principal, who: string): Dialog {
  return dialog({
    id: `resume ${id}`,
    title: `Resume ${who}?`,
    description: `${who} can act again ${standing === 'HALTED' ? 'once the halt is lifted' : 'at once'}, under the same grants as before.`,
    needsApproval: 'unless own stop',
    confirm: 'Resume',
    submit: ({ reason }, send) => send(RESUME, { id, reason, version }),
  });
}

function revokeDialog({ id, roles }: Principal, who: string): Dialog {
  return dialog({
    id: `revoke ${id}`,
    title: `Revoke ${who}?`,
    description: `The grants of ${who} end, and so does all access. This cannot be undone, and the id cannot be used again.`,
    needsApproval: !roles.includes('AGENT'),
    confirm: 'Revoke for good',
    danger: true,
    submit: ({ reason }, send) => send(REVOKE, { id, reason }),
  });
}

export function ModeButton({ principal }: Props): ReactNode {
  const isShadow = principal.mode === 'SHADOW';
  return (
    <DialogButton size="xs" dialog={() => (isShadow ? enforceDialog : shadowDialog)(principal)}>
      {isShadow ? 'Enforce' : 'Put in shadow mode'}
    </DialogButton>
  );
}

function enforceDialog({ id, version }: Principal): Dialog {
  return dialog({
    id: `enforce ${id}`,
    title: `Enforce decisions on ${id}?`,
    description: 'From now on, a call that is denied cannot run.',
    confirm: 'Enforce',
    submit: ({ reason }, send) => send(SET_MODE, { id, mode: 'ENFORCE', reason, version }),
  });
}

function shadowDialog({ id, version }: Principal): Dialog {
  return dialog({
    id: `shadow ${id}`,
    title: `Put ${id} in shadow mode?`,
    description:
      'Its tool calls can run even when they are denied, unless it is halted, suspended or revoked. Changes to trees stay enforced.',
    needsApproval: true,
    confirm: 'Put in shadow mode',
    danger: true,
    submit: ({ reason }, send) => send(SET_MODE, { id, mode: 'SHADOW', reason, version }),
  });
}

export function EditButton({ principal }: Props): ReactNode {
  if (principal.name !== null)
    return <p className="muted small">The identity provider decides this person's roles and groups.</p>;
  return (
    <DialogButton size="xs" dialog={() => editDialog(principal)}>
      Edit
    </DialogButton>
  );
}

function editDialog({ id, version, ...held }: Principal): Dialog {
  const isStaff = !held.roles.some((role) => role === 'AGENT' || role === 'MONITOR');
  const terms = { owner: held.owner ?? '', keyExpiresAt: held.keyExpiresAt ?? '' };
  return dialog({
    id: `edit principal ${id}`,
    title: `Edit ${id}`,
    needsApproval: true,
    confirm: 'Save',
    initial: { roles: held.roles, groups: held.groups, ...terms },
    fields: (form) => (
      <>
        <MembershipFields form={form} isStaff={isStaff} />
        <OwnerField form={form} of={id} />
        {held.keyStatus !== 'EXPIRED' && (
          <TimeField form={form} name="keyExpiresAt" label="Its key expires" optional dayMeans="end" />
        )}
      </>
    ),
    submit({ roles, groups, reason, ...values }, send) {
      // Null clears one, and what was not edited is left out.
      const edited = (name: keyof typeof terms): string | null | undefined =>
        values[name] === terms[name] ? undefined : values[name] || null;
      const changes = { owner: edited('owner'), keyExpiresAt: edited('keyExpiresAt') };
      return send(UPDATE, { id, roles: isStaff ? roles : undefined, groups, ...changes, reason, version });
    },
  });
}
