import { z } from 'zod';
import { input } from '../definition';
import { id, position, reason } from '../fields';

const withReason = z.strictObject({ reason });

export const freezeEvents = {
  TreeFrozen: input({ tree: id }, withReason),
  /** `freeze` is the position of the `TreeFrozen` that it ends. */
  TreeThawed: input({ tree: id, freeze: position }, withReason),
};
