// The policy as a whole, put together from the sections that the stages own.
import { badInputAt, id, json, parseOrRefuse, Refusal, type Place } from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import type { ApprovalRule, Monitor } from '@docket/stats';
import { z } from 'zod';
import type { FormerRules } from '../model/former-rules';
import type { WorkspaceState } from '../model/state';
import {
  changeControlSection,
  compileChangeControl,
  type ChangeControl,
} from '../rules/policy/change-control';
import { compileObserverRules, type ObserverRules } from '../rules/policy/observer-rules';
import { RuleCompiler, type RefusedRule } from '../rules/policy/rule-compiler';
import { compileSecretPatterns, redactSection } from '../rules/secrets/patterns';
import {
  compileMemoryRules,
  problemWithUse,
  recordSection,
  rememberSection,
  sessionsSection,
  type MemoryRules,
} from '../rules/sessions/remember';
import { budgetsSection, compileBudgets, type BudgetRules } from './stages/budgets';
import { compileInvariants, invariantsSection, type Invariant } from './stages/invariants';
import { compileSchemas, schemasSection, type SchemaRule } from './stages/schemas';
import {
  compileRuleMonitors,
  compileTiers,
  ruleMonitorsSection,
  tiersSection,
  type TierRules,
} from './stages/tiers';

interface TreeRules {
  schemas: SchemaRule[];
  invariants: Invariant[];
}

export interface CompiledPolicy extends TierRules, BudgetRules, MemoryRules {
  trees: Map<string, TreeRules>;
  observer: ObserverRules;
  changeControl: ChangeControl | undefined;
  /** The names of the memories that its expressions read. */
  memoriesRead: string[];
  /** The rules that could not be saved today. Each is an ERROR where it applies. */
  refused: RefusedRule[];
  /** Only in a what-if, whose tiers may name monitors that were not yet registered. */
  laterMonitors?: ReadonlyMap<string, Monitor>;
}

const treeSection = z.strictObject({
  schemas: schemasSection.optional(),
  invariants: invariantsSection.optional(),
});

export const policyDocument = z.strictObject({
  trees: z.record(id, treeSection).optional(),
  remember: rememberSection.default([]),
  record: recordSection.default({}),
  sessions: sessionsSection.optional(),
  budgets: budgetsSection.default([]),
  ruleMonitors: ruleMonitorsSection.default([]),
  tiers: tiersSection.default([]),
  observer: json.optional(),
  redact: redactSection.optional(),
  changeControl: changeControlSection.optional(),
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

/** For a document that is about to be used: refuses a bad one, naming the place. */
export function compileNewPolicy(document: Json, former?: FormerRules): CompiledPolicy {
  const policy = compilePolicy(document, former);
  const [first] = policy.refused;
  if (first) throw first.refusal.within(first.place);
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
  const { ruleMonitors, tiers, budgets, remember, record, changeControl } = parseOrRefuse(
    policyDocument,
    document,
  );
  // The document itself, since zod's copy leaves out any `__proto__` key unchecked.
  const { trees = {}, observer } = document as z.infer<typeof policyDocument>;
  if (Object.hasOwn(trees, '__proto__')) throw badInputAt(['trees', '__proto__'], 'there is no such tree');
  const rules = {
    trees: new Map(
      Object.entries(trees).map(([tree, section]) => [tree, compileTree(['trees', tree], section, compiler)]),
    ),
    ruleMonitors: compileRuleMonitors(ruleMonitors, compiler),
    ...compileTiers(
      tiers,
      budgets.map(({ over }) => over),
      compiler,
    ),
    ...compileMemoryRules(remember, record, compiler),
    observer: compileObserverRules(observer),
    changeControl: compileChangeControl(changeControl),
    refused: compiler.refused,
  };
  const policy = { ...rules, ...compileBudgets(budgets, rules.tiers, compiler) };
  for (const { place, memories = [] } of compiler.expressions) {
    const [problem] = memories.flatMap((use) => problemWithUse(use, policy.remember) ?? []);
    if (problem !== undefined) throw badInputAt(place, problem);
  }
  const uses = compiler.expressions.flatMap(({ memories = [] }) => memories);
  return { ...policy, memoriesRead: uses.map(({ name }) => name) };
}

function compileTree(
  place: Place,
  { schemas = {}, invariants = [] }: z.infer<typeof treeSection>,
  compiler: RuleCompiler,
): TreeRules {
  return {
    schemas: compileSchemas(schemas, [...place, 'schemas'], compiler),
    invariants: compileInvariants(invariants, [...place, 'invariants'], compiler),
  };
}
