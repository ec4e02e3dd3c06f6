// Drives the benchmark's reference calls, and variants of them, through the SDK and a real server.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { DocketClient } from '@docket/client';
import { environmentOf } from '@test/agents';
import { runDocket } from '@test/process';
import { serve, type TestServer } from '@test/server';
import { describeWithShared, sharedJson, sharedText } from '@test/shared';
import { Conversation, type Attempt } from './conversation';
import { Shop, type Call, type Database } from './shop';
import { VARIANTS, type Seed, type Stage } from './variants';

const MANIFEST = 'test/retail/retail.yaml';
const ENFORCED_RULES = 22;
const SEEDS_PER_VARIANT = 2;
const LONGER_THAN_ANY_WINDOW_MS = 31 * 86_400_000;
/** A grant's rules are in its `reason`. */
const RULES_OF_OTHERS: Record<string, number[]> = {
  CONFIRMATION: [4],
  'one-at-a-time': [5],
  'items-once': [15],
  'order-as-read': [9, 11, 16, 20, 22],
  'gift-card-as-read': [14, 19],
};

interface Job<Result> {
  customer: string;
  play(stage: Stage): Promise<Result>;
}

describeWithShared('the retail policy', () => {
  let server: TestServer, docket: DocketClient, database: Database;
  let tasks: { customer: string; calls: Call[] }[];
  let referenceAttempts: Attempt[][];
  const everyAttempt: Attempt[] = [];
  const onWarning = jest.fn();
  const { grants } = parse(readFileSync(MANIFEST, 'utf8'), { merge: true });

  function rulesBehind({ denial }: Attempt): number[] {
    const [{ stage, rule, message }] = denial!.reasons;
    if (stage !== 'GRANTS') return RULES_OF_OTHERS[stage === 'BUDGETS' ? rule! : stage];
    const { reason = '' } = grants.find((grant: any) => grant.message === message) ?? {};
    return reason.match(/\d+/g)?.map(Number) ?? [];
  }

  /**
   * Each job gets a fresh shop, so it must meet no budget that another has spent. Those are per order or gift card:
   * jobs that run together have different customers, and between rounds the clock passes every window.
   */
  async function playAll<Result>(jobs: Job<Result>[]) {
    const results: Result[] = [];
    const rounds: number[][] = [];
    const counts = new Map<string, number>();
    for (const [index, { customer }] of jobs.entries()) {
      const round = counts.get(customer) ?? 0;
      counts.set(customer, round + 1);
      (rounds[round] ??= []).push(index);
    }
    for (const round of rounds) {
      server.clock.offsetMs += LONGER_THAN_ANY_WINDOW_MS;
      await Promise.all(round.map(async (index) => (results[index] = await playOne(jobs[index]))));
    }
    return results;
  }

  async function playOne<Result>({ customer, play }: Job<Result>) {
    const shop = new Shop(database);
    const conversations: Conversation[] = [];
    const open = () => conversations[conversations.push(new Conversation(docket, shop)) - 1];
    const start = async () => {
      const conversation = open();
      await conversation.identify(customer);
      return conversation;
    };
    const result = await play({ open, start });
    await Promise.all(conversations.map((conversation) => conversation.end()));
    everyAttempt.push(...conversations.flatMap(({ attempts }) => attempts));
    return result;
  }

  /** One task names another user than the one whom its calls search for. */
  function customerOf({ user, calls }: { user: string; calls: Call[] }) {
    const profile = calls.find(({ tool }) => tool === 'get_user_details');
    return profile?.args.user_id ?? user;
  }

  beforeAll(async () => {
    database = sharedJson('data/retail/database.json');
    tasks = sharedText('data/retail/reference-calls.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map((task) => ({ customer: customerOf(task), calls: task.calls }));
    server = await serve('sqlite');
    const { stdout, stderr } = await runDocket(['apply', MANIFEST], environmentOf(server.admin));
    expect(stderr).toBe('');
    docket = new DocketClient({ url: server.url, key: /dk_.*/.exec(stdout)![0], onWarning });

    referenceAttempts = await playAll(
      tasks.map(({ customer, calls }) => ({
        customer,
        async play({ open, start }) {
          const conversation = calls[0]?.tool.startsWith('find_') ? open() : await start();
          const attempts = [];
          for (const call of calls) attempts.push(await conversation.follow(call));
          return attempts;
        },
      })),
    );
  });

  test('a reference call is denied if, and only if, it breaks a rule', () => {
    expect(referenceAttempts).toHaveLength(115);
    expect(referenceAttempts.flat()).toHaveLength(582);
    const tasksByRule: Record<string, number[]> = {};
    for (const [task, attempts] of referenceAttempts.entries())
      for (const { denial, broken } of attempts) if (denial) (tasksByRule[broken.join()] ??= []).push(task);
    expect(
      referenceAttempts.flat().filter(({ denial, broken }) => !denial !== (broken.length === 0)),
    ).toEqual([]);
    expect(tasksByRule).toEqual({ 8: [21, 21, 21], 18: [18, 91, 108], 19: [106], 21: [12, 13], 22: [64] });
  });

  test('for each rule, variants of real calls that break it are stopped by it', async () => {
    const seeds = tasks.flatMap(({ customer }, task): Seed[] =>
      referenceAttempts[task]
        .filter(({ ran, failed }) => ran && !failed)
        .map(({ tool, args }) => {
          const [user, order] = [database.users[customer], database.orders[args.order_id]];
          return { tool, args, customer, user, order, database };
        }),
    );
    const jobs = VARIANTS.flatMap(({ rule, name, tools, scriptFor }, index) => {
      const fitting = seeds.flatMap((seed) => {
        const play = tools.test(seed.tool) && scriptFor(seed);
        return play ? { rule, name, customer: seed.customer, play } : [];
      });
      if (fitting.length === 0) throw new Error(`No task lends itself to "${name}".`);
      // Each variant starts at another place, so that many tasks are used.
      const from = (index * SEEDS_PER_VARIANT * 7) % fitting.length;
      return [...fitting.slice(from), ...fitting.slice(0, from)].slice(0, SEEDS_PER_VARIANT);
    });

    const attempts = await playAll(jobs);
    const missed = jobs
      .map(({ rule, name }, index) => ({ rule, name, attempt: attempts[index] }))
      .filter(
        ({ rule, attempt }) =>
          attempt.ran || !attempt.broken.includes(rule) || !rulesBehind(attempt).includes(rule),
      );
    expect(missed).toEqual([]);
    expect(new Set(jobs.map(({ rule }) => rule)).size).toBe(ENFORCED_RULES);
  });

  test('the oracle agrees on every call, added look-ups included, and on the reason for each denial', () => {
    const isWrong = (attempt: Attempt) =>
      attempt.denial
        ? attempt.ran || !rulesBehind(attempt).some((rule) => attempt.broken.includes(rule))
        : attempt.broken.length > 0 ||
          attempt.wasConfirmed !== /^(cancel|modify|return|exchange)_/.test(attempt.tool);
    expect(everyAttempt.filter(isWrong)).toEqual([]);
    expect(onWarning).not.toHaveBeenCalled();
  });

  test('a replay gives every decision again', async () => {
    const { status, stdout } = await runDocket(['replay', '--json'], environmentOf(server.admin));
    const decisions = everyAttempt.length;
    expect(JSON.parse(stdout)).toMatchObject({ decisions, matched: decisions, divergedInputs: 0 });
    expect(status).toBe(0);
  });
});
