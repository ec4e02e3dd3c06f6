// Runs one planned expression in one reading.
import { isCelError, type CelValue } from '@bufbuild/cel';
import type { Bindings, ConditionFailure, Facts } from '../../model/checks';
import type { StepMeter } from '../../model/step-meter';
import { planProgram } from './environment';
import { markReportedJson } from './functions';
import type { Reading } from './reading';
import { namesBoundIn } from './scopes';
import { partsOf, type Expr } from './syntax';
import { factsBeside, REPORTED, sourceOf } from './variables';

/** Turns the value of an expression into its answer. It may throw. */
export type Conclusion<T> = (value: CelValue, reading: Reading) => T | ConditionFailure;
export type Evaluator<T> = (bindings: Bindings, facts: Facts, reading: Reading) => T | ConditionFailure;

/** Rewrites the expression in place. */
export function planEvaluator<T>(
  expr: Expr,
  variables: readonly string[],
  conclude: Conclusion<T>,
  isDecimal = false,
): Evaluator<T> {
  const reported = REPORTED.filter((name) => !isBoundIn(expr, name));
  markReportedJson(expr, reported);
  const program = planProgram(expr, [...variables, ...factsBeside(variables)], isDecimal);
  const sources = program.variables.map((name) => sourceOf(name, variables));
  return (bindings, facts, reading) => {
    const { meter } = reading;
    let result;
    try {
      // A variable that is itself a text is read, and paid for, at once.
      const values = sources.map((source) => source(bindings, facts, reading));
      result = program.run(values, meter, reading);
    } catch (error) {
      if (!meter.isExhausted && reading.problem === undefined) throw error;
    }
    if (result === undefined || isCelError(result) || meter.isExhausted || reading.problem !== undefined)
      return failureOf(reading, isCelError(result) ? result : undefined);
    try {
      return conclude(result, reading);
    } catch (error) {
      return failureOf(reading, error as Error, 'gave a value that cannot be kept as JSON');
    }
  };
}

function isBoundIn(root: Expr, name: string): boolean {
  return partsOf(root).some((expr) => namesBoundIn(expr, 2).includes(name));
}

function failureOf(reading: Reading, error: Error | undefined, problem = 'failed'): ConditionFailure {
  const { advice } = reading;
  if (reading.problem !== undefined) return { problem: reading.problem, ...(advice && { advice }) };
  if (reading.meter.isExhausted) return outOfSteps(reading.meter);
  const detail = error?.message ?? '';
  const miss = reading.misses?.get(detail);
  return miss === undefined ? { problem, detail } : { problem: miss };
}

export function outOfSteps({ limit }: StepMeter): ConditionFailure {
  return { problem: `went past the limit of ${limit} expression steps` };
}
