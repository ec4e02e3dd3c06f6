import { lastDeadline } from '@docket/events';
import type { Path } from '@docket/json';
import { GroupIndex } from './group-index';
import { silentMonitors, withWait, type PendingProposal, type Wait } from './pending-proposal';
import { PlaceIndex } from './place-index';
import { Timetable } from './timetable';

/** The pending proposals, with what it takes to find them without a scan. */
export class PendingBook {
  private readonly byId = new Map<number, PendingProposal>();
  private readonly pendingByAgent = new GroupIndex<string>();
  private readonly bytesByAgent = new Map<string, number>();
  private readonly unjudgedByMonitor = new GroupIndex<string>();
  private readonly touched = new PlaceIndex();
  private readonly deadlines = new Timetable();
  /** When each decided proposal's judging ends. */
  private readonly closings = new Timetable();

  constructor(proposals: Iterable<PendingProposal> = []) {
    for (const pending of proposals) this.put(pending);
  }

  /** In ledger order. */
  all(): PendingProposal[] {
    return [...this.byId.values()];
  }

  get(id: number): PendingProposal | undefined {
    return this.byId.get(id);
  }

  /** Its pending proposals, without drills. */
  loadOf(agent: string): { proposals: number; bytes: number } {
    return { proposals: this.pendingByAgent.get(agent).size, bytes: this.bytesByAgent.get(agent) ?? 0 };
  }

  /** In ledger order. Some may be past the monitor's deadline. */
  unjudgedBy(monitor: string): ReadonlySet<number> {
    return this.unjudgedByMonitor.get(monitor);
  }

  overdue(time: string): number[] {
    return this.deadlines.dueBy(time);
  }

  put(pending: PendingProposal): void {
    const isOver = !pending.wait && silentMonitors(pending).length === 0;
    this.replace(pending.id, isOver ? undefined : pending);
  }

  dropClosed(time: string): void {
    for (const id of this.closings.dueBy(time)) this.replace(id, undefined);
  }

  /** Those that a write at the paths would make stale. */
  touching(tree: string, paths: Path[]): number[] {
    return this.touched.along(tree, paths);
  }

  noteWrite(tree: string, paths: Path[], position: number): void {
    for (const id of this.touching(tree, paths)) {
      this.put(withWait(this.byId.get(id) as PendingProposal, { changedAt: position, touches: undefined }));
    }
  }

  private replace(id: number, pending: PendingProposal | undefined): void {
    const old = this.byId.get(id);
    if (pending) this.byId.set(id, pending);
    else this.byId.delete(id);

    this.deadlines.move(id, old?.wait?.deadline, pending?.wait?.deadline);
    this.closings.move(id, closingOf(old), closingOf(pending));
    this.moveTouches(id, old?.wait?.touches, pending?.wait?.touches);
    if (old?.wait && !pending?.wait) this.addLoad(old, -old.wait.bytes);
    if (pending?.wait && !old?.wait) this.addLoad(pending, pending.wait.bytes);

    const silent = pending ? silentMonitors(pending) : [];
    for (const monitor of (pending ?? old)?.invited ?? []) {
      if (silent.includes(monitor)) this.unjudgedByMonitor.add(monitor, id);
      else this.unjudgedByMonitor.remove(monitor, id);
    }
  }

  private moveTouches(id: number, from: Wait['touches'], to: Wait['touches']): void {
    if (from === to) return;
    from?.paths.forEach((path) => this.touched.remove(id, from.tree, path));
    to?.paths.forEach((path) => this.touched.add(id, to.tree, path));
  }

  private addLoad({ id, agent, isDrill }: PendingProposal, bytes: number): void {
    if (isDrill) return;
    if (bytes > 0) this.pendingByAgent.add(agent, id);
    else this.pendingByAgent.remove(agent, id);
    this.bytesByAgent.set(agent, this.loadOf(agent).bytes + bytes);
  }
}

function closingOf(pending: PendingProposal | undefined): string | undefined {
  return pending && !pending.wait ? lastDeadline(pending.tiers, silentMonitors(pending)) : undefined;
}
