import { amount } from '../../ui/format';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** Follows "in the last": "day", "30 days" or "90 seconds". It is never rounded. */
export function windowInWords(seconds: number): string {
  const [unit, length] = UNITS.find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return seconds === length ? unit : `${amount(seconds / length)} ${unit}s`;
}

export function usedInWords(
  spent: number,
  { max, withinSeconds }: { max: number; withinSeconds: number },
): string {
  return `${amount(spent)} of ${amount(max)} used in the last ${windowInWords(withinSeconds)}`;
}
