// Which places in its variables an expression may read, from its text alone. It may name too many, never too few.
import type { Path } from '@docket/json';
import { foldName } from '../resources/names';
import { liesAlong, WILDCARD } from '../resources/pattern';
import { parseAndExpand } from './expansion';
import { bindingIn } from './macros';
import { namesBoundIn } from './scopes';
import { callIn, childrenOf, textIn, type Expr } from './syntax';

/** A key that is written out, one that is taken from another place, or one that is worked out. */
type Step = string | Trail | undefined;

interface Trail {
  variable: string;
  steps: Step[];
  isTest?: true;
}

export interface PlaceRead {
  variable: string;
  /** Folded, with a wildcard for each key that is not written out. All that is beneath it may be read. */
  pattern: Path;
  /** It only asks whether anything is there. */
  isTest?: true;
  /** Where its first such key is the value at another place, as in `tree.users[after.owner]`. */
  lookUp?: { container: Path; variable: string; path: Path };
}

/** What each name stands for. A loop's variable stands for nothing, since its whole range counts as read. */
type Scope = ReadonlyMap<string, Trail | undefined>;

/** Throws if the expression cannot be parsed. */
export function placesReadBy(source: string, variables: readonly string[]): PlaceRead[] {
  const finder = new TrailFinder();
  const scope = new Map(variables.map((variable) => [variable, { variable, steps: [] }]));
  finder.use(parseAndExpand(source).expr, scope);
  return finder.found.map(placeOf);
}

/** Whether a change at a path may change what is read. */
export function isReached({ pattern, isTest }: PlaceRead, changed: Path): boolean {
  return liesAlong(pattern, changed, true) && !(isTest && changed.length > pattern.length);
}

function placeOf({ variable, steps, isTest }: Trail): PlaceRead {
  const pattern = steps.map((step) => (isWritten(step) ? foldName(step) : WILDCARD));
  const depth = steps.findIndex((step) => !isWritten(step));
  const key = steps[depth];
  if (typeof key !== 'object' || !key.steps.every(isWritten)) return { variable, pattern, isTest };
  const container = steps.slice(0, depth).filter(isWritten);
  return { variable, pattern, isTest, lookUp: { container, variable: key.variable, path: key.steps } };
}

function isWritten(step: Step): step is string {
  return typeof step === 'string';
}

class TrailFinder {
  readonly found: Trail[] = [];

  /** The expression's whole value counts. */
  use(expr: Expr | undefined, scope: Scope): Trail | undefined {
    const trail = this.follow(expr, scope);
    if (trail) this.found.push(trail);
    return trail;
  }

  /** The place whose value the expression gives as it is, if there is one. */
  private follow(expr: Expr | undefined, scope: Scope): Trail | undefined {
    if (!expr) return undefined;
    const binding = bindingIn(expr);
    if (binding)
      return this.follow(binding.body, new Map(scope).set(binding.name, this.follow(binding.value, scope)));
    const { exprKind: kind } = expr;
    if (kind.case === 'identExpr') return scope.get(kind.value.name);
    if (kind.case === 'selectExpr') {
      const member = within(this.follow(kind.value.operand, scope), kind.value.field);
      return kind.value.testOnly ? this.note(member && { ...member, isTest: true }) : member;
    }
    const { function: name, args: [left, right] = [] } = callIn(expr) ?? {};
    if (name === '_[_]') return within(this.follow(left, scope), this.keyIn(right, scope));
    // In a list it looks at every element, so even a key that is written out does not narrow it.
    if (name === '@in') return this.note(within(this.follow(right, scope), this.use(left, scope)));
    if ((name === '_==_' || name === '_!=_') && (isNull(left) || isNull(right))) {
      const tested = this.follow(isNull(left) ? right : left, scope);
      return this.note(tested && { ...tested, isTest: true });
    }
    childrenOf(expr).forEach((child, index) => {
      const inner = new Map(scope);
      for (const local of namesBoundIn(expr, index)) inner.set(local, undefined);
      this.use(child, inner);
    });
    return undefined;
  }

  private note(trail: Trail | undefined): undefined {
    if (trail) this.found.push(trail);
    return undefined;
  }

  private keyIn(expr: Expr | undefined, scope: Scope): Step {
    const constant = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
    if (constant?.case === 'int64Value') return String(constant.value);
    return textIn(expr) ?? this.use(expr, scope);
  }
}

function isNull(expr: Expr | undefined): boolean {
  return expr?.exprKind.case === 'constExpr' && expr.exprKind.value.constantKind.case === 'nullValue';
}

function within(trail: Trail | undefined, step: Step): Trail | undefined {
  return trail && { ...trail, steps: [...trail.steps, step] };
}
