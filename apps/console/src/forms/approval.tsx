// Under change control a dialog asks for approval of the very mutation that it would have sent.
import {
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type OperationDefinitionNode,
} from '@0no-co/graphql.web';
import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { useChangeControl } from '../session/change-control';
import { graphql, type ResultOf } from '../api/graphql';
import { ApiError } from '../api/request';
import { useStore } from '../store';
import type { Dialog, OpenDialog } from './dialog';
import type { Values } from './form';
import type { Send } from './submission';

const REQUEST = graphql(`
  mutation RequestChange($command: String!, $arguments: JSON!, $reason: String!) {
    requestChange(command: $command, arguments: $arguments, reason: $reason) { id keys { principal key } }
  }
`);

export type FiledRequest = ResultOf<typeof REQUEST>['requestChange'];

class Drafted extends Error {
  constructor(readonly order: { command: string; arguments: Values }) {
    super('The dialog has reached its mutation.');
  }
}

/** The mutation itself is never sent, so that nothing is done even if change control has just been switched off. */
export async function requestApproval(
  dialog: Dialog,
  values: Values & { reason: string },
  send: Send,
): Promise<FiledRequest> {
  const draft: Send = (mutation, variables) =>
    Promise.reject(new Drafted(orderIn(mutation, variables as Values)));
  try {
    await dialog.submit(values, draft, () => undefined);
  } catch (error) {
    if (!(error instanceof Drafted)) throw error;
    return (await send(REQUEST, { ...error.order, reason: values.reason })).requestChange;
  }
  throw new Error('There is nothing to ask for.');
}

function orderIn(mutation: object, variables: Values): Drafted['order'] {
  const operation = (mutation as DocumentNode).definitions[0] as OperationDefinitionNode;
  const field = operation.selectionSet.selections[0] as FieldNode;
  const given = (field.arguments ?? []).map(({ name, value }) => [
    name.value,
    valueFromASTUntyped(value, variables),
  ]);
  return { command: field.name.value, arguments: Object.fromEntries(given) as Values };
}

/** Whether the dialog's button asks for approval. It stays as it is while a try is under way or in doubt. */
export function useIsAsking(open: OpenDialog, values: Values): boolean {
  const isEnabled = useChangeControl().data?.changeControl.enabled === true;
  const { isPending, isInDoubt, error } = useStore(open.submission.state);
  const { approval, dialog } = open;
  if (isPending || isInDoubt) return approval.isAsking;
  const { needsApproval } = dialog;
  const isForeseen = typeof needsApproval === 'function' ? needsApproval(values) : needsApproval === true;
  // None of these is ever taken back: a button that asked must not begin to act.
  if (isRefusedAlone(error) && !approval.refusal) approval.refusal = isForeseen ? 'foreseen' : 'unforeseen';
  approval.isControlled ||= isEnabled || approval.refusal !== undefined;
  return (approval.isAsking = approval.isControlled && (isForeseen || approval.refusal === 'unforeseen'));
}

export function isRefusedAlone(error: Error | undefined): boolean {
  return error instanceof ApiError && error.needsApproval;
}

export function ApprovalNotice({ open: { dialog, approval } }: { open: OpenDialog }): ReactNode {
  const people = useChangeControl().data?.changeControl.people ?? 2;
  if (approval.isAsking) {
    const others = people === 2 ? 'a colleague approves' : `${people - 1} colleagues approve`;
    return (
      <Alert
        color={approval.refusal ? 'yellow' : 'blue'}
        role={approval.refusal ? 'alert' : 'note'}
        title={approval.refusal ? 'This was not done, because it needs approval' : 'This needs approval'}
      >
        Change control is on. You can ask for it here, and nothing changes until {others} it under Changes.
      </Alert>
    );
  }
  return (
    approval.isControlled &&
    dialog.needsApproval === 'unless own stop' && (
      <Alert color="blue" role="note" title="This may need approval">
        Change control is on, so you can lift alone only a stop that you ordered. For any other, you will be
        offered to ask a colleague.
      </Alert>
    )
  );
}
