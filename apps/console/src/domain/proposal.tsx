import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf, type Schema } from '../api/graphql';
import { Badge, clip, DataTable, plural, Status, Time, type Column } from '../ui';
import { textIn } from './event-fields';
import { Who } from './who';

export const PROPOSAL_ROW = graphql(`
  fragment ProposalRow on Proposal { id time agent status code tool args tree patch hidden reference shadow wouldWait drill imported }
`);

export type ProposalRow = ResultOf<typeof PROPOSAL_ROW>;

export const DENIALS: Record<Schema<'DenialCode'>, string> = {
  FORBIDDEN: 'Not permitted',
  SCHEMA: 'Breaks a schema',
  INVARIANT: 'Breaks an invariant',
  MONITORS: 'Stopped by monitors',
  REVIEW: 'Rejected in review',
  DEADLINE: 'Out of time',
  CONFLICT: 'Conflict',
  MALFORMED: 'Malformed',
  HALTED: 'Workspace halted',
  SUSPENDED: 'Agent suspended',
  REVOKED: 'Agent revoked',
  WITHDRAWN: 'Withdrawn',
  ERROR: 'A rule failed',
};

export function actionTitle({ tool, tree }: Pick<ProposalRow, 'tool' | 'tree'>): string {
  if (tool !== null) return `Call ${clip(tool, 60)}`;
  return tree === null ? 'A proposal' : `Change ${clip(tree, 60)}`;
}

/** The start of a patch or of a call's arguments, at a cost that does not grow with them. */
export function actionDetail({
  patch,
  args,
  hidden,
}: Pick<ProposalRow, 'patch' | 'args' | 'hidden'>): string {
  if (hidden) return 'Hidden from you';
  if (Array.isArray(patch)) {
    const first = `${textIn(patch[0], 'op') ?? ''} ${textIn(patch[0], 'path') ?? ''}`;
    return clip(first, 90) + (patch.length > 1 ? ` and ${plural(patch.length - 1, 'more operation')}` : '');
  }
  if (typeof args !== 'object' || args === null) return '';
  const briefly = (value: unknown): string =>
    typeof value === 'string'
      ? value.slice(0, 100)
      : typeof value === 'object' && value
        ? '…'
        : JSON.stringify(value);
  return clip(
    Object.keys(args)
      .slice(0, 5)
      .map((name) => `${name.slice(0, 40)}: ${briefly((args as Record<string, unknown>)[name])}`)
      .join(', '),
    90,
  );
}

/** A shadow call never waits, so its approval says less if monitors or a reviewer would have had a say. */
export function Decision({ proposal }: { proposal: Pick<ProposalRow, 'status' | 'wouldWait'> }): ReactNode {
  return proposal.wouldWait ? (
    <Badge tone="warn">Would have waited</Badge>
  ) : (
    <Status value={proposal.status} />
  );
}

export function Marks({
  proposal,
}: {
  proposal: Pick<ProposalRow, 'shadow' | 'drill' | 'imported'>;
}): ReactNode {
  return (
    <>
      {proposal.shadow && <Badge tone="info">{proposal.imported ? 'Imported' : 'Shadow'}</Badge>}
      {proposal.drill && <Badge tone="info">Drill</Badge>}
    </>
  );
}

const COLUMNS: Column<ProposalRow>[] = [
  {
    header: 'Proposal',
    cell: (row) => (
      <>
        <Link to={`/decisions/${row.id}`} className="prose">
          {actionTitle(row)}
        </Link>
        <div className="muted small one-line">{actionDetail(row)}</div>
      </>
    ),
    width: '44%',
  },
  { header: 'Agent', cell: ({ agent }) => <Who id={agent} /> },
  {
    header: 'Decision',
    cell: (row) => (
      <>
        <span className="row tight">
          <Decision proposal={row} />
          <Marks proposal={row} />
        </span>
        {row.code && <div className="muted small">{DENIALS[row.code]}</div>}
      </>
    ),
  },
  { header: 'Reference', secondary: true, cell: ({ reference }) => reference && clip(reference, 24) },
  { header: 'Time', secondary: true, cell: ({ time }) => <Time value={time} /> },
];

export function ProposalTable({
  rows,
  empty,
  without = [],
}: {
  rows: ProposalRow[];
  empty: ReactNode;
  without?: string[];
}): ReactNode {
  return (
    <DataTable
      label="Proposals"
      rows={rows}
      columns={COLUMNS.filter(({ header }) => !without.includes(header))}
      rowKey={({ id }) => id}
      href={({ id }) => `/decisions/${id}`}
      empty={empty}
    />
  );
}
