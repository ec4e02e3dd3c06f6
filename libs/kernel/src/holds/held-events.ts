import type { DataOf } from '@docket/events';
import { legalHolds, type Hold } from '../concepts/incidents/legal-holds';
import { Calendar } from '../model/calendar';
import type { WorkspaceState } from '../model/state';
import { Column } from './column';
import { HeldScope } from './held-scope';
import type { Outlines } from './outlines';

/** Says which events some legal holds cover. It follows `outlines` as they grow. */
export class HeldEvents {
  /** The incident that holds each event or session, since no incident is at position 0. */
  private readonly events = new Column();
  private readonly sessions = new Column();
  private readonly scopes: HeldScope[] = [];
  private readonly periods: HeldScope[];
  private readonly onWorkspace: number | undefined;
  private size: number;

  /** `outlines` must reach as far as the state that the holds are from. */
  constructor(
    private readonly outlines: Outlines,
    holds: readonly Hold[],
    calendar: Calendar,
  ) {
    this.onWorkspace = holds.find(({ scopes }) => !scopes)?.incident;
    for (const { incident, scopes = [], evidence, closing = Infinity } of holds) {
      for (const scope of scopes) {
        const held = new HeldScope(incident, scope, closing, outlines, calendar);
        this.scopes.push(held);
        for (const position of [incident, ...scope.proposals, ...(scope.sessions ?? [])])
          this.hold(position, held);
        for (const position of evidence) this.hold(outlines.rootOf(position), held);
      }
    }
    this.periods = this.scopes.filter(({ hasPeriod }) => hasPeriod);
    this.size = outlines.from;
  }

  static in(state: WorkspaceState, outlines: Outlines): HeldEvents {
    return new HeldEvents(outlines, legalHolds(state), Calendar.of(state));
  }

  /** The incident whose hold covers an event, or one of them. */
  incidentOf(position: number): number | undefined {
    const { outlines, events, sessions } = this;
    this.catchUp();
    const incident =
      events.get(position) ||
      events.get(outlines.rootOf(position)) ||
      sessions.get(outlines.sessionOf(position));
    if (incident > 0) return incident;
    const isOrder = outlines.subjectOf(position).kind === 'order';
    return (
      (isOrder ? this.scopes.find((scope) => scope.takesOrder(position))?.incident : undefined) ??
      this.onWorkspace
    );
  }

  /** The first event of an erasure that is held. The request for that very erasure is not, since it holds the texts. */
  firstIn({ erased, change }: DataOf<'ContentErased'>): { position: number; incident: number } | undefined {
    for (const { position } of erased) {
      const incident = position === change ? undefined : this.incidentOf(position);
      if (incident !== undefined) return { position, incident };
    }
    return undefined;
  }

  /** Works through so many of the new events. Gives whether it has seen them all. */
  catchUp(most: number = Infinity): boolean {
    const { outlines, periods } = this;
    const end = periods.length === 0 ? outlines.size : Math.min(outlines.size, this.size + most);
    for (let position = periods.length === 0 ? end : this.size; position < end; position++) {
      for (const scope of periods) {
        if (!scope.takes(position)) continue;
        this.hold(position, scope);
        // With the order for it, and the patch that put its scope back.
        if (outlines.subjectOf(position).kind === 'restart') this.hold(outlines.rootOf(position), scope);
      }
    }
    this.size = end;
    return end === outlines.size;
  }

  /** With its whole session, since what led to a call may lie anywhere in it. */
  private hold(position: number, scope: HeldScope): void {
    const { events, sessions } = this;
    scope.note(position);
    if (events.get(position) === 0) events.set(position, scope.incident);
    const session = this.outlines.sessionOf(position);
    if (session > 0 && sessions.get(session) === 0) sessions.set(session, scope.incident);
  }
}
