import type { ReactNode } from 'react';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { TRANSITION, TransitionLine } from '../../domain/transitions';
import { Who } from '../../domain/who';
import { Badge, Card, Loaded, Pager, Prose, Time, usePaging, words } from '../../ui';

const TRANSITIONS = graphql(
  `
    query StandingHistory($subject: ID!, $after: String) {
      transitions(where: { subject: $subject }, first: 20, after: $after) { nodes { ...TransitionInWords } pageInfo { hasNextPage endCursor } }
    }
  `,
  [TRANSITION],
);
const FINDINGS = graphql(`
  query FindingsOn($subject: ID!, $after: String) {
    findings(where: { subject: $subject }, first: 10, after: $after) {
      nodes { position time kind severity description reportedBy }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function StandingHistory({ subject }: { subject: string }): ReactNode {
  const paging = usePaging('standing', subject);
  return (
    <Card title="Status history">
      <Loaded query={useApi(TRANSITIONS, { subject, after: paging.after })} rows={2}>
        {({ transitions: { nodes, pageInfo } }) =>
          nodes.length === 0 ? (
            <p className="muted">Never suspended or revoked.</p>
          ) : (
            <>
              <ul className="lines">
                {nodes.map((each) => (
                  <li key={each.position}>
                    <TransitionLine transition={each} />
                  </li>
                ))}
              </ul>
              <Pager paging={paging} pageInfo={pageInfo} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

export function Findings({ subject }: { subject: string }): ReactNode {
  const paging = usePaging('findings', subject);
  const query = useApi(FINDINGS, { subject, after: paging.after });
  if (query.isPending || query.data?.findings.nodes.length === 0) return null;
  return (
    <Card title="Findings">
      <Loaded query={query}>
        {({ findings: { nodes, pageInfo } }) => (
          <>
            <ul className="lines">
              {nodes.map(({ position, time, kind, severity, description, reportedBy }) => (
                <li key={position}>
                  <span className="row">
                    <Badge tone={severity === 'CRITICAL' || severity === 'HIGH' ? 'bad' : 'warn'}>
                      {words(severity)}
                    </Badge>
                    <strong className="prose">{words(kind)}</strong>
                  </span>
                  {description && <Prose text={description} limit={240} />}
                  <div className="muted small">
                    From <Who id={reportedBy} /> on <Time value={time} />
                  </div>
                </li>
              ))}
            </ul>
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
