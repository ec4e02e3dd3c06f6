// A pack is a named, versioned set of rules, which a manifest gives to someone. It becomes ordinary grants.
import { badInputAt, type GrantTerms } from '@docket/events';
import { z } from 'zod';
import { suggestion } from '../../../model/suggestion';
import { CODING_AGENT } from './coding-agent';
import type { Pack } from './pack';

const PACKS = new Map<string, Pack>([['coding-agent', CODING_AGENT]]);

export const PACK_NAMES = [...PACKS.keys()];

export const packUse = z.strictObject({
  use: z.string(),
  to: z.string(),
  version: z.number().int().min(1).optional(),
  without: z.array(z.string()).optional(),
});
export type PackUse = z.infer<typeof packUse>;

/** A refusal names its place in `use`. */
export function grantsOfPack({
  use,
  to,
  version,
  without = [],
}: PackUse): (GrantTerms & { reason: string })[] {
  const pack = PACKS.get(use);
  if (!pack) throw badInputAt(['use'], unknown('pack', use, PACK_NAMES));
  const number = version ?? pack.length;
  const rules = pack[number - 1];
  if (!rules)
    throw badInputAt(
      ['version'],
      `this release has no version ${number} of ${use}. Its latest is ${pack.length}`,
    );
  const names = [...new Set(rules.map(({ name }) => name))];
  for (const [index, name] of without.entries())
    if (!names.includes(name)) throw badInputAt(['without', index], unknown('rule', name, names));
  return rules
    .filter(({ name }) => !without.includes(name))
    .map(({ name, ...terms }) => ({
      to,
      access: ['CALL'],
      ...terms,
      reason: `Rule ${name} of the pack ${use}, version ${number}`,
    }));
}

function unknown(kind: string, name: string, known: string[]): string {
  return `there is no ${kind} ${JSON.stringify(name.slice(0, 100))}.${suggestion(name, known)} The ${kind}s are ${known.join(', ')}`;
}
