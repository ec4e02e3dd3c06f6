// A tier binds `Pay` as it does `pay`. Its rule monitor must not then let that call through with
// `tool != "pay" || ...`, so a test of `tool` that misses by spelling alone fails.
import {
  celFunc,
  celList,
  CelScalar,
  isCelError,
  isCelList,
  isCelMap,
  type CelEnv,
  type CelFunc,
  type CelValue,
} from '@bufbuild/cel';
import { foldName } from '../resources/names';
import { SEARCHES } from './letter-case';
import { callIn, callOf, constantOf, nameIn, partsOf, type Call, type Expr } from './syntax';

/** No user can write this name. */
const TEST_OF_TOOL = '@tool';
const OPERATORS = ['_==_', '_!=_', '@in'];
const METHODS = [...Object.keys(SEARCHES), 'matches'];
const { DYN, STRING } = CelScalar;

export function isTestOfTool({ function: name, target, args }: Call): boolean {
  const [left, right] = target ? [target, ...args] : args;
  if (OPERATORS.includes(name)) return nameIn(left) === 'tool' || nameIn(right) === 'tool';
  return METHODS.includes(name) && nameIn(left) === 'tool';
}

/** Rewrites the expression in place. */
export function checkTestsOfTool(root: Expr): void {
  for (const expr of partsOf(root)) {
    const call = callIn(expr);
    if (!call || !isTestOfTool(call)) continue;
    const operands = call.target ? [call.target, ...call.args] : call.args;
    const name = constantOf({ case: 'stringValue', value: call.function });
    expr.exprKind = callOf(TEST_OF_TOOL, name, ...operands).exprKind;
  }
}

export function testOfTool(environment: () => CelEnv): CelFunc {
  const holds = (name: string, left: CelValue, right: CelValue): boolean => {
    const func = environment().funcs.find(name);
    const result = METHODS.includes(name)
      ? func?.call(0, left, [right])
      : func?.call(0, undefined, [left, right]);
    if (result === undefined || isCelError(result)) throw new Error(result?.message ?? 'no such overload');
    return result === true;
  };
  return celFunc(TEST_OF_TOOL, [STRING, DYN, DYN], CelScalar.BOOL, (written, left, right) => {
    const name = written === '_!=_' ? '_==_' : written;
    const isMet = holds(name, left, right);
    if (!isMet && typeof left === 'string' && holds(name, foldName(left), inAnySpelling(name, right)))
      throw new Error(`the tool's name differs from the rule's only in letter case or Unicode form`);
    return isMet === (name === written);
  });
}

function inAnySpelling(name: string, sought: CelValue): CelValue {
  if (typeof sought === 'string') return name === 'matches' ? `(?i)${sought}` : foldName(sought);
  if (!isCelList(sought) && !isCelMap(sought)) return sought;
  const names: CelValue[] = [...(isCelMap(sought) ? sought.keys() : sought)];
  return celList(names.filter((each) => typeof each === 'string').map(foldName));
}
