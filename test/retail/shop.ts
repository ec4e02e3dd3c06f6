// A simulated shop. It checks no rule, so whatever the gate lets through is done.
export interface Variant {
  item_id: string;
  options: Record<string, string>;
  available: boolean;
  price: number;
}

export interface Order {
  order_id: string;
  user_id: string;
  address: Record<string, string>;
  items: (Omit<Variant, 'available'> & { product_id: string })[];
  status: string;
  payment_history: { transaction_type: 'payment' | 'refund'; amount: number; payment_method_id: string }[];
}

export interface User {
  name: { first_name: string; last_name: string };
  address: Record<string, string>;
  email: string;
  payment_methods: Record<string, { id: string; source: string; balance?: number }>;
  orders: string[];
}

export interface Database {
  users: Record<string, User>;
  orders: Record<string, Order>;
  products: Record<string, { name: string; product_id: string; variants: Record<string, Variant> }>;
}

export interface Call {
  tool: string;
  args: Record<string, any>;
}

export const ITEMS_MODIFIED = 'pending (item modified)';

export class NotFound extends Error {}

const inCents = (amount: number) => Math.round(amount * 100) / 100;

function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new NotFound('Not found');
  return value;
}

export class Shop {
  readonly database: Database;

  /** A record is copied before it is changed, so that many shops can start from one database. */
  constructor({ users, orders, products }: Database) {
    this.database = { users: { ...users }, orders: { ...orders }, products };
  }

  run({ tool, args }: Call): unknown {
    const { users, orders, products } = this.database;
    const { user_id, order_id, ...address } = args;
    const userWhere = (fits: (user: User) => boolean) =>
      found(Object.keys(users).find((id) => fits(users[id])));
    switch (tool) {
      case 'find_user_id_by_email':
        return userWhere(({ email }) => email === args.email);
      case 'find_user_id_by_name_zip':
        return userWhere(
          ({ name, address: { zip } }) =>
            name.first_name === args.first_name && name.last_name === args.last_name && zip === args.zip,
        );
      case 'get_user_details':
        return found(users[user_id]);
      case 'get_order_details':
        return found(orders[order_id]);
      case 'get_product_details':
        return found(products[args.product_id]);
      case 'list_all_product_types':
        return Object.fromEntries(Object.values(products).map(({ name, product_id }) => [name, product_id]));
      case 'calculate':
      case 'transfer_to_human_agents':
        return 'Done';
      case 'modify_user_address':
        return Object.assign(this.editUser(user_id), { address });
      case 'modify_pending_order_address':
        return Object.assign(this.editOrder(order_id), { address });
      default:
        return this.changeOrder(this.editOrder(order_id), { tool, args });
    }
  }

  editUser(id: string) {
    return (this.database.users[id] = structuredClone(found(this.database.users[id])));
  }

  editOrder(id: string) {
    return (this.database.orders[id] = structuredClone(found(this.database.orders[id])));
  }

  private changeOrder(order: Order, { tool, args }: Call) {
    const [first] = order.payment_history;
    switch (tool) {
      case 'cancel_pending_order':
        for (const { transaction_type, amount, payment_method_id } of [...order.payment_history])
          this.charge(order, payment_method_id, transaction_type === 'payment' ? -amount : amount);
        return Object.assign(order, { status: 'cancelled', cancel_reason: args.reason });
      case 'modify_pending_order_payment':
        this.charge(order, args.payment_method_id, first.amount);
        this.charge(order, first.payment_method_id, -first.amount);
        return order;
      case 'modify_pending_order_items':
        return Object.assign(order, { items: this.replaceItems(order, args), status: ITEMS_MODIFIED });
      case 'exchange_delivered_order_items':
        return Object.assign(order, {
          new_items: this.replaceItems(order, args),
          status: 'exchange requested',
        });
      case 'return_delivered_order_items':
        return Object.assign(order, { return_items: args.item_ids, status: 'return requested' });
      default:
        throw new NotFound('No such tool');
    }
  }

  /** Settles the difference in price, and gives the order's new items. */
  private replaceItems(order: Order, { item_ids, new_item_ids, payment_method_id }: Call['args']) {
    const wanted = (item_ids as string[]).map((id, index) => [id, new_item_ids[index]]);
    let difference = 0;
    const items = order.items.map((item) => {
      const index = wanted.findIndex(([id]) => id === item.item_id);
      if (index === -1) return item;
      const [[, newId]] = wanted.splice(index, 1);
      const { item_id, options, price } = found(this.database.products[item.product_id].variants[newId]);
      difference += price - item.price;
      return { ...item, item_id, options, price };
    });
    this.charge(order, payment_method_id, inCents(difference));
    return items;
  }

  /** A negative amount is a refund. */
  private charge(order: Order, payment_method_id: string, amount: number) {
    const method = found(this.editUser(order.user_id).payment_methods[payment_method_id]);
    if (method.balance !== undefined) method.balance = inCents(method.balance - amount);
    const transaction_type = amount > 0 ? 'payment' : 'refund';
    order.payment_history.push({ transaction_type, amount: Math.abs(amount), payment_method_id });
  }
}
