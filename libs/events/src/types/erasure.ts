import { z } from 'zod';
import { input } from '../definition';
import { position, reason, sha256Hex, time } from '../fields';

/** The hash commits to what now stands at the position; null if nothing does. */
const entry = z.strictObject({ position, contentHash: sha256Hex.nullable() });
export type ErasedEntry = z.infer<typeof entry>;

const withReason = z.strictObject({ reason });
const MAX_RETENTION_DAYS = 36_500;

export const erasureEvents = {
  /** `olderThan` marks the work of retention, and `requests` that of destroying the texts of erasures never made. */
  ContentErased: input(
    { erased: z.array(entry), olderThan: time.optional(), requests: z.array(position).optional() },
    // One that a colleague's approval carries out keeps its statement, since its author gets no answer.
    withReason.extend({ statement: z.string().optional() }).optional(),
  ),
  /** What the first `size` events hold on one person was gathered. Who that is, only its content says. */
  PersonalDataGathered: input(
    { size: position, entries: position, withheld: position },
    z
      .strictObject({
        texts: z.array(z.string()),
        onBehalfOf: z.array(z.string()),
        records: z.array(z.string()),
        reason: reason.optional(),
      })
      .optional(),
  ),
  RetentionSet: input(
    {
      days: z.int().min(1).max(MAX_RETENTION_DAYS).optional(),
      expectedDays: z.int().nonnegative().optional(),
    },
    withReason,
  ),
};
