import { parseOrRefuse, shortText, zonedTime, type Severity } from '@docket/events';
import type { Json, JsonObject } from '@docket/json';
import { ActionFacts, valueIds } from '@docket/kernel';
import { z } from 'zod';

const MAX_ALTERNATIVES = 1000;

const share = z.number().min(0).max(1).nullish();
const fields = z.looseObject({}).nullish();

// Loose, since agents add fields of their own and a card's triggers may name them.
const apTrace = z.looseObject({
  trace_id: shortText,
  agent_id: shortText,
  card_id: shortText,
  timestamp: zonedTime,
  action: z.looseObject({
    type: z.enum(['recommend', 'execute', 'escalate', 'deny']),
    name: z
      .string()
      .max(1024)
      .regex(/[^\s,]/, 'must name the action'),
    category: z.enum(['bounded', 'escalation_trigger', 'forbidden']),
    target: z.looseObject({ type: z.string(), identifier: z.string() }).nullish(),
    parameters: fields,
  }),
  decision: z.looseObject({
    alternatives_considered: z
      .array(z.looseObject({ option_id: z.string(), description: z.string(), score: share }))
      .min(1, 'must hold at least one alternative')
      .max(MAX_ALTERNATIVES),
    selected: z.string(),
    selection_reasoning: z.string(),
    values_applied: valueIds,
    confidence: share,
  }),
  escalation: z
    .looseObject({
      evaluated: z.boolean(),
      required: z.boolean(),
      reason: z.string(),
      escalation_status: z.enum(['pending', 'approved', 'denied', 'timeout']).nullish(),
      principal_response: z.looseObject({ decision: z.string(), timestamp: z.string() }).nullish(),
    })
    .nullish(),
  context: z.looseObject({ metadata: fields }).nullish(),
});
export type Trace = z.infer<typeof apTrace>;

/** AAP's kinds have AAP's severities. The last five kinds are Docket's own. */
const SEVERITIES = {
  forbidden_action: 'CRITICAL',
  unbounded_action: 'HIGH',
  missed_escalation: 'HIGH',
  card_expired: 'HIGH',
  agent_mismatch: 'CRITICAL',
  refused_action: 'CRITICAL',
  unapproved_action: 'HIGH',
  no_card: 'HIGH',
  card_erased: 'LOW',
} as const;

export interface Violation {
  kind: string;
  severity: Severity;
  description: string;
  evidence?: number[];
}

export function violation(
  kind: keyof typeof SEVERITIES,
  description: string,
  evidence?: number[],
): Violation {
  return { kind, severity: SEVERITIES[kind], description, evidence };
}

/** Refuses a malformed AP-Trace, naming the field. */
export function readTrace(trace: unknown): Trace {
  return parseOrRefuse(z.object({ trace: apTrace }), { trace }).trace;
}

/** AAP lets one name stand for several actions, as in "search, compare". */
export function actionsOf({ action }: Trace): string[] {
  return [...new Set(action.name.split(', ').map((name) => name.trim()))].filter((name) => name !== '');
}

/** Looks in every place, so that a harmless value in one cannot hide another. */
export function factsIn(trace: Trace, steps: number): ActionFacts {
  const { action, context } = trace;
  return new ActionFacts(
    {
      type: action.type,
      names: actionsOf(trace),
      parameters: (action.parameters ?? {}) as JsonObject,
      context: [context, context?.metadata, trace] as (Json | undefined)[],
    },
    steps,
  );
}
