import type { LedgerEvent } from '@docket/events';
import { secretTokensIn } from '@docket/json';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { Rights } from '../../rules/grants/rights';
import { policyOf } from '../../rules/policy/compile';

/**
 * Whether a rule that reads arguments has come since a call was redacted. Only the rules of that moment saw the
 * original, so such a rule might object to what is no longer there.
 */
export function hasRuleSinceRedaction(
  state: WorkspaceState,
  { position, data: { agent, tool, secrets }, content }: LedgerEvent<'ProposalSubmitted'>,
  time: string,
): boolean {
  if (!secrets || tool === undefined || secretTokensIn(JSON.stringify([tool, content.args])).length === 0)
    return false;
  const rules = new Rights(state, requirePrincipal(state, agent), time).forTool(tool);
  return (
    rules.some(({ grant }) => grant.id > position && grant.when !== undefined) ||
    (state.cards.get(agent)?.position ?? 0) > position ||
    ((state.policy?.version ?? 0) > position && policyOf(state).ruleMonitors.size > 0)
  );
}
