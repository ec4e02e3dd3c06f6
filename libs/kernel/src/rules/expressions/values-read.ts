// Tells an operator which values a rule read. They are stored, and erasure looks for whole texts, so a value is shown
// as it came or not at all: never cut, and never as a function has changed it.
import { unparse, type CelValue } from '@bufbuild/cel';
import { isArrayNode, isObjectNode, setOwn, type Json, type JsonNode, type JsonObject } from '@docket/json';
import type { Bindings, Facts } from '../../model/checks';
import { StepMeter } from '../../model/step-meter';
import { planEvaluator, type Evaluator } from './evaluation';
import { parseAndExpand } from './expansion';
import { bindingIn } from './macros';
import { Reading } from './reading';
import { freeNamesIn, namesBoundIn } from './scopes';
import { restoreSession, sessionMemberIn } from './session';
import { callIn, childrenOf, countNodes, nameIn, partsOf, type Expr } from './syntax';
import { jsonOf } from './to-json';
import { nodeOf } from './values';
import { factsBeside } from './variables';

const MAX_PARTS = 16;
const MAX_KEY_LENGTH = 256;
const MAX_BYTES = { value: 1024, all: 4096 };
const STEPS = { reading: 20_000, showing: 512 };
const TREE_VARIABLES = ['before', 'after', 'tree', 'trees'];
const TOO_LARGE = '(too large to show)';
const PART_OF_TREE = '(a part of the tree)';

interface Part {
  written: string;
  evaluate: Evaluator<{ value: Json }>;
}

/** What each local name stands for, as it would be written out. One that varies or is computed has nothing. */
type Locals = ReadonlyMap<string, Expr | undefined>;

export function valuesReader(
  source: string,
  variables: readonly string[],
): (bindings: Bindings, facts: Facts) => JsonObject {
  // Most rules never deny.
  let parts: Part[] | undefined;
  return (bindings, facts) => {
    const [values, meter]: [JsonObject, StepMeter] = [{}, new StepMeter(STEPS.reading)];
    let room = MAX_BYTES.all;
    for (const { written, evaluate } of (parts ??= planParts(source, variables))) {
      const result = evaluate(bindings, facts, new Reading(meter, 'exact', 'reason', facts));
      if (!('value' in result)) continue;
      const bytes = Buffer.byteLength(JSON.stringify(result.value));
      const fits = bytes <= Math.min(room, MAX_BYTES.value);
      if (fits) room -= bytes;
      setOwn(values, written, fits ? result.value : TOO_LARGE);
    }
    return values;
  };
}

function planParts(source: string, variables: readonly string[]): Part[] {
  const facts = factsBeside(variables);
  const finder = new PartFinder([...variables, ...facts]);
  finder.search(parseAndExpand(source, facts).expr, new Map());
  return [...finder.found].map(([written, expr]) => {
    const isOfTree = TREE_VARIABLES.includes(nameIn(rootOf(expr)) ?? '');
    return {
      written,
      evaluate: planEvaluator(expr, variables, (value) => ({ value: show(value, isOfTree) })),
    };
  });
}

function show(value: CelValue, isOfTree: boolean): Json {
  // Even to count the keys of an object in a tree may take long.
  if (isOfTree && !isFlat(nodeOf(value))) return PART_OF_TREE;
  const meter = new StepMeter(STEPS.showing);
  try {
    return jsonOf(value, new Reading(meter, 'exact', 'reason'));
  } catch (error) {
    if (meter.isExhausted) return TOO_LARGE;
    throw error;
  }
}

function isFlat(node: JsonNode | undefined): boolean {
  if (!isArrayNode(node)) return !isObjectNode(node);
  if (node.length > MAX_BYTES.value) return false;
  const items = Array.isArray(node) ? node : node.items();
  return items.every((item) => typeof item !== 'object' || item === null);
}

/** What a member is taken from, or a text is parsed from. */
function containerOf(expr: Expr): Expr | undefined {
  const isStep =
    expr.exprKind.case === 'selectExpr' || ['_[_]', 'json'].includes(callIn(expr)?.function ?? '');
  return isStep ? childrenOf(expr)[0] : undefined;
}

function rootOf(expr: Expr): Expr {
  const container = containerOf(expr);
  return container ? rootOf(container) : expr;
}

class PartFinder {
  readonly found = new Map<string, Expr>();

  constructor(private readonly variables: readonly string[]) {}

  search(expr: Expr, locals: Locals): void {
    const binding = bindingIn(expr);
    if (binding) {
      const value = this.pathIn(binding.value, locals);
      if (value) this.searchKeys(binding.value, locals);
      else this.search(binding.value, locals);
      return this.search(binding.body, new Map(locals).set(binding.name, value));
    }
    const path = this.pathIn(expr, locals);
    if (path) {
      this.searchKeys(expr, locals);
      if (this.found.size < MAX_PARTS) this.found.set(write(path), path);
      return;
    }
    childrenOf(expr).forEach((child, index) => {
      const inner = new Map(locals);
      for (const name of namesBoundIn(expr, index)) inner.set(name, undefined);
      this.search(child, inner);
    });
  }

  /** Looks in what a path's indexes and the session are given. */
  private searchKeys(path: Expr, locals: Locals): void {
    const container = containerOf(path);
    for (const child of childrenOf(path)) {
      if (child === container) this.searchKeys(child, locals);
      else this.search(child, locals);
    }
  }

  /** A copy with bound names written out, if the expression leads to one value from a variable or the session. */
  private pathIn(expr: Expr, locals: Locals): Expr | undefined {
    const root = rootOf(expr);
    const name = nameIn(root) ?? '';
    if (!sessionMemberIn(root) && !locals.has(name) && !this.variables.includes(name)) return undefined;
    if (partsOf(expr).some(({ exprKind }) => exprKind.case === 'comprehensionExpr')) return undefined;
    if (freeNamesIn(expr).some((each) => locals.has(each) && !locals.get(each))) return undefined;
    const meanings = partsOf(expr).map((part) => locals.get(nameIn(part) ?? ''));
    if (meanings.reduce((size, local) => size + (local ? countNodes(local) : 1), 0) > MAX_KEY_LENGTH)
      return undefined;
    const path = structuredClone(expr);
    for (const part of partsOf(path)) Object.assign(part, structuredClone(locals.get(nameIn(part) ?? '')));
    return write(path).length > MAX_KEY_LENGTH ? undefined : path;
  }
}

function write(expr: Expr): string {
  const copy = structuredClone(expr);
  for (const part of partsOf(copy)) restoreSession(part);
  return unparse(copy);
}
