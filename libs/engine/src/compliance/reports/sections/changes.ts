import type { Figure, ReportSection, ReportTable } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import { summaryOfRequest } from '../../../core/sentences/requests';
import { listed, secondOf, shorten, whoIs } from '../../../core/sentences/words';
import { leftOut, table, type Composer } from '../composer';

const QUOTED_LENGTH = 300;

/** None in a report that an earlier release issued, which did not count these. */
export async function changeControl(the: Composer): Promise<ReportSection[]> {
  if (!the.has('changes/people')) return [];
  const people = the.figure('changes/people', 'People that a change needs');
  const applied = the.figure('changes/applied', 'Changes approved by others');
  const declined = the.figure('changes/declined', 'Requests rejected or expired');
  const alone = the.figure('changes/alone', 'Changes made by one person');
  const uncontrolled = the.figure('changes/uncontrolled', 'Of those, made with no change control');
  const weakened = the.figure('changes/weakened', 'Times that change control was weakened');
  const recoveries = the.figure('changes/recoveries', 'Recoveries by whoever runs the server');
  const restsOnKeys =
    the.figure('changes/byKeys', 'Changes for which a key could approve').value > 0 ||
    (people.value > 1 && !the.has('changes/signedIn'));
  const text = [
    recoveries.value > 0 &&
      'WHOEVER RUNS THE SERVER WENT PAST ITS CONTROLS, as the table of recoveries shows. That takes no approval.',
    people.value > 1
      ? `At the end, a change needed ${people.value} different people, its author included. One person alone could only stop or narrow something, and lift a stop of their own.`
      : 'At the end, change control was off: one operator or admin could make any change alone.',
    restsOnKeys
      ? 'A key counted as a person, so the independence of approvers rests on who holds the keys. Docket cannot see that.'
      : people.value > 1 && 'Only people who came through the identity provider counted.',
  ];
  const columns = ['Change', 'Applied (UTC)', 'What', 'Asked for by', 'Approved by'];
  return [
    {
      key: 'changeControl',
      title: 'Who approved each change',
      text: text.filter(Boolean).join(' '),
      figures: [
        ...[people].filter(isAny),
        applied,
        declined,
        alone,
        uncontrolled,
        ...[weakened, recoveries].filter(isAny),
      ],
      charts: [],
      tables: [
        ...(await the.eventTable(recoveries, 'Each recovery')),
        ...(await the.eventTable(weakened, 'Each time that it was weakened or switched off')),
        ...table(
          'Each approved change',
          columns,
          await the.rowsOf(applied, columns.length, (event) =>
            approvedRow(the, event as LedgerEvent<'ChangeAccepted'>),
          ),
          leftOut(applied),
        ),
        ...(await the.eventTable(declined, 'Each request that was not applied')),
        ...(await aloneTable(the, alone, uncontrolled)),
      ],
    },
  ];
}

/** With no change control every change is made alone, and those of permission have just been listed. */
async function aloneTable(the: Composer, alone: Figure, uncontrolled: Figure): Promise<ReportTable[]> {
  const told = new Set(the.shown.get('permissions/all')?.firstEvents);
  const others = alone.firstEvents.filter((position) => !told.has(position));
  const repeated = alone.firstEvents.length - others.length;
  if (repeated === 0 || uncontrolled.value < alone.value || the.report.data.incident !== undefined)
    return the.eventTable(alone, 'Each change that one person made alone');
  return the.eventTable(
    { ...alone, firstEvents: others, eventCount: alone.eventCount - repeated },
    `Each change that one person made alone, besides ${repeated} listed under Permission changes`,
  );
}

function isAny({ value }: Figure): boolean {
  return value > 0;
}

async function approvedRow(
  { caller }: Composer,
  { position, time, data: { request, people } }: LedgerEvent<'ChangeAccepted'>,
): Promise<string[]> {
  const events = (await caller.workspace.ledger.history.eventsOf([request], position)).get(request) ?? [];
  const voice = (event: LedgerEvent<'ChangeRequested' | 'ChangeApproved'>): string => {
    const who = `${whoIs(caller, event.actor)}${people.includes(event.actor) ? '' : ' (not counted)'}`;
    return event.erased === 'dropped' ? who : `${who}: “${shorten(event.content.reason, QUOTED_LENGTH)}”`;
  };
  const asked = events[0] as LedgerEvent<'ChangeRequested'>;
  const approvals = events.flatMap((event) => (event.type === 'ChangeApproved' ? voice(event) : []));
  return [String(request), secondOf(time), summaryOfRequest(asked), voice(asked), listed(approvals)];
}
