// The time that a ledger and a report really cover, which may be far less than was asked for.
import { Calendar } from '@docket/kernel';
import { minuteOf } from '../../core/sentences/words';
import { DAY_MS } from '../erasure/retention';
import type { Composer } from './composer';
import { SIX_MONTHS_DAYS } from './counting/integrity';

export function coversSixMonths(ageMs: number): boolean {
  return ageMs >= SIX_MONTHS_DAYS * DAY_MS;
}

/** For the clauses that ask for six months of logs. */
export function ledgerCoverage(the: Composer): string {
  const { value, text } = the.figure('ledger/ageMs', 'Age of the ledger');
  const [start, end] = ledgerSpan(the);
  const covers = `The ledger covers ${text}, from ${minuteOf(start)} to ${minuteOf(end)}.`;
  return coversSixMonths(value)
    ? covers
    : `${covers} That is too short to show that logs are kept for six months.`;
}

export function periodCovered(the: Composer): string {
  const { since, span } = the.report.data;
  const [start, end] = span.map((time) => calendarOf(the).dateOf(time)) as [string, string];
  const [began] = ledgerSpan(the);
  if (end < began) return `The ledger began only on ${minuteOf(began)}, so it says nothing of this period.`;
  const covers = `This report covers ${minuteOf(start)} to ${minuteOf(end)}.`;
  return since === undefined || since < began ? `${covers} The ledger has nothing from before then.` : covers;
}

function ledgerSpan(the: Composer): [string, string] {
  const end = calendarOf(the).dateOf(the.report.data.asOf);
  return [new Date(Date.parse(end) - the.valueOf('ledger/ageMs')).toISOString(), end];
}

function calendarOf({ caller, report }: Composer): Calendar {
  return Calendar.of(caller.workspace.ledger.unsettledState, report.data.size);
}
