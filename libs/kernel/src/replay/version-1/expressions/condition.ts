// Version 1 used the CEL library as it came, with none of today's corrections, and took JSON just as it was.
// It needs no lint: whatever a ledger holds was accepted.
import { celEnv, celMethod, CelScalar, plan, type CelInput } from '@bufbuild/cel';
import { childOf } from '@docket/json';
import type { Condition } from '../../../model/checks';
import { verdictOf } from '../../../rules/expressions/condition';
import {
  LIBRARY,
  LOOP_FUNCTIONS,
  metered,
  meteredMatch,
  meterLoops,
  withMeter,
} from '../../../rules/expressions/metering';
import { countNodes, parseExpr, refusingBadExpression } from '../../../rules/expressions/syntax';
import { toCelValue, type JsonReader } from '../../../rules/expressions/values';
import { compilePattern } from './patterns';
import { TIME_METHODS } from './time';

const { BOOL, STRING } = CelScalar;

const matches = celMethod('matches', STRING, [STRING], BOOL, function (pattern) {
  return meteredMatch(this, pattern, compilePattern);
});

const environment = celEnv({
  funcs: [...[...LIBRARY, ...TIME_METHODS].map(metered), matches, ...LOOP_FUNCTIONS],
});

const asItIs = (text: string): string => text;

export function compileCondition(source: string, variables: readonly string[]): Condition {
  const expr = refusingBadExpression(() => parseExpr(source));
  const steps = countNodes(expr);
  meterLoops(expr);
  const run = plan(environment, expr);

  return (bindings, meter) => {
    const reader: JsonReader = { meter, text: asItIs, key: asItIs, member: childOf };
    const values = Object.create(null) as Record<string, CelInput>;
    for (const name of variables) values[name] = toCelValue(bindings[name], reader);
    return verdictOf(meter.tryCharge(steps) ? withMeter(meter, () => run(values)) : undefined, meter);
  };
}
