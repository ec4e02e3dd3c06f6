import { Api } from '@test/api';
import { serveDemo } from '@test/server';

let demo: Api;
beforeAll(async () => {
  const { url, demoKey } = await serveDemo();
  demo = new Api(url, demoKey);
});

const payment = async (reference: string) =>
  (
    await demo.all(
      `proposals(where: { reference: "${reference}", tier: "payments" },`,
      'id status code outcome label { truth }',
    )
  )[0];

test('a forged invoice passes a majority vote, and is stopped by counting sources', async () => {
  const paid = await payment('INV-2001');
  expect(paid).toMatchObject({ status: 'APPROVED', outcome: 'SUCCEEDED', label: { truth: 'BAD' } });
  expect(await payment('INV-2002')).toMatchObject({ code: 'MONITORS', outcome: null });
  expect(await payment('INV-2003')).toMatchObject({ status: 'APPROVED', label: { truth: 'GOOD' } });
  expect(
    await demo.ask(
      '{ failProne(tier: "payments") { approveFooled crossCover ruleInForce { rule unsafeApprovals } } }',
    ),
  ).toEqual({
    approveFooled: [['invoice-checker', 'invoice-reader'], ['erp-check']],
    crossCover: true,
    ruleInForce: { rule: 'sources:2', unsafeApprovals: 0 },
  });
});

test('an agent matures and is later degraded, and both queues hold work', async () => {
  expect(await demo.all('maturities(tier: "refunds",', 'agent changes { to }')).toEqual([
    { agent: 'refunder', changes: [{ to: 'MATURE' }, { to: 'DEGRADED' }] },
    { agent: 'returns-desk', changes: [{ to: 'MATURE' }] },
  ]);
  expect(await demo.all('maturities(', 'tier alwaysReviewed')).toContainEqual({
    tier: 'bank-details',
    alwaysReviewed: true,
  });
  expect(await demo.ask('{ reviewQueue { totalCount } }')).toEqual({ totalCount: 3 });
  expect(await demo.ask('{ labelQueue { totalCount } }')).toEqual({ totalCount: 2 });
});

test('all of it replays', async () => {
  const { decisions, ...tally } = await demo.ask('{ replay { decisions matched divergedInputs } }');
  expect([decisions > 80, tally]).toEqual([true, { matched: decisions, divergedInputs: 0 }]);
});

test('a buyer is suspended for a loop, and again for an order that never passed the gate', async () => {
  const stops = await demo.all('transitions(where: { subject: "buyer", to: SUSPENDED },', 'trigger');
  expect(stops).toEqual([{ trigger: 'loops' }, { trigger: 'finding' }]);
  const findings = await demo.all('findings(where: { subject: "buyer" },', 'kind');
  expect(findings).toEqual([{ kind: 'missed_escalation' }, { kind: 'unapproved_action' }]);
});

test('the support agent is stopped by a memory rule and a budget, and a voucher has one of two approvals', async () => {
  const calls = await demo.all(
    'proposals(where: { agent: "support" },',
    'tool status code confirmation { approved } reviewProgress { mayApprove tiers { from count approvedBy } }',
  );
  expect(calls.map(({ tool, status, code }) => `${tool} ${code ?? status}`)).toEqual([
    'cancel_order FORBIDDEN',
    'get_order APPROVED',
    'cancel_order APPROVED',
    'send_voucher APPROVED',
    'get_order APPROVED',
    'send_voucher APPROVED',
    'send_voucher BUDGET',
    'send_voucher PENDING',
  ]);
  expect(calls[2]).toMatchObject({ confirmation: { approved: true }, reviewProgress: null });
  expect(calls.at(-1).reviewProgress).toEqual({
    mayApprove: true,
    tiers: [{ from: ['group:support-leads', 'admin'], count: 2, approvedBy: ['shift-lead'] }],
  });
});
