import { TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { mutate, useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import {
  Card,
  DataTable,
  Empty,
  Facts,
  Loaded,
  Pager,
  ReasonDialog,
  Status,
  Time,
  usePaging,
  useUrlState,
  type Column,
} from '../../ui';
import { FlipPreview } from './flips';
import { accessInWords, GRANT, GrantScope, type Grant } from './grant-terms';
import { useMoment } from './moment';

const GRANTS = graphql(
  `
  query GrantsInForce($to: ID, $at: At, $after: String) {
    grants(to: $to, at: $at, after: $after) { nodes { ...GrantInFull } pageInfo { hasNextPage endCursor } }
  }
`,
  [GRANT],
);

const END_GRANT = graphql(`
  mutation EndGrant($id: ID!, $reason: String!) { endGrant(id: $id, reason: $reason) { id } }
`);

const COLUMNS: Column<Grant>[] = [
  { header: 'Grant', secondary: true, cell: ({ id }) => <span className="muted">{id}</span> },
  { header: 'To', cell: ({ to }) => to },
  {
    header: 'Access',
    cell: (grant) => (
      <>
        <Status value={grant.effect} /> {accessInWords(grant.access)} <span className="muted">on</span>{' '}
        <GrantScope grant={grant} />
      </>
    ),
  },
  {
    header: 'Given',
    secondary: true,
    cell: ({ grantedBy, grantedAt }) => (
      <>
        by <Who id={grantedBy} />
        <div className="muted small">
          <Time value={grantedAt} />
        </div>
      </>
    ),
  },
  {
    header: 'Used in',
    secondary: true,
    cell: ({ id }) => <Link to={`/decisions?grant=${id}`}>Decisions</Link>,
  },
];

export function GrantsTab(): ReactNode {
  const at = useMoment();
  const mayEnd = useSession().can('operate') && !at;
  const [typed, change] = useUrlState('to');
  const [to] = useDebouncedValue(typed.to?.trim() || undefined, 300);
  const paging = usePaging('grants', [to, at]);
  const query = useApi(GRANTS, { to, at, after: paging.after }, { live: !at });
  const [ending, setEnding] = useState<Grant>();
  const endColumn: Column<Grant> = {
    header: 'Action',
    right: true,
    cell: (grant) => (
      <button
        type="button"
        className="link-button"
        aria-label={`End grant ${grant.id}`}
        onClick={() => setEnding(grant)}
      >
        End
      </button>
    ),
  };
  return (
    <Card
      title={at ? 'Grants that were in force' : 'Grants in force'}
      description="Nothing is allowed by default, and a denial wins."
      actions={
        <TextInput
          aria-label="Given to"
          placeholder="Given to: id or group:NAME"
          w={230}
          value={typed.to ?? ''}
          onChange={({ target }) => change({ to: target.value })}
        />
      }
      flush
    >
      <Loaded query={query}>
        {({ grants: { nodes, pageInfo } }) => (
          <>
            <DataTable
              label="Grants"
              rows={nodes}
              rowKey={({ id }) => id}
              columns={mayEnd ? [...COLUMNS, endColumn] : COLUMNS}
              empty={
                to ? (
                  <Empty title="No grant is given to exactly that name">
                    A principal also holds the grants of its groups.
                  </Empty>
                ) : (
                  <Empty title="No grants">Until an operator gives one, every proposal is denied.</Empty>
                )
              }
            />
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
      {ending && <EndGrant grant={ending} onClose={() => setEnding(undefined)} />}
    </Card>
  );
}

function EndGrant({ grant, onClose }: { grant: Grant; onClose: () => void }): ReactNode {
  const { id, to, effect, access } = grant;
  return (
    <ReasonDialog
      title={`End grant ${id}`}
      description={effect === 'DENY' && 'This is a denial, so ending it may allow more.'}
      confirm="End grant"
      size="xl"
      danger
      onConfirm={(reason) => mutate(END_GRANT, { id, reason })}
      onClose={onClose}
    >
      <Facts
        items={{
          To: to,
          [effect === 'DENY' ? 'Denies' : 'Allows']: accessInWords(access),
          On: <GrantScope grant={grant} />,
        }}
      />
      <FlipPreview whatIf={{ endGrants: [id] }} />
    </ReasonDialog>
  );
}
