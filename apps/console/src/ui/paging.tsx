import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useHistoryState } from './url-state';

export interface Paging {
  /** For the query's `after`. */
  after: string | undefined;
  cursors: string[];
  setCursors: (cursors: string[]) => void;
}

/**
 * The place in a list, which survives Back and a reload. `list` tells the lists of one page apart. It starts again
 * from the first page when `filters` change.
 */
export function usePaging(list: string, filters?: unknown): Paging {
  const owner = JSON.stringify(filters ?? null);
  const [place, keep] = useHistoryState<{ owner: string; cursors: string[] }>(`page of ${list}`);
  const cursors = place?.owner === owner ? place.cursors : [];
  return { after: cursors.at(-1), cursors, setCursors: (next) => keep({ owner, cursors: next }) };
}

interface PagerProps {
  paging: Paging;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export function Pager({
  paging: { after, cursors, setCursors },
  pageInfo: { hasNextPage, endCursor },
}: PagerProps): ReactNode {
  if (cursors.length === 0 && !hasNextPage) return null;
  return (
    <div className="pager">
      <span className="muted">Page {cursors.length + 1}</span>
      <Button
        variant="default"
        size="xs"
        disabled={cursors.length === 0}
        onClick={() => setCursors(cursors.slice(0, -1))}
      >
        Previous
      </Button>
      <Button
        variant="default"
        size="xs"
        disabled={!hasNextPage || endCursor === after}
        onClick={() => setCursors([...cursors, endCursor ?? ''])}
      >
        Next
      </Button>
    </div>
  );
}
