// The CEL library, with every correction that is made to it.
import {
  celEnv,
  celFunc,
  celList,
  celMethod,
  CelScalar,
  plan,
  type CelEnv,
  type CelInput,
  type CelResult,
} from '@bufbuild/cel';
import type { StepMeter } from '../../model/step-meter';
import { COMPARISONS } from './comparisons';
import { CONVERSIONS } from './conversions';
import { matchesPattern, SEARCH_METHODS } from './letter-case';
import { checkMembers, MEMBERS } from './members';
import { LIBRARY, LOOP_FUNCTIONS, metered, meterLoops, withMeter } from './metering';
import { STRINGS } from './strings';
import { callOf, childrenOf, constantOf, countNodes, type Expr } from './syntax';
import { TIMES } from './time';
import { checkTestsOfTool, testOfTool } from './tool-name';

/** No user can write this name. */
const VALUES = '@values';
const { BOOL, DOUBLE, STRING } = CelScalar;

const matches = [
  celFunc('matches', [STRING, STRING], BOOL, matchesPattern),
  celMethod('matches', STRING, [STRING], BOOL, function (pattern) {
    return matchesPattern(this, pattern);
  }),
];

// Overloads are tried in turn, and JSON's numbers are doubles.
const forDoubles = LIBRARY.filter((func) => func.arguments[0] === DOUBLE);
const others = LIBRARY.filter((func) => func.arguments[0] !== DOUBLE);

/** Of two functions with one signature, the later stands. */
export const environment: CelEnv = celEnv({
  funcs: [
    ...[
      ...forDoubles,
      ...others,
      ...COMPARISONS,
      ...CONVERSIONS,
      ...STRINGS,
      ...SEARCH_METHODS,
      ...TIMES,
    ].map(metered),
    ...matches,
    testOfTool(() => environment),
    ...MEMBERS,
    ...LOOP_FUNCTIONS,
  ],
});

export interface Program {
  /** The variables that it reads, in the order in which `run` takes their values. */
  variables: string[];
  /** Its result means nothing if the meter is then exhausted, since `||` and `&&` can absorb that error. */
  run(values: CelInput[], meter: StepMeter): CelResult | undefined;
}

/** Rewrites the expression in place. */
export function planProgram(expr: Expr, known: readonly string[]): Program {
  const [steps, variables]: [number, string[]] = [countNodes(expr), []];
  meterLoops(expr);
  checkMembers(expr);
  if (known.includes('tool')) checkTestsOfTool(expr);
  numberVariables(expr, known, variables);
  const run = plan(environment, expr);
  return {
    variables,
    run: (values, meter) =>
      meter.tryCharge(steps) ? withMeter(meter, () => run({ [VALUES]: celList(values) })) : undefined,
  };
}

/** Given `args.a.b`, the library would first look for a variable or a protobuf type of that name, and of `args.a`. */
function numberVariables(expr: Expr, known: readonly string[], found: string[]): void {
  const { case: kind, value: node } = expr.exprKind;
  const inLoop = kind === 'comprehensionExpr' ? known.filter((name) => name !== node.iterVar) : known;
  childrenOf(expr).forEach((child, index) => numberVariables(child, index === 0 ? known : inLoop, found));
  if (kind !== 'identExpr' || !known.includes(node.name)) return;
  if (!found.includes(node.name)) found.push(node.name);
  const index = constantOf({ case: 'int64Value', value: BigInt(found.indexOf(node.name)) });
  node.name = VALUES;
  expr.exprKind = callOf('_[_]', { ...expr }, index).exprKind;
}
