// A manifest as it is written. The gate reads its `policy`, and `testing` its `tests`.
import {
  access,
  effect,
  id,
  json,
  mode,
  parseOrRefuse,
  reason,
  refusingAt,
  role,
  ruleMessage,
  shortText,
  zonedTime,
  type Place,
} from '@docket/events';
import { z } from 'zod';
import { refuseUnfitValue } from '../../model/limits';
import { grantsOfPack, packUse } from './packs';

/** The document and its `trees` are two levels above a tree's value. */
const MANIFEST_NESTING = 2;

export const manifestSchema = z.strictObject({
  $schema: z.string().optional(),
  principals: z
    .array(
      z.strictObject({
        id,
        roles: z.array(role),
        groups: z.array(id).optional(),
        owner: id.nullish(),
        keyExpiresAt: zonedTime.nullish(),
        mode: mode.optional(),
        runtime: shortText.optional(),
        family: shortText.optional(),
        source: shortText.optional(),
        publicKey: z.string().optional(),
        card: json.optional(),
      }),
    )
    .nullish(),
  trees: z.record(z.string(), json).nullish(),
  grants: z
    .array(
      z.strictObject({
        to: z.string(),
        effect: effect.default('ALLOW'),
        access: z.array(access),
        resource: z.string(),
        when: z.string().optional(),
        message: ruleMessage.optional(),
        expiresAt: zonedTime.optional(),
        reason: reason.optional(),
      }),
    )
    .nullish(),
  packs: z.array(packUse).nullish(),
  policy: json.optional(),
  tests: json.optional(),
});
export type Manifest = z.infer<typeof manifestSchema> & {
  /** The packs' grants follow the manifest's own in `grants`. This has the number of the pack for each of them. */
  packed: number[];
};
export type DeclaredPrincipal = NonNullable<Manifest['principals']>[number];

export function readManifest(document: unknown): Manifest {
  const manifest = parseOrRefuse(manifestSchema, document);
  const packs = (manifest.packs ?? []).map((use, index) =>
    refusingAt(['packs', index], () => grantsOfPack(use)),
  );
  if (packs.length === 0) return { ...manifest, packed: [] };
  const packed = packs.flatMap((grants, index) => grants.map(() => index));
  return { ...manifest, grants: [...(manifest.grants ?? []), ...packs.flat()], packed };
}

/** Where an item of `grants` is written. */
export function placeOfGrant({ grants, packed }: Manifest, index: number): Place {
  const pack = packed[index - ((grants?.length ?? 0) - packed.length)];
  return pack === undefined ? ['grants', index] : ['packs', pack];
}

export function refuseUnfitManifest(document: unknown, { jsonDepth }: { jsonDepth: number }): void {
  refuseUnfitValue('manifest', document, jsonDepth + MANIFEST_NESTING);
}
