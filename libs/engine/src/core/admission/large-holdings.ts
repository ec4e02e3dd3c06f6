interface Held {
  readonly owner: { workspace: string; key: string };
  readonly bytes: number;
}

class Group<Holding> {
  bytes = 0;
  /** Oldest first. */
  readonly members = new Set<Holding>();

  get oldest(): Holding | undefined {
    const [oldest] = this.members;
    return oldest;
  }
}

/**
 * Shared as `FairShares` would, but that a workspace's oldest holding may grow into all that is free, and a key's
 * oldest into half of what that leaves. So the largest answer can be sent, and one of several always finishes.
 */
export class LargeHoldings<Holding extends Held> {
  private readonly server = new Group<Holding>();
  /** By workspace, and by workspace and key. */
  private readonly groups = new Map<string, Group<Holding>>();

  constructor(private readonly limit: number) {}

  /** Oldest first. */
  get all(): ReadonlySet<Holding> {
    return this.server.members;
  }

  hasRoom(holding: Holding, more: number): boolean {
    const [server, workspace, key] = this.groupsOf(holding);
    const isMember = server.members.has(holding);
    if (server.members.size === Number(isMember)) return true;
    const bytes = isMember ? more : holding.bytes + more;
    if (server.bytes + bytes > this.limit) return false;
    const { oldest = holding } = workspace;
    if (oldest === holding) return true;
    const leftByOthers = this.limit - (server.bytes - workspace.bytes);
    if ((key.oldest ?? holding) === holding)
      return workspace.bytes - oldest.bytes + bytes <= (leftByOthers - oldest.bytes) / 2;
    return key.bytes + bytes <= (leftByOthers / 2 - (workspace.bytes - key.bytes)) / 2;
  }

  enter(holding: Holding): void {
    for (const { members } of this.groupsOf(holding)) members.add(holding);
    this.add(holding, holding.bytes);
  }

  leave(holding: Holding): void {
    for (const { members } of this.groupsOf(holding)) members.delete(holding);
    this.add(holding, -holding.bytes);
  }

  add(holding: Holding, bytes: number): void {
    for (const group of this.groupsOf(holding)) group.bytes += bytes;
  }

  private groupsOf({ owner: { workspace, key } }: Holding): [Group<Holding>, Group<Holding>, Group<Holding>] {
    return [this.server, this.groupNamed(workspace), this.groupNamed(`${workspace}/${key}`)];
  }

  private groupNamed(name: string): Group<Holding> {
    let group = this.groups.get(name);
    if (!group) this.groups.set(name, (group = new Group()));
    return group;
  }
}
