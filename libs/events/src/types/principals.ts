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
  WORKSPACE_SUBJECT,
} from '../fields';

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
    { principal: id, ...profile.shape, runtime: shortText.optional(), keyHash: sha256Hex },
    noContent,
  ),
  PrincipalUpdated: input(
    {
      principal: id,
      ...profile.partial().shape,
      /** Null clears it. */
      owner: id.nullish(),
      expectedRoles: z.array(role).optional(),
      expectedGroups: z.array(id).optional(),
    },
    withReason,
  ),
  KeyRotated: input({ principal: id, keyHash: sha256Hex }, noContent),
  KeyDisabled: input({ principal: id }, withReason),
  /** The principal's key stood in something that was sent to Docket. */
  KeyExposed: input({ principal: id }, noContent),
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
