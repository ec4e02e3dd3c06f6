import type { HeldContent } from '@docket/contract';
import { Refusal, type DataOf, type LedgerEvent } from '@docket/events';
import {
  Calendar,
  HeldEvents,
  legalHolds,
  Outlines,
  refuseUnderWorkspaceHold,
  type Hold,
  type WorkspaceState,
} from '@docket/kernel';
import type { WorkspaceLedger } from '@docket/ledger';
import { leafOf } from '../incidents/leaves';

const EVENTS_PER_SLICE = 20_000;

type Pace = () => Promise<void>;

/** The legal holds that one erasure or sweep must leave alone, from its start to its commit. */
export class Holds {
  private readonly counts = new Map<number, number>();

  private constructor(
    private readonly holds: readonly Hold[],
    private readonly outlines: Outlines,
    private readonly held: HeldEvents | undefined,
  ) {}

  /** Reads the ledger's leaves, unless there is no hold. */
  static async survey(ledger: WorkspaceLedger, pace: Pace): Promise<Holds> {
    const { holds, size, calendar } = await ledger.read((state) => {
      refuseUnderWorkspaceHold(state);
      return { holds: legalHolds(state), size: state.size, calendar: Calendar.of(state) };
    });
    if (holds.length === 0) return new Holds(holds, new Outlines(), undefined);
    const outlines = await readOutlines(ledger, size, pace);
    return new Holds(holds, outlines, await findHeld(outlines, holds, calendar, pace));
  }

  /** What has been counted, by incident. */
  get content(): HeldContent[] {
    return [...this.counts]
      .sort(([a], [b]) => a - b)
      .map(([id, events]) => ({ incident: String(id), events }));
  }

  get isAny(): boolean {
    return this.held !== undefined;
  }

  /** Call with every event that has come since the survey, in order. Earlier ones do no harm. */
  follow(event: LedgerEvent): void {
    if (this.held && event.position === this.outlines.size) this.outlines.add(event);
  }

  incidentOf(position: number): number | undefined {
    return this.held?.incidentOf(position);
  }

  /** Counts an event whose content would have gone. */
  count(incident: number): void {
    this.counts.set(incident, (this.counts.get(incident) ?? 0) + 1);
  }

  /** Call under the write lock. A hold may have come or grown, or a new call may have brought its session under one. */
  check(state: WorkspaceState, erasure: DataOf<'ContentErased'>): void {
    const surveyed = new Set(this.holds.map((hold) => JSON.stringify(hold)));
    const incident =
      legalHolds(state).find((hold) => !surveyed.has(JSON.stringify(hold)))?.incident ??
      this.held?.firstIn(erasure)?.incident;
    if (incident === undefined) return;
    throw new Refusal(
      'CONFLICT',
      `What the legal hold of incident ${incident} covers changed while the ledger was searched. Try again, and that will be left whole.`,
    );
  }
}

export async function readOutlines(ledger: WorkspaceLedger, size: number, pace: Pace): Promise<Outlines> {
  const outlines = new Outlines();
  for await (const page of ledger.history.scan(0, size)) {
    for (const stored of page) outlines.add(leafOf(stored));
    await pace();
  }
  return outlines;
}

export async function findHeld(
  outlines: Outlines,
  holds: readonly Hold[],
  calendar: Calendar,
  pace: Pace,
): Promise<HeldEvents> {
  const held = new HeldEvents(outlines, holds, calendar);
  while (!held.catchUp(EVENTS_PER_SLICE)) await pace();
  return held;
}
