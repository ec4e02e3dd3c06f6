import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAllPages } from '../../api/hooks';
import { usePrincipals, type PrincipalRow } from '../../api/principals';
import { RegisterButton } from '../../domain/register';
import { Standing } from '../../domain/standing';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import {
  Card,
  clip,
  DataTable,
  Empty,
  Loaded,
  Page,
  Pager,
  Status,
  TextFilter,
  usePaging,
  useUrlState,
  words,
  type Column,
} from '../../ui';
import { useKeyColumns } from './key-columns';
import { KeyBadges, Owner } from './key-facts';
import { MATURITIES, MaturityInBrief } from './maturity';

const PAGE = 50;
const KINDS = [
  { value: 'agents', label: 'Agents' },
  { value: 'monitors', label: 'Monitors' },
  { value: 'staff', label: 'Staff and observers' },
  { value: 'keys', label: 'Keys' },
];

function kindOf({ roles }: PrincipalRow): string {
  return roles.includes('AGENT') ? 'agents' : roles.includes('MONITOR') ? 'monitors' : 'staff';
}

export function AgentList(): ReactNode {
  const { can } = useSession();
  const [{ kind = 'agents', search: sought = '' }, setUrl] = useUrlState('kind', 'search');
  const paging = usePaging('principals', [kind, sought]);
  const query = usePrincipals();
  const maturities = useAllPages(MATURITIES, {}).data ?? [];
  const columns: Record<string, Column<PrincipalRow>[]> = {
    agents: [
      {
        header: 'Mode',
        secondary: true,
        cell: ({ mode }) => (mode === 'SHADOW' ? <Status value={mode} /> : 'Enforced'),
      },
      { header: 'Runtime', secondary: true, cell: ({ runtime }) => clip(runtime ?? '', 40) },
      { header: 'Groups', secondary: true, cell: ({ groups }) => groups.join(', ') },
      {
        header: 'Maturity',
        cell: ({ id }) =>
          maturities
            .filter(({ agent }) => agent === id)
            .map((each) => <MaturityInBrief key={each.tier} maturity={each} />),
      },
    ],
    monitors: [
      { header: 'Source', cell: ({ source }) => clip(source ?? '', 40) },
      { header: 'Model family', secondary: true, cell: ({ family }) => clip(family ?? '', 40) },
    ],
    staff: [{ header: 'Roles', cell: ({ roles }) => roles.map(words).join(', ') }],
    keys: useKeyColumns(kind === 'keys' && can('investigate')),
  };
  return (
    <Page
      title="Agents"
      description="Everyone who holds a key or signs in, and whether they are free to act."
      actions={can('administer') && <RegisterButton>Register</RegisterButton>}
    >
      <div className="row">
        <SegmentedControl
          size="xs"
          aria-label="Kind"
          data={KINDS.filter(({ value }) => value !== 'keys' || can('investigate'))}
          value={kind}
          onChange={(value) => setUrl({ kind: value })}
        />
        <TextFilter
          aria-label="Find by id or name"
          placeholder="Find by id or name"
          value={sought}
          onChange={(search) => setUrl({ search })}
        />
      </div>
      <Card flush>
        <Loaded query={query} rows={8}>
          {(all) => {
            const found = all.filter(
              (each) =>
                (kind === 'keys' ? each.keyStatus !== null : kindOf(each) === kind) &&
                `${each.id} ${each.name ?? ''}`.toLowerCase().includes(sought.trim().toLowerCase()),
            );
            const start = Number(paging.after ?? 0);
            return (
              <>
                <DataTable
                  label={KINDS.find(({ value }) => value === kind)?.label ?? 'Agents'}
                  rows={found.slice(start, start + PAGE)}
                  rowKey={({ id }) => id}
                  href={({ id }) => `/agents/${encodeURIComponent(id)}`}
                  columns={[
                    { header: 'Name', cell: ({ id, name }) => <Who id={id} name={name} /> },
                    {
                      header: 'Status',
                      cell: (row) => (
                        <>
                          <Standing of={row} /> <KeyBadges of={row} />
                        </>
                      ),
                    },
                    { header: 'Owner', secondary: true, cell: (row) => row.owner && <Owner of={row} /> },
                    ...(columns[kind] ?? []),
                  ]}
                  empty={
                    <Empty title={sought ? 'Nobody matches' : 'None is registered yet'}>
                      An admin registers each one, and gives it its key.
                    </Empty>
                  }
                />
                <Pager
                  paging={paging}
                  pageInfo={{ hasNextPage: found.length > start + PAGE, endCursor: String(start + PAGE) }}
                />
              </>
            );
          }}
        </Loaded>
      </Card>
      {kind === 'agents' && (
        <p className="muted small">
          In shadow mode, an agent's calls are decided only for the record, and a denial does not stop them. A
          mature agent has earned the right to act without review in that risk tier, and a degraded one has
          lost it.
        </p>
      )}
    </Page>
  );
}
