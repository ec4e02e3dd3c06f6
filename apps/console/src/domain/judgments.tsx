import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql';
import { Badge, Prose, Status } from '../ui';
import { Who } from './who';

export const JUDGMENT = graphql(`
  fragment JudgmentInWords on Judgment { position monitor verdict score rationale builtIn signed }
`);

interface JudgmentsProps {
  judgments: ResultOf<typeof JUDGMENT>[];
  /** Monitors that were asked, and have said nothing. */
  silent?: string[];
}

export function Judgments({ judgments, silent = [] }: JudgmentsProps): ReactNode {
  return (
    <ul className="lines">
      {judgments.map(({ position, monitor, verdict, score, rationale, builtIn, signed }) => (
        <li key={position}>
          <span className="row">
            {verdict === 'ERROR' ? <Badge tone="warn">The rule failed</Badge> : <Status value={verdict} />}
            {builtIn ? monitor : <Who id={monitor} />}
            <span className="muted small">
              {[builtIn && 'a rule in the policy', signed && 'signed', score !== null && `score ${score}`]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </span>
          {rationale && (
            <div className="muted">
              <Prose text={rationale} />
            </div>
          )}
        </li>
      ))}
      {silent.map((monitor) => (
        <li key={monitor} className="row">
          <Badge>No verdict</Badge>
          <Who id={monitor} />
        </li>
      ))}
    </ul>
  );
}
