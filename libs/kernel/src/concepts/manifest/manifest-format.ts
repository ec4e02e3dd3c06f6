// A manifest as it is written. The gate reads its `policy`, and `testing` its `tests`.
import {
  access,
  effect,
  id,
  json,
  mode,
  parseOrRefuse,
  reason,
  role,
  ruleMessage,
  shortText,
  zonedTime,
} from '@docket/events';
import { z } from 'zod';
import { refuseUnfitValue } from '../../model/limits';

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
  policy: json.optional(),
  tests: json.optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;
export type DeclaredPrincipal = NonNullable<Manifest['principals']>[number];

export function readManifest(document: unknown): Manifest {
  return parseOrRefuse(manifestSchema, document);
}

export function refuseUnfitManifest(document: unknown, { jsonDepth }: { jsonDepth: number }): void {
  refuseUnfitValue('manifest', document, jsonDepth + MANIFEST_NESTING);
}
