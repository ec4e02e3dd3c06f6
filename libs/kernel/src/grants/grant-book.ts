import { GROUP_PREFIX, type GrantTerms } from '@docket/events';
import type { FormerRules } from '../former-rules';
import { RuleIndex, rulesFor, type Grant } from './rule-index';

export type { Grant, Rule } from './rule-index';

interface Held {
  grants: Set<Grant>;
  /** By the grantee's exact name, under the rules that were last asked for. */
  indexes?: { former?: FormerRules; byName: Map<string, RuleIndex> };
}

export function isInForce(
  { expiresAt, lapsesAt = expiresAt }: Pick<Grant, 'expiresAt' | 'lapsesAt'>,
  time: string,
): boolean {
  // Times are fixed-width UTC, so they compare as text.
  return lapsesAt === undefined || time < lapsesAt;
}

export class GrantBook {
  private readonly byId = new Map<number, Grant>();
  private readonly byGrantee = new Map<string, Held>();
  private readonly denyingReads = new Set<Grant>();
  private nextExpiry: string | undefined;

  constructor(grants: Iterable<Grant> = []) {
    for (const grant of grants) this.add(grant);
  }

  all(): Grant[] {
    return [...this.byId.values()];
  }

  inForce(time: string): Grant[] {
    return this.all().filter((grant) => isInForce(grant, time));
  }

  get(id: number): Grant | undefined {
    return this.byId.get(id);
  }

  readDenials(): ReadonlySet<Grant> {
    return this.denyingReads;
  }

  add(grant: Grant): void {
    if (grant.effect === 'DENY' && grant.access.includes('READ')) this.denyingReads.add(grant);
    this.byId.set(grant.id, grant);
    const key = keyOf(grant.to);
    this.byGrantee.set(key, {
      grants: (this.byGrantee.get(key)?.grants ?? new Set<Grant>()).add(grant),
    });
    this.noteExpiry(grant);
  }

  remove(id: number): void {
    const grant = this.byId.get(id);
    const held = grant && this.byGrantee.get(keyOf(grant.to));
    if (!grant || !held) return;
    this.byId.delete(id);
    this.denyingReads.delete(grant);
    held.grants.delete(grant);
    held.indexes = undefined;
    if (held.grants.size === 0) this.byGrantee.delete(keyOf(grant.to));
  }

  dropExpired(time: string): void {
    if (this.nextExpiry === undefined || time < this.nextExpiry) return;
    this.nextExpiry = undefined;
    for (const grant of this.byId.values()) {
      if (isInForce(grant, time)) this.noteExpiry(grant);
      else this.remove(grant.id);
    }
  }

  rulesOf(grantee: string, former?: FormerRules): RuleIndex | undefined {
    const held = this.byGrantee.get(keyOf(grantee));
    if (!held) return undefined;
    if (!held.indexes || held.indexes.former !== former) held.indexes = { former, byName: new Map() };
    let index = held.indexes.byName.get(grantee);
    if (!index) {
      const isBound = (grant: Grant): boolean =>
        rulesFor(grant, former)?.matchesNamesExactly ? grant.to === grantee : isHeldBy(grant, grantee);
      index = new RuleIndex([...held.grants].filter(isBound), former);
      held.indexes.byName.set(grantee, index);
    }
    return index;
  }

  private noteExpiry({ expiresAt, lapsesAt = expiresAt }: Grant): void {
    if (lapsesAt !== undefined && (this.nextExpiry === undefined || lapsesAt < this.nextExpiry)) {
      this.nextExpiry = lapsesAt;
    }
  }
}

/** A DENY to a group binds that group in any letter case. */
export function isHeldBy({ to, effect }: GrantTerms, grantee: string): boolean {
  return to === grantee || (effect === 'DENY' && keyOf(to) === keyOf(grantee));
}

function keyOf(grantee: string): string {
  return grantee.startsWith(GROUP_PREFIX) ? grantee.toLowerCase() : grantee;
}
