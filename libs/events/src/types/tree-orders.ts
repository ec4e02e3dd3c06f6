import { z } from 'zod';
import { input } from '../definition';
import { id, json, position, reason, shortText } from '../fields';

/** The patch takes effect at the order's own position. */
const order = z.strictObject({ reason, patch: json });
/** The invariants that it was not held to. */
const waived = z.array(shortText).optional();

/** An operator's orders that change a tree. */
export const treeOrderEvents = {
  PatchesReverted: input(
    {
      tree: id,
      /** The proposals that it undoes, wholly or in part. */
      reverted: z.array(position).min(1),
      /** Those of which something stays, as someone else has changed it since. They may be in `reverted` too. */
      conflicted: z.array(position),
      /** If the proposals were chosen as this agent's. */
      agent: id.optional(),
      waived,
    },
    order,
  ),
  /** `secrets` are the kinds that were found in it. */
  TreeRepaired: input({ tree: id, waived, secrets: z.array(z.string()).optional() }, order),
  NodeMoved: input({ tree: id }, order),
};
