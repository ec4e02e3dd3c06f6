import { Button, Checkbox, SegmentedControl } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { useDialog } from '../../forms/dialog';
import { useSession } from '../../session/session';
import { Card, count, DataTable, Empty, Loaded, Pager, usePaging, useUrlState, type Column } from '../../ui';
import { ROWS, type Review, type Row } from './queries';
import { AccessCell, GivenCell, HolderCell, UseCell, VerdictCell } from './row-cells';
import { rowName, verdictDialog } from './verdict-dialog';

interface View {
  label: string;
  where: Schema<'AccessRowFilter'>;
  whenEmpty: string;
}

const ALL: View = { label: 'All', where: {}, whenEmpty: 'No more rows' };
const VIEWS: Record<string, View> = {
  all: ALL,
  mine: {
    label: 'For me',
    where: { statuses: ['UNDECIDED'], mine: true },
    whenEmpty: 'No row waits for you',
  },
  undecided: {
    label: 'No verdict',
    where: { statuses: ['UNDECIDED'] },
    whenEmpty: 'No row is without a verdict',
  },
  flagged: { label: 'Flagged', where: { flagged: true }, whenEmpty: 'No row is flagged' },
  rejected: { label: 'Rejected', where: { statuses: ['TO_END', 'ENDED'] }, whenEmpty: 'No row was rejected' },
};

const isDecidable = ({ mayDecide, status }: Row): boolean =>
  mayDecide && status !== 'GONE' && status !== 'ENDED';

export function Rows({ review }: { review: Review }): ReactNode {
  const { can, me } = useSession();
  const isOpen = review.status === 'OPEN';
  const isReviewing = isOpen && (can('review') || can('operate'));
  const views = Object.entries(VIEWS).filter(([name]) => name !== 'mine' || isReviewing);
  const [chosen, choose] = useUrlState('rows');
  const [view, { where, whenEmpty }] = views.find(([name]) => name === chosen.rows) ?? ['all', ALL];
  const paging = usePaging('access rows', view);
  // The status is part of the key, so that the rows are read once more when the review ends.
  const variables = { review: review.id, where, after: paging.after, status: review.status };
  const query = useApi(ROWS, variables, { live: isOpen });
  const page = query.data?.accessRows;

  const [ticked, setTicked] = useState<string[]>([]);
  const decidable = page?.nodes.filter(isDecidable) ?? [];
  const selected = decidable.map(({ id }) => id).filter((id) => ticked.includes(id));
  const undecided = decidable.filter(({ status }) => status === 'UNDECIDED').map(({ id }) => id);
  const decide = useDialog((verdict: Schema<'AccessVerdict'>, ids: string[]) => {
    const rows = decidable.filter(({ id }) => ids.includes(id));
    if (!page || rows.length === 0) return undefined;
    const onDone = (): void => setTicked((all) => all.filter((id) => !ids.includes(id)));
    return verdictDialog({ review: review.id, version: page.version, verdict, rows, me: me.id, onDone });
  });

  const tick: Column<Row> = {
    header: 'Select',
    width: '1%',
    cell: (row) =>
      isDecidable(row) && (
        <Checkbox
          aria-label={`Select ${rowName(row)}`}
          checked={ticked.includes(row.id)}
          onChange={({ target }) =>
            setTicked(target.checked ? [...ticked, row.id] : ticked.filter((id) => id !== row.id))
          }
        />
      ),
  };
  const columns: Column<Row>[] = [
    ...(isReviewing ? [tick] : []),
    { header: 'Holder', width: '17%', cell: (row) => <HolderCell row={row} /> },
    { header: 'Access', cell: (row) => <AccessCell row={row} unusedDays={review.unusedDays} /> },
    { header: 'Why, and who gave it', width: '20%', cell: (row) => <GivenCell row={row} /> },
    { header: 'Last use', width: '16%', cell: (row) => <UseCell row={row} /> },
    {
      header: 'Verdict',
      width: '17%',
      cell: (row) => (
        <VerdictCell row={row} isOpen={isOpen} isReviewing={isReviewing}>
          {isDecidable(row) && (
            <div className="row tight access-row-buttons">
              {row.status !== 'KEPT' && (
                <Button
                  variant="default"
                  size="compact-sm"
                  aria-haspopup="dialog"
                  aria-label={`Keep ${rowName(row)}`}
                  onClick={() => decide('KEEP', [row.id])}
                >
                  Keep
                </Button>
              )}
              {row.status !== 'TO_END' && (
                <Button
                  variant="default"
                  size="compact-sm"
                  aria-haspopup="dialog"
                  aria-label={`End ${rowName(row)}`}
                  onClick={() => decide('END', [row.id])}
                >
                  End
                </Button>
              )}
            </div>
          )}
        </VerdictCell>
      ),
    },
  ];

  return (
    <>
      <div className="row access-row-tools">
        <SegmentedControl
          size="xs"
          aria-label="Rows"
          data={views.map(([value, { label }]) => ({ value, label }))}
          value={view}
          onChange={(value) => choose({ rows: value === 'all' ? null : value })}
        />
        {isReviewing && (
          <div className="row">
            <span className="muted" role="status">
              {selected.length > 0 && `${count(selected.length)} selected`}
            </span>
            <Button
              variant="subtle"
              size="xs"
              disabled={selected.length + undecided.length === 0}
              onClick={() => setTicked(selected.length > 0 ? [] : undecided)}
            >
              {selected.length > 0 ? 'Clear selection' : 'Select the undecided'}
            </Button>
            <Button
              variant="default"
              size="xs"
              aria-haspopup="dialog"
              disabled={selected.length === 0}
              onClick={() => decide('KEEP', selected)}
            >
              Keep selected
            </Button>
            <Button
              variant="default"
              size="xs"
              aria-haspopup="dialog"
              disabled={selected.length === 0}
              onClick={() => decide('END', selected)}
            >
              End selected
            </Button>
          </div>
        )}
      </div>
      <Card flush>
        <Loaded query={query}>
          {({ accessRows: { nodes, pageInfo } }) => (
            <div className="access-rows">
              <DataTable
                label="Grants and roles"
                rows={nodes}
                rowKey={({ id }) => id}
                columns={columns}
                empty={<Empty title={whenEmpty} />}
              />
              <Pager paging={paging} pageInfo={pageInfo} />
            </div>
          )}
        </Loaded>
      </Card>
    </>
  );
}
