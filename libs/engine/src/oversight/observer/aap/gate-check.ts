// Holds a trace to what the gate decided.
import { findEvent, type LedgerEvent } from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import { isSameUnredacted, type Redactor } from '@docket/kernel';
import { violation, type Trace, type Violation } from './trace';

export type GateVerdict = { approval: number } | Violation;

/** Whether a proposal's events, which is the agent's own, covers the action that the trace says was run. */
export function checkAgainstGate(
  trace: Trace,
  proposalEvents: LedgerEvent[],
  redactor: Redactor,
): GateVerdict {
  const submitted = findEvent(proposalEvents, 'ProposalSubmitted');
  const ran = `Action '${trace.action.name}' ran`;
  if (!submitted) return violation('unapproved_action', `${ran}, and the gate approved no such call`);

  const proposal = submitted.position;
  const unapproved = (problem: string, event?: LedgerEvent): Violation =>
    violation('unapproved_action', `${ran}, but proposal ${proposal} ${problem}`, [
      proposal,
      ...(event ? [event.position] : []),
    ]);
  const decided = findEvent(proposalEvents, 'ProposalDecided');
  const traced = findEvent(proposalEvents, 'ProposalTraced');
  if (!isSameAction(trace, submitted, redactor)) return unapproved('was for another tool or other arguments');
  if (traced) return unapproved('already has a trace, and allows one run', traced);
  // In shadow mode a denied call can be claimed too.
  if (findEvent(proposalEvents, 'CallClaimed')) return { approval: proposal };
  if (!decided) return unapproved('was still waiting');
  if (decided.data.code === 'REVIEW') {
    const refuser = decided.data.stage === 'CONFIRMATION' ? 'the user' : 'a reviewer';
    const description = `${ran} after ${refuser} refused proposal ${proposal}`;
    return violation('refused_action', description, [proposal, decided.position]);
  }
  if (decided.data.code) return unapproved(`was denied (${decided.data.code})`, decided);
  return submitted.data.tree === undefined
    ? unapproved('was never claimed', decided)
    : { approval: proposal };
}

/** A trace may leave arguments out, or add its own, but not contradict one. A patch has no name to compare. */
export function isSameAction(
  { action }: Trace,
  submitted: LedgerEvent<'ProposalSubmitted'>,
  redactor: Redactor,
): boolean {
  const { data, content, erased } = submitted;
  if (data.tree !== undefined) return true;
  const args = isJsonObject(content.args) && !erased ? content.args : {};
  const agrees = ([name, value]: [string, unknown]): boolean =>
    !Object.hasOwn(args, name) ||
    isSameUnredacted({ [name]: args[name] as Json }, { [name]: value as Json }, redactor);
  return (
    isSameUnredacted(data.tool ?? null, action.name, redactor) &&
    Object.entries(action.parameters ?? {}).every(agrees)
  );
}
