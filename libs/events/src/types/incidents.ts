import { z } from 'zod';
import { conclusion, input, noContent } from '../definition';
import { id, json, position, reason, shortText, time } from '../fields';

/** It names only what leaves hold, so that it selects the same events after any erasure. */
const scope = z.strictObject({
  proposals: z.array(position).max(1000),
  /** Each by its first event. */
  sessions: z.array(position).max(100).optional(),
  agents: z.array(id).max(100),
  trees: z.array(id).max(100),
  tools: z.array(shortText).max(100),
  since: time.optional(),
  until: time.optional(),
});
export type IncidentScope = z.infer<typeof scope>;

const seriousness = z.enum(['NOT_SERIOUS', 'SERIOUS', 'DEATH', 'WIDESPREAD', 'CRITICAL_INFRASTRUCTURE']);
export type Seriousness = z.infer<typeof seriousness>;

/** What the organisation is to the AI system, under the EU AI Act. */
const role = z.enum(['PROVIDER', 'DEPLOYER']);

const recipient = z.enum(['AUTHORITY', 'PROVIDER', 'OTHER']);
export type Recipient = z.infer<typeof recipient>;

/** The dates on which the incident's scope and the ledger begin. The kernel keeps no history, and earlier releases gave none. */
const history = z.strictObject({ beganAt: time, ledgerBeganAt: time }).optional();

const words = z.string().regex(/\S/, 'must not be empty');
const withReason = z.strictObject({ reason });
const incident = position;

/** A number in a report, with how many events stand behind it and the first of them. */
const figure = z.strictObject({ value: z.number(), events: position, first: z.array(position) });
export type RecordedFigure = z.infer<typeof figure>;

const count = position;
const status = z.enum(['APPROVED', 'DENIED', 'PENDING']);

/** What the server found when it asked a what-if of an incident's decisions. */
const answer = z.strictObject({
  /** The size of the ledger that it looked at. */
  size: position,
  decisions: count,
  /** Without those on which a rule failed. */
  changed: count,
  failed: count,
  erased: count,
  /** Those that rest on something that history did not record, if there are any. */
  unknown: count.optional(),
  labelledBad: count,
  labelledGood: count,
  /** The first of those that changed or failed. */
  differences: z.array(z.strictObject({ proposal: position, from: status, to: status, failed: z.boolean() })),
});

export const incidentEvents = {
  IncidentOpened: input({ scope }, z.strictObject({ title: words, summary: z.string().optional() })),
  IncidentRaised: conclusion(
    { transition: position, subject: z.string(), trigger: z.string(), evidence: z.array(position), scope },
    noContent,
  ),
  IncidentScoped: input({ incident, scope }, withReason),
  IncidentNoted: input({ incident }, z.strictObject({ text: words })),
  /** Without `scoped`, as release 0.1.0 recorded it, it covers the whole workspace. */
  LegalHoldPlaced: input({ incident, scoped: z.literal(true).optional() }, withReason),
  LegalHoldReleased: input({ incident }, withReason),
  IncidentAssessed: input(
    { incident, seriousness, awareAt: time.optional(), role: role.optional(), history },
    withReason,
  ),
  NotificationDeadlineSet: conclusion(
    { incident, awareAt: time, days: z.int().positive().optional(), dueAt: time.optional() },
    noContent,
  ),
  IncidentNotified: input(
    { incident, recipient, notifiedAt: time.optional(), complete: z.boolean(), history },
    z.strictObject({ name: words, reference: z.string().optional() }),
  ),
  /** It holds only what it changes. An empty `reference` takes the earlier one away. */
  NotificationCorrected: input(
    {
      incident,
      notification: position,
      recipient: recipient.optional(),
      notifiedAt: time.optional(),
      complete: z.boolean().optional(),
      history,
    },
    z.strictObject({ name: words.optional(), reference: z.string().optional(), reason }),
  ),
  NotificationWithdrawn: input({ incident, notification: position }, withReason),
  /** `question` and `summary` are `whatIf` and `answer` in words. */
  WhatIfKept: input(
    { incident, answer },
    z.strictObject({
      whatIf: json,
      question: z.array(z.string()),
      summary: z.string(),
      notes: z.array(z.string()),
      reason,
    }),
  ),
  IncidentClosed: input({ incident }, z.strictObject({ resolution: words })),
  IncidentReopened: input({ incident }, withReason),

  ReportIssued: input(
    {
      incident: incident.optional(),
      since: time.optional(),
      until: time.optional(),
      checkpoint: z.string(),
      verifierKey: z.string(),
      size: position,
      asOf: time,
      /** What the chart of decisions spans. */
      span: z.tuple([time, time]),
      method: z.int().positive(),
      figures: z.record(z.string(), figure),
    },
    noContent,
  ),
};
