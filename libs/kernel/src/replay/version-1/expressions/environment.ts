// CEL's standard functions and a few string ones, each charging for the size of what it handles.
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
import type { StepMeter } from '../../../expressions/meter';
import { compilePattern } from './patterns';

/** `TICK(condition, steps)` is put round each loop's condition. No user can write this name. */
export const TICK = '@tick';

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
const { BOOL, DYN, INT, STRING } = CelScalar;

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

function charge(steps: number): void {
  activeMeter?.charge(Math.floor(steps));
}

function chargeForText(value: CelValue | undefined): void {
  if (typeof value === 'string' || value instanceof Uint8Array) charge(value.length / CHARACTERS_PER_STEP);
}

function chargeForWhole(value: CelValue): void {
  charge(1);
  if (isCelList(value)) for (const item of value) chargeForWhole(item);
  else if (isCelMap(value)) for (const [, item] of value) chargeForWhole(item);
  else chargeForText(value);
}

function chargeForComparison(name: string, [left = null, right = null]: CelValue[]): void {
  const isContainer = (value: CelValue): boolean => isCelList(value) || isCelMap(value);
  if (name === '@in' ? isCelList(right) : isContainer(left) && isContainer(right)) chargeForWhole(right);
}

function metered(func: CelFunc): CelFunc {
  const isComparison = COMPARISONS.includes(func.name);
  function run(this: CelValue | undefined, ...args: CelValue[]): CelValue {
    chargeForText(this);
    args.forEach(chargeForText);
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

const matches = celMethod('matches', STRING, [STRING], BOOL, function (pattern) {
  charge(pattern.length);
  const compiled = compilePattern(pattern);
  charge((this.length * compiled.stepsPerCharacter) / WORK_PER_STEP);
  return compiled.test(this);
});

// The library chains lists instead, and a long chain overflows the stack at a depth that varies.
const LIST = listType(DYN);
const concatenate = celFunc('_+_', [LIST, LIST], LIST, (left, right) => {
  charge((left.size + right.size) / 4);
  return celList([...left, ...right]);
});

const tick = celFunc(TICK, [DYN, INT], DYN, (condition, steps) => {
  charge(Number(steps));
  return condition;
});

const library = [...celEnv().funcs, ...[...strings].filter(({ name }) => STRING_FUNCTIONS.includes(name))];

export const environment = celEnv({ funcs: [...library.map(metered), matches, concatenate, tick] });
