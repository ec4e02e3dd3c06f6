// Grants are asked twice: about what a proposal says, and then about what a patch turns out to change.
import type { RuleReason } from '@docket/events';
import type { Bindings } from '../../model/checks';
import type { Grant } from '../../model/grant-book';
import { StepMeter } from '../../model/step-meter';
import type { Rule } from '../../rules/grants/rule';
import { weighMatches } from '../../rules/grants/ruling';
import type { GateContext } from '../context/context';
import { Denial, denyByRuling, plainly } from '../context/denial';

const MAX_FURTHER_REASONS = 9;

export function checkGrants(context: GateContext): void {
  const { call, patch, rights, meter, facts, allowedBy } = context;
  if (!call) return patch?.grants.checkOperations();
  const { tool, args, secrets = [] } = call;
  const [rules, bindings] = [rights.forTool(tool), { args, secrets }];
  const ruling = weighMatches(
    rules.map((rule) => ({ rule, path: [] })),
    ({ rule }) => rule.condition?.(bindings, meter, facts) ?? true,
    ({ rule }) => rule.condition?.valuesRead?.(bindings, facts),
  );
  if (ruling.outcome === 'allowed') return ruling.grants.forEach((grant) => allowedBy.add(grant));
  const denial = denyByRuling(ruling, plainly(`calling tool:${tool}`), true);
  if (ruling.outcome !== 'denied') throw denial;
  throw withReasons(denial, furtherReasons(context, rules, ruling.grant, bindings));
}

/** So that what an agent is told does not depend on the order in which the grants were issued. */
function furtherReasons(
  { meter, facts }: GateContext,
  rules: Rule[],
  first: Grant,
  bindings: Bindings,
): RuleReason[] {
  const spare = new StepMeter(meter.limit);
  return rules
    .filter(({ grant }) => grant.id > first.id && grant.effect === 'DENY' && grant.message !== undefined)
    .filter(({ condition }) => (condition?.(bindings, spare, facts) ?? true) === true)
    .slice(0, MAX_FURTHER_REASONS)
    .map(({ grant: { id, message }, condition }) => ({
      rule: String(id),
      message,
      values: condition?.valuesRead?.(bindings, facts),
    }));
}

function withReasons(denial: Denial, further: RuleReason[]): Denial {
  if (further.length === 0) return denial;
  const { stage, code, message, fullMessage, grounds } = denial;
  const more = [...new Set(further.map((reason) => reason.message))].filter((each) => each !== message);
  const wording = { full: [fullMessage, ...more].join(' '), shown: [message, ...more].join(' ') };
  return new Denial(stage, code, wording, {
    ...grounds,
    reasons: [{ message, values: grounds.values }, ...further],
  });
}

export function checkGrantsOnChanges({ patch }: GateContext): void {
  patch?.grants.checkChanges(patch.changes, patch.blindOverwrites);
  patch?.escapes.check();
}
