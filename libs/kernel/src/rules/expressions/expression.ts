// What conditions and formulas share: lint, the two readings, and their traits.
import type { Bindings, ConditionFailure, ExpressionTraits, Facts } from '../../model/checks';
import type { StepMeter } from '../../model/step-meter';
import { planEvaluator, type Conclusion } from './evaluation';
import { parseAndExpand } from './expansion';
import type { Kind } from './kinds';
import { parseAndLint } from './lint';
import { Reading, type Purpose } from './reading';
import { readsFolders } from './record-kinds';
import { freeNamesIn } from './scopes';
import { memoriesUsedIn, sessionMemberIn } from './session';
import { callIn, partsOf, refusingBadExpression, type Expr } from './syntax';
import { composed } from './unicode';
import { valuesReader } from './values-read';
import { factsBeside } from './variables';

/** What sets one sort of expression apart. */
export interface Sort<T> {
  purpose: Purpose;
  /** Refuses an expression whose result is of this kind. Without it, true or false is needed. */
  checkResult?: (kind: Kind) => void;
  conclude: Conclusion<T>;
  isAnswer(result: T | ConditionFailure): result is T;
  agree(exact: T, loose: T, readings: Reading[]): boolean;
}

type Expression<T> = (bindings: Bindings, meter: StepMeter, facts: Facts) => T | ConditionFailure;

const AMBIGUOUS: ConditionFailure = {
  problem: "depends on the letter case of an argument's key, or on how an accented letter is encoded",
};

/** Compiles a CEL expression, or refuses it with the cause. */
export function compileExpression<T>(
  source: string,
  variables: readonly string[],
  sort: Sort<T>,
): Expression<T> & ExpressionTraits {
  const added = factsBeside(variables);
  const { traits, exact, loose } = refusingBadExpression(() => {
    const { expr } = parseAndLint(source, variables, added, sort.checkResult);
    const traits = traitsOf(expr, [...variables, ...added]);
    const isDecimal = sort.purpose === 'formula' || handlesAmounts(expr, traits);
    const exact = planEvaluator(expr, variables, sort.conclude, isDecimal);
    if (composed(source) === source) return { traits, exact, loose: exact };
    const loose = planEvaluator(
      parseAndExpand(composed(source), added).expr,
      variables,
      sort.conclude,
      isDecimal,
    );
    return { traits, exact, loose };
  });

  const expression: Expression<T> = (bindings, meter, facts) => {
    const first = new Reading(meter, 'exact', sort.purpose, facts);
    const result = exact(bindings, facts, first);
    if (!sort.isAnswer(result) || (!first.isAmbiguous && loose === exact)) return result;
    const second = new Reading(meter, 'loose', sort.purpose, facts);
    const other = loose(bindings, facts, second);
    if (meter.isExhausted) return other;
    return sort.isAnswer(other) && sort.agree(result, other, [first, second]) ? result : AMBIGUOUS;
  };
  return Object.assign(expression, traits, { valuesRead: valuesReader(source, variables) });
}

/** Other conditions keep CEL's own arithmetic, as those that release 0.1.0 stored must. */
function handlesAmounts(expr: Expr, { variables = [] }: ExpressionTraits): boolean {
  if (variables.includes('session') || variables.includes('context')) return true;
  return partsOf(expr).some((part) => callIn(part)?.function === 'sum');
}

function traitsOf(expr: Expr, known: string[]): ExpressionTraits {
  const named = [...freeNamesIn(expr), ...(partsOf(expr).some(sessionMemberIn) ? ['session'] : [])];
  if (partsOf(expr).some(readsFolders)) named.push('context');
  return { variables: known.filter((name) => named.includes(name)), memories: memoriesUsedIn(expr) };
}
