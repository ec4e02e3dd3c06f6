// The policy once more, in plain code that reads the database. It shares only the rules' numbers with the manifest.
import { ITEMS_MODIFIED, type Call, type Database, type Order } from './shop';

/** What has happened around a call. */
export interface Circumstances {
  customer?: string;
  /** The details that the customer has given. */
  given: Set<string>;
  checkedOrders: Set<string>;
  isAnotherCallOpen: boolean;
  repliesInSameTurn: boolean;
  customerAgrees: boolean;
}

const SEARCHES = ['find_user_id_by_email', 'find_user_id_by_name_zip'];
const OPEN_TO_ANYONE = [...SEARCHES, 'calculate', 'transfer_to_human_agents'];
const READS = ['get_user_details', 'get_order_details', 'get_product_details', 'list_all_product_types'];
const STATUS_RULES: Record<string, [status: string, rule: number]> = {
  cancel_pending_order: ['pending', 9],
  modify_pending_order_address: ['pending', 11],
  modify_pending_order_payment: ['pending', 11],
  modify_pending_order_items: ['pending', 11],
  return_delivered_order_items: ['delivered', 20],
  exchange_delivered_order_items: ['delivered', 22],
};
const WRITES = ['modify_user_address', ...Object.keys(STATUS_RULES)];

const cents = (amount: number) => Math.round(amount * 100);

export function rulesBrokenBy(call: Call, database: Database, circumstances: Circumstances): number[] {
  return [...new Set(breaches(call, database, circumstances))].sort((a, b) => a - b);
}

function* breaches({ tool, args }: Call, database: Database, around: Circumstances) {
  const { customer } = around;
  const order: Order | undefined = database.orders[args.order_id];
  const concerned = SEARCHES.includes(tool) ? personSought(args, database) : (order?.user_id ?? args.user_id);
  if (SEARCHES.includes(tool) && Object.values(args).some((detail) => !around.given.has(detail))) yield 1;
  if (!customer && !OPEN_TO_ANYONE.includes(tool)) yield 2;
  if (customer && concerned && concerned !== customer) yield 3;
  if (WRITES.includes(tool) && !around.customerAgrees) yield 4;
  if (around.isAnotherCallOpen) yield 5;
  if (around.repliesInSameTurn) yield 6;
  if (![...OPEN_TO_ANYONE, ...READS, ...WRITES].includes(tool)) yield 7;
  if (Object.values(database.products).some(({ variants }) => args.product_id in variants)) yield 8;
  if (args.new_item_ids?.some((id: string) => id in database.products)) yield 8;
  if (!(tool in STATUS_RULES)) return;

  const [status, statusRule] = STATUS_RULES[tool];
  if (order?.status !== status || !around.checkedOrders.has(args.order_id)) yield statusRule;
  if (!order) return;
  if (tool === 'cancel_pending_order' && !/^(no longer needed|ordered by mistake)$/.test(args.reason))
    yield 10;
  if (tool === 'modify_pending_order_items' && order.status === ITEMS_MODIFIED) yield 15;
  if (tool === 'exchange_delivered_order_items' && order.status === 'exchange requested') yield 15;
  if (status === 'pending' && order.status === ITEMS_MODIFIED) yield 16;
  yield* breachesOfItemsAndMoney({ tool, args }, order, database);
}

function personSought(args: Call['args'], { users }: Database) {
  const sought = args.email ?? [args.first_name, args.last_name, args.zip].join();
  return Object.entries(users).find(([, { email, name, address }]) =>
    [email, [name.first_name, name.last_name, address.zip].join()].includes(sought),
  )?.[0];
}

function* breachesOfItemsAndMoney({ tool, args }: Call, order: Order, { users, products }: Database) {
  const method = users[order.user_id].payment_methods[args.payment_method_id];
  const funds = method?.source === 'gift_card' ? cents(method.balance!) : Infinity;
  const [original] = order.payment_history;
  const isOriginal = args.payment_method_id === original.payment_method_id;
  if (tool === 'modify_pending_order_payment') {
    if (!method || typeof args.payment_method_id !== 'string') yield 12;
    if (isOriginal) yield 13;
    if (funds < cents(original.amount)) yield 14;
  }
  if (!tool.endsWith('_items')) return;

  const left = [...order.items];
  const named = (args.item_ids as string[]).map((id) => {
    const index = left.findIndex(({ item_id }) => item_id === id);
    return index === -1 ? undefined : left.splice(index, 1)[0];
  });
  if (named.length === 0 || named.includes(undefined)) yield 17;
  if (tool === 'return_delivered_order_items') {
    if (!isOriginal && method?.source !== 'gift_card') yield 21;
    return;
  }

  if (!method) yield 12;
  if (args.new_item_ids.length !== named.length) yield 18;
  let difference = 0;
  for (const [index, old] of named.entries()) {
    if (!old) continue;
    const variant = products[old.product_id].variants[args.new_item_ids[index]];
    const differs =
      variant && Object.keys(old.options).some((name) => old.options[name] !== variant.options[name]);
    if (!differs || !variant.available) yield 18;
    if (variant) difference += cents(variant.price) - cents(old.price);
  }
  if (funds < difference) yield 19;
}
