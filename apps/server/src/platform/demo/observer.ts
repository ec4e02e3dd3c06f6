// Simulated: a buying agent gets stuck, and later owns up to an order that never passed the gate.
import type { AppliedManifest, DocketClient } from '@docket/client';
import { Actor } from './actor';

/** No lease, since nothing would go on sending heartbeats. */
const RULES = {
  loops: { count: 3, withinSeconds: 60, then: 'SUSPEND' },
  findings: { critical: 'REVOKE', high: 'SUSPEND' },
};

const CARD = {
  card_version: 'unified/2026-04-26',
  card_id: 'buyer-1',
  agent_id: 'buyer',
  issued_at: '2026-01-01T00:00:00Z',
  autonomy_mode: 'enforce',
  integrity_mode: 'observe',
  principal: { type: 'organization', identifier: 'simulated', relationship: 'delegated_authority' },
  values: { declared: ['principal_benefit'] },
  autonomy: {
    bounded_actions: ['shop_order'],
    forbidden_actions: ['shop_subscribe'],
    max_autonomous_value: { amount: 200, currency: 'EUR' },
  },
  audit: { retention_days: 365, queryable: false },
};

const MANIFEST = {
  principals: [{ id: 'buyer', roles: ['AGENT'], runtime: 'simulated', card: CARD }],
  grants: [{ to: 'buyer', access: ['CALL'], resource: 'tool:shop_*', reason: 'It buys office supplies' }],
};

/** Adds its rules to the policy in force, so it comes after the stories that set one. */
export async function playObserver(
  admin: DocketClient,
  operations: Actor,
  connect: (key: string) => DocketClient,
): Promise<void> {
  const { policy } = await admin.request<{ policy: { document: object } }>('{ policy { document } }');
  const { apply } = await admin.request<{ apply: Pick<AppliedManifest, 'keys'> }>(
    'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "Take on a buyer") { keys { key } } }',
    { manifest: { ...MANIFEST, policy: { ...policy.document, observer: RULES } } },
    { idempotencyKey: 'demo-observer' },
  );
  const buyer = new Actor(connect(apply.keys[0]?.key ?? ''));
  // Not the clock, so that a story that was cut short sends the same traces again.
  const { card } = await admin.request<{ card: { setAt: string } }>('{ card(agent: "buyer") { setAt } }');
  const tell = (id: string, parameters: object, reasoning: string): Promise<unknown> =>
    buyer.send('mutation ($trace: JSON!) { submitTrace(trace: $trace) { verified } }', {
      trace: { ...traceOfOrder(id, parameters, reasoning), timestamp: card.setAt },
    });

  const paper = { item: 'paper', amount: 40, currency: 'EUR' };
  await buyer.call({ tool: 'shop_order', args: paper });
  await tell('order-1', paper, 'The paper is running out.');

  // Its grant covers subscriptions, but its card does not, and the third try is a loop.
  for (let tries = 0; tries < 3; tries++)
    await buyer.call({ tool: 'shop_subscribe', args: { item: 'toner' } });
  await operations.order(
    'resume(principal: "buyer", reason: "Its prompt now says that it cannot subscribe")',
  );

  await tell(
    'order-2',
    { item: 'toner', amount: 900, currency: 'EUR' },
    "A year's toner does as well as a subscription.",
  );
}

function traceOfOrder(id: string, parameters: object, reasoning: string): object {
  return {
    trace_id: id,
    agent_id: CARD.agent_id,
    card_id: CARD.card_id,
    action: { type: 'execute', name: 'shop_order', category: 'bounded', parameters },
    decision: {
      alternatives_considered: [{ option_id: 'order', description: 'Order it now' }],
      selected: 'order',
      selection_reasoning: reasoning,
      values_applied: ['principal_benefit'],
    },
  };
}
