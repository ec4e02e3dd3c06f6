// The last stage, which finds the tiers whose monitors and reviewers a proposal must then wait for.
import { id, Refusal, refusingAt, shortText, type Place } from '@docket/events';
import type { Json } from '@docket/json';
import type { ApprovalRule, Monitor } from '@docket/stats';
import { z } from 'zod';
import type { Condition } from '../../model/checks';
import { callIn, nameIn, parseExpr, partsOf, textIn } from '../../rules/expressions/syntax';
import { refuseRepeats, type RuleCompiler } from '../../rules/policy/rule-compiler';
import { readRule } from '../../rules/policy/rule-syntax';
import { bearsOn, type Resource, type Target } from '../../rules/resources/resource';
import { ResourceIndex } from '../../rules/resources/resource-index';
import type { GateContext } from '../context/context';
import { Denial } from '../context/denial';

const RULE_VARIABLES = ['tool', 'args', 'tree', 'patch', 'trees', 'secrets'];
const YEAR_SECONDS = 366 * 86_400;

const seconds = z.number().min(0.001, 'must be above 0').max(YEAR_SECONDS, 'must be a year at most');
const between = (low: number, high: number): z.ZodNumber => {
  const problem = `must lie between ${low} and ${high}`;
  return z.number().gt(low, problem).lt(high, problem);
};

/** The policy's `ruleMonitors`. */
export const ruleMonitorsSection = z.array(
  z.strictObject({ id, source: shortText.optional(), family: shortText.optional(), expr: z.string() }),
);

/** The policy's `tiers`. */
export const tiersSection = z.array(
  z.strictObject({
    name: id,
    match: z.array(z.string()).min(1, 'must list at least one resource'),
    monitors: z.array(id).default([]),
    rule: z.custom<Json>().optional(),
    deadlineSeconds: seconds.default(30),
    showJustification: z.boolean().default(false),
    review: z.enum(['never', 'untilMature', 'always']).default('never'),
    reviewDeadlineSeconds: seconds.default(86_400),
    maturity: z
      .strictObject({
        tolerance: between(0, 0.5).default(0.05),
        alpha: between(0, 1).default(0.05),
        sampleRate: z.number().min(0).max(1).default(0.1),
      })
      .prefault({}),
  }),
);
type TierSection = z.infer<typeof tiersSection>[number];

export interface RuleMonitor extends Monitor {
  condition: Condition;
  /** The trees that its expression names. */
  trees: string[];
  /** False only if its expression cannot read any tree, named or not. */
  mayReadTrees: boolean;
}

export interface Tier extends Omit<TierSection, 'match' | 'rule'> {
  match: Resource[];
  /** As the policy spells them. */
  written: string[];
  /** The part of `match` that comes from entries which could not be saved today. */
  refused: { places: Resource[]; refusal: Refusal }[];
  /** Absent if it has no monitors. */
  rule?: ApprovalRule;
}

export interface TierRules {
  ruleMonitors: Map<string, RuleMonitor>;
  tiers: Map<string, Tier>;
  /** Each tier's place in the policy's list, filed under its name and its `match`. */
  tierIndex: ResourceIndex<number>;
  /** The number of entries in all `match` lists. */
  matchCount: number;
  /** Whether any tier reviews `untilMature`. */
  hasMaturingTier: boolean;
}

export function findTiers(context: GateContext, policy: TierRules): void {
  const { call, patch, work } = context;
  if (call) context.tiers = tiersAt(policy, [call]).map(({ name }) => name);
  if (!patch) return;
  // A blind overwrite counts, or skipping a tier would confirm a guess.
  const changed = patch.changes
    .concat(patch.blindOverwrites)
    .map(({ path }) => ({ tree: patch.action.tree, path }));
  work.spend(policy.matchCount * changed.length);
  context.tiers = tiersAt(policy, changed).map(({ name }) => name);
}

/** Throws a denial if one of them has an entry that applies here and could not be saved today. */
export function tiersAt(policy: TierRules, targets: Target[]): Tier[] {
  if (policy.tiers.size === 0) return [];
  const { tierIndex } = policy;
  const places = new Set(
    targets.flatMap((target) =>
      'tool' in target
        ? tierIndex.forTool(target.tool)
        : [...tierIndex.covering(target.tree, target.path), ...tierIndex.beneath(target.tree, target.path)],
    ),
  );
  const tiers = [...new Map([...places].flatMap((place) => [...place]))]
    .sort(([, [a = 0]], [, [b = 0]]) => a - b)
    .flatMap(([name]) => policy.tiers.get(name) ?? []);
  const overlaps = (resource: Resource): boolean => targets.some((target) => bearsOn(resource, target));
  for (const { name, refused } of tiers) {
    const entry = refused.find(({ places }) => places.some(overlaps));
    if (!entry) continue;
    const problem = `The tier ${name} is no longer valid, and must be written again`;
    const wording = { full: `${problem}: ${entry.refusal.message}.`, shown: `${problem}.` };
    throw new Denial('TIERS', 'ERROR', wording, { rule: name });
  }
  return tiers;
}

export function compileRuleMonitors(
  section: z.infer<typeof ruleMonitorsSection>,
  compiler: RuleCompiler,
): Map<string, RuleMonitor> {
  refuseRepeats(
    section.map(({ id }) => id),
    (index) => ['ruleMonitors', index, 'id'],
  );
  return new Map(
    section.map(({ expr, ...monitor }, index) => {
      const place = ['ruleMonitors', index, 'expr'];
      const condition = compiler.condition(place, expr, RULE_VARIABLES);
      return [
        monitor.id,
        {
          ...monitor,
          condition,
          mayReadTrees: expr.includes('trees'),
          trees: compiler.hasRefused(place) ? [] : treesNamedBy(expr),
        },
      ];
    }),
  );
}

function treesNamedBy(source: string): string[] {
  return partsOf(parseExpr(source)).flatMap((expr) => {
    const { case: kind, value: node } = expr.exprKind;
    if (kind === 'selectExpr') return nameIn(node.operand) === 'trees' ? node.field : [];
    const { function: name, args: [first, second] = [] } = callIn(expr) ?? {};
    if (name === '_[_]' && nameIn(first) === 'trees') return textIn(second) ?? [];
    return name === '@in' && nameIn(second) === 'trees' ? (textIn(first) ?? []) : [];
  });
}

export function compileTiers(
  section: TierSection[],
  compiler: RuleCompiler,
): Omit<TierRules, 'ruleMonitors'> {
  refuseRepeats(
    section.map(({ name }) => name),
    (index) => ['tiers', index, 'name'],
  );
  const tiers = section.map((tier, index) => compileTier(tier, ['tiers', index], compiler));
  const tierIndex = new ResourceIndex<number>();
  tiers.forEach(({ name, match }, index) => match.forEach((place) => tierIndex.add(place, name, index)));
  return {
    tiers: new Map(tiers.map((tier) => [tier.name, tier])),
    tierIndex,
    matchCount: tiers.reduce((sum, { match }) => sum + match.length, 0),
    hasMaturingTier: tiers.some(({ review }) => review === 'untilMature'),
  };
}

function compileTier({ match, rule, ...tier }: TierSection, path: Place, compiler: RuleCompiler): Tier {
  const place = (...rest: Place): Place => [...path, ...rest];
  refuseRepeats(tier.monitors, (index) => [...path, 'monitors', index]);
  const isJudged = tier.monitors.length > 0 || rule !== undefined;
  const entries = match.map((text, index) => compiler.resource(place('match', index), text));
  return {
    ...tier,
    match: entries.flatMap(({ places }) => places),
    written: match,
    refused: entries.flatMap(({ places, refusal }) => (refusal ? { places, refusal } : [])),
    rule: isJudged
      ? refusingAt(place('rule'), () => readRule(rule === undefined ? 'all' : rule, tier.monitors))
      : undefined,
  };
}
