// What the routes under /v1 take and give. These schemas check each request, and are the OpenAPI description's too.
import { z } from 'zod';

const text = (description: string): z.ZodOptional<z.ZodNullable<z.ZodString>> =>
  z.string().nullish().describe(description);

const claimId = z
  .string()
  .min(1)
  .max(256)
  .describe('A random id that the executor chooses for this run of the tool, and sends again with a retry.');
const waitMs = z
  .int()
  .min(0)
  .describe('How long to wait for a pending call to be decided. It never waits over 60 seconds.');
const outcome = z.enum(['SUCCEEDED', 'FAILED', 'UNKNOWN']);
export const callId = z.string().describe("The call's id, as an answer gave it.");

export const callBody = z.strictObject({
  tool: z.string().describe('The tool to call.'),
  args: z
    .unknown()
    .optional()
    .describe('A JSON object; empty if left out. Anything else is denied as MALFORMED.'),
  requestId: text('The same id from the same principal is a retry. With another call it is a CONFLICT.'),
  claimId: claimId.nullish(),
  justification: text('Why the proposer wants this.'),
  reference: text('What people will search for: an invoice, a ticket, a trace id.'),
  attempt: text("The proposer's open attempt that this belongs to."),
  session: text('The conversation or run that this belongs to. It opens on first use.'),
  onBehalfOf: text('The person for whom the agent acts. It cannot change within a session.'),
  context: z.unknown().optional().describe('Facts from the harness, as JSON, for conditions to read.'),
  messagesWithheld: z
    .boolean()
    .nullish()
    .describe(
      'Says that messages were not sent, since the policy did not ask for them. If it now does, this is a CONFLICT.',
    ),
  waitMs: waitMs.nullish(),
});

export const callParameters = z.strictObject({
  waitMs: z.preprocess((given) => (/^-?\d+$/.test(String(given)) ? Number(given) : given), waitMs).optional(),
});

export const claimBody = z.strictObject({ claimId });

export const confirmBody = z.strictObject({
  approve: z.boolean().describe('What the user said, having been shown these very arguments.'),
  claimId: claimId.nullish(),
});

const session = z.string().describe('The id that the harness chose for the conversation or run.');

export const messageBody = z.strictObject({
  session,
  role: z
    .enum(['USER', 'ASSISTANT', 'SYSTEM'])
    .describe('Who said it: the person, the model or the harness.'),
  text: z.string(),
});

export const endSessionBody = z.strictObject({ session });

export const outcomeBody = z.strictObject({
  outcome: outcome.describe('How the call ended. UNKNOWN means that the executor cannot tell.'),
  detail: z.unknown().optional().describe('Any JSON to keep with the outcome, such as an error.'),
  result: z
    .unknown()
    .optional()
    .describe('What the tool returned. It is stored only if the call has recordsResult.'),
  resultCut: z
    .boolean()
    .nullish()
    .describe('Whether the result is only the start of what the tool returned.'),
  confirmed: z
    .boolean()
    .nullish()
    .describe(
      'What the user said when the host asked, if known. Only for a call with confirmationDelegated.',
    ),
});

/** A call that waited would hold up the rest of its batch. */
export const batchedCall = callBody.omit({ waitMs: true });
export const batchedOutcome = outcomeBody.extend({ id: callId });

export const batchBody = z.strictObject({
  outcomes: z.array(batchedOutcome).optional().describe('Recorded in order, before the calls.'),
  calls: z.array(batchedCall).optional().describe('Decided in order.'),
});

/** The same with its items unchecked, since each of them fails alone. */
export const batchLists = z.strictObject({
  outcomes: z.array(z.unknown()).default([]),
  calls: z.array(z.unknown()).default([]),
});

export const refusal = z.object({
  code: z
    .string()
    .describe(
      'UNAUTHENTICATED, FORBIDDEN, BAD_INPUT, NOT_FOUND, CONFLICT, TOO_LARGE, RATE_LIMITED or UNAVAILABLE. Only the last two are worth a retry.',
    ),
  message: z.string().describe('The cause, and any limit that was passed.'),
});

export const reason = z.object({
  stage: z.string().describe("The gate's stage that denied it, such as GRANTS or REVIEW."),
  rule: z.string().nullable().describe("Such as a grant's id, or the name of a tier."),
  path: z
    .string()
    .nullable()
    .describe('A JSON Pointer to what the rule objected to, where it names a place.'),
  message: z.string().nullable(),
});

export const call = z.object({
  id: callId,
  status: z.string().describe('PENDING, APPROVED or DENIED. More may be added.'),
  code: z.string().nullable().describe('Set on a denial, such as FORBIDDEN or HALTED.'),
  explanation: z.string().nullable().describe('Why it was denied, in words that the proposer can act on.'),
  reasons: z.array(reason).describe('The same in parts. Empty unless it was denied.'),
  awaits: z
    .array(z.string())
    .describe('What a pending call still waits for: MONITORS, REVIEW or CONFIRMATION.'),
  recordsResult: z.boolean().describe('Whether the policy asks for the result with its outcome.'),
  confirmationDelegated: z
    .boolean()
    .describe('Whether it was approved on condition that its host asks the user. It is not their yes.'),
  claimed: z
    .boolean()
    .describe("Whether it is claimed under this request's claimId. The tool runs only if this is true."),
  claimRefusal: refusal.nullable().describe('Why the claimId got no claim, where the decision does not say.'),
  shadow: z.boolean().describe('Whether it was decided for the record only. A shadow denial can be claimed.'),
  deadline: z.iso
    .datetime()
    .nullable()
    .describe('When a pending call will be denied, unless it moves on first.'),
  outcome: outcome.nullable().describe('How it ended, once that is reported.'),
  requestId: z.string().nullable().describe('As recorded.'),
});

export const proposedCall = call.extend({
  tool: z.string().nullable().describe('As recorded.'),
  args: z.unknown().describe('As recorded, so with any secret redacted.'),
});

export const recording = z.object({
  messages: z.boolean().describe('Whether the policy has record.messages, or some rule uses userSaid.'),
});

export const recordedMessage = z.object({
  position: z.int().describe('Of its event.'),
  time: z.iso.datetime().describe('When it was recorded.'),
});

export const sessionClosing = recordedMessage.extend({
  trigger: z.string().describe('ENDED; or IDLE, CROWDED, ERASED or RESTORED if it had already closed.'),
});

/** No more, since a short item could otherwise bring back a long requestId a thousand times. */
const reportedItem = call.pick({ id: true, outcome: true });
const refusedItem = z.object({ error: refusal });

export const batchAnswer = z.object({
  outcomes: z
    .array(z.union([reportedItem, refusedItem]))
    .describe('One for each outcome that was sent, in order.'),
  calls: z.array(z.union([proposedCall, refusedItem])).describe('One for each call that was sent, in order.'),
});

export type CallBody = z.infer<typeof callBody>;
export type ClaimBody = z.infer<typeof claimBody>;
export type ConfirmBody = z.infer<typeof confirmBody>;
export type OutcomeBody = z.infer<typeof outcomeBody>;
export type Call = z.infer<typeof call>;
export type ProposedCall = z.infer<typeof proposedCall>;
export type BatchAnswer = z.infer<typeof batchAnswer>;
