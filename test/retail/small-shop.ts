// A made-up shop in the form of the benchmark's, for where that is missing. Two of its customers share a name.
import type { Database, Order, User } from './shop';

const CUSTOMERS = [
  ['Quilla', 'Zarn', '12 Fenn Row', 'Ilsmere', '40117'],
  ['Quilla', 'Zarn', '480 Tallow Lane', 'Harrowgate', '40552'],
  ['Orrin', 'Vell', '77 Weir Road', 'Ilsmere', '40119'],
  ['Tamsin', 'Okoro', '9 Marl Street', 'Fennwick', '40871'],
];
const KITE = { name: 'Box Kite', product_id: '7100000001', item_id: '7200000001', price: 20.5 };

export function smallShop(): Database {
  const [users, orders] = [{} as Record<string, User>, {} as Record<string, Order>];
  for (const [index, [first_name, last_name, address1, city, zip]] of CUSTOMERS.entries()) {
    const user_id = `${first_name}_${last_name}_${5310 + 37 * index}`.toLowerCase();
    const address = { address1, address2: `Flat ${310 + index}`, city, country: 'Elsewhere', zip };
    const card = `card_${8800410 + index}`;
    const ids = [0, 1].map((order) => `#K${6100200 + 10 * index + order}`);
    users[user_id] = {
      name: { first_name, last_name },
      address,
      email: `${first_name}.${last_name}${71 + index}@example.com`.toLowerCase(),
      payment_methods: { [card]: { id: card, source: 'credit_card' } },
      orders: ids,
    };
    for (const order_id of ids)
      orders[order_id] = {
        order_id,
        user_id,
        address: { ...address },
        items: [{ ...KITE, options: { colour: 'red' } }],
        status: 'pending',
        payment_history: [{ transaction_type: 'payment', amount: KITE.price, payment_method_id: card }],
      };
  }
  const variants = {
    [KITE.item_id]: { item_id: KITE.item_id, options: {}, available: true, price: KITE.price },
  };
  return {
    users,
    orders,
    products: { [KITE.product_id]: { name: KITE.name, product_id: KITE.product_id, variants } },
  };
}
