import { findChromium, launchChromium } from '@test/chromium';
import { atEnd } from '@test/stores';
import { MINUTE_MS, openCopy } from '../../../test/compatibility/copies';
import { Release } from '../../../test/compatibility/releases';
import { expectAccessible, press, seeText } from './support/console';

const canRun = findChromium() !== undefined || process.env.DOCKET_TEST_REQUIRE_BROWSER;

(canRun ? test : test.skip)(
  'after an upgrade the console names the changed rules, and the banner stays until the invalid ones are gone',
  async () => {
    const { admin, url } = await openCopy(new Release('0.1.0/wrong-decisions'), 'sqlite', MINUTE_MS);
    const browser = await launchChromium();
    atEnd(() => browser.close());
    const page = await browser.newPage({ reducedMotion: 'reduce' });
    await page.goto(`${url}/#key=${encodeURIComponent(admin.key!)}`);
    await seeText(page, 'The upgrade changed the meaning of 21 rules.', 'rewrites 3 invalid rules');
    expect(await page.getByRole('button', { name: 'Hide this' }).count()).toBe(0);

    await page.getByRole('link', { name: 'See which' }).click();
    await seeText(page.getByRole('row').filter({ hasText: 'sudo' }), 'Invalid', 'Use a raw string');
    await seeText(page.getByRole('row').filter({ hasText: 'card of card-value' }), 'Changed');
    expect(await page.getByText('As it was at').count()).toBe(0);
    await expectAccessible(page);

    const { nodes } = await admin.ask('{ ruleChanges { nodes { kind position refused } } }');
    for (const { position } of nodes.filter(({ kind, refused }: any) => refused && kind === 'GRANT'))
      await admin.ask(`mutation { endGrant(id: "${position}", reason: "Invalid") { id } }`);
    await admin.ask('mutation { setPolicy(document: {}, reason: "Invalid") { version } }');
    await press(page, 'Hide this');
    await page.getByText('The upgrade changed the meaning').waitFor({ state: 'detached' });
    await page.getByText('Invalid', { exact: true }).first().waitFor({ state: 'detached' });
  },
);
