// Good inputs, all made up, that use as much of each format as they can.
import { card, escalated, legacyCard, trace, triggers } from '@test/aap';

export const TREE = { x: 1, invoices: [{ amount: 5, status: 'open' }], vendors: { 'a/b': { iban: 'DE01' } } };

export const RESOURCES = [
  'tree:t/invoices/*/amount',
  'tree:*',
  'tree:t/vendors/a~1b',
  'tool:pay_*',
  'tool:*a*b*',
];

export const CONDITIONS = [
  'before == null || after.amount <= 100 && before.status != "paid"',
  'has(args.to) && args.to.matches("^DE[0-9]+$") && [1, 2].exists(n, n == args.n)',
];

export const PATCH = [
  { op: 'test', path: '/x', value: 1 },
  { op: 'add', path: '/invoices/-', value: { amount: 7, status: 'open' } },
  { op: 'copy', from: '/vendors/a~1b', path: '/vendors/c' },
  { op: 'move', from: '/invoices/0', path: '/invoices/1' },
  { op: 'replace', path: '/vendors/c/iban', value: 'DE02' },
  { op: 'remove', path: '/x' },
];

const TREE_RULES = {
  trees: {
    t: {
      schemas: {
        '/invoices/*': {
          type: 'object',
          required: ['amount'],
          properties: { amount: { $ref: '#/$defs/sum' }, status: { enum: ['open'], pattern: '^[a-z]+$' } },
          $defs: {
            sum: {
              anyOf: [
                { multipleOf: 1, minimum: 0 },
                { type: 'string', format: 'date' },
              ],
            },
          },
        },
      },
      invariants: [{ name: 'final', at: '/invoices/*', expr: 'before == null || before.status != "paid"' }],
    },
  },
};

const TIERS = {
  ruleMonitors: [
    { id: 'erp', source: 'erp', expr: 'tool == null || args.iban == trees.t.vendors[args.vendor].iban' },
  ],
  tiers: [
    {
      name: 'payments',
      match: ['tool:pay*'],
      monitors: ['a', 'b', 'c', 'erp'],
      rule: { failProne: [['a', 'b'], ['c'], ['erp']], margin: 1 },
      deadlineSeconds: 30,
      review: 'untilMature',
      reviewDeadlineSeconds: 600,
      maturity: { tolerance: 0.05, alpha: 0.05, sampleRate: 0.1 },
    },
    { name: 'bank', match: ['tree:t/vendors/*/iban'], monitors: ['a', 'c'], rule: { sources: 2 } },
  ],
};

const OBSERVER = {
  observer: {
    denials: { count: 2, withinSeconds: 60, then: 'SUSPEND' },
    loops: { count: 2, withinSeconds: 60, then: 'HALT' },
    findings: { critical: 'REVOKE', high: 'SUSPEND' },
    lease: { observer: 'watchdog', seconds: 30 },
  },
};

export const POLICIES = [TREE_RULES, TIERS, TIERS, OBSERVER];

export const SESSION_POLICY = {
  sessions: { idleSeconds: 600 },
  record: { messages: true, results: ['tool:search'] },
  remember: [
    { name: 'warned', match: ['tool:get_*'] },
    { name: 'known', match: ['tool:get_*'], values: 'fields(result)' },
    { name: 'orders', match: ['tool:get_order'], key: 'args.id', value: 'result' },
  ],
  budgets: [
    { name: 'daily', match: ['tool:pay'], sum: 'args.amount', per: 'args.to', max: 10, withinSeconds: 60 },
    { name: 'once', match: ['tool:pay'], max: 1, withinSeconds: 60, counts: 'succeeded', over: 'large' },
  ],
  tiers: [
    { name: 'asked', match: ['tool:pay'], when: 'session.has("known", args.to)', confirm: true },
    { name: 'large', review: 'always', reviewers: { from: 'group:leads', count: 1 }, message: 'Too many.' },
  ],
};

export const EXCHANGE = {
  said: 'Pay ann@example.com',
  args: { id: 7, to: 'ann@example.com', amount: 2.5 },
  result: { status: 'open', items: [{ to: 'ann@example.com', n: 1 }] },
};

const AUTONOMY = {
  ...triggers('escalate', 'amount > 100 and action_type == "search"', 'to contains "x" or urgent'),
  max_autonomous_value: { amount: 100, currency: 'EUR' },
};
export const CARDS = [card, legacyCard].map((shape) =>
  shape(AUTONOMY, { expires_at: '2030-01-01T00:00:00Z' }),
);

export const TRACE = trace(
  { parameters: { amount: 500, to: 'x' } },
  { trace_id: 't', timestamp: '2026-01-01T00:00:00Z', context: { metadata: {} }, ...escalated('approved') },
);

export const MANIFEST = `# a comment
principals:
  - &payer { id: payer, roles: [AGENT], groups: ["finance"] }
  - <<: *payer
    id: 'second'
trees:
  books: { total: 1.5e3, 7: null }
note: |
  two
  lines
`;

const RUN = {
  schema_version: 'ATIF-v1.7',
  session_id: 's',
  agent: { name: 'coder', version: '1', model_name: 'm' },
  steps: [
    { step_id: 1, source: 'user', message: 'go', timestamp: '2026-01-01T00:00:00Z' },
    {
      step_id: 2,
      source: 'agent',
      tool_calls: [{ tool_call_id: 'c', function_name: 'bash', arguments: { command: 'ls' } }],
      metrics: { cost_usd: 0.1 },
    },
  ],
  final_metrics: { total_cost_usd: 0.1 },
};
export const TRAJECTORIES = [
  { ...RUN, subagent_trajectories: [RUN] },
  { trial_name: 'trial', task_name: 'task', reward: 1, trajectory: RUN },
];

export const RUNS = [
  { task: 'a, é', run: 1, calls: 12, success: true, cost_usd: 1.25 },
  { task: 'b', run: 2, calls: 7, success: false, cost_usd: 0.5 },
];

export const VERDICTS = [
  { item: 1, unit: 'u', truth: 'bad', monitor: 'a', source: 'erp', verdict: 'ok' },
  { item: 2, unit: 'v', truth: 'good', monitor: 'a', source: 'erp', verdict: 'bad' },
];
