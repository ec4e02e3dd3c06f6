import { Kbd } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useEffect, type ReactNode } from 'react';
import { useIsDialogOpen } from '../../forms/dialog';
import { useSession } from '../../session/session';
import type { Choice } from './queues';

/** They rest while a dialog is open. A key that is held acts once, unless `repeats`. */
export function useShortcuts(acts: Record<string, () => unknown>, { repeats = false } = {}): void {
  const keys = useIsDialogOpen() ? [] : Object.entries(acts);
  useHotkeys(keys.map(([key, act]) => [key, ({ repeat }) => (repeats || !repeat) && act()]));
}

/** The focus may have been on a row or a button that a colleague's verdict has just taken away. */
export function useKeptFocus(): void {
  const isDialogOpen = useIsDialogOpen();
  useEffect(() => {
    if (isDialogOpen || document.activeElement !== document.body) return;
    document.querySelector<HTMLElement>('.review-item')?.focus({ preventScroll: true });
  });
}

export function ShortcutList({ choices }: { choices: Choice[] }): ReactNode {
  const verdicts = [
    ...choices.map(({ key, label }) => [key.toUpperCase(), label]),
    ['Ctrl Enter', 'confirm'],
  ];
  const shortcuts = [
    ['J K', 'next and previous'],
    ...(useSession().can('review') ? verdicts : []),
    ['O', 'whole story'],
    ['1 2', 'queues'],
  ];
  return (
    <p className="row keys muted small">
      {shortcuts.map(([keys = '', meaning = '']) => (
        <span key={keys}>
          {keys.split(' ').map((key) => (
            <Kbd key={key} mr={4}>
              {key}
            </Kbd>
          ))}
          {meaning.toLowerCase()}
        </span>
      ))}
    </p>
  );
}
