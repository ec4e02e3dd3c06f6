import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { replaceOwnKey } from '../../credentials/credential';
import { issuedKey } from '../../domain/issued-key';
import { dialog, DialogButton, useDialog, type Dialog } from '../../forms/dialog';
import { randomText } from '../../forms/submission';
import { useSession } from '../../session/session';
import { Snippet } from '../../ui';
import type { Principal } from './actions';

const REPLACE = graphql(
  `mutation ReplaceKey($id: ID!, $version: Position!, $newKey: String) { rotateKey(principal: $id, expectedVersion: $version, newKey: $newKey) { key } }`,
);
const DISABLE = graphql(
  `mutation DisableKey($id: ID!, $reason: String!) { disableKey(principal: $id, reason: $reason) { id } }`,
);

/** A person who signs in through the identity provider has no key. */
export function KeyButtons({ principal }: { principal: Principal }): ReactNode {
  const { me, workspace } = useSession();
  // Drawn on the click, so that starting again keeps a key that may have been stored already.
  const replace = useDialog((secret: string) =>
    principal.id === me.id
      ? replaceOwnDialog(principal, workspace.name, `dk_${workspace.name}_${secret}`)
      : replaceDialog(principal, workspace.name),
  );
  if (principal.name !== null) return null;
  return (
    <>
      {principal.ownStanding !== 'REVOKED' && (
        <Button variant="default" size="xs" aria-haspopup="dialog" onClick={() => replace(randomText(32))}>
          Replace key
        </Button>
      )}
      {!principal.keyDisabledAt && (
        <DialogButton size="xs" dialog={() => disableDialog(principal)}>
          Disable key
        </DialogButton>
      )}
    </>
  );
}

function replaceDialog({ id, version }: Principal, workspace: string): Dialog {
  return dialog({
    id: `replace key of ${id}`,
    title: `Replace the key of ${id}?`,
    description: 'The old key stops working at once. The new one is shown once.',
    needsApproval: true,
    confirm: 'Replace key',
    danger: true,
    reason: false,
    adviceInDoubt: 'That also brings the new key.',
    submit: (_, send) => send(REPLACE, { id, version }),
    onDone: ({ rotateKey: { key } }) => issuedKey.set({ id, workspace, key }),
  });
}

/** Once the old key is gone, nobody could ask for a lost answer again. So the new key is made here, and shown first. */
function replaceOwnDialog({ id, version }: Principal, workspace: string, key: string): Dialog {
  return dialog({
    id: 'replace own key',
    title: 'Replace your own key?',
    description: (
      <div className="stack issued-key">
        <p>This will be your key. Store it before you go on, because the old one stops working at once.</p>
        <Snippet text={key} label="the key" />
      </div>
    ),
    needsApproval: true,
    confirm: 'Replace key',
    danger: true,
    reason: false,
    adviceInDoubt: 'Keep both keys until then.',
    submit: (_, send) => replaceOwnKey(key, () => send(REPLACE, { id, version, newKey: key })),
    onDone: () => issuedKey.set({ id, workspace, key }),
  });
}

function disableDialog({ id, roles }: Principal): Dialog {
  return dialog({
    id: `disable key of ${id}`,
    title: `Disable the key of ${id}?`,
    description:
      'Whatever is sent with it is refused, and no longer recorded. Its grants, and any proposals that are waiting, stay as they are.',
    needsApproval: !roles.includes('AGENT'),
    confirm: 'Disable key',
    danger: true,
    submit: ({ reason }, send) => send(DISABLE, { id, reason }),
  });
}
