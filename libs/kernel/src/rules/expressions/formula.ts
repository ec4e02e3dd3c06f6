// An expression that gives a value: a budget's `sum` and `per`, and a memory's `key`, `value` and `values`.
import { jsonEqual, materialize, type Json } from '@docket/json';
import type { Formula } from '../../model/checks';
import type { StepMeter } from '../../model/step-meter';
import { isRedacted } from '../secrets/token';
import { outOfSteps } from './evaluation';
import { compileExpression, type Sort } from './expression';
import { fieldsOf } from './functions';
import { describeKind } from './kinds';
import { ExpressionError } from './syntax';
import { jsonOf } from './to-json';
import { composed } from './unicode';

const FORMULA: Sort<{ value: Json }> = {
  purpose: 'formula',
  checkResult(kind) {
    if (kind === 'bytes' || kind === 'type')
      throw new ExpressionError(`it gives ${describeKind(kind)} value, which JSON cannot hold`);
  },
  conclude: (value, reading) => ({ value: jsonOf(value, reading) }),
  isAnswer: (result) => 'value' in result,
  // A tool's text is kept as it came, and read both ways by the rule that uses it. The model's may not be in doubt.
  agree: ({ value: exact }, { value: loose }, readings) =>
    jsonEqual(exact, loose) ||
    (!readings.some((reading) => reading.isAmbiguousBeyondReports) &&
      jsonEqual(withComposedTexts(exact), withComposedTexts(loose))),
};

/** The two commonest formulas read no text, so they need neither CEL nor a second reading. */
const SHORTCUTS = new Map<string, (result: Json, meter: StepMeter) => Json | undefined>([
  ['result', (result) => (typeof result === 'string' && isRedacted(result) ? undefined : result)],
  ['fields(result)', (result, meter) => fieldsOf(result, meter)],
]);

/** Compiles an expression that gives JSON, or refuses it with the cause. The value may share parts with the bindings. */
export function compileFormula(source: string, variables: readonly string[]): Formula {
  const formula = compileExpression(source, variables, FORMULA);
  const shortcut = SHORTCUTS.get(source.trim());
  if (!shortcut) return formula;
  const quick: Formula = (bindings, meter, facts) => {
    try {
      meter.charge(1);
      const value = shortcut(materialize(bindings.result ?? null), meter);
      return value === undefined ? formula(bindings, meter, facts) : { value };
    } catch (error) {
      if (meter.isExhausted) return outOfSteps(meter);
      throw error;
    }
  };
  return Object.assign(quick, formula);
}

function withComposedTexts(value: Json): Json {
  if (typeof value === 'string') return composed(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withComposedTexts);
  return Object.entries(value).map(withComposedTexts);
}
