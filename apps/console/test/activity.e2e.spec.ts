import { readFileSync } from 'node:fs';
import { Api } from '@test/api';
import { describeConsole, expectAccessible, press, seeText } from './support/console';

describeConsole('Activity', (app) => {
  test('leads from the overview to who lifted a halt, and filters, opens a batch and exports', async () => {
    const admin = await new Api(app.server.url).newWorkspace();
    const olga = await admin.register('olga', ['OPERATOR']);
    await admin.register('payer');
    const grants = Array.from({ length: 30 }, (_, n) => ({
      to: 'payer',
      access: ['CALL'],
      resource: `tool:t${n}`,
    }));
    await admin.ask('mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "Launch") { plan } }', {
      manifest: { grants },
    });
    await admin.order('halt');
    const page = await app.open('/', { key: admin.key });
    const reason = `${'The bank has confirmed it. '.repeat(30)}<b>All clear</b>`;
    await olga.ask('mutation ($reason: String!) { liftHalt(reason: $reason) { to } }', { reason });

    const halts = page.getByRole('region', { name: 'Latest halts' });
    await seeText(halts, 'olga lifted the halt of the workspace.', reason);
    await halts.getByRole('link', { name: 'See all' }).click();
    await seeText(page, '2 acts');
    await page.getByLabel('Who acted').selectOption('olga');
    await seeText(page, /^1 act$/);
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'JSON Lines')]);
    expect(JSON.parse(readFileSync(await file.path(), 'utf8'))).toMatchObject({ actor: 'olga', reason });

    await press(page, 'Clear filters');
    await page.getByLabel('On whom or what').fill('payr');
    await seeText(page, 'Did you mean "payer"?');
    await olga.ask('mutation { setMode(principal: "payer", mode: SHADOW, reason: "Trial") { id } }');
    await page.getByLabel('On whom or what').fill('payer');
    await seeText(page, 'Mode: shadow. Before: enforce', 'admin issued 30 grants at once.');
    await expectAccessible(page);
    await page.getByRole('link', { name: 'List all 30' }).click();
    await seeText(page, '30 acts that one command recorded');
    await page
      .getByRole('link', { name: /^grant \d+$/ })
      .first()
      .click();
    await seeText(page.getByRole('region', { name: 'Activity' }), 'admin allowed payer to call t29.');
  });
});
