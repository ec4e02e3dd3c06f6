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
beforeEach(async () => {
  const { stdout } = await runDocket(
    ['apply', 'examples/payer.yaml'],
    environmentOf((admin = await server.newWorkspace())),
  );
  payer = new Api(server.url, /dk_.*/.exec(stdout)![0]);
});

async function run(command: string[], agent = payer) {
  const { exited, output } = launch(command, { ...environmentOf(agent), no_proxy: '127.0.0.1' });
  expect({ status: await exited, stderr: output.stderr }).toEqual({ status: 0, stderr: '' });
  return output.stdout;
}

const hasPython = spawnSync('python3', ['--version']).status === 0;
for (const [each, command] of [
  [test, [process.execPath, 'examples/ai-sdk.mjs']],
  [hasPython ? test : test.skip, ['python3', 'examples/plain_http.py']],
] as [jest.It, string[]][]) {
  each(`${command[1]} pays the small invoice only, and nothing on a garbled claim`, async () => {
    expect(await run(command)).toMatch(
      /^Paid 120 for INV-7\.\n(The model was told|Did not pay).*FORBIDDEN.*\n$/,
    );
    expect(await proposalsOf(payer, 'status outcome')).toEqual([
      { status: 'APPROVED', outcome: 'SUCCEEDED' },
      { status: 'DENIED', outcome: null },
    ]);
    const { url } = await relay(server.url, ({ field, forward }) =>
      field === 'call' ? { id: '1', status: 'APPROVED', claimed: true } : forward(),
    );
    expect(await run(command, payer.at(url))).not.toContain('Paid');
  });

  each(`${command[1]} waits for a review`, async () => {
    await requireReview(admin, 'tool:pay_invoice');
    const paying = run(command);
    await review(admin, await pendingOf(payer), true);
    expect(await paying).toContain('Paid 120');
  });
}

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
