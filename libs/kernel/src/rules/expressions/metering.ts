// Makes CEL's functions and loops pay for the size of what they handle. Replay of version 1 uses this too,
// so a change to a price changes old decisions.
import {
  celEnv,
  celFunc,
  celList,
  celMethod,
  CelScalar,
  isCelError,
  isCelList,
  isCelMap,
  listType,
  type CelFunc,
  type CelValue,
} from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import type { StepMeter } from '../../model/step-meter';
import type { Pattern } from './patterns';
import { callOf, childrenOf, constantOf, countNodes, type Expr } from './syntax';

/** `TICK(condition, steps)` is put round each loop's condition. No user can write this name. */
const TICK = '@tick';

const CHARACTERS_PER_STEP = 64;
const WORK_PER_STEP = 32;
// Without replace, join and format, whose results can dwarf their arguments.
const STRING_FUNCTIONS = [
  'charAt',
  'indexOf',
  'lastIndexOf',
  'lowerAscii',
  'upperAscii',
  'split',
  'substring',
  'trim',
];
const COMPARISONS = ['_==_', '_!=_', '@in'];
const { DYN, INT } = CelScalar;
const LIST = listType(DYN);

// The library gives functions no context. Evaluation is synchronous, so one slot is enough.
let activeMeter: StepMeter | undefined;

export function withMeter<T>(meter: StepMeter, evaluate: () => T): T {
  activeMeter = meter;
  try {
    return evaluate();
  } finally {
    activeMeter = undefined;
  }
}

export function charge(steps: number): void {
  activeMeter?.charge(Math.floor(steps));
}

function chargeForText(value: CelValue | undefined): void {
  if (typeof value === 'string' || value instanceof Uint8Array) charge(value.length / CHARACTERS_PER_STEP);
}

/** Reads all of a value. */
export function chargeForWhole(value: CelValue): void {
  charge(1);
  if (isCelList(value)) for (const item of value) chargeForWhole(item);
  else if (isCelMap(value)) for (const [, item] of value) chargeForWhole(item);
  else chargeForText(value);
}

export function isContainer(value: CelValue): boolean {
  return typeof value === 'object' && (isCelList(value) || isCelMap(value));
}

function chargeForComparison(name: string, [left = null, right = null]: CelValue[]): void {
  if (name === '@in' ? isCelList(right) : isContainer(left) && isContainer(right)) chargeForWhole(right);
}

export function metered(func: CelFunc): CelFunc {
  const isComparison = COMPARISONS.includes(func.name);
  function run(this: CelValue | undefined, ...args: CelValue[]): CelValue {
    chargeForText(this);
    for (const arg of args) chargeForText(arg);
    if (isComparison) chargeForComparison(func.name, args);
    const result = func.call(0, this, args);
    if (result === undefined || isCelError(result)) throw new Error(result?.message ?? 'no such overload');
    if (isCelList(result)) charge(result.size);
    return result;
  }
  return func.target
    ? celMethod(func.name, func.target, func.arguments, func.result, run)
    : celFunc(func.name, func.arguments, func.result, run);
}

export function meteredMatch(text: string, pattern: string, compile: (source: string) => Pattern): boolean {
  charge(pattern.length);
  const compiled = compile(pattern);
  charge((text.length * compiled.stepsPerCharacter) / WORK_PER_STEP);
  return compiled.test(text);
}

/** The library's own functions, as yet unmetered. */
export const LIBRARY: readonly CelFunc[] = [
  ...celEnv().funcs,
  ...[...strings].filter(({ name }) => STRING_FUNCTIONS.includes(name)),
];

export const LOOP_FUNCTIONS: readonly CelFunc[] = [
  // The library chains lists instead, and a long chain overflows the stack at a depth that varies.
  celFunc('_+_', [LIST, LIST], LIST, (left, right) => {
    charge((left.size + right.size) / 4);
    return celList([...left, ...right]);
  }),
  celFunc(TICK, [DYN, INT], DYN, (condition, steps) => {
    charge(Number(steps));
    return condition;
  }),
];

/** Makes each turn of each loop pay for its body. */
export function meterLoops(expr: Expr): void {
  childrenOf(expr).forEach(meterLoops);
  if (expr.exprKind.case !== 'comprehensionExpr') return;
  const loop = expr.exprKind.value;
  if (!loop.loopCondition || !loop.loopStep) return;
  const steps = constantOf({ case: 'int64Value', value: BigInt(countNodes(loop.loopStep)) });
  loop.loopCondition = callOf(TICK, loop.loopCondition, steps);
}
