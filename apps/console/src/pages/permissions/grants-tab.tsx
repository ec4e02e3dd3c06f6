import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { useNames, Who } from '../../domain/who';
import { useDialog } from '../../forms/dialog';
import { useSession } from '../../session/session';
import {
  Card,
  DataTable,
  Empty,
  Loaded,
  Pager,
  Status,
  TextFilter,
  Time,
  usePaging,
  useUrlState,
  type Column,
} from '../../ui';
import { endGrantDialog } from './end-grant';
import { accessInWords, GRANT, GrantScope, Holder, pageOf, type Grant } from './grant-terms';
import { useMoment } from './moment';

const GRANTS = graphql(
  `
  query GrantsInForce($to: ID, $at: At, $after: String) {
    grants(to: $to, at: $at, after: $after) { nodes { ...GrantInFull } pageInfo { hasNextPage endCursor } }
  }
`,
  [GRANT],
);

const COLUMNS: Column<Grant>[] = [
  {
    header: 'Grant',
    cell: (grant) => (
      <Link to={pageOf(grant)} aria-label={`Grant ${grant.id}`}>
        {grant.id}
      </Link>
    ),
  },
  { header: 'To', cell: ({ to }) => <Holder to={to} /> },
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
    cell: ({ grantedBy, grantedByName, grantedAt }) => (
      <>
        by <Who id={grantedBy} name={grantedByName} />
        <div className="muted small">
          <Time value={grantedAt} />
        </div>
      </>
    ),
  },
];

export function GrantsTab(): ReactNode {
  const at = useMoment();
  const mayEnd = useSession().can('operate') && !at;
  const [typed, change] = useUrlState('to');
  const to = typed.to?.trim() || undefined;
  const paging = usePaging('grants', [to, at]);
  const query = useApi(GRANTS, { to, at, after: paging.after }, { live: !at });
  const nameOf = useNames();
  const openEnding = useDialog((id: string) => {
    const grant = query.data?.grants.nodes.find((each) => each.id === id);
    return grant && endGrantDialog(grant, nameOf(grant.to));
  });
  const endColumn: Column<Grant> = {
    header: 'Action',
    right: true,
    cell: (grant) => (
      <button
        type="button"
        className="link-button"
        aria-label={`End grant ${grant.id}`}
        onClick={() => openEnding(grant.id)}
      >
        End
      </button>
    ),
  };
  return (
    <Card
      title={at ? 'Grants that were in force' : 'Grants in force'}
      description="Nothing is allowed by default, and a grant that denies always wins."
      actions={
        <TextFilter
          aria-label="Given to"
          placeholder="Given to: a name or group:NAME"
          w={230}
          value={typed.to}
          onChange={(next) => change({ to: next })}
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
              href={pageOf}
              columns={mayEnd ? [...COLUMNS, endColumn] : COLUMNS}
              empty={
                to ? (
                  <Empty title="No grant is given to exactly that name">
                    An agent or a person also holds the grants of their groups.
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
    </Card>
  );
}
