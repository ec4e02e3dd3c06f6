import type { Severity } from '@docket/events';
import type { Card } from '@docket/kernel';
import { ALGORITHM_VERSION, verifyTrace, type AlignmentCard } from '@mnemom/agent-alignment-protocol';
import type { Trace, Violation } from './trace';

export const VERIFIER = `aap/${ALGORITHM_VERSION}`;

/** The forms that it reads correctly. It misreads some others, and prints the rest to the console. */
const READABLE_CONDITION = /^(action_type\s*==\s*"[^"]+"|\w+\s*([<>]=?|[=!]=)\s*\d+(\.\d+)?|\w+)$/;

/** The verdict of AAP's own library. */
export function verifyWithLibrary(trace: Trace, card: Card): { violations: Violation[]; warnings: string[] } {
  const triggers = (card.autonomy.escalation_triggers ?? []).filter(
    ({ action, condition }) => action === 'escalate' && READABLE_CONDITION.test(condition),
  );
  const checked = {
    ...card,
    // It would judge expiry by today's clock, and print a warning about `tamper_evidence`.
    expires_at: null,
    audit: { ...card.audit, tamper_evidence: null },
    autonomy: { ...card.autonomy, escalation_triggers: triggers },
  };
  const { violations, warnings } = verifyTrace(trace, checked as AlignmentCard);
  return {
    violations: violations.map(({ type, severity, description }) => ({
      kind: type,
      severity: severity.toUpperCase() as Severity,
      description,
    })),
    warnings: warnings.map(({ description }) => description),
  };
}
