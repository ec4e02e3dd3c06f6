import type { Notification, ReportSection } from '@docket/contract';
import { incidentFacts, IncidentRecord, type IncidentFacts } from '../../incidents/incident-view';
import { RECIPIENTS } from '../../../core/sentences/phrases';
import { secondOf } from '../../../core/sentences/words';
import { table, type Composer } from '../composer';
import { deadlineOf } from './incidents';

/** Who was told of a report's incidents, and what was put right. None if nobody was told. */
export function notifications(incidents: IncidentFacts[]): ReportSection[] {
  const rows = incidents.flatMap(({ id, notifications: all }) =>
    all.map((each) => [
      id,
      String(each.position),
      secondOf(each.notifiedAt),
      whoWasTold(each),
      stateOf(each),
    ]),
  );
  if (rows.length === 0) return [];
  return [
    {
      key: 'notifications',
      title: 'Notifications',
      text: 'Who was told, by the word of whoever recorded it. Each is shown, and counted, as its corrections leave it.',
      figures: [],
      charts: [],
      tables: [
        ...table('Who was told', ['Incident', 'Notification', 'Sent (UTC)', 'To', 'Record'], rows),
        ...table('Corrections', CORRECTION_COLUMNS, correctionsOf(incidents, 0)),
      ],
    },
  ];
}

/** A report's figures never change, so one that counted a wrong notification must say so when it is read again. */
export async function correctedSince(
  { caller, report }: Composer,
  issued: IncidentFacts[],
): Promise<ReportSection[]> {
  const { size, now } = await caller.workspace.ledger.read(({ size }, now) => ({ size, now }));
  const corrected: IncidentFacts[] = [];
  const rows: string[][] = [];
  for (const then of issued.filter((each) => each.notifications.length > 0)) {
    const facts = incidentFacts(
      await IncidentRecord.load(caller.workspace, Number(then.id), size),
      now,
      caller,
    );
    const counted = facts.notifications.filter(({ position }) => position < report.data.size);
    const since = correctionsOf([{ ...facts, notifications: counted }], report.data.size);
    if (since.length > 0) corrected.push(facts);
    rows.push(...since);
  }
  if (rows.length === 0) return [];
  return [
    {
      key: 'correctedSince',
      title: 'Corrected since this report was issued',
      text: 'A notification that this report counts has since been corrected or withdrawn. The rest of the report is as it was issued, so what it says of that deadline may be wrong. Issue a new report.',
      figures: [],
      charts: [],
      tables: [
        ...table(
          'How it stands now',
          ['Incident', 'Notification'],
          corrected.map((each) => [each.id, deadlineOf(each)]),
        ),
        ...table('Later corrections', CORRECTION_COLUMNS, rows),
      ],
    },
  ];
}

const CORRECTION_COLUMNS = ['Notification', 'Made (UTC)', 'By', 'What changed', 'Why'];

function correctionsOf(incidents: IncidentFacts[], from: number): string[][] {
  return incidents
    .flatMap((incident) => incident.notifications)
    .flatMap(({ position: notification, corrections }) =>
      corrections
        .filter(({ position }) => position >= from)
        .map(({ time, by, byName, change, reason }) => [
          String(notification),
          secondOf(time),
          byName ?? by,
          change,
          reason,
        ]),
    );
}

function whoWasTold({ name, recipient, complete, reference }: Notification): string {
  return [
    `${name} (${RECIPIENTS[recipient]})`,
    !complete && 'a first, incomplete report',
    reference && `${recipient === 'AUTHORITY' ? 'case number' : 'reference'} ${reference}`,
  ]
    .filter(Boolean)
    .join(', ');
}

function stateOf({ withdrawn, corrections }: Notification): string {
  if (withdrawn) return 'Withdrawn';
  return corrections.length > 0 ? 'Corrected' : 'As first recorded';
}
