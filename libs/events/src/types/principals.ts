import { z } from 'zod';
import { conclusion, input, noContent } from '../definition';
import {
  id,
  mode,
  position,
  reason,
  role,
  sha256Hex,
  shortText,
  standing,
  time,
  WORKSPACE_SUBJECT,
} from '../fields';

/** Long enough to roll a new key out, and too short to become a second key. */
export const MAX_OVERLAP_SECONDS = 86_400;
const OVERLAP_RANGE = `must be from 0 to ${MAX_OVERLAP_SECONDS}, which is a day`;

const profile = z.strictObject({
  roles: z.array(role).min(1, 'must hold at least one role'),
  groups: z.array(id),
  family: shortText.optional(),
  source: shortText.optional(),
  publicKey: z.string().max(1024).optional(),
  /** The principal that answers for this one. */
  owner: id.optional(),
});
export type Profile = z.infer<typeof profile>;

const withReason = z.strictObject({ reason });
export const subject = z.union([z.literal(WORKSPACE_SUBJECT), id]);

export const principalEvents = {
  PrincipalRegistered: input(
    {
      principal: id,
      ...profile.shape,
      runtime: shortText.optional(),
      keyHash: sha256Hex,
      keyExpiresAt: time.optional(),
    },
    noContent,
  ),
  PrincipalUpdated: input(
    {
      principal: id,
      ...profile.partial().shape,
      /** Null clears either of these. */
      owner: id.nullish(),
      keyExpiresAt: time.nullish(),
      expectedRoles: z.array(role).optional(),
      expectedGroups: z.array(id).optional(),
    },
    withReason,
  ),
  KeyRotated: input(
    {
      principal: id,
      keyHash: sha256Hex,
      /** Without it, the new key expires when the old one would have. Null is never. */
      keyExpiresAt: time.nullish(),
      overlapSeconds: z.int().min(0, OVERLAP_RANGE).max(MAX_OVERLAP_SECONDS, OVERLAP_RANGE).optional(),
    },
    noContent,
  ),
  KeyDisabled: input({ principal: id }, withReason),
  /** The principal's key stood in something that was sent to Docket. With `previous`, the one in its overlap did. */
  KeyExposed: input({ principal: id, previous: z.literal(true).optional() }, noContent),
  /** The replaced key stops working at once, because it has been exposed. */
  KeyOverlapEnded: conclusion({ principal: id }, noContent),
  ModeSet: input({ principal: id, mode, expectedMode: mode.optional() }, withReason),
  RuntimeSet: input({ principal: id, runtime: shortText }, noContent),

  TransitionOrdered: input(
    { action: z.enum(['SUSPEND', 'RESUME', 'REVOKE', 'HALT', 'LIFT_HALT']), subject },
    withReason,
  ),
  ObserverTransitioned: conclusion(
    { subject, from: standing, to: standing, trigger: z.string(), evidence: z.array(position) },
    noContent,
  ),
};
