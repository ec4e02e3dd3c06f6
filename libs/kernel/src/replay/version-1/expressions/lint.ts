// Finds what would make an expression fail whatever the data, so that it is refused when it is set.
import { environment } from './environment';
import { compilePattern } from './patterns';
import { childrenOf, ExpressionError, type Expr } from './syntax';

/** `json` is a value from a tree or from arguments; `unknown` is anything not worked out. */
type Kind = 'json' | 'bool' | 'int' | 'double' | 'string' | 'other' | 'unknown';
type Scope = ReadonlyMap<string, Kind>;
type Call = Extract<Expr['exprKind'], { case: 'callExpr' }>['value'];

const TYPE_NAMES = ['int', 'uint', 'double', 'bool', 'string', 'bytes', 'list', 'map', 'null_type', 'type'];
const SPECIAL_FORMS = ['_&&_', '_||_', '_?_:_', '_[_]', '@not_strictly_false'];
const ARITHMETIC = ['_+_', '_-_', '_*_', '_/_', '_%_'];
const KIND_BY_NAME: Record<string, Kind> = { bool: 'bool', int: 'int', double: 'double', string: 'string' };

export function lint(expr: Expr, variables: readonly string[]): void {
  const kind = kindOf(expr, new Map(variables.map((name) => [name, 'json'])));
  if (kind !== 'bool' && kind !== 'json' && kind !== 'unknown') {
    throw new ExpressionError('it must give true or false');
  }
}

function kindOf(expr: Expr, scope: Scope): Kind {
  const { exprKind: node } = expr;
  if (node.case === 'identExpr') return kindOfName(node.value.name, scope);
  if (node.case === 'constExpr') {
    return (
      KIND_BY_NAME[node.value.constantKind.case?.replace(/^(bool|int|double|string).*/, '$1') ?? ''] ??
      'other'
    );
  }
  if (node.case === 'comprehensionExpr') {
    const [range, ...body] = childrenOf(expr);
    const itemKind = range && kindOf(range, scope) === 'json' ? 'json' : 'unknown';
    const inner = new Map(scope).set(node.value.iterVar, itemKind).set(node.value.accuVar, 'unknown');
    for (const part of body) kindOf(part, inner);
    return 'unknown';
  }
  const kinds = childrenOf(expr).map((child) => kindOf(child, scope));
  if (node.case === 'callExpr') return kindOfCall(node.value, kinds);
  if (node.case !== 'selectExpr') return 'other';
  return node.value.testOnly ? 'bool' : memberKind(kinds);
}

function kindOfName(name: string, scope: Scope): Kind {
  const kind = scope.get(name) ?? (TYPE_NAMES.includes(name) ? 'other' : undefined);
  if (kind) return kind;
  const known = [...scope.keys()].filter((variable) => !variable.startsWith('@')).join(' and ');
  throw new ExpressionError(`"${name}" is unknown; this expression can use ${known}`);
}

function memberKind([container]: Kind[]): Kind {
  return container === 'json' ? 'json' : 'unknown';
}

function kindOfCall(call: Call, kinds: Kind[]): Kind {
  if (call.function === '_[_]') return memberKind(kinds);
  if (SPECIAL_FORMS.includes(call.function)) return 'unknown';
  const overloads = [...(environment.funcs.find(call.function) ?? [])];
  if (overloads.length === 0) throw new ExpressionError(`there is no function "${call.function}"`);
  const fitting = overloads.filter(
    (overload) => !overload.target === !call.target && overload.arguments.length === call.args.length,
  );
  if (fitting.length === 0) {
    throw new ExpressionError(
      `"${call.function}" is called wrongly; its forms are ${overloads.map(({ id }) => id).join(', ')}`,
    );
  }
  if (call.function === 'matches') checkPattern(call.args[0]);
  if (ARITHMETIC.includes(call.function)) return kindOfArithmetic(call.function, kinds);
  const [result = '', ...others] = new Set(fitting.map((overload) => overload.result.name));
  return others.length > 0 || result === 'dyn' ? 'unknown' : (KIND_BY_NAME[result] ?? 'other');
}

function kindOfArithmetic(operator: string, kinds: Kind[]): Kind {
  const hasDouble = kinds.includes('json') || kinds.includes('double');
  if (hasDouble && (kinds.includes('int') || operator === '_%_')) {
    throw new ExpressionError(
      'JSON numbers are doubles, and CEL does no arithmetic between a double and an int: ' +
        'write 1.0 for 1, or convert with int(...) or double(...)',
    );
  }
  return kinds.find((kind) => kind === 'int' || kind === 'double' || kind === 'string') ?? memberKind(kinds);
}

function checkPattern(argument: Expr | undefined): void {
  const constant = argument?.exprKind.case === 'constExpr' ? argument.exprKind.value.constantKind : undefined;
  if (constant?.case !== 'stringValue') return;
  try {
    compilePattern(constant.value);
  } catch (error) {
    throw new ExpressionError(`its regular expression is not valid RE2 (${(error as Error).message})`);
  }
}
