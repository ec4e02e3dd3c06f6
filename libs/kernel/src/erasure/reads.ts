// Follows an expression through the values that it would read, to see whether an erasure changes any.
import { parse } from '@bufbuild/cel';
import {
  childOf,
  getOwn,
  isArrayNode,
  isObjectNode,
  keysOf,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import { bindingIn, expandMacros } from '../rules/expressions/macros';
import { childrenOf, type Expr } from '../rules/expressions/syntax';
import type { ErasedPlaces } from './person/erased-places';
import type { Spellings } from './spellings';

/** A stored value, and where it stands from its tree's name on. */
export interface Place {
  node: JsonNode;
  path: Path;
  /** It is one of the keys of what stands there. */
  isKey?: true;
}

/** All that each variable might stand for. What comes with a new proposal is not there, as no erasure changes it. */
export type Scope = Record<string, Place[]>;

/** The first place that the expression reads and the erasure changes, if there is one. */
export function erasedPlaceReadBy(
  source: string,
  scope: Scope,
  spellings: Spellings,
  erased?: ErasedPlaces,
): Path | undefined {
  const trace = new Trace(spellings, erased);
  trace.use(parsed(source), scope);
  return trace.changed?.path;
}

/** A stored rule that cannot be parsed is an ERROR, whatever it reads. */
function parsed(source: string): Expr | undefined {
  try {
    const { expr } = parse(source);
    if (expr) expandMacros(expr);
    return expr;
  } catch {
    return undefined;
  }
}

export function isChanged(node: JsonNode | undefined, spellings: Spellings): boolean {
  if (typeof node === 'string') return spellings.occurIn(node);
  if (typeof node === 'number') return spellings.erasesNumber(node);
  return hasRenamedKey(node, spellings) || membersOf(node).some((each) => isChanged(each, spellings));
}

export function afterErasure(node: JsonNode, spellings: Spellings): Json {
  if (typeof node === 'string') return spellings.replace(node);
  if (typeof node === 'number' && spellings.erasesNumber(node)) return spellings.replace(String(node));
  if (!isArrayNode(node) && !isObjectNode(node)) return node;
  const members = membersOf(node).map((each) => afterErasure(each, spellings));
  if (isArrayNode(node)) return members;
  return Object.fromEntries(
    keysOf(node).map((key, index) => [spellings.replace(key), members[index] ?? null]),
  );
}

export function hasRenamedKey(node: JsonNode | undefined, spellings: Spellings): boolean {
  return isObjectNode(node) && keysOf(node).some((key) => spellings.occurIn(key));
}

export function membersOf(node: JsonNode | undefined): JsonNode[] {
  return keysOf(node).map((key) => childOf(node, key) ?? null);
}

class Trace {
  changed: Place | undefined;

  constructor(
    private readonly spellings: Spellings,
    private readonly erased: ErasedPlaces | undefined,
  ) {}

  /** The expression's whole value counts. */
  use(expr: Expr | undefined, scope: Scope): void {
    this.check(this.follow(expr, scope), () => 'value');
  }

  /** `readOf` says whether a place's whole value counts, or only its keys. */
  private check(places: Place[], readOf: (node: JsonNode) => 'value' | 'keys'): void {
    const { spellings, erased } = this;
    this.changed ??= places.find(({ node, path, isKey }) => {
      if (readOf(node) === 'keys') return hasRenamedKey(node, spellings) || erased?.hasRenamedKey(path);
      return isChanged(node, spellings) || (isKey ? erased?.hasRenamedKey(path) : erased?.isChanged(path));
    });
  }

  /** The stored values that the expression might give as they are. Whatever it works out from others uses those. */
  private follow(expr: Expr | undefined, scope: Scope): Place[] {
    if (!expr || this.changed) return [];
    const binding = bindingIn(expr);
    if (binding)
      return this.follow(binding.body, { ...scope, [binding.name]: this.follow(binding.value, scope) });
    const { exprKind: kind } = expr;
    switch (kind.case) {
      case 'identExpr':
        return getOwn(scope, kind.value.name) ?? [];
      case 'selectExpr': {
        const fields = this.byName(this.follow(kind.value.operand, scope), kind.value.field);
        return kind.value.testOnly ? [] : fields;
      }
      case 'callExpr':
        return this.call(kind.value.function, childrenOf(expr), scope);
      case 'comprehensionExpr': {
        const { iterRange, iterVar, iterVar2, accuVar, accuInit, loopCondition, loopStep, result } =
          kind.value;
        const ranges = this.follow(iterRange, scope);
        const elements = ranges.flatMap(({ node, path }) => {
          if (isObjectNode(node)) return keysOf(node).map((key): Place => ({ node: key, path, isKey: true }));
          // The first of two variables is a list's index.
          return iterVar2 === '' ? within([{ node, path }]) : [];
        });
        const inner = { ...scope, [accuVar]: [], [iterVar]: elements, [iterVar2]: within(ranges) };
        this.use(accuInit, scope);
        for (const part of [loopCondition, loopStep]) this.use(part, inner);
        this.use(result, { ...scope, [accuVar]: [] });
        return [];
      }
      default:
        for (const child of childrenOf(expr)) this.use(child, scope);
        return [];
    }
  }

  /** A key that becomes a token is no longer found, even by a test for its presence. */
  private byName(places: Place[], key: string): Place[] {
    const members = within(places, key);
    this.changed ??= members.find(({ path }) => this.erased?.isRenamed(path));
    return members;
  }

  private call(name: string, operands: Expr[], scope: Scope): Place[] {
    const [left, right] = operands;
    if (name === '_[_]') return this.index(this.follow(left, scope), right, scope);
    if (name === '@in') {
      this.use(left, scope);
      this.check(this.follow(right, scope), (node) => (isObjectNode(node) ? 'keys' : 'value'));
      return [];
    }
    // An erasure makes nothing null, and leaves each list and map as long as it was.
    const isNullTest =
      ['_==_', '_!=_'].includes(name) && operands.some((each) => constantOf(each)?.case === 'nullValue');
    for (const operand of operands) {
      if (isNullTest || name === 'size') this.follow(operand, scope);
      else this.use(operand, scope);
    }
    return [];
  }

  private index(places: Place[], key: Expr | undefined, scope: Scope): Place[] {
    const constant = key && constantOf(key);
    if (constant?.case === 'stringValue' || constant?.case === 'int64Value')
      return this.byName(places, String(constant.value));
    this.use(key, scope);
    this.check(places, () => 'keys');
    return within(places);
  }
}

/** The member of each place that has the key, or without a key every member. */
function within(places: Place[], key?: string): Place[] {
  return places.flatMap(({ node, path }) =>
    (key === undefined ? keysOf(node) : [key]).flatMap((each) => {
      const child = childOf(node, each);
      return child === undefined ? [] : { node: child, path: [...path, each] };
    }),
  );
}

type Constant = Extract<Expr['exprKind'], { case: 'constExpr' }>['value']['constantKind'];

function constantOf({ exprKind: kind }: Expr): Constant | undefined {
  return kind.case === 'constExpr' ? kind.value.constantKind : undefined;
}
