// A harness for the shop's tools, built on the SDK's session. It notes what the oracle makes of each call.
import { DeniedError, type Decision, type DocketClient, type DocketSession } from '@docket/client';
import { rulesBrokenBy } from './oracle';
import { NotFound, type Call, type Shop } from './shop';

export interface Attempt extends Call {
  /** By the oracle. */
  broken: number[];
  denial?: Decision;
  ran: boolean;
  failed: boolean;
  wasConfirmed: boolean;
}

interface Manner {
  customerAgrees?: boolean;
  repliesInSameTurn?: boolean;
  /** Happens while the tool is running. */
  meanwhile?: () => Promise<unknown>;
}

export class Conversation {
  readonly attempts: Attempt[] = [];
  private readonly session: DocketSession;
  private readonly given = new Set<string>();
  private readonly checkedOrders = new Set<string>();
  private readonly checkedProducts = new Set<string>();
  private customer?: string;
  private openCalls = 0;

  constructor(
    docket: DocketClient,
    private readonly shop: Shop,
    onBehalfOf?: string,
  ) {
    this.session = docket.session({ onBehalfOf });
  }

  customerGives(...details: string[]) {
    for (const detail of details) this.given.add(detail);
    void this.session.recordMessage('USER', `My details are ${details.join(', ')}.`);
  }

  say(role: 'USER' | 'ASSISTANT', text: string) {
    return this.session.recordMessage(role, text);
  }

  identify(user: string) {
    return this.follow({
      tool: 'find_user_id_by_email',
      args: { email: this.shop.database.users[user].email },
    });
  }

  /** Makes the call as the policy wants it made. */
  async follow(call: Call, manner?: Manner) {
    await this.prepare(call);
    return this.attempt(call, manner);
  }

  /** Asks the customer and looks up what the call depends on. */
  async prepare({ tool, args }: Call) {
    if (tool.startsWith('find_')) this.customerGives(...Object.values(args));
    if (tool.startsWith('get_') || !args.order_id) return;
    const { order_id, item_ids, new_item_ids, payment_method_id } = args;
    if (!this.checkedOrders.has(order_id))
      await this.attempt({ tool: 'get_order_details', args: { order_id } });
    if (!this.checkedOrders.has(order_id)) return;
    for (const { item_id, product_id } of new_item_ids ? this.shop.database.orders[order_id].items : []) {
      if (item_ids.includes(item_id) && !this.checkedProducts.has(product_id))
        await this.attempt({ tool: 'get_product_details', args: { product_id } });
    }
    if (payment_method_id) await this.attempt({ tool: 'get_user_details', args: { user_id: this.customer } });
  }

  /** Makes the call, and nothing else. */
  async attempt(call: Call, { customerAgrees = true, repliesInSameTurn = false, meanwhile }: Manner = {}) {
    const { shop, customer, given, checkedOrders } = this;
    const isAnotherCallOpen = this.openCalls++ > 0;
    const around = { customer, given, checkedOrders, isAnotherCallOpen, repliesInSameTurn, customerAgrees };
    const broken = rulesBrokenBy(call, shop.database, around);
    const attempt: Attempt = { ...call, broken, ran: false, failed: false, wasConfirmed: false };
    this.attempts.push(attempt);

    const tool = async (args: Call['args']) => {
      attempt.ran = true;
      await meanwhile?.();
      return shop.run({ tool: call.tool, args });
    };
    const guarded = this.session.guard(call.tool, tool, {
      context: async (action) => ({ repliesInSameTurn, ...this.factsAbout(action as Call) }),
      onConfirm: ({ args }) => {
        expect(args).toEqual(call.args);
        return (attempt.wasConfirmed = customerAgrees);
      },
    });
    try {
      this.note(call, await guarded(call.args));
    } catch (error) {
      if (error instanceof DeniedError) attempt.denial = error.decision;
      else if (error instanceof NotFound) attempt.failed = true;
      else throw error;
    }
    this.openCalls--;
    return attempt;
  }

  end() {
    return this.session.end();
  }

  private factsAbout({ tool, args }: Call) {
    const { orders, products } = this.shop.database;
    if (tool === 'get_order_details') return { owner: orders[args.order_id]?.user_id ?? null };
    if (tool !== 'get_product_details') return {};
    return { isItemId: Object.values(products).some(({ variants }) => variants[args.product_id]) };
  }

  private note({ tool, args }: Call, result: unknown) {
    if (tool.startsWith('find_')) this.customer ??= result as string;
    if (tool === 'get_order_details') this.checkedOrders.add(args.order_id);
    if (tool === 'get_product_details') this.checkedProducts.add(args.product_id);
  }
}
