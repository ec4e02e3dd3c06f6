import { z } from 'zod';
import { conclusion, input, noContent } from '../definition';
import { id, json, position, reason, sha256Hex } from '../fields';

const request = position;
const withReason = z.strictObject({ reason });

const step = z.strictObject({ type: z.string(), data: json, content: json.optional() });
const line = z.strictObject({
  action: z.enum(['ADD', 'UPDATE', 'END']),
  type: z.string(),
  summary: z.string(),
});

export const changeEvents = {
  ChangeRequested: input(
    {
      /** The mutation that it stands for. */
      command: id,
      /** How many inputs it will record, and a digest of their leaves' data that outlasts any erasure. */
      stepCount: position,
      stepsDigest: sha256Hex,
      /** In place of steps: an input whose data is only known as it is recorded. */
      permits: z.enum(['ContentErased', 'ClockCorrected']).optional(),
      /** A keyed digest of what was shown, and of what that rests on. */
      basis: z.string(),
      newKeys: z.array(id),
      /** How many people it needs at the least. */
      people: z.int().min(2),
    },
    z.strictObject({
      reason,
      steps: z.array(step),
      /** What the command needs in order to be checked or carried out again. */
      arguments: json.optional(),
      changes: z.array(line),
      notes: z.array(z.string()),
      difference: json.optional(),
    }),
  ),
  ChangeApproved: input({ request }, withReason),
  /** The last approval has come. Its steps follow at once, in the author's name. `people` are those who counted. */
  ChangeAccepted: conclusion(
    { request, command: id, author: id, people: z.array(id), signedIn: z.boolean() },
    noContent,
  ),
  ChangeRejected: input({ request }, withReason),
  ChangeExpired: input({ request }, noContent),
};
