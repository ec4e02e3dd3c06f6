// An agent's record in plain words. Its status says how it is treated, which is not always what its labels show.
import { cleanLabelsNeeded, meetsMaturityBar, type LabelCounts, type MaturityBar } from './maturity';
import { figure, paragraph, percent, plural } from './words';

export interface MaturityFacts extends MaturityBar, LabelCounts {
  isMature: boolean;
  /** Whether its next proposal would be put to review. */
  reviewed: boolean;
  alwaysReviewed: boolean;
  /** Labels that are given, but not counted until an earlier pick has its label. */
  heldBack: LabelCounts;
  awaitingLabels: number;
  /** If it is mature: those of its counted labels that came after it matured. */
  sinceMaturing?: LabelCounts;
  /** If it is degraded: the labels that came between its maturing and its fall. */
  degradedBy?: LabelCounts;
}

type Known = LabelCounts & Pick<MaturityFacts, 'heldBack'>;

function withHeldBack({ labels, bad, heldBack }: Known): LabelCounts {
  return { labels: labels + heldBack.labels, bad: bad + heldBack.bad };
}

/** Held-back labels can only take the claim away: with earlier ones missing, they may be the easy cases. */
export function labelsShowTolerance(facts: Known & MaturityBar): boolean {
  const { labels, bad, heldBack } = facts;
  return (
    meetsMaturityBar({ labels, bad }, facts) &&
    (heldBack.bad === 0 || meetsMaturityBar(withHeldBack(facts), facts))
  );
}

/** As `cleanLabelsNeeded`, but no fewer than the held-back labels will leave to do. */
export function goodLabelsNeeded(facts: Known & MaturityBar): number {
  return cleanLabelsNeeded(withHeldBack(facts), facts);
}

/** A paragraph to an entry. The first is the answer in one sentence. */
export function maturityAnswer(facts: MaturityFacts): string[] {
  const { labels, bad, isMature, heldBack, awaitingLabels, sinceMaturing, degradedBy } = facts;
  const claim = `that fewer than ${percent(facts.tolerance)} of its proposals are bad`;
  const isShown = isMature && labelsShowTolerance(facts);
  const given = ({ labels, bad }: LabelCounts): string =>
    `${figure(bad)} of ${plural(labels, 'label')} ${bad === 1 ? 'is' : 'are'} bad`;
  return [
    headline(facts, isShown),
    paragraph(
      degradedBy &&
        `Of the ${plural(degradedBy.labels, 'label')} that came after it matured, ${figure(degradedBy.bad)} were bad, so its count started again.`,
      labels === 0 ? 'No label is counted yet.' : `In its count, ${given({ labels, bad })}.`,
      sinceMaturing && sinceMaturing.labels > 0 && `Since it matured, ${given(sinceMaturing)}.`,
    ),
    paragraph(
      awaitingLabels > 0 &&
        `${plural(awaitingLabels, 'proposal')} ${awaitingLabels === 1 ? 'waits' : 'wait'} for a label.`,
      heldBack.labels > 0 &&
        `Later labels are held back from the count until then: ${figure(heldBack.bad)} bad, and ${figure(heldBack.labels - heldBack.bad)} good.`,
    ),
    isMature
      ? isShown
        ? `Its labels show ${claim}, with ${percent(1 - facts.alpha)} confidence.`
        : `Taken together, its labels do not show ${claim}.`
      : `It would take ${plural(goodLabelsNeeded(facts), 'more good label')} in a row to show ${claim}.`,
  ].filter(Boolean);
}

function headline(
  { isMature, reviewed, alwaysReviewed, degradedBy }: MaturityFacts,
  isShown: boolean,
): string {
  if (alwaysReviewed) return 'It is reviewed, as every agent in this tier is.';
  if (!reviewed && !isMature) return 'It acts without review, as every agent in this tier does.';
  if (degradedBy) return 'It is reviewed again, because bad labels mounted.';
  if (!isMature) return 'It is reviewed, and has not yet earned the right to act alone.';
  if (reviewed) return 'It is reviewed for now, because a label is overdue.';
  return isShown
    ? 'It acts without review, and its labels support that.'
    : 'It acts without review, but its labels no longer show that it should.';
}
