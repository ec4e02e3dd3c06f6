import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { environmentOf, pendingOf, proposalsOf, requireReview } from '@test/agents';
import { Api } from '@test/api';
import { launch, runDocket } from '@test/process';
import { relay } from '@test/relay';
import { serve } from '@test/server';
import { review } from '@test/tiers';
import { scratchFolder } from '@test/stores';

let server: Api, admin: Api, payer: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));
beforeEach(async () => void (payer = await agentOf('examples/payer.yaml')));

async function agentOf(manifest: string) {
  const { stdout } = await runDocket(
    ['apply', manifest],
    environmentOf((admin = await server.newWorkspace())),
  );
  return new Api(server.url, /dk_.*/.exec(stdout)![0]);
}

async function run(command: string[], agent = payer) {
  const { exited, output } = launch(command, { ...environmentOf(agent), no_proxy: '127.0.0.1' });
  expect({ status: await exited, stderr: output.stderr }).toEqual({ status: 0, stderr: '' });
  return output.stdout;
}

const hasPython = spawnSync('python3', ['--version']).status === 0;
const withPython = hasPython ? test : test.skip;
const PLAIN_HTTP = ['python3', 'examples/plain_http.py'];

const garblingClaims = () =>
  relay(server.url, ({ field, forward }) =>
    field === 'call' ? { id: '1', status: 'APPROVED', claimed: true } : forward(),
  );

test('ai-sdk.mjs cancels an order once it is looked up and confirmed, and nothing on a garbled claim', async () => {
  const command = [process.execPath, 'examples/ai-sdk.mjs'];
  const support = await agentOf('examples/support.yaml');
  expect((await run(command, support)).replace(/proposal \d+/g, 'proposal N').split('\n')).toEqual([
    'Asked the customer: cancel_order {"id":"A1"}? Yes.',
    'Cancelled A1.',
    'The model was told: Docket denied proposal N (FORBIDDEN). Look the order up first. Only a pending order can be cancelled.',
    'The model was told: Docket denied proposal N (FORBIDDEN). That is not an order of the customer who is signed in.',
    '',
  ]);
  const story = await admin.all(
    'events(where: { types: ["MessageRecorded", "ProposalConfirmed", "OutcomeReported", "SessionClosed"] },',
    'type content',
  );
  expect(story).toMatchObject([
    { content: { text: 'Please cancel my orders A1 and B2.' } },
    { content: { result: { status: 'pending' } } },
    { type: 'ProposalConfirmed' },
    { content: { result: { status: 'cancelled' } } },
    { content: { text: expect.stringContaining('The model was told') } },
    { type: 'SessionClosed', content: { onBehalfOf: 'ann' } },
  ]);
  expect(await run(command, support.at((await garblingClaims()).url))).not.toContain('Cancelled');
});

withPython('plain_http.py pays the small invoice only, and nothing on a garbled claim', async () => {
  expect(await run(PLAIN_HTTP)).toMatch(/^Paid 120 for INV-7\.\nDid not pay.*FORBIDDEN.*\n$/);
  expect(await proposalsOf(payer, 'status outcome')).toEqual([
    { status: 'APPROVED', outcome: 'SUCCEEDED' },
    { status: 'DENIED', outcome: null },
  ]);
  expect(await run(PLAIN_HTTP, payer.at((await garblingClaims()).url))).not.toContain('Paid');
});

withPython('plain_http.py waits for a review, and not for a confirmation', async () => {
  await requireReview(admin, 'tool:pay_invoice');
  const paying = run(PLAIN_HTTP);
  await review(admin, await pendingOf(payer), true);
  expect(await paying).toContain('Paid 120');
  await admin.setPolicy({ tiers: [{ name: 'asked', match: ['tool:*'], confirm: true }] });
  expect(await run(PLAIN_HTTP)).toContain("Did not pay INV-7. It needs the user's confirmation");
  expect((await proposalsOf(payer))[2].code).toBe('WITHDRAWN');
});

test('the packed SDK works from ESM and CommonJS, with its types and with no other package', async () => {
  const folder = scratchFolder();
  const installed = join(folder, 'node_modules/agent-docket');
  mkdirSync(installed, { recursive: true });
  execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder]);
  const packed = readdirSync(folder).find((name) => name.endsWith('.tgz'))!;
  execFileSync('tar', ['-xzf', join(folder, packed), '-C', installed, '--strip-components=1']);

  const source = `
    import * as all from 'agent-docket/client';
    import { DeniedError, DocketClient, type DenialCode } from 'agent-docket/client';
    const docket = new DocketClient({ url: process.env.DOCKET_URL!, key: process.env.DOCKET_KEY! });
    const pay = docket.guard('pay_invoice', ({ amount }: { amount: number }) => amount);
    // @ts-expect-error The arguments are typed.
    void (() => pay({ amount: '5' }));
    const session = docket.session('chat-7', { context: async ({ args }) => args.id, onConfirm: ({ tool }) => !tool });
    const tools = session.guardAll({ count: async ({ ids }: { ids: string[] }) => ids.length, ping: () => 'pong' });
    void ((): Promise<[number, string]> => Promise.all([tools.count({ ids: [] }), tools.ping({})]));
    // @ts-expect-error So are those of a set of tools.
    void (() => tools.count({ ids: 5 }));
    void pay({ amount: 5 }).then((paid: number) => pay({ amount: paid * 1000 })).catch((error: unknown) => {
      const code: DenialCode | null | undefined = error instanceof DeniedError ? error.decision.code : null;
      console.log(code, Object.keys(all).filter((name) => /^[A-Z]/.test(name)).sort().join());
    });`;
  const files = ['use.mts', 'use.cts'].map((name) => join(folder, name));
  for (const file of files) writeFileSync(file, source);
  const options = [
    '--strict',
    '--module',
    'nodenext',
    '--skipDefaultLibCheck',
    '--lib',
    'es2023',
    '--types',
    'node',
    '--typeRoots',
    resolve('node_modules/@types'),
  ];
  expect(await run([process.execPath, 'node_modules/typescript/bin/tsc', ...options, ...files])).toBe('');
  for (const name of ['use.mjs', 'use.cjs'])
    expect(await run([process.execPath, join(folder, name)])).toBe(
      'FORBIDDEN DeniedError,DocketClient,DocketError\n',
    );
});
