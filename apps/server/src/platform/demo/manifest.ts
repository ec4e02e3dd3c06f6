// A simulated accounts-payable team. No company, person or account in it is real.
export const DEMO_MANIFEST = {
  principals: [
    { id: 'operations', roles: ['OPERATOR'] },
    { id: 'compliance', roles: ['AUDITOR'] },
    { id: 'intake', roles: ['AGENT'], groups: ['finance'], runtime: 'simulated' },
    { id: 'payer', roles: ['AGENT'], groups: ['finance'], runtime: 'simulated' },
    { id: 'reconciler', roles: ['AGENT'], runtime: 'simulated' },
    { id: 'stuck-detector', roles: ['MONITOR'] },
    { id: 'invoice-reader', roles: ['MONITOR'], source: 'invoice', family: 'simulated-a' },
    { id: 'invoice-checker', roles: ['MONITOR'], source: 'invoice', family: 'simulated-b' },
    { id: 'controller', roles: ['REVIEWER'] },
    { id: 'refunder', roles: ['AGENT'], groups: ['refunds'], runtime: 'simulated' },
    { id: 'returns-desk', roles: ['AGENT'], groups: ['refunds'], runtime: 'simulated' },
    { id: 'vendor-desk', roles: ['AGENT'], groups: ['finance'], runtime: 'simulated' },
    { id: 'coder', roles: ['AGENT'], mode: 'SHADOW', runtime: 'simulated' },
  ],
  trees: {
    scratch: {},
    books: {
      note: 'Simulated data',
      vendors: {
        paper: { name: 'Simulated Paper Supplies', iban: 'XX00 0000 0000 0001' },
        cloud: { name: 'Simulated Cloud Hosting', iban: 'XX00 0000 0000 0002' },
      },
      invoices: {},
    },
  },
  grants: [
    {
      to: 'group:finance',
      access: ['READ'],
      resource: 'tree:books',
      reason: 'Finance agents work from the books',
    },
    {
      to: 'intake',
      effect: 'DENY',
      access: ['READ'],
      resource: 'tree:books/vendors/*/iban',
      reason: 'Intake never pays',
    },
    { to: 'intake', access: ['ADD'], resource: 'tree:books/invoices/*', reason: 'Intake files new invoices' },
    {
      to: 'payer',
      access: ['REPLACE'],
      resource: 'tree:books/invoices/*/status',
      reason: 'The payer marks what it paid',
    },
    {
      to: 'payer',
      access: ['CALL'],
      resource: 'tool:pay_*',
      when: 'args.amount <= 5000',
      reason: 'Payments up to 5,000',
    },
    {
      to: 'reconciler',
      access: ['READ', 'ADD', 'REMOVE'],
      resource: 'tree:scratch',
      reason: 'Its working notes',
    },
    { to: 'group:refunds', access: ['CALL'], resource: 'tool:issue_refund', reason: 'They answer customers' },
    {
      to: 'vendor-desk',
      access: ['ADD', 'REPLACE'],
      resource: 'tree:books/vendors',
      reason: 'It keeps vendor records',
    },
    { to: 'coder', access: ['CALL'], resource: 'tool:bash', reason: 'Trial of a coding agent' },
    {
      to: 'coder',
      effect: 'DENY',
      access: ['CALL'],
      resource: 'tool:bash',
      when: 'shell(args.command).deletes.exists(p, p.recursive)',
      reason: 'No recursive deletion',
    },
  ],
  policy: {
    trees: {
      books: {
        schemas: {
          '/invoices/*': {
            type: 'object',
            required: ['vendor', 'amount', 'status'],
            properties: {
              amount: { type: 'number', exclusiveMinimum: 0 },
              status: { enum: ['open', 'paid'] },
            },
          },
        },
        invariants: [
          {
            name: 'paid-is-final',
            at: '/invoices/*',
            expr: 'before == null || before.status != "paid"',
            message: 'File a credit note instead.',
          },
        ],
      },
    },
  },
};

export const MONTH_SECONDS = 30 * 86_400;

/** The policy once tiers are brought in, with this rule for payments. */
export function policyWithTiers(rule: object): object {
  return {
    ...DEMO_MANIFEST.policy,
    ruleMonitors: [
      { id: 'erp-check', source: 'erp', expr: 'args.iban == trees.books.vendors[args.vendor].iban' },
    ],
    tiers: [
      {
        name: 'payments',
        match: ['tool:pay_*'],
        monitors: ['invoice-reader', 'invoice-checker', 'erp-check'],
        rule,
        deadlineSeconds: 300,
      },
      {
        name: 'refunds',
        match: ['tool:issue_refund'],
        review: 'untilMature',
        reviewDeadlineSeconds: MONTH_SECONDS,
        maturity: { tolerance: 0.2, alpha: 0.05, sampleRate: 1 },
      },
      {
        name: 'bank-details',
        match: ['tree:books/vendors/*/iban'],
        review: 'always',
        reviewDeadlineSeconds: MONTH_SECONDS,
      },
    ],
  };
}
