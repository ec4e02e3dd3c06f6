import { badInputAt, id, parseOrRefuse, Refusal } from '@docket/events';
import type { Json } from '@docket/json';
import { z } from 'zod';
import type { WorkspaceState } from '../../model/state';

const MAX_COUNT = 10_000;
const MAX_SECONDS = 366 * 24 * 60 * 60;

const stop = z.enum(['SUSPEND', 'REVOKE', 'HALT'], 'must be SUSPEND, REVOKE or HALT');
const seconds = z.number().positive('must be above 0').max(MAX_SECONDS, 'must be a year at most');
const count = (least: number): z.ZodInt =>
  z.int().min(least, `must be ${least} or more`).max(MAX_COUNT, `must be ${MAX_COUNT} at most`);

export const observerSection = z.strictObject({
  denials: z.strictObject({ count: count(1), withinSeconds: seconds, then: stop }).optional(),
  loops: z.strictObject({ count: count(2), withinSeconds: seconds, then: stop }).optional(),
  findings: z.strictObject({ critical: stop, high: stop, medium: stop, low: stop }).partial().optional(),
  lease: z.strictObject({ observer: id, seconds }).optional(),
});
const document = z.object({ observer: observerSection.default({}) });

export type ObserverRules = z.infer<typeof observerSection>;

const NO_RULES: ObserverRules = {};

/** Reads the policy's `observer` section, and refuses a bad one with its place. */
export function compileObserverRules(observer: Json | undefined): ObserverRules {
  return parseOrRefuse(document, { observer }).observer;
}

/** Refuses rules that name someone whom the workspace does not have. */
export function checkObserverRules(state: WorkspaceState, { lease }: ObserverRules): void {
  if (!lease) return;
  const holder = state.principals.get(lease.observer);
  const refuse = (problem: string): Refusal => badInputAt(['observer', 'lease', 'observer'], problem);
  if (!holder) throw refuse(`there is no principal ${lease.observer}; register it first`);
  if (!holder.roles.includes('OBSERVER')) throw refuse(`${holder.id} is not an OBSERVER`);
  // One that holds the lease already must not keep the rest of the policy from being changed.
  if (holder.ownStanding === 'REVOKED' && holder.id !== rulesInForce(state).lease?.observer)
    throw refuse(`${holder.id} is REVOKED, and can send no heartbeat`);
}

/** They were checked when the policy was set, so a fold need not compile it. */
export function rulesInForce({ policy }: WorkspaceState): ObserverRules {
  return (policy?.document as { observer?: ObserverRules } | undefined)?.observer ?? NO_RULES;
}
