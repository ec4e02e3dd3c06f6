import { runDocket } from '@test/process';

test('the retail manifest passes its own tests, which reach every rule', async () => {
  const { status, stdout } = await runDocket(['test', 'test/retail/retail.yaml']);
  expect(stdout).toContain('Every rule was reached.');
  expect(stdout).toMatch(/(\d+) tests: \1 passed/);
  expect(status).toBe(0);
});
