// When what a manifest lists is the same as what a workspace has.
import type { GrantTerms, Profile } from '@docket/events';
import { canonicalJson, type Json } from '@docket/json';

export function changedFields(
  current: Profile,
  declared: Partial<Profile>,
  asStored: (value: Json) => Json,
): Partial<Profile> {
  const comparable = (value: string | string[] | undefined): string =>
    canonicalJson(Array.isArray(value) ? asSet(value) : value);
  const fields = Object.keys(declared) as (keyof Profile)[];
  const changed = fields.filter(
    (field) =>
      comparable(declared[field]) !== comparable(current[field]) &&
      asStored(declared[field] ?? null) !== current[field],
  );
  return Object.fromEntries(changed.map((field) => [field, declared[field]]));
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
