import { formatPlace, id, json, parseOrRefuse, Refusal, shortText } from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import type { ApprovalRule, Monitor } from '@docket/stats';
import { z } from 'zod';
import type { Condition, SchemaCheck } from '../../model/checks';
import type { FormerRules } from '../../model/former-rules';
import type { WorkspaceState } from '../../model/state';
import { NODE_VARIABLES } from '../expressions/condition';
import { failingCondition } from '../grants/rule-index';
import { compileSecretPatterns, redactSection } from '../secrets/patterns';
import { compileObserverRules, type ObserverRules } from './observer-rules';
import { RuleCompiler, type RefusedRule, type TreePattern } from './rule-compiler';
import {
  compileRuleMonitors,
  compileTiers,
  ruleMonitorsSection,
  tiersSection,
  type RuleMonitor,
  type Tier,
} from './tier-policy';

export interface TreeRules {
  schemas: (TreePattern & { at: string; check: SchemaCheck | Refusal })[];
  invariants: (TreePattern & { name: string; message?: string; condition: Condition })[];
}

export interface CompiledPolicy {
  trees: Map<string, TreeRules>;
  ruleMonitors: Map<string, RuleMonitor>;
  tiers: Map<string, Tier>;
  observer: ObserverRules;
  /** The rules that could not be saved today. Each is an ERROR where it applies. */
  refused: RefusedRule[];
  /** Only in a what-if, whose tiers may name monitors that were not yet registered. */
  laterMonitors?: ReadonlyMap<string, Monitor>;
}

const treeSection = z.strictObject({
  schemas: z.record(z.string(), json).optional(),
  invariants: z
    .array(
      z.strictObject({ name: shortText, at: z.string(), expr: z.string(), message: z.string().optional() }),
    )
    .optional(),
});

const policyDocument = z.strictObject({
  trees: z.record(id, treeSection).optional(),
  ruleMonitors: ruleMonitorsSection.default([]),
  tiers: tiersSection.default([]),
  observer: json.optional(),
  redact: redactSection.optional(),
});

/** A stored policy as it was written, for readers that need more than what compiles today. */
export type PolicyDocument = z.input<typeof policyDocument>;

/** Each under the rules that it was last asked for. */
const compiled = new WeakMap<object, { former?: FormerRules; policy: CompiledPolicy }>();
const standIns = new WeakMap<object, CompiledPolicy>();
const NO_POLICY: Json = {};

export function policyOf({
  policy,
  formerRules,
}: Pick<WorkspaceState, 'policy' | 'formerRules'>): CompiledPolicy {
  return compilePolicy(policy ? policy.document : NO_POLICY, formerRules);
}

/** A stand-in for a policy's document, under which the named tiers have other approval rules. */
export function whatIfPolicy(
  policy: CompiledPolicy,
  rules: ReadonlyMap<string, ApprovalRule>,
  laterMonitors: ReadonlyMap<string, Monitor>,
): Json {
  const tiers = new Map(policy.tiers);
  for (const [name, tier] of tiers)
    tiers.set(name, { ...tier, rule: tier.rule && (rules.get(name) ?? tier.rule) });
  const standIn = {};
  standIns.set(standIn, { ...policy, tiers, laterMonitors });
  return standIn;
}

/** Why the rule at a place in the policy, or a part of that rule, could not be saved today. */
export function refusalAt({ refused }: CompiledPolicy, path: PropertyKey[]): Refusal | undefined {
  const start = formatPlace(path);
  return refused.find(({ place }) => place === start || place.startsWith(`${start}.`))?.refusal;
}

/** For a document that is about to be used: refuses a bad one, naming the place. */
export function compileNewPolicy(document: Json, former?: FormerRules): CompiledPolicy {
  const policy = compilePolicy(document, former);
  const [first] = policy.refused;
  if (first) throw new Refusal(first.refusal.code, `${first.place}: ${first.refusal.message}`);
  // Only here, since no decision depends on them.
  compileSecretPatterns((document as PolicyDocument).redact?.patterns ?? []);
  return policy;
}

/** Refuses only what no version of the rules would have stored. The result is kept for as long as the document is. */
export function compilePolicy(document: Json, former?: FormerRules): CompiledPolicy {
  if (!isJsonObject(document)) throw new Refusal('BAD_INPUT', 'The policy must be a JSON object.');
  const known = compiled.get(document);
  if (known && known.former === former) return known.policy;
  const standIn = standIns.get(document);
  if (standIn) return standIn;
  const policy = compileDocument(document, new RuleCompiler(former));
  compiled.set(document, { former, policy });
  return policy;
}

function compileDocument(document: Json, compiler: RuleCompiler): CompiledPolicy {
  const { ruleMonitors, tiers } = parseOrRefuse(policyDocument, document);
  // The document itself, since zod's copy leaves out any `__proto__` key unchecked.
  const { trees = {}, observer } = document as z.infer<typeof policyDocument>;
  if (Object.hasOwn(trees, '__proto__'))
    throw new Refusal('BAD_INPUT', 'trees.__proto__: there is no such tree');
  return {
    trees: new Map(
      Object.entries(trees).map(([tree, section]) => [tree, compileTree(tree, section, compiler)]),
    ),
    ruleMonitors: compileRuleMonitors(ruleMonitors, compiler),
    tiers: compileTiers(tiers, compiler),
    observer: compileObserverRules(observer),
    refused: compiler.refused,
  };
}

function compileTree(
  tree: string,
  { schemas = {}, invariants = [] }: z.infer<typeof treeSection>,
  compiler: RuleCompiler,
): TreeRules {
  const place = (...path: PropertyKey[]): string => formatPlace(['trees', tree, ...path]);
  return {
    schemas: Object.entries(schemas).map(([at, schema]) => {
      const { refusal, ...pattern } = compiler.pattern(place('schemas', at), at);
      return { at, ...pattern, check: refusal ?? compiler.schema(place('schemas', at), schema) };
    }),
    invariants: invariants.map(({ name, at, expr, message }, index) => {
      if (invariants.findIndex((other) => other.name === name) < index) {
        throw new Refusal('BAD_INPUT', `${place('invariants', index, 'name')}: ${name} is used twice`);
      }
      const { refusal, ...pattern } = compiler.pattern(place('invariants', index, 'at'), at);
      const condition = refusal
        ? failingCondition(refusal)
        : compiler.condition(place('invariants', index, 'expr'), expr, NODE_VARIABLES);
      return { name, message, ...pattern, condition };
    }),
  };
}
