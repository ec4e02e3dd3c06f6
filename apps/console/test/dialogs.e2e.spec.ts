import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { card } from '@test/aap';
import { ALLOW, controlled, request } from '@test/changes';
import { ADMIN_KEY } from '@test/process';
import { IS_THOROUGH } from '@test/thorough';
import type { Route } from 'playwright-core';
import { describeConsole, expectAccessible, PHONE, press, seeText } from './support/console';
import { DialogHarness, type DialogCase } from './support/dialogs';

const TABLES = join(__dirname, 'dialogs');

describeConsole('acting in the console', (app) => {
  const harness = new DialogHarness(app);

  describe.each(readdirSync(TABLES).map((file) => basename(file, '.ts')))('the dialogs of %s:', (table) => {
    const { cases } = jest.requireActual<{ cases: DialogCase[] }>(join(TABLES, table));
    // All dialogs share their frame and their way of sending, so one in three meets axe and a slow, cut answer.
    test.each(cases)('$name acts once, on what was read', (row) =>
      harness.run(row, { isInFull: IS_THOROUGH || cases.indexOf(row) % 3 === 0 }),
    );
    for (const row of cases.filter(({ needsApproval }) => needsApproval))
      test(`${row.name} asks for approval under change control`, () => harness.request(row));
  });

  test('no dialog or mutation of the console is without a row', () =>
    expect(harness.uncovered()).toEqual([]));

  async function workspaceWithPayer() {
    const admin = await app.as(ADMIN_KEY).newWorkspace();
    await admin.register('payer');
    return admin;
  }

  test('typed text outlasts Escape, Back, a reload and being signed out, and is never stored', async () => {
    const admin = await workspaceWithPayer();
    const operator = await admin.register('an-operator', ['OPERATOR']);
    const page = await app.open('/agents', { key: operator.key });
    const reason = page.getByLabel('Reason');
    await page.getByRole('link', { name: 'payer' }).click();
    await press(page, 'Suspend');
    await reason.fill('Half a thought');

    await page.keyboard.press('Escape');
    await press(page, 'Keep editing');
    await page.goBack();
    await page.getByRole('heading', { name: 'Agents' }).waitFor();
    await Promise.all([
      page.waitForEvent('dialog').then((warning) => warning.dismiss()),
      page.evaluate('location.reload()'),
    ]);
    expect(await reason.inputValue()).toBe('Half a thought');

    const { key } = await admin.ask('mutation { rotateKey(principal: "an-operator") { key } }');
    expect(await page.getByLabel('What you typed').inputValue()).toBe('Half a thought');
    expect(
      await page.evaluate('JSON.stringify([localStorage, sessionStorage, history.state])'),
    ).not.toContain('thought');
    await page.getByLabel('Key', { exact: true }).fill(key);
    await press(page, 'Sign in');
    expect(await reason.inputValue()).toBe('Half a thought');

    await press(page, 'Cancel');
    await press(page, 'Discard');
    await page.getByRole('link', { name: 'payer' }).click();
    await press(page, 'Suspend');
    expect(await reason.inputValue()).toBe('');
  });

  test('under change control a request is counted and shows its flips, and a DENY waits for nobody', async () => {
    const { admin, ana, bot } = await controlled(await app.as(ADMIN_KEY).newWorkspace());
    await bot.propose({ tool: 'pay' });
    await request(ana, { manifest: { grants: [ALLOW] } });
    const page = await app.open('/changes', { key: admin.key });
    await seeText(page, 'a change needs 2 people', 'You can approve it');
    expect(await page.getByTitle('Waiting for approval').innerText()).toBe('1');
    await expectAccessible(page);
    await page.getByRole('link', { name: /^Add grant ALLOW CALL on tool:pay/ }).click();
    await seeText(page.getByRole('list', { name: 'Decisions that would change' }), 'bot, calling pay');
    await expectAccessible(page);

    await page.getByRole('link', { name: 'Permissions' }).click();
    await press(page, 'New grant');
    await seeText(page, 'This needs approval');
    await page.getByLabel('To', { exact: true }).fill('bot');
    await page.getByLabel('Effect').selectOption('DENY');
    await page.getByLabel('Tool or part of a tree').fill('tool:read');
    await page.getByLabel('Reason').fill('At once');
    await press(page, 'Give grant');
    await page.waitForURL(/grants\/\d+/);
    expect(await bot.propose({ tool: 'read' })).toMatchObject({ status: 'DENIED' });
  });

  test('a Halt that hangs gives advice, and its late answer closes no other dialog', async () => {
    const admin = await workspaceWithPayer();
    const page = await app.open('/agents/payer', { key: admin.key, viewport: PHONE });
    await page.getByRole('button', { name: 'Revoke' }).waitFor();
    await page.clock.install();
    // Halt needs no script that the page does not already have.
    await page.route('**/assets/*.js', (route) => route.abort());
    const held = new Promise<Route>((hold) => {
      void page.route('**/graphql', (route) =>
        route.request().postData()!.includes('mutation') ? hold(route) : route.continue(),
      );
    });
    await press(page, 'Halt');
    await page.getByLabel('Reason').fill('A runaway');
    await press(page, 'Halt all agents');
    const route = await held;
    await page.clock.fastForward(15_000);
    await seeText(page, 'The server has not answered in time', 'stop the agents where they run');
    expect(await page.getByLabel('Reason').isDisabled()).toBe(true);
    await expectAccessible(page);

    await press(page, 'Cancel');
    await press(page, 'Leave');
    await press(page, 'Revoke');
    await route.fulfill({ response: await route.fetch() });
    await seeText(page, 'This workspace is halted');
    expect(await page.getByRole('dialog', { name: 'Revoke payer?' }).count()).toBe(1);
  });

  test('errors stand beside their fields, by button and by keyboard, and a corrected try goes through', async () => {
    const admin = await workspaceWithPayer();
    const page = await app.open('/agents/payer', { key: admin.key });
    const field = page.getByLabel('The card, as JSON');
    const errorOf = (text: string | RegExp) =>
      seeText(page.locator('.code-field .mantine-InputWrapper-error'), text);
    await press(page, 'Set a card');
    await press(page, 'Set card');
    await errorOf('Fill this in.');
    await page.getByLabel('Reason').fill('A first card');
    await field.fill('{"card_id": "a", "card_id": "b"}');
    await field.press('Control+Enter');
    await errorOf('/card_id is repeated');
    await field.fill(JSON.stringify(card({ bounded_actions: 7 })));
    await field.press('Control+Enter');
    await errorOf(/bounded_actions/);
    await field.fill(JSON.stringify(card()));
    await field.press('Control+Enter');
    await seeText(page, 'May never call');

    await page.goto('/agents');
    await press(page, 'Register');
    await page.getByLabel('Id', { exact: true }).fill('payer');
    await page.keyboard.press('Enter');
    await seeText(page.locator('.mantine-InputWrapper-error'), /payer/);
    await page.getByLabel('Id', { exact: true }).fill('buyer');
    await page.getByLabel('Groups').first().fill('still-being-typed');
    await page.keyboard.press('Control+Enter');
    await seeText(page, 'The key of buyer');
    expect(await admin.ask('{ principal(id: "buyer") { groups } }')).toEqual({
      groups: ['still-being-typed'],
    });
  });

  test('a job that was started, and then could not be asked about, is not started again', async () => {
    const admin = await workspaceWithPayer();
    const page = await app.open('/reports', { key: admin.key });
    const json = { errors: [{ message: 'Not just now.', extensions: { code: 'RATE_LIMITED' } }] };
    await page.route('**/graphql', (route) =>
      route.request().postData()!.includes('query Job') ? route.fulfill({ json }) : route.continue(),
    );
    await page.getByText('Make a report').first().click();
    await press(page, 'Make report');
    await seeText(page, 'It is not known whether this was done');
    await page.unrouteAll();
    await press(page, 'Make report');
    await page.waitForURL(/reports\/\d+/);
    expect(await admin.all('events(where: { types: ["ReportIssued"] },', 'position')).toHaveLength(1);
  });

  test('a day alone is valid in the chosen zone, and a date that cannot be is never dropped', async () => {
    const admin = await workspaceWithPayer();
    const page = await app.open('/incidents', { key: admin.key, timezoneId: 'Europe/Berlin' });
    const [from, until] = [page.getByLabel('From (optional)'), page.getByLabel('Until (optional)')];
    await press(page, 'Open an incident');
    await page.getByLabel('Title').fill('Over a change of the clocks');
    await page.getByLabel('Agents (optional)').first().fill('payer');
    for (const [typed, problem] of [
      ['2026-03', 'Write the year first'],
      ['2026-02-30', 'There is no such day'],
      ['2026-03-29 02:30', 'The clocks skip that time'],
    ] as const) {
      await from.fill(typed);
      await from.press('Control+Enter');
      await seeText(page, problem);
    }
    await from.selectText();
    await page.keyboard.type('2026-03-29');
    await until.fill('2026-03-01');
    await page.getByLabel('Pick a day').last().click();
    await expectAccessible(page);
    await page.getByLabel('29 March 2026').click();
    await seeText(page, 'The end (24:00) of that day, Europe/Berlin.');
    await until.press('Enter');
    await page.waitForURL(/incidents\/\d+/);
    expect((await admin.ask('{ incidents { nodes { scope { since until } } } }')).nodes).toEqual([
      { scope: { since: '2026-03-28T23:00:00.000Z', until: '2026-03-29T22:00:00.000Z' } },
    ]);
  });
});
