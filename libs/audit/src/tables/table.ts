import type { LedgerEvent } from '@docket/events';
import type { Cell } from '@docket/formats';

/** All that the tables follow from, besides the ledger's leaves. */
export interface Scope {
  /** In the ledger's own time. The period holds `start`, and not `end`. */
  start: string;
  end: string;
  seed: string;
  sampleSize: number;
}

/** `event` is the position of the event that the row is about. */
export type Row = { event: number } & Record<string, Cell>;

/** Is given, in order, each leaf that its table reads. Each call gives the rows that are now complete. */
export interface Tabulator {
  add(event: LedgerEvent): Row[];
  finish(): Row[];
}

export interface Table {
  file: string;
  /** What a row is, for an auditor. */
  about: string;
  /** The columns that follow from leaves alone, so that a verifier can work them out again. */
  facts: readonly string[];
  /** The columns after those, in which the server puts names and sentences. */
  words: readonly string[];
  reads(event: LedgerEvent): boolean;
  begin(scope: Scope): Tabulator;
}

export function isInside({ start, end }: Scope, time: string): boolean {
  return time >= start && time < end;
}

/** Whether something that lasted from one time to another, or lasts still, did so for any part of the period. */
export function overlaps({ start, end }: Scope, from: string, to: string | undefined): boolean {
  return from < end && (to === undefined || to >= start);
}

export function headingsOf({ facts, words }: Table): string[] {
  return [...facts, ...words];
}

export function factsOf({ facts }: Table, row: Row): Cell[] {
  return facts.map((column) => row[column]);
}

/** No id holds a space. */
export function spaced(items: Iterable<string | number> | undefined): string {
  return [...(items ?? [])].join(' ');
}

export function byEvent(left: Row, right: Row): number {
  return left.event - right.event;
}
