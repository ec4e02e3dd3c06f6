// Which values and objects describe a person, by the kinds of their fields.
import type { Json } from '@docket/json';
import { kindOf, type FieldKind } from '@docket/kernel';

/** Whether the value tells one person from another, which `email_verified: true` does not. */
export function identifies(kind: FieldKind, value: Json | undefined): value is string | number {
  if (typeof value !== 'string' && typeof value !== 'number') return false;
  const text = String(value);
  if (kind === 'contact') return text.includes('@') || text.replace(/\D/g, '').length >= 7;
  return (kind === 'address' || kind === 'private' || kind === 'personName') && text.trim() !== '';
}

export function isScalar(value: Json | undefined): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

/** Whether an object describes a person, so that its `name` and its `id` are a person's. */
export function isPersonLike(object: Record<string, Json>): boolean {
  for (const field in object) {
    const kind = kindOf(field);
    if (kind !== 'address' && identifies(kind, object[field])) return true;
    if (kind === 'name' && isSplitName(object[field])) return true;
  }
  return false;
}

/** Whether it is the record of a person. An order may have an email address too, but it says whose it is. */
export function isPersonsOwn(object: Record<string, Json>): boolean {
  return isPersonLike(object) && !Object.keys(object).some((field) => kindOf(field) === 'owner');
}

function isSplitName(value: Json | undefined): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.keys(value).some((key) => /^(?:first|given)/i.test(key))
  );
}

/** The same for any case, accent, spacing or punctuation. */
export function normal(value: string | number): string {
  return wordsIn(String(value)).join(' ');
}

export function wordsIn(text: string): string[] {
  const plain = /^[ -~]*$/.test(text) ? text : text.normalize('NFKD').replace(/\p{M}/gu, '');
  return plain.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
