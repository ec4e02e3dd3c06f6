// What memory and budgets cost a call, and whether that grows with a session or with the number of sessions.
import { randomUUID } from 'node:crypto';
import type { Effort } from './gate';
import { loadSdk, PAYER, runCalls } from './calls';
import {
  applyLoad,
  applyManifest,
  awaitViews,
  CLIENTS,
  createWorkspace,
  median,
  post,
  residentMbOf,
  startServer,
  type Target,
} from './load';

const LONG_SESSION = 10_000;
/** Of calls, timed at either end of a session. */
const STRETCH = 1000;
const SESSIONS_PER_REQUEST = 500;

const deny = (when: string): object => ({
  to: 'payer',
  effect: 'DENY',
  access: ['CALL'],
  resource: 'tool:pay',
  when,
});
const budget = { match: ['tool:pay'], withinSeconds: 86_400 };

/** Every call of `pay` meets all five rules and both budgets, and its result is remembered. */
const REMEMBERING_PAYER = {
  principals: PAYER.principals,
  grants: [
    ...PAYER.grants,
    { to: 'payer', access: ['CALL'], resource: 'tool:get_*' },
    deny('session.has("mail")'),
    deny('!session.has("looked-up")'),
    deny('!session.has("known", args.to)'),
    deny('session.get("vendors", args.to).status != "active"'),
    deny('session.has("receipts", args.amount)'),
  ],
  policy: {
    remember: [
      { name: 'mail', match: ['tool:read_mail'] },
      { name: 'looked-up', match: ['tool:get_vendor'] },
      { name: 'known', match: ['tool:get_*'], values: 'fields(result)' },
      { name: 'vendors', match: ['tool:get_vendor'], key: 'args.id', value: 'result' },
      { name: 'receipts', match: ['tool:pay'], key: 'result.receipt', value: 'args.amount' },
    ],
    budgets: [
      { name: 'amount', ...budget, sum: 'args.amount', max: 1e15, per: 'agent.id' },
      { name: 'count', ...budget, max: 1e15, per: 'args.to' },
    ],
  },
};

type Pay = () => Promise<unknown>;
type Rates = Record<'plainCall' | 'call' | 'plainGuard' | 'guard' | 'early' | 'late', number[]>;

export interface ManySessions {
  sessions: number;
  residentMb: number;
  rareWordMs: number;
  commonWordMs: number;
}

/** In each round. The first only warms up. */
export async function measureRemembering(
  folder: string,
  databaseUrl: string | undefined,
  effort: Effort,
): Promise<Rates> {
  const server = await startServer(folder, databaseUrl);
  try {
    const [plainAdmin, admin] = [
      await createWorkspace(server.url, 'plain'),
      await createWorkspace(server.url, 'ruled'),
    ];
    const [[plain], [payer]] = [
      await applyManifest(plainAdmin, PAYER),
      await applyManifest(admin, REMEMBERING_PAYER),
    ] as [[Target], [Target]];
    const seconds = Math.ceil(effort.seconds);
    const plainPay = (await loadSdk(plain)).guard('pay', () => ({ receipt: randomUUID() }));
    const rates: Rates = { plainCall: [], call: [], plainGuard: [], guard: [], early: [], late: [] };
    for (let round = 0; round <= effort.rounds; round++) {
      const names = Array.from({ length: CLIENTS }, (_, index) => `round-${round}-${index}`);
      const pays = await Promise.all(names.map((name) => openSession(payer, name)));
      let next = 0;
      rates.plainCall.push(await runCalls(plain, plainAdmin, seconds));
      rates.call.push(await runCalls(payer, admin, seconds, `round-${round}-`));
      rates.plainGuard.push(
        (
          await applyLoad(
            seconds,
            () => plainPay(PAYMENT),
            () => awaitViews(plainAdmin),
          )
        ).perSecond,
      );
      rates.guard.push(
        (
          await applyLoad(
            seconds,
            () => (pays[next++ % CLIENTS] as Pay)(),
            () => awaitViews(admin),
          )
        ).perSecond,
      );

      const [young, old] = [
        await openSession(payer, `young-${round}`),
        await openSession(payer, `old-${round}`),
      ];
      await rateOf(young, 10, admin);
      await rateOf(old, LONG_SESSION, admin);
      rates.early.push(await rateOf(young, STRETCH, admin));
      rates.late.push(await rateOf(old, STRETCH, admin));
    }
    for (const each of Object.values(rates)) each.shift();
    return rates;
  } finally {
    await server.stop();
  }
}

const PAYMENT = { to: 'acme', amount: 10 };

async function openSession(payer: Target, id: string): Promise<Pay> {
  const session = (await loadSdk(payer)).session(id);
  await session.guard('get_vendor', () => ({ id: 'acme', status: 'active' }))({ id: 'acme' });
  const pay = session.guard('pay', () => ({ receipt: randomUUID() }));
  return () => pay(PAYMENT);
}

async function rateOf(pay: Pay, calls: number, admin: Target): Promise<number> {
  const startedMs = performance.now();
  let left = calls;
  const caller = async (): Promise<void> => {
    while (left-- > 0) await pay();
  };
  await Promise.all(Array.from({ length: CLIENTS }, caller));
  await awaitViews(admin);
  return calls / ((performance.now() - startedMs) / 1000);
}

/** No session is ended, so the agent always has as many open as it may. Each makes one call, which sets a memory. */
export async function measureManySessions(
  folder: string,
  databaseUrl: string | undefined,
  effort: Effort,
): Promise<ManySessions[]> {
  const server = await startServer(folder, databaseUrl);
  try {
    const admin = await createWorkspace(server.url, 'many');
    const [payer] = (await applyManifest(admin, REMEMBERING_PAYER)) as [Target];
    const points: ManySessions[] = [];
    let opened = 0;
    for (const sessions of effort.ledgerSizes) {
      const opener = async (): Promise<void> => {
        while (opened < sessions)
          await openMany(payer, (opened += SESSIONS_PER_REQUEST) - SESSIONS_PER_REQUEST);
      };
      await Promise.all([opener(), opener()]);
      await awaitViews(admin);
      const residentMb = await residentMbOf(server.url);
      const rareWordMs = await searchMs(admin, (run) => `V${run * 97}`);
      points.push({ sessions, residentMb, rareWordMs, commonWordMs: await searchMs(admin, () => 'paper') });
    }
    return points;
  } finally {
    await server.stop();
  }
}

async function openMany({ url, key }: Target, first: number): Promise<void> {
  const calls = Array.from({ length: SESSIONS_PER_REQUEST }, (_, offset) => ({
    tool: 'get_vendor',
    args: { id: `V${first + offset}`, sells: 'paper' },
    session: `session-${first + offset}`,
    onBehalfOf: `user-${first + offset}`,
    claimId: 'claim',
  }));
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const response = await fetch(`${url}/v1/batch`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ calls }),
  });
  const answer = (await response.json()) as { calls?: { claimed?: boolean }[] };
  if (!answer.calls?.every(({ claimed }) => claimed)) throw new Error(JSON.stringify(answer).slice(0, 500));
}

async function searchMs(admin: Target, wordOf: (run: number) => string): Promise<number> {
  const query =
    'query ($text: String) { proposals(where: { text: $text }, order: NEWEST_FIRST) { nodes { id } } }';
  const timesMs = [];
  for (let run = 0; run < 31; run++) {
    const startedMs = performance.now();
    const { proposals } = await post<{ proposals: { nodes: unknown[] } }>(admin, query, {
      text: wordOf(run),
    });
    timesMs.push(performance.now() - startedMs);
    if (proposals.nodes.length === 0) throw new Error(`The search for ${wordOf(run)} found nothing.`);
  }
  return median(timesMs);
}
