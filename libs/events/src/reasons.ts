import type { Json } from '@docket/json';
import { findEvent, type LedgerEvent, type Payload } from './catalogue';
import type { DenialCode, Stage } from './fields';

/** Why a proposal was denied. */
export interface Reason {
  stage: Stage;
  /** A grant's id, a card's position, a schema's pattern, or the name of an invariant, a budget, a tier or a rule monitor. */
  rule?: string;
  /** A JSON Pointer into the proposal's tree. */
  path?: string;
  message?: string;
  /** What the rule read, by the expressions that read it. */
  values?: Json;
}

/** How much a reader gets: all, what the proposer was told, or nothing of the tree and the rules it did not meet. */
export type ReasonDetail = 'full' | 'proposer' | 'none';

type Decision = Payload<'ProposalDecided'>;

const STAGES_OF_CODES: Partial<Record<DenialCode, Stage>> = {
  REVOKED: 'STANDING',
  HALTED: 'STANDING',
  SUSPENDED: 'STANDING',
  MALFORMED: 'SHAPE',
  FORBIDDEN: 'GRANTS',
  MONITORS: 'MONITORS',
  REVIEW: 'REVIEW',
  WITHDRAWN: 'WITHDRAWAL',
};

/** Empty for an approval. `events` are those of the proposal, for what its rule monitors read and for an earlier release's decision. */
export function reasonsOf(
  decision: Decision,
  detail: ReasonDetail,
  events: readonly LedgerEvent[] = [],
): Reason[] {
  const { data, content } = decision;
  if (data.code === undefined) return [];
  const stage = data.stage ?? inferStage(decision, data.code, events);
  const ruleInBasis = (data.card ?? data.deniedBy?.[0] ?? data.schema ?? data.invariant)?.toString();
  if (detail === 'none') return [{ stage, rule: ruleInBasis }];
  const isFull = detail === 'full';
  const whole = {
    stage,
    rule: data.rule ?? ruleInBasis,
    path: (isFull ? content?.fullPath : undefined) ?? content?.path,
    message: (isFull ? content?.detail : undefined) ?? content?.explanation,
  };
  return (content?.reasons ?? [{}]).map(({ rule = whole.rule, message = whole.message, values }) => {
    const read = isFull
      ? (values ?? (stage === 'MONITORS' ? readByMonitor(rule, events) : undefined))
      : undefined;
    return { ...whole, rule, message, ...(read !== undefined && { values: read }) };
  });
}

function readByMonitor(monitor: string | undefined, events: readonly LedgerEvent[]): Json | undefined {
  for (const event of events)
    if (event.type === 'RuleJudged' && event.data.monitor === monitor) return event.content?.values;
  return undefined;
}

function inferStage({ data, content }: Decision, code: DenialCode, events: readonly LedgerEvent[]): Stage {
  if (data.card !== undefined) return 'CARD';
  if (data.deniedBy) return 'GRANTS';
  if (data.schema !== undefined) return 'SCHEMAS';
  if (data.invariant !== undefined) return 'INVARIANTS';
  // Only the monitors' deadline lists judgments, if only none.
  if (code === 'DEADLINE') return data.judgments ? 'MONITORS' : 'REVIEW';
  const stage = STAGES_OF_CODES[code];
  if (stage) return stage;

  const wasRouted = findEvent(events, 'ProposalRouted') !== undefined;
  if (code === 'CONFLICT') return wasRouted ? 'FRESHNESS' : 'PATCH';
  // What is left is an ERROR that names no rule.
  if (wasRouted) return 'MONITORS';
  const submitted = findEvent(events, 'ProposalSubmitted')?.data;
  if (submitted?.obscured) return 'SHAPE';
  // A tier that is no longer valid gives a detail, and a patch that ran out of work gives none.
  return submitted?.tree === undefined || content?.detail !== undefined ? 'TIERS' : 'PATCH';
}
