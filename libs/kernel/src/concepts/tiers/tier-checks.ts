// What a policy's tiers and budgets need of the workspace. A mistyped name would otherwise never match, or never judge.
import { badInputAt, GROUP_PREFIX, Refusal, refusingAt, type Place } from '@docket/events';
import { jsonEqual, type Json } from '@docket/json';
import { meetsRule, type ApprovalRule, type Monitor } from '@docket/stats';
import { policyOf, type CompiledPolicy } from '../../gate/policy';
import type { Tier } from '../../gate/stages/tiers';
import { isRevoked } from '../../model/permissions';
import type { WorkspaceState } from '../../model/state';
import { WILDCARD } from '../../rules/resources/pattern';
import { parseResource } from '../../rules/resources/resource';
import { describeRule, monitorsOf, unknownTreeReadBy } from './monitors';

export function checkTiers(state: WorkspaceState, policy: CompiledPolicy): void {
  [...policy.ruleMonitors].forEach(([id, monitor], index) => {
    const tree = unknownTreeReadBy(state, monitor);
    if (tree !== undefined)
      refuse(['ruleMonitors', index, 'expr'], `there is no tree ${tree}; create it first`);
    if (state.principals.has(id)) refuse(['ruleMonitors', index, 'id'], `a principal is already named ${id}`);
  });
  [...policy.budgets.values()].forEach(({ written }, budget) =>
    checkTreesExist(state, written, ['budgets', budget]),
  );
  [...policy.tiers.values()].forEach(({ name, written, monitors, rule, reviewers }, tier) => {
    checkTreesExist(state, written, ['tiers', tier]);
    if (reviewers) checkReviewers(state, reviewers, ['tiers', tier, 'reviewers']);
    monitors.forEach((id, index) => {
      if (policy.ruleMonitors.has(id) || state.principals.get(id)?.roles.includes('MONITOR')) return;
      refuse(
        ['tiers', tier, 'monitors', index],
        `${id} is neither a rule monitor nor a principal with the role MONITOR`,
      );
    });
    if (rule) {
      // A tier that a revocation has already closed must not keep the rest of the policy from being changed.
      const held = policyOf(state).tiers.get(name);
      const isHeld = jsonEqual([monitors, rule] as Json, [held?.monitors, held?.rule] as Json);
      refusingAt(['tiers', tier, 'rule'], () =>
        checkCanBeMet(state, rule, monitorsOf(state, monitors, policy), isHeld),
      );
    }
  });
}

function checkTreesExist(state: WorkspaceState, match: string[], place: Place): void {
  match.map(parseResource).forEach((resource, index) => {
    if (resource.kind === 'tree' && resource.tree !== WILDCARD && !state.trees.has(resource.tree))
      refuse([...place, 'match', index], `there is no tree ${resource.tree}; create it first`);
  });
}

/** A group may be short of people, who come and go and may not yet have signed in. Its proposals then only wait. */
function checkReviewers(
  state: WorkspaceState,
  { from = [] }: NonNullable<Tier['reviewers']>,
  place: Place,
): void {
  const unknown = from.find((name) => !name.startsWith(GROUP_PREFIX) && !state.principals.has(name));
  if (unknown !== undefined)
    refuse(
      [...place, 'from'],
      `there is no principal ${unknown}. For a group, write ${GROUP_PREFIX}${unknown}`,
    );
}

export function checkCanBeMet(
  state: WorkspaceState,
  rule: ApprovalRule,
  monitors: Monitor[],
  excusesRevoked = false,
): void {
  const ids = monitors.map(({ id }) => id);
  const revoked = excusesRevoked ? [] : ids.filter((id) => isRevoked(state, id));
  if (meetsRule(rule, monitors, new Set(ids.filter((id) => !revoked.includes(id))))) return;
  const countsSources = rule !== 'all' && 'sources' in rule;
  const causes = [
    ...revoked.map((id) => `; ${id} is revoked`),
    ...monitors.filter(({ source }) => countsSources && !source).map(({ id }) => `; ${id} has no source`),
  ];
  throw new Refusal(
    'BAD_INPUT',
    `${describeRule(rule)} can never be met by ${ids.join(', ')}${causes.join('')}`,
  );
}

function refuse(path: Place, problem: string): never {
  throw badInputAt(path, problem);
}
