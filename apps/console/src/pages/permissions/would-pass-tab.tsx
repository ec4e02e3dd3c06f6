import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { useTask } from '../../api/hooks';
import { request } from '../../api/request';
import { Answer } from '../../domain/answer';
import { awaitedInWords } from '../../domain/awaited';
import { GRANT, GrantLine } from '../../domain/grant';
import { DENIALS } from '../../domain/proposal';
import {
  BLANK_PROPOSAL,
  PROPOSAL_ALIASES,
  ProposalFields,
  proposalInputOf,
} from '../../domain/proposal-fields';
import { hasOwnMessage, REASON, Reasons } from '../../domain/reasons';
import { CheckedForm, showIssues, useFields } from '../../forms/form';
import { Card, Columns, Failure } from '../../ui';

const WOULD_PASS = graphql(
  `
    query WouldPass($agent: ID!, $input: ProposalInput!) {
      wouldPass(agent: $agent, input: $input) {
        status code explanation fullExplanation tiers shadow awaits
        reasons { ...ReasonInFull }
        allowedBy { ...GrantInWords }
        deniedBy { ...GrantInWords }
      }
    }
  `,
  [GRANT, REASON],
);

type Forecast = ResultOf<typeof WOULD_PASS>['wouldPass'];
type Values = typeof BLANK_PROPOSAL;

export default function WouldPassTab(): ReactNode {
  const task = useTask((values: Values) =>
    request(WOULD_PASS, { agent: values.agent, input: proposalInputOf(values) }),
  );
  // An answer to the last question must not stand beside a new one.
  const form = useFields({ initial: BLANK_PROPOSAL, onChange: () => task.reset() });
  const ask = (values: Values): void =>
    task.mutate(values, { onError: (error) => showIssues(form, error, PROPOSAL_ALIASES) && task.reset() });
  return (
    <Columns>
      <Card
        title="Try a proposal"
        description="It is decided under today's rules, memory and budgets. Nothing is recorded or spent."
      >
        <CheckedForm form={form} onSubmit={ask}>
          <ProposalFields form={form} />
          <Button type="submit" loading={task.isPending}>
            Decide it
          </Button>
        </CheckedForm>
      </Card>
      <div aria-live="polite">
        <Failure error={task.error} />
        {task.isSuccess && <ForecastCard forecast={task.data.wouldPass} tree={task.variables.name} />}
      </div>
    </Columns>
  );
}

function ForecastCard({ forecast, tree }: { forecast: Forecast; tree: string }): ReactNode {
  const { status, explanation, fullExplanation, tiers, shadow, awaits, allowedBy, deniedBy } = forecast;
  const paragraphs = [
    leadOf(forecast),
    !hasOwnMessage(forecast) && (fullExplanation ?? explanation),
    tiers.length > 0 && `Its risk ${tiers.length === 1 ? 'tier' : 'tiers'}: ${tiers.join(', ')}.`,
    shadow && 'This agent is in shadow mode, so the decision would not bind it.',
  ].filter((text) => typeof text === 'string');
  const tone = status === 'DENIED' ? 'bad' : awaits.length > 0 ? 'warn' : 'good';
  return (
    <Card title="The answer">
      <Answer paragraphs={paragraphs} tone={tone} />
      <Reasons denied={forecast} tree={tree} />
      {[...deniedBy, ...allowedBy].map((grant) => (
        <GrantLine key={grant.id} grant={grant} />
      ))}
    </Card>
  );
}

function leadOf({ code, awaits }: Forecast): string {
  if (code) return `It would be denied: ${DENIALS[code].toLowerCase()}.`;
  return awaits.length > 0 ? `It would wait for ${awaitedInWords({ awaits })}.` : 'It would be approved.';
}
