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
  RetentionSet: input(
    {
      days: z.int().min(1).max(MAX_RETENTION_DAYS).optional(),
      expectedDays: z.int().nonnegative().optional(),
    },
    withReason,
  ),
};
