// The expressions of budgets and tiers, which can meet both calls and patches.
import type { Stage } from '@docket/events';
import type { Json } from '@docket/json';
import type { Condition, ConditionFailure, ExpressionTraits, Formula } from '../../model/checks';
import type { GateContext } from './context';
import { Denial, describeFailure } from './denial';

/** Such as the `when` of the tier `payments`. */
export interface RulePart {
  stage: Extract<Stage, 'BUDGETS' | 'TIERS'>;
  rule: string;
  field: string;
}

export function applies(context: GateContext, when: Condition | undefined, part: RulePart): boolean {
  const result = when?.(context.bindings, context.meter, context.facts) ?? true;
  if (typeof result !== 'boolean') throw failureOf(context, when, part, result);
  return result;
}

export function valueOf(context: GateContext, formula: Formula, part: RulePart): Json {
  const result = formula(context.bindings, context.meter, context.facts);
  if ('problem' in result) throw failureOf(context, formula, part, result);
  return result.value;
}

/** They read no tree, so the proposer may know all of it. */
export function failureOf(
  { bindings, facts }: GateContext,
  expression: ExpressionTraits | undefined,
  { stage, rule, field }: RulePart,
  failure: ConditionFailure,
): Denial {
  const owner = `the ${stage === 'BUDGETS' ? 'budget' : 'tier'} ${rule}`;
  const problem = `The "${field}" of ${owner} ${describeFailure(failure, true)}, so the proposal is denied.`;
  return new Denial(stage, 'ERROR', problem, { rule, values: expression?.valuesRead?.(bindings, facts) });
}
