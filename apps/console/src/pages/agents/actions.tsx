import { Button, TagsInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { mutate } from '../../api/hooks';
import { request } from '../../api/request';
import { KeyDialog, RolesField, type IssuedKey } from '../../domain/register';
import { replaceOwnKey } from '../../credentials/credential';
import { useSession } from '../../session/session';
import { ReasonButton, ReasonDialog } from '../../ui';

export const PRINCIPAL = graphql(`
  query OnePrincipal($id: ID!) {
    principal(id: $id) { id name email roles groups standing ownStanding mode runtime source family publicKey keyExposedAt keyDisabledAt }
  }
`);
const SUSPEND = graphql(
  `mutation Suspend($id: ID!, $reason: String!) { suspend(principal: $id, reason: $reason) { to } }`,
);
const RESUME = graphql(
  `mutation Resume($id: ID!, $reason: String!) { resume(principal: $id, reason: $reason) { to } }`,
);
const REVOKE = graphql(
  `mutation Revoke($id: ID!, $reason: String!) { revoke(principal: $id, reason: $reason) { to } }`,
);
const SET_MODE = graphql(
  `mutation SetMode($id: ID!, $mode: Mode!, $reason: String!) { setMode(principal: $id, mode: $mode, reason: $reason) { mode } }`,
);
const ROTATE = graphql(`mutation RotateKey($id: ID!) { rotateKey(principal: $id) { key } }`);
const DISABLE_KEY = graphql(
  `mutation DisableKey($id: ID!, $reason: String!) { disableKey(principal: $id, reason: $reason) { id } }`,
);
const UPDATE = graphql(`
  mutation UpdatePrincipal($id: ID!, $roles: [Role!], $groups: [ID!], $reason: String!, $expectedRoles: [Role!], $expectedGroups: [ID!]) {
    updatePrincipal(principal: $id, roles: $roles, groups: $groups, reason: $reason, expectedRoles: $expectedRoles, expectedGroups: $expectedGroups) { id }
  }
`);

interface Props {
  principal: NonNullable<ResultOf<typeof PRINCIPAL>['principal']>;
}

const SMALL = { size: 'xs' };

export function StandingButtons({ principal: { id, ownStanding } }: Props): ReactNode {
  if (ownStanding === 'REVOKED') return null;
  return (
    <>
      {ownStanding === 'SUSPENDED' ? (
        <ReasonButton
          key="resume"
          label="Resume"
          title={`Resume ${id}?`}
          description="It can act again at once, under the grants that it had."
          onConfirm={(reason) => mutate(RESUME, { id, reason })}
        />
      ) : (
        <ReasonButton
          key="suspend"
          label="Suspend"
          title={`Suspend ${id}?`}
          description="Its proposals, those that are waiting too, are denied until someone else resumes it. Its grants are kept."
          danger
          onConfirm={(reason) => mutate(SUSPEND, { id, reason })}
        />
      )}
      <ReasonButton
        label="Revoke"
        confirm="Revoke for good"
        title={`Revoke ${id}?`}
        description="Its grants end, and its key can do nothing more. This cannot be undone, and the id cannot be used again."
        danger
        button={{ variant: 'light', color: 'red' }}
        onConfirm={(reason) => mutate(REVOKE, { id, reason })}
      />
    </>
  );
}

export function ModeButton({ principal: { id, mode } }: Props): ReactNode {
  return mode === 'SHADOW' ? (
    <ReasonButton
      key={mode}
      label="Enforce"
      title={`Enforce decisions on ${id}?`}
      description="From now on, a call that is denied cannot run."
      button={SMALL}
      onConfirm={(reason) => mutate(SET_MODE, { id, mode: 'ENFORCE', reason })}
    />
  ) : (
    <ReasonButton
      key={mode}
      label="Put in shadow mode"
      title={`Put ${id} in shadow mode?`}
      description="Its tool calls can run even when they are denied, unless it is halted, suspended or revoked. Changes to trees stay enforced."
      danger
      button={SMALL}
      onConfirm={(reason) => mutate(SET_MODE, { id, mode: 'SHADOW', reason })}
    />
  );
}

export function DisableKeyButton({ principal: { id, name, keyDisabledAt } }: Props): ReactNode {
  if (name !== null || keyDisabledAt) return null;
  return (
    <ReasonButton
      label="Disable key"
      title={`Disable the key of ${id}?`}
      description="Whatever is sent with it is refused, and no longer recorded. Its grants, and any proposals that are waiting, stay as they are."
      danger
      button={SMALL}
      onConfirm={(reason) => mutate(DISABLE_KEY, { id, reason })}
    />
  );
}

export function AccessButtons({ principal }: Props): ReactNode {
  const { id } = principal;
  const { me } = useSession();
  const [issued, setIssued] = useState<IssuedKey>();
  const [isEditing, setEditing] = useState(false);
  if (principal.name !== null)
    return <p className="muted small">The identity provider decides this person's roles and groups.</p>;
  const rotate = async (): Promise<void> => {
    const ask = async (): Promise<string> => (await request(ROTATE, { id })).rotateKey.key;
    setIssued({ id, key: await (id === me.id ? replaceOwnKey(ask) : ask()) });
  };
  return (
    <>
      <ReasonButton
        label="Replace key"
        title={`Replace the key of ${id}?`}
        description="The old key stops working at once."
        reason={false}
        danger
        button={SMALL}
        onConfirm={rotate}
      />
      <Button variant="default" size="xs" onClick={() => setEditing(true)}>
        Edit
      </Button>
      {issued && <KeyDialog issued={issued} onClose={() => setIssued(undefined)} />}
      {isEditing && <EditDialog principal={principal} onClose={() => setEditing(false)} />}
    </>
  );
}

function EditDialog({ principal, onClose }: Props & { onClose: () => void }): ReactNode {
  const { id } = principal;
  const [roles, setRoles] = useState(principal.roles);
  const [groups, setGroups] = useState(principal.groups);
  // As the dialog first showed them, since the page behind it goes on updating.
  const [expected] = useState({ expectedRoles: principal.roles, expectedGroups: principal.groups });
  const isStaff = !principal.roles.some((role) => role === 'AGENT' || role === 'MONITOR');
  return (
    <ReasonDialog
      title={`Edit ${id}`}
      confirm="Save"
      ready={roles.length > 0}
      onConfirm={(reason) =>
        mutate(UPDATE, { id, roles: isStaff ? roles : undefined, groups, reason, ...expected })
      }
      onClose={onClose}
    >
      {isStaff && <RolesField value={roles} onChange={setRoles} />}
      <TagsInput
        label="Groups"
        description="It holds the grants of each."
        value={groups}
        onChange={setGroups}
      />
    </ReasonDialog>
  );
}
