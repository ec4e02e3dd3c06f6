// What the answers in plain words share.
const NAMES_LISTED = 5;
const LIST = new Intl.ListFormat('en-GB');
const PERCENT = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 3 });

export function figure(number: number): string {
  return number.toLocaleString('en-US');
}

export function plural(number: number, noun: string): string {
  return `${figure(number)} ${noun}${number === 1 ? '' : 's'}`;
}

export function percent(share: number): string {
  return PERCENT.format(share);
}

export function listOf(names: readonly string[]): string {
  const more = names.length - NAMES_LISTED;
  return LIST.format(more > 1 ? [...names.slice(0, NAMES_LISTED), `${figure(more)} more`] : names);
}

/** The sentences that apply, as one paragraph. */
export function paragraph(...sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(' ');
}
