// Which differences an erasure can account for.
import {
  isTreeOrder,
  sessionKeyOf,
  type DenialCode,
  type Envelope,
  type Input,
  type Payload,
} from '@docket/events';
import type { PolicyDocument } from '../gate/policy';
import type { WorkspaceState } from '../model/state';

const STOPS: readonly (DenialCode | undefined)[] = ['REVOKED', 'HALTED', 'SUSPENDED'];
const FROM_LEAVES_ALONE: readonly Input['type'][] = [
  'AccessReviewStarted',
  'AccessDecided',
  'AccessReviewClosed',
  'AccessReviewCancelled',
];

/** Standing is judged before any content is looked at, so no erasure excuses a difference there. */
export function isStop(code: DenialCode | undefined): boolean {
  return STOPS.includes(code);
}

/** A stop for denials or loops comes from how proposals were decided, and denies what is pending in its turn. */
export function isStopForProposals({ type, data }: Payload): boolean {
  return type === 'ObserverTransitioned' && (data.trigger === 'denials' || data.trigger === 'loops');
}

/** Whether deciding an input reads content that was erased, or a tree that such content went into. */
export function readsErased(state: WorkspaceState, input: Input): boolean {
  if (FROM_LEAVES_ALONE.includes(input.type)) return false;
  const { erasedTrees, undecided } = state;
  const { data } = input;
  const submitted =
    'proposal' in data && typeof data.proposal === 'number' ? undecided.get(data.proposal) : undefined;
  if (input.erased || submitted?.erased) return true;
  if (readsErasedMemory(state, submitted ?? input, input.time)) return true;
  if (readsErasedCard(state, submitted ?? input)) return true;
  // Its rule monitors are asked again as it commits, and may read any tree.
  const pending = submitted && state.pending.get(submitted.position);
  if (erasedTrees.length > 0 && pending?.verdicts.some(({ monitor }) => !pending.invited.includes(monitor)))
    return true;
  if (input.type === 'RestartRequested') {
    return erasedTrees.includes(state.attempts.get(input.data.attempt)?.scope?.tree ?? '');
  }
  const tree = (input.type === 'ProposalSubmitted' || isTreeOrder(input) ? input : submitted)?.data.tree;
  return tree !== undefined && erasedTrees.includes(tree);
}

function readsErasedMemory({ sessions, budgets }: WorkspaceState, input: Input, time: string): boolean {
  // A drill reads a session too.
  const key = input.type === 'ProposalSubmitted' ? input.data.sessionKey : sessionKeyOf(input);
  if (sessions.get(key)?.broken === 'ERASED') return true;
  return (input.type === 'ProposalSubmitted' || input.type === 'CallClaimed') && budgets.isInexactAt(time);
}

/** From version 2 on, a call and its claim are held to the limits in a card's content. */
function readsErasedCard({ rulesVersion, cards }: WorkspaceState, input: Input): boolean {
  const isCall = input.type === 'ProposalSubmitted' && input.data.tool !== undefined;
  if (rulesVersion === 1 || !(isCall || input.type === 'CallClaimed')) return false;
  return cards.get(isCall ? input.data.agent : input.actor)?.rules?.isErased === true;
}

/** A rule monitor may read any tree, and the rule against loops reads earlier proposals. */
export function restsOnErased(
  state: WorkspaceState,
  { type, data, erased }: Payload & Pick<Envelope, 'erased'>,
): boolean {
  if (type === 'BudgetSpent') return erased !== undefined;
  if (type === 'RuleJudged') return state.erasedTrees.length > 0;
  return type === 'ObserverTransitioned' && data.trigger === 'loops' && state.hasErasedProposals;
}

/**
 * Only the server can tell whose a sealed share is, so a replay counts none of them. That can account for a recorded
 * denial by such a budget, or a tier that takes its excess, and never for an approval.
 */
export function restsOnSealedShares({ budgets, policy }: WorkspaceState, { type, data }: Payload): boolean {
  if (type !== 'ProposalDecided' && type !== 'ProposalRouted') return false;
  const sealed = budgets.withSealedShares();
  if (sealed.length === 0) return false;
  if (type === 'ProposalDecided' && data.code === 'BUDGET') return sealed.includes(data.rule ?? '');
  const tiers =
    type === 'ProposalRouted' ? data.tiers.map(({ name }) => name) : [data.stage === 'TIERS' && data.rule];
  const { budgets: written = [] } = (policy?.document ?? {}) as PolicyDocument;
  return written.some(
    ({ name, over }) => over !== undefined && sealed.includes(name) && tiers.includes(over),
  );
}
