import type { ReactNode } from 'react';
import { Card, Prose } from '../../ui';
import type { Report, Trace } from './report';

export function Summary({ report }: { report: Report }): ReactNode {
  return (
    <Card title="What happened">
      {report.summary.map((text, index) => (
        <p key={index} className="report-text">
          <Prose text={text} limit={2000} />
        </p>
      ))}
    </Card>
  );
}

export function Attention({ report, onTrace }: { report: Report; onTrace: Trace }): ReactNode {
  const { attention } = report;
  return (
    <Card title="What needs attention">
      {attention.length === 0 ? (
        <p>Nothing in the ledger shows a gap.</p>
      ) : (
        <ul className="attention report-text">
          {attention.map(({ text, figure: key }) => (
            <li key={text}>
              {text}{' '}
              {key && (
                <button
                  type="button"
                  className="link-button"
                  onClick={() => onTrace({ key, label: 'Needs attention', text })}
                >
                  See the events
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
