import type { CardEntry } from '../../model/cards';
import { narrowedTools } from './card-tools';
import { ACTION_FIELDS, faultIn } from './trigger';

/** How a stored card's meaning differs from version 1 of the kernel's rules, in sentences. */
export function cardChanges({ terms, rules }: CardEntry): string[] {
  if (!terms) return [];
  const { triggers = [], limit, fault } = rules ?? {};
  if (fault) return [`Each tool call is an ERROR until the card is set again: ${fault}.`];

  const unlessReviewed = 'is now denied, unless it falls in a tier with review: always';
  const now = narrowedTools(terms, triggers);
  const added = (list: 'forbidden' | 'escalated'): string[] =>
    now[list].filter((name) => !terms[list].includes(name));
  const ofTriggers = triggers.flatMap(({ condition, action, parsed }) => {
    const problem = faultIn(parsed);
    if (problem)
      return `The trigger '${condition}' is an ERROR where it applies, until it is written again: ${problem}.`;
    if (parsed.flat().every(({ field }) => ACTION_FIELDS.includes(field) && field !== 'action')) return [];
    return `A call that meets the trigger '${condition}' ${action === 'deny' ? 'is now denied' : unlessReviewed}.`;
  });
  return [
    ...added('forbidden').map(
      (name) => `A call of ${name} is now denied, since the card forbids it in another spelling.`,
    ),
    ...added('escalated').map(
      (name) => `A call of ${name} ${unlessReviewed}, since a trigger names it in another spelling.`,
    ),
    ...ofTriggers,
    ...(limit
      ? [
          `A call worth more than ${limit.amount} ${limit.currency}, or in another currency, ${unlessReviewed}.`,
        ]
      : []),
  ];
}

/** Whether it could not be set today, and so is an ERROR where it applies. */
export function isCardRefused({ rules }: CardEntry): boolean {
  if (!rules) return false;
  return rules.fault !== undefined || rules.triggers.some(({ parsed }) => faultIn(parsed) !== undefined);
}
