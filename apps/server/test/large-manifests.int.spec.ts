import { refusal } from '@test/api';
import { serve } from '@test/server';

const APPLY = `mutation ($manifest: JSON!, $dryRun: Boolean) {
  apply(manifest: $manifest, reason: "test", dryRun: $dryRun) { plan changes { position summary } keys { key } }
}`;
const principals = [{ id: 'payer', roles: ['AGENT'] }];
const grants = Array.from({ length: 2000 }, (_, n) => ({
  to: 'payer',
  access: ['CALL'],
  resource: `tool:t${n}`,
}));

test('a large manifest is applied whole or not at all, and nobody sees it halfway', async () => {
  const { admin } = await serve('sqlite');
  const before = await admin.size();
  const wrong = { principals, grants: [...grants, { ...grants[0], to: 'nobody' }] };
  await expect(admin.ask(APPLY, { manifest: wrong })).rejects.toMatchObject(
    refusal('NOT_FOUND', 'grants[2000]'),
  );
  const manifest = { principals, grants };
  const { plan } = await admin.ask(APPLY, { manifest, dryRun: true });
  expect(await admin.size()).toBe(before);

  const sizes = new Set<number>();
  let applied: any;
  const applying = admin.ask(APPLY, { manifest }, 'large').then((result) => (applied = result));
  while (!applied) sizes.add(await admin.size());
  await applying;
  expect([...sizes.add(before).add(await admin.size())].sort((a, b) => a - b)).toEqual([
    before,
    before + 2001,
  ]);
  expect([applied.plan, applied.changes.at(-1).position]).toEqual([plan, before + 2000]);
  expect(await admin.ask(APPLY, { manifest }, 'large')).toEqual(applied);
});
