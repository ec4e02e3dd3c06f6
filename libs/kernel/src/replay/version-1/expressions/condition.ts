import { isCelError, parse, plan, type CelInput } from '@bufbuild/cel';
import { Refusal } from '@docket/events';
import type { JsonNode } from '@docket/json';
import { environment, TICK, withMeter } from './environment';
import { lint } from './lint';
import type { StepMeter } from '../../../expressions/meter';
import { bracketDepthOf, childrenOf, countNodes, depthOf, ExpressionError, type Expr } from './syntax';
import { toCelValue } from './values';

const MAX_LENGTH = 4096;
const MAX_DEPTH = 64;
const TOO_DEEP = `it is nested over ${MAX_DEPTH} levels deep`;

export const NODE_VARIABLES = ['before', 'after'];
export const CALL_VARIABLES = ['args'];

export interface ConditionFailure {
  /** Safe to show to anyone. */
  problem: string;
  /** The evaluator's own words, which may quote the data. */
  detail?: string;
}

export type Bindings = Record<string, JsonNode | undefined>;
export type Condition = (bindings: Bindings, meter: StepMeter) => boolean | ConditionFailure;

/** Compiles a CEL expression, or refuses it with the cause. An absent binding is null. */
export function compileCondition(source: string, variables: readonly string[]): Condition {
  const expr = parseAndLint(source, variables);
  const steps = countNodes(expr);
  meterLoops(expr);
  const run = plan(environment, expr);

  return (bindings, meter) => {
    const values = Object.create(null) as Record<string, CelInput>;
    for (const name of variables) values[name] = toCelValue(bindings[name], meter);
    const result = meter.tryCharge(steps) ? withMeter(meter, () => run(values)) : undefined;
    // Checked apart from the result, since `||` and `&&` can absorb an error.
    if (meter.isExhausted) return { problem: `went past the limit of ${meter.limit} expression steps` };
    if (isCelError(result)) return { problem: 'failed', detail: result.message };
    return typeof result === 'boolean' ? result : { problem: 'gave neither true nor false' };
  };
}

function parseAndLint(source: string, variables: readonly string[]): Expr {
  try {
    if (source.length > MAX_LENGTH) throw new ExpressionError(`it is over ${MAX_LENGTH} characters long`);
    // Before parsing, since how deep the parser can go differs between a new process and a warm one.
    const expr = bracketDepthOf(source) > MAX_DEPTH ? undefined : parseExpr(source);
    if (!expr || depthOf(expr) > MAX_DEPTH) throw new ExpressionError(TOO_DEEP);
    lint(expr, variables);
    return expr;
  } catch (error) {
    const cause =
      (error as Error).name === 'RangeError'
        ? TOO_DEEP
        : (error as Error).message.replace('<input>:', 'syntax error at ');
    throw new Refusal('BAD_INPUT', `bad expression: ${cause}`);
  }
}

function parseExpr(source: string): Expr {
  const { expr } = parse(source);
  if (!expr) throw new ExpressionError('it is empty');
  return expr;
}

/** Makes each turn of each loop pay for its body. */
function meterLoops(expr: Expr): void {
  childrenOf(expr).forEach(meterLoops);
  if (expr.exprKind.case !== 'comprehensionExpr') return;
  const loop = expr.exprKind.value;
  if (!loop.loopCondition || !loop.loopStep) return;
  const call = parseExpr(`tick(condition, ${countNodes(loop.loopStep)})`);
  if (call.exprKind.case !== 'callExpr') return;
  call.exprKind.value.function = TICK;
  call.exprKind.value.args[0] = loop.loopCondition;
  loop.loopCondition = call;
}
