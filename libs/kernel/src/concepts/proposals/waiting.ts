// The inputs that a held proposal waits for.
import { Refusal, SERVER_ACTOR, type LedgerEvent } from '@docket/events';
import { Denial } from '../../gate/denial';
import type { Decider } from '../../model/decider';
import {
  lastDeadline,
  silentMonitors,
  withVerdict,
  type Hold,
  type Submitted,
} from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { hiddenPatchRefusal, isHiddenFrom } from '../../rules/grants/hidden-patch';
import { isSignedBy, judgmentText } from '../principals/signature';
import { advance } from './advance';
import { denial } from './decision';
import { interruptions } from './interruptions';
import { evolveHolds, verdictIn } from './pending-evolution';

export const waiting: Decider<'JudgmentGiven' | 'ProposalReviewed' | 'ProposalWithdrawn' | 'DeadlinePassed'> =
  {
    allow: {
      JudgmentGiven: ['MONITOR'],
      ProposalReviewed: ['REVIEWER'],
      ProposalWithdrawn: ['AGENT', 'OPERATOR'],
      DeadlinePassed: [SERVER_ACTOR],
    },
    decide: {
      JudgmentGiven(state, input) {
        const hold = withVerdict(requireInvitation(state, input), verdictIn(input));
        checkSignature(state, input);
        const submitted = state.undecided.get(hold.id);
        if (!submitted) return [];
        checkMayRead(state, input, submitted);
        return advance(state, hold, submitted, input);
      },
      ProposalReviewed(state, { position, time, actor, data: { proposal, approve } }) {
        const [hold, submitted] = requirePending(state, proposal);
        if (hold.agent === actor) throw new Refusal('FORBIDDEN', 'Nobody reviews their own proposal.');
        checkMayRead(state, { actor, time }, submitted);
        if (!hold.wait?.isInReview)
          throw new Refusal('CONFLICT', `Proposal ${proposal} has not been put to review.`);
        return advance(state, hold, submitted, { time, review: { position, approves: approve } });
      },
      ProposalWithdrawn(state, { actor, data: { proposal } }) {
        const [, submitted] = requirePending(state, proposal);
        if (submitted.actor !== actor)
          throw new Refusal('FORBIDDEN', 'Only its proposer can withdraw a proposal.');
        return [denial(state, submitted, new Denial('WITHDRAWN', 'Its proposer withdrew it.'))];
      },
      DeadlinePassed(state, input) {
        const [hold, submitted] = requirePending(state, input.data.proposal);
        if (!isOverdue(hold, input.time))
          throw new Refusal('CONFLICT', `Proposal ${hold.id} is not overdue.`);
        return advance(state, hold, submitted, input);
      },
    },
    react: interruptions,
    *due(state, time) {
      for (const proposal of state.holds.overdue(time)) {
        if (isOverdue(state.holds.get(proposal), time)) yield { type: 'DeadlinePassed', data: { proposal } };
      }
    },
    evolve: evolveHolds,
  };

function isOverdue(hold: Hold | undefined, time: string): boolean {
  return hold?.wait?.deadline !== undefined && hold.wait.deadline <= time;
}

function requirePending(state: WorkspaceState, proposal: number): [Hold, Submitted] {
  const [hold, submitted] = [state.holds.get(proposal), state.undecided.get(proposal)];
  if (!hold || !submitted) throw new Refusal('CONFLICT', `Proposal ${proposal} is not pending.`);
  return [hold, submitted];
}

function requireInvitation(state: WorkspaceState, { actor, time, data }: LedgerEvent<'JudgmentGiven'>): Hold {
  const hold = state.holds.get(data.proposal);
  if (hold && silentMonitors(hold).includes(actor) && time < (lastDeadline(hold.tiers, [actor]) ?? ''))
    return hold;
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
