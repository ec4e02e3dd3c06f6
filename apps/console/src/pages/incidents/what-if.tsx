import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useTask } from '../../api/hooks';
import { replay, type ReplayFindings } from '../../api/replay';
import { actionTitle } from '../../domain/proposal';
import { Badge, Card, clip, count, Failure, plural, Status } from '../../ui';
import type { Step } from './steps';
import { WhatIfFields, type WhatIfInput } from './what-if-fields';

interface WhatIfProps {
  steps: Step[];
  involved: string[];
  findings: ReplayFindings | undefined;
  onFindings: (findings: ReplayFindings | undefined) => void;
  onChoose: (step: Step) => void;
}

export function WhatIf({ steps, involved, findings, onFindings, onChoose }: WhatIfProps): ReactNode {
  const [whatIf, setWhatIf] = useState<WhatIfInput>();
  // The incident's own notes may come long after what it is about.
  const decided = steps.filter(({ kind }) => kind === 'PROPOSAL' || kind === 'DECISION');
  const [first = 1, last = 1] = [decided[0]?.event.cause ?? decided[0]?.position, decided.at(-1)?.position];
  const task = useTask(() => replay({ from: { position: first - 1 }, to: { position: last }, whatIf }));
  if (decided.length === 0)
    return (
      <Card title="What if">
        <p className="muted">This incident holds no decision to try again.</p>
      </Card>
    );
  const change = (next: WhatIfInput | undefined): void => {
    // An answer to the last question, given or still to come, must not stand beside a new one.
    task.reset();
    onFindings(undefined);
    setWhatIf(next);
  };
  return (
    <Card
      title="What if"
      description="Decide this stretch of history again under other rules. Nothing is changed."
    >
      <form
        className="stack tight"
        onSubmit={(event) => {
          event.preventDefault();
          task.mutate(undefined, { onSuccess: onFindings });
        }}
      >
        <WhatIfFields steps={steps} involved={involved} onChange={change} />
        <Button type="submit" disabled={!whatIf} loading={task.isPending}>
          Decide again
        </Button>
      </form>
      <Failure error={task.error} />
      {findings && <Flips findings={findings} steps={steps} onChoose={onChoose} />}
    </Card>
  );
}

function Flips({
  findings,
  steps,
  onChoose,
}: { findings: ReplayFindings } & Pick<WhatIfProps, 'steps' | 'onChoose'>): ReactNode {
  const { decisions, diverged: changed, erased, labelledBad, labelledGood, differences } = findings;
  const inIncident = differences.nodes.flatMap((flip) => {
    const step = steps.find(({ position }) => position === flip.proposal.decidedPosition);
    return step ? [{ ...flip, step }] : [];
  });
  return (
    <div className="stack tight">
      <p role="status">
        <strong>
          {count(changed)} of {plural(decisions, 'decision')} would change.
        </strong>
        {labelledBad + labelledGood > 0 &&
          ` Of those, ${count(labelledBad)} labelled bad and ${count(labelledGood)} good.`}
        {erased > 0 && ` ${count(erased)} cannot be decided again, since they rest on erased content.`}
      </p>
      {inIncident.length > 0 && (
        <ul className="lines">
          {inIncident.map(({ proposal, status, label, step }) => (
            <li key={proposal.id}>
              <button type="button" className="link-button prose" onClick={() => onChoose(step)}>
                {actionTitle(proposal)}
                {proposal.reference && `, ${clip(proposal.reference, 30)}`}
              </button>
              <div className="row tight">
                <Status value={proposal.status} /> → <Status value={status} />
                {label && <Badge>Labelled {label.toLowerCase()}</Badge>}
              </div>
            </li>
          ))}
        </ul>
      )}
      {changed > inIncident.length && (
        <p className="muted small">
          {differences.pageInfo.hasNextPage ? 'Not listed' : 'Outside this incident'}:{' '}
          {count(changed - inIncident.length)}.
        </p>
      )}
      {changed > 0 && (
        <p className="muted small">
          Each is judged against history as it was: one change does not lead to another.
        </p>
      )}
    </div>
  );
}
