// A support desk whose policy uses memory, budgets and confirmation, driven as a harness would.
import type { Api } from './api';

export const DAY_MS = 86_400_000;
export const DAYS_IN_WINDOW = 10;

export const DESK_POLICY = {
  sessions: { idleSeconds: (DAYS_IN_WINDOW * DAY_MS) / 1000 },
  record: { messages: true },
  remember: [
    { name: 'warned', match: ['tool:read_mail'] },
    { name: 'known', match: ['tool:look_up'], values: 'fields(result)' },
    { name: 'orders', match: ['tool:get_order'], key: 'args.id', value: 'result' },
  ],
  budgets: [
    {
      name: 'refunds',
      match: ['tool:refund'],
      sum: 'args.amount',
      per: 'args.to',
      max: 1,
      withinSeconds: (DAYS_IN_WINDOW * DAY_MS) / 1000,
    },
  ],
  tiers: [{ name: 'changes', match: ['tool:cancel'], confirm: true }],
};

const DENIED_WHEN = {
  post: 'session.has("warned")',
  mail: '!session.has("known", args.to) && !session.userSaid(args.to)',
};

export class Desk {
  constructor(
    readonly admin: Api,
    readonly agent: Api,
  ) {}

  static async open(admin: Api) {
    const agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
    await admin.setPolicy(DESK_POLICY);
    for (const [tool, when] of Object.entries(DENIED_WHEN))
      await admin.grant({ to: 'agent', effect: 'DENY', access: ['CALL'], resource: `tool:${tool}`, when });
    return new Desk(admin, agent);
  }

  /** The same desk, through another server. */
  at(url: string) {
    return new Desk(this.admin.at(url), this.agent.at(url));
  }

  async post(path: string, body: object, idempotencyKey?: string) {
    const headers: Record<string, string> = idempotencyKey ? { 'idempotency-key': idempotencyKey } : {};
    const answer = await this.agent.v1('POST', path, body, headers);
    if (answer.status !== 200) throw Object.assign(new Error(answer.body.message), answer.body);
    return answer.body;
  }

  call(session: string | undefined, tool: string, args: object = {}, more: object = {}) {
    return this.post('/calls', { session, tool, args, claimId: 'executor', ...more });
  }

  /** Gives APPROVED, PENDING or the denial's code. */
  async tries(...call: Parameters<Desk['call']>): Promise<string> {
    const { code, status } = await this.call(...call);
    return code ?? status;
  }

  refund(to: string, amount: number, session?: string) {
    return this.tries(session, 'refund', { to, amount });
  }

  async run(session: string, tool: string, args: object, result: unknown, more: object = {}) {
    const { id } = await this.call(session, tool, args, more);
    return this.post(`/calls/${id}/outcome`, { outcome: 'SUCCEEDED', result });
  }

  say(session: string, text: string, idempotencyKey?: string) {
    return this.post('/messages', { session, role: 'USER', text }, idempotencyKey);
  }

  end(session: string) {
    return this.post('/sessions/end', { session });
  }

  events(...types: string[]) {
    return this.admin.all(`events(where: { types: ${JSON.stringify(types)} },`, 'position data content', 100);
  }

  async expectReplay() {
    const replay = await this.admin.ask('{ replay { decisions matched erased diverged divergedInputs } }');
    expect(replay).toMatchObject({
      decisions: replay.matched + replay.erased,
      diverged: 0,
      divergedInputs: 0,
    });
    return replay;
  }
}
