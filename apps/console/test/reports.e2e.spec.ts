import { readFileSync } from 'node:fs';
import { runDocket } from '@test/process';
import type { Page } from 'playwright-core';
import { confirm, describeConsole, expectAccessible, press, seeText, settled } from './support/console';

const ADDRESS = 'simulated.sender@example.com';

async function downloaded(page: Page, click: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return { name: download.suggestedFilename(), path: await download.path() };
}

describeConsole('reports in the console', (app) => {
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
    await page.getByRole('dialog').getByRole('link', { name: 'Proposal decided' }).first().waitFor();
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
    const { path } = await fromMenu('Evidence of the report');
    const { verifierKey } = await auditor.ask('{ checkpoint { verifierKey } }');
    expect(await runDocket(['verify', path, '--excerpt', '--key', verifierKey])).toMatchObject({ status: 0 });
    expect(readFileSync(path, 'utf8')).toContain('ReportIssued');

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
    await page.getByRole('alert').getByText(/4/).waitFor();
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
    const { path } = await downloaded(page, () =>
      page.getByRole('button', { name: 'Download evidence' }).click(),
    );
    const evidence = readFileSync(path, 'utf8');
    expect([evidence.includes(ADDRESS), evidence.includes('Simulated Paper')]).toEqual([false, true]);
  });
});
