import { Books, POLICY } from './books';
import { medianLoad, applyManifest, post, startServer, type Load } from './load';

const AGENTS = 20;
const PENDING_EACH = 500;

export type PendingRates = Record<'idle' | 'pending', Load>;

/** Two workspaces with the same policy take turns. In one, 10,000 patches to the same tree wait for a monitor. */
export async function measurePending(
  folder: string,
  databaseUrl: string | undefined,
  rounds: number,
  seconds: number,
): Promise<PendingRates> {
  const server = await startServer(folder, databaseUrl);
  try {
    const idle = await booksWithTier(server.url, 'idle', 0);
    const pending = await booksWithTier(server.url, 'pending', PENDING_EACH);
    const samples: PendingRates[] = [];
    for (let round = 0; round <= rounds; round++)
      samples.push({ idle: await idle.load(seconds), pending: await pending.load(seconds) });
    const median = (name: keyof PendingRates): Load =>
      medianLoad(samples.slice(1).map((sample) => sample[name]));
    return { idle: median('idle'), pending: median('pending') };
  } finally {
    await server.stop();
  }
}

async function booksWithTier(url: string, name: string, pendingEach: number): Promise<Books> {
  const books = await Books.create(url, name, 10_000, 10);
  const agents = Array.from({ length: AGENTS }, (_, index) => ({
    id: `clerk-${index}`,
    roles: ['AGENT'],
    groups: ['clerks'],
  }));
  const manifest = {
    principals: [...agents, { id: 'silent', roles: ['MONITOR'] }],
    grants: [{ to: 'group:clerks', access: ['ADD'], resource: 'tree:books/invoices/*/dispute' }],
    policy: {
      ...POLICY,
      tiers: [
        {
          name: 'disputes',
          match: ['tree:books/invoices/*/dispute'],
          monitors: ['silent'],
          deadlineSeconds: 3600,
        },
      ],
    },
  };
  const clerks = (await applyManifest(books.admin, manifest)).slice(0, AGENTS);
  const inputs = Array.from({ length: pendingEach }, (_, index) => ({
    tree: 'books',
    patch: [{ op: 'add', path: `/invoices/i${index % 100}/dispute`, value: 'The goods never came.' }],
  }));
  for (const clerk of clerks) {
    const { proposeMany } = await post<{ proposeMany: { proposal?: { status: string } }[] }>(
      clerk,
      'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status } } }',
      { inputs },
    );
    if (proposeMany.some(({ proposal }) => proposal?.status !== 'PENDING'))
      throw new Error('A proposal of the benchmark did not wait.');
  }
  await books.awaitViews();
  return books;
}
