import type { ReactNode } from 'react';
import { useChangeControl } from '../session/change-control';
import { graphql } from '../api/graphql';
import { useApi } from '../api/hooks';
import { count } from '../ui';

export const WAITING = graphql(`
  query Waiting {
    reviewQueue(first: 1) { totalCount }
    labelQueue(first: 1) { totalCount }
  }
`);

export function WaitingCount(): ReactNode {
  const { data } = useApi(WAITING, {});
  const waiting = data ? data.reviewQueue.totalCount + data.labelQueue.totalCount : 0;
  return <Count waiting={waiting} title="Waiting for a review or a label" />;
}

export function WaitingChanges(): ReactNode {
  return <Count waiting={useChangeControl().data?.changeControl.pending ?? 0} title="Waiting for approval" />;
}

function Count({ waiting, title }: { waiting: number; title: string }): ReactNode {
  return (
    waiting > 0 && (
      <span className="waiting" title={title}>
        {count(waiting)}
      </span>
    )
  );
}
