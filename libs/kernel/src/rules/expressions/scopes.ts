// Which names an expression binds, and which it takes from outside.
import { childrenOf, identOf, nameIn, type Expr } from './syntax';

/** The names that a loop or a `cel.bind` gives to one of its children, counted as in `childrenOf`. */
export function namesBoundIn({ exprKind: kind }: Expr, child: number): string[] {
  if (kind.case !== 'comprehensionExpr' || child < 2) return [];
  const { iterVar, iterVar2, accuVar } = kind.value;
  return child === 4 ? [accuVar] : [iterVar, iterVar2, accuVar].filter((name) => name !== '');
}

export function freeNamesIn(expr: Expr): string[] {
  const name = nameIn(expr);
  if (name !== undefined) return [name];
  return childrenOf(expr).flatMap((child, index) =>
    freeNamesIn(child).filter((each) => !namesBoundIn(expr, index).includes(each)),
  );
}

/** Replaces a name in place, wherever nothing within the expression binds it anew. */
export function substitute(expr: Expr, name: string, replacement: () => Expr): void {
  if (nameIn(expr) === name) return void Object.assign(expr, replacement());
  childrenOf(expr).forEach((child, index) => {
    if (!namesBoundIn(expr, index).includes(name)) substitute(child, name, replacement);
  });
}

/** Renames each local variable that has one of these names, so that the name then has one meaning throughout. */
export function renameLocals(expr: Expr, names: readonly string[]): void {
  const children = childrenOf(expr);
  for (const child of children) renameLocals(child, names);
  if (expr.exprKind.case !== 'comprehensionExpr') return;
  const loop = expr.exprKind.value;
  for (const role of ['iterVar', 'iterVar2', 'accuVar'] as const) {
    const name = loop[role];
    if (!names.includes(name)) continue;
    children.forEach((child, index) => {
      if (namesBoundIn(expr, index).includes(name)) substitute(child, name, () => identOf(`@${name}`));
    });
    loop[role] = `@${name}`;
  }
}
