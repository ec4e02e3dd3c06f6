// The node keeps its value and its rules. So only the rules on its parents, and those that read across the tree, are checked.
import { materialize, nodeAt, type JsonNode, type Path } from '@docket/json';
import { dependentNodes } from '../../gate/context/dependent-nodes';
import { describeFailure } from '../../gate/context/denial';
import { policyOf } from '../../gate/policy';
import type { Invariant } from '../../gate/stages/invariants';
import type { Facts } from '../../model/checks';
import type { WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';
import type { WorkBudget } from '../../model/work-budget';
import type { TreePattern } from '../../rules/policy/rule-compiler';
import { liesAlong } from '../../rules/resources/pattern';
import { placeName, type PlacedMove } from './places';

/** A sentence for each rule that the tree would break. `state` has the policy as the move leaves it. */
export function* brokenRules(
  state: WorkspaceState,
  move: PlacedMove,
  after: JsonNode,
  facts: Facts,
  work: WorkBudget,
): Generator<string> {
  const { schemas = [], invariants = [] } = policyOf(state).trees.get(move.tree) ?? {};
  const meter = new StepMeter(state.limits.expressionSteps);
  for (const { at, check, ...pattern } of schemas) {
    const rule = `The schema for tree:${move.tree}${at}`;
    for (const path of parentsUnder(pattern, move)) {
      const violation =
        typeof check === 'function'
          ? check(materialize(nodeAt(after, path) ?? null, work), meter, work)
          : { at: '', message: 'cannot be checked, since the schema is no longer valid' };
      if (violation)
        yield `${rule} would not be met: ${placeName(move.tree, path)}${violation.at} ${violation.message}.`;
    }
  }
  const problemWith = (invariant: Invariant): string[] => {
    const parents = parentsUnder(invariant, move);
    const others = dependentNodes(invariant, after, [move.shifted ?? move.from, move.to], work);
    for (const path of [...parents, ...others]) {
      const node = nodeAt(after, path);
      const isParent = parents.some((parent) => parent.length === path.length && liesAlong(parent, path));
      const before = isParent ? nodeAt(move.root, path) : node;
      const result = invariant.condition({ before, after: node, tree: after }, meter, facts);
      if (result === true) continue;
      const outcome = result === false ? 'would not hold' : describeFailure(result, true);
      return [`The invariant ${invariant.name} ${outcome} at ${placeName(move.tree, path)}.`];
    }
    return [];
  };
  for (const invariant of invariants) yield* problemWith(invariant);
}

function parentsUnder({ pattern, isFolded }: TreePattern, { from, to }: PlacedMove): Path[] {
  const [first, second] = [from, to]
    .filter((node) => pattern.length < node.length && liesAlong(pattern, node, isFolded))
    .map((node) => node.slice(0, pattern.length));
  if (!first) return [];
  return second?.some((key, index) => key !== first[index]) ? [first, second] : [first];
}
