import { z } from 'zod';
import { conclusion, input, noContent } from '../definition';
import { id, json, position, reason, shortText, time } from '../fields';
import { subject } from './principals';

const MAX_EVIDENCE = 100;

const severity = z.enum(['CRITICAL', 'HIGH', 'MEDIUM', 'LOW']);
export type Severity = z.infer<typeof severity>;

const finding = z.strictObject({
  kind: id,
  severity,
  evidence: z.array(position).max(MAX_EVIDENCE, `may hold at most ${MAX_EVIDENCE} positions`),
});
export type FindingFacts = z.infer<typeof finding>;

/** All that the gate needs of a card. It stands in `data`, so that no erasure can change what is allowed. */
const cardTerms = z.strictObject({
  issuedAt: time,
  expiresAt: time.optional(),
  bounded: z.array(shortText),
  escalated: z.array(shortText),
  forbidden: z.array(shortText),
});
export type CardTerms = z.infer<typeof cardTerms>;

export const observerEvents = {
  HeartbeatSent: input({}, noContent),
  LeaseExpired: input({ observer: id }, noContent),

  FindingReported: input({ subject, ...finding.shape }, z.strictObject({ description: reason })),
  FindingRaised: conclusion(
    {
      subject,
      source: z.enum(['OBSERVER', 'TRACE', 'LABEL']),
      ...finding.shape,
      evidence: z.array(position),
      shadow: z.literal(true).optional(),
      /** The change of standing that it brought. */
      transition: position.optional(),
    },
    noContent,
  ),

  CardSet: input(
    { agent: id, ...cardTerms.shape, expectedCard: position.optional() },
    z.strictObject({ card: json, reason }),
  ),
  CardRemoved: input({ agent: id, expectedCard: position.optional() }, z.strictObject({ reason })),
  /** Chains an agent's cards, so that the state need hold only the latest. */
  CardSuperseded: conclusion({ agent: id, previous: position }, noContent),
  CardExpired: input({ agent: id }, noContent),

  TraceSubmitted: input(
    {
      agent: id,
      /** The card that it was verified against. */
      card: position.optional(),
      /** The proposal whose execution it tells of. */
      approval: position.optional(),
      verifier: shortText,
      violations: z.array(finding),
    },
    // One description for each violation.
    z.strictObject({ trace: json, descriptions: z.array(z.string()), warnings: z.array(z.string()) }),
  ),
  ProposalTraced: conclusion({ proposal: position }, noContent),
};
