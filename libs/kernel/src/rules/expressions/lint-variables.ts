// Finds tests of a variable that could never hold, given what that variable is known to contain.
import { SECRET_KINDS } from '../secrets/kinds';
import { bindingIn } from './macros';
import { freeNamesIn } from './scopes';
import { callIn, ExpressionError, nameIn, pairsComparedBy, partsOf, textIn, type Expr } from './syntax';

export function checkUsesOfVariables(
  root: Expr,
  variables: readonly string[],
  facts: readonly string[],
): void {
  if (variables.includes('secrets')) checkSecretKinds(root);
  if (variables.includes('after') && variables.includes('tree')) checkWholeTree(root);
  if (variables.includes('tool')) checkNames(root, variables);
  if (facts.includes('user')) checkPlainFacts(root);
  if (facts.includes('agent')) checkGroups(root);
  checkAliases(root);
}

/** The texts that a variable is compared with. */
function textsComparedWith(name: string, root: Expr): string[] {
  return partsOf(root)
    .map(callIn)
    .flatMap((call) => (call ? pairsComparedBy(call) : []))
    .filter((pair) => pair.some((side) => nameIn(side) === name))
    .flatMap((pair) => pair.flatMap((side) => textIn(side) ?? []));
}

/** The texts that are looked for in a list, with `in` or with a loop. */
export function textsSoughtIn(isList: (expr: Expr | undefined) => boolean, root: Expr): string[] {
  return partsOf(root).flatMap((expr) => {
    const { case: kind, value: node } = expr.exprKind;
    if (kind === 'comprehensionExpr' && isList(node.iterRange))
      return textsComparedWith(node.iterVar2 || node.iterVar, expr);
    const isSearch = kind === 'callExpr' && node.function === '@in' && isList(node.args[1]);
    return (isSearch ? textIn(node.args[0]) : undefined) ?? [];
  });
}

function checkSecretKinds(root: Expr): void {
  const sought = textsSoughtIn((expr) => nameIn(expr) === 'secrets', root);
  const unknown = sought.find((kind) => !SECRET_KINDS.includes(kind));
  if (unknown !== undefined)
    throw new ExpressionError(
      `there is no kind of secret ${JSON.stringify(unknown)}. The kinds are ${SECRET_KINDS.join(', ')}`,
    );
}

/** `tool` and `tree` are plain names, unlike the resources that stand beside it in the policy. */
function checkNames(root: Expr, variables: readonly string[]): void {
  for (const name of variables.includes('patch') ? ['tool', 'tree'] : ['tool']) {
    const resource = textsComparedWith(name, root).find(
      (text) => text.startsWith(`${name}:`) || text.includes('*'),
    );
    if (resource !== undefined)
      throw new ExpressionError(
        `${name} is a plain name, so it never equals ${JSON.stringify(resource)}. Leave out "${name}:", and use startsWith() in place of *`,
      );
  }
}

/** In the rest of the policy `tree` is a name. */
function checkWholeTree(root: Expr): void {
  const isCompared = freeNamesIn(root).includes('tree') && textsComparedWith('tree', root).length > 0;
  if (isCompared)
    throw new ExpressionError('in an invariant, tree is the whole tree after the patch, and not its name');
}

function checkPlainFacts(root: Expr): void {
  for (const { exprKind: kind } of partsOf(root)) {
    const name = kind.case === 'selectExpr' ? nameIn(kind.value.operand) : undefined;
    if (name === 'user')
      throw new ExpressionError('user is a text or null, and has no fields. Send more about them in context');
    if (name === 'now')
      throw new ExpressionError('now is a timestamp, and has no fields. Use now.getHours() or the like');
  }
}

function checkGroups(root: Expr): void {
  const isGroups = (expr: Expr | undefined): boolean =>
    expr?.exprKind.case === 'selectExpr' &&
    expr.exprKind.value.field === 'groups' &&
    nameIn(expr.exprKind.value.operand) === 'agent';
  const prefixed = textsSoughtIn(isGroups, root).find((text) => text.startsWith('group:'));
  if (prefixed !== undefined)
    throw new ExpressionError(
      `agent.groups holds plain names, so never ${JSON.stringify(prefixed)}. Leave out "group:"`,
    );
}

/** What is asked of these is checked by their names, and would not be under another. */
function checkAliases(root: Expr): void {
  const aliased = partsOf(root)
    .map((expr) => nameIn(bindingIn(expr)?.value))
    .find((name) => name === 'tool' || name === 'trees');
  if (aliased) throw new ExpressionError(`cel.bind cannot rename ${aliased}. Write ${aliased} itself`);
}
