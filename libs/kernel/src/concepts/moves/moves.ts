// A move is one commit: `NodeMoved`, then each of its grants issued again and ended, and then the policy.
import { badInputAt, Refusal, type LedgerEvent } from '@docket/events';
import { formatPointer, MalformedPatchError, parsePatch, Patcher } from '@docket/json';
import { policyOf } from '../../gate/policy';
import { applyWithinLimits } from '../../gate/stages/patch';
import type { Decider } from '../../model/decider';
import { factsAbout } from '../../model/facts';
import { moveIn, type Move } from '../../model/moves';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { WorkBudget } from '../../model/work-budget';
import { WILDCARD } from '../../rules/resources/pattern';
import { restrictionOfPattern } from '../../rules/resources/restrictions';
import { foldName } from '../../rules/resources/names';
import { requireTree } from '../trees/trees';
import { bindingChanges } from './binding-changes';
import { accessChanges, movedGrants, type MovedGrant } from './moved-grants';
import { movedPolicy, type MovedPolicy } from './moved-policy';
import { brokenRules } from './parents';
import { otherSpelling, placeMove, placeName, type PlacedMove } from './places';

const MAX_CAUSES = 10;

export interface MovePlan {
  move: PlacedMove;
  grants: MovedGrant[];
  policy: MovedPolicy;
}

export const moves: Decider<'NodeMoved'> = {
  allow: { NodeMoved: ['OPERATOR'] },
  decide: {
    NodeMoved(state, input) {
      const given = requireMove(input);
      const plan = planMove(state, given, input.time);
      if (formatPointer(plan.move.to) !== formatPointer(given.to))
        throw badInputAt(['patch'], 'must give the index at which the node ends up');
      checkMove(state, plan, input.actor, input.time);
      return [];
    },
  },
  evolve: {
    NodeMoved(state, event) {
      const move = { ...requireMove(event), position: event.position };
      state.moves.set(move.tree, [...(state.moves.get(move.tree) ?? []), move]);
    },
  },
};

/** What would go with the node. Only the kernel's decision says whether it may. */
export function planMove(state: WorkspaceState, { tree, from, to }: Move, time: string): MovePlan {
  const move = placeMove(tree, requireTree(state, tree).value, from, to);
  return { move, grants: movedGrants(state, move, time), policy: movedPolicy(state.policy?.document, move) };
}

function requireMove(input: LedgerEvent<'NodeMoved'>): Move {
  try {
    const move = moveIn(input);
    if (move && parsePatch(input.content.patch).length === 1) return move;
  } catch (error) {
    if (!(error instanceof MalformedPatchError)) throw error;
  }
  throw badInputAt(['patch'], 'must be one move');
}

function checkMove(state: WorkspaceState, plan: MovePlan, actor: string, time: string): void {
  const { move, policy } = plan;
  const advice = 'Change those rules first. If access is meant to change, move the node with a repair.';
  refuseFor(move, namingProblems(state, plan), '');
  refuseFor(move, ruleChanges(state, move, time), advice);

  const tree = requireTree(state, move.tree);
  const work = new WorkBudget(state.limits.treeBytes);
  const patcher = new Patcher(tree.value, 'trial', work);
  applyWithinLimits(state, tree, patcher, { op: 'move', from: move.from, path: move.to });
  const moved =
    policy.rules.length === 0 ? state : { ...state, policy: { version: 0, document: policy.document } };
  const facts = factsAbout(state, requirePrincipal(state, actor), time);
  refuseFor(move, brokenRules(moved, move, patcher.root, facts, work), '');
}

function* ruleChanges(state: WorkspaceState, move: PlacedMove, time: string): Generator<string> {
  yield* accessChanges(state, move, time);
  yield* bindingChanges(state.policy?.document, move);
}

/** What keeps a rule from being written for the new place, and for that place alone. */
function* namingProblems(state: WorkspaceState, { move, grants, policy }: MovePlan): Generator<string> {
  const [invalid] = policyOf(state).refused;
  if (invalid)
    yield `The policy has a rule that is no longer valid, and must be written again first: ${invalid.refusal.message}.`;
  if (grants.length + policy.rules.length === 0) return;
  const hasRestriction = policy.rules.length > 0 || grants.some(({ grant }) => grant.effect === 'DENY');
  const key = move.to.find((each) => !canBeNamed(each, hasRestriction));
  if (key !== undefined) yield `Rules go with it, and no rule can name the key ${JSON.stringify(key)}.`;
  const other = hasRestriction ? otherSpelling(state, move) : undefined;
  if (other !== undefined)
    yield `A DENY or a rule of the policy that goes with it binds every spelling of a name, and so also ${other}.`;
}

function canBeNamed(key: string, isInRestriction: boolean): boolean {
  const name = isInRestriction ? foldName(key) : key;
  if (name === '' || name.includes(WILDCARD)) return false;
  return !isInRestriction || restrictionOfPattern([key]).problem === undefined;
}

function refuseFor({ tree, from }: Move, found: Iterable<string>, advice: string): void {
  const causes: string[] = [];
  for (const cause of found) if (causes.push(cause) > MAX_CAUSES) break;
  if (causes.length === 0) return;
  const shown = causes.slice(0, MAX_CAUSES);
  const more = causes.length > MAX_CAUSES ? 'There are more.' : '';
  const message = [`${placeName(tree, from)} was not moved.`, ...shown, more, advice]
    .filter(Boolean)
    .join(' ');
  throw new Refusal('CONFLICT', message, { issues: shown.map((each) => ({ path: ['to'], message: each })) });
}
