import { Button, Modal } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { warnBeforeLeaving } from './drafts';
import { Store, useStore } from '../store';
import { Snippet } from '../ui';

interface IssuedKey {
  id: string;
  workspace: string;
  key: string;
  /** The requested change that it waits for. */
  change?: string;
}

/** A key that can be shown only once. It stays, above any page or none, until the person puts it away. */
export const issuedKey = new Store<IssuedKey | undefined>(undefined);

warnBeforeLeaving(() => issuedKey.get() !== undefined);

export function IssuedKeyDialog(): ReactNode {
  const issued = useStore(issuedKey);
  return issued && <KeyDialog key={issued.key} issued={issued} />;
}

function KeyDialog({ issued: { id, workspace, key, change } }: { issued: IssuedKey }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const [isWarned, setWarned] = useState(false);
  const putAway = (): void => issuedKey.set(undefined);
  return (
    <Modal.Root
      opened
      onClose={() => setWarned(true)}
      closeOnClickOutside={false}
      lockScroll={false}
      zIndex={201}
    >
      <Modal.Overlay backgroundOpacity={0.35} />
      <Modal.Content>
        <Modal.Header>
          <Modal.Title>The key of {id}</Modal.Title>
        </Modal.Header>
        <Modal.Body className="stack">
          <p>
            It works in the workspace <strong>{workspace}</strong>
            {change && ` once change ${change} is approved`}. Copy it now, because Docket cannot show it
            again.
          </p>
          <div
            className="issued-key"
            onCopy={() => setCopied(true)}
            onClick={({ target }) => (target as Element).closest('button') && setCopied(true)}
          >
            <Snippet text={key} label="the key" />
          </div>
          {isWarned && !isCopied && (
            <div className="dialog-buttons">
              <strong role="alert">You have not copied it yet.</strong>
              <Button variant="light" color="red" onClick={({ detail }) => detail < 2 && putAway()}>
                Close without it
              </Button>
            </div>
          )}
          <Button onClick={isCopied ? putAway : () => setWarned(true)}>Done</Button>
        </Modal.Body>
      </Modal.Content>
    </Modal.Root>
  );
}
