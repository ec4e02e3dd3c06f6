import type { Incident, IncidentScope, Notification } from '@docket/client';
import { showTime } from '../times';

export type ShownIncident = Omit<Incident, 'events' | 'positions' | 'timeline'>;

export const INCIDENT_FIELDS = `id title summary status openedAt openedBy openedByName transitionPosition legalHold holdsWorkspace closedAt resolution
  scope { proposals sessions agents trees tools since until }
  seriousness awareAt deadlineDays dueAt notifiedAt notificationStatus role owedNotifications
  notifications { position name recipient notifiedAt complete reference recordedBy withdrawn
    corrections { position time by byName change reason } }
  whatIfs { position time keptBy keptByName reason question summary notes }
  notes { position time author authorName text }`;

const OWED = {
  COMPLETE_REPORT: 'A complete report to the authority, since the last was incomplete',
  PROVIDER:
    "A notification to the system's provider. If you are the provider, assess it with --role provider",
};

export function headline({ id, title, status, legalHold, holdsWorkspace }: ShownIncident): string {
  const hold = `, under a legal hold${holdsWorkspace ? ' on the whole workspace' : ''}`;
  return `Incident ${id} (${status.toLowerCase()}${legalHold ? hold : ''}): ${title.replaceAll('\n', ' ')}`;
}

export function describeDeadline({
  notificationStatus,
  deadlineDays,
  dueAt,
  notifiedAt,
}: ShownIncident): string {
  const deadline = `${showTime(dueAt ?? '')}, ${deadlineDays} days after awareness`;
  const told = `an authority was told on ${showTime(notifiedAt ?? '')}; the deadline was ${deadline}`;
  return {
    NOT_ASSESSED: 'Not assessed yet, so no deadline is set',
    NOT_REQUIRED: 'Assessed as not serious, so no deadline applies',
    DUE: `DUE: tell an authority by ${deadline}`,
    OVERDUE: `OVERDUE: no authority was told by ${deadline}`,
    IN_TIME: `In time: ${told}`,
    LATE: `LATE: ${told}`,
  }[notificationStatus];
}

export function describeIncident(incident: ShownIncident): string[] {
  const {
    openedAt,
    openedBy,
    openedByName,
    transitionPosition: transition,
    summary,
    seriousness,
    awareAt,
    closedAt,
  } = incident;
  const opener =
    typeof transition === 'number' ? `the transition at position ${transition}` : (openedByName ?? openedBy);
  const rows: [string, string | null | undefined][] = [
    ['Opened', `${showTime(openedAt)} by ${opener}`],
    ['Summary', summary],
    ['Scope', describeScope(incident.scope)],
    ['Assessed', seriousness && `${seriousness}; aware since ${showTime(awareAt ?? '')}`],
    ['Deadline', describeDeadline(incident)],
    ['Role', incident.role?.toLowerCase()],
    ...incident.owedNotifications.map((owed): [string, string] => ['OWED', OWED[owed]]),
    ...incident.notifications.map((each): [string, string] => [
      each.withdrawn ? 'Withdrawn' : 'Notified',
      describeNotification(each),
    ]),
    ...incident.whatIfs.map(
      ({ question, summary: answer, notes, time, keptBy, keptByName, reason }): [string, string] => [
        'What-if',
        [
          ...question,
          answer,
          ...notes,
          `Kept by ${keptByName ?? keptBy} on ${showTime(time)}: ${reason}`,
        ].join('\n'),
      ],
    ),
    ...incident.notes.map(({ time, author, authorName, text }): [string, string] => [
      'Note',
      `${showTime(time)}, ${authorName ?? author}: ${text}`,
    ]),
    ['Closed', closedAt && `${showTime(closedAt)}: ${incident.resolution}`],
  ];
  // Indented, so that a line break in a note cannot pass for another row.
  const lines = rows.flatMap(([name, text]) =>
    text ? `  ${name.padEnd(10)}${text.replaceAll('\n', `\n${' '.repeat(12)}`)}` : [],
  );
  return [headline(incident), ...lines];
}

function describeNotification(notification: Notification): string {
  const { position, name, recipient, notifiedAt, complete, reference, corrections } = notification;
  const facts = [
    `${showTime(notifiedAt)}: ${name} (${recipient.toLowerCase()})`,
    !complete && 'incomplete',
    reference,
    `notification ${position}`,
  ];
  return [
    facts.filter(Boolean).join(', '),
    ...corrections.map(
      ({ time, by, byName, change, reason }) =>
        `${change}, by ${byName ?? by} on ${showTime(time)}: ${reason}`,
    ),
  ].join('\n');
}

function describeScope({ since, until, proposals, sessions, agents, trees, tools }: IncidentScope): string {
  const lists = Object.entries({ proposal: proposals, agent: agents, tree: trees, tool: tools }).map(
    ([noun, names]) => names.length > 0 && `${noun}${names.length > 1 ? 's' : ''} ${names.join(', ')}`,
  );
  const named = sessions.map((position) => `the session that begins at position ${position}`);
  return [...lists, ...named, since && `since ${showTime(since)}`, until && `until ${showTime(until)}`]
    .filter(Boolean)
    .join('; ');
}
