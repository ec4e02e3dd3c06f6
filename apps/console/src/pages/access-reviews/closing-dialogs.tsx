import { useQuery } from '@tanstack/react-query';
import { useId, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { request } from '../../api/request';
import { dialog, type Dialog } from '../../forms/dialog';
import { CheckboxField } from '../../forms/fields';
import { Failure, Loading, plural, Prose } from '../../ui';
import type { Review } from './queries';

const PREVIEW = graphql(`
  mutation PreviewAccessClosing($id: ID!) {
    closeAccessReview(id: $id, reason: "Dry run", leaveUndecided: true, dryRun: true) { notes plan needsApproval }
  }
`);

const CLOSE = graphql(`
  mutation CloseAccessReview($id: ID!, $reason: String!, $leaveUndecided: Boolean, $expectedPlan: String) {
    closeAccessReview(id: $id, reason: $reason, leaveUndecided: $leaveUndecided, expectedPlan: $expectedPlan) { plan }
  }
`);

const CANCEL = graphql(`
  mutation CancelAccessReview($id: ID!, $reason: String!) { cancelAccessReview(id: $id, reason: $reason) { id } }
`);

type Closing = ResultOf<typeof PREVIEW>['closeAccessReview'];

export function closeDialog({ id, counts: { undecided } }: Review): Dialog {
  let shown: Closing | undefined;
  return dialog({
    id: `close access review ${id}`,
    title: 'Close this access review?',
    description: 'What was rejected ends at once, and no more verdicts can be given.',
    quotesContent: true,
    confirm: 'Close review',
    danger: true,
    size: 'lg',
    needsApproval: () => shown?.needsApproval === true,
    initial: { leaveUndecided: false },
    fields: (form) => (
      <>
        <Preview
          id={id}
          onShown={(closing) => {
            shown = closing;
            // Draws the dialog again, whose button may now ask for approval.
            form.setValues({});
          }}
        />
        {undecided > 0 && (
          <CheckboxField form={form} name="leaveUndecided" label="Close with rows that are not reviewed" />
        )}
      </>
    ),
    validate: ({ leaveUndecided }) => ({
      leaveUndecided:
        undecided > 0 &&
        !leaveUndecided &&
        `Tick this, or go back and have ${plural(undecided, 'more row')} decided.`,
      reason: !shown && 'This cannot be sent until the dialog shows what closing does.',
    }),
    submit: ({ reason, leaveUndecided }, send) =>
      send(CLOSE, { id, reason, leaveUndecided, expectedPlan: shown?.plan }),
  });
}

/** Asked once for each opening of the dialog, so that what is confirmed is what was read. */
function Preview({ id, onShown }: { id: string; onShown: (closing: Closing) => void }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ['closing an access review', id, useId()],
    async queryFn({ signal }) {
      const { closeAccessReview } = await request(PREVIEW, { id }, { signal });
      onShown(closeAccessReview);
      return closeAccessReview;
    },
    staleTime: Infinity,
    gcTime: 0,
  });
  if (error) return <Failure title="It cannot be closed yet" error={error} onRetry={() => void refetch()} />;
  if (!data) return <Loading rows={2} />;
  return (
    <ul className="access-notes" aria-label="What closing does">
      {data.notes.map((note, index) => (
        <li key={index}>
          <Prose text={note} />
        </li>
      ))}
    </ul>
  );
}

export function cancelDialog({ id }: Review): Dialog {
  return dialog({
    id: `cancel access review ${id}`,
    title: 'Give up this access review?',
    description: 'Nothing ends, not even what was rejected. Reports show the review as cancelled.',
    confirm: 'Give it up',
    danger: true,
    submit: ({ reason }, send) => send(CANCEL, { id, reason }),
  });
}
