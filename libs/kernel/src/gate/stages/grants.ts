// Grants are asked twice: about what a proposal says, and then about what a patch turns out to change.
import { weighMatches } from '../../rules/grants/ruling';
import type { GateContext } from '../context/context';
import { denyByRuling, plainly } from '../context/denial';

export function checkGrants({ call, patch, rights, meter, allowedBy }: GateContext): void {
  if (!call) return patch?.grants.checkOperations();
  const { tool, args, secrets = [] } = call;
  const matches = rights.forTool(tool).map((rule) => ({ rule, path: [] }));
  const ruling = weighMatches(matches, ({ rule }) => rule.condition?.({ args, secrets }, meter) ?? true);
  if (ruling.outcome !== 'allowed') throw denyByRuling(ruling, plainly(`calling tool:${tool}`), true);
  for (const grant of ruling.grants) allowedBy.add(grant);
}

export function checkGrantsOnChanges({ patch }: GateContext): void {
  patch?.grants.checkChanges(patch.changes, patch.blindOverwrites);
}
