import type { TimelineStepKind } from '@docket/contract';
import { WORKSPACE_SUBJECT, type LedgerEvent } from '@docket/events';
import { eventView, type EventView } from '../../core/reading/event-view';
import { causeInWords } from '../../core/sentences/phrases';
import { reasonOf, sentenceOn, tell } from '../../core/sentences/tell';
import { shorten } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';

const QUOTED_LENGTH = 600;

const TYPES_OF_KIND: [TimelineStepKind, RegExp][] = [
  ['INCIDENT', /^(Incident|LegalHold|Notification|WhatIf|Report)/],
  ['DECISION', /^(ProposalDecided|DeadlinePassed|BudgetSpent)/],
  ['CONVERSATION', /^(MessageRecorded|ProposalConfirmed|ConfirmationDelegated|SessionClosed)/],
  ['JUDGMENT', /^(JudgmentGiven|RuleJudged|ReviewRequested|ProposalReviewed)/],
  ['LABEL', /^(ProposalLabelled|BadProposalFound|LabelCounted|SampleDrawn)/],
  ['PROPOSAL', /^Proposal/],
  ['EXECUTION', /^(CallClaimed|OutcomeReported|Remembered)/],
  ['TRANSITION', /^(TransitionOrdered|ObserverTransitioned|Finding|LeaseExpired|CardExpired)/],
  ['RESTART', /Restart|^ScopeRestored/],
  [
    'GOVERNANCE',
    /^(Change|Grant|Policy|Principal|Key|Mode|Runtime|Card|Maturity|Demotion|Tree|PatchesReverted|NodeMoved)/,
  ],
];

export function kindOf({ type }: LedgerEvent): TimelineStepKind {
  return TYPES_OF_KIND.find(([, types]) => types.test(type))?.[0] ?? 'OTHER';
}

export function describeTransition(subject: string, change: string, trigger: string): string {
  const who = subject === WORKSPACE_SUBJECT ? 'The workspace' : subject;
  return `${who} was ${change} ${causeInWords(trigger)}`;
}

/** The event's sentence, with the words that were given for it. It quotes content. */
export function describeEvent(event: LedgerEvent, caller: Caller): string {
  const view = eventView(event, caller);
  return withWords(sentenceOn(caller, view), event, view, caller);
}

/** The same for an event that stands alone, and so must say which proposal or grant it concerns. */
export async function describeInFull(event: LedgerEvent, caller: Caller): Promise<string> {
  const view = eventView(event, caller);
  return withWords(await tell(caller, view), event, view, caller);
}

function withWords(sentence: string, event: LedgerEvent, view: EventView, caller: Caller): string {
  if (event.erased === 'dropped') return `${sentence} An erasure or retention has removed its content.`;
  const reason = reasonOf(caller, view);
  return reason === undefined ? sentence : `${sentence} “${shorten(reason, QUOTED_LENGTH)}”`;
}
