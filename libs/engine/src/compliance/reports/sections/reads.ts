import type { Figure, ReportSection } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import { exportInWords } from '../../../core/sentences/reads';
import { secondOf, whoIs } from '../../../core/sentences/words';
import { leftOut, table, type Composer } from '../composer';

/** Left out if nobody read anything. It quotes no filter, since a report goes to people who may not see content. */
export async function reads(the: Composer): Promise<ReportSection[]> {
  if (!the.has('reads/people')) return [];
  const people = the.figure('reads/people', 'People who read or exported');
  const exports = the.figure('reads/exports', 'Exports and downloads');
  const byPerson = the
    .namesUnder('reads/by')
    .map((id): [string, Figure, Figure] => {
      const name = whoIs(the.caller, id);
      return [
        name,
        the.figure(`reads/by/${id}/exports`, `Exports by ${name}`),
        the.figure(`reads/by/${id}/queries`, `Other reads by ${name}`),
      ];
    })
    .sort((a, b) => b[1].value - a[1].value || b[2].value - a[2].value);
  return [
    {
      key: 'reads',
      title: 'Who read the data',
      text: 'Each export is recorded before it is sent. Other reads by people are summed up by the minute, and a console that is left open reads again whenever the ledger changes. Reads by agents, monitors and the observer are not recorded.',
      figures: [people, exports, the.figure('reads/queries', 'Other reads of content')],
      charts: [],
      tables: [
        ...table(
          'Who exported what',
          ['Event', 'Time (UTC)', 'Who', 'What'],
          await the.rowsOf(exports, 4, (event) => rowOf(the, event as LedgerEvent<'DataRead'>)),
          leftOut(exports),
        ),
        ...table(
          'Reads by person',
          ['Person', 'Exports', 'Other reads'],
          byPerson,
          people.value > byPerson.length ? `The ${byPerson.length} who exported or read most.` : undefined,
        ),
      ],
    },
  ];
}

function rowOf({ caller }: Composer, { position, time, actor, data }: LedgerEvent<'DataRead'>): string[] {
  const what = data.export ? exportInWords(data.export) : '';
  return [String(position), secondOf(time), whoIs(caller, actor), what.replace(/^./, (a) => a.toUpperCase())];
}
