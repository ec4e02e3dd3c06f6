import type { ReactNode } from 'react';
import type { ReplayFindings } from '../../api/replay';
import { Badge, clip, count, DataTable, plural, Status, words } from '../../ui';

interface FlipListProps {
  findings: ReplayFindings;
  /** For a new policy that flips what an earlier one decided: the same replay under today's policy. */
  today?: ReplayFindings;
}

type Flip = ReplayFindings['differences']['nodes'][number];

export function FlipList({ findings, today }: FlipListProps): ReactNode {
  const { decisions, diverged: total, erased, earlierPolicy, flips, differences } = findings;
  const flipsToday = new Set(today?.differences.nodes.map(keyOf));
  const isOld = (flip: Flip): boolean => flipsToday.has(keyOf(flip));
  const old = differences.nodes.filter(isOld);
  const isAllListed = !differences.pageInfo.hasNextPage && !today?.differences.pageInfo.hasNextPage;
  if (decisions === 0) return <p>There are no decisions in this period to try it on.</p>;
  return (
    <>
      <p>
        <strong>
          {total === 0 ? 'None' : count(total)} of {plural(decisions, 'decision')} would flip.
        </strong>{' '}
        <span className="muted">
          {today &&
            (isAllListed
              ? old.length > 0 &&
                `Your edit accounts for ${count(total - old.length)}; today's policy would flip the rest too. `
              : `${count(earlierPolicy)} were decided under an earlier policy, and today's would flip ${count(today.diverged)}. `)}
          {erased > 0 && `${count(erased)} rest on erased content, and cannot be decided again. `}
          {total > differences.nodes.length && `The first ${differences.nodes.length} are listed.`}
        </span>
      </p>
      {flips.map(({ from, to, drill, count: many, labelledBad: bad, labelledGood: good }) => (
        <p key={`${from} ${to} ${drill}`} className="row">
          {plural(many, drill ? 'drill' : 'decision')}
          <Status value={from} />
          {from === to ? (
            'for another reason'
          ) : (
            <>
              → <Status value={to} />
            </>
          )}
          {bad > 0 && (
            <span data-tone={to === 'APPROVED' ? 'bad' : 'neutral'} className="flips-note">
              {count(bad)} labelled bad
            </span>
          )}
          {good > 0 && (
            <span data-tone={to === 'DENIED' ? 'bad' : 'neutral'} className="flips-note">
              {count(good)} labelled good
            </span>
          )}
        </p>
      ))}
      {total > 0 && (
        <DataTable
          label="Decisions that would flip"
          rows={[...differences.nodes.filter((flip) => !isOld(flip)), ...old]}
          rowKey={({ proposal }) => proposal.id}
          columns={[
            {
              header: 'Decision',
              cell: ({ proposal: { id, agent, tool, tree, reference, drill } }) => (
                <>
                  {/* A new tab spares the unsaved change; as its opener, this one signs it in. */}
                  <a href={`/decisions/${id}`} target="_blank" rel="opener" className="prose">
                    {clip(reference ?? id, 40)}
                  </a>{' '}
                  {drill && <Badge>Drill</Badge>}
                  <div className="muted small prose">
                    {agent} {tool ? 'called' : 'patched'} {clip(tool ?? tree ?? '', 40)}
                  </div>
                </>
              ),
            },
            { header: 'Was', cell: ({ proposal }) => <Verdict {...proposal} /> },
            {
              header: 'Would be',
              width: '45%',
              cell: (flip) => (
                <>
                  <Verdict {...flip} why={flip.explanation} />
                  {isOld(flip) && <Badge>Also without your edit</Badge>}
                </>
              ),
            },
          ]}
        />
      )}
    </>
  );
}

function Verdict({
  status,
  code,
  why,
}: {
  status: string;
  code: string | null;
  why?: string | null;
}): ReactNode {
  return (
    <>
      <Status value={status} /> {code && <span className="muted small">{words(code)}</span>}
      {why && <div className="muted small prose">{clip(why, 160)}</div>}
    </>
  );
}

function keyOf({ proposal, status, code }: Flip): string {
  return `${proposal.id} ${status} ${code}`;
}
