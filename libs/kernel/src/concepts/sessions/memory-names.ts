// A grant and the policy are saved apart, so each is held against the other.
import { badInputAt, type GrantTerms } from '@docket/events';
import { isInForce } from '../../model/grant-book';
import type { WorkspaceState } from '../../model/state';
import { compileTerms } from '../../rules/grants/rule';
import { problemWithUse, type MemoryRules } from '../../rules/sessions/remember';

export function mayReadSession({ when }: GrantTerms): boolean {
  return when?.includes('session') === true;
}

export function checkMemoriesOf(terms: GrantTerms, rules: MemoryRules): void {
  const problem = problemWithMemoriesOf(terms, rules);
  if (problem !== undefined) throw badInputAt(['when'], problem);
}

export function checkMemoriesOfGrants({ grants }: WorkspaceState, rules: MemoryRules, time: string): void {
  for (const grant of grants.all()) {
    const problem = isInForce(grant, time) ? problemWithMemoriesOf(grant, rules) : undefined;
    if (problem === undefined) continue;
    const which = `grant ${grant.id} (${grant.effect} on ${grant.resource} to ${grant.to})`;
    throw badInputAt(['remember'], `${which} would always fail, so end it first: ${problem}`);
  }
}

export function problemWithMemoriesOf(terms: GrantTerms, { remember }: MemoryRules): string | undefined {
  const uses = (mayReadSession(terms) ? compileTerms(terms).condition?.memories : undefined) ?? [];
  return uses.flatMap((use) => problemWithUse(use, remember) ?? [])[0];
}
