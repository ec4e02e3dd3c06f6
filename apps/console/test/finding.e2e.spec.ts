import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@test/api';
import { describeConsole, expectAccessible, press, seeText, settled } from './support/console';

test('the first page is well under 300 kB of compressed script', () => {
  const built = join(__dirname, '../../../dist/console');
  const manifest = JSON.parse(readFileSync(join(built, 'assets/manifest.json'), 'utf8'));
  const sources = new Set(['index.html', 'pages/overview/page.tsx']);
  for (const source of sources) for (const imported of manifest[source].imports ?? []) sources.add(imported);
  const sizes = [...sources].map((source) => statSync(join(built, `${manifest[source].file}.gz`)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});

describeConsole('finding things in the console', (app) => {
  test('a search, its page and its scroll survive Back, the link back and a reload', async () => {
    const page = await app.open('/decisions');
    await page.getByRole('searchbox').fill(' "R" ');
    await page.waitForURL(/search=/);
    const { totalCount } = await app.admin.ask('{ proposals(where: { search: "r" }) { totalCount } }');
    await seeText(page, `${totalCount} decisions`);
    await press(page, 'Next');
    await seeText(page, 'Page 2');
    const expectPlace = async () => {
      await seeText(page, 'Page 2');
      await eventually(async () => expect(await page.evaluate('scrollY')).toBe(420));
      expect(await page.getByRole('searchbox').inputValue()).toContain('"R"');
    };
    await page.evaluate('scrollTo(0, 420)');
    await expectPlace();

    const back = page.getByRole('main').getByRole('link', { name: 'Decisions', exact: true });
    for (const comeBack of [() => page.goBack(), () => back.click()]) {
      await page.locator('tbody tr').nth(6).getByRole('link').first().click();
      await back.waitFor();
      await comeBack();
      await expectPlace();
    }
    await page.reload();
    await expectPlace();
  });

  test("a figure's link lists as many, and an export keeps a day that was only just typed", async () => {
    const page = await app.open('/');
    const figure = page.getByRole('link', { name: /^\d+ denied$/ });
    const denied = parseInt(await figure.innerText());
    await expectAccessible(page);
    await figure.click();
    await seeText(page.getByRole('status'), new RegExp(`^${denied} decisions$`));
    await expectAccessible(page);

    await page.getByLabel('From').fill('31/12');
    await page.keyboard.press('Enter');
    await seeText(page, 'Nothing can be listed or exported yet');
    await page.getByLabel('From').fill('9000-01-01');
    await page.keyboard.press('Enter');
    await seeText(page, 'No decision matches');
    await page.getByLabel('From').fill('9001-01-01');
    const [download] = await Promise.all([page.waitForRequest(/exports/), press(page, 'Export CSV')]);
    expect(download.url()).toMatch(/since=900(1-01-01|0-12-31)/);
  });

  test('an idle page asks nothing, follows the ledger, and drops erased text', async () => {
    const { key } = await app.admin.register('idle', ['REVIEWER']);
    const agent = await app.admin.register('quiet');
    const page = await app.open('/decisions?agent=quiet', { key });
    const socket = await page.waitForEvent('websocket');
    const heartbeat = () =>
      socket.waitForEvent('framereceived', ({ payload }) => payload.includes('"changed":false'));
    const asked: string[] = [];
    page.on('request', (request) => asked.push(request.url()));
    // The page catches up once as it subscribes, which on a slow machine takes a few beats.
    for (let beats = 0; beats === 0 || (asked.length > 0 && beats < 8); beats++) {
      asked.length = 0;
      await heartbeat();
    }
    expect(asked).toEqual([]);

    await agent.propose({ tool: 'greet', reference: 'Zebedee Sample' });
    await seeText(page, 'Zebedee Sample', '1 decision');
    await app.admin.ask('mutation { erase(texts: ["Zebedee Sample"], reason: "Asked") { events } }');
    await page.getByText('Zebedee').waitFor({ state: 'detached' });
  });

  test('a page that is first opened in an outage recovers with no reload, and a hung server is noticed', async () => {
    const page = await app.open('/');
    await settled(page);
    await page.clock.install();
    await page.evaluate('window.isSameDocument = true');
    await page.route('**', (route) => route.abort());
    await page.getByRole('navigation').getByRole('link', { name: 'Reports' }).click();
    await seeText(page, 'Connection lost.');
    await page.unrouteAll();
    await page.clock.runFor(3000);
    await page.getByRole('heading', { name: 'Reports', level: 1 }).waitFor();
    await page.getByText('Connection lost.').waitFor({ state: 'detached' });
    await settled(page);
    expect(await page.evaluate('window.isSameDocument')).toBe(true);

    app.server.child.kill('SIGSTOP');
    try {
      await eventually(async () => {
        await page.clock.runFor(3000);
        expect(await page.title()).toContain('DISCONNECTED');
      });
    } finally {
      app.server.child.kill('SIGCONT');
    }
    await page.getByText('Connection lost.').waitFor({ state: 'detached' });
  });

  test('whoever is stopped is told how, and a halt hides neither its reason nor a suspension', async () => {
    const open = async (id: string) => {
      const page = await app.open('/agents/payer', { key: (await app.admin.register(id, ['OPERATOR'])).key });
      await settled(page);
      return page;
    };
    const [revoked, disabled] = [await open('to-revoke'), await open('to-disable')];
    const reason = `${'The bank called about a transfer. '.repeat(12)}That is all.`;
    for (const id of ['payer', 'to-revoke']) await app.admin.order('suspend', id);
    await app.admin.ask(`mutation { halt(reason: "${reason}") { position } }`);
    await seeText(revoked.getByRole('alert'), reason, 'You are suspended.');
    await seeText(revoked.locator('.page-header'), 'Suspended', 'Halted');
    await expectAccessible(revoked);

    await app.admin.order('revoke', 'to-revoke');
    await seeText(revoked, 'Your access was revoked');
    await app.admin.ask('mutation { disableKey(principal: "to-disable", reason: "Lost") { id } }');
    await seeText(disabled, /You were signed out\..* disabled/);
  });
});
