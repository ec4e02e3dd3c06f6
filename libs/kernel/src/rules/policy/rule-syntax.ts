import { id, parseOrRefuse, Refusal } from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import type { ApprovalRule } from '@docket/stats';
import { z } from 'zod';

const count = z.int().min(1, 'must be 1 or more');

/** Chosen by their first key, so that a mistake is reported against the form that was meant. */
const FORMS: Record<string, z.ZodType<ApprovalRule>> = {
  atLeast: z.strictObject({ atLeast: count }),
  sources: z.strictObject({ sources: count }),
  failProne: z.strictObject({
    failProne: z.array(z.array(id)).min(1, 'must list at least one set'),
    margin: count.default(1),
  }),
};

/** All that `readRule` takes, for editors. */
export const writtenRule = z.union([z.literal('all'), ...Object.values(FORMS)]);

export function readRule(written: Json, monitors: readonly string[]): ApprovalRule {
  if (monitors.length === 0) refuse('the tier has no monitors, so it can never be met');
  if (written === 'all') return written;
  const [, form] =
    Object.entries(FORMS).find(([key]) => isJsonObject(written) && Object.hasOwn(written, key)) ?? [];
  if (!form) refuse('must be all, { atLeast: k }, { sources: k } or { failProne: [[...]], margin: m }');
  const rule = parseOrRefuse(form, written);
  if (rule !== 'all' && 'failProne' in rule) checkSets(rule.failProne.flat(), monitors);
  return rule;
}

function checkSets(listed: string[], monitors: readonly string[]): void {
  const stranger = listed.find((monitor) => !monitors.includes(monitor));
  if (stranger !== undefined) refuse(`${stranger} is not among the tier's monitors`);
  const trusted = monitors.find((monitor) => !listed.includes(monitor));
  if (trusted !== undefined) {
    refuse(`${trusted} is in no set, so it could approve alone. Add the set [${trusted}]`);
  }
}

function refuse(problem: string): never {
  throw new Refusal('BAD_INPUT', problem);
}
