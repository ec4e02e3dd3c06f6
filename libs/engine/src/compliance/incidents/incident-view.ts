import type {
  ActRole,
  Incident,
  KeptWhatIf,
  NotificationStatus,
  OwedNotification,
  PatchGroup,
} from '@docket/contract';
import { findEvent, Refusal, type EventType, type IncidentScope, type LedgerEvent } from '@docket/events';
import { Calendar, incidentVersion, statusAfter, type IncidentStatus } from '@docket/kernel';
import type { EventView } from '../../core/reading/event-view';
import { nameOf } from '../../core/reading/names';
import { answerInWords } from '../../core/sentences/phrases';
import { wordsOf } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import type { Workspace } from '../../core/workspaces/workspaces';
import { describeTransition } from './describe-event';
import { notificationsIn, owedNotifications } from './notifications';

type Opening = LedgerEvent<'IncidentOpened' | 'IncidentRaised'>;

/** An incident's events, up to some size of the ledger. */
export class IncidentRecord {
  private constructor(
    readonly opening: Opening,
    readonly events: LedgerEvent[],
    /** Deadlines in law run by the calendar. */
    readonly calendar: Calendar,
  ) {}

  static async loadAll({ ledger }: Workspace, ids: number[], size: number): Promise<IncidentRecord[]> {
    const calendar = Calendar.of(ledger.unsettledState, size);
    return [...(await ledger.history.eventsOf(ids, size)).values()].flatMap((events) => {
      const [first] = events;
      const isIncident = first?.type === 'IncidentOpened' || first?.type === 'IncidentRaised';
      return isIncident ? [new IncidentRecord(first, events, calendar)] : [];
    });
  }

  static async load(workspace: Workspace, id: number, size: number): Promise<IncidentRecord> {
    const [incidentRecord] = await IncidentRecord.loadAll(workspace, [id], size);
    if (!incidentRecord) throw noSuchIncident(id);
    return incidentRecord;
  }

  get id(): number {
    return this.opening.position;
  }

  get status(): IncidentStatus {
    return statusAfter(this.id, this.events, this.calendar);
  }

  get title(): string {
    const { opening } = this;
    if (opening.type === 'IncidentOpened')
      return opening.erased === 'dropped' ? 'Title dropped by retention' : opening.content.title;
    return describeTransition(opening.data.subject, 'stopped', opening.data.trigger);
  }

  get scope(): IncidentScope {
    return (this.latest('IncidentScoped') ?? this.opening).data.scope;
  }

  get closing(): LedgerEvent<'IncidentClosed'> | undefined {
    const closing = this.latest('IncidentClosed');
    return closing && closing.position > (this.latest('IncidentReopened')?.position ?? 0)
      ? closing
      : undefined;
  }

  get role(): ActRole | undefined {
    return this.all('IncidentAssessed').findLast(({ data }) => data.role)?.data.role;
  }

  get owedNotifications(): OwedNotification[] {
    if (this.status.dueAt === undefined) return [];
    return owedNotifications({ role: this.role, notifications: notificationsIn(this.events, this.calendar) });
  }

  latest<T extends EventType>(type: T): LedgerEvent<T> | undefined {
    return findEvent(this.events.toReversed(), type);
  }

  all<T extends EventType>(type: T): LedgerEvent<T>[] {
    return this.events.filter((event) => event.type === type) as LedgerEvent<T>[];
  }
}

export function noSuchIncident(id: string | number): Refusal {
  return new Refusal('NOT_FOUND', `There is no incident ${id}.`);
}

export function notificationStatus(
  { awareAt, dueAt, notifiedAt }: IncidentStatus,
  today: string,
): NotificationStatus {
  if (awareAt === undefined) return 'NOT_ASSESSED';
  if (dueAt === undefined) return 'NOT_REQUIRED';
  if (notifiedAt === undefined) return today > dueAt ? 'OVERDUE' : 'DUE';
  return notifiedAt > dueAt ? 'LATE' : 'IN_TIME';
}

export type IncidentFacts = Omit<Incident, 'events' | 'positions' | 'patches' | 'timeline'>;

/** GraphQL calls a function only if its field is asked for. */
export interface IncidentView extends IncidentFacts {
  events: () => EventView[];
  positions: () => Promise<number[]>;
  patches: () => Promise<PatchGroup[]>;
  timeline: (args: never) => Promise<unknown>;
}

export function incidentFacts(incidentRecord: IncidentRecord, now: string, caller: Caller): IncidentFacts {
  const { opening, scope, closing, status, calendar } = incidentRecord;
  return {
    id: String(incidentRecord.id),
    version: incidentVersion(incidentRecord.events),
    title: incidentRecord.title,
    summary: wordsOf(opening, 'summary'),
    status: status.isOpen ? 'OPEN' : 'CLOSED',
    openedAt: status.openedAt,
    openedBy: opening.actor,
    openedByName: nameOf(caller, opening.actor),
    transitionPosition: opening.type === 'IncidentRaised' ? opening.data.transition : undefined,
    scope: { ...scope, proposals: scope.proposals.map(String), sessions: scope.sessions ?? [] },
    legalHold: status.isHeld,
    holdsWorkspace: status.isHeld && !status.heldScopes,
    seriousness: incidentRecord.latest('IncidentAssessed')?.data.seriousness,
    awareAt: status.awareAt,
    deadlineDays: incidentRecord.latest('NotificationDeadlineSet')?.data.days,
    dueAt: status.dueAt,
    notifiedAt: status.notifiedAt,
    notificationStatus: notificationStatus(status, calendar.dateOf(now)),
    role: incidentRecord.role,
    owedNotifications: incidentRecord.owedNotifications,
    notifications: notificationsIn(incidentRecord.events, calendar, caller),
    notes: incidentRecord.all('IncidentNoted').map((event) => ({
      position: event.position,
      time: event.time,
      author: event.actor,
      authorName: nameOf(caller, event.actor),
      text: event.content.text,
    })),
    whatIfs: incidentRecord.all('WhatIfKept').map((event) => keptWhatIf(event, caller)),
    closedAt: closing && calendar.dateOf(closing.time),
    resolution: closing?.content.resolution,
  };
}

function keptWhatIf(event: LedgerEvent<'WhatIfKept'>, caller: Caller): KeptWhatIf {
  const { position, time, actor, data, content, erased } = event;
  const { decisions, changed, failed, differences } = data.answer;
  const fromLeaf = {
    question: ['Retention has dropped the question.'],
    summary: `${answerInWords(data.answer)}.`,
  };
  return {
    ...{ position, time, keptBy: actor, keptByName: nameOf(caller, actor), decisions, changed, failed },
    ...content,
    ...(erased === 'dropped' && fromLeaf),
    differences: differences.map((each) => ({ ...each, proposal: String(each.proposal) })),
  };
}
