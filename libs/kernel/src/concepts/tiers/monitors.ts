import type { Json, JsonObject } from '@docket/json';
import type { ApprovalRule, Monitor } from '@docket/stats';
import { Denial, describeFailure } from '../../gate/context/denial';
import { bindingsOf, factsOf } from '../../gate/context/facts';
import { policyOf, type CompiledPolicy } from '../../gate/policy';
import type { RuleMonitor } from '../../gate/stages/tiers';
import type { Submitted } from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';

export interface RuleVerdict {
  monitor: string;
  approves: boolean;
  /** If its expression failed. */
  denial?: Denial;
  /** What it read, unless it approves. */
  values?: JsonObject;
}

/** With their present sources and families. */
export function monitorsOf(
  state: WorkspaceState,
  ids: readonly string[],
  { ruleMonitors, laterMonitors }: CompiledPolicy = policyOf(state),
): Monitor[] {
  return ids.map((id) => {
    const { source, family } =
      ruleMonitors.get(id) ?? state.principals.get(id) ?? laterMonitors?.get(id) ?? {};
    return { id, source, family };
  });
}

/** The verdicts of those of the monitors that are built in. They see the trees as they are before the patch. */
export function askRuleMonitors(
  state: WorkspaceState,
  submitted: Submitted,
  ids: Iterable<string>,
  time: string,
): RuleVerdict[] {
  const rules = [...new Set(ids)].flatMap((id) => policyOf(state).ruleMonitors.get(id) ?? []);
  if (rules.length === 0) return [];
  const readable = rules.some(({ mayReadTrees }) => mayReadTrees) ? [...state.trees] : [];
  const trees: Json = Object.fromEntries(readable.map(([name, { value }]) => [name, value]));
  const bindings = { ...bindingsOf(submitted), trees };
  const facts = factsOf(
    state,
    policyOf(state),
    requirePrincipal(state, submitted.data.agent),
    submitted,
    time,
  );
  const meter = new StepMeter(state.limits.expressionSteps);
  return rules.map((rule) => {
    const [monitor, unknown] = [rule.id, unknownTreeReadBy(state, rule)];
    const result =
      unknown === undefined
        ? rule.condition(bindings, meter, facts)
        : { problem: 'names a tree that does not exist', detail: unknown };
    if (result === true) return { monitor, approves: true };
    const values = rule.condition.valuesRead?.(bindings, facts);
    if (result === false) return { monitor, approves: false, values };
    // The detail may quote a tree that the proposer cannot read.
    const sentence = (withDetail: boolean): string =>
      `The rule monitor ${monitor} ${describeFailure(result, withDetail)}, so the proposal is denied.`;
    const wording = { full: sentence(true), shown: sentence(!rule.mayReadTrees) };
    return {
      monitor,
      approves: false,
      values,
      denial: new Denial('MONITORS', 'ERROR', wording, { rule: monitor }),
    };
  });
}

/** Under `has`, a mistyped name would never fail, and never object. */
export function unknownTreeReadBy(state: WorkspaceState, rule: RuleMonitor | undefined): string | undefined {
  return state.formerRules?.readsUnknownTrees
    ? undefined
    : rule?.trees.find((name) => !state.trees.has(name));
}

export function describeRule(rule: ApprovalRule): string {
  if (rule === 'all') return 'the rule "all"';
  if ('failProne' in rule) return `the rule "failProne" at margin ${rule.margin}`;
  return 'atLeast' in rule ? `the rule "atLeast: ${rule.atLeast}"` : `the rule "sources: ${rule.sources}"`;
}
