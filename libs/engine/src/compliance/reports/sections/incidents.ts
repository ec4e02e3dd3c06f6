import type { NotificationStatus, ReportSection, TreeValue } from '@docket/contract';
import type { IncidentScope } from '@docket/events';
import type { Json } from '@docket/json';
import { secretName, type Redactor } from '@docket/kernel';
import { incidentFacts, IncidentRecord, type IncidentFacts } from '../../incidents/incident-view';
import { scopeInWords } from '../../../core/sentences/phrases';
import { minuteOf, readable, secondOf, whoIs } from '../../../core/sentences/words';
import type { Timeline } from '../../incidents/timeline';
import { leftOut, table, type Composer } from '../composer';
import { isConversation } from './conversation';

const DEADLINES: Record<NotificationStatus, [cell: string, label: string]> = {
  NOT_ASSESSED: ['Not assessed', 'Incidents not assessed'],
  NOT_REQUIRED: ['Not serious', 'Incidents assessed as not serious'],
  DUE: ['Due', 'Notifications still due'],
  OVERDUE: ['Overdue', 'Notifications overdue'],
  IN_TIME: ['In time', 'Authorities told in time'],
  LATE: ['Late', 'Authorities told late'],
};

const OWED = { COMPLETE_REPORT: 'A complete report is owed', PROVIDER: 'The provider was not told' };

/** The first page has this much of an incident's summary and resolution. */
export const SUMMARY_LENGTH = 480;

/** By the first page, or in a table of their own. */
const TOLD_ELSEWHERE = [
  'IncidentOpened',
  'IncidentNoted',
  'NotificationDeadlineSet',
  'WhatIfKept',
  'BadProposalFound',
  'ReportIssued',
];
const REDECISIONS = {
  DIVERGED: 'DECIDED AGAIN, IT COMES OUT OTHERWISE.',
  ERASED: 'It cannot be decided again, since content was erased.',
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
  the.figures({
    'incidents/owed/COMPLETE_REPORT': 'Incomplete reports that no complete one has followed',
    'incidents/owed/PROVIDER': 'Serious incidents of which the provider was not told',
  });
  const rows = listed.map((facts) => [
    facts.id,
    secondOf(facts.openedAt),
    facts.title,
    statusOf(facts),
    [deadlineOf(facts), ...facts.owedNotifications.map((owed) => OWED[owed])].join('\n'),
  ]);
  return {
    key: 'incidents',
    title: 'Incidents',
    text: 'Those that were open at some time in the period, as they stand at the checkpoint.',
    figures,
    charts: [],
    tables: table(
      'Each incident',
      ['Id', 'Opened (UTC)', 'Title', 'Status', 'Notification'],
      rows,
      leftOut(all),
    ),
  };
}

/** Takes the place of the list, in a report on one incident. The first page says how it stands. */
export function oneIncident(
  { caller }: Composer,
  facts: IncidentFacts,
  scope: IncidentScope,
  { nodes, totalCount }: Timeline,
): ReportSection {
  const redactor = caller.workspace.ledger.redactor();
  const steps = nodes
    .filter(
      (step) =>
        step.redecision === 'DIVERGED' || !(isConversation(step) || TOLD_ELSEWHERE.includes(step.event.type)),
    )
    .map(({ position, time, summary, redecision, tree }) => [
      String(position),
      secondOf(time),
      [
        summary,
        ...(tree?.changes ?? [])
          .slice(0, 5)
          .map(
            ({ path, before, after }) =>
              `${tree?.name}${redactor.text(path)} went from ${show(before, path, redactor)} to ${show(after, path, redactor)}.`,
          ),
        ...(redecision === 'MATCHED' ? [] : [REDECISIONS[redecision]]),
      ].join('\n'),
    ]);
  const isMatched = nodes.every(({ redecision }) => redecision === 'MATCHED');
  return {
    key: 'incident',
    title: 'The incident, step by step',
    text: [
      facts.summary && facts.summary.length > SUMMARY_LENGTH && `${facts.summary}\n\n`,
      `Its scope is ${scopeInWords(scope, (id) => whoIs(caller, id))}. `,
      `Deciding each of these steps again gives the same result${isMatched ? '' : ', unless it is marked'}.`,
      totalCount > nodes.length &&
        ` This report reads the first ${nodes.length} of ${totalCount} steps; "docket incident timeline ${facts.id}" gives all.`,
    ]
      .filter(Boolean)
      .join(''),
    figures: [],
    charts: [],
    tables: [
      ...table('Timeline', ['Event', 'Time (UTC)', 'What happened'], steps),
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
      ...table(
        'Resolution',
        ['In full'],
        facts.resolution && facts.resolution.length > SUMMARY_LENGTH ? [[facts.resolution]] : [],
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
