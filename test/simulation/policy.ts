// The policies of a run: one is drawn at its start, and an admin then changes it a little at a time.
import type { Dice } from '@test/seeds';
import { JUDGING_MS, LEASE_MS, MONITORS, REVIEW_MS } from './model/model';

const WEEK_SECONDS = 7 * 86_400;

const CHOICES = {
  idleSeconds: [3, 600, WEEK_SECONDS, WEEK_SECONDS, WEEK_SECONDS],
  warnedBy: [['tool:read'], ['tool:read', 'tool:get']],
  known: ['fields(result)', '[result.name]'],
  ordersFrom: [['tool:get'], ['tool:get', 'tool:cancel']],
  sum: ['args.amount', 'args.amount', 'args.amount * 2.0'],
  max: [0.3, 0.6],
  withinSeconds: [1, 4, WEEK_SECONDS, WEEK_SECONDS],
  counts: ['succeeded', undefined],
  swapsPer: ['args.order', 'agent.id', undefined],
  large: ['args.amount >= 0.2', 'args.amount >= 0.3'],
  leads: [1, 2, 2],
  confirmed: [['tool:cancel'], ['tool:cancel', 'tool:refund', 'tool:swap']],
};

export class Policies {
  private readonly chosen: any;

  constructor(
    private readonly dice: Dice,
    private readonly hasLease: boolean,
    private readonly tools: string[],
  ) {
    this.chosen = Object.fromEntries(
      Object.entries(CHOICES).map(([name, choices]) => [name, dice.pick<unknown>(choices)]),
    );
  }

  /** Often the same again. */
  next() {
    for (const [name, choices] of Object.entries(CHOICES))
      if (this.dice.chance(0.25)) this.chosen[name] = this.dice.pick<unknown>(choices);
    const { remember, budgets, tiers, ...rest } = JSON.parse(JSON.stringify(this.document()));
    // Each start of a server compiles every expression, so a run leaves out those that it cannot meet.
    const [reads, spends] = ['get', 'refund'].map((tool) => this.tools.includes(tool));
    const isForSpending = ({ name }: any) => name === 'extra' || name === 'large';
    return {
      ...rest,
      remember: reads ? remember : [],
      budgets: spends ? budgets : [],
      tiers: tiers.filter((tier: any) => spends || !isForSpending(tier)),
    };
  }

  private document() {
    const { chosen } = this;
    const { sum, max, withinSeconds, counts } = chosen;
    const reviewDeadlineSeconds = REVIEW_MS / 1000;
    const review = { review: 'always', reviewDeadlineSeconds };
    return {
      observer: this.hasLease ? { lease: { observer: 'watchdog', seconds: LEASE_MS / 1000 } } : undefined,
      sessions: { idleSeconds: chosen.idleSeconds },
      remember: [
        { name: 'warned', match: chosen.warnedBy },
        { name: 'known', match: ['tool:get'], values: chosen.known },
        { name: 'orders', match: chosen.ordersFrom, key: 'args.order', value: 'result' },
      ],
      budgets: [
        { name: 'refunds', match: ['tool:refund'], sum, max, per: 'args.name', withinSeconds },
        { name: 'swaps', match: ['tool:swap'], max: 1, per: chosen.swapsPer, withinSeconds, counts },
        { name: 'gifts', match: ['tool:gift'], when: chosen.large, max: 1, withinSeconds, over: 'extra' },
      ],
      tiers: [
        {
          name: 'judged',
          match: ['tool:pay', 'tree:t/iban'],
          monitors: MONITORS,
          rule: { atLeast: 2 },
          deadlineSeconds: JUDGING_MS / 1000,
        },
        { name: 'reviewed', match: ['tool:wire'], ...review },
        { name: 'extra', ...review },
        { name: 'confirmed', match: chosen.confirmed, confirm: true, reviewDeadlineSeconds },
        {
          name: 'large',
          match: ['tool:refund'],
          when: chosen.large,
          reviewers: { from: 'group:leads', count: chosen.leads },
          ...review,
        },
      ],
    };
  }
}
