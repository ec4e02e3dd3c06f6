// What a card says about a call's arguments. It may name people, so it is content, which an erasure can reach.
import { Refusal, type LedgerEvent } from '@docket/events';
import { keysOf, nodeAt } from '@docket/json';
import { z } from 'zod';
import type { CardRules } from '../../model/cards';
import { TOKEN } from '../../model/erasure-tokens';
import { autonomyKeyOf, strayLimitIn } from './card';
import { valueLimit } from './card-value';
import { parseTrigger } from './trigger';

/** No more than is needed here, so that an erasure elsewhere in the card changes nothing. */
const limits = z.object({
  escalation_triggers: z
    .array(z.object({ condition: z.string(), action: z.enum(['escalate', 'deny', 'log']) }))
    .nullish(),
  max_autonomous_value: z.strictObject({ amount: z.number(), currency: z.string().nullish() }).nullish(),
});

const ERASED: CardRules = { triggers: [], fault: 'an erasure has changed its limits', isErased: true };
const REDACTED: CardRules = {
  triggers: [],
  fault: 'a trigger holds a secret, which is never stored; use a DENY that tests `secrets`',
};
const SECRET = /secret-[\w-]{1,200}-[0-9a-f]{16}/;

/** Undefined for a card that only lists tools. It never throws, since a fold calls it. */
export function cardRulesOf({ content: { card }, erased }: LedgerEvent<'CardSet'>): CardRules | undefined {
  const autonomy = nodeAt(card, [autonomyKeyOf(card)]);
  try {
    const { escalation_triggers: all, max_autonomous_value: value } = limits.parse(autonomy);
    const binding = (all ?? []).filter(({ action }) => action !== 'log');
    if (erased && TOKEN.test(JSON.stringify([keysOf(autonomy), binding, value]))) return ERASED;
    if (SECRET.test(JSON.stringify([binding, value]))) return erased ? ERASED : REDACTED;
    const triggers = binding.map((trigger) => ({ ...trigger, parsed: parseTrigger(trigger.condition) }));
    const [limit, fault] = [value ? valueLimit(value.amount, value.currency) : undefined, strayLimitIn(card)];
    return triggers.length > 0 || limit || fault ? { triggers, limit, fault } : undefined;
  } catch (error) {
    if (!(error instanceof z.ZodError || error instanceof Refusal)) throw error;
    return erased ? ERASED : { triggers: [], fault: 'its limits cannot be read' };
  }
}

/** The texts that the gate rests on. To erase a part of one would stop all the agent's calls. */
export function cardRuleTexts({ rules }: { rules?: CardRules }): string[] {
  const { triggers = [], limit } = rules ?? {};
  return [
    ...triggers.map(({ condition }) => condition),
    ...(limit ? [String(limit.amount), limit.currency] : []),
  ];
}
