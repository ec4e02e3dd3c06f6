// Grants are asked twice: about what a proposal says, and then about what a patch turns out to change.
import { weighMatches } from '../../rules/grants/ruling';
import type { GateContext } from '../context/context';
import { denyByRuling, plainly } from '../context/denial';

export function checkGrants({ call, patch, rights, meter, facts, allowedBy }: GateContext): void {
  if (!call) return patch?.grants.checkOperations();
  const { tool, args, secrets = [] } = call;
  const bindings = { args, secrets };
  const ruling = weighMatches(
    rights.forTool(tool).map((rule) => ({ rule, path: [] })),
    ({ rule }) => rule.condition?.(bindings, meter, facts) ?? true,
    ({ rule }) => rule.condition?.valuesRead?.(bindings, facts),
  );
  if (ruling.outcome !== 'allowed') throw denyByRuling(ruling, plainly(`calling tool:${tool}`), true);
  for (const grant of ruling.grants) allowedBy.add(grant);
}

export function checkGrantsOnChanges({ patch }: GateContext): void {
  patch?.grants.checkChanges(patch.changes, patch.blindOverwrites);
}
