import type { RecordedFigure } from '@docket/events';

/** How many of its events a figure names, and how many if a table lists them. */
const NAMED = 3;
export const LISTED = 50;

export type Figures = Record<string, RecordedFigure>;

/** Figures by key. The same code that counts a figure finds its events, so the two cannot disagree. */
export class Tally {
  /** Every event behind the figure that is traced. */
  readonly traced: number[] = [];
  private readonly figures = new Map<string, RecordedFigure>();

  constructor(readonly tracedKey?: string) {}

  count(key: string, position: number, amount = 1): void {
    this.cite(key, position).value += amount;
  }

  /** As `count`, for a figure whose first events are listed in a table. */
  list(key: string, position: number): void {
    this.cite(key, position, LISTED).value++;
  }

  /** Puts an event behind a figure, and leaves its value alone. */
  cite(key: string, position: number, named = NAMED): RecordedFigure {
    const figure = this.figure(key);
    if (figure.events++ < named) figure.first.push(position);
    if (key === this.tracedKey) this.traced.push(position);
    return figure;
  }

  set(key: string, value: number, positions: Iterable<number> = []): void {
    this.figure(key).value = value;
    for (const position of positions) this.cite(key, position);
  }

  valueOf(key: string): number {
    return this.figures.get(key)?.value ?? 0;
  }

  /** Keeps a report small, however many agents there are. */
  drop(key: string): void {
    this.figures.delete(key);
  }

  all(): Figures {
    return Object.fromEntries([...this.figures].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  private figure(key: string): RecordedFigure {
    let figure = this.figures.get(key);
    if (!figure) this.figures.set(key, (figure = { value: 0, events: 0, first: [] }));
    return figure;
  }
}
