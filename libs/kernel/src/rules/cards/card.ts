// Alignment cards, in AAP's two published shapes: 0.5.0 and the unified one.
import {
  badInputAt,
  parseOrRefuse,
  Refusal,
  shortText,
  zonedTime,
  type CardTerms,
  type Payload,
} from '@docket/events';
import { isJsonObject, keysOf, nodeAt, type Json } from '@docket/json';
import { z } from 'zod';
import { narrowedTools } from './card-tools';
import { actionsNamedBy, faultIn, parseTrigger } from './trigger';

const MAX_ACTIONS = 1000;
const MAX_TRIGGERS = 100;
const MAX_VALUES = 100;

/** An entry may go on to describe its action, as in "search: looks things up". */
const action = z
  .string()
  .max(1024)
  .transform((entry) => entry.replace(/:\s[^]*/, '').trim())
  .pipe(shortText);
const actions = z.array(action).max(MAX_ACTIONS);

const escalationTrigger = z
  .strictObject({
    condition: z.string().max(1024),
    action: z.enum(['escalate', 'deny', 'log']),
    reason: z.string(),
  })
  .transform((trigger, context) => {
    try {
      return { ...trigger, parsed: parseTrigger(trigger.condition) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      context.addIssue({ code: 'custom', path: ['condition'], message: error.message });
      return z.NEVER;
    }
  });

// Strict wherever a mistyped name would leave a limit out without a word.
const autonomy = z.strictObject({
  bounded_actions: actions,
  escalation_triggers: z.array(escalationTrigger).max(MAX_TRIGGERS).nullish(),
  max_autonomous_value: z
    .strictObject({ amount: z.number().nonnegative(), currency: shortText.nullish() })
    .nullish(),
  forbidden_actions: actions.nullish(),
});
const audit = z.looseObject({ retention_days: z.int().nonnegative(), queryable: z.boolean() });
const mode = z.enum(['off', 'observe', 'nudge', 'enforce']).nullish();

/** A value's id, alone or with its parameters. */
export const valueIds = z
  .array(
    z.union([shortText, z.looseObject({ id: shortText }).transform(({ id }) => id)], "must be a value's id"),
  )
  .max(MAX_VALUES);

const shared = {
  $schema: z.string().optional(),
  card_id: shortText,
  agent_id: shortText,
  issued_at: zonedTime,
  expires_at: zonedTime.nullish(),
  principal: z.looseObject({
    type: z.enum(['human', 'organization', 'agent', 'unspecified']),
    relationship: z.enum(['delegated_authority', 'advisory', 'autonomous']),
  }),
  values: z.looseObject({ declared: valueIds }),
  extensions: z.looseObject({}).nullish(),
};
const unified = z.strictObject({
  ...shared,
  card_version: z
    .string()
    .regex(/^unified\/\d{4}-\d\d-\d\d$/, 'must be such as unified/2026-04-26')
    .optional(),
  autonomy_mode: mode,
  integrity_mode: mode,
  autonomy,
  audit,
});
const legacy = z
  .strictObject({
    ...shared,
    aap_version: z.string().optional(),
    autonomy_envelope: autonomy,
    audit_commitment: audit,
  })
  .transform(({ autonomy_envelope, audit_commitment, ...rest }) => ({
    ...rest,
    autonomy: autonomy_envelope,
    audit: audit_commitment,
  }));

/** Either shape, read as the unified one. */
export type Card = z.infer<typeof unified>;

/** Refuses a malformed card, naming the field. */
export function readCard(document: unknown): Card {
  const has = (field: string): boolean => isJsonObject(document) && field in document;
  const isLegacy = !has('autonomy') && (has('autonomy_envelope') || has('aap_version'));
  const { card } = parseOrRefuse<{ card: Card }>(z.object({ card: isLegacy ? legacy : unified }), {
    card: document,
  });
  if (card.expires_at && card.expires_at <= card.issued_at) {
    throw badInputAt(['card', 'expires_at'], 'must be after issued_at');
  }
  return card;
}

/** The input that gives an agent this card. */
export function cardSetting(agent: string, card: Json, reason: string): Payload<'CardSet'> {
  const read = readCard(card);
  const fault = strayLimitIn(card) ?? triggerFaultIn(read, autonomyKeyOf(card));
  if (fault) throw new Refusal('BAD_INPUT', fault, { issues: [{ path: ['card'], message: fault }] });
  return { type: 'CardSet', data: { agent, ...termsOf(read) }, content: { card, reason } };
}

export function autonomyKeyOf(document: Json): string {
  return nodeAt(document, ['autonomy']) === undefined ? 'autonomy_envelope' : 'autonomy';
}

/** These sections take any field, so a limit that is indented into one would never hold. */
export function strayLimitIn(document: Json): string | undefined {
  for (const section of ['principal', 'values', 'audit', 'audit_commitment']) {
    const stray = keysOf(nodeAt(document, [section])).find((key) => Object.hasOwn(autonomy.shape, key));
    if (stray) return `card.${section}.${stray}: belongs under ${autonomyKeyOf(document)}`;
  }
  return undefined;
}

function triggerFaultIn(card: Card, section: string): string | undefined {
  for (const [index, { parsed }] of (card.autonomy.escalation_triggers ?? []).entries()) {
    const fault = faultIn(parsed);
    if (fault)
      return `card.${section}.escalation_triggers[${index}].condition: could never be checked: ${fault}`;
  }
  return undefined;
}

function termsOf({ issued_at, expires_at, autonomy }: Card): CardTerms {
  const triggers = autonomy.escalation_triggers ?? [];
  const namedTo = (action: string): string[] =>
    triggers.filter((each) => each.action === action).flatMap(({ parsed }) => actionsNamedBy(parsed));
  const listed = new Set(autonomy.bounded_actions);
  const unlisted = (names: string[]): string[] => names.filter((name) => !listed.has(name));
  const stated = {
    bounded: [...listed],
    escalated: unlisted(namedTo('escalate')),
    forbidden: autonomy.forbidden_actions ?? [],
  };
  return {
    issuedAt: issued_at,
    expiresAt: expires_at ?? undefined,
    ...narrowedTools(stated, triggers, unlisted(namedTo('deny'))),
  };
}
