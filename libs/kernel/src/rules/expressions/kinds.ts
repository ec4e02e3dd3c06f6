// Works out what type each part of an expression has, as far as that can be known without the data.
import type { CelFunc, CelType } from '@bufbuild/cel';
import { environment } from './environment';
import { fieldKindOf, isRecordKind, itemKindOf, kindOfRecordCall } from './record-kinds';
import { SESSION_GET } from './session';
import { callIn, childrenOf, ExpressionError, textIn, type Call, type Expr } from './syntax';
import { TIMESTAMP } from './time';

/** The name of a CEL type; or `json`, for a value from a tree or from arguments; or `agent`; or a record's name, or `list<…>` of one; or `unknown`. */
export type Kind = string;
export type Kinds = (expr: Expr | undefined) => Kind;
type Scope = ReadonlyMap<string, Kind>;

export const JSON_TYPES = ['null_type', 'bool', 'double', 'string', 'list', 'map'];
export const TYPE_NAMES = [...JSON_TYPES, 'int', 'uint', 'bytes', 'type'];
const LOGIC = ['_&&_', '_||_', '@not_strictly_false'];
const ARITHMETIC = ['_+_', '_-_', '_*_', '_/_', '_%_'];
const LITERALS: Record<string, Kind> = {
  nullValue: 'null_type',
  boolValue: 'bool',
  int64Value: 'int',
  uint64Value: 'uint',
  doubleValue: 'double',
  stringValue: 'string',
  bytesValue: 'bytes',
};
/** `user` may also be null, with which anything can be compared. */
const FACT_KINDS: Record<string, Kind> = { agent: 'agent', user: 'string', now: TIMESTAMP.name };
const AGENT_MEMBERS = new Map([
  ['id', 'string'],
  ['groups', 'list'],
]);

/** Throws at a name that is unknown, and at a call that no data could make right. */
export function inferKinds(root: Expr, variables: readonly string[], facts: readonly string[]): Kinds {
  const kinds = new Map<Expr | undefined, Kind>();
  const infer = (expr: Expr, scope: Scope): Kind => {
    const kind = kindOf(expr, scope, infer, kinds);
    kinds.set(expr, kind);
    return kind;
  };
  const scope = new Map(variables.map((name) => [name, 'json']));
  for (const name of facts) scope.set(name, FACT_KINDS[name] ?? 'json');
  infer(root, scope);
  return (expr) => kinds.get(expr) ?? 'unknown';
}

export function mayBe(kind: Kind, type: string): boolean {
  if (kind === 'agent') return type === 'map';
  if (itemKindOf(kind)) return type === 'list';
  return kind === type || kind === 'unknown' || (kind === 'json' && JSON_TYPES.includes(type));
}

export function describeKind(kind: Kind): string {
  if (kind === 'json') return 'a JSON value';
  if (kind === 'unknown') return 'a value';
  if (itemKindOf(kind)) return `a list of ${itemKindOf(kind)}s`;
  return kind === 'int' || kind === 'agent'
    ? `an ${kind}`
    : `a ${kind.replace('google.protobuf.', '').toLowerCase()}`;
}

function kindOf(
  expr: Expr,
  scope: Scope,
  infer: (expr: Expr, scope: Scope) => Kind,
  known: ReadonlyMap<Expr | undefined, Kind>,
): Kind {
  const { exprKind: node } = expr;
  if (node.case === 'identExpr') return kindOfName(node.value.name, scope);
  if (node.case === 'constExpr') return LITERALS[node.value.constantKind.case ?? ''] ?? 'unknown';
  if (node.case === 'comprehensionExpr') {
    const [range, start, ...body] = childrenOf(expr) as [Expr, Expr, ...Expr[]];
    const { iterVar, iterVar2, accuVar } = node.value;
    const [rangeKind, inner] = [infer(range, scope), new Map(scope)];
    if (isRecordKind(rangeKind))
      throw new ExpressionError(`a ${rangeKind} is no list. Loop over one of its fields`);
    if (iterVar2 !== '')
      inner.set(iterVar, rangeKind === 'list' || itemKindOf(rangeKind) ? 'int' : 'unknown');
    inner.set(iterVar2 || iterVar, memberKind(rangeKind)).set(accuVar, infer(start, scope));
    const result = body.map((part) => infer(part, inner)).at(-1) ?? 'unknown';
    const item = known.get(itemAddedBy(node.value.loopStep)) ?? '';
    return result === 'list' && isRecordKind(item) ? `list<${item}>` : result;
  }
  const kinds = childrenOf(expr).map((child) => infer(child, scope));
  if (node.case === 'callExpr') return kindOfCall(node.value, kinds);
  if (node.case === 'selectExpr') {
    const kind = memberKind(kinds[0], node.value.field);
    return node.value.testOnly ? 'bool' : kind;
  }
  if (node.case !== 'structExpr') return 'list';
  if (node.value.messageName !== '')
    throw new ExpressionError(`there is no type "${node.value.messageName}"`);
  if (kinds.some((kind, index) => index % 2 === 0 && kind === 'double'))
    throw new ExpressionError("a map's key cannot be a double");
  return 'map';
}

/** What a step of `filter`, `map` or `transformList` adds to the result. */
function itemAddedBy(step: Expr | undefined): Expr | undefined {
  const { function: name, args: [, second] = [] } = callIn(step) ?? {};
  if (name === '_?_:_') return itemAddedBy(second);
  if (name === '_+_' && second?.exprKind.case === 'listExpr') return childrenOf(second)[0];
  return name === '@append' ? second : undefined;
}

function kindOfName(name: string, scope: Scope): Kind {
  const kind = scope.get(name) ?? (TYPE_NAMES.includes(name) ? 'type' : undefined);
  if (kind) return kind;
  const known = [...scope.keys()].filter((variable) => !variable.startsWith('@'));
  const list = [known.slice(0, -1).join(', '), ...known.slice(-1)].filter(Boolean).join(' and ');
  throw new ExpressionError(`"${name}" is unknown; this expression can use ${list}`);
}

function memberKind(container: Kind | undefined, key?: string): Kind {
  if (container === 'agent' && key !== undefined) {
    const kind = AGENT_MEMBERS.get(key);
    if (!kind) throw new ExpressionError(`there is no agent.${key}: an agent has id and groups`);
    return kind;
  }
  if (container && isRecordKind(container) && key !== undefined) return fieldKindOf(container, key);
  const item = itemKindOf(container);
  if (item && key !== undefined)
    throw new ExpressionError(`a list has no field "${key}". Use exists() or all()`);
  return item ?? (container === 'json' ? 'json' : 'unknown');
}

function kindOfCall(call: Call, kinds: Kind[]): Kind {
  const { function: name } = call;
  if (name === '_[_]')
    return callIn(call.args[0])?.function === 'split' ? 'string' : memberKind(kinds[0], textIn(call.args[1]));
  if (LOGIC.includes(name)) return requireBooleans(kinds);
  if (name === '_?_:_') {
    requireBooleans(kinds.slice(0, 1));
    return kinds[1] === kinds[2] ? (kinds[1] ?? 'unknown') : 'unknown';
  }
  const overloads = overloadsOf(call);
  const ofRecord = kindOfRecordCall(name, kinds);
  if (ofRecord && name !== 'path' && name !== 'url') return ofRecord;
  const fitting = overloads.filter(({ target, arguments: rest }) =>
    (target ? [target, ...rest] : rest).every((type, index) => accepts(type, kinds[index] ?? 'unknown')),
  );
  const [result, ...others] = new Set(fitting.map((overload) => overload.result.name));
  if (result === undefined) throw new ExpressionError(describeMisfit(name, kinds));
  if (ofRecord) return ofRecord;
  if (name === '_+_' && itemKindOf(kinds[0]) && kinds[0] === kinds[1]) return kinds[0] as Kind;
  if (name === 'json' || name === SESSION_GET) return 'json';
  if (others.length === 0 && result !== 'dyn') return result;
  return ARITHMETIC.includes(name) && kinds.every((kind) => kind === 'json') ? 'json' : 'unknown';
}

function accepts(type: CelType, kind: Kind): boolean {
  return type.name === 'dyn' || mayBe(kind, type.name);
}

function requireBooleans(kinds: Kind[]): Kind {
  const other = kinds.find((kind) => !mayBe(kind, 'bool'));
  if (other) throw new ExpressionError(`it has ${describeKind(other)} where true or false is needed`);
  return 'bool';
}

function overloadsOf({ function: name, target, args }: Call): CelFunc[] {
  const overloads = [...(environment.funcs.find(name) ?? [])];
  if (overloads.length === 0) throw new ExpressionError(`there is no function "${name}"`);
  const fitting = overloads.filter(
    (each) => !each.target === !target && each.arguments.length === args.length,
  );
  if (fitting.length > 0) return fitting;
  throw new ExpressionError(
    `"${name}" is called wrongly; its forms are ${overloads.map(({ id }) => id).join(', ')}`,
  );
}

function describeMisfit(name: string, kinds: Kind[]): string {
  const hasDouble = kinds.includes('json') || kinds.includes('double');
  if (ARITHMETIC.includes(name) && hasDouble && (kinds.includes('int') || name === '_%_')) {
    return (
      'JSON numbers are doubles, and CEL does no arithmetic between a double and an int: ' +
      'write 1.0 for 1, or convert with int(...) or double(...)'
    );
  }
  const advice = kinds.includes('json') ? ': convert with int(...), timestamp(...) or the like' : '';
  return `"${name.replace(/[_@]/g, '')}" cannot be applied to ${kinds.map(describeKind).join(' and ')}${advice}`;
}
