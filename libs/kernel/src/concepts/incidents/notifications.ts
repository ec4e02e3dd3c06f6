// The deadline for telling an authority, and the record of who was told.
import { Refusal, refusalAbout, type Conclusion, type DataOf } from '@docket/events';
import { Calendar, correctionFrom, dateOfCorrection } from '../../model/calendar';
import type { Decider } from '../../model/decider';
import type { IncidentState, IncidentStatus, Notification } from '../../model/incidents';
import { secondsAfter } from '../../model/time';
import { deadlineOf } from './deadline';
import { HANDLERS, refuseIf, requireOpen, statusOf, update } from './status';

/** An incident's events are read whole. */
const MAX_CORRECTIONS = 1000;
const DAY_SECONDS = 86_400;
/** An incident may be older than the ledger, which cannot tell. An awareness that is earlier still is a slip. */
const DAYS_BEYOND_LEDGER = 90;

type History = DataOf<'IncidentNotified'>['history'];

const allow = {
  IncidentAssessed: HANDLERS,
  IncidentNotified: HANDLERS,
  NotificationCorrected: HANDLERS,
  NotificationWithdrawn: HANDLERS,
};

export const notifications: Decider<keyof typeof allow> = {
  allow,
  decide: {
    IncidentAssessed(state, { time, data: { incident, seriousness, awareAt: given, history } }) {
      const status = requireOpen(state, incident);
      // Never the present: assessing again must not put the deadline off.
      const awareAt = given ?? status.awareAt ?? status.openedAt;
      checkAwareness(status, awareAt, Calendar.of(state).dateOf(time), history);
      return [
        { type: 'NotificationDeadlineSet', data: { incident, awareAt, ...deadlineOf(seriousness, awareAt) } },
      ];
    },
    IncidentNotified(state, { time, data }) {
      const today = Calendar.of(state).dateOf(time);
      checkNotifiedAt(statusOf(state, data.incident), data.notifiedAt ?? today, today, data.history);
      return [];
    },
    NotificationCorrected(state, { time, data }) {
      const status = statusOf(state, data.incident);
      const before = requireNotification(status, data);
      if (status.corrections >= MAX_CORRECTIONS) {
        const problem = `Incident ${data.incident} is at the limit of ${MAX_CORRECTIONS} corrections.`;
        throw new Refusal('TOO_LARGE', problem);
      }
      const { recipient = before.recipient, notifiedAt = before.notifiedAt } = data;
      if (notifiedAt !== before.notifiedAt || (recipient === 'AUTHORITY' && before.recipient !== recipient))
        checkNotifiedAt(status, notifiedAt, Calendar.of(state).dateOf(time), data.history);
      return refuseClosedAndUntold(status, data.incident, corrected(status, data));
    },
    NotificationWithdrawn(state, { data }) {
      const status = statusOf(state, data.incident);
      requireNotification(status, data);
      return refuseClosedAndUntold(status, data.incident, without(status, data));
    },
  },
  evolve: {
    NotificationDeadlineSet: (state, { data: { incident, awareAt, dueAt } }) =>
      update(state, incident, { awareAt, dueAt }),
    IncidentNotified(state, { position, time, data }) {
      const { incident, recipient, notifiedAt = Calendar.of(state).dateOf(time) } = data;
      keep(state, incident, [
        ...statusOf(state, incident).notifications,
        { position, recipient, notifiedAt },
      ]);
    },
    NotificationCorrected(state, { data }) {
      const status = statusOf(state, data.incident);
      update(state, data.incident, { corrections: status.corrections + 1 });
      keep(state, data.incident, corrected(status, data));
    },
    NotificationWithdrawn: (state, { data }) =>
      keep(state, data.incident, without(statusOf(state, data.incident), data)),
    // A date that lies ahead becomes the one that flatters least.
    ClockCorrected(state, event) {
      const today = dateOfCorrection(correctionFrom(event));
      for (const [incident, status] of state.incidents) {
        const dated = status.notifications.map((each) =>
          each.notifiedAt > today ? { ...each, notifiedAt: today } : each,
        );
        keep(state, incident, dated);
      }
    },
  },
};

function checkAwareness(status: IncidentStatus, awareAt: string, today: string, history: History): void {
  if (awareAt > today) throw impossible('awareAt', 'The time of awareness lies in the future.');
  if (status.notifiedAt !== undefined && awareAt > status.notifiedAt) {
    throw impossible(
      'awareAt',
      `Awareness cannot follow the notification of ${inWords(status.notifiedAt)}. If that date is wrong, correct it first.`,
    );
  }
  if (!history || awareAt === status.awareAt) return;
  const { beganAt, ledgerBeganAt } = history;
  // A day alone stands for its start, which may lie a day before what happened on it.
  const leadDays = awareAt < ledgerBeganAt ? DAYS_BEYOND_LEDGER : 1;
  if (awareAt < secondsAfter(beganAt, -leadDays * DAY_SECONDS)) {
    throw impossible(
      'awareAt',
      `Awareness cannot come before the incident began, on ${inWords(beganAt)}. If it began earlier, give its scope an earlier start.`,
    );
  }
}

function checkNotifiedAt({ awareAt }: IncidentStatus, at: string, today: string, history: History): void {
  if (at > today) throw impossible('notifiedAt', 'The time of notification lies in the future.');
  if (awareAt !== undefined && at < awareAt)
    throw impossible('notifiedAt', `A notification cannot come before the awareness of ${inWords(awareAt)}.`);
  if (awareAt === undefined && history && at < history.beganAt) {
    throw impossible(
      'notifiedAt',
      `A notification cannot come before the incident began, on ${inWords(history.beganAt)}. If you knew of it earlier, assess it first and say when.`,
    );
  }
}

function impossible(field: string, message: string): Refusal {
  return refusalAbout(field, 'BAD_INPUT', message);
}

function inWords(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
}

function requireNotification(
  status: IncidentStatus,
  { incident, notification }: DataOf<'NotificationWithdrawn'>,
): Notification {
  const found = status.notifications.find(({ position }) => position === notification);
  if (found) return found;
  const problem = `Incident ${incident} has no notification ${notification}, or it has been withdrawn.`;
  throw new Refusal('NOT_FOUND', problem);
}

/** A closed incident drops out of later reports, so it must not owe a notification. */
function refuseClosedAndUntold(status: IncidentStatus, incident: number, left: Notification[]): Conclusion[] {
  const isUntold = status.dueAt !== undefined && firstToAuthority(left) === undefined;
  const problem = 'is serious and closed, and this would leave no authority notified. Reopen it first';
  return refuseIf(isUntold && !status.isOpen, incident, problem);
}

function corrected(status: IncidentStatus, data: DataOf<'NotificationCorrected'>): Notification[] {
  return status.notifications.map((each) => {
    const { recipient = each.recipient, notifiedAt = each.notifiedAt } = data;
    return each.position === data.notification ? { ...each, recipient, notifiedAt } : each;
  });
}

function without(status: IncidentStatus, { notification }: DataOf<'NotificationWithdrawn'>): Notification[] {
  return status.notifications.filter(({ position }) => position !== notification);
}

function keep(state: IncidentState, incident: number, all: Notification[]): void {
  update(state, incident, { notifications: all, notifiedAt: firstToAuthority(all) });
}

function firstToAuthority(all: Notification[]): string | undefined {
  return all
    .flatMap(({ recipient, notifiedAt }) => (recipient === 'AUTHORITY' ? [notifiedAt] : []))
    .sort()[0];
}
