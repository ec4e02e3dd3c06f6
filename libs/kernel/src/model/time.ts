/** In the stored form, in which times compare as text. */
export function secondsAfter(time: string, seconds: number): string {
  return new Date(Date.parse(time) + Math.round(seconds * 1000)).toISOString();
}
