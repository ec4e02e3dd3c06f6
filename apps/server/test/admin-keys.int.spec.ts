import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '@test/server';

test('a key that --recover-admin cannot write down is not recorded', async () => {
  const { storage, stop } = await serve('sqlite');
  await stop();
  mkdirSync(join(storage.folder, 'admin.key.new'));
  await expect(serve(storage, {}, { recoverAdmin: 'default' })).rejects.toMatchObject({ code: 'EISDIR' });
  rmdirSync(join(storage.folder, 'admin.key.new'));
  expect(await (await serve(storage)).admin.size()).toBe(3);
});
