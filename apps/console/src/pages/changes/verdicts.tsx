import type { ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { awaitJob } from '../../api/jobs';
import { useNames } from '../../domain/who';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { useSession } from '../../session/session';
import { clip, Prose } from '../../ui';
import { FoldWarning } from '../../ui/folds';
import { REQUEST, type Request } from './request-query';
import { Steps } from './steps';

const APPROVE = graphql(
  `mutation ApproveChange($id: ID!, $reason: String!) { approveChange(id: $id, reason: $reason, wait: false) { status job { id } } }`,
);
const REJECT = graphql(
  `mutation RejectChange($id: ID!, $reason: String!) { rejectChange(id: $id, reason: $reason) { status } }`,
);

const PATIENCE_MS = 60_000;

export function VerdictButtons({ request }: { request: Request }): ReactNode {
  const { me, can } = useSession();
  const { by, name } = request.requested;
  const author = useNames()(by, name);
  if (request.status !== 'PENDING' || !can('operate')) return null;
  const isOwn = by === me.id;
  return (
    <>
      <DialogButton dialog={() => rejectDialog(request, isOwn)}>{isOwn ? 'Withdraw' : 'Reject'}</DialogButton>
      {!request.stale && !request.cannotApprove && (
        <DialogButton variant="filled" dialog={() => approveDialog(request, author)}>
          Approve
        </DialogButton>
      )}
    </>
  );
}

function approveDialog(request: Request, author: string): Dialog {
  const { id, command, people, approvalsNeeded, newKeys } = request;
  return dialog({
    id: `approve change ${id}`,
    title: `Approve change ${id}?`,
    description: (
      <p>
        {approvalsNeeded === 1
          ? `Yours is the last approval that it needs, so it is applied at once, in the name of ${author}.`
          : `It is applied in the name of ${author} as soon as ${people} people have agreed.`}
        {newKeys.length > 0 && ` ${author} holds the new key of ${clip(newKeys.join(', '), 300)}.`}
      </p>
    ),
    fields: () => (
      <FoldWarning>
        <Steps request={request} />
      </FoldWarning>
    ),
    quotesContent: true,
    useObstacle: () => useObstacle(id, 'approve'),
    confirm: 'Approve',
    danger: command === 'erase',
    size: 'xl',
    patienceMs: PATIENCE_MS,
    async submit({ reason }, send, onProgress) {
      const { job } = (await send(APPROVE, { id, reason })).approveChange;
      if (job) await awaitJob(job.id, ({ done, total }) => onProgress(total ? done / total : 0));
    },
  });
}

function rejectDialog({ id, summary }: Request, isOwn: boolean): Dialog {
  return dialog({
    id: `reject change ${id}`,
    title: isOwn ? `Withdraw change ${id}?` : `Reject change ${id}?`,
    description: `${clip(summary, 240)}. None of it is done, and it can be asked for again.`,
    quotesContent: true,
    useObstacle: () => useObstacle(id, 'reject'),
    confirm: isOwn ? 'Withdraw' : 'Reject',
    submit: ({ reason }, send) => send(REJECT, { id, reason }),
  });
}

function useObstacle(id: string, verdict: 'approve' | 'reject'): ReactNode {
  const request = useApi(REQUEST, { id }).data?.changeRequest;
  const nameOf = useNames();
  if (!request) return undefined;
  const { status, rejection, stale, cannotApprove } = request;
  const obstacle = {
    PENDING: verdict === 'approve' && (stale ?? cannotApprove),
    APPLIED: 'It has had its last approval, and was applied.',
    REJECTED: rejection && `${nameOf(rejection.by, rejection.name)} has rejected it.`,
    EXPIRED: 'It has expired.',
  }[status];
  return (
    obstacle && (
      <p>
        <Prose text={obstacle} />
      </p>
    )
  );
}
