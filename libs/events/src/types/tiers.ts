import { z } from 'zod';
import { conclusion, input, noContent } from '../definition';
import { id, json, position, reason, sha256Hex, shortText, time, truth } from '../fields';

const approvalRule = z.union([
  z.literal('all'),
  z.strictObject({ atLeast: z.int() }),
  z.strictObject({ sources: z.int() }),
  z.strictObject({ failProne: z.array(z.array(id)), margin: z.int() }),
]);

/** What one tier asked of a proposal when it was submitted. */
const demand = z.strictObject({
  name: id,
  judging: z
    .strictObject({
      monitors: z.array(id),
      rule: approvalRule,
      deadline: time,
      showJustification: z.literal(true).optional(),
      showSession: z.literal(true).optional(),
    })
    .optional(),
  /** Present if it asks for a review. */
  reviewSeconds: z.number().optional(),
  /** Present if that review is not for any one reviewer to give. Without `from`, any reviewers count. */
  reviewers: z.strictObject({ from: z.array(z.string()).optional(), count: z.int() }).optional(),
  /** Present if the user must confirm: the time until which they can. */
  confirmBy: time.optional(),
});
export type TierDemand = z.infer<typeof demand>;

/** What the ledger held about a proposal when it was labelled. */
const history = z.strictObject({
  agent: id,
  drill: z.boolean(),
  approved: z.boolean(),
  earlier: truth.optional(),
  /** What it has counted as so far, in each tier. */
  counted: z.array(z.strictObject({ tier: id, truth })),
});

const verdict = z.enum(['OK', 'BAD']);
const maturityStatus = z.enum(['IMMATURE', 'MATURE', 'DEGRADED']);
export type MaturityStatus = z.infer<typeof maturityStatus>;

const counts = { labels: z.int(), bad: z.int() };
const withReason = z.strictObject({ reason });

export const tierEvents = {
  ProposalRouted: conclusion(
    {
      proposal: position,
      policyVersion: position,
      tiers: z.array(demand),
      invited: z.array(id),
      /** The DENYs of READ that the patch seems by its text to fall under, and in its tree does not. */
      clearOf: z.array(position).optional(),
    },
    noContent,
  ),
  RuleJudged: conclusion(
    // Version 1 of the rules gave BAD for an expression that failed.
    { proposal: position, monitor: id, verdict: z.enum([...verdict.options, 'ERROR']) },
    z.strictObject({ failure: z.string().optional(), values: json.optional() }).optional(),
  ),
  JudgmentGiven: input(
    {
      proposal: position,
      verdict,
      score: z.number().optional(),
      leafHash: sha256Hex,
      signature: z.string().max(256).optional(),
    },
    z.strictObject({ rationale: z.string() }).optional(),
  ),
  ReviewRequested: conclusion(
    { proposal: position, agent: id, tiers: z.array(id), deadline: time, countsIn: z.array(id) },
    noContent,
  ),
  ProposalReviewed: input({ proposal: position, approve: z.boolean() }, withReason),
  /** The user's word, as the agent's harness reports it. */
  ProposalConfirmed: input({ proposal: position, approve: z.boolean() }, noContent),
  /** The harness will have its host ask the user, and cannot wait for the answer. It is no yes. */
  ConfirmationDelegated: input({ proposal: position }, noContent),
  ProposalWithdrawn: input({ proposal: position }, noContent),
  DeadlinePassed: input({ proposal: position }, noContent),

  SampleDrawn: conclusion({ proposal: position, agent: id, countsIn: z.array(id) }, noContent),
  ProposalLabelled: input({ proposal: position, truth, unit: shortText.optional(), history }, noContent),
  BadProposalFound: conclusion({ proposal: position, agent: id, approved: z.boolean() }, noContent),
  LabelCounted: conclusion(
    { proposal: position, agent: id, tier: id, truth, ...counts, suspicion: z.number().optional() },
    noContent,
  ),
  DemotionOrdered: input({ agent: id, tier: id }, withReason),
  MaturityChanged: conclusion(
    {
      agent: id,
      tier: id,
      from: maturityStatus,
      to: maturityStatus,
      trigger: z.enum(['labels', 'runtime', 'policy', 'operator']),
      ...counts,
    },
    noContent,
  ),
};
