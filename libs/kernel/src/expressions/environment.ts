// The CEL library, with every correction that is made to it.
import { celEnv, celFunc, celMethod, CelScalar, plan, type CelInput, type CelResult } from '@bufbuild/cel';
import { COMPARISONS } from './comparisons';
import { CONVERSIONS } from './conversions';
import { checkMembers, MEMBERS } from './members';
import type { StepMeter } from './meter';
import { LIBRARY, LOOP_FUNCTIONS, metered, meteredMatch, meterLoops, withMeter } from './metering';
import { compilePattern } from './patterns';
import { STRINGS } from './strings';
import { countNodes, type Expr } from './syntax';
import { TIMES } from './time';

const { BOOL, DOUBLE, STRING } = CelScalar;

const matches = [
  celFunc('matches', [STRING, STRING], BOOL, (text, pattern) => meteredMatch(text, pattern, compilePattern)),
  celMethod('matches', STRING, [STRING], BOOL, function (pattern) {
    return meteredMatch(this, pattern, compilePattern);
  }),
];

// Overloads are tried in turn, and JSON's numbers are doubles.
const forDoubles = LIBRARY.filter((func) => func.arguments[0] === DOUBLE);
const others = LIBRARY.filter((func) => func.arguments[0] !== DOUBLE);

/** Of two functions with one signature, the later stands. */
export const environment = celEnv({
  funcs: [
    ...[...forDoubles, ...others, ...COMPARISONS, ...CONVERSIONS, ...STRINGS, ...TIMES].map(metered),
    ...matches,
    ...MEMBERS,
    ...LOOP_FUNCTIONS,
  ],
});

/** Its result means nothing if the meter is then exhausted, since `||` and `&&` can absorb that error. */
export type Program = (values: Record<string, CelInput>, meter: StepMeter) => CelResult | undefined;

/** Rewrites the expression in place. */
export function planProgram(expr: Expr): Program {
  const steps = countNodes(expr);
  meterLoops(expr);
  checkMembers(expr);
  const run = plan(environment, expr);
  return (values, meter) => (meter.tryCharge(steps) ? withMeter(meter, () => run(values)) : undefined);
}
