import { showKinds } from '@test/fake-secrets';
import { describeConsole, press, seeText } from './support/console';

describeConsole('an exposed key', (app) => {
  test('is redacted in the call, and has a banner until it is replaced', async () => {
    const operator = await app.admin.register('night-shift', ['OPERATOR']);
    const agent = await app.admin.agentWith('careless', ['CALL', 'tool:bash']);
    const { id } = await agent.propose({
      tool: 'bash',
      args: { command: `DOCKET_KEY=${operator.key} docket` },
    });
    const page = await app.open(`/decisions/${id}`);
    await seeText(page, 'A key was exposed.', 'It holds a secret (docket).');
    expect(showKinds(await page.locator('main').innerText())).toContain('DOCKET_KEY=<docket> docket');

    await page.getByRole('alert').getByRole('link', { name: 'night-shift' }).click();
    await seeText(page, 'Replace it.');
    await press(page, 'Replace key');
    await press(page.getByRole('dialog'), 'Replace key');
    await page.getByText('A key was exposed.').waitFor({ state: 'detached' });
  });
});
