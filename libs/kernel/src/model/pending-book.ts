import type { Path } from '@docket/json';
import { GroupIndex } from './group-index';
import { lastDeadline, silentMonitors, withWait, type Hold, type Wait } from './pending-proposal';
import { PlaceIndex } from './place-index';
import { Timetable } from './timetable';

/** The holds, with what it takes to find them without a scan. */
export class HoldBook {
  private readonly byId = new Map<number, Hold>();
  private readonly pendingByAgent = new GroupIndex<string>();
  private readonly bytesByAgent = new Map<string, number>();
  private readonly unjudgedByMonitor = new GroupIndex<string>();
  private readonly touched = new PlaceIndex();
  private readonly deadlines = new Timetable();
  /** When each decided proposal's judging ends. */
  private readonly closings = new Timetable();

  constructor(holds: Iterable<Hold> = []) {
    for (const hold of holds) this.put(hold);
  }

  /** In ledger order. */
  all(): Hold[] {
    return [...this.byId.values()];
  }

  get(id: number): Hold | undefined {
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

  put(hold: Hold): void {
    const isOver = !hold.wait && silentMonitors(hold).length === 0;
    this.replace(hold.id, isOver ? undefined : hold);
  }

  dropClosed(time: string): void {
    for (const id of this.closings.dueBy(time)) this.replace(id, undefined);
  }

  noteWrite(tree: string, paths: Path[], position: number): void {
    for (const id of this.touched.along(tree, paths)) {
      this.put(withWait(this.byId.get(id) as Hold, { changedAt: position, touches: undefined }));
    }
  }

  private replace(id: number, hold: Hold | undefined): void {
    const old = this.byId.get(id);
    if (hold) this.byId.set(id, hold);
    else this.byId.delete(id);

    this.deadlines.move(id, old?.wait?.deadline, hold?.wait?.deadline);
    this.closings.move(id, closingOf(old), closingOf(hold));
    this.moveTouches(id, old?.wait?.touches, hold?.wait?.touches);
    if (old?.wait && !hold?.wait) this.addLoad(old, -old.wait.bytes);
    if (hold?.wait && !old?.wait) this.addLoad(hold, hold.wait.bytes);

    const silent = hold ? silentMonitors(hold) : [];
    for (const monitor of (hold ?? old)?.invited ?? []) {
      if (silent.includes(monitor)) this.unjudgedByMonitor.add(monitor, id);
      else this.unjudgedByMonitor.remove(monitor, id);
    }
  }

  private moveTouches(id: number, from: Wait['touches'], to: Wait['touches']): void {
    if (from === to) return;
    from?.paths.forEach((path) => this.touched.remove(id, from.tree, path));
    to?.paths.forEach((path) => this.touched.add(id, to.tree, path));
  }

  private addLoad({ id, agent, isDrill }: Hold, bytes: number): void {
    if (isDrill) return;
    if (bytes > 0) this.pendingByAgent.add(agent, id);
    else this.pendingByAgent.remove(agent, id);
    this.bytesByAgent.set(agent, this.loadOf(agent).bytes + bytes);
  }
}

function closingOf(hold: Hold | undefined): string | undefined {
  return hold && !hold.wait ? lastDeadline(hold.tiers, silentMonitors(hold)) : undefined;
}
