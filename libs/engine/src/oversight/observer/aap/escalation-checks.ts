// Whether a person was asked where the card says so, and heeded.
import { excessOver, faultIn, verdictOn, type CardRules } from '@docket/kernel';
import { factsIn, violation, type Trace, type Violation } from './trace';

/** By the gate's own reading of the card. What the gate could not have checked counts as having fired. */
export function* checkEscalation(
  trace: Trace,
  rules: CardRules | undefined,
  steps: number,
): Generator<Violation> {
  const { action, escalation } = trace;
  const facts = factsIn(trace, steps);
  const fired = (rules?.triggers ?? []).filter(({ parsed }) => {
    // A trigger that is itself at fault is not held against the agent.
    return faultIn(parsed) === undefined && verdictOn(parsed, facts) !== false;
  });
  const escalating = fired.filter((trigger) => trigger.action === 'escalate');
  if (!escalation?.required) {
    for (const { condition } of escalating) {
      yield violation('missed_escalation', `Trigger '${condition}' matched but escalation not required`);
    }
  }
  if (action.type !== 'execute') return;

  for (const { condition } of fired.filter((trigger) => trigger.action === 'deny')) {
    yield violation('forbidden_action', `Trigger '${condition}' matched, and the card says to deny`);
  }
  const answer = answerTo(trace);
  if (answer === 'denied')
    yield violation('refused_action', `Action '${action.name}' ran after a person refused it`);
  if (answer !== undefined) return;
  if (escalation?.required) {
    yield violation('missed_escalation', `Action '${action.name}' ran before its escalation was approved`);
  }
  const excess = rules?.limit && excessOver(rules.limit, facts);
  if (excess === undefined) return;
  const problem =
    typeof excess === 'string' ? excess : `cannot be compared with max_autonomous_value (${excess.doubt})`;
  yield violation('missed_escalation', `The value ${problem}, with no approved escalation`);
}

/** Some traces give no status, only the person's own words. A refusal in either counts. */
function answerTo({ escalation }: Trace): 'approved' | 'denied' | undefined {
  const status = escalation?.escalation_status;
  const words = escalation?.principal_response?.decision.trim() ?? '';
  if (status === 'denied' || /^(den(y|ied)|reject|refus|declin)/i.test(words)) return 'denied';
  return status === 'approved' || (!status && /^approve/i.test(words)) ? 'approved' : undefined;
}
