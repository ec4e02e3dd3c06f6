// Values that several event types share.
import type { Json } from '@docket/json';
import { z } from 'zod';

/** The actor of every conclusion. */
export const KERNEL_ACTOR = '$kernel';
/** The actor of inputs that come from the server's own settings or clock. */
export const SERVER_ACTOR = '$server';
/** The subject of a halt. */
export const WORKSPACE_SUBJECT = '$workspace';
export const GROUP_PREFIX = 'group:';

const ID = /^[A-Za-z0-9][A-Za-z0-9_.@+-]{0,127}$/;

/** Names a principal, a group or a tree. */
export const id = z
  .string()
  .regex(ID, 'must be 1 to 128 letters, digits or _ . @ + -, starting with a letter or a digit');
export const workspaceName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,62}$/, 'must be 1 to 63 lower-case letters, digits or hyphens');
/** A short name from outside, such as a tool or a model. */
export const shortText = z
  .string()
  .regex(/^[^\p{Cc}\p{Cs}]{1,256}$/u, 'must be 1 to 256 characters, none of them a control character');
export const position = z.int().nonnegative();
/** The server's random number. */
export const draw = z.number().min(0).lt(1);
export const time = z.iso.datetime({ precision: 3 });
const NEEDS_ZONE = 'must be a time with its zone, such as 2027-01-31T17:00:00Z';
/** A time as people write it, turned into the stored form. One without a zone would be a guess. */
export const zonedTime = z
  .string(NEEDS_ZONE)
  .transform((text) =>
    text
      .toUpperCase()
      .replace(' ', 'T')
      .replace(/ ?([+-]\d\d):?(\d\d)$/, '$1:$2'),
  )
  .pipe(z.iso.datetime({ offset: true, error: NEEDS_ZONE }))
  .transform((text) => new Date(text).toISOString())
  // Stored times compare as text, which needs a year of four digits.
  .refine((text) => /^\d{4}-/.test(text), NEEDS_ZONE);
export const sha256Hex = z.string().regex(/^[0-9a-f]{64}$/);
export const reason = z.string().regex(/\S/, 'must say why');
/** What a rule tells a proposer that it stops. */
export const ruleMessage = z.string().regex(/\S/, 'is empty').max(2000, 'must be 2,000 characters at most');
// Values reach the schemas as parsed JSON text, so there is nothing more to check.
export const json = z.custom<Json>((value) => value !== undefined, 'is missing');

export const role = z.enum(['ADMIN', 'OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER']);
export const standing = z.enum(['ACTIVE', 'SUSPENDED', 'HALTED', 'REVOKED']);
export const mode = z.enum(['ENFORCE', 'SHADOW']);
export const effect = z.enum(['ALLOW', 'DENY']);
export const access = z.enum(['READ', 'ADD', 'REPLACE', 'REMOVE', 'CALL']);
export const outcome = z.enum(['SUCCEEDED', 'FAILED', 'UNKNOWN']);
export const truth = z.enum(['GOOD', 'BAD']);
export const denialCode = z.enum([
  'REVOKED',
  'HALTED',
  'SUSPENDED',
  'MALFORMED',
  'FORBIDDEN',
  'CONFLICT',
  'SCHEMA',
  'INVARIANT',
  'BUDGET',
  'MONITORS',
  'REVIEW',
  'DEADLINE',
  'WITHDRAWN',
  'ERROR',
]);

/** Where a proposal was denied: the gate's stages in their order, and then what can end a wait. */
export const stage = z.enum([
  'STANDING',
  'SHAPE',
  'SESSION',
  'CARD',
  'FREEZE',
  'GRANTS',
  'PATCH',
  'FRESHNESS',
  'SCHEMAS',
  'INVARIANTS',
  'BUDGETS',
  'TIERS',
  'MONITORS',
  'REVIEW',
  'CONFIRMATION',
  'WITHDRAWAL',
]);

/** What an act of governance can be about. */
export const actKind = z.enum([
  'HALT',
  'STANDING',
  'GRANT',
  'ACCESS_REVIEW',
  'PRINCIPAL',
  'KEY',
  'MODE',
  'CARD',
  'POLICY',
  'MATURITY',
  'TREE',
  'STUDY',
  'INCIDENT',
  'LEGAL_HOLD',
  'REPORT',
  'EXPORT',
  'READ',
  'PERSONAL_DATA',
  'ERASURE',
  'WEBHOOK',
  'CHANGE',
  'SYSTEM',
]);

export type ActKind = z.infer<typeof actKind>;
export type Role = z.infer<typeof role>;
export type Standing = z.infer<typeof standing>;
export type Mode = z.infer<typeof mode>;
export type Access = z.infer<typeof access>;
export type Outcome = z.infer<typeof outcome>;
export type Truth = z.infer<typeof truth>;
export type Stage = z.infer<typeof stage>;
export type DenialCode = z.infer<typeof denialCode>;
