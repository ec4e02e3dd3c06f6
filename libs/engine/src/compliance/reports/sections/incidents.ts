import type { Incident, NotificationStatus, ReportSection, TreeValue } from '@docket/contract';
import type { Json } from '@docket/json';
import { secretName, type Redactor } from '@docket/kernel';
import { incidentFacts, IncidentRecord, type IncidentFacts } from '../../incidents/incident-view';
import { inWords, minuteOf, readable, secondOf } from '../../../core/sentences/words';
import type { Timeline } from '../../incidents/timeline';
import { leftOut, table, type Composer } from '../composer';

const DEADLINES: Record<NotificationStatus, [cell: string, label: string]> = {
  NOT_ASSESSED: ['Not assessed', 'Incidents not assessed'],
  NOT_REQUIRED: ['Not serious', 'Incidents assessed as not serious'],
  DUE: ['Due', 'Notifications still due'],
  OVERDUE: ['Overdue', 'Notifications overdue'],
  IN_TIME: ['In time', 'Authorities told in time'],
  LATE: ['Late', 'Authorities told late'],
};

/** Those that a report lists, as they stand at its checkpoint. */
export async function listedIncidents({ caller, report }: Composer): Promise<IncidentFacts[]> {
  const { incident, figures, size, asOf } = report.data;
  const listed = [];
  for (const id of incident === undefined ? (figures['incidents/all']?.first ?? []) : [incident])
    listed.push(incidentFacts(await IncidentRecord.load(caller.workspace, id, size), asOf, caller));
  return listed;
}

export function incidents(the: Composer, listed: IncidentFacts[]): ReportSection {
  const all = the.figure('incidents/all', 'Incidents');
  const figures = [
    all,
    ...the.figures({
      'incidents/open': 'Incidents still open',
      'incidents/closed': 'Incidents closed',
      'incidents/held': 'Under a legal hold',
    }),
  ];
  for (const [status, [, label]] of Object.entries(DEADLINES))
    the.figure(`incidents/notification/${status}`, label);
  const rows = listed.map((facts) => [
    facts.id,
    secondOf(facts.openedAt),
    facts.title,
    statusOf(facts),
    deadlineOf(facts),
  ]);
  return {
    key: 'incidents',
    title: 'Incidents',
    text:
      all.value === 0
        ? 'No incident was open in the period.'
        : 'Those that were open at some time in the period, as they stand at the checkpoint.',
    figures: all.value === 0 ? [] : figures,
    charts: [],
    tables: table(
      'Each incident',
      ['Id', 'Opened (UTC)', 'Title', 'Status', 'Notification'],
      rows,
      leftOut(all),
    ),
  };
}

/** Takes the place of the list, in a report on one incident. */
export function oneIncident(
  facts: IncidentFacts,
  { nodes, totalCount }: Timeline,
  redactor: Redactor,
): ReportSection {
  const { seriousness, awareAt, deadlineDays, dueAt, closedAt } = facts;
  const rows: [string, string | null | undefined][] = [
    ['Status', statusOf(facts)],
    [
      'Opened',
      `${minuteOf(facts.openedAt)}, ${typeof facts.transitionPosition === 'number' ? 'automatically' : `by ${facts.openedByName ?? facts.openedBy}`}`,
    ],
    ['Scope', scopeOf(facts)],
    ['Assessed as', seriousness && inWords(seriousness).replace(/^./, (first) => first.toUpperCase())],
    ['Aware since', awareAt && minuteOf(awareAt)],
    ['Deadline', dueAt && `${minuteOf(dueAt)}, ${deadlineDays} days after awareness`],
    ['Notification', deadlineOf(facts)],
    ['Closed', closedAt && `${minuteOf(closedAt)}: ${facts.resolution}`],
  ];
  const steps = nodes
    .filter(({ event }) => event.type !== 'IncidentNoted')
    .map(({ position, time, summary, inScope, redecision, tree }) => [
      String(position),
      secondOf(time),
      [
        inScope ? summary : `In the same session: ${summary}`,
        ...(tree?.changes ?? [])
          .slice(0, 5)
          .map(
            ({ path, before, after }) =>
              `${tree?.name}${redactor.text(path)} went from ${show(before, path, redactor)} to ${show(after, path, redactor)}.`,
          ),
      ].join('\n'),
      inWords(redecision),
    ]);
  const more =
    totalCount > nodes.length
      ? ` These are the first ${nodes.length} of ${totalCount} steps; "docket incident timeline ${facts.id}" gives all.`
      : '';
  return {
    key: 'incident',
    title: 'The incident',
    text: facts.summary ?? 'As it stands at the checkpoint.',
    figures: [],
    charts: [],
    tables: [
      ...table(
        'In brief',
        ['Part', 'Value'],
        rows.flatMap(([name, value]) => (value ? [[name, value]] : [])),
      ),
      ...table(
        'Timeline',
        ['Event', 'Time (UTC)', 'What happened', 'Replay'],
        steps,
        `Replay says whether deciding the step again gives the same result.${more}`,
      ),
      ...table(
        'Notes',
        ['Event', 'Time (UTC)', 'By', 'Note'],
        facts.notes.map(({ position, time, author, authorName, text }) => [
          String(position),
          secondOf(time),
          authorName ?? author,
          text,
        ]),
      ),
    ],
  };
}

/** A tree keeps its secrets, but a report is made to be handed on. */
function show({ exists, tooLarge, value }: TreeValue, path: string, redactor: Redactor): string {
  if (tooLarge) return 'a large value';
  return exists ? readable(redactor.value(value as Json, secretName(path))) : 'nothing';
}

function statusOf({ status, legalHold }: IncidentFacts): string {
  return `${status === 'OPEN' ? 'Open' : 'Closed'}${legalHold ? ', under a legal hold' : ''}`;
}

export function deadlineOf({ notificationStatus, dueAt, notifiedAt, notifications }: IncidentFacts): string {
  const isCorrected = notifications.some(({ corrections }) => corrections.length > 0);
  const words = `${DEADLINES[notificationStatus][0]}${isCorrected ? ', after a correction' : ''}`;
  if (notifiedAt) return `${words}: an authority was told on ${minuteOf(notifiedAt)}`;
  return dueAt ? `${words}: by ${minuteOf(dueAt)}` : words;
}

function scopeOf({ scope: { since, until, sessions, ...lists } }: Pick<Incident, 'scope'>): string {
  const named = Object.entries({ ...lists, 'sessions that begin at': sessions }).map(
    ([noun, names]) => names.length > 0 && `${noun}: ${names.join(', ')}`,
  );
  return [...named, since && `since ${minuteOf(since)}`, until && `until ${minuteOf(until)}`]
    .filter(Boolean)
    .join('; ');
}
