import type { ReactNode } from 'react';
import { Badge, Card, clip, count, DataTable } from '../../ui';
import { HELD_OUT, rulesOf, VERDICTS, type Estimate, type Rule } from './estimate';

interface RulesProps {
  estimate: Estimate;
  /** Absent for a reader who may not change the policy. */
  onAdopt?: (rule: string) => void;
}

export function Rules({ estimate, onAdopt }: RulesProps): ReactNode {
  const action = ({ rule, requires, isInForce, policyText }: Rule): ReactNode => {
    if (isInForce) return <Badge tone="info">In force</Badge>;
    if (policyText === null) return <span className="muted">Not possible</span>;
    if (!onAdopt) return null;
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
                  {heldOut && `${HELD_OUT} `}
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
                {/* More cases would not redeem a rule that has already failed. */}
                {findings
                  .filter(({ verdict }, index) => index === 0 || verdict !== 'TOO_FEW_CASES')
                  .map(({ verdict, message }) => (
                    <span key={verdict} title={message}>
                      <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].words}</Badge>
                    </span>
                  ))}
              </span>
            ),
          },
          { header: onAdopt ? 'To adopt it' : 'Status', width: '16%', cell: action },
        ]}
      />
    </Card>
  );
}
