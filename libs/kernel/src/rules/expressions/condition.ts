import { isCelError } from '@bufbuild/cel';
import type { Condition, ConditionFailure } from '../../model/checks';
import type { StepMeter } from '../../model/step-meter';
import { outOfSteps } from './evaluation';
import { compileExpression, type Sort } from './expression';

export const NODE_VARIABLES = ['before', 'after', 'secrets'];
/** `tree` is the whole tree after the patch. */
export const INVARIANT_VARIABLES = ['before', 'after', 'tree', 'secrets'];
export const CALL_VARIABLES = ['args', 'secrets'];

const CONDITION: Sort<boolean> = {
  purpose: 'condition',
  conclude: (value, { meter }) => verdictOf(value, meter),
  isAnswer: (result) => typeof result === 'boolean',
  agree: (exact, loose) => exact === loose,
};

/** Compiles an expression that gives true or false, or refuses it with the cause. It also sees the facts. */
export function compileCondition(source: string, variables: readonly string[]): Condition {
  return compileExpression(source, variables, CONDITION);
}

export function verdictOf(result: unknown, meter: StepMeter): boolean | ConditionFailure {
  if (meter.isExhausted) return outOfSteps(meter);
  if (isCelError(result)) return { problem: 'failed', detail: result.message };
  return typeof result === 'boolean' ? result : { problem: 'gave neither true nor false' };
}
