// JSON for someone who has never seen any: a line for each detail.
import { isJsonObject, parsePointer, type Json } from '@docket/json';
import { WITHHELD } from './file';

const MAX_VALUE_LENGTH = 20_000;
const MAX_LINES = 400;
const CUT = 'The rest is in the JSON file.';

export function detailsOf(value: Json, label: string = ''): [label: string, text: string][] {
  if (typeof value !== 'object' || value === null) return [[label, textOf(value)]];
  const members = Object.entries(value);
  if (members.length === 0) return [[label, 'none']];
  if (Array.isArray(value) && value.every((each) => typeof each !== 'object'))
    return [[label, textOf(value.map(textOf).join(', '))]];
  return members.flatMap(([key, member]) => {
    if (key === WITHHELD) return [[label, WITHHELD] as [string, string]];
    const name = isJsonObject(value) ? labelOf(key) : members.length > 1 ? `no. ${Number(key) + 1}` : '';
    return detailsOf(member, [label, name].filter(Boolean).join(' › '));
  });
}

/** Details that share a heading share a line. */
export function linesOf(value: Json | undefined): string[] {
  const lines: { heading: string; details: string[] }[] = [];
  for (const [label, text] of value === undefined ? [] : detailsOf(value)) {
    const parts = label.split(' › ');
    const [name, heading] = [parts.pop(), parts.join(' › ')];
    if (lines.at(-1)?.heading !== heading) lines.push({ heading, details: [] });
    lines.at(-1)?.details.push(name ? `${name}: ${text}` : text);
  }
  const shown = lines.map(({ heading, details }) =>
    [heading, details.join('; ')].filter(Boolean).join(' › '),
  );
  return (shown.length > MAX_LINES ? [...shown.slice(0, MAX_LINES), CUT] : shown).map(textOf);
}

export function fieldOf(pointer: string): string {
  return (parsePointer(pointer) ?? [])
    .map((key) => (/^\d{1,4}$/.test(key) ? `no. ${Number(key) + 1}` : labelOf(key)))
    .join(' › ');
}

/** A key that is data, such as a card's id, stays as it is. */
export function labelOf(key: string): string {
  if (!/^[A-Za-z_]+\d?$/.test(key) || key.length < 3) return key;
  return key
    .replace(/(?<=[a-z])(?=[A-Z\d])|_+/g, ' ')
    .trim()
    .toLowerCase();
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function textOf(value: Json): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  const text = typeof value === 'object' ? 'none' : String(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}… ${CUT}` : text;
}
