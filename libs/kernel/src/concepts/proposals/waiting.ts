// The inputs that a pending proposal waits for.
import { lastDeadline, Refusal, SERVER_ACTOR, type LedgerEvent } from '@docket/events';
import { isSignedBy, judgmentText } from '@docket/proof';
import { isToolCall } from '../../gate/context/action';
import { Denial } from '../../gate/context/denial';
import type { Decider } from '../../model/decider';
import {
  confirmDeadline,
  isInReview,
  silentMonitors,
  withVerdict,
  type PendingProposal,
  type Submitted,
} from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { hiddenPatchRefusal, isHiddenFrom } from '../../rules/grants/hidden-patch';
import { reviewerRefusal, withReview } from '../tiers/reviewers';
import { advance } from './advance';
import { awaitedBy } from './awaited';
import { denial } from './decision';
import { interruptions } from './interruptions';
import { evolvePending, verdictIn } from './pending-evolution';

type Awaited =
  | 'JudgmentGiven'
  | 'ProposalReviewed'
  | 'ProposalConfirmed'
  | 'ConfirmationDelegated'
  | 'ProposalWithdrawn'
  | 'DeadlinePassed';

export const waiting: Decider<Awaited> = {
  allow: {
    JudgmentGiven: ['MONITOR'],
    ProposalReviewed: ['REVIEWER'],
    ProposalConfirmed: ['AGENT', 'OPERATOR'],
    ConfirmationDelegated: ['AGENT', 'OPERATOR'],
    ProposalWithdrawn: ['AGENT', 'OPERATOR'],
    DeadlinePassed: [SERVER_ACTOR],
  },
  decide: {
    JudgmentGiven(state, input) {
      const pending = withVerdict(requireInvitation(state, input), verdictIn(input));
      checkSignature(state, input);
      const submitted = state.undecided.get(pending.id);
      if (!submitted) return [];
      checkMayRead(state, input, submitted);
      return advance(state, pending, submitted, input);
    },
    ProposalReviewed(state, input) {
      const {
        time,
        actor,
        data: { proposal, approve },
      } = input;
      const [pending, submitted] = requirePending(state, proposal);
      if (pending.agent === actor) throw new Refusal('FORBIDDEN', 'Nobody reviews their own proposal.');
      checkMayRead(state, { actor, time }, submitted);
      if (pending.isReviewed)
        throw new Refusal('CONFLICT', `Proposal ${proposal} has been reviewed, and waits for its user.`);
      if (!isInReview(pending))
        throw new Refusal('CONFLICT', `Proposal ${proposal} has not been put to review.`);
      const refusal = reviewerRefusal(state, pending, requirePrincipal(state, actor), approve);
      if (refusal) throw refusal;
      // A verdict that comes too late settles nothing.
      if (!approve || isOverdue(pending, time))
        return advance(state, pending, submitted, { time, refusal: approve ? undefined : input });
      return advance(state, withReview(state, pending, input), submitted, input);
    },
    ProposalConfirmed(state, input) {
      const {
        position,
        time,
        actor,
        data: { proposal, approve },
      } = input;
      const [pending, submitted] = requirePending(state, proposal);
      if (submitted.actor !== actor || pending.isDrill)
        throw new Refusal('FORBIDDEN', "Only its proposer's key can give the user's answer.");
      if (pending.confirmation !== undefined)
        throw new Refusal('CONFLICT', `Proposal ${proposal} is already confirmed.`);
      if (confirmDeadline(pending) === undefined)
        throw new Refusal('CONFLICT', `Proposal ${proposal} does not wait for its user.`);
      if (!approve || isOverdue(pending, time))
        return advance(state, pending, submitted, { time, refusal: approve ? undefined : input });
      return advance(state, { ...pending, confirmation: position }, submitted, input);
    },
    ConfirmationDelegated(state, input) {
      const { position, time, actor, data } = input;
      const [pending, submitted] = requirePending(state, data.proposal);
      if (submitted.actor !== actor || pending.isDrill)
        throw new Refusal('FORBIDDEN', "Only its proposer's key can leave the question to its host.");
      checkOnlyUserIsAwaited(state, pending, submitted);
      if (isOverdue(pending, time)) return advance(state, pending, submitted, input);
      return advance(state, { ...pending, delegation: position }, submitted, input);
    },
    ProposalWithdrawn(state, { actor, data: { proposal } }) {
      const [, submitted] = requirePending(state, proposal);
      if (submitted.actor !== actor)
        throw new Refusal('FORBIDDEN', 'Only its proposer can withdraw a proposal.');
      return [denial(state, submitted, new Denial('WITHDRAWAL', 'WITHDRAWN', 'Its proposer withdrew it.'))];
    },
    DeadlinePassed(state, input) {
      const [pending, submitted] = requirePending(state, input.data.proposal);
      if (!isOverdue(pending, input.time))
        throw new Refusal('CONFLICT', `Proposal ${pending.id} is not overdue.`);
      return advance(state, pending, submitted, input);
    },
  },
  react: interruptions,
  *due(state, time) {
    for (const proposal of state.pending.overdue(time)) {
      if (isOverdue(state.pending.get(proposal), time)) yield { type: 'DeadlinePassed', data: { proposal } };
    }
  },
  evolve: evolvePending,
};

function isOverdue(pending: PendingProposal | undefined, time: string): boolean {
  return pending?.wait?.deadline !== undefined && pending.wait.deadline <= time;
}

function requirePending(state: WorkspaceState, proposal: number): [PendingProposal, Submitted] {
  const [pending, submitted] = [state.pending.get(proposal), state.undecided.get(proposal)];
  if (!pending || !submitted) throw new Refusal('CONFLICT', `Proposal ${proposal} is not pending.`);
  return [pending, submitted];
}

/** So a delegation is always decided at once, and the user is never asked about what others then refuse. */
function checkOnlyUserIsAwaited(state: WorkspaceState, pending: PendingProposal, submitted: Submitted): void {
  if (!isToolCall(submitted))
    throw new Refusal('BAD_INPUT', "An approved patch is applied at once, so it needs the user's own yes.");
  const awaited = awaitedBy(state, pending);
  if (!awaited.includes('CONFIRMATION'))
    throw new Refusal('CONFLICT', `Proposal ${pending.id} does not wait for its user.`);
  if (awaited.length > 1)
    throw new Refusal('CONFLICT', `Proposal ${pending.id} still waits for its monitors or its review.`);
}

function requireInvitation(
  state: WorkspaceState,
  { actor, time, data }: LedgerEvent<'JudgmentGiven'>,
): PendingProposal {
  const pending = state.pending.get(data.proposal);
  if (
    pending &&
    silentMonitors(pending).includes(actor) &&
    time < (lastDeadline(pending.tiers, [actor]) ?? '')
  )
    return pending;
  throw new Refusal('CONFLICT', `Proposal ${data.proposal} is not open to a judgment by ${actor}.`);
}

function checkMayRead(
  state: WorkspaceState,
  { actor, time }: Pick<LedgerEvent, 'actor' | 'time'>,
  submitted: Submitted,
): void {
  if (state.formerRules?.ignoresReadDenials) return;
  if (isHiddenFrom(state, requirePrincipal(state, actor), submitted, time))
    throw hiddenPatchRefusal(submitted.position, actor);
}

function checkSignature(state: WorkspaceState, { actor, data }: LedgerEvent<'JudgmentGiven'>): void {
  const { publicKey } = requirePrincipal(state, actor);
  const { leafHash, verdict, signature } = data;
  if (publicKey === undefined) {
    if (signature === undefined) return;
    throw new Refusal(
      'BAD_INPUT',
      `${actor} has registered no public key, so a signature cannot be checked.`,
    );
  }
  if (signature === undefined) {
    throw new Refusal(
      'FORBIDDEN',
      `${actor} has registered a public key, so its judgments need a signature.`,
    );
  }
  const text = judgmentText(leafHash, verdict);
  if (!isSignedBy(publicKey, text, signature)) {
    throw new Refusal(
      'FORBIDDEN',
      `The signature is not that of ${actor}'s key over ${JSON.stringify(text)}.`,
    );
  }
}
