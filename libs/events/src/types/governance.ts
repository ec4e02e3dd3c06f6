import { z } from 'zod';
import { conclusion, input, noContent } from '../definition';
import { access, effect, id, json, position, reason, ruleMessage, time } from '../fields';

const grantTerms = z.strictObject({
  to: z.string(),
  effect,
  access: z.array(access).min(1, 'must list at least one access'),
  resource: z.string().max(2048),
  when: z.string().optional(),
  message: ruleMessage.optional(),
  expiresAt: time.optional(),
});
export type GrantTerms = z.infer<typeof grantTerms>;

const withReason = z.strictObject({ reason });

export const governanceEvents = {
  TreeCreated: input({ name: id }, z.strictObject({ value: json })),
  PolicySet: input(
    {
      document: json,
      expectedVersion: position.optional(),
      /** Set if it only takes rules along with a node. Maturity then goes on as it was. */
      moved: z.strictObject({ tree: id, from: z.string(), to: z.string() }).optional(),
    },
    withReason,
  ),
  GrantIssued: input(
    {
      ...grantTerms.shape,
      /** For a grant that goes with a moved node: the one that it stands for, and the first of those. */
      replaces: position.optional(),
      firstGranted: z.strictObject({ by: z.string(), at: time }).optional(),
    },
    withReason,
  ),
  GrantEnded: input({ grant: position }, withReason),
  GrantsForfeited: conclusion({ principal: id, grants: z.array(position) }, noContent),
};
