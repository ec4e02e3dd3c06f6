import { badInputAt, id, ruleMessage, type Share } from '@docket/events';
import { canonicalJson, jsonBytes } from '@docket/json';
import { z } from 'zod';
import type { BudgetAccount, BudgetTerms } from '../../model/budget-account';
import { SHARE_LIMITS } from '../../model/budget-book';
import type { Condition, Formula } from '../../model/checks';
import { decimalOf, differenceOf, isAbove, numberOf, sumOf, type Decimal } from '../../model/decimal';
import type { Submitted } from '../../model/pending-proposal';
import { millisecondsOf, periodInWords } from '../../model/time';
import { bucketOf } from '../../rules/policy/bucket';
import {
  compileMatch,
  MatchIndex,
  formulaText,
  matchList,
  seconds,
  type Matching,
} from '../../rules/policy/matched-rules';
import { refuseRepeats, type RuleCompiler } from '../../rules/policy/rule-compiler';
import type { GateContext } from '../context/context';
import { Denial, inRulesWords, plainly } from '../context/denial';
import { PROPOSAL_VARIABLES } from '../context/facts';
import { applies, failureOf, valueOf, type RulePart } from '../context/rule-expressions';

const MAX_BUDGETS = 100;
/** A longer `per` counts all the same, and is not kept for showing. */
const MAX_SHOWN_KEY = 128;
const ZERO = decimalOf(0);

/** The policy's `budgets`. */
export const budgetsSection = z
  .array(
    z.strictObject({
      name: id,
      match: matchList,
      when: z.string().optional(),
      sum: formulaText.optional(),
      per: formulaText.optional(),
      max: z.number().min(0, 'cannot be negative'),
      withinSeconds: seconds,
      counts: z.enum(['claimed', 'succeeded'], 'must be claimed or succeeded').default('claimed'),
      over: id.optional(),
      message: ruleMessage.optional(),
    }),
  )
  .max(MAX_BUDGETS, `can have ${MAX_BUDGETS} entries at most`);

export interface Budget extends Matching, BudgetTerms {
  when?: Condition;
  sum?: Formula;
  per?: Formula;
  max: Decimal;
  over?: string;
  message?: string;
}

export interface BudgetRules {
  budgets: Map<string, Budget>;
  budgetIndex: MatchIndex;
}

/** From a document that was checked when it was set, so that a fold need not compile it. */
export function budgetTermsOf(written: z.input<typeof budgetsSection>[number]): BudgetTerms {
  const { name, sum, per, withinSeconds, counts } = written;
  return {
    name,
    definition: canonicalJson([sum?.trim(), per?.trim()]),
    windowMs: Math.round(withinSeconds * 1000),
    countsFailures: counts !== 'succeeded',
  };
}

export function compileBudgets(
  section: z.infer<typeof budgetsSection>,
  tiers: ReadonlyMap<string, unknown>,
  compiler: RuleCompiler,
): BudgetRules {
  refuseRepeats(
    section.map(({ name }) => name),
    (index) => ['budgets', index, 'name'],
  );
  const budgets = section.map((written, index): Budget => {
    const { match, when, sum, per, max, over, message } = written;
    const formula = (field: string, source: string | undefined): Formula | undefined =>
      source === undefined
        ? undefined
        : compiler.formula(['budgets', index, field], source, PROPOSAL_VARIABLES);
    if (over !== undefined && !tiers.has(over)) {
      const known = tiers.size === 0 ? 'has none' : `has ${[...tiers.keys()].join(', ')}`;
      throw badInputAt(['budgets', index, 'over'], `there is no tier ${over}. The policy ${known}`);
    }
    return {
      ...budgetTermsOf(written),
      ...compileMatch(match, ['budgets', index, 'match'], compiler),
      when:
        when === undefined
          ? undefined
          : compiler.condition(['budgets', index, 'when'], when, PROPOSAL_VARIABLES),
      sum: formula('sum', sum),
      per: formula('per', per),
      max: decimalOf(max),
      over,
      message,
    };
  });
  return {
    budgets: new Map(budgets.map((budget) => [budget.name, budget])),
    budgetIndex: new MatchIndex(budgets),
  };
}

/** Undoing an attempt's work spends nothing, and a call that is claimed has already been counted. */
export function checkBudgets(context: GateContext, { budgets, budgetIndex }: BudgetRules): void {
  const { proposal, again } = context.request;
  if (budgets.size === 0 || 'kind' in proposal || again?.isClaimed) return;
  const { targets } = context;
  if (context.patch) context.work.spend(budgetIndex.size * targets.length);
  for (const name of budgetIndex.at(targets)) {
    const budget = budgets.get(name) as Budget;
    if (applies(context, budget.when, partOf(budget, 'when'))) checkBudget(context, budget, proposal);
  }
}

/** What a proposal takes of a budget whatever the limit, if the budget counts it. */
export function shareIn(context: GateContext, budget: Budget): Share | undefined {
  return applies(context, budget.when, partOf(budget, 'when')) ? shareOf(context, budget) : undefined;
}

function checkBudget(context: GateContext, budget: Budget, { position, data }: Submitted): void {
  const { budgets, standIns } = context.state;
  const { time, isShadow = false } = context.request;
  const nowMs = millisecondsOf(time);
  // An import comes from another time, so it is held against the limit alone.
  const account = (standIns ?? (data.imported ? undefined : budgets))?.accountOf(budget, isShadow);
  if (account?.isIncomplete) throw unknown(budget, 'has lost some of what was spent to retention');

  const held = account?.heldBy(position, nowMs);
  if (account && held) {
    // What was taken after it does not count against it.
    const totalNow = account.totalAt(held.bucket.id, nowMs);
    const total = held.totalThen && isAbove(totalNow, held.totalThen) ? held.totalThen : totalNow;
    const erased = spentUnderSeal(context, budget, account, held.bucket.id);
    return checkTotal(context, budget, sumOf(differenceOf(total, held.amount), erased), held.amount);
  }
  const share = shareOf(context, budget);
  const used = account
    ? sumOf(account.totalAt(share.bucket, nowMs), spentUnderSeal(context, budget, account, share.bucket))
    : ZERO;
  checkTotal(context, budget, used, decimalOf(share.amount));
  if (data.drill || (data.imported && !account)) return;
  if (account && !budgets.hasRoomIn(account, isShadow, nowMs)) {
    const { perBudget, inAll } = SHARE_LIMITS;
    throw unknown(
      budget,
      `cannot count more: one budget keeps ${perBudget} shares, and all together ${inAll}`,
    );
  }
  context.shares.push([budget.name, share]);
}

/** What the same key spent before it was erased. */
function spentUnderSeal(
  context: GateContext,
  budget: Budget,
  account: BudgetAccount,
  bucket: number,
): Decimal {
  if (!account.hasSealedShares) return ZERO;
  const { sealBucket } = context.state;
  if (!sealBucket) throw unknown(budget, 'counts an erased key, which cannot be recognised here');
  const sealed = sealBucket(bucket);
  return sealed === undefined ? ZERO : account.totalAt(sealed, millisecondsOf(context.request.time));
}

function checkTotal(context: GateContext, budget: Budget, used: Decimal, amount: Decimal): void {
  const { name, max, windowMs, over, message, when, sum, per } = budget;
  if (!isAbove(sumOf(used, amount), max)) return;
  if (over !== undefined) return void context.overflows.push({ budget: name, tier: over });
  const figures = { max: numberOf(max), used: numberOf(used), needed: numberOf(amount) };
  const problem =
    `The budget ${name} allows ${figures.max} within ${periodInWords(windowMs / 1000)}. ` +
    `${figures.used} of that is used, and this needs ${figures.needed}.`;
  const read = [when, sum, per].map((each) => each?.valuesRead?.(context.bindings, context.facts));
  const values = read.reduce((all, part) => ({ ...all, ...part }), figures);
  throw new Denial('BUDGETS', 'BUDGET', inRulesWords(plainly(problem), message), {
    rule: name,
    message,
    values,
  });
}

function shareOf(context: GateContext, budget: Budget): Share {
  const { sum, per } = budget;
  const amount = sum ? valueOf(context, sum, partOf(budget, 'sum')) : 1;
  if (typeof amount !== 'number' || amount < 0) {
    const problem = typeof amount === 'number' ? 'is negative' : 'is not a number';
    throw failureOf(context, sum, partOf(budget, 'sum'), { problem });
  }
  if (!per) return { bucket: 0, amount };
  const key = valueOf(context, per, partOf(budget, 'per'));
  if (key === null || (Array.isArray(key) && key.includes(null)))
    throw failureOf(context, per, partOf(budget, 'per'), { problem: 'is null' });
  const bucket = bucketOf(context.state.keySalt, budget.name, key);
  return { bucket, amount, per: jsonBytes(key) > MAX_SHOWN_KEY ? undefined : key };
}

function partOf({ name }: Budget, field: string): RulePart {
  return { stage: 'BUDGETS', rule: name, field };
}

function unknown({ name }: Budget, problem: string): Denial {
  return new Denial('BUDGETS', 'ERROR', `The budget ${name} ${problem}, so the proposal is denied.`, {
    rule: name,
  });
}
