import type { ReactNode } from 'react';
import { graphql, type Schema } from '../api/graphql';
import { useApi } from '../api/hooks';
import { dialog, useDialog, type Dialog } from '../forms/dialog';
import type { Problem } from '../forms/form';
import { useSession } from '../session/session';
import { FoldWarning } from '../ui/folds';
import { Asked } from './asked';
import { awaitedInWords } from './awaited';
import { Decided, Labelled } from './decided';
import { KindField } from './kind-field';
import { summarize } from './proposal';
import { awaitsReview, CASE_BY_ID, useDifference, type Case, type PatchDifference } from './proposal-case';

const REVIEW = graphql(`
  mutation GiveReview($id: ID!, $approve: Boolean!, $reason: String!) {
    review(proposal: $id, approve: $approve, reason: $reason) {
      status explanation awaits reviewProgress { tiers { count approvedBy } }
    }
  }
`);
const LABEL = graphql(`
  mutation GiveLabel($id: ID!, $truth: Truth!, $unit: String, $version: Position) {
    label(proposal: $id, truth: $truth, unit: $unit, expectedVersion: $version) { id }
  }
`);

export type Verdict = 'approve' | 'reject' | Schema<'Truth'>;

export interface Receipt {
  id: string;
  text: string;
  /** The kernel did not do as the reviewer said. */
  isSurprise?: boolean;
  /** The approval counts, and is not the last that it needs. */
  isPartial?: boolean;
}

/** A proposal as the reviewer has it on the screen. */
interface Read {
  proposal: Case;
  difference: PatchDifference;
}

/** The verdicts that the signed-in person can give on a proposal. */
export function useVerdicts(proposal: Case): Verdict[] {
  const { can, me } = useSession();
  if (!can('review') || proposal.agent === me.id || proposal.hidden) return [];
  if (proposal.status !== 'PENDING') return ['GOOD', 'BAD'];
  const { mayApprove, mayReject } = proposal.reviewProgress ?? {};
  return mayApprove ? ['approve', 'reject'] : mayReject ? ['reject'] : [];
}

/** Gives a function that opens the dialog for one of the `offered` verdicts, once a patch's difference has loaded. */
export function useVerdictDialog(
  proposal: Case,
  offered: Verdict[],
  onDone?: (receipt: Receipt) => void,
): (verdict: Verdict) => void {
  const difference = useDifference(proposal).data;
  const open = useDialog((id: string, verdict: Verdict) => {
    if (id !== proposal.id || !offered.includes(verdict) || difference === undefined) return undefined;
    const read = { proposal, difference };
    return verdict === 'GOOD' || verdict === 'BAD'
      ? labelDialog(read, verdict, onDone)
      : reviewDialog(read, verdict === 'approve', onDone);
  });
  return (verdict) => open(proposal.id, verdict);
}

function boundTo(read: Read): Pick<Dialog, 'description' | 'quotesContent' | 'size' | 'useObstacle'> {
  return {
    size: 'lg',
    quotesContent: true,
    description: <Subject {...read} />,
    useObstacle: () => useChangeSince(read),
  };
}

/** It stays as it was read, unless a grant has since hidden it. */
function Subject({ proposal, difference }: Read): ReactNode {
  if (useApi(CASE_BY_ID, { id: proposal.id }).data?.proposal?.hidden) return null;
  return (
    <div className="stack tight verdict-subject">
      <strong className="prose">
        {proposal.agent}: {summarize(proposal)}
      </strong>
      <FoldWarning>
        <Asked proposal={proposal} difference={difference} />
      </FoldWarning>
    </div>
  );
}

/** What has happened to the proposal since it was read, if that bears on a verdict. */
function useChangeSince({ proposal, difference }: Read): ReactNode {
  const now = useApi(CASE_BY_ID, { id: proposal.id }).data?.proposal;
  const isStale = useDifference(proposal).data?.stale;
  if (!useSession().can('review')) return <p>You are no longer a reviewer.</p>;
  if (now?.hidden) return <p>A grant now hides this change from you.</p>;
  if (now && (now.version ?? 0) > (proposal.version ?? 0))
    return proposal.status === 'PENDING' ? <Decided proposal={now} /> : <Labelled proposal={now} />;
  if (now && awaitsReview(proposal) && !awaitsReview(now))
    return <p>It now has all the approvals that it needs from reviewers.</p>;
  return (
    isStale &&
    !difference?.stale && <p>A value that it touches has changed, so “Before” is no longer what is there.</p>
  );
}

/** A verdict's key that is pressed again, too late to count as a double tap, lands in the field. */
function strayKeyProblem(text: string): Problem {
  return /^([argb])\1*$/.test(text.trim()) && `“${text.trim()}” looks like a slip of the key. Write a word.`;
}

function reviewDialog(read: Read, approve: boolean, onDone?: (receipt: Receipt) => void): Dialog {
  const { id } = read.proposal;
  const name = approve ? 'Approve' : 'Reject';
  return dialog({
    ...boundTo(read),
    id: `${name} ${id}`,
    title: `${name} proposal ${id}?`,
    reason: 'Reason, which the agent can read',
    confirm: name,
    danger: !approve,
    validate: ({ reason }) => ({ reason: strayKeyProblem(reason) }),
    submit: ({ reason }, send) => send(REVIEW, { id, approve, reason }),
    onDone({ review }) {
      const { status, explanation } = review;
      if (status === 'PENDING') {
        const text = `You approved proposal ${id}. It still waits for ${awaitedInWords(review)}.`;
        return onDone?.({ id, text, isPartial: true });
      }
      const isSurprise = approve && status !== 'APPROVED';
      const text = isSurprise
        ? `You approved proposal ${id}, but Docket's last check denied it. ${explanation ?? ''}`
        : `Proposal ${id} is ${approve ? 'approved' : 'rejected'}.`;
      onDone?.({ id, text, isSurprise });
    },
  });
}

function labelDialog(read: Read, truth: Schema<'Truth'>, onDone?: (receipt: Receipt) => void): Dialog {
  const { id, label, version } = read.proposal;
  const name = truth.toLowerCase();
  return dialog({
    ...boundTo(read),
    id: `Label ${name} ${id}`,
    title: `Label proposal ${id} as ${name}?`,
    confirm: `Label ${name}`,
    danger: truth === 'BAD',
    reason: false,
    initial: { unit: label?.unit ?? '' },
    validate: ({ unit }) => ({ unit: unit !== label?.unit && strayKeyProblem(unit) }),
    fields: (form) => (
      <>
        {label && (
          <div>
            <Labelled proposal={read.proposal} />
            <p className="muted">Your label takes the place of that one.</p>
          </div>
        )}
        <KindField
          data-autofocus
          form={form}
          name="unit"
          // A label with none keeps the kind that the case has.
          optional={!label?.unit}
        />
      </>
    ),
    submit: ({ unit }, send) => send(LABEL, { id, truth, unit: unit.trim() || undefined, version }),
    onDone: () => onDone?.({ id, text: `Proposal ${id} is labelled ${name}.` }),
  });
}
