import type { ReactNode } from 'react';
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
  return (
    waiting > 0 && (
      <span className="waiting" title="Waiting for a review or a label">
        {count(waiting)}
      </span>
    )
  );
}
