import { Button } from '@mantine/core';
import { useEffect, type ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { noteIdentity, switchSession, workspaceOfLink } from '../credentials/tabs';
import { useSession } from '../session/session';
import { clip, Page } from '../ui';

/** Every workspace has a proposal 12, so an address that is meant for another one shows nothing of this one. */
export function OwnWorkspace({ children }: { children: ReactNode }): ReactNode {
  const { me, workspace } = useSession();
  const { name } = workspace;
  useEffect(() => noteIdentity({ workspace: name, id: me.id }, me.name ?? me.id), [name, me.id, me.name]);
  const meant = workspaceOfLink(useLocation().search) ?? name;
  if (meant === name) return children;
  return (
    <Page title="This link is for another workspace">
      <p className="prose">
        It leads into <strong>{clip(meant, 64)}</strong>, and this tab is signed in to <strong>{name}</strong>
        .
      </p>
      <div className="row">
        <Button onClick={switchSession}>Switch this tab</Button>
        <Button variant="default" component={Link} to="/">
          Stay here
        </Button>
      </div>
    </Page>
  );
}
