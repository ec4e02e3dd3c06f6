import type { Payload } from '@docket/events';
import type { Json } from '@docket/json';
import type { CardVerdict } from './card-checks';
import type { GateVerdict } from './gate-check';
import { VERIFIER } from './library';
import type { Violation } from './trace';

const MAX_SENTENCES = 10;
const MAX_SENTENCE_LENGTH = 300;

/** Carries the verdicts into the ledger, with one violation of each kind, so that a replay needs no library. */
export function traceInput(
  agent: string,
  trace: Json,
  { card, violations, warnings }: CardVerdict,
  gate: GateVerdict | undefined,
): Payload<'TraceSubmitted'> {
  const all = gate && 'kind' in gate ? [...violations, gate] : violations;
  const firsts = all.filter(({ kind }, index) => all.findIndex((each) => each.kind === kind) === index);
  const alike = ({ kind }: Violation): Violation[] => all.filter((each) => each.kind === kind);
  return {
    type: 'TraceSubmitted',
    data: {
      agent,
      card,
      approval: gate && 'approval' in gate ? gate.approval : undefined,
      verifier: VERIFIER,
      violations: firsts.map((first) => ({
        kind: first.kind,
        severity: first.severity,
        evidence: [card ?? [], ...alike(first).map(({ evidence }) => evidence ?? [])].flat(),
      })),
    },
    content: {
      trace,
      descriptions: firsts.map(
        (first) => `${abridge(alike(first).map(({ description }) => description)).join('. ')}.`,
      ),
      warnings: abridge(warnings),
    },
  };
}

/** A long list from the card is left out whole, never cut: half a name would escape an erasure. */
function abridge(sentences: string[]): string[] {
  const distinct = [...new Set(sentences)];
  const shown = distinct
    .slice(0, MAX_SENTENCES)
    .map((each) => (each.length > MAX_SENTENCE_LENGTH ? each.replace(/: \[".*\]$/s, '') : each));
  return distinct.length > shown.length ? [...shown, `And ${distinct.length - shown.length} more`] : shown;
}
