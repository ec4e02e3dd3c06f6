import type { ReactNode } from 'react';
import { Badge, Card, clip, count, DataTable } from '../../ui';
import { rulesOf, VERDICTS, type Estimate, type Rule } from './estimate';

interface RulesProps {
  estimate: Estimate;
  /** Absent for a reader who may not change the policy. */
  onAdopt?: (rule: string) => void;
}

export function Rules({ estimate, onAdopt }: RulesProps): ReactNode {
  const action = ({ rule, requires, isInForce, policyText }: Rule): ReactNode => {
    if (isInForce) return <Badge tone="info">In force</Badge>;
    if (policyText === null) return <span className="muted">Not possible</span>;
    if (!onAdopt) return <code>{clip(policyText, 200)}</code>;
    return (
      <button
        type="button"
        className="link-button"
        aria-haspopup="dialog"
        aria-label={`Preview and adopt: ${requires}`}
        onClick={() => onAdopt(rule)}
      >
        Preview and adopt
      </button>
    );
  };
  return (
    <Card title="Rules to choose from" description="What each would have made of the labelled cases." flush>
      <DataTable
        label="Rules to choose from"
        rows={rulesOf(estimate)}
        rowKey={(_, index) => index}
        columns={[
          {
            header: 'It requires',
            cell: ({ requires, heldOut, whyNotAdoptable }) => (
              <>
                {requires.replace(/^./, (first) => first.toUpperCase())}
                <div className="muted small">
                  {heldOut && 'Each kind of case is scored as if it were new. '}
                  {clip(whyNotAdoptable ?? '', 200)}
                </div>
              </>
            ),
          },
          {
            header: 'Bad let through',
            right: true,
            secondary: true,
            cell: (rule) => `${count(rule.unsafeApprovals)} of ${count(estimate.badItems)}`,
          },
          {
            header: 'Good blocked',
            right: true,
            secondary: true,
            cell: (rule) => `${count(rule.falseRejections)} of ${count(estimate.goodItems)}`,
          },
          {
            header: 'What that shows',
            cell: ({ findings }) => (
              <span className="row tight">
                {findings.map(({ verdict, message }) => (
                  <span key={verdict} title={message}>
                    <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].words}</Badge>
                  </span>
                ))}
              </span>
            ),
          },
          { header: 'To adopt it', width: '16%', cell: action },
        ]}
      />
    </Card>
  );
}
