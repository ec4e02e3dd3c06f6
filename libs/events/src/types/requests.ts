import { z } from 'zod';
import { input } from '../definition';
import { shortText } from '../fields';

export const requestEvents = {
  /** Keeps a request that can be retried, where no other event tells its result. */
  RequestAnswered: input({ mutation: shortText }, z.strictObject({ sealed: z.string() }).optional()),
};
