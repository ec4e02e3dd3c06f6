import { parse } from '@bufbuild/cel';
import { Refusal } from '@docket/events';

const MAX_LENGTH = 4096;
const MAX_DEPTH = 64;
const TOO_DEEP = `it is nested over ${MAX_DEPTH} levels deep`;

export type Parsed = ReturnType<typeof parse> & { expr: Expr };
export type Expr = NonNullable<ReturnType<typeof parse>['expr']>;
export type Call = Extract<Expr['exprKind'], { case: 'callExpr' }>['value'];
type Constant = Extract<Expr['exprKind'], { case: 'constExpr' }>['value'];

export class ExpressionError extends Error {}

/** Turns whatever is wrong with an expression into a refusal that names the cause. */
export function refusingBadExpression<T>(compile: () => T): T {
  try {
    return compile();
  } catch (error) {
    const { name, message } = error as Error;
    const cause = name === 'RangeError' ? TOO_DEEP : message.replace('<input>:', 'syntax error at ');
    throw new Refusal('BAD_INPUT', `bad expression: ${cause}`);
  }
}

export function checkLength(source: string): void {
  if (source.length > MAX_LENGTH) throw new ExpressionError(`it is over ${MAX_LENGTH} characters long`);
}

export function parseSource(source: string): Parsed {
  checkLength(source);
  // Before parsing, since how deep the parser can go differs between a new process and a warm one.
  if (bracketDepthOf(source) > MAX_DEPTH) throw new ExpressionError(TOO_DEEP);
  const { expr, ...rest } = parse(source);
  if (!expr) throw new ExpressionError('it is empty');
  if (depthOf(expr) > MAX_DEPTH) throw new ExpressionError(TOO_DEEP);
  return { ...rest, expr };
}

export function parseExpr(source: string): Expr {
  return parseSource(source).expr;
}

export function callOf(name: string, ...args: Expr[]): Expr {
  const value: Call = { $typeName: 'cel.expr.Expr.Call', function: name, args };
  return { $typeName: 'cel.expr.Expr', id: 0n, exprKind: { case: 'callExpr', value } };
}

export function constantOf(constantKind: Constant['constantKind']): Expr {
  const value: Constant = { $typeName: 'cel.expr.Constant', constantKind };
  return { $typeName: 'cel.expr.Expr', id: 0n, exprKind: { case: 'constExpr', value } };
}

export function intOf(value: number): Expr {
  return constantOf({ case: 'int64Value', value: BigInt(value) });
}

export function identOf(name: string): Expr {
  const value = { $typeName: 'cel.expr.Expr.Ident', name } as const;
  return { $typeName: 'cel.expr.Expr', id: 0n, exprKind: { case: 'identExpr', value } };
}

export function listOf(...elements: Expr[]): Expr {
  const value = { $typeName: 'cel.expr.Expr.CreateList' as const, elements, optionalIndices: [] };
  return { $typeName: 'cel.expr.Expr', id: 0n, exprKind: { case: 'listExpr', value } };
}

export function callIn(expr: Expr | undefined): Call | undefined {
  return expr?.exprKind.case === 'callExpr' ? expr.exprKind.value : undefined;
}

export function nameIn(expr: Expr | undefined): string | undefined {
  return expr?.exprKind.case === 'identExpr' ? expr.exprKind.value.name : undefined;
}

/** The value of a string literal. */
export function textIn(expr: Expr | undefined): string | undefined {
  const constant = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === 'stringValue' ? constant.value : undefined;
}

/** The pairs that an `==`, a `!=` or an `in` with a list literal compares. */
export function pairsComparedBy({ function: name, args: [left, right] }: Call): [Expr, Expr][] {
  if (!left || !right) return [];
  if (name === '_==_' || name === '_!=_') return [[left, right]];
  if (name !== '@in' || right.exprKind.case !== 'listExpr') return [];
  return right.exprKind.value.elements.map((element) => [left, element]);
}

/** The expression and all its parts, outermost first. */
export function partsOf(expr: Expr): Expr[] {
  return [expr, ...childrenOf(expr).flatMap(partsOf)];
}

export function childrenOf({ exprKind: kind }: Expr): Expr[] {
  const present = (...nodes: (Expr | undefined)[]): Expr[] => nodes.filter((node) => node !== undefined);
  switch (kind.case) {
    case 'selectExpr':
      return present(kind.value.operand);
    case 'callExpr':
      return present(kind.value.target, ...kind.value.args);
    case 'listExpr':
      return kind.value.elements;
    case 'structExpr':
      return kind.value.entries.flatMap(({ keyKind, value }) =>
        present(keyKind.case === 'mapKey' ? keyKind.value : undefined, value),
      );
    case 'comprehensionExpr': {
      const { iterRange, accuInit, loopCondition, loopStep, result } = kind.value;
      return present(iterRange, accuInit, loopCondition, loopStep, result);
    }
    default:
      return [];
  }
}

export function countNodes(expr: Expr): number {
  return childrenOf(expr).reduce((count, child) => count + countNodes(child), 1);
}

function depthOf(expr: Expr): number {
  return 1 + Math.max(0, ...childrenOf(expr).map(depthOf));
}

const COMMENT_OR_STRING = /\/\/[^\r\n]*|[rR]("""|'''|"|')[^]*?\1|("""|'''|"|')(?:\\[^]|[^\\])*?\2/g;

export function withoutTextAndComments(source: string): string {
  return source.replace(COMMENT_OR_STRING, '');
}

function bracketDepthOf(source: string): number {
  let [depth, deepest] = [0, 0];
  for (const character of withoutTextAndComments(source)) {
    if ('([{'.includes(character)) deepest = Math.max(deepest, ++depth);
    else if (')]}'.includes(character)) depth--;
  }
  return deepest;
}
