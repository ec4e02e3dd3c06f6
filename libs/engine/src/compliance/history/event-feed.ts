import type { EventFilter } from '@docket/contract';
import { UnreadableEventError, type Leaf } from '@docket/events';
import type { Principal } from '@docket/kernel';
import { storedEventView, type EventView } from '../../core/reading/event-view';
import type { FeedPage } from '../../core/reading/feed-pages';
import type { Feeds } from '../../core/reading/feeds';
import { loadWithin } from '../../core/reading/load-within';
import { TOPICS } from '../../core/reading/topics';
import type { Waits } from '../../core/reading/waits';
import { checkPermission, type Permission } from '../../core/sign-in/authenticator';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';

/** What an event takes in memory beside its content. */
const EVENT_BYTES = 2048;

export interface FeedRequest {
  caller: Caller;
  permission: Permission;
  from: number;
  filter: EventFilter;
}

/** Follows the stored ledger by position, so a slow reader holds one page at most, and misses nothing. */
export class EventFeed {
  private caller: Caller;
  private next: number;
  /** The reader as the state had it when its rights were last checked. */
  private checked: Principal | undefined;
  private readonly types: ReadonlySet<string> | undefined;

  constructor(
    private readonly feeds: Feeds,
    private readonly waits: Waits,
    private readonly request: FeedRequest,
  ) {
    ({ caller: this.caller, from: this.next } = request);
    this.types = request.filter.types ? new Set(request.filter.types) : undefined;
  }

  async *events(signal: AbortSignal): AsyncGenerator<EventView> {
    const { workspace, principal } = this.caller;
    const { ledger } = workspace;
    const actor = this.request.filter.actor ?? '';
    const topics = [...(this.types ?? [''])].map((type) => TOPICS.event(type, actor));
    topics.push(TOPICS.principal(principal.id));
    const isOver = (): boolean => this.mayHaveLostRights() || this.isPastItsEnd(ledger.unsettledState.time);
    this.checked = principal;
    for (;;) {
      if (!this.mayHaveLostRights())
        this.next = await this.waits.nextEvent(ledger, this.next, topics, isOver, signal);
      await this.feeds.takeTurn(workspace);
      if (signal.aborted) return;
      if (this.mayHaveLostRights()) await this.checkRights();
      if (this.next < ledger.size) {
        if (!(yield* this.restOfPage())) return;
      } else if (await this.hasEnded()) return;
    }
  }

  /** Gives false once the filter's `until` is reached. */
  private async *restOfPage(): AsyncGenerator<EventView, boolean> {
    const { workspace, memory } = this.caller;
    const { ledger } = workspace;
    const page = await this.holdPage();
    const { actor, since } = this.request.filter;
    const start = since ? ledger.calendar.timeMeantBy(since) : '';
    try {
      for (const { leaf, contentBytes, stored } of page.entries) {
        if (leaf.position < this.next) continue;
        if (this.isPastItsEnd(leaf.time)) return false;
        if (
          (this.types?.has(leaf.type) ?? true) &&
          (actor ?? leaf.actor) === leaf.actor &&
          leaf.time >= start
        ) {
          if (this.mayHaveLostRights()) await this.checkRights();
          if (stored && page.erasure === ledger.lastErasure) yield storedEventView(stored, this.caller, leaf);
          else yield* this.loadAlone(leaf, contentBytes);
        }
        this.next = leaf.position + 1;
      }
      return true;
    } finally {
      memory?.shrink(page.bytes);
    }
  }

  /** While it waits for room, it holds no page. */
  private async holdPage(): Promise<FeedPage> {
    const { workspace, memory } = this.caller;
    let reserved = 0;
    const attempt = async (): Promise<FeedPage | number> => {
      const page = await this.feeds.pages.at(workspace.ledger, this.next);
      if (memory && !memory.tryGrow(page.bytes - reserved)) return page.bytes - reserved;
      memory?.shrink(reserved - page.bytes);
      return page;
    };
    for (;;) {
      const found = await attempt();
      if (typeof found !== 'number') return found;
      await memory?.grow(found);
      reserved += found;
    }
  }

  private async *loadAlone(leaf: Leaf, contentBytes: number): AsyncGenerator<EventView> {
    const { workspace, memory } = this.caller;
    const heldBefore = memory?.bytes ?? 0;
    const load = async (): Promise<EventView> => {
      const [stored] = await workspace.ledger.history.readAt([leaf.position]);
      if (!stored) throw new UnreadableEventError(leaf.position, 'is missing');
      if (this.mayHaveLostRights()) await this.checkRights();
      return storedEventView(stored, this.caller, leaf);
    };
    yield await loadWithin(this.caller, load, { expectedBytes: () => contentBytes + EVENT_BYTES });
    memory?.shrink(memory.bytes - heldBefore);
  }

  /** A principal is replaced whenever it changes, so a feed whose reader is the same object needs no check. */
  private mayHaveLostRights(): boolean {
    const { workspace, principal, hasExpired } = this.caller;
    return (
      workspace.ledger.unsettledState.principals.get(principal.id) !== this.checked || hasExpired?.() === true
    );
  }

  /** A revocation, a new key or an expired token ends the feed, and a change of roles changes what it shows. */
  private async checkRights(): Promise<void> {
    const { caller, permission } = this.request;
    const principal = await caller.workspace.ledger.read(
      (state) => currentPrincipal(state, caller),
      caller.principal.id,
    );
    checkPermission(principal, permission);
    this.checked = principal;
    this.caller = { ...caller, principal };
  }

  private isPastItsEnd(time: string): boolean {
    const { until } = this.request.filter;
    return !!until && time >= this.caller.workspace.ledger.calendar.timeMeantBy(until);
  }

  /** For a feed that was spared the events that passed its `until`. */
  private async hasEnded(): Promise<boolean> {
    if (!this.request.filter.until) return false;
    const { workspace, principal } = this.caller;
    return workspace.ledger.read(
      ({ size, time }) => this.next >= size && this.isPastItsEnd(time),
      principal.id,
    );
  }
}
