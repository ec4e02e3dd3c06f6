import { z } from 'zod';
import { input } from '../definition';
import { position, reason, time } from '../fields';

export const clockEvents = {
  ClockCorrected: input(
    {
      /** From here on, an event's `time` is the server's clock plus this. */
      offsetMs: z.int().positive(),
      /** The first event that a clock which ran ahead has dated. */
      firstPosition: position,
      /** The times of the event before that one, and of that one. */
      leap: z.strictObject({ from: time, to: time }).optional(),
      /** The grants that expired too early. Each of the first list is issued again in the same commit. */
      reissued: z.array(position),
      lapsed: z.array(position),
    },
    z.strictObject({ reason }),
  ),
};
