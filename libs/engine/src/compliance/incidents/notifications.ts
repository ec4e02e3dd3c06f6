import type { Incident, Notification, NotificationCorrection, OwedNotification } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import type { Calendar } from '@docket/kernel';
import { nameOf } from '../../core/reading/names';
import { RECIPIENTS } from '../../core/sentences/phrases';
import { minuteOf } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';

/** Each part that can be corrected, in words. */
const PARTS: Record<string, (notification: Notification) => string> = {
  name: ({ name }) => `“${name}”`,
  recipient: ({ recipient }) => RECIPIENTS[recipient],
  date: ({ notifiedAt }) => minuteOf(notifiedAt),
  report: ({ complete }) => (complete ? 'complete' : 'incomplete'),
  reference: ({ reference }) => (reference ? `“${reference}”` : 'none'),
};

/** The notifications among an incident's events, as their corrections leave them. */
export function notificationsIn(events: LedgerEvent[], calendar: Calendar, caller?: Caller): Notification[] {
  const all = new Map<number, Notification>();
  for (const event of events) {
    if (event.type === 'IncidentNotified') all.set(event.position, recorded(event, calendar));
    if (event.type !== 'NotificationCorrected' && event.type !== 'NotificationWithdrawn') continue;
    const before = all.get(event.data.notification);
    if (!before) continue;
    const after =
      event.type === 'NotificationCorrected' ? corrected(before, event) : { ...before, withdrawn: true };
    const correction: NotificationCorrection = {
      position: event.position,
      time: event.time,
      by: event.actor,
      byName: caller && nameOf(caller, event.actor),
      change: changeBetween(before, after),
      reason: event.content.reason,
    };
    all.set(before.position, { ...after, corrections: [...before.corrections, correction] });
  }
  return [...all.values()];
}

/** It reads only what leaves hold, so no erasure changes the answer. */
export function owedNotifications(serious: Pick<Incident, 'role' | 'notifications'>): OwedNotification[] {
  const owed: OwedNotification[] = [];
  if (sentTo('AUTHORITY', serious.notifications).at(-1)?.complete === false) owed.push('COMPLETE_REPORT');
  if (serious.role !== 'PROVIDER' && sentTo('PROVIDER', serious.notifications).length === 0)
    owed.push('PROVIDER');
  return owed;
}

/** Those that count, in the order in which they were sent. Of two at the same time, the complete one is the later. */
export function sentTo(recipient: Notification['recipient'], all: Notification[]): Notification[] {
  return all
    .filter((each) => each.recipient === recipient && !each.withdrawn)
    .sort((a, b) => a.notifiedAt.localeCompare(b.notifiedAt) || Number(a.complete) - Number(b.complete));
}

function recorded(
  { position, time, actor, data, content }: LedgerEvent<'IncidentNotified'>,
  calendar: Calendar,
): Notification {
  return {
    position,
    name: content.name,
    recipient: data.recipient,
    notifiedAt: data.notifiedAt ?? calendar.dateOf(time),
    complete: data.complete,
    reference: content.reference,
    recordedBy: actor,
    recordedAt: time,
    corrections: [],
    withdrawn: false,
  };
}

function corrected(
  before: Notification,
  { data, content }: LedgerEvent<'NotificationCorrected'>,
): Notification {
  return {
    ...before,
    name: content.name ?? before.name,
    recipient: data.recipient ?? before.recipient,
    notifiedAt: data.notifiedAt ?? before.notifiedAt,
    complete: data.complete ?? before.complete,
    reference: (content.reference ?? before.reference) || undefined,
  };
}

function changeBetween(before: Notification, after: Notification): string {
  if (after.withdrawn) return 'Withdrawn';
  const changes = Object.entries(PARTS).flatMap(([part, inWords]) =>
    inWords(before) === inWords(after) ? [] : `the ${part} from ${inWords(before)} to ${inWords(after)}`,
  );
  return changes.length > 0 ? `Corrected ${changes.join(', and ')}` : 'Corrected';
}
