/** In the stored form, in which times compare as text. */
export function secondsAfter(time: string, seconds: number): string {
  return new Date(Date.parse(time) + Math.round(seconds * 1000)).toISOString();
}

/** How long after its decision a call can be claimed. */
export const CLAIM_WINDOW_MS = 5 * 60 * 1000;

let last = { time: '', ms: NaN };

/** The events of a batch share one time, and reading it costs more than the rest of folding one. */
export function millisecondsOf(time: string): number {
  if (time !== last.time) last = { time, ms: Date.parse(time) };
  return last.ms;
}

const UNITS = { day: 86_400, hour: 3600, minute: 60 };

/** In the largest unit that keeps it exact. */
export function periodInWords(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => seconds % each === 0) ?? ['second', 1];
  const count = seconds / size;
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}
