import type { ReactNode } from 'react';
import { Badge, Card, clip, DataTable } from '../../ui';
import type { Figure, Report, Trace } from './report';

const RESULTS = {
  EVIDENCE: <Badge tone="good">Records found</Badge>,
  GAP: <Badge tone="warn">Gap</Badge>,
  NO_EVIDENCE: <Badge>Nothing recorded</Badge>,
};

export function ClauseSummary({ mapping }: { mapping: Report['mapping'] }): ReactNode {
  const many = (wanted: keyof typeof RESULTS): number =>
    mapping.filter(({ status }) => status === wanted).length;
  return (
    <p>
      Of {mapping.length} <a href="#clauses">clauses of laws and standards</a>, it finds records for{' '}
      {many('EVIDENCE')}, <strong>a gap in {many('GAP')}</strong>, and nothing recorded for{' '}
      {many('NO_EVIDENCE')}.
    </p>
  );
}

export function Clauses({ report, onTrace }: { report: Report; onTrace: Trace }): ReactNode {
  const { mapping, mappingNotes } = report;
  const ground = (figure: Figure, isGap: boolean): ReactNode => (
    <div key={`${figure.key} ${isGap}`}>
      {isGap && <strong>Gap. </strong>}
      {clip(figure.label)}:{' '}
      <button type="button" className="link-button" onClick={() => onTrace(figure)}>
        {figure.text}
      </button>
    </div>
  );
  return (
    <Card
      title="Laws and standards"
      description="Each clause is in our own words. “Records found” means that something recorded bears on it, and not that it is met. A gap is something to explain or mend."
      flush
    >
      <div className="clauses">
        <DataTable
          label="Clauses"
          rows={mapping}
          rowKey={({ framework, clause }) => `${framework} ${clause}`}
          columns={[
            {
              header: 'Clause',
              width: '48%',
              cell: ({ framework, clause, asks }) => (
                <>
                  <strong>
                    {framework}, {clause}
                  </strong>
                  <div className="muted">{asks}</div>
                </>
              ),
            },
            {
              header: 'Result',
              cell: ({ status, gaps, evidence, note }) => (
                <>
                  {RESULTS[status]}
                  {gaps.map((figure) => ground(figure, true))}
                  {evidence.map((figure) => ground(figure, false))}
                  {note && <div className="muted">{note}</div>}
                </>
              ),
            },
          ]}
        />
        {mappingNotes.map((text) => (
          <p key={text} className="muted small report-text">
            {text}
          </p>
        ))}
      </div>
    </Card>
  );
}
