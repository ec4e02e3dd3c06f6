import type { AccessDecision, AccessFlag, AccessRow as RowView } from '@docket/contract';
import { requireEvent } from '@docket/events';
import { secondsAfter, type RowVerdict } from '@docket/kernel';
import type { Caller } from '../../core/workspaces/caller';
import { partiesFor, type PartyOf } from './parties';
import { readEvents, unlessDropped, type Start } from './review-record';
import type { RowFacts } from './row-facts';
import type { GrantHistory, Origin, RowHistory } from './row-history';

const DAY_SECONDS = 86_400;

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
  ) {
    this.partyOf = partiesFor(caller);
  }

  async of(facts: RowFacts): Promise<RowView> {
    const { partyOf, history } = this;
    const { row, status, verdict, owner, members, memberCount, mayDecide, hasReviewer, ifEnded } = facts;
    const past: Origin & Partial<GrantHistory> =
      row.kind === 'ROLE' ? await history.ofRole(row, this.start.position) : await history.ofGrant(row);
    const useCaveat = this.caveatOn(facts, past);
    const flags: Record<AccessFlag, boolean> = {
      SELF_GRANTED: row.kind !== 'DENY' && past.givenBy !== undefined && facts.isOwn(past.givenBy),
      UNUSED: row.kind === 'ALLOW' && useCaveat === undefined && this.isLongAgo(past.lastUsedAt),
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
      useCaveat,
      flags: (Object.keys(flags) as AccessFlag[]).filter((flag) => flags[flag]),
      status,
      decision: verdict && (await this.decisionOf(verdict)),
      mayDecide,
      hasReviewer,
      ifEnded,
    };
  }

  private caveatOn({ row, isAwaited }: RowFacts, { grant }: Partial<GrantHistory>): string | undefined {
    if (row.kind === 'ROLE') return 'Docket does not record which role a request used.';
    if (!this.history.hasViews) return 'The views are behind the ledger, so its use is not known.';
    if (grant?.access.includes('READ')) return 'Reads are not recorded, so it may be in use.';
    return isAwaited && row.kind === 'ALLOW' ? 'A proposal that may rest on it is waiting.' : undefined;
  }

  private isLongAgo(usedAt: string | undefined): boolean {
    if (usedAt === undefined) return true;
    const { calendar } = this.caller.workspace.ledger;
    const limit = secondsAfter(calendar.dateOf(this.time), -this.start.data.unusedDays * DAY_SECONDS);
    return calendar.dateOf(usedAt) < limit;
  }

  private decisionOf({ position, reviewer, verdict }: RowVerdict): Promise<AccessDecision> {
    const decision =
      this.decisions.get(position) ??
      readEvents(this.caller.workspace, [position]).then((events) => {
        const event = requireEvent(events, 'AccessDecided');
        const reason = unlessDropped(event, event.content.reason);
        return { position, time: event.time, reviewer: this.partyOf(reviewer), verdict, reason };
      });
    this.decisions.set(position, decision);
    return decision;
  }
}
