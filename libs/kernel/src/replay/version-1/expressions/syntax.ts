import type { parse } from '@bufbuild/cel';

export type Expr = NonNullable<ReturnType<typeof parse>['expr']>;

export class ExpressionError extends Error {}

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

export function depthOf(expr: Expr): number {
  return 1 + Math.max(0, ...childrenOf(expr).map(depthOf));
}

const COMMENT_OR_STRING = /\/\/[^\r\n]*|[rR]("""|'''|"|')[^]*?\1|("""|'''|"|')(?:\\[^]|[^\\])*?\2/g;

export function bracketDepthOf(source: string): number {
  let [depth, deepest] = [0, 0];
  for (const character of source.replace(COMMENT_OR_STRING, '')) {
    if ('([{'.includes(character)) deepest = Math.max(deepest, ++depth);
    else if (')]}'.includes(character)) depth--;
  }
  return deepest;
}
