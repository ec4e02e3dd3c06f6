import { WORKSPACE_SUBJECT, type IncidentScope } from '@docket/events';
import { hasPeriod } from '../concepts/incidents/scope';
import type { Calendar } from '../model/calendar';
import type { Outlines } from './outlines';

/** One scope of a hold. It takes in all that the incident's timeline does, and more where that is in doubt. */
export class HeldScope {
  readonly hasPeriod: boolean;
  private readonly sinceMs: number;
  private readonly untilMs: number | undefined;
  private readonly isOnResources: boolean;
  private readonly isOfEveryone: boolean;
  /** The scope's agents, and those whose proposals it has taken in. */
  private readonly involved: Set<string | undefined>;
  private readonly trees: Set<string | undefined>;
  private first = Infinity;

  constructor(
    readonly incident: number,
    private readonly scope: IncidentScope,
    private readonly closing: number,
    private readonly outlines: Outlines,
    calendar: Calendar,
  ) {
    const { agents, trees, tools, since, until } = scope;
    // After a correction of the clock, a time can be read in two ways.
    const readings = (time: string): number[] => [time, calendar.timeMeantBy(time)].map(Date.parse);
    this.hasPeriod = hasPeriod(scope);
    this.sinceMs = since === undefined ? -Infinity : Math.min(...readings(since));
    this.untilMs = until === undefined ? undefined : Math.max(...readings(until));
    this.isOnResources = trees.length + tools.length > 0;
    this.isOfEveryone = this.hasPeriod && agents.length === 0 && !this.isOnResources;
    this.involved = new Set([...agents, WORKSPACE_SUBJECT]);
    this.trees = new Set(trees);
  }

  /** Call with each event that it names or takes. */
  note(position: number): void {
    this.first = Math.min(this.first, position);
    const { kind, tree } = this.outlines.subjectOf(position);
    if (kind === 'proposal' && tree !== undefined) this.trees.add(tree);
  }

  /** Whether its period takes in an event. Call with each in order. */
  takes(position: number): boolean {
    const timeMs = this.outlines.timeMsOf(position);
    if (
      timeMs < this.sinceMs ||
      (this.untilMs === undefined ? position >= this.closing : timeMs >= this.untilMs)
    )
      return false;
    const { agents, trees, tools } = this.scope;
    const { kind, party, tree = '', tool = '' } = this.outlines.subjectOf(position);
    if (kind === 'follower') return false;
    if (this.isOfEveryone) return true;
    if (kind === 'restoration') return trees.includes(tree);
    if (kind !== 'proposal') return this.involved.has(party) && !(kind === 'talk' && this.isOnResources);
    if (this.isOnResources && !trees.includes(tree) && !tools.includes(tool)) return false;
    if (agents.length > 0 && !agents.includes(party ?? '')) return false;
    this.involved.add(party);
    return true;
  }

  /** Past `until` too, since putting a tree right comes after what went wrong. */
  takesOrder(position: number): boolean {
    const hasBegun =
      position >= this.first || (this.hasPeriod && this.outlines.timeMsOf(position) >= this.sinceMs);
    const { tree } = this.outlines.subjectOf(position);
    return hasBegun && position < this.closing && (this.isOfEveryone || this.trees.has(tree));
  }
}
