import { readFileSync } from 'node:fs';
import { launch } from '@test/process';

test('the packed package serves its console, and its SDK imports from ESM and CommonJS', async () => {
  const { exited, output } = launch([process.execPath, 'scripts/check-install.mjs', '--linked']);
  expect([await exited, output]).toMatchObject([0, { stdout: expect.stringContaining('the SDK work') }]);
});

test('the package builds in "prepare", the one script that npm runs for a git URL', () => {
  expect(JSON.parse(readFileSync('package.json', 'utf8')).scripts.prepare).toBe(
    'node scripts/ensure-ready.mjs',
  );
});
