// What a proposal got, and whether that is what a step expects.
import { findEvent, reasonsOf, type DenialCode, type Reason, type Refusal } from '@docket/events';
import { awaitedBy, type Approver } from '../concepts/proposals/awaited';
import type { PendingProposal } from '../model/pending-proposal';
import { answerAskedBy, type Expectation } from './format';
import type { RulesUnderTest } from './rules-under-test';
import type { Sandbox } from './sandbox';

export interface Answer {
  /** REFUSED is for a request that left no event. */
  status: 'APPROVED' | 'PENDING' | 'DENIED' | 'REFUSED';
  code?: DenialCode;
  awaits?: Approver[];
  tiers?: string[];
  /** What the sender is told. */
  explanation?: string;
  /** With what only operators and auditors are told. */
  fullExplanation?: string;
  reasons?: Reason[];
}

/** A broken rule or a mistyped patch would otherwise pass for the denial that the test is about. */
const ONLY_BY_NAME: (DenialCode | undefined)[] = ['ERROR', 'MALFORMED'];

export function answerTo(proposal: number, sandbox: Sandbox, rules: RulesUnderTest): Answer {
  const events = sandbox.eventsOf(proposal);
  const tiers = findEvent(events, 'ProposalRouted')?.data.tiers.map(({ name }) => name);
  const decision = findEvent(events, 'ProposalDecided');
  if (!decision) {
    const pending = sandbox.state.pending.get(proposal) as PendingProposal;
    return { status: 'PENDING', awaits: awaitedBy(sandbox.state, pending), tiers };
  }
  const { status, code } = decision.data;
  if (status === 'APPROVED') return { status, tiers };
  const { explanation, detail = explanation } = decision.content ?? {};
  const reasons = reasonsOf(decision, 'full', events);
  const denied = { status, code, tiers, explanation, fullExplanation: detail, reasons };
  const { stage, rule } = decision.data;
  return stage === 'GRANTS' && rule !== undefined ? withGrantNamed(denied, Number(rule), rules) : denied;
}

function withGrantNamed(answer: Answer, id: number, rules: RulesUnderTest): Answer {
  const rule = rules.nameOfGrant(id);
  const reword = (text: string | undefined): string | undefined =>
    rules.listed.has(id) ? text?.replace(new RegExp(`\\b[Gg]rant ${id}\\b`), rule) : text;
  return {
    ...answer,
    explanation: reword(answer.explanation),
    fullExplanation: reword(answer.fullExplanation),
    reasons: answer.reasons?.map((reason) => ({
      ...reason,
      rule: rules.nameOfGrant(Number(reason.rule)),
      message: reword(reason.message),
    })),
  };
}

export function refusedWith({ message }: Refusal): Answer {
  return { status: 'REFUSED', explanation: message };
}

export function meets(answer: Answer, expected: Expectation): boolean {
  const { status, code, awaits = [], tiers = [], explanation = '', reasons = [] } = answer;
  const asked = answerAskedBy(expected) ?? 'APPROVED';
  const rules = status === 'PENDING' ? tiers : reasons.map(({ rule }) => rule);
  // What reviewers or monitors deny, their tier denies.
  if (code === 'REVIEW' || code === 'MONITORS' || code === 'DEADLINE') rules.push(...tiers);
  return (
    (asked === code || (asked === status && !ONLY_BY_NAME.includes(code))) &&
    (expected.awaits === undefined || asSet([expected.awaits].flat()) === asSet(awaits)) &&
    (expected.rule === undefined || rules.includes(expected.rule)) &&
    (expected.message === undefined || asWords(explanation).includes(asWords(expected.message)))
  );
}

export function describeExpectation(expected: Expectation): string {
  const { awaits, rule, message } = expected;
  const asked = answerAskedBy(expected);
  return [
    asked ?? 'APPROVED, since the step expects nothing else',
    ...(awaits ? [`awaiting ${[awaits].flat().join(' and ')}`] : []),
    ...(rule === undefined ? [] : [asked === 'PENDING' ? `in the tier ${rule}` : `by ${rule}`]),
    ...(message === undefined ? [] : [`saying ${JSON.stringify(message)}`]),
  ].join(', ');
}

export function describeAnswer({ status, code, awaits = [], tiers = [] }: Answer): string {
  if (status !== 'PENDING') return code ? `${status} with ${code}` : status;
  return `PENDING, awaiting ${awaits.join(' and ')}, in the tier${tiers.length > 1 ? 's' : ''} ${tiers.join(', ')}`;
}

function asSet(names: string[]): string {
  return [...new Set(names)].sort().join();
}

function asWords(text: string): string {
  return text.trim().replace(/\s+/g, ' ').toLowerCase();
}
