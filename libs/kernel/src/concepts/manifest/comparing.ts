// When what a manifest lists is the same as what a workspace has.
import type { GrantTerms } from '@docket/events';
import { canonicalJson, type Json } from '@docket/json';
import type { Principal } from '../../model/state';

type Fields = Partial<Record<string, string | string[] | null>>;

/** A field that is declared null is as it should be while the principal has none. */
export function changedFields<Declared extends Fields>(
  current: Principal,
  declared: Declared,
  asStored: (value: Json) => Json,
): Partial<Declared> {
  const comparable = (value: unknown): string =>
    canonicalJson(Array.isArray(value) ? asSet(value as string[]) : (value ?? null));
  const changed = Object.entries(declared).filter(([field, value]) => {
    const held = current[field as keyof Principal];
    return value !== undefined && comparable(value) !== comparable(held) && asStored(value) !== held;
  });
  return Object.fromEntries(changed) as Partial<Declared>;
}

export function identifyTerms({
  to,
  effect,
  access,
  resource,
  when,
  message,
  expiresAt,
}: GrantTerms): string {
  return canonicalJson([to, effect, asSet(access), resource, when, message, expiresAt]);
}

export function identifyTarget({ to, resource }: GrantTerms): string {
  return canonicalJson([to, resource]);
}

function asSet(names: readonly string[]): string[] {
  return [...new Set(names)].sort();
}
