// The last stage, which finds the tiers whose monitors and reviewers a proposal must then wait for.
import {
  badInputAt,
  id,
  refusingAt,
  ruleMessage,
  shortText,
  type Place,
  type TierDemand,
} from '@docket/events';
import type { Json } from '@docket/json';
import type { ApprovalRule, Monitor } from '@docket/stats';
import { z } from 'zod';
import type { Condition } from '../../model/checks';
import { callIn, nameIn, parseExpr, partsOf, textIn } from '../../rules/expressions/syntax';
import { compileMatch, MatchIndex, seconds, type Matching } from '../../rules/policy/matched-rules';
import { refuseRepeats, type RuleCompiler } from '../../rules/policy/rule-compiler';
import { readRule } from '../../rules/policy/rule-syntax';
import { bearsOn, type Resource } from '../../rules/resources/resource';
import type { GateContext } from '../context/context';
import { Denial } from '../context/denial';
import { PROPOSAL_VARIABLES } from '../context/facts';
import { applies } from '../context/rule-expressions';

const RULE_VARIABLES = [...PROPOSAL_VARIABLES, 'trees'];
const MAX_REVIEWERS = 10;

const between = (low: number, high: number): z.ZodNumber => {
  const problem = `must lie between ${low} and ${high}`;
  return z.number().gt(low, problem).lt(high, problem);
};

/** The policy's `ruleMonitors`. */
export const ruleMonitorsSection = z.array(
  z.strictObject({
    id,
    source: shortText.optional(),
    family: shortText.optional(),
    expr: z.string(),
    message: ruleMessage.optional(),
  }),
);

/** The policy's `tiers`. */
export const tiersSection = z.array(
  z.strictObject({
    name: id,
    // A tier that only takes what is over a budget needs none.
    match: z.array(z.string()).default([]),
    when: z.string().optional(),
    message: ruleMessage.optional(),
    monitors: z.array(id).default([]),
    rule: z.custom<Json>().optional(),
    deadlineSeconds: seconds.default(30),
    showJustification: z.boolean().default(false),
    showSession: z.boolean().default(false),
    confirm: z.boolean().default(false),
    review: z.enum(['never', 'untilMature', 'always']).default('never'),
    reviewers: z
      .strictObject({
        from: z
          .union([z.string(), z.array(z.string()).min(1)], 'must name a group or a reviewer, or list some')
          .optional(),
        count: z
          .int()
          .min(1, 'must be 1 or more')
          .max(MAX_REVIEWERS, `must be ${MAX_REVIEWERS} at most`)
          .default(1),
      })
      .optional(),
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
  message?: string;
  /** The trees that its expression names. */
  trees: string[];
  /** False only if its expression cannot read any tree, named or not. */
  mayReadTrees: boolean;
}

export interface Tier extends Omit<TierSection, 'match' | 'when' | 'rule' | 'reviewers'>, Matching {
  when?: Condition;
  reviewers?: TierDemand['reviewers'];
  /** Absent if it has no monitors. */
  rule?: ApprovalRule;
}

export interface TierRules {
  ruleMonitors: Map<string, RuleMonitor>;
  tiers: Map<string, Tier>;
  tierIndex: MatchIndex;
  /** Whether any tier reviews `untilMature`. */
  hasMaturingTier: boolean;
}

export function findTiers(context: GateContext, policy: TierRules): void {
  if (context.patch) context.work.spend(policy.tierIndex.size * context.targets.length);
  const names = tiersOf(context, policy).map(({ name }) => name);
  const { overflows } = context;
  context.tiers =
    overflows.length === 0 ? names : [...new Set([...names, ...overflows.map(({ tier }) => tier)])];
}

/** Those that match it and whose `when` holds. Throws a denial if one has an entry that applies here and could not be saved today. */
export function tiersOf(context: GateContext, policy: TierRules): Tier[] {
  if (policy.tiers.size === 0) return [];
  const { targets } = context;
  const tiers = policy.tierIndex.at(targets).flatMap((name) => policy.tiers.get(name) ?? []);
  const overlaps = (resource: Resource): boolean => targets.some((target) => bearsOn(resource, target));
  for (const { name, refused } of tiers) {
    const entry = refused.find(({ places }) => places.some(overlaps));
    if (!entry) continue;
    const problem = `The tier ${name} is no longer valid, and must be written again`;
    const wording = { full: `${problem}: ${entry.refusal.message}.`, shown: `${problem}.` };
    throw new Denial('TIERS', 'ERROR', wording, { rule: name });
  }
  return tiers.filter(({ name, when }) =>
    applies(context, when, { stage: 'TIERS', rule: name, field: 'when' }),
  );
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
  namedByBudgets: readonly (string | undefined)[],
  compiler: RuleCompiler,
): Omit<TierRules, 'ruleMonitors'> {
  refuseRepeats(
    section.map(({ name }) => name),
    (index) => ['tiers', index, 'name'],
  );
  const tiers = section.map((tier, index) => compileTier(tier, ['tiers', index], compiler));
  const idle = tiers.findIndex(({ name, match }) => match.length === 0 && !namedByBudgets.includes(name));
  if (idle !== -1) throw badInputAt(['tiers', idle, 'match'], 'must list at least one resource');
  return {
    tiers: new Map(tiers.map((tier) => [tier.name, tier])),
    tierIndex: new MatchIndex(tiers),
    hasMaturingTier: tiers.some(({ review }) => review === 'untilMature'),
  };
}

function compileTier(
  { match, when, rule, reviewers, ...tier }: TierSection,
  path: Place,
  compiler: RuleCompiler,
): Tier {
  const place = (...rest: Place): Place => [...path, ...rest];
  refuseRepeats(tier.monitors, (index) => [...path, 'monitors', index]);
  const isJudged = tier.monitors.length > 0 || rule !== undefined;
  if (reviewers && tier.review === 'never')
    throw badInputAt(place('reviewers'), 'the tier asks for no review. Add "review: always"');
  if (when !== undefined && match.length === 0)
    throw badInputAt(
      place('when'),
      'it narrows "match", and the tier has none. What is over a budget falls in the tier regardless',
    );
  return {
    ...tier,
    ...compileMatch(match, place('match'), compiler),
    when: when === undefined ? undefined : compiler.condition(place('when'), when, PROPOSAL_VARIABLES),
    reviewers: reviewers && {
      from: reviewers.from === undefined ? undefined : [reviewers.from].flat(),
      count: reviewers.count,
    },
    rule: isJudged
      ? refusingAt(place('rule'), () => readRule(rule === undefined ? 'all' : rule, tier.monitors))
      : undefined,
  };
}
