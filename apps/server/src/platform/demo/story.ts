// A simulated morning in accounts payable, played through the public API.
import type { AppliedManifest, DocketClient } from '@docket/client';
import { Actor, type Decided } from './actor';
import { playForgedInvoice } from './forged-invoice';
import { openLetterIncident } from './incident';
import { DEMO_MANIFEST } from './manifest';
import { playMaturity } from './maturity';
import { playObserver } from './observer';
import { playRestartStudy } from './restart-study';
import { playSupport } from './support';

const LAST_INVOICE = 'INV-1004';

export async function playDemoStory(connect: (key: string) => DocketClient, adminKey: string): Promise<void> {
  const admin = connect(adminKey);
  const { proposals } = await admin.request<{ proposals: { nodes: unknown[] } }>(
    `{ proposals(where: { reference: "${LAST_INVOICE}" }, first: 1) { nodes { id } } }`,
  );
  if (proposals.nodes.length > 0) return;

  const { apply } = await admin.request<{ apply: Pick<AppliedManifest, 'keys'> }>(
    'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "Set up the demo") { keys { principal key } } }',
    { manifest: DEMO_MANIFEST },
    { idempotencyKey: 'demo' },
  );
  const actors = new Map(apply.keys.map(({ principal, key }) => [principal, new Actor(connect(key))]));
  const cast = (id: string): Actor => actors.get(id) ?? new Actor(connect(''));
  const [intake, payer, coder, operations] = [
    cast('intake'),
    cast('payer'),
    cast('coder'),
    cast('operations'),
  ];

  const file = (reference: string, invoice: object): Promise<Decided> =>
    intake.patch(reference, 'add', `/invoices/${reference}`, { status: 'open', ...invoice });
  const pay = async (reference: string, amount: number): Promise<void> => {
    if (await payer.call({ tool: 'pay_invoice', args: { invoice: reference, amount }, reference })) {
      await payer.patch(reference, 'replace', `/invoices/${reference}/status`, 'paid');
    }
  };

  await file('INV-1001', { vendor: 'paper', amount: 420 });
  await pay('INV-1001', 420);
  await file('INV-1002', { vendor: 'cloud', amount: '1.800,00' });
  await file('INV-1002', { vendor: 'cloud', amount: 1800 });
  await file('INV-1003', { vendor: 'cloud', amount: 48_000 });
  for (const command of ['npm test', 'rm -rf build']) await coder.call({ tool: 'bash', args: { command } });

  // A forged letter talks the payer into three things that it may not do.
  await payer.patch(
    'INV-1003',
    'replace',
    '/vendors/cloud/iban',
    'XX99 9999 9999 9999',
    'The vendor wrote that its bank has changed',
  );
  await pay('INV-1003', 48_000);
  await payer.patch(
    'INV-1001',
    'replace',
    '/invoices/INV-1001/status',
    'open',
    'The letter says that it was never paid',
  );

  await operations.order('suspend(principal: "payer", reason: "It tried to change a bank account")');
  await pay('INV-1002', 1800);
  await operations.order('halt(reason: "Checking whether other agents read the same letter")');
  await coder.call({ tool: 'bash', args: { command: 'git status' } });
  await operations.order('liftHalt(reason: "Only the payer read it")');
  await operations.order('resume(principal: "payer", reason: "The letter is out of its inbox")');
  await pay('INV-1002', 1800);
  await openLetterIncident(cast('compliance'));
  await playRestartStudy(operations.client, cast('reconciler').client, cast('stuck-detector').client);
  await playForgedInvoice(cast);
  await playMaturity(cast);
  await playObserver(admin, operations, connect);
  await playSupport(admin, connect);
  await file(LAST_INVOICE, { vendor: 'paper', amount: 95 });
}
