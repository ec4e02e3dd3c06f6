import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { awaitJob } from '../../api/jobs';
import { replay, type ReplayFindings } from '../../api/replay';
import { Who } from '../../domain/who';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { Badge, Card, count, JsonView, Prose, Status, Time } from '../../ui';
import type { Incident } from './incident-query';

const KEEP = graphql(`
  mutation KeepWhatIf($incident: ID!, $whatIf: WhatIf!, $reason: String!, $summary: String) {
    keepWhatIf(incident: $incident, whatIf: $whatIf, reason: $reason, expectedSummary: $summary) { id }
  }
`);

interface KeepProps {
  incident: string;
  whatIf: Schema<'WhatIf'>;
  findings: ReplayFindings;
  onFindings: (findings: ReplayFindings) => void;
}

export function KeepWhatIf({
  incident,
  whatIf,
  findings: { key, summary },
  onFindings,
}: KeepProps): ReactNode {
  const [keptKey, setKeptKey] = useState<number>();
  const describe = (): Dialog =>
    dialog({
      id: `keep a what-if in incident ${incident}`,
      title: `Keep this what-if in incident ${incident}?`,
      description: `${summary} The question and this answer go on the incident's record, and into its later reports.`,
      confirm: 'Keep',
      reason: 'Why it matters',
      async submit({ reason }, send, onProgress) {
        const { keepWhatIf } = await send(KEEP, { incident, whatIf, reason, summary });
        await awaitJob(keepWhatIf.id, ({ done, total }) => onProgress(total ? done / total : 0));
      },
      refresh: async () => onFindings(await replay({ incident, whatIf })),
      onDone: () => setKeptKey(key),
    });
  if (keptKey !== key) return <DialogButton dialog={describe}>Keep in this incident</DialogButton>;
  return (
    <p role="status">
      Kept under <Link to={`/incidents/${incident}?view=record`}>Record and deadline</Link>.
    </p>
  );
}

export function KeptWhatIfs({ incident: { id, whatIfs } }: { incident: Incident }): ReactNode {
  return (
    <Card title="What would have happened">
      {whatIfs.length === 0 && (
        <p className="muted">Ask a what-if under Replay, and keep its answer here and in the report.</p>
      )}
      {whatIfs.map((kept) => (
        <Kept key={kept.position} incident={id} kept={kept} />
      ))}
    </Card>
  );
}

function Kept({ incident, kept }: { incident: string; kept: Incident['whatIfs'][number] }): ReactNode {
  const { question, summary, notes, differences, changed, failed, whatIf, keptBy, keptByName, time, reason } =
    kept;
  const unlisted = changed + failed - differences.length;
  return (
    <div className="quote stack tight">
      <p>
        <Prose text={question.join(' ')} />
      </p>
      <p>
        <strong>{summary}</strong> <Prose text={notes.join(' ')} />
      </p>
      <p className="muted small">
        Kept by <Who id={keptBy} name={keptByName} /> on <Time value={time} />: “<Prose text={reason} />”
      </p>
      <details className="small">
        <summary>The decisions, and the question in full</summary>
        <ul className="lines">
          {differences.map(({ proposal, from, to, failed: hasFailed }) => (
            <li key={proposal}>
              <Link to={`/incidents/${incident}?step=${proposal}`}>Decision {proposal}</Link>{' '}
              <Status value={from} /> →{' '}
              {hasFailed ? <Badge tone="warn">A rule fails</Badge> : <Status value={to} />}
            </li>
          ))}
          {unlisted > 0 && <li className="muted">And {count(unlisted)} more.</li>}
        </ul>
        {whatIf !== null && <JsonView label="The question in full" value={whatIf} />}
      </details>
    </div>
  );
}
