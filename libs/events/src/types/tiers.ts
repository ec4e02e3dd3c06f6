import { z } from 'zod';
import { conclusion, input, noContent } from '../definition';
import { id, position, reason, sha256Hex, shortText, time, truth } from '../fields';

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
    })
    .optional(),
  /** Present if it asks for a review. */
  reviewSeconds: z.number().optional(),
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
    { proposal: position, monitor: id, verdict },
    z.strictObject({ failure: z.string() }).optional(),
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
