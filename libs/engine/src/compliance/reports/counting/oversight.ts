import type { EventType, LedgerEvent } from '@docket/events';
import type { Count, Counter } from './counter';

const PERMISSION_CHANGES = new Map<EventType, string>([
  ['GrantIssued', 'granted'],
  ['GrantEnded', 'ended'],
  ['GrantsForfeited', 'ended'],
  ['PolicySet', 'policy'],
  ['PrincipalRegistered', 'principals'],
  ['PrincipalUpdated', 'principals'],
  ['KeyRotated', 'principals'],
  ['KeyDisabled', 'principals'],
  ['ModeSet', 'principals'],
  ['CardSet', 'cards'],
  ['CardRemoved', 'cards'],
]);

/** What people did: reviews, overrides and changes of permission. */
export function countOversight({ tally }: Count): Counter {
  const inReview = new Set<number>();
  const stoppedByRule = new Set<string>();

  /** Where a person went against what Docket had concluded, or would have. */
  function overrideIn({ type, data }: LedgerEvent): string | false {
    switch (type) {
      case 'ProposalReviewed':
        return !data.approve && 'rejections';
      case 'TransitionOrdered':
        return (
          (data.action === 'RESUME' || data.action === 'LIFT_HALT') &&
          stoppedByRule.has(data.subject) &&
          'lifts'
        );
      case 'DemotionOrdered':
        return 'demotions';
      case 'AttemptRestarted':
        return data.basis === 'ORDERED' && 'restarts';
      case 'ModeSet':
        return data.mode === 'SHADOW' && 'shadow';
      default:
        return false;
    }
  }

  function countInside(event: LedgerEvent): void {
    const { type, position, data } = event;
    const kinds = { overrides: overrideIn(event), permissions: PERMISSION_CHANGES.get(type) };
    for (const [group, kind] of Object.entries(kinds)) {
      if (!kind) continue;
      tally.list(`${group}/all`, position);
      tally.count(`${group}/${kind}`, position);
    }
    if (type === 'ProposalReviewed') tally.count('reviews/given', position);
    if (type !== 'ProposalDecided' || data.code !== 'DEADLINE') return;
    // The user's silence is no reviewer's.
    if (inReview.has(data.proposal) && data.stage !== 'CONFIRMATION')
      tally.count('reviews/expired', position);
  }

  return {
    add(event, isInside) {
      const { type, data } = event;
      if (isInside) countInside(event);
      if (type === 'ReviewRequested') inReview.add(data.proposal);
      else if (type === 'ProposalDecided') inReview.delete(data.proposal);
      else if (type === 'ObserverTransitioned') {
        if (data.trigger === 'operator') stoppedByRule.delete(data.subject);
        else stoppedByRule.add(data.subject);
      }
    },
  };
}
