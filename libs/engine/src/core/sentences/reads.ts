import type { DataExport, DataOf, ReadFilter } from '@docket/events';
import { getOwn } from '@docket/json';
import { counted, inWords, listed, times } from './words';

const QUERIES_TOLD = 5;

const EXPORTS: Record<string, string> = {
  EVIDENCE: 'the whole ledger, as evidence',
  EXCERPT: 'an excerpt of the evidence',
  PROPOSALS: 'a table of decisions',
  EVENTS: 'a table of events',
  ACTIVITY: 'a table of activity',
  REPORT: 'a report',
  ACCESS_REVIEW: 'the rows of an access review',
  REPLAY: 'the differences of a replay',
  SUBJECT: "one person's data",
  AUDIT_PACKAGE: 'an audit package',
};

/** Such as "report 412 (PDF)". */
export function exportInWords({ what, id, format }: DataExport): string {
  const thing = id === undefined ? (getOwn(EXPORTS, what) ?? inWords(what)) : `${inWords(what)} ${id}`;
  return format === undefined ? thing : `${thing} (${format.toUpperCase()})`;
}

export function readInWords({ export: file, summary }: DataOf<'DataRead'>): string {
  if (file) return `exported ${exportInWords(file)}`;
  const queries = (summary?.queries ?? []).toSorted((a, b) => b.count - a.count);
  const told = queries.slice(0, QUERIES_TOLD).map(({ name, count }) => `${inWords(name)} ${times(count)}`);
  const others = queries.length - told.length;
  return `looked at ${listed(others > 0 ? [...told, counted(others, 'other kind')] : told)}`;
}

/** Such as `proposals: agent "clerk", status "DENIED"`. Nothing is cut short, so that an erasure's token stays whole. */
export function filterInWords({ query, where }: ReadFilter): string {
  const terms = Object.entries(where).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return `${query === undefined ? '' : `${inWords(query)}: `}${terms.join(', ')}`;
}
