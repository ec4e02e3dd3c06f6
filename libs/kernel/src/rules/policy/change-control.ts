import type { Json, JsonObject } from '@docket/json';
import { z } from 'zod';

const MAX_PEOPLE = 10;

export interface ChangeControl {
  people: number;
  signedIn: boolean;
}

/** An empty section switches it off, as it empties any other. */
export const changeControlSection = z
  .strictObject({
    people: z
      .int()
      .min(2, 'must be 2 or more, since the author is one of them. To switch it off, write changeControl: {}')
      .max(MAX_PEOPLE)
      .optional(),
    signedIn: z.boolean().optional(),
  })
  .refine(({ people, signedIn }) => people !== undefined || signedIn === undefined, {
    path: ['people'],
    error: 'is missing. Say how many people a change needs',
  });

export function compileChangeControl({
  people,
  signedIn = false,
}: z.infer<typeof changeControlSection> = {}): ChangeControl | undefined {
  return people === undefined ? undefined : { people, signedIn };
}

/** Of a policy that was saved, without compiling the rest of it. */
export function changeControlIn(document: Json): ChangeControl | undefined {
  return compileChangeControl(changeControlSection.safeParse((document as JsonObject).changeControl).data);
}
