import { requireEvent, type LedgerEvent, type Outcome, type Payload } from '@docket/events';
import { jsonDepth, stringifyExact, type Json } from '@docket/json';
import type { WorkspaceState } from '../../model/state';
import { CUT_MARK } from '../../model/limits';
import { recordsResultOf } from '../sessions/recording';
import { partsToRemember } from '../sessions/remembering';
import { historyOf } from './follow-up';

export const MAX_RESULT_LENGTH = 256 * 1024;

export interface OutcomeReport {
  outcome: Outcome;
  detail?: Json;
  result?: Json;
  /** The harness has sent only the start of the result. */
  resultCut?: boolean;
  /** What the user said when the host asked. */
  confirmed?: boolean;
}

/** The input that records a report. `redact` comes before a cut, which would leave half a secret unrecognised. */
export function outcomeOf(
  state: WorkspaceState,
  proposal: number,
  events: readonly LedgerEvent[],
  report: OutcomeReport,
  redact: (result: Json) => Json,
): Payload<'OutcomeReported'> {
  const { outcome, detail, confirmed } = report;
  const history = historyOf(proposal, events);
  const submitted = requireEvent(events, 'ProposalSubmitted');
  const isWanted = report.result !== undefined && recordsResultOf(state, submitted.data.tool ?? '');
  const { result, resultCut } = isWanted ? keptOf(state, report, redact) : {};
  const call = outcome === 'SUCCEEDED' ? partsToRemember(state, submitted) : undefined;
  const hasContent = detail !== undefined || result !== undefined || call !== undefined;
  return {
    type: 'OutcomeReported',
    data: { proposal, history, outcome, resultCut, confirmed },
    content: hasContent ? { detail, result, call } : undefined,
  };
}

function keptOf(
  { limits }: WorkspaceState,
  { result = null, resultCut }: OutcomeReport,
  redact: (result: Json) => Json,
): { result?: Json; resultCut?: true } {
  const textOf = (value: Json): string => (typeof value === 'string' ? value : stringifyExact(value));
  if (!resultCut && jsonDepth(result) <= limits.jsonDepth && textOf(result).length <= MAX_RESULT_LENGTH)
    return { result };
  const start = textOf(redact(result)).slice(0, MAX_RESULT_LENGTH).toWellFormed();
  return { result: start.endsWith(CUT_MARK) ? start : start + CUT_MARK, resultCut: true };
}
