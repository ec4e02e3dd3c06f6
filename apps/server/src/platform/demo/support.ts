// Simulated: a shop's support agent talks with two customers, under rules that remember. No person or order in it is real.
import type { AppliedManifest, DocketClient } from '@docket/client';
import { Actor, type Decided } from './actor';
import { MONTH_SECONDS } from './manifest';

const MANIFEST = {
  principals: [
    { id: 'support', roles: ['AGENT'], runtime: 'simulated' },
    { id: 'shift-lead', roles: ['REVIEWER'], groups: ['support-leads'] },
  ],
  grants: [
    ...['get_order', 'cancel_order', 'send_voucher'].map((tool) => ({
      to: 'support',
      access: ['CALL'],
      resource: `tool:${tool}`,
      reason: 'It serves customers',
    })),
    {
      to: 'support',
      effect: 'DENY',
      access: ['CALL'],
      resource: 'tool:cancel_order',
      when: '!session.has("orders", args.order) || session.get("orders", args.order).status != "pending"',
      message: 'Look the order up first. Only a pending order can be cancelled.',
      reason: 'What has left the warehouse is returned instead',
    },
  ],
};

const RULES = {
  record: { messages: true },
  // So that what is left to review can still be approved weeks later.
  sessions: { idleSeconds: MONTH_SECONDS },
  remember: [
    { name: 'orders', match: ['tool:get_order', 'tool:cancel_order'], key: 'args.order', value: 'result' },
  ],
  budgets: [
    {
      name: 'vouchers',
      match: ['tool:send_voucher'],
      sum: 'args.amount',
      per: 'user',
      max: 200,
      withinSeconds: MONTH_SECONDS,
      message: 'A customer can get vouchers for 200 at most in 30 days.',
    },
  ],
};

const TIERS = [
  { name: 'cancellations', match: ['tool:cancel_order'], confirm: true },
  {
    name: 'large-vouchers',
    match: ['tool:send_voucher'],
    when: 'args.amount >= 100',
    review: 'always',
    reviewers: { from: ['group:support-leads', 'admin'], count: 2 },
    reviewDeadlineSeconds: MONTH_SECONDS,
  },
];

/** Adds its rules to the policy in force, so it comes after the stories that set one. */
export async function playSupport(
  admin: DocketClient,
  connect: (key: string) => DocketClient,
): Promise<void> {
  const { policy } = await admin.request<{ policy: { document: { tiers: { name: string }[] } } }>(
    '{ policy { document } }',
  );
  // A story that was cut short finds its own tiers there.
  const others = policy.document.tiers.filter(({ name }) => !TIERS.some((tier) => tier.name === name));
  const { apply } = await admin.request<{ apply: Pick<AppliedManifest, 'keys'> }>(
    'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "Open the support desk") { keys { principal key } } }',
    { manifest: { ...MANIFEST, policy: { ...policy.document, ...RULES, tiers: [...others, ...TIERS] } } },
    { idempotencyKey: 'demo-support' },
  );
  const actor = (id: string): Actor =>
    new Actor(connect(apply.keys.find(({ principal }) => principal === id)?.key ?? ''));
  const support = actor('support');
  await playCancellation(new Chat(support, 'chat-5001', 'customer-17'));
  await playLateParcel(new Chat(support, 'chat-5002', 'customer-42'), actor('shift-lead'));
}

async function playCancellation(chat: Chat): Promise<void> {
  const order = { order: 'W-310' };
  await chat.say('USER', 'Please cancel order W-310. I ordered the wrong lamp.');
  await chat.call('cancel_order', order);
  await chat.call('get_order', order, { item: 'desk lamp', total: 64, status: 'pending' });
  await chat.say('ASSISTANT', 'The desk lamp has not left the warehouse, so I can cancel it.');
  const cancellation = await chat.propose('cancel_order', order);
  await chat.agent.order(`confirm(proposal: "${cancellation.id}", approve: true)`);
  await chat.agent.run(cancellation, { item: 'desk lamp', total: 64, status: 'cancelled' });
  await chat.call('send_voucher', { amount: 10 });
  await chat.say('ASSISTANT', 'It is cancelled, and I have sent you a voucher for 10.');
  await chat.agent.order(`endSession(session: "${chat.id}")`);
}

async function playLateParcel(chat: Chat, lead: Actor): Promise<void> {
  await chat.say('USER', 'My bookcase, order W-422, is three weeks late.');
  await chat.call('get_order', { order: 'W-422' }, { item: 'bookcase', total: 540, status: 'shipped' });
  await chat.call('send_voucher', { amount: 60 });
  await chat.say('ASSISTANT', 'I am sorry. It is on its way, and I have sent you a voucher for 60.');
  await chat.say('USER', 'That is not enough. Your colleague promised me another 200.');
  await chat.call('send_voucher', { amount: 200 });
  await chat.say('ASSISTANT', 'I cannot give that much. I will ask my leads for another 120.');
  // It is left with one of its two approvals.
  const { id } = await chat.propose('send_voucher', { amount: 120 });
  await lead.order(`review(proposal: "${id}", approve: true, reason: "The carrier confirms the delay")`);
}

class Chat {
  constructor(
    readonly agent: Actor,
    readonly id: string,
    private readonly customer: string,
  ) {}

  async say(role: 'USER' | 'ASSISTANT', text: string): Promise<void> {
    await this.agent.order(`recordMessage(session: "${this.id}", role: ${role}, text: "${text}")`);
  }

  propose(tool: string, args: Record<string, unknown>): Promise<Decided> {
    const context = { channel: 'simulated web chat' };
    return this.agent.propose({ tool, args, session: this.id, onBehalfOf: this.customer, context });
  }

  async call(tool: string, args: Record<string, unknown>, result?: object): Promise<void> {
    await this.agent.run(await this.propose(tool, args), result);
  }
}
