import { findChromium, launchChromium } from '@test/chromium';
import { serve } from '@test/server';
import { atEnd } from '@test/stores';
import { confirm, expectAccessible, press, seeText } from './support/console';

const canRun = findChromium() !== undefined || process.env.DOCKET_TEST_REQUIRE_BROWSER;

// Apart from the other suites, whose server runs on the machine's own clock.
(canRun ? test : test.skip)(
  'the console says that the clock is behind, and an admin corrects it there',
  async () => {
    const { admin, clock, url } = await serve('sqlite');
    const agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
    clock.offsetMs = 365 * 86_400_000;
    await agent.propose({ tool: 'look' });
    clock.offsetMs = 0;

    const browser = await launchChromium();
    atEnd(() => browser.close());
    const page = await browser.newPage({ reducedMotion: 'reduce' });
    await page.goto(`${url}/#key=${encodeURIComponent(admin.key!)}`);
    await seeText(page, "this server's clock is 365 days behind the ledger", /^Nothing is approved$/);
    await expectAccessible(page);
    await press(page, 'Correct the clock');
    await page.getByRole('dialog').locator('time').waitFor();
    await confirm(page, 'The time server was wrong', 'Accept this clock');
    await seeText(page, 'Event times are 365 days ahead of the calendar');
    expect(await agent.propose({ tool: 'look' })).toMatchObject({ status: 'APPROVED' });
  },
);
