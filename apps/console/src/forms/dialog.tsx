// The one way to change something. A page describes a dialog, and the host above the pages shows it.
import { Button, type ButtonProps } from '@mantine/core';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { useSession } from '../session/session';
import { Store, useStore } from '../store';
import { ownerOf } from './drafts';
import type { Form, Problems, Values } from './form';
import { Submission, type OnProgress, type Send } from './submission';

type WithReason<V> = V & { reason: string };

/** It is made once, as the dialog opens, so it holds the thing and the version that the person saw. */
export interface Dialog<V extends Values = Values, Result = unknown> {
  /** The act and the thing, such as `suspend payer`. Starting again never leads to a dialog with another id. */
  id: string;
  title: string;
  /** What will happen. */
  description?: ReactNode;
  /** The description quotes recorded content, so an erasure takes it off the screen. */
  quotesContent?: boolean;
  /** A hook that follows the ledger, and says what has happened that stands in the way. Nothing is sent meanwhile. */
  useObstacle?: () => ReactNode;
  /** The words on the button that does it. */
  confirm: string;
  /**
   * Whether change control, if it is on, keeps one person from doing this. The dialog then offers to ask for approval
   * of its first mutation. Without this it offers that only once it has been refused.
   */
  needsApproval?: boolean | 'unless own stop' | ((values: V) => boolean);
  danger?: boolean;
  size?: 'md' | 'lg' | 'xl';
  /** The label of the text that goes on the record, or false if the act takes none. */
  reason?: string | false;
  /** The present values. */
  initial?: V;
  /** It may call no hook itself, but the components that it gives may. */
  fields?: (form: Form<WithReason<V>>) => ReactNode;
  /** For what no field can tell by itself. It runs once each field has passed. */
  validate?: (values: WithReason<V>) => Problems<WithReason<V>>;
  /** The field for each name in the server's issues that is not a field's own. */
  aliases?: Record<string, keyof NoInfer<V> & string>;
  /** For a dialog that makes something new, where a conflict means that this field's name is taken. */
  uniqueField?: keyof NoInfer<V> & string;
  /** Sends the mutations and does nothing else, since a second try runs it again. */
  submit: (values: WithReason<V>, send: Send, onProgress: OnProgress) => Promise<Result>;
  /** For an act that may take longer than most. */
  patienceMs?: number;
  /** What else to do if the server stays silent. */
  adviceInDoubt?: ReactNode;
  /** Called once the dialog has closed, unless the person left before the answer. */
  onDone?: (result: Result, values: WithReason<V>) => unknown;
  /** Called in its place if approval was asked for. */
  onRequested?: () => unknown;
  /** Before starting again, fetches what the dialog rests on, if that does not follow the ledger. */
  refresh?: () => Promise<unknown>;
}

/** Works out the types of a dialog's values and its result. */
export function dialog<V extends Values = Record<never, never>, Result = unknown>(
  described: Dialog<V, Result>,
): Dialog {
  return described as unknown as Dialog;
}

/** It is kept outside React, so that it outlasts its page and an interrupted session. */
export interface OpenDialog {
  serial: number;
  dialog: Dialog;
  owner: string;
  opener: Element | null;
  /** The dialog as its page would describe it now, if the page still offers it. */
  describeAgain: () => Dialog | undefined;
  submission: Submission;
  approval: { isControlled: boolean; isAsking: boolean; refusal?: 'foreseen' | 'unforeseen' };
  initial: Values;
  values: Values;
  /** What the person had typed into fields that someone else then changed. */
  displaced?: string[];
}

export const openDialog = new Store<OpenDialog | undefined>(undefined);
let opened = 0;

export function begin(
  described: Dialog,
  from: Pick<OpenDialog, 'owner' | 'opener' | 'describeAgain'>,
): OpenDialog {
  const initial = { reason: '', ...described.initial };
  return {
    ...from,
    serial: ++opened,
    dialog: described,
    submission: new Submission(),
    approval: { isControlled: false, isAsking: false },
    initial,
    values: initial,
  };
}

export const isSame = (one: unknown, other: unknown): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

export function editedNames({ values, initial }: OpenDialog): string[] {
  return Object.keys(values).filter((name) => !isSame(values[name], initial[name]));
}

/** For a page's shortcuts, which must rest while a dialog is open. */
export function useIsDialogOpen(): boolean {
  return useStore(openDialog) !== undefined;
}

/**
 * Gives a function that opens the dialog. To start again after a conflict, the latest `describe` is called with the
 * same arguments, so let those be ids and not the things themselves. It gives nothing if the act no longer applies.
 */
export function useDialog<Args extends unknown[]>(
  describe: (...args: Args) => Dialog | undefined,
): (...args: Args) => void {
  const owner = ownerOf(useSession());
  const latest = useRef<typeof describe>();
  useLayoutEffect(() => {
    latest.current = describe;
    return () => (latest.current = undefined);
  });
  return (...args) => {
    const described = openDialog.get() ? undefined : describe(...args);
    const describeAgain = (): Dialog | undefined => latest.current?.(...args);
    if (described) openDialog.set(begin(described, { owner, opener: document.activeElement, describeAgain }));
  };
}

interface DialogButtonProps extends ButtonProps {
  dialog: () => Dialog | undefined;
  'aria-label'?: string;
}

/** The button that opened a dialog may have gone, and another have come for the same act. */
export const buttonsShown = new Set<() => Dialog | undefined>();

export function DialogButton({ dialog: describe, ...button }: DialogButtonProps): ReactNode {
  const open = useDialog(describe);
  useLayoutEffect(() => {
    buttonsShown.add(describe);
    return () => void buttonsShown.delete(describe);
  });
  return <Button variant="default" aria-haspopup="dialog" {...button} onClick={() => open()} />;
}
