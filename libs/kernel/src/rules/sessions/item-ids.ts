// How a remembered key or value is found again.
import { canonicalJson, type Json } from '@docket/json';
import { digestOf } from '../../model/digest';
import { isOfAnyCase } from '../expressions/letter-case';
import { foldKey } from '../expressions/respelled-keys';
import { composed } from '../expressions/unicode';

const MAX_LENGTH = 100;

/** The same for values that are equal as JSON. */
export function itemIdOf(item: Json): string {
  const text = typeof item === 'string' ? `"${item}` : canonicalJson(item);
  return text.length > MAX_LENGTH ? `#${digestOf(item)}` : text;
}

/** The same for texts that mean the same, as `Eve@Evil.com` and `eve@evil.com` do. */
export function plainIdOf(item: Json): string {
  if (typeof item !== 'string') return itemIdOf(item);
  return itemIdOf(isOfAnyCase(item) ? foldKey(item) : composed(item));
}
