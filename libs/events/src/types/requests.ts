import { z } from 'zod';
import { input } from '../definition';
import { position, shortText } from '../fields';

export const requestEvents = {
  /** Keeps a request that can be retried, where no other event tells its result. `request` is a waiting change that it repeats. */
  RequestAnswered: input(
    { mutation: shortText, request: position.optional() },
    z.strictObject({ sealed: z.string() }).optional(),
  ),
};
