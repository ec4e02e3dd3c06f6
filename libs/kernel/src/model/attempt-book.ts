import type { Json, Path } from '@docket/json';
import type { Alarm } from '@docket/stats';
import { PlaceIndex } from './place-index';

export interface Enrolment {
  readonly study: string;
  readonly deadlineMs: number;
  /** In a trial, once it is drawn. */
  readonly arm?: 'RESTART' | 'CONTINUE';
}

export interface Scope {
  readonly resource: string;
  readonly tree: string;
  readonly path: Path;
  /** Copied just before the attempt's first write. An absent `value` means that nothing was there. */
  readonly original?: { value?: Json };
  /** The first position at which someone else wrote there. */
  readonly disturbedAt?: number;
}

/** An attempt that has not ended. Its id is the position of the event that began it. */
export interface Attempt {
  readonly id: number;
  readonly agent: string;
  readonly task: string;
  readonly runtime: string;
  readonly budget: number;
  readonly isReplacement: boolean;
  readonly scope?: Scope;
  /** It is known to have gone on past this many calls; -1 before its first check. */
  readonly checkedCalls: number;
  readonly alarms: readonly (Alarm & { monitor: string })[];
  readonly enrolments: readonly Enrolment[];
}

/** The open attempts, with what it takes to find them without a scan. */
export class AttemptBook {
  private readonly byId = new Map<number, Attempt>();
  private readonly countByAgent = new Map<string, number>();
  private readonly scopes = new PlaceIndex();
  /** No deadline is earlier than this, though the attempt that it came from may have ended. */
  private earliestDeadlineMs = Infinity;

  constructor(attempts: Iterable<Attempt> = []) {
    for (const attempt of attempts) this.add(attempt);
  }

  all(): Attempt[] {
    return [...this.byId.values()];
  }

  get(id: number): Attempt | undefined {
    return this.byId.get(id);
  }

  countOf(agent: string): number {
    return this.countByAgent.get(agent) ?? 0;
  }

  add(attempt: Attempt): void {
    this.put(attempt);
    this.countByAgent.set(attempt.agent, this.countOf(attempt.agent) + 1);
    if (attempt.scope) this.scopes.add(attempt.id, attempt.scope.tree, attempt.scope.path);
  }

  update(id: number, change: (attempt: Attempt) => Partial<Attempt>): void {
    const attempt = this.require(id);
    this.put({ ...attempt, ...change(attempt) });
  }

  remove(id: number): Attempt {
    const attempt = this.require(id);
    this.byId.delete(id);
    this.countByAgent.set(attempt.agent, this.countOf(attempt.agent) - 1);
    if (attempt.scope) this.scopes.remove(id, attempt.scope.tree, attempt.scope.path);
    return attempt;
  }

  /** The attempts whose scope lies at, above or beneath any of the paths. */
  along(tree: string, paths: Path[]): Attempt[] {
    return this.scopes.along(tree, paths).map((id) => this.require(id));
  }

  /** The enrolments whose time is up, earliest first. */
  overdue(nowMs: number): { attempt: number; study: string }[] {
    if (nowMs < this.earliestDeadlineMs) return [];
    const enrolments = this.all().flatMap(({ id, enrolments }) =>
      enrolments.map((each) => ({ ...each, attempt: id })),
    );
    enrolments.sort((a, b) => a.deadlineMs - b.deadlineMs || a.attempt - b.attempt);
    this.earliestDeadlineMs = enrolments[0]?.deadlineMs ?? Infinity;
    return enrolments
      .filter(({ deadlineMs }) => deadlineMs <= nowMs)
      .map(({ attempt, study }) => ({ attempt, study }));
  }

  private require(id: number): Attempt {
    const attempt = this.byId.get(id);
    if (!attempt) throw new Error(`attempt ${id} is not open`);
    return attempt;
  }

  private put(attempt: Attempt): void {
    this.byId.set(attempt.id, attempt);
    for (const { deadlineMs } of attempt.enrolments)
      this.earliestDeadlineMs = Math.min(this.earliestDeadlineMs, deadlineMs);
  }
}
