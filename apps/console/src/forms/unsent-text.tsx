import { Alert, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { useStore } from '../store';
import { editedNames, openDialog } from './dialog';
import { drafts } from './drafts';

/**
 * For the sign-in page. The text itself is shown only to someone who did not choose to sign out, since a visit to the
 * identity provider would lose it.
 */
export function UnsentText({ isShown }: { isShown: boolean }): ReactNode {
  const open = useStore(openDialog);
  const kept = [...useStore(drafts).values()];
  const edited = open ? editedNames(open).map((name) => open.values[name] as unknown) : [];
  const isInDoubt = open?.submission.state.get().isInDoubt === true;
  const owner = edited.length > 0 || isInDoubt ? open?.owner : kept[0]?.owner;
  if (owner === undefined) return null;
  const texts = [
    ...edited,
    ...kept.flatMap(({ draft }): unknown[] =>
      typeof draft === 'string' ? [draft] : Object.values(draft as object),
    ),
  ]
    .flat()
    .filter((value) => typeof value === 'string' && value !== '');
  return (
    <Alert color="blue" title="You have unfinished work in this tab">
      <p className="prose">Sign in again as {owner} to go on with it. It is lost if you leave this page.</p>
      {isShown && texts.length > 0 && (
        <Textarea readOnly mt="xs" rows={3} label="What you typed" value={texts.join('\n\n')} />
      )}
    </Alert>
  );
}
