const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const MOST_COLUMNS = 36;

const WIDTHS: [seconds: number, name: string][] = [
  [1, 'second'],
  [10, 'ten seconds'],
  [MINUTE, 'minute'],
  [10 * MINUTE, 'ten minutes'],
  [HOUR, 'hour'],
  [6 * HOUR, 'six hours'],
  [DAY, 'day'],
  [7 * DAY, 'week'],
  [28 * DAY, 'four weeks'],
];

/** Parts a span of time into equal columns, each named by its start in UTC. */
export class TimeAxis {
  readonly unit: string;
  readonly columns: string[];
  private readonly startMs: number;
  private readonly widthMs: number;

  constructor([first, last]: [string, string]) {
    const [firstMs, lastMs] = [Date.parse(first), Date.parse(last)];
    const fitting = WIDTHS.find(([each]) => lastMs - firstMs < MOST_COLUMNS * each * 1000);
    const [seconds, unit] = fitting ?? [364 * DAY, '52 weeks'];
    const nameLength = seconds >= DAY ? 10 : seconds >= MINUTE ? 16 : 19;
    this.unit = unit;
    this.widthMs = seconds * 1000;
    this.startMs = firstMs - (firstMs % (Math.min(seconds, DAY) * 1000));
    this.columns = Array.from(
      { length: Math.floor((lastMs - this.startMs) / this.widthMs) + 1 },
      (_, index) => new Date(this.startMs + index * this.widthMs).toISOString().slice(0, nameLength),
    );
  }

  columnOf(time: string): string | undefined {
    return this.columns[Math.floor((Date.parse(time) - this.startMs) / this.widthMs)];
  }
}
