import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Refusal } from '@docket/events';
import { CLOCK_TOLERANCE_MS } from '@docket/kernel';
import { DataFolder } from '../config/data-folder';
import { Log } from '../config/log';
import { Settings } from '../config/settings';
import type { Caller } from '../workspaces/caller';
import type { Workspace } from '../workspaces/workspaces';
import { UseStore, type Use } from './use-store';

const SAVE_EVERY_MS = 10_000;
/** A database that is away must not keep the server from stopping. */
const LAST_SAVE_MS = 1000;
const KEY_ID_DIGITS = 12;
/** The row that says since when a workspace's uses have been kept. No principal has this id. */
const BEGINNING = '$beginning';
const MAX_NAMED = 1000;

/** What is known of a workspace's uses at one moment, in the ledger's time. */
export interface LastUses {
  /** Nothing is known of any use before this. */
  knownSince: string;
  /** With one key, or else with any key or sign-in. */
  of(principal: string, keyHash?: string): string | undefined;
}

/** When each key was last used. A request only notes that in memory; it is saved in the background, and is no evidence. */
@Injectable()
export class KeyUses implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly store: UseStore;
  /** By a key's hash, which is salted for each workspace; or by a person's workspace and id. */
  private readonly unsaved = new Map<string, Use>();
  private readonly subscribers = new Set<Caller>();
  private readonly begun = new Set<string>();
  private readonly stopping = new AbortController();
  private readonly startedMs: number;
  private saving: Promise<void> | undefined;
  private isFailing = false;

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    folder: DataFolder,
  ) {
    this.store = new UseStore(folder.database('usage'));
    this.startedMs = Math.floor(settings.nowMs());
  }

  note({ workspace, principal, keyHash = '' }: Caller): void {
    const name = keyHash || `${workspace.name}/${principal.id}`;
    const [use, usedMs] = [this.unsaved.get(name), Math.floor(this.settings.nowMs())];
    if (use) use.usedMs = usedMs;
    else
      this.unsaved.set(name, {
        workspace: workspace.name,
        principal: principal.id,
        keyId: idOf(keyHash),
        usedMs,
      });
  }

  /** A subscription uses its key for as long as it is open. Gives the function to call when it ends. */
  hold(caller: Caller): () => void {
    this.subscribers.add(caller);
    return () => void this.subscribers.delete(caller);
  }

  /** Exact for this server. What another has seen in the last ten seconds may be missing. */
  async read({ name, ledger }: Workspace, principals?: string[]): Promise<LastUses> {
    this.noteSubscribers();
    // Taken first, since a save that ends during the read forgets what it has saved.
    const recent = [...this.unsaved.values()].filter(({ workspace }) => workspace === name);
    const named = principals && principals.length <= MAX_NAMED ? [BEGINNING, ...principals] : undefined;
    const stored = await this.store.read(name, named).catch((error: unknown) => {
      this.report(error);
      throw new Refusal('UNAVAILABLE', "The keys' last uses cannot be read. See the server's log.");
    });
    const nowMs = this.settings.nowMs();
    const latest = new Map<string, number>();
    for (const { principal, keyId, usedMs } of [...stored, ...recent]) {
      for (const each of [principal, `${principal}/${keyId}`])
        latest.set(each, Math.max(latest.get(each) ?? 0, usedMs));
    }
    const { calendar } = ledger;
    const timeOf = (ms: number): string => calendar.timeOf(new Date(Math.min(ms, nowMs)).toISOString());
    return {
      knownSince: timeOf(latest.get(BEGINNING) ?? this.startedMs),
      of(principal, keyHash) {
        const ms = latest.get(keyHash === undefined ? principal : `${principal}/${idOf(keyHash)}`);
        return ms === undefined ? undefined : timeOf(ms);
      },
    };
  }

  onApplicationBootstrap(): void {
    this.saving = this.keepSaving();
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    const finish = async (): Promise<void> => {
      await this.saving;
      await this.save();
      await this.store.close();
    };
    await Promise.race([finish(), sleep(LAST_SAVE_MS, undefined, { ref: false })]);
  }

  private async keepSaving(): Promise<void> {
    const { signal } = this.stopping;
    while (await sleep(SAVE_EVERY_MS, true, { signal, ref: false }).catch(() => false)) await this.save();
  }

  /** What fails to be saved stays for the next time. */
  private async save(): Promise<void> {
    this.noteSubscribers();
    // In one order on every server, so that two which save at once cannot deadlock.
    const names = [...this.unsaved.keys()].sort();
    const uses = names.map((name) => ({ ...(this.unsaved.get(name) as Use) }));
    const horizonMs = Math.floor(this.settings.nowMs()) + CLOCK_TOLERANCE_MS;
    try {
      for (const { workspace } of uses) {
        if (this.begun.has(workspace)) continue;
        await this.store.saveFirst(
          { workspace, principal: BEGINNING, keyId: '', usedMs: this.startedMs },
          horizonMs,
        );
        this.begun.add(workspace);
      }
      await this.store.saveLatest(uses, horizonMs);
    } catch (error) {
      return this.report(error);
    }
    this.isFailing = false;
    for (const [index, name] of names.entries())
      if (this.unsaved.get(name)?.usedMs === uses[index]?.usedMs) this.unsaved.delete(name);
  }

  private noteSubscribers(): void {
    for (const caller of this.subscribers) if (!caller.hasExpired?.()) this.note(caller);
  }

  private report(error: unknown): void {
    if (!this.isFailing) this.log.infrastructureFailure("the keys' last uses cannot be kept", error, {});
    this.isFailing = true;
  }
}

function idOf(keyHash: string): string {
  return keyHash.slice(0, KEY_ID_DIGITS);
}
