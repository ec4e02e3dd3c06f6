import { GROUP_PREFIX, type GrantTerms } from '@docket/events';

export interface Grant extends Readonly<GrantTerms> {
  /** The position of the event that issued it. Negative for one that a what-if adds. */
  readonly id: number;
  readonly grantedBy: string;
  readonly grantedAt: string;
  /** If it went with a moved node: the grant that it stands for, whose `grantedBy` and `grantedAt` it keeps. */
  readonly replaces?: number;
  /** `expiresAt` in the ledger's time, where that is ahead of the calendar. */
  readonly lapsesAt?: string;
}

/** One grantee's grants. Each change makes a new such object, so what is worked out from one can be kept with it. */
export interface Issued {
  readonly grants: ReadonlySet<Grant>;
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
  private readonly byGrantee = new Map<string, { grants: Set<Grant> }>();
  private readonly denyingReads = new Set<Grant>();
  private deniedReaderNames: string[] | undefined;
  private nextExpiry: string | undefined;
  /** How often a grant has been added or removed. */
  changes = 0;

  constructor(grants: Iterable<Grant> = []) {
    for (const grant of grants) this.add(grant);
  }

  get size(): number {
    return this.byId.size;
  }

  all(): Grant[] {
    return [...this.byId.values()];
  }

  inForce(time: string): Grant[] {
    return this.all().filter((grant) => isInForce(grant, time));
  }

  /** In the order of their issue, and with no look at anyone else's. Without grantees, everyone's. */
  *heldBy(grantees: readonly string[] | undefined, time: string): Generator<Grant> {
    const own = grantees?.flatMap((grantee) =>
      [...(this.issuedTo(grantee)?.grants ?? [])].filter((grant) => isHeldBy(grant, grantee)),
    );
    for (const grant of own ? new Set(own.sort((left, right) => left.id - right.id)) : this.byId.values())
      if (isInForce(grant, time)) yield grant;
  }

  get(id: number): Grant | undefined {
    return this.byId.get(id);
  }

  readDenials(): ReadonlySet<Grant> {
    return this.denyingReads;
  }

  /** The grantees of those, each once. */
  deniedReaders(): readonly string[] {
    return (this.deniedReaderNames ??= [...new Set([...this.denyingReads].map(({ to }) => to))]);
  }

  add(grant: Grant): void {
    if (grant.effect === 'DENY' && grant.access.includes('READ')) this.denyingReads.add(grant);
    this.byId.set(grant.id, grant);
    this.noteChange();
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
    this.noteChange();
    this.denyingReads.delete(grant);
    held.grants.delete(grant);
    if (held.grants.size === 0) this.byGrantee.delete(keyOf(grant.to));
    else this.byGrantee.set(keyOf(grant.to), { ...held });
  }

  /** False if each grant is in force at that time. */
  mayHaveLapsed(time: string): boolean {
    return this.nextExpiry !== undefined && time >= this.nextExpiry;
  }

  dropExpired(time: string, onDrop?: (grant: Grant) => void): void {
    if (!this.mayHaveLapsed(time)) return;
    this.nextExpiry = undefined;
    for (const grant of this.byId.values()) {
      if (isInForce(grant, time)) this.noteExpiry(grant);
      else {
        this.remove(grant.id);
        onDrop?.(grant);
      }
    }
  }

  /** For a group, under any letter case of its name. */
  issuedTo(grantee: string): Issued | undefined {
    return this.byGrantee.get(keyOf(grantee));
  }

  private noteChange(): void {
    this.changes++;
    this.deniedReaderNames = undefined;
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
