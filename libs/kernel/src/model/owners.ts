import type { WorkspaceState } from './state';

/** Who answers for a principal in the end: its owner's owner, and so on. Principals with the same one are one person. */
export function personOf({ principals }: Pick<WorkspaceState, 'principals'>, id: string): string {
  const seen = new Set<string>();
  let person = id;
  for (let owner: string | undefined = id; owner !== undefined && !seen.has(owner);) {
    seen.add((person = owner));
    owner = principals.get(person)?.owner;
  }
  return person;
}
