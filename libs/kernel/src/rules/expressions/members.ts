// The library evaluates `has`, indexing and map literals itself, and too leniently. So they become calls of these.
import {
  celFunc,
  CelScalar,
  celType,
  isCelList,
  isCelMap,
  isCelUint,
  mapType,
  type CelFunc,
} from '@bufbuild/cel';
import { hasKey } from './comparisons';
import { callOf, childrenOf, constantOf, textIn, type Expr } from './syntax';

// No user can write these names.
const [HAS, INDEX, DISTINCT] = ['@has', '@index', '@distinct'];
const { BOOL, DYN, STRING } = CelScalar;
const MAP = mapType(DYN, DYN);

export const MEMBERS: CelFunc[] = [
  celFunc(HAS, [DYN, STRING], BOOL, (value, field) => {
    if (isCelMap(value)) return hasKey(value, field);
    throw new Error(
      `has() cannot look for ${field} in ${value === null ? 'null' : `a ${celType(value).name}`}`,
    );
  }),
  celFunc(INDEX, [DYN, DYN], DYN, (container, index) => {
    const key = isCelUint(index) ? index.value : index;
    const isNumber = typeof key === 'number' || typeof key === 'bigint';
    if (!isNumber && typeof key !== 'string' && typeof key !== 'boolean')
      throw new Error('unsupported key type');
    let member;
    if (isCelMap(container)) member = container.get(key);
    else if (isCelList(container) && isNumber) member = container.get(Number(key));
    if (member === undefined) throw new Error(`field not found: ${key}`);
    return member;
  }),
  celFunc(DISTINCT, [MAP], MAP, (map) => {
    const keys = [...map.keys()].map((key) => (isCelUint(key) ? key.value : key));
    if (new Set(keys).size < keys.length) throw new Error('a map has the same key twice');
    return map;
  }),
];

export function checkMembers(expr: Expr): void {
  childrenOf(expr).forEach(checkMembers);
  const { case: kind, value: node } = expr.exprKind;
  if (kind === 'selectExpr' && node.testOnly && node.operand) {
    expr.exprKind = callOf(
      HAS,
      node.operand,
      constantOf({ case: 'stringValue', value: node.field }),
    ).exprKind;
  } else if (kind === 'callExpr' && node.function === '_[_]' && textIn(node.args[1]) === undefined) {
    node.function = INDEX;
  } else if (kind === 'structExpr') {
    expr.exprKind = callOf(DISTINCT, { ...expr }).exprKind;
  }
}
