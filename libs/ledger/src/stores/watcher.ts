/** How often to look for deadlines and for other servers' events, and to sign any growth. */
const TICK_MS = 400;

export type WatchListener = (mayHaveChanged: boolean) => void;

/**
 * Gives the database's version, which moves with every commit. Unless that is still `known`, it also gives a mark
 * for each workspace, which changes with its last event.
 */
export type ReadTips = (known: string) => Promise<{ version: string; tips?: [string, string][] | null }>;

/** One timer and one query for all of a store's workspaces. It runs while any of them listens. */
export class Watcher {
  private readonly listeners = new Map<WatchListener, string>();
  private timer: NodeJS.Timeout | undefined;
  private version = '';
  private tips = new Map<string, string>();
  private isLooking = false;

  constructor(private readonly readTips: ReadTips) {}

  listen(workspace: string, listener: WatchListener): () => void {
    this.listeners.set(listener, workspace);
    this.timer ??= setInterval(() => this.tick(), TICK_MS);
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size > 0) return;
      clearInterval(this.timer);
      this.timer = undefined;
    };
  }

  private tick(): void {
    if (!this.isLooking) void this.look();
    for (const listener of this.listeners.keys()) listener(false);
  }

  private async look(): Promise<void> {
    this.isLooking = true;
    const before = this.tips;
    const found = await this.readTips(this.version).catch(() => undefined);
    this.isLooking = false;
    if (found && !found.tips) return;
    [this.version, this.tips] = [found?.version ?? '', new Map(found?.tips)];
    // After a failure each asks for itself, and so reports the outage.
    for (const [listener, workspace] of this.listeners)
      if (!found || this.tips.get(workspace) !== before.get(workspace)) listener(true);
  }
}
