import { GROUP_PREFIX, type LedgerEvent } from '@docket/events';
import { bearsOnAccess, emptyState, foldAccess, type Grant } from '@docket/kernel';
import { byEvent, overlaps, spaced, type Row, type Scope, type Table, type Tabulator } from './table';

type Holding = Row & { from: string };
type Ending = { until: string; ending: string; endEvent?: number; endedBy?: string };

export const access: Table = {
  file: 'tables/access.csv',
  about:
    'Each role, group membership and grant that was held at any time in the period, from when and until when.',
  facts: [
    ...['event', 'kind', 'holder', 'access', 'resource', 'when', 'expiresAt', 'from', 'givenBy', 'change'],
    ...['replaces', 'heldAtEnd', 'until', 'ending', 'endEvent', 'endedBy'],
  ],
  words: ['holderName', 'givenByName', 'endedByName', 'reason'],
  reads: (event) => bearsOnAccess(event) || event.type === 'TransitionOrdered',
  begin: (scope) => new Holdings(scope),
};

/** Follows each holding up to the checkpoint, so that a row also tells of an end after the period. */
class Holdings implements Tabulator {
  private readonly state = emptyState();
  private readonly rows: Row[] = [];
  private readonly grants = new Map<number, Holding>();
  /** By principal, and then by role or group. */
  private readonly memberships = new Map<string, Map<string, Holding>>();
  private order: LedgerEvent | undefined;

  constructor(private readonly scope: Scope) {}

  add(event: LedgerEvent): Row[] {
    const { type, position, time, data } = event;
    this.expireBy(time);
    foldAccess(this.state, event);
    if (type === 'TransitionOrdered') this.order = event;
    if (type === 'GrantIssued') {
      const { effect: kind, to: holder, resource, when, expiresAt, replaces } = data;
      const terms = { kind, holder, access: spaced(data.access), resource, when, expiresAt, replaces };
      this.grants.set(position, { ...givenIn(event), ...terms });
    }
    if (type === 'GrantEnded') this.endGrant(data.grant, this.endingIn(event, 'ENDED'));
    if (type === 'GrantsForfeited')
      for (const grant of data.grants) this.endGrant(grant, this.endingIn(event, 'REVOKED'));
    if (type === 'ObserverTransitioned') this.follow(data.subject, event);
    else if ('principal' in data) this.follow(data.principal, event);
    return [];
  }

  finish(): Row[] {
    this.expireBy(new Date(Date.parse(this.scope.end) - 1).toISOString());
    for (const held of [this.grants, ...this.memberships.values()])
      for (const holding of held.values()) this.list(holding);
    return this.rows.sort(byEvent);
  }

  private follow(holder: string, event: LedgerEvent): void {
    const principal = this.state.principals.get(holder);
    if (!principal) return;
    const isRevoked = principal.ownStanding === 'REVOKED';
    const now = isRevoked ? [] : [...principal.roles, ...principal.groups.map((name) => GROUP_PREFIX + name)];
    const held = this.memberships.get(holder) ?? new Map<string, Holding>();
    this.memberships.set(holder, held);
    for (const [name, holding] of held) {
      if (now.includes(name)) continue;
      this.list(holding, this.endingIn(event, isRevoked ? 'REVOKED' : 'ENDED'));
      held.delete(name);
    }
    for (const name of now) {
      const kind = name.startsWith(GROUP_PREFIX) ? 'GROUP' : 'ROLE';
      if (!held.has(name)) held.set(name, { ...givenIn(event), kind, holder, access: name });
    }
  }

  /** No event marks an expiry. */
  private expireBy(time: string): void {
    this.state.grants.dropExpired(time, ({ id, expiresAt = time, lapsesAt = expiresAt }: Grant) =>
      this.endGrant(id, { until: lapsesAt, ending: 'EXPIRED' }),
    );
  }

  private endingIn({ position, time, actor, cause }: LedgerEvent, ending: string): Ending {
    const endedBy = this.order && this.order.position === cause ? this.order.actor : actor;
    return { until: time, ending, endEvent: position, endedBy };
  }

  private endGrant(id: number, ending: Ending): void {
    const holding = this.grants.get(id);
    if (holding) this.list(holding, ending);
    this.grants.delete(id);
  }

  private list(holding: Holding, ending?: Ending): void {
    if (!overlaps(this.scope, holding.from, ending?.until)) return;
    this.rows.push({ ...holding, ...ending, heldAtEnd: !ending || ending.until >= this.scope.end });
  }
}

function givenIn({ position, time, actor, data }: LedgerEvent): Holding {
  return { event: position, from: time, givenBy: actor, change: (data as { change?: number }).change };
}
