// Whether what a proposal rests on has changed since its proposer saw it.
import { secretTokensIn } from '@docket/json';
import type { Submitted } from '../../model/pending-proposal';
import type { GateContext, GateRequest, PatchContext } from '../context/context';
import { Denial } from '../context/denial';
import type { TierRules } from './tiers';

export function checkFreshness(context: GateContext, policy: TierRules): void {
  const { patch, request } = context;
  if (patch) return checkTreeIsFresh(patch, request);
  if (!request.again || 'kind' in request.proposal) return;
  // Its executor would run the original, which is no longer what a monitor or a reviewer is shown.
  if (request.proposal.erased) throw staleDenial('A text in it was erased while it waited.');
  if (hasRuleSinceRedaction(context, request.proposal, policy))
    throw staleDenial('A rule has changed since its secrets were redacted. Propose it again.');
}

export function staleDenial(explanation: string): Denial {
  return new Denial('FRESHNESS', 'CONFLICT', explanation);
}

/** Once a patch has waited, only the places that it touches count, and not the tree's version. */
function checkTreeIsFresh({ action, tree }: PatchContext, { again }: GateRequest): void {
  if (again?.changedAt !== undefined) {
    const problem = `A value that it touches changed while it waited, at position ${again.changedAt}.`;
    throw staleDenial(`${problem} Read the tree again.`);
  }
  if (!again && action.baseVersion !== undefined && action.baseVersion !== tree?.version) {
    const versions = `at version ${tree?.version}, not ${action.baseVersion}`;
    throw staleDenial(`The tree ${action.tree} is ${versions}. Read it again.`);
  }
}

/**
 * Whether a rule that reads arguments has come since a call was redacted. Only the rules of that moment saw the
 * original, so such a rule might object to what is no longer there.
 */
function hasRuleSinceRedaction(
  { state, rights }: GateContext,
  { position, data: { agent, tool, secrets }, content }: Submitted,
  { ruleMonitors }: TierRules,
): boolean {
  if (!secrets || tool === undefined || secretTokensIn(JSON.stringify([tool, content.args])).length === 0)
    return false;
  return (
    rights.forTool(tool).some(({ grant }) => grant.id > position && grant.when !== undefined) ||
    (state.cards.get(agent)?.position ?? 0) > position ||
    ((state.policy?.version ?? 0) > position && ruleMonitors.size > 0)
  );
}
