import type { AccessDecision, AccessFlag, AccessRow as RowView } from '@docket/contract';
import { Refusal, requireEvent } from '@docket/events';
import { secondsAfter, type RowVerdict } from '@docket/kernel';
import { minuteOf } from '../../core/sentences/words';
import type { LastUses } from '../../core/sign-in/key-uses';
import type { Caller } from '../../core/workspaces/caller';
import { partiesFor, type PartyOf } from './parties';
import { readEvents, reasonIn, type Start } from './review-record';
import type { RowFacts } from './row-facts';
import type { GrantHistory, Origin, RowHistory } from './row-history';

const DAY_SECONDS = 86_400;

type Use = Pick<RowView, 'lastUsedAt' | 'useCaveat'> & { isUnused: boolean };

/** Puts the rows of one page together, as they stood at `time`. */
export class RowViews {
  private readonly partyOf: PartyOf;
  /** One verdict can cover a thousand rows. */
  private readonly decisions = new Map<number, Promise<AccessDecision>>();

  constructor(
    private readonly caller: Caller,
    private readonly start: Start,
    private readonly history: RowHistory,
    private readonly time: string,
    /** Not for a review that has ended, since they are only known as they are now. */
    private readonly keyUses: LastUses | undefined,
  ) {
    this.partyOf = partiesFor(caller);
  }

  async *of(rows: RowFacts[]): AsyncGenerator<RowView> {
    const grants = await this.history.ofGrants(
      rows.flatMap(({ row }) => (row.kind === 'ROLE' ? [] : row.grant)),
    );
    for (const facts of rows) {
      const { row } = facts;
      const past =
        row.kind === 'ROLE' ? await this.history.ofRole(row, this.start.position) : grants.get(row.grant);
      if (!past) throw new Refusal('UNAVAILABLE', `The event that issued grant ${row.id} cannot be read.`);
      yield this.viewOf(facts, past);
    }
  }

  private async viewOf(facts: RowFacts, past: Origin & Partial<GrantHistory>): Promise<RowView> {
    const { partyOf } = this;
    const { row, status, verdict, owner, members, memberCount, mayDecide, hasReviewer, ifEnded } = facts;
    const { isUnused, ...use } =
      row.kind === 'ROLE' ? this.useOfRole(facts, past) : this.useOfGrant(facts, past);
    const flags: Record<AccessFlag, boolean> = {
      SELF_GRANTED: row.kind !== 'DENY' && past.givenBy !== undefined && facts.isOwn(past.givenBy),
      UNUSED: isUnused,
      PATH_VANISHED: facts.hasVanished,
    };
    return {
      ...past,
      id: row.id,
      kind: row.kind,
      role: row.kind === 'ROLE' ? row.role : undefined,
      holder: partyOf(row.holder),
      owner: owner === undefined ? undefined : partyOf(owner),
      members: members?.map(partyOf),
      memberCount,
      givenBy: past.givenBy === undefined ? undefined : partyOf(past.givenBy),
      ...use,
      flags: (Object.keys(flags) as AccessFlag[]).filter((flag) => flags[flag]),
      status,
      decision: verdict && (await this.decisionOf(verdict)),
      mayDecide,
      hasReviewer,
      ifEnded,
    };
  }

  private useOfGrant(facts: RowFacts, { grant, lastUsedAt }: Partial<GrantHistory>): Use {
    const isAllow = facts.row.kind === 'ALLOW';
    const [useCaveat] = [
      !this.history.hasViews && 'The views are behind the ledger, so its use is not known.',
      grant?.access.includes('READ') === true && 'Reads are not recorded, so it may be in use.',
      isAllow && facts.isAwaited && 'A proposal that may rest on it is waiting.',
    ].filter((caveat) => caveat !== false);
    const isIdle = lastUsedAt === undefined || this.isLongAgo(lastUsedAt);
    // A DENY that nothing has run into is doing its job.
    return { lastUsedAt, useCaveat, isUnused: isAllow && useCaveat === undefined && isIdle };
  }

  /** A role is unused only if its holder is known to have made no request for the whole period. */
  private useOfRole({ row, roleCount }: RowFacts, { givenAt }: Origin): Use {
    if (!this.keyUses) return { useCaveat: 'The ledger does not keep it.', isUnused: false };
    const { knownSince } = this.keyUses;
    const lastUsedAt = this.keyUses.of(row.holder);
    const isUnused = [givenAt, lastUsedAt ?? knownSince].every((time) => time && this.isLongAgo(time));
    if (lastUsedAt !== undefined)
      return { lastUsedAt, useCaveat: roleCount > 1 ? 'In any of their roles.' : undefined, isUnused };
    const isKnownThroughout = givenAt !== undefined && knownSince <= givenAt;
    return {
      useCaveat: isKnownThroughout ? undefined : `No request since ${minuteOf(knownSince)}.`,
      isUnused,
    };
  }

  private isLongAgo(time: string): boolean {
    const { calendar } = this.caller.workspace.ledger;
    const limit = secondsAfter(calendar.dateOf(this.time), -this.start.data.unusedDays * DAY_SECONDS);
    return calendar.dateOf(time) < limit;
  }

  private decisionOf({ position, reviewer, verdict }: RowVerdict): Promise<AccessDecision> {
    const decision =
      this.decisions.get(position) ??
      readEvents(this.caller.workspace, [position]).then((events) => {
        const event = requireEvent(events, 'AccessDecided');
        const reason = reasonIn(event);
        return { position, time: event.time, reviewer: this.partyOf(reviewer), verdict, reason };
      });
    this.decisions.set(position, decision);
    return decision;
  }
}
