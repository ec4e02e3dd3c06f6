import type { ChartKind, Figure, ReportCell, ReportChart, ReportEvent, ReportTable } from '@docket/contract';
import { decodeEvent, UnreadableEventError, type LedgerEvent } from '@docket/events';
import { getOwn } from '@docket/json';
import type { Caller } from '../../core/workspaces/caller';
import { describeInFull } from '../incidents/describe-event';
import { secondOf, shorten } from '../../core/sentences/words';
import { proposedInBrief } from './action';
import type { MadeReport } from './made-reports';

const DURATIONS: [ms: number, unit: string][] = [
  [86_400_000, 'days'],
  [3_600_000, 'h'],
  [60_000, 'min'],
  [1000, 's'],
];

/** Of the events behind figures: how many of each are told, how many in all, and at what length. */
const TOLD = { each: 3, all: 1000, length: 300 };

type Cell = string | Figure;

/** Turns a report's recorded figures into what people read, and remembers each that it shows. */
export class Composer {
  readonly shown = new Map<string, Figure>();

  constructor(
    readonly caller: Caller,
    readonly report: MadeReport,
  ) {}

  /** What was never counted is zero, unless the report knows it in another way. */
  figure(key: string, label: string, unrecorded = 0): Figure {
    const { value = unrecorded, events = 0, first = [] } = getOwn(this.report.data.figures, key) ?? {};
    const figure = { key, label, value, text: textOf(key, value), eventCount: events, firstEvents: first };
    if (!this.shown.has(key)) this.shown.set(key, figure);
    return figure;
  }

  figures(labels: Record<string, string>): Figure[] {
    return Object.entries(labels).map(([key, label]) => this.figure(key, label));
  }

  has(key: string): boolean {
    return Object.hasOwn(this.report.data.figures, key);
  }

  valueOf(key: string): number {
    return getOwn(this.report.data.figures, key)?.value ?? 0;
  }

  /** The distinct segments that come next in the recorded keys. */
  namesUnder(prefix: string): string[] {
    const keys = Object.keys(this.report.data.figures).filter((key) => key.startsWith(`${prefix}/`));
    return [...new Set(keys.map((key) => key.slice(prefix.length + 1).split('/')[0] ?? ''))];
  }

  /** The events that a figure names, with their content as it is now. One may be large, so take what is needed. */
  async mapEvents<T>({ firstEvents }: Figure, take: (event: LedgerEvent) => T | Promise<T>): Promise<T[]> {
    const taken: T[] = [];
    for (const position of firstEvents) taken.push(await take(await this.eventAt(position)));
    return taken;
  }

  /** A row for each, which begins with its position. A damaged event must not keep back the report that tells of it. */
  async rowsOf(
    { firstEvents }: Figure,
    columns: number,
    rowOf: (event: LedgerEvent) => Cell[] | Promise<Cell[]>,
  ): Promise<Cell[][]> {
    const rows: Cell[][] = [];
    for (const position of firstEvents) {
      try {
        rows.push(await rowOf(await this.eventAt(position)));
      } catch (error) {
        if (!(error instanceof UnreadableEventError)) throw error;
        rows.push(
          Array.from(
            { length: columns },
            (_, at) => [String(position), '', `Damaged: ${error.message}.`][at] ?? '',
          ),
        );
      }
    }
    return rows;
  }

  async eventAt(position: number): Promise<LedgerEvent> {
    const [stored] = await this.caller.workspace.ledger.history.readAt([position]);
    if (!stored) throw new UnreadableEventError(position, 'is missing');
    return decodeEvent(stored);
  }

  /** In brief. */
  async describeAt(position: number): Promise<string> {
    try {
      const event = await this.eventAt(position);
      if (event.type === 'ProposalSubmitted') return `${proposedInBrief(this.caller, event)}.`;
      // What a customer said, or a tool returned, has no place among the examples of a figure.
      const isPrivate = event.type === 'MessageRecorded' || event.type === 'OutcomeReported';
      return await describeInFull(
        isPrivate ? ({ ...event, content: undefined } as never) : event,
        this.caller,
      );
    } catch (error) {
      if (!(error instanceof UnreadableEventError)) throw error;
      return `Damaged: ${error.message}.`;
    }
  }

  /** The first events behind each figure that was shown, but for the columns of the chart over time. */
  async eventsBehind(): Promise<ReportEvent[]> {
    const named = [...this.shown.values()].flatMap(({ key, firstEvents }) =>
      key.startsWith('decisions/at/') ? [] : firstEvents.slice(0, TOLD.each),
    );
    const pace = this.caller.workspace.pacer.begin();
    const events: ReportEvent[] = [];
    for (const position of [...new Set(named)].slice(0, TOLD.all).sort((a, b) => a - b)) {
      events.push({ position, sentence: shorten(await this.describeAt(position), TOLD.length) });
      await pace();
    }
    return events;
  }

  async eventTable(figure: Figure, title = figure.label): Promise<ReportTable[]> {
    const rows = await this.rowsOf(figure, 3, async (event) => [
      String(event.position),
      secondOf(event.time),
      await describeInFull(event, this.caller),
    ]);
    return table(title, ['Event', 'Time (UTC)', 'What happened'], rows, leftOut(figure));
  }
}

/** None if it has no rows. */
export function table(title: string, columns: string[], rows: Cell[][], note?: string): ReportTable[] {
  const toCell = (cell: Cell): ReportCell =>
    typeof cell === 'string' ? { text: cell } : { text: cell.text, figure: cell.key };
  return rows.length === 0 ? [] : [{ title, note, columns, rows: rows.map((row) => row.map(toCell)) }];
}

/** None if all of it is zero. */
export function chart(
  title: string,
  kind: ChartKind,
  series: string[],
  rows: [string, ...Figure[]][],
): ReportChart[] {
  const points = rows.map(([label, ...figures]) => ({ label, figures }));
  return points.some(({ figures }) => figures.some(({ value }) => value > 0))
    ? [{ title, kind, series, points }]
    : [];
}

export function largestFirst<Row extends [string, ...Figure[]]>(rows: Row[]): Row[] {
  const total = ([, ...figures]: Row): number => figures.reduce((sum, { value }) => sum + value, 0);
  return rows.toSorted((a, b) => total(b) - total(a));
}

export function leftOut({ key, eventCount, firstEvents: { length } }: Figure): string | undefined {
  return eventCount > length
    ? `The first ${length} of ${grouped(eventCount)}. The figure ${key} leads to all.`
    : undefined;
}

function textOf(key: string, value: number): string {
  if (key.endsWith('Coverage')) return `${Number((100 * value).toFixed(1))}%`;
  if (!key.endsWith('Ms')) return grouped(value);
  const [ms, unit] = DURATIONS.find(([each]) => value >= 2 * each) ?? [1, 'ms'];
  return `${grouped(Number((value / ms).toFixed(1)))} ${unit}`;
}

function grouped(value: number): string {
  return value.toLocaleString('en-US');
}
