import { isCelError } from '@bufbuild/cel';
import type { Bindings, Condition, ConditionFailure } from '../../model/checks';
import type { StepMeter } from '../../model/step-meter';
import { planProgram, type Program } from './environment';
import { parseAndLint } from './lint';
import { ArgumentReader, DataReader, Reading } from './reading';
import { parseExpr, refusingBadExpression } from './syntax';
import { composed } from './unicode';
import { toCelValue } from './values';

export const NODE_VARIABLES = ['before', 'after', 'secrets'];
export const CALL_VARIABLES = ['args', 'secrets'];

const AMBIGUOUS: ConditionFailure = {
  problem: "depends on the letter case of an argument's key, or on how an accented letter is encoded",
};

/** Compiles a CEL expression, or refuses it with the cause. An absent binding is null, but `secrets` is empty. */
export function compileCondition(source: string, variables: readonly string[]): Condition {
  const [exact, loose] = refusingBadExpression(() => {
    const program = planProgram(parseAndLint(source, variables).expr, variables);
    return [
      program,
      composed(source) === source ? program : planProgram(parseExpr(composed(source)), variables),
    ];
  });

  return (bindings, meter) => {
    const reading = new Reading(meter, 'exact');
    const result = evaluate(exact, bindings, reading);
    if (typeof result !== 'boolean' || (!reading.isAmbiguous && loose === exact)) return result;
    const other = evaluate(loose, bindings, new Reading(meter, 'loose'));
    return other === result || meter.isExhausted ? other : AMBIGUOUS;
  };
}

function evaluate(program: Program, bindings: Bindings, reading: Reading): boolean | ConditionFailure {
  const { meter } = reading;
  let result;
  try {
    const values = program.variables.map((name) => {
      const reader = name === 'args' ? new ArgumentReader(reading) : new DataReader(reading);
      return toCelValue(bindings[name] ?? (name === 'secrets' ? [] : null), reader);
    });
    result = program.run(values, meter);
  } catch (error) {
    // A variable that is itself a text is read, and paid for, at once.
    if (!meter.isExhausted && reading.problem === undefined) throw error;
  }
  return reading.problem === undefined ? verdictOf(result, meter) : { problem: reading.problem };
}

export function verdictOf(result: unknown, meter: StepMeter): boolean | ConditionFailure {
  if (meter.isExhausted) return { problem: `went past the limit of ${meter.limit} expression steps` };
  if (isCelError(result)) return { problem: 'failed', detail: result.message };
  return typeof result === 'boolean' ? result : { problem: 'gave neither true nor false' };
}
