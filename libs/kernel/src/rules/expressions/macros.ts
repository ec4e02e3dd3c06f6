// `cel.bind` and loops with two variables, which the library lacks. They are first expanded to the comprehensions of
// CEL's extensions, which is how lint and erasure see them, and then lowered to what the library can run.
import {
  celFunc,
  celList,
  celMap,
  CelScalar,
  celType,
  isCelList,
  isCelMap,
  listType,
  mapType,
  type CelFunc,
  type CelList,
  type CelMap,
  type CelValue,
} from '@bufbuild/cel';
import { charge } from './metering';
import { substitute } from './scopes';
import {
  callIn,
  callOf,
  childrenOf,
  constantOf,
  ExpressionError,
  identOf,
  intOf,
  listOf,
  nameIn,
  type Call,
  type Expr,
} from './syntax';

type Loop = Extract<Expr['exprKind'], { case: 'comprehensionExpr' }>['value'];
type Fold = Pick<Loop, 'accuInit' | 'loopStep'> & Partial<Pick<Loop, 'loopCondition' | 'result'>>;
type MapKey = Parameters<CelMap['get']>[0] & (string | bigint | boolean);

// No user can write these names.
const [RESULT, UNUSED] = ['@result', '@unused'];
const [PAIRS, NEW_LIST, APPEND, NEW_MAP, INSERT] = ['@pairs', '@newList', '@append', '@newMap', '@insert'];
const { DYN } = CelScalar;
const [LIST, MAP] = [listType(DYN), mapType(DYN, DYN)];

const soFar = (): Expr => identOf(RESULT);
const boolOf = (value: boolean): Expr => constantOf({ case: 'boolValue', value });
const onlyIf = (test: Expr | undefined, step: Expr): Expr =>
  test ? callOf('_?_:_', test, step, soFar()) : step;

const existsOne = (test: Expr): Fold => ({
  accuInit: intOf(0),
  loopStep: onlyIf(test, callOf('_+_', soFar(), intOf(1))),
  result: callOf('_==_', soFar(), intOf(1)),
});

const TESTS: Record<string, (test: Expr) => Fold> = {
  all: (test) => ({
    accuInit: boolOf(true),
    loopCondition: callOf('@not_strictly_false', soFar()),
    loopStep: callOf('_&&_', soFar(), test),
  }),
  exists: (test) => ({
    accuInit: boolOf(false),
    loopCondition: callOf('@not_strictly_false', callOf('!_', soFar())),
    loopStep: callOf('_||_', soFar(), test),
  }),
  existsOne,
  exists_one: existsOne,
};

const TRANSFORMS: Record<string, (key: Expr, value: Expr, filter?: Expr) => Fold> = {
  transformList: (_, value, filter) => ({
    accuInit: callOf(NEW_LIST),
    loopStep: onlyIf(filter, callOf(APPEND, soFar(), value)),
  }),
  transformMap: (key, value, filter) => ({
    accuInit: callOf(NEW_MAP),
    loopStep: onlyIf(filter, callOf(INSERT, soFar(), key, value)),
  }),
};

/** Rewrites the expression in place. */
export function expandMacros(expr: Expr): void {
  childrenOf(expr).forEach(expandMacros);
  const call = callIn(expr);
  const loop = call?.target && (expandBinding(call) ?? expandLoop(call));
  if (loop) expr.exprKind = { case: 'comprehensionExpr', value: loop };
}

/** The parts of an expanded `cel.bind(name, value, body)`. */
export function bindingIn({ exprKind: kind }: Expr): { name: string; value: Expr; body: Expr } | undefined {
  if (kind.case !== 'comprehensionExpr' || kind.value.iterVar !== UNUSED) return undefined;
  const { accuVar: name, accuInit: value, result: body } = kind.value;
  return value && body && { name, value, body };
}

function expandBinding({ function: name, target, args }: Call): Loop | undefined {
  if (name !== 'bind' || nameIn(target) !== 'cel') return undefined;
  const [accuVar, accuInit, result] = [nameIn(args[0]), args[1], args[2]];
  if (!isName(accuVar) || args.length !== 3)
    throw new ExpressionError('write cel.bind(name, value, expression), with a plain name first');
  const fold = { accuInit, loopCondition: boolOf(false), loopStep: identOf(accuVar), result };
  return { ...loopOver(listOf(), UNUSED, '', fold), accuVar };
}

function expandLoop({ function: name, target, args }: Call): Loop | undefined {
  const test = Object.hasOwn(TESTS, name) ? TESTS[name] : undefined;
  const transform = Object.hasOwn(TRANSFORMS, name) ? TRANSFORMS[name] : undefined;
  if (!test && !transform) return undefined;
  const [key, value] = args.map(nameIn);
  const [last, filter, ...extra] = args.slice(2).reverse();
  if (!isName(key) || !isName(value) || key === value || !last || (test ? filter : extra[0])) {
    const forms = test
      ? `${name}(item, test) or ${name}(index, item, test)`
      : `${name}(index, item, result) or ${name}(index, item, test, result)`;
    throw new ExpressionError(`write ${forms}, with a different plain name for each variable`);
  }
  const fold = test?.(last) ?? transform?.(identOf(key), last, filter);
  return fold && loopOver(target, key, value, fold);
}

function isName(name: string | undefined): name is string {
  return name !== undefined && !name.startsWith('.');
}

function loopOver(iterRange: Expr | undefined, iterVar: string, iterVar2: string, fold: Fold): Loop {
  return {
    $typeName: 'cel.expr.Expr.Comprehension',
    iterRange,
    iterVar,
    iterVar2,
    accuVar: RESULT,
    loopCondition: boolOf(true),
    result: soFar(),
    ...fold,
  };
}

/** Rewrites the expression in place. */
export function lowerMacros(expr: Expr, depth = 0): void {
  for (const child of childrenOf(expr)) lowerMacros(child, depth + 1);
  if (expr.exprKind.case !== 'comprehensionExpr') return;
  const [loop, binding, local] = [expr.exprKind.value, bindingIn(expr), `@local${depth}`];
  if (binding) {
    // As the one step of a loop, the value may be an error, which then counts only where the name is used.
    substitute(binding.body, binding.name, () => identOf(local));
    const fold = { accuInit: boolOf(false), loopStep: binding.value, result: binding.body };
    expr.exprKind.value = { ...loopOver(listOf(boolOf(true)), UNUSED, '', fold), accuVar: local };
  } else if (loop.iterVar2 !== '' && loop.iterRange && loop.loopStep) {
    for (const [index, name] of [loop.iterVar, loop.iterVar2].entries())
      substitute(loop.loopStep, name, () => callOf('_[_]', identOf(local), intOf(index)));
    Object.assign(loop, { iterRange: callOf(PAIRS, loop.iterRange), iterVar: local, iterVar2: '' });
  }
}

function pairsOf(range: CelValue): CelList[] {
  if (!isCelList(range) && !isCelMap(range)) throw new Error(`cannot loop over a ${celType(range).name}`);
  const pairs = isCelMap(range) ? [...range] : Array.from(range, (item, index) => [BigInt(index), item]);
  charge(pairs.length);
  return pairs.map((pair) => celList(pair));
}

// Only its own loop can see a result that is being built, so that grows in place, at a flat price for each item.
type GrowingList = CelList & { items?: CelValue[] };
type GrowingMap = CelMap & { members?: Map<MapKey, CelValue> };

export const MACRO_FUNCTIONS: CelFunc[] = [
  celFunc(PAIRS, [DYN], LIST, pairsOf),
  celFunc(NEW_LIST, [], LIST, (): GrowingList => {
    const items: CelValue[] = [];
    return Object.assign(celList(items), { items });
  }),
  celFunc(APPEND, [LIST, DYN], LIST, (list: GrowingList, item) => {
    list.items?.push(item);
    return list;
  }),
  celFunc(NEW_MAP, [], MAP, (): GrowingMap => {
    const members = new Map<MapKey, CelValue>();
    return Object.assign(celMap(members), { members });
  }),
  celFunc(INSERT, [MAP, DYN, DYN], MAP, (map: GrowingMap, key, value) => {
    map.members?.set(key as MapKey, value);
    return map;
  }),
];
