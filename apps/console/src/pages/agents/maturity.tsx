import { Progress } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf, type Schema } from '../../api/graphql';
import { useAllPages } from '../../api/hooks';
import { Answer, Method } from '../../domain/answer';
import { dialog, DialogButton, type Dialog } from '../../forms/dialog';
import { useSession } from '../../session/session';
import { Badge, Card, count, Loaded, plural, Time, type Tone } from '../../ui';

export const MATURITIES = graphql(`
  query Maturities($after: String) {
    page: maturities(first: 500, after: $after) {
      nodes { agent tier status supported reviewed alwaysReviewed cleanLabelsNeeded }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const RECORDS = graphql(`
  query MaturityRecords($agent: ID!, $after: String) {
    page: maturities(agent: $agent, first: 20, after: $after) {
      nodes {
        agent tier version answer status supported reviewed alwaysReviewed labels cleanLabelsNeeded suspicion suspicionLimit
        badLabels { proposal part }
        changes { position time to trigger labels bad }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const DEMOTE = graphql(`
  mutation Demote($agent: ID!, $tier: String!, $reason: String!, $expectedVersion: Position) {
    demote(agent: $agent, tier: $tier, reason: $reason, expectedVersion: $expectedVersion) { status }
  }
`);

type Brief = ResultOf<typeof MATURITIES>['page']['nodes'][number];
type Maturity = ResultOf<typeof RECORDS>['page']['nodes'][number];

const CHANGES_SHOWN = 10;
const CHANGES: Record<Schema<'MaturityStatus'>, string> = {
  MATURE: 'It matured',
  DEGRADED: 'It was degraded',
  IMMATURE: 'Its count started again',
};
const CAUSES: Record<string, string> = {
  labels: 'by its labels',
  runtime: 'as its runtime changed',
  policy: 'as the policy changed',
  operator: "by an operator's order",
};
const PARTS: Record<Schema<'BadLabelPart'>, string> = {
  HELD_BACK: 'Bad, and held back',
  COUNTED: 'Counted as bad',
  DEGRADED_IT: 'Those that degraded it',
};

function standingOf({ status, supported, reviewed, alwaysReviewed }: Brief): { words: string; tone: Tone } {
  if (alwaysReviewed) return { words: 'Always reviewed', tone: 'neutral' };
  if (status === 'DEGRADED') return { words: 'Degraded', tone: 'bad' };
  if (status === 'IMMATURE') return { words: 'Immature', tone: 'neutral' };
  if (!supported) return { words: 'Mature, but in doubt', tone: 'warn' };
  return reviewed ? { words: 'Mature, label overdue', tone: 'warn' } : { words: 'Mature', tone: 'good' };
}

export function MaturityInBrief({ maturity }: { maturity: Brief }): ReactNode {
  const { tier, status, alwaysReviewed, cleanLabelsNeeded } = maturity;
  const { words, tone } = standingOf(maturity);
  return (
    <div className="row tight">
      <Badge tone={tone}>{words}</Badge> {tier}
      {!alwaysReviewed && status !== 'MATURE' && (
        <span className="muted small">{plural(cleanLabelsNeeded, 'good label')} to go</span>
      )}
    </div>
  );
}

export function MaturityCard({ agent }: { agent: string }): ReactNode {
  return (
    <Card title="Maturity" description="In some tiers an agent earns the right to act without review.">
      <Loaded query={useAllPages(RECORDS, { agent })} rows={2}>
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
  const { tier, status, alwaysReviewed, cleanLabelsNeeded, suspicion, suspicionLimit, changes } = maturity;
  // Null only for an agent's own key, which cannot open this page.
  const labels = maturity.labels ?? 0;
  const { words, tone } = standingOf(maturity);
  return (
    <div className="stack tight">
      <div className="row">
        <h3>{tier}</h3>
        <Badge tone={tone}>{words}</Badge>
        {can('operate') && status === 'MATURE' && (
          <DialogButton size="compact-xs" ml="auto" dialog={() => demoteDialog(maturity)}>
            Demote
          </DialogButton>
        )}
      </div>
      <Answer paragraphs={maturity.answer} tone={tone}>
        <BadLabels labels={maturity.badLabels} />
      </Answer>
      {status !== 'MATURE' && !alwaysReviewed && (
        <Progress
          aria-label={`Progress to maturity in ${tier}`}
          value={(100 * labels) / (labels + cleanLabelsNeeded)}
        />
      )}
      <Method title="History and method">
        <div className="stack tight muted small">
          {changes
            .slice(-CHANGES_SHOWN)
            .toReversed()
            .map(({ position, time, to, trigger, labels: then, bad }) => (
              <p key={position}>
                {CHANGES[to]} {CAUSES[trigger] ?? trigger} on <Time value={time} />, with {count(bad)} bad of{' '}
                {plural(then, 'label')}.
              </p>
            ))}
          {suspicion !== null && (
            <p>
              The evidence that it has grown worse stands at {suspicion.toFixed(1)}. Each bad label doubles
              that, and good ones lower it. At {count(suspicionLimit)} it is degraded, and reviewed again.
            </p>
          )}
          <p>
            Only proposals that were picked before anyone knew their truth count, in the order picked. A
            review that ends with no verdict counts as bad.
          </p>
        </div>
      </Method>
    </div>
  );
}

function BadLabels({ labels }: { labels: Maturity['badLabels'] }): ReactNode {
  const mayOpen = useSession().can('readDecisions');
  return Object.entries(PARTS).map(([part, title]) => {
    const ids = labels.flatMap((label) => (label.part === part ? label.proposal : []));
    return (
      ids.length > 0 && (
        <p key={part}>
          {title}: {ids.length === 1 ? 'decision' : 'decisions'}{' '}
          {ids.map((id, index) => (
            <Fragment key={id}>
              {index > 0 && ', '}
              {mayOpen ? (
                <Link to={`/decisions/${id}`} aria-label={`Decision ${id}`}>
                  {id}
                </Link>
              ) : (
                id
              )}
            </Fragment>
          ))}
          .
        </p>
      )
    );
  });
}

function demoteDialog({ agent, tier, version }: Maturity): Dialog {
  return dialog({
    id: `demote ${agent} in ${tier}`,
    title: `Demote ${agent} in ${tier}?`,
    description: 'Its proposals are reviewed again, and its count starts from nothing.',
    confirm: 'Demote',
    danger: true,
    submit: ({ reason }, send) => send(DEMOTE, { agent, tier, reason, expectedVersion: version }),
  });
}
