import { Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { mutate, useAllPages } from '../../api/hooks';
import { useSession } from '../../session/session';
import { Badge, Card, count, Loaded, plural, ReasonButton, Status, Time, words } from '../../ui';

export const MATURITIES = graphql(`
  query Maturities($agent: ID, $after: String) {
    page: maturities(agent: $agent, first: 500, after: $after) {
      nodes {
        agent tier status reviewed alwaysReviewed labels bad awaitingLabels tolerance alpha cleanLabelsNeeded suspicion suspicionLimit
        changes { position time to trigger labels bad }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const DEMOTE = graphql(
  `mutation Demote($agent: ID!, $tier: String!, $reason: String!) { demote(agent: $agent, tier: $tier, reason: $reason) { status } }`,
);

type Maturity = ResultOf<typeof MATURITIES>['page']['nodes'][number];

const CAUSES: Record<string, string> = {
  labels: 'by its labels',
  runtime: 'as its runtime changed',
  policy: 'as the policy changed',
  operator: "by an operator's order",
};
const SHARE = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 3 });

export function MaturityInBrief({
  maturity: { tier, status, alwaysReviewed, cleanLabelsNeeded },
}: {
  maturity: Maturity;
}): ReactNode {
  return (
    <div className="row tight">
      {alwaysReviewed ? <Badge>Always reviewed</Badge> : <Status value={status} />} {tier}
      {!alwaysReviewed && status !== 'MATURE' && (
        <span className="muted small">{count(cleanLabelsNeeded)} to go</span>
      )}
    </div>
  );
}

export function MaturityCard({ agent }: { agent: string }): ReactNode {
  return (
    <Card title="Maturity" description="In some tiers an agent earns the right to act without review.">
      <Loaded query={useAllPages(MATURITIES, { agent })} rows={2}>
        {(maturities) =>
          maturities.length === 0 ? (
            <p className="muted">It has made no proposal in such a tier.</p>
          ) : (
            maturities.map((each) => <InTier key={each.tier} maturity={each} />)
          )
        }
      </Loaded>
    </Card>
  );
}

function InTier({ maturity }: { maturity: Maturity }): ReactNode {
  const { can } = useSession();
  const { agent, tier, status, cleanLabelsNeeded, suspicion, suspicionLimit } = maturity;
  // Null only for an agent's own key, which cannot open this page.
  const [labels, bad, awaitingLabels] = [
    maturity.labels ?? 0,
    maturity.bad ?? 0,
    maturity.awaitingLabels ?? 0,
  ];
  const isMature = status === 'MATURE';
  const bound = `that fewer than ${SHARE.format(maturity.tolerance)} of its proposals are bad, with ${SHARE.format(1 - maturity.alpha)} confidence`;
  return (
    <div className="stack tight">
      <div className="row">
        <h3>{tier}</h3>
        <Status value={status} />
        {can('operate') && isMature && (
          <ReasonButton
            label="Demote"
            title={`Demote ${agent} in ${tier}?`}
            description="Its proposals are reviewed again, and its count starts from nothing."
            button={{ size: 'compact-xs', ml: 'auto' }}
            onConfirm={(reason) => mutate(DEMOTE, { agent, tier, reason })}
          />
        )}
      </div>
      <Progress
        aria-label={`Progress to maturity in ${tier}`}
        color={isMature ? 'green' : undefined}
        value={isMature ? 100 : (100 * labels) / (labels + cleanLabelsNeeded || 1)}
      />
      <p>
        {labels === 0 ? 'No label is counted yet.' : `${plural(labels, 'label')}, ${count(bad)} of them bad.`}{' '}
        {isMature
          ? `It has shown ${bound}.`
          : `${plural(cleanLabelsNeeded, 'more good label')} in a row would show ${bound}.`}{' '}
        {maturity.alwaysReviewed
          ? 'This tier reviews every proposal, however mature its agent. '
          : isMature && maturity.reviewed && 'A label is overdue, so it is reviewed all the same. '}
        {awaitingLabels > 0 && `Waiting for a label: ${count(awaitingLabels)}.`}
      </p>
      {suspicion !== null && (
        <p className="muted small">
          Evidence that it has grown worse: {suspicion.toFixed(1)}. At {count(suspicionLimit)} it is reviewed
          again.
        </p>
      )}
      {maturity.changes
        .slice(-5)
        .toReversed()
        .map(({ position, time, to, trigger }) => (
          <p key={position} className="muted small">
            {words(to)} {CAUSES[trigger] ?? trigger} on <Time value={time} />
          </p>
        ))}
    </div>
  );
}
