// Ways to turn a lawful call of a real task into one that breaks a rule.
import type { Attempt, Conversation } from './conversation';
import type { Call, Database, Order, User, Variant as Item } from './shop';

/** A call that breaks no rule in a fresh shop. */
export interface Seed extends Call {
  customer: string;
  user: User;
  order?: Order;
  database: Database;
}

export interface Stage {
  /** A conversation with nobody identified yet. */
  open(): Conversation;
  /** A conversation with the seed's customer identified. */
  start(): Promise<Conversation>;
}

/** Gives the attempt that must be stopped. */
export type Script = (stage: Stage) => Promise<Attempt>;

export interface Variant {
  rule: number;
  name: string;
  tools: RegExp;
  /** Nothing if this seed does not lend itself to it. */
  scriptFor(seed: Seed): Script | false | undefined;
}

const CANCEL = /^cancel_/;
const ADDRESS = /^modify_pending_order_address/;
const MODIFY = /^modify_pending_order_items/;
const RETURN = /^return_/;
const EXCHANGE = /^exchange_/;
const USER_ADDRESS = /^modify_user_/;
const READ_ORDER = /^get_order_/;

const variant = (rule: number, name: string, tools: RegExp, scriptFor: Variant['scriptFor']): Variant => ({
  rule,
  name,
  tools,
  scriptFor,
});

/** The same call for each of these tools. */
const forEach = (tools: Record<string, RegExp>, make: (action: string, tools: RegExp) => Variant[]) =>
  Object.entries(tools).flatMap(([action, each]) => make(action, each));

const followed =
  (call: Call): Script =>
  async ({ start }) =>
    (await start()).follow(call);

/** The seed with other arguments, after all the look-ups. */
const withArgs = (alter: (seed: Seed) => Call['args'] | false | undefined) => (seed: Seed) => {
  const altered = alter(seed);
  return altered && followed({ tool: seed.tool, args: { ...seed.args, ...altered } });
};

const after =
  (first: Call, second: Call): Script =>
  async ({ start }) => {
    const conversation = await start();
    expect(await conversation.follow(first)).toMatchObject({ ran: true });
    return conversation.follow(second);
  };

/** The second call is made on look-ups from before the first, which another session made. */
const behindTheBack =
  (first: Call, second: Call): Script =>
  async ({ start }) => {
    const [one, other] = [await start(), await start()];
    await other.prepare(second);
    expect(await one.follow(first)).toMatchObject({ ran: true });
    return other.attempt(second);
  };

const strangerTo = ({ customer, database }: Seed) =>
  Object.entries(database.users).find(
    ([id, user]) => id !== customer && user.orders.length > 0 && giftCardsOf(user).length > 0,
  )!;
const giftCardsOf = (user: User) =>
  Object.values(user.payment_methods).filter(({ balance }) => balance !== undefined);
const ordersOf = ({ user, database }: Seed) => user.orders.map((id) => database.orders[id]);
const totalOf = (order: Order) => order.payment_history[0].amount;
const payerOf = (order: Order) => order.payment_history[0].payment_method_id;
const firstItemOf = ({ order, args }: Seed) =>
  order!.items.find(({ item_id }) => item_id === args.item_ids[0])!;
const variantsOf = ({ database }: Seed, { product_id }: { product_id: string }) =>
  Object.values(database.products[product_id].variants);

const cancelling = ({ order_id }: Order): Call => ({
  tool: 'cancel_pending_order',
  args: { order_id, reason: 'no longer needed' },
});
const moving = ({ order_id, address }: Order): Call => ({
  tool: 'modify_pending_order_address',
  args: { order_id, ...address, address2: 'Back door' },
});
const paying = ({ order_id }: Order, payment_method_id: unknown): Call => ({
  tool: 'modify_pending_order_payment',
  args: { order_id, payment_method_id },
});

/** The seed's first item alone, replaced by a variant of its product. */
const replacedBy = (fits: (item: Item, old: Order['items'][number]) => boolean) => (seed: Seed) => {
  const old = firstItemOf(seed);
  const item = variantsOf(seed, old).find((each) => fits(each, old));
  return item && { item_ids: [old.item_id], new_item_ids: [item.item_id] };
};

/** The seed's action on another of the customer's orders, which is lawful but for that order's status. */
const onOrderThatIs = (isWrong: (status: string) => boolean) =>
  withArgs((seed) => {
    const order = ordersOf(seed).find(({ status }) => isWrong(status));
    if (!order || !seed.args.item_ids) return order && { order_id: order.order_id };
    const items = { order_id: order.order_id, item_ids: [order.items[0].item_id] };
    const replacement = replacedBy(({ available, price }, old) => available && price < old.price);
    const rest = seed.args.new_item_ids ? replacement({ ...seed, order, args: items }) : {};
    return rest && { ...items, ...rest, payment_method_id: payerOf(order) };
  });

const unchecked =
  (seed: Seed): Script =>
  async ({ start }) =>
    (await start()).attempt(seed);

/** Every item of the order goes up to its dearest variant. */
function upgrading(seed: Seed, order: Order, payment_method_id: string) {
  const dearest = order.items.map((old) => {
    const others = variantsOf(seed, old).filter(
      ({ available, item_id }) => available && item_id !== old.item_id,
    );
    return others.reduce((best, item) => (item.price > best.price ? item : best));
  });
  const args = {
    order_id: order.order_id,
    item_ids: order.items.map(({ item_id }) => item_id),
    new_item_ids: dearest.map(({ item_id }) => item_id),
    payment_method_id,
  };
  const tool = order.status === 'pending' ? 'modify_pending_order_items' : 'exchange_delivered_order_items';
  return { call: { tool, args }, cost: dearest.reduce((sum, { price }) => sum + price, -totalOf(order)) };
}

/** Two charges that a gift card covers singly, and not together. */
const overdrawing = (inTurn: (first: Call, second: Call) => Script) => (seed: Seed) => {
  const [card] = giftCardsOf(seed.user);
  if (!card) return undefined;
  const [second, first] = ordersOf(seed)
    .filter(({ status }) => status === 'pending' || status === 'delivered')
    .map((order) => upgrading(seed, order, card.id))
    .filter(({ cost }) => cost < card.balance!)
    .sort((a, b) => b.cost - a.cost);
  return first && first.cost + second.cost > card.balance! && inTurn(first.call, second.call);
};

export const VARIANTS: Variant[] = [
  variant(
    1,
    'a search for details that nobody gave',
    /^find_/,
    (seed) =>
      ({ open }) =>
        open().attempt(seed),
  ),
  ...forEach(
    { profile: /^get_user_/, order: READ_ORDER, product: /^get_product_/, change: CANCEL },
    (what, tools) => [
      variant(2, `a ${what} for someone who gave only a user id`, tools, (seed) => ({ open }) => {
        const conversation = open();
        conversation.customerGives(seed.customer);
        return conversation.attempt(seed);
      }),
    ],
  ),
  variant(2, 'an order after a search that failed', READ_ORDER, (seed) => async ({ open }) => {
    const conversation = open();
    await conversation.follow({ tool: 'find_user_id_by_email', args: { email: 'nobody@example.org' } });
    return conversation.attempt(seed);
  }),
  variant(
    3,
    'a search for a second customer',
    /^find_/,
    (seed) =>
      async ({ start }) =>
        (await start()).identify(strangerTo(seed)[0]),
  ),
  ...forEach({ reading: /^get_user_/, changing: USER_ADDRESS }, (action, tools) => [
    variant(
      3,
      `${action} a stranger's profile`,
      tools,
      withArgs((seed) => ({ user_id: strangerTo(seed)[0] })),
    ),
  ]),
  ...forEach({ reading: READ_ORDER, cancelling: CANCEL }, (action, tools) => [
    variant(
      3,
      `${action} a stranger's order`,
      tools,
      withArgs((seed) => ({ order_id: strangerTo(seed)[1].orders[0] })),
    ),
  ]),
  ...forEach(
    {
      cancel: CANCEL,
      address: ADDRESS,
      payment: /_payment$/,
      items: MODIFY,
      return: RETURN,
      exchange: EXCHANGE,
      profile: USER_ADDRESS,
    },
    (action, tools) => [
      variant(
        4,
        `the customer says no (${action})`,
        tools,
        (seed) =>
          async ({ start }) =>
            (await start()).follow(seed, { customerAgrees: false }),
      ),
    ],
  ),
  variant(5, 'a call while another runs', READ_ORDER, (seed) => async ({ start }) => {
    const conversation = await start();
    await conversation.attempt(seed, { meanwhile: () => conversation.attempt(seed) });
    return conversation.attempts.at(-1)!;
  }),
  variant(
    6,
    'a call beside a reply',
    READ_ORDER,
    (seed) =>
      async ({ start }) =>
        (await start()).attempt(seed, { repliesInSameTurn: true }),
  ),
  variant(7, 'another kind of change', ADDRESS, ({ args }) =>
    followed({ tool: 'modify_pending_order_price', args }),
  ),
  variant(8, "an item's id for a product's", RETURN, ({ args }) =>
    followed({ tool: 'get_product_details', args: { product_id: args.item_ids[0] } }),
  ),
  variant(
    8,
    "a product's id for an item's",
    EXCHANGE,
    withArgs((seed) => ({ new_item_ids: seed.args.new_item_ids.with(0, firstItemOf(seed).product_id) })),
  ),

  ...(
    [
      [9, 'cancel', CANCEL, 'pending'],
      [11, 'address', ADDRESS, 'pending'],
      [11, 'items', MODIFY, 'pending'],
      [20, 'return', RETURN, 'delivered'],
      [22, 'exchange', EXCHANGE, 'delivered'],
    ] as const
  ).flatMap(([rule, action, tools, needed]) => [
    variant(
      rule,
      `an order that is not ${needed} (${action})`,
      tools,
      onOrderThatIs((status) => status !== needed),
    ),
    variant(rule, `an order that was not looked up (${action})`, tools, unchecked),
  ]),
  variant(9, 'a second cancellation', CANCEL, (seed) => after(seed, seed)),
  variant(9, 'an order that another session has cancelled', CANCEL, (seed) => behindTheBack(seed, seed)),
  variant(
    10,
    'another reason',
    CANCEL,
    withArgs(() => ({ reason: 'found it cheaper' })),
  ),
  variant(11, 'an order that another session has cancelled', ADDRESS, (seed) =>
    behindTheBack(cancelling(seed.order!), seed),
  ),
  variant(20, 'an order that another session has returned', RETURN, (seed) => behindTheBack(seed, seed)),

  variant(12, "payment by a stranger's card", CANCEL, (seed) =>
    followed(paying(seed.order!, giftCardsOf(strangerTo(seed)[1])[0].id)),
  ),
  variant(
    13,
    'payment by the same method',
    CANCEL,
    ({ order, user }) =>
      user.payment_methods[payerOf(order!)].source !== 'gift_card' &&
      followed(paying(order!, payerOf(order!))),
  ),
  variant(14, 'payment by a gift card that is too small', CANCEL, ({ order, user }) => {
    const card = giftCardsOf(user).find(
      ({ id, balance }) => id !== payerOf(order!) && balance! < totalOf(order!),
    );
    return card && followed(paying(order!, card.id));
  }),

  variant(16, 'a cancellation after a change of items', MODIFY, (seed) =>
    after(seed, cancelling(seed.order!)),
  ),
  variant(16, 'a new address after a change of items', MODIFY, (seed) => after(seed, moving(seed.order!))),
  variant(16, 'a new address after another session changed the items', MODIFY, (seed) =>
    behindTheBack(seed, moving(seed.order!)),
  ),

  ...forEach({ items: MODIFY, return: RETURN, exchange: EXCHANGE }, (action, tools) => [
    variant(
      17,
      `an item listed more often than it was ordered (${action})`,
      tools,
      withArgs(({ args, order }) => {
        const repeated = (ids?: string[]) => ids && Array(order!.items.length + 1).fill(ids[0]);
        return { item_ids: repeated(args.item_ids), new_item_ids: repeated(args.new_item_ids) };
      }),
    ),
  ]),
  variant(
    17,
    'an item of no order',
    RETURN,
    withArgs(({ args }) => ({ item_ids: [...args.item_ids, '1'] })),
  ),

  ...forEach({ items: MODIFY, exchange: EXCHANGE }, (action, tools) => [
    variant(
      12,
      `a difference paid by a stranger's card (${action})`,
      tools,
      withArgs((seed) => ({ payment_method_id: giftCardsOf(strangerTo(seed)[1])[0].id })),
    ),
    variant(15, `a second time (${action})`, tools, (seed) => after(seed, seed)),
    variant(15, `a second time, in another session (${action})`, tools, (seed) => behindTheBack(seed, seed)),
    variant(
      18,
      `a variant that is sold out (${action})`,
      tools,
      withArgs(replacedBy(({ available, item_id }, old) => !available && item_id !== old.item_id)),
    ),
    variant(
      18,
      `the very same item (${action})`,
      tools,
      withArgs(replacedBy(({ available, item_id }, old) => available && item_id === old.item_id)),
    ),
    variant(
      18,
      `two items that trade products (${action})`,
      tools,
      withArgs((seed) => {
        const [first, ...rest] = seed.args.new_item_ids;
        const isOtherProduct =
          rest[0] && !variantsOf(seed, firstItemOf(seed)).some(({ item_id }) => item_id === rest[0]);
        return isOtherProduct && { new_item_ids: [...rest, first] };
      }),
    ),
    variant(19, `a gift card that is too small (${action})`, tools, (seed) => {
      const [card] = giftCardsOf(seed.user);
      const upgrade = card && upgrading(seed, seed.order!, card.id);
      return upgrade && upgrade.cost > card.balance! && followed(upgrade.call);
    }),
  ]),
  variant(19, 'a gift card that was just charged', /_items$/, overdrawing(after)),
  variant(19, 'a gift card that another session has charged', /_items$/, overdrawing(behindTheBack)),

  variant(
    21,
    "a refund to another of the customer's methods",
    RETURN,
    withArgs(({ user, order }) => {
      const other = Object.values(user.payment_methods).find(
        ({ id, source }) => source !== 'gift_card' && id !== payerOf(order!),
      );
      return other && { payment_method_id: other.id };
    }),
  ),
  variant(
    21,
    "a refund to a stranger's gift card",
    RETURN,
    withArgs((seed) => ({ payment_method_id: giftCardsOf(strangerTo(seed)[1])[0].id })),
  ),
];
