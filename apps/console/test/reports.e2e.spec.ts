import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ADMIN_KEY, DOCKET } from '@test/process';
import { scratchFolder } from '@test/stores';
import type { Page } from 'playwright-core';
import { confirm, describeConsole, expectAccessible, press, seeText, settled } from './support/console';

const ADDRESS = 'simulated.sender@example.com';

async function downloaded(page: Page, click: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return { name: download.suggestedFilename(), path: await download.path() };
}

/** Runs text as a shell does when it is pasted, with the built command installed. */
async function paste(text: string, cwd = scratchFolder()) {
  const installed = `docket() { "${process.execPath}" "${DOCKET}" "$@"; }`;
  return (
    await promisify(execFile)('sh', ['-ec', `${installed}\n${text}`], {
      cwd,
      env: { PATH: process.env.PATH },
    })
  ).stdout;
}

/** Runs the command that the page shows beside the file, and gives the file's text. */
async function verifiedAsShown(page: Page, { name, path }: { name: string; path: string }) {
  const folder = scratchFolder();
  copyFileSync(path, join(folder, name));
  const command = await page.locator('pre', { hasText: 'docket verify' }).innerText();
  expect(await paste(command, folder)).toMatch(/^Verified/);
  await page.keyboard.press('Escape');
  return readFileSync(path, 'utf8');
}

async function downloadEvidence(page: Page) {
  return verifiedAsShown(page, await downloaded(page, () => press(page, 'Download evidence')));
}

describeConsole('reports in the console', (app) => {
  test('a decision leads to its step far into an incident, and the evidence of both verifies as shown', async () => {
    const admin = await app.as(ADMIN_KEY).newWorkspace();
    const payer = await admin.agentWith('payer', ['CALL', 'tool:pay']);
    await admin.setPolicy({ tiers: [{ name: 'wires', match: ['tool:wire'], review: 'always' }] });
    await payer.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
      inputs: Array(260).fill({ tool: 'pay' }),
    });
    const { id, decidedPosition } = await payer.propose({ tool: 'pay', reference: 'LAST' });
    await admin.ask(
      'mutation { openIncident(input: { title: "Many payments", scope: { tools: ["pay"] } }) { id } }',
    );

    const page = await app.open(`/decisions/${id}`, { key: admin.key });
    expect(await downloadEvidence(page)).toMatch(/GrantIssued[^]*PolicySet[^]*ProposalDecided/);
    await page.getByRole('link', { name: 'Many payments' }).click();
    await seeText(page, 'Step 522 of 524', `Link to this step (event ${id})`);
    await press(page, 'Next step');
    await page.waitForURL(new RegExp(`[?&]step=${decidedPosition}\\b`));
    await page.reload();
    await seeText(page, 'Step 523 of 524');
    await page.getByRole('slider').press('Home');
    await seeText(page, 'Step 1 of 524');
    expect(await downloadEvidence(page)).toContain('LAST');
  });

  test('the commands that connect a first agent work as they are shown', async () => {
    const admin = await app.as(ADMIN_KEY).newWorkspace();
    const agent = await admin.agentWith('first', ['CALL', 'tool:hello']);
    const page = await app.open('/', { key: admin.key });
    const shown = (start: string) => page.locator('pre', { hasText: start }).innerText();
    const settings = (await shown('export ')).replace('THE_AGENTS_KEY', agent.key!);
    expect(settings).toContain(`DOCKET_URL=${app.server.url} `);
    expect(await paste(`${settings}\n${await shown('curl ')}`)).toContain('"claimed":true');
  });

  test('a notification preselects nothing, and an impossible day is refused beside its field', async () => {
    const { id } = await app.admin.ask(
      'mutation { openIncident(input: { title: "t", scope: { agents: ["payer"] } }) { id } }',
    );
    const page = await app.open(`/incidents/${id}?view=record`);
    await press(page, 'Record a notification');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Who was told').fill('The vendor');
    await dialog.getByLabel('When they were told').fill('2026-02-30');
    await page.keyboard.press('Control+Enter');
    await seeText(dialog, 'There is no such day.');
    expect(await dialog.getByText('Choose one.').count()).toBe(2);
    await dialog.getByLabel('Who they are').selectOption('PROVIDER');
    await dialog.getByLabel('A complete report').check();
    await dialog.getByLabel('When they were told').fill('2016-02-28');
    await press(dialog, 'Record');
    await seeText(dialog.locator('.mantine-InputWrapper-error'), 'before the incident began');
  });

  test("an auditor makes an incident's report, traces a figure, and downloads it with evidence that verifies", async () => {
    const title = '<b>Forged</b> invoice';
    const auditor = await app.admin.register('auditor', ['AUDITOR']);
    const { id } = await auditor.ask(
      'mutation ($title: String!) { openIncident(input: { title: $title, scope: { agents: ["payer"] } }) { id } }',
      { title },
    );
    const page = await app.open(`/reports?incident=${id}`, { key: auditor.key });
    await page.getByRole('button', { name: 'Make report' }).click();
    await page.getByRole('heading', { level: 1, name: `Incident ${id}: ${title}` }).waitFor();
    await expectAccessible(page);

    await page
      .getByRole('button', { name: /Denied/ })
      .first()
      .click();
    await page
      .getByRole('dialog')
      .getByRole('link', { name: /denied payer's/ })
      .first()
      .waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Count again' }).click();
    await page.getByText('every figure is the same').waitFor();

    const fromMenu = (name: string) =>
      downloaded(page, async () => {
        await page.getByRole('button', { name: 'Download' }).click();
        await page.getByRole('menuitem', { name }).click();
      });
    const pdf = await fromMenu('PDF');
    expect(pdf.name).toMatch(/^demo-report-\d+\.pdf$/);
    expect(readFileSync(pdf.path, 'latin1')).toMatch(/^%PDF-[^]*%%EOF\s*$/);
    expect(await verifiedAsShown(page, await fromMenu('Evidence of the report'))).toContain('ReportIssued');

    await page.locator('main').getByRole('link', { name: 'Reports' }).click();
    await page.getByRole('link', { name: title }).waitFor();
    await expectAccessible(page);
  });

  test('retention is tried, set with a warning, and turned off', async () => {
    const page = await app.open('/reports/retention');
    await page.getByLabel('Days to keep content').fill('30');
    await press(page, 'Dry run');
    await seeText(page, 'under six months', 'Nothing that old');
    await press(page, 'Set period');
    await confirm(page, 'Records policy', 'Set period');
    await seeText(page, 'Content is kept for 30 days');
    await press(page, 'Turn off');
    await confirm(page, 'Under review', 'Turn off');
    await seeText(page, 'Retention is off');
    expect(await app.admin.ask('{ retention { days } }')).toBeNull();
  });

  test('an open page drops what someone else erases, from the past too', async () => {
    await app.admin.createTree('notes', {});
    const clerk = await app.admin.agentWith('clerk', ['READ ADD', 'tree:notes']);
    const { id } = await clerk.propose({
      tree: 'notes',
      patch: [{ op: 'add', path: '/by', value: 'Quilla Zarn' }],
    });
    const page = await app.open(`/decisions/${id}`);
    await seeText(page, 'The patch as sent', /Quilla Zarn/);
    await settled(page);
    await app.admin.ask('mutation { erase(texts: ["Quilla Zarn"], reason: "asked") { events } }');
    await page.waitForFunction(() => !document.body.innerHTML.includes('Quilla'));
    await seeText(page, /erased-/);
  });

  test('an erasure needs its dry run, and the evidence then holds no trace of the text', async () => {
    const page = await app.open('/reports/erasure');
    const erase = page.getByRole('button', { name: 'Erase', exact: true });
    const dryRun = async (text: string) => {
      await page.getByLabel('Texts to erase').fill(text);
      expect(await erase.count()).toBe(0);
      await page.getByRole('button', { name: 'Dry run' }).click();
    };
    await dryRun('abc');
    await seeText(page, /at least 4|4 characters/);
    await dryRun('Simulated Paper');
    await erase.waitFor();
    await dryRun(`"${ADDRESS.toUpperCase()}"\nNobody Atall\npayer\n`);
    await seeText(page, 'Matched nothing');
    await page.getByRole('table', { name: 'Would be erased' }).getByText(ADDRESS).first().waitFor();
    expect(JSON.stringify(await app.admin.treeValue('books'))).toContain(ADDRESS);
    await expectAccessible(page);

    await erase.click();
    await page.getByLabel('Reason').fill('Request 14');
    await page.getByRole('button', { name: 'Erase for ever' }).click();
    await page.getByText(/Erased from \d+ places/).waitFor();
    await page.getByRole('table', { name: 'Stays' }).getByText('payer').first().waitFor();

    await page.getByRole('tab', { name: 'Evidence' }).click();
    await expectAccessible(page);
    const verifier = await downloaded(page, () =>
      page.getByRole('link', { name: 'download the verifier' }).click(),
    );
    expect(verifier.name).toBe('verify.html');
    expect(readFileSync(verifier.path, 'utf8')).toBe(readFileSync('dist/verify.html', 'utf8'));
    const evidence = await downloadEvidence(page);
    expect([evidence.includes(ADDRESS), evidence.includes('Simulated Paper')]).toEqual([false, true]);
  });

  test('a person is erased by their record and their orders, and gets a statement', async () => {
    const shop = { users: { u7: { born: '1985-03-14' } }, orders: { o1: { by: 'u7', total: 5 } } };
    await app.admin.createTree('shop', shop);
    const page = await app.open('/reports/erasure');
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    await page.getByLabel('Their records').fill('tree:shops/users/u7');
    await press('Dry run');
    await seeText(page, 'there is no such tree');
    await page.getByLabel('Their records').fill('tree:shop/users/u7');
    await page.getByLabel('Their ids').fill('u77');
    await press('Dry run');
    await page.getByRole('row', { name: 'u77 Matched nothing' }).waitFor();
    await press('Add to the records');
    await press('Dry run');
    await page.getByRole('row', { name: 'tree:shop/orders/o1 Found' }).waitFor();
    await press('Erase');
    await page.getByLabel('Reason').fill('Request 15');
    await press('Erase for ever');
    await seeText(page, 'Every value in 2 records about you');
    await expectAccessible(page);
    expect(JSON.stringify(await app.admin.treeValue('shop'))).not.toMatch(/1985|:5/);
  });

  test("a person's data is gathered, and leads on to her erasure, which says what a legal hold keeps", async () => {
    const admin = await app.as(ADMIN_KEY).newWorkspace();
    const user = (email: string) => ({ name: 'Quilla Zarn', email });
    const users = { u7: user('quilla@example.com'), u8: user('other@example.com') };
    await admin.createTree('shop', { users, orders: { o1: { user: 'u7', total: 5 } } });
    const agent = await admin.agentWith('support', ['CALL', 'tool:*']);
    const { id } = await agent.propose({ tool: 'mail', args: { cc: 'bo@example.com' }, onBehalfOf: 'u7' });
    const opened = `mutation { openIncident(input: { title: "Sued", scope: { proposals: ["${id}"] } }) { id } }`;
    const incident = (await admin.ask(opened)).id;
    await admin.ask(`mutation { placeLegalHold(incident: "${incident}", reason: "r") { id } }`);

    const page = await app.open('/reports/personal-data', { key: admin.key });
    const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
    await page.getByLabel('Their ids').fill('u7');
    await page.getByLabel('Their records').fill('tree:shop/users/u7');
    await page.getByLabel('Their names').fill('Quilla Zarn\nquilla@example.com');
    await click('Gather');
    await page.getByLabel('Reason').fill('Request 16');
    await click('Gather data');
    await seeText(page, `2 events, by incident ${incident}`);
    await seeText(page, 'bo@example.com');
    await expectAccessible(page);
    const file = readFileSync((await downloaded(page, () => click('Download HTML'))).path, 'utf8');
    expect([file.includes('quilla@example.com'), /bo@|other@/.test(file)]).toEqual([true, false]);

    await click('Go on to erasure');
    // Her name is her namesake's too.
    expect(await page.getByLabel('Texts to erase').inputValue()).toBe('quilla@example.com');
    expect(await page.evaluate(() => location.href + JSON.stringify(history.state))).not.toMatch(/u7|quilla/);
    await click('Dry run');
    await seeText(page, `The legal hold of incident ${incident} keeps 1 event whole`);
  });
});
