// The rules of the policy that stay where they are, and would bind a moved node otherwise.
import { formatPointer, nodeAt, parsePointer, type Json, type Path } from '@docket/json';
import type { PolicyDocument } from '../../gate/policy';
import {
  includesPattern,
  movedPattern,
  movedResource,
  partCovered,
} from '../../rules/resources/moved-patterns';
import { foldName } from '../../rules/resources/names';
import { liesAlong } from '../../rules/resources/pattern';
import { bearsOn, inAnySpelling, parseResource } from '../../rules/resources/resource';
import { readsOnePlace, testsOnePath } from './expressions';
import { namesShifted, placeName, type PlacedMove } from './places';
import { reachOf, readsOf } from './reach';
import { demandsOn } from './schema-parts';

type TreeSection = NonNullable<PolicyDocument['trees']>[string];

/** What one rule asks of the node before the move and after it. */
interface Demands<Demand> {
  rule: string;
  before: Demand[];
  after: Demand[];
}

/** A sentence for each. */
export function* bindingChanges(document: Json | undefined, move: PlacedMove): Generator<string> {
  const policy = (document ?? {}) as PolicyDocument;
  const { trees = {} } = policy;
  const { schemas = {}, invariants = [] } = (Object.hasOwn(trees, move.tree) && trees[move.tree]) || {};
  yield* ofSchemas(schemas, move);
  yield* ofInvariants(invariants, move);
  yield* ofProposalRules(policy, move);
}

function* ofSchemas(schemas: NonNullable<TreeSection['schemas']>, move: PlacedMove): Generator<string> {
  const demands: Demands<string>[] = [];
  for (const [at, schema] of Object.entries(schemas)) {
    const [rule, pattern] = [`The schema for tree:${move.tree}${at}`, patternOf(at)];
    const demandsAt = (node: Path): string[] => {
      const part = partCovered(pattern, node, true);
      if (!part) return [];
      const parent = nodeAt(move.root, node.slice(0, pattern.length));
      return demandsOn(schema, parent, node.slice(pattern.length)).map(
        (each) => `${formatPointer(part)} ${each}`,
      );
    };
    const moved = movedPattern(parsePointer(at) ?? [], move, true);
    if (moved && Object.hasOwn(schemas, formatPointer(moved)))
      yield `${rule} cannot move, since ${placeName(move.tree, moved)} has a schema already.`;
    else if (!moved && namesShifted(pattern, move, true)) yield byIndex(rule);
    else demands.push({ rule, before: demandsAt(move.from), after: demandsAt(moved ? move.from : move.to) });
  }
  yield* unmatched(demands, move);
}

function* ofInvariants(
  invariants: NonNullable<TreeSection['invariants']>,
  move: PlacedMove,
): Generator<string> {
  const demands: Demands<string>[] = [];
  for (const { name, at, expr } of invariants) {
    const [rule, pattern] = [`The invariant ${name}`, patternOf(at)];
    const isMoved = movedPattern(pattern, move, true) !== undefined;
    const reads = readsOf(expr, ['before', 'after', 'tree']);
    const readsNode = reads.some(({ variable }) => variable !== 'tree');
    const isOnParent = [move.from, move.to].some(
      (node) => pattern.length < node.length && liesAlong(pattern, node, true),
    );
    const fromRoot = reads.flatMap((read) => {
      if (read.variable === 'tree') return read;
      return isOnParent ? { ...read, pattern: [...pattern, ...read.pattern] } : [];
    });
    const demandsAt = (node: Path): string[] => {
      const reach = reachOf(pattern, true, readsNode, node);
      return reach ? [JSON.stringify([reach, expr])] : [];
    };
    if (readsOnePlace(expr, fromRoot, move)) yield reading(rule, expr);
    else if (!isMoved && namesShifted(pattern, move, true)) yield byIndex(rule);
    else
      demands.push({ rule, before: demandsAt(move.from), after: demandsAt(isMoved ? move.from : move.to) });
  }
  yield* unmatched(demands, move);
}

/** Tiers, budgets and rule monitors. */
function* ofProposalRules(policy: PolicyDocument, move: PlacedMove): Generator<string> {
  const { tiers = [], budgets = [], ruleMonitors = [] } = policy;
  const rules = [
    ...tiers.map((tier) => ({
      ...tier,
      rule: `The tier ${tier.name}`,
      tier: tier.name,
      sources: [tier.when],
    })),
    ...budgets.map((budget) => ({
      ...budget,
      rule: `The budget ${budget.name}`,
      tier: budget.over,
      sources: [budget.when, budget.sum, budget.per],
    })),
  ];
  const tiersMet = new Set<string | undefined>();
  for (const { rule, tier, match = [], sources } of rules) {
    const entries = match.flatMap((text) => entryOf(text, move));
    if (entries.some(({ isShifted }) => isShifted)) yield byIndex(rule);
    const [before, after] = [entries.flatMap((each) => each.before), entries.flatMap((each) => each.after)];
    yield* unmatched([{ rule, before, after }], move, includesPattern);
    if (before.length === 0) continue;
    tiersMet.add(tier);
    const source = sources.find((each) => each !== undefined && testsOnePath(each, move));
    if (source !== undefined) yield reading(rule, source);
  }
  const asked = new Set(tiers.flatMap(({ name, monitors = [] }) => (tiersMet.has(name) ? monitors : [])));
  for (const { id, expr } of ruleMonitors) {
    const reads = readsOf(expr, ['trees'])
      .filter(({ pattern }) => liesAlong(pattern, [move.tree], true))
      .map((read) => ({ ...read, pattern: read.pattern.slice(1) }));
    if (readsOnePlace(expr, reads, move) || (asked.has(id) && testsOnePath(expr, move)))
      yield reading(`The rule monitor ${id}`, expr);
  }
}

/** One entry of a `match`. */
function entryOf(text: string, move: PlacedMove): (Omit<Demands<Path>, 'rule'> & { isShifted: boolean })[] {
  const resource = inAnySpelling(parseResource(text));
  if (resource.kind !== 'tree' || !bearsOn(resource, { tree: move.tree, path: [] })) return [];
  const partAt = (node: Path): Path[] =>
    [partCovered(resource.pattern, node, true)].filter((part) => part !== undefined);
  const isMoved = movedResource(text, move, true) !== undefined;
  const isShifted = !isMoved && namesShifted(resource.pattern, move, true);
  return [{ before: partAt(move.from), after: partAt(isMoved ? move.from : move.to), isShifted }];
}

/** Another rule may ask the same at the other place. */
function* unmatched<Demand>(
  demands: Demands<Demand>[],
  { tree, from, to }: PlacedMove,
  includes: (outer: Demand, inner: Demand) => boolean = Object.is,
): Generator<string> {
  const [allBefore, allAfter] = [
    demands.flatMap(({ before }) => before),
    demands.flatMap(({ after }) => after),
  ];
  const lacksOne = (own: Demand[], others: Demand[]): boolean =>
    own.some((demand) => !others.some((other) => includes(other, demand)));
  const [old, now] = [placeName(tree, from), placeName(tree, to)];
  for (const { rule, before, after } of demands) {
    if (!lacksOne(before, allAfter) && !lacksOne(after, allBefore)) continue;
    if (after.length === 0) yield `${rule} applies at ${old}, and would not at ${now}.`;
    else if (before.length === 0) yield `${rule} does not apply at ${old}, and would at ${now}.`;
    else yield `${rule} would apply otherwise at ${now} than at ${old}.`;
  }
}

function patternOf(at: string): Path {
  return (parsePointer(at) ?? []).map(foldName);
}

function byIndex(rule: string): string {
  return `${rule} names an element by its index, and the move would put another one there.`;
}

function reading(rule: string, source: string): string {
  return `${rule} has an expression that may tell the two places apart: ${source}.`;
}
