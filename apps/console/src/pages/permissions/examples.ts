// What the forms offer to start from. A test runs each of these through the kernel.

export const RESOURCE_EXAMPLES = { tool: 'tool:pay_*', tree: 'tree:books/invoices/*' };

/** Each first makes sure that its field is there, since reading a missing one would deny the proposal. */
export function conditionExample(resource: string, effect: string): string {
  if (!isTool(resource))
    return `type(after) == map && has(after.status) && after.status == "${effect === 'DENY' ? 'paid' : 'open'}"`;
  return `has(args.amount) && args.amount ${effect === 'DENY' ? '>' : '<='} 5000`;
}

export function isTool(resource: string): boolean {
  return resource.trim().startsWith('tool:');
}

export const TREE_EXAMPLE = { orders: { 'A-1': { amount: 120, status: 'open' } } };

export const RULE_EXAMPLES = {
  schema: {
    meaning: 'A schema: each order needs an amount above zero.',
    name: 'orders',
    rule: {
      type: 'object',
      required: ['amount'],
      properties: { amount: { type: 'number', exclusiveMinimum: 0 } },
    },
  },
  invariant: {
    meaning: 'An invariant: a paid order can no longer change.',
    name: 'paid-is-final',
    rule: {
      at: '/orders/*',
      expr: 'type(before) != map || !has(before.status) || before.status != "paid"',
      message: 'A paid order cannot be changed.',
    },
  },
  tier: {
    meaning: 'A tier: every refund waits for a reviewer.',
    name: 'refunds',
    rule: { match: ['tool:refund*'], review: 'always' },
  },
};

export type RuleKind = keyof typeof RULE_EXAMPLES;
