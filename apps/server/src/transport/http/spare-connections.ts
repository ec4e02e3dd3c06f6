import type { Owner } from '@docket/engine';

interface Owned {
  readonly owner: Owner;
}

interface Group<Member> {
  owner: Owner;
  bytes: number;
  /** Oldest first. */
  members: Set<Member>;
}

/**
 * Connections that are idle, that have not yet said whose they are, or whose key is over its share. A new one is
 * never turned away, since it may bring a stop. Instead the oldest of whoever has the most is closed.
 */
export class SpareConnections<Member extends Owned> {
  private total = 0;
  private readonly groups = new Map<string, Group<Member>>();
  private readonly held = new Map<Member, { group: Group<Member>; bytes: number }>();

  constructor(
    private readonly limitBytes: number,
    private readonly close: (member: Member) => void,
  ) {}

  set(member: Member, bytes: number): void {
    this.remove(member);
    if (bytes === 0) return;
    const group = this.groupOf(member.owner);
    group.members.add(member);
    group.bytes += bytes;
    this.total += bytes;
    this.held.set(member, { group, bytes });
    while (this.total > this.limitBytes) {
      const oldest = this.nextToClose(member);
      if (!oldest) return;
      this.remove(oldest);
      this.close(oldest);
    }
  }

  forgetEmptyGroups(): void {
    for (const [name, { members }] of this.groups) if (members.size === 0) this.groups.delete(name);
  }

  private remove(member: Member): void {
    const held = this.held.get(member);
    if (!held) return;
    this.held.delete(member);
    held.group.members.delete(member);
    held.group.bytes -= held.bytes;
    this.total -= held.bytes;
  }

  private groupOf(owner: Owner): Group<Member> {
    const name = `${owner.workspace}/${owner.key}`;
    let group = this.groups.get(name);
    if (!group) this.groups.set(name, (group = { owner, bytes: 0, members: new Set() }));
    return group;
  }

  private nextToClose(newest: Member): Member | undefined {
    const byWorkspace = new Map<string, number>();
    for (const { owner, bytes } of this.groups.values())
      byWorkspace.set(owner.workspace, (byWorkspace.get(owner.workspace) ?? 0) + bytes);
    const ofWorkspace = ({ owner }: Group<Member>): number => byWorkspace.get(owner.workspace) ?? 0;
    const heaviest = [...this.groups.values()].reduce((a, b) =>
      (ofWorkspace(b) - ofWorkspace(a) || b.bytes - a.bytes) > 0 ? b : a,
    );
    const [oldest] = heaviest.members;
    return oldest === newest ? undefined : oldest;
  }
}
