import { Alert, Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { erasuresSeen } from '../../api/cache';
import { graphql } from '../../api/graphql';
import { useApi, useTask } from '../../api/hooks';
import { replay, type ReplayFindings } from '../../api/replay';
import { CheckedForm, showIssues, useFields } from '../../forms/form';
import { Card, Failure, Loaded, Prose } from '../../ui';
import { FlipList } from '../permissions/flip-list';
import { KeepWhatIf } from './kept-what-ifs';
import { proposalOf, type Step } from './steps';
import { NO_WHAT_IF, WhatIfFields, whatIfOf, type WhatIfInput } from './what-if-fields';

const POLICY = graphql(`query PolicyOfToday { policy { document } }`);

interface WhatIfProps {
  incident: string;
  /** Those that are loaded. They only suggest what to ask: the server answers for the whole incident. */
  steps: Step[];
  involved: string[];
  findings: ReplayFindings | undefined;
  onFindings: (findings: ReplayFindings | undefined) => void;
  onChoose: (position: number) => void;
}

export function WhatIf({
  incident,
  steps,
  involved,
  findings,
  onFindings,
  onChoose,
}: WhatIfProps): ReactNode {
  const policy = useApi(POLICY, {}).data?.policy?.document;
  const task = useTask((whatIf: WhatIfInput) => replay({ incident, whatIf }));
  const form = useFields({
    initial: { ...NO_WHAT_IF, to: involved[0] ?? '' },
    onChange() {
      // An answer to the last question, given or still to come, must not stand beside a new one.
      task.reset();
      onFindings(undefined);
    },
  });
  // An answer may quote what has now been erased.
  useEffect(() => erasuresSeen.subscribe(() => onFindings(undefined)), [onFindings]);
  const ask = (values: typeof NO_WHAT_IF): void =>
    task.mutate(whatIfOf(values, policy), {
      onSuccess: onFindings,
      onError: (error) => showIssues(form, error) && task.reset(),
    });
  return (
    <Card
      title="What if"
      description="Decide all of this incident's proposals again under other rules. Nothing is changed."
    >
      <CheckedForm form={form} className="stack tight" onSubmit={ask}>
        <WhatIfFields form={form} policy={policy} steps={steps} involved={involved} />
        <Button type="submit" loading={task.isPending}>
          Decide again
        </Button>
      </CheckedForm>
      <Failure error={task.error} />
      {findings && task.isSuccess && (
        <>
          <FlipList
            findings={findings}
            onChoose={({ proposal }) => onChoose(proposal.decidedPosition ?? Number(proposal.id))}
          />
          {findings.diverged > 0 && (
            <p className="muted small">
              Each is judged against history as it was. Only through a budget does one change lead to another.
            </p>
          )}
          <KeepWhatIf
            incident={incident}
            whatIf={task.variables}
            findings={findings}
            onFindings={onFindings}
          />
        </>
      )}
    </Card>
  );
}

/** Gives the words that mark a step, if it is a decision that the what-if would change. */
export function marksOf(findings: ReplayFindings | undefined): (step: Step) => string | undefined {
  const [flipped, failed] = [new Set(findings?.flippedIds), new Set(findings?.failedIds)];
  return (step) => {
    const id = (step.event.type === 'ProposalDecided' && proposalOf(step)) || '';
    return flipped.has(id) ? 'Would change' : failed.has(id) ? 'A rule fails' : undefined;
  };
}

/** How the what-if decides the proposal of a marked step. */
export function StepUnderWhatIf({ findings, step }: { findings: ReplayFindings; step: Step }): ReactNode {
  const id = proposalOf(step);
  const listed = findings.differences.nodes.filter(({ proposal }) => proposal.id === id);
  const query = useQuery({
    queryKey: ['difference', findings.key, id],
    queryFn: async () =>
      listed.length > 0 ? listed : (await findings.differencesAfter(String(Number(id) - 1), 1)).nodes,
    staleTime: Infinity,
  });
  return (
    <Loaded query={query} rows={1}>
      {([difference]) =>
        difference && (
          <Alert
            role="note"
            py="xs"
            title={`Under the what-if: ${difference.failed ? 'a rule fails' : difference.status.toLowerCase()}`}
          >
            {difference.explanation && <Prose text={difference.explanation} />}
          </Alert>
        )
      }
    </Loaded>
  );
}
