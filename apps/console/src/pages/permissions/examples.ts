// What the forms offer to start from. A test runs each of these through the kernel.

export const RESOURCE_EXAMPLES = { tool: 'tool:pay_*', tree: 'tree:books/invoices/*' };

/** Each first makes sure that its field is there, since reading a missing one would deny the proposal. */
export function conditionExample(resource: string, effect: string): string {
  if (!isTool(resource))
    return `type(after) == map && has(after.status) && after.status == "${effect === 'DENY' ? 'paid' : 'open'}"`;
  return `has(args.amount) && args.amount ${effect === 'DENY' ? '>' : '<='} 5000`;
}

export function conditionVariables(resource: string): string[] {
  return [
    ...(isTool(resource) ? ['args', 'tool'] : ['before', 'after']),
    ...['agent.id', 'agent.groups', 'user', 'context', 'secrets', 'now'],
    ...['session.has(name)', 'session.get(name, key)', 'session.userSaid(text)'],
  ];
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
  confirmation: {
    meaning: 'A confirmation: an order is cancelled only once the user has said yes.',
    name: 'cancellations',
    rule: { match: ['tool:cancel_order'], confirm: true },
  },
  budget: {
    meaning: 'A budget: each agent may refund 1,000 in any 24 hours.',
    name: 'daily',
    rule: {
      match: ['tool:refund*'],
      sum: 'args.amount',
      per: 'agent.id',
      max: 1000,
      withinSeconds: 86_400,
      message: 'The daily limit for refunds is reached.',
    },
  },
  memory: {
    meaning:
      'A memory: a session keeps each order that it looked up, for session.has and session.get to read.',
    name: 'looked-up',
    rule: { match: ['tool:get_order'], key: 'args.id', value: 'result' },
  },
};

export type RuleKind = keyof typeof RULE_EXAMPLES;

/** Where each kind goes in a policy. The others go under a tree. */
export const SECTIONS_OF: Partial<Record<RuleKind, string>> = {
  tier: 'tiers',
  confirmation: 'tiers',
  budget: 'budgets',
  memory: 'remember',
};
