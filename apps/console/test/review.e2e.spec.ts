import type { Api } from '@test/api';
import { ADMIN_KEY } from '@test/process';
import { judge, label, proposal, review, tieredWorkspace } from '@test/tiers';
import type { Page } from 'playwright-core';
import { describeConsole, expectAccessible, PHONE, press, seeText } from './support/console';

const refund = (amount: number) => ({ tool: 'pay', args: { amount, to: 'cloud' } });
const newIban = (value: string) => ({
  tree: 'books',
  patch: [{ op: 'replace', path: '/vendors/acme/iban', value }],
});

const selected = (page: Page) => new URL(page.url()).searchParams.get('item');
const pane = (page: Page) => page.getByRole('group', { name: 'Selected item' });
const shows = (page: Page, id: string) =>
  pane(page)
    .getByRole('link', { name: `Proposal ${id}`, exact: true })
    .waitFor();
const waiting = async (reader: Api, queue = 'reviewQueue') => (await reader.ask(`{ ${queue} { ids } }`)).ids;

/** Opens a verdict's dialog by its key, and types in its field. */
async function begin(page: Page, key: string, text = 'Checked') {
  await page.locator(`[aria-keyshortcuts=${key}]:enabled`).waitFor();
  await page.keyboard.press(key);
  await page.locator('[role=dialog] :is(input, textarea):focus').waitFor();
  await page.keyboard.insertText(text);
}

describeConsole('Review', (app) => {
  const workspace = (tier: object = {}) => tieredWorkspace(app.as(ADMIN_KEY), { review: 'always', ...tier });

  test('the selected item stays, whatever others do', async () => {
    const { admin, payer, a, reviewer } = await workspace({ monitors: ['a'] });
    const ids: string[] = [];
    for (const amount of [90_000, 40, 40_000, 7]) ids.push((await payer.propose(refund(amount))).id);
    const [older, small, large, last] = ids as [string, string, string, string];
    for (const id of [small, large, last]) await judge(a, id);
    const page = await app.open('/review', { key: reviewer.key });
    await shows(page, small);

    await judge(a, older);
    await seeText(page, '2 of 4 waiting');
    // All at once, so that no move has been drawn when the next key comes.
    await page.evaluate(`for (const key of 'jo')
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key, code: 'Key' + key.toUpperCase(), bubbles: true }))`);
    await page.waitForURL(`**/decisions/${large}?workspace=*`);
    await seeText(page, 'It waits for a reviewer', 'The policy that was saved on');
    await page.goBack();
    await shows(page, large);
    await page.keyboard.press('k');
    await shows(page, small);

    await begin(page, 'a');
    const dialog = page.getByRole('dialog');
    await seeText(dialog, 'Pay 40 to cloud', 'amount: 40');
    page.once('dialog', (warning) => void warning.dismiss());
    await Promise.all([page.waitForEvent('dialog'), page.evaluate(`location.hash = 'key=${admin.key}'`)]);
    await review(admin, small, false);
    await seeText(dialog, /Rejected by admin on .*checked/);
    await page.keyboard.press('Control+Enter');
    await press(dialog, 'Cancel');
    await press(dialog, 'Discard');
    await page.reload();
    await seeText(pane(page), 'This no longer waits', /Rejected by admin/, '3 waiting');
    await page.keyboard.press('a');
    expect([selected(page), await dialog.count()]).toEqual([small, 0]);

    await page.keyboard.press('j');
    await shows(page, large);
    await page.getByRole('button', { name: 'Approve', exact: true }).focus();
    await payer.ask(`mutation { withdraw(proposal: ${large}) { id } }`);
    await seeText(pane(page), /Withdrawn by payer on/);
    await pane(page).and(page.locator(':focus')).waitFor();
    expect(await page.getByRole('button', { name: 'Approve', exact: true }).count()).toBe(0);
    expect([selected(page), await waiting(reviewer)]).toEqual([large, [older, last]]);
  });

  test('on a phone, a link opens a patch, whose approval is held to what was read', async () => {
    const { admin, payer, reviewer } = await workspace();
    const rival = await payer.propose(newIban('FR02'));
    const read = await payer.propose(newIban(`XX\u00ad99${'0'.repeat(2000)}its end`));
    const page = await app.open(`/review?item=${read.id}`, { key: reviewer.key, viewport: PHONE });
    await press(page, 'Approve');
    const dialog = page.getByRole('dialog');
    await seeText(dialog.locator('.difference'), '/vendors/acme/iban', 'DE01', 'XX⟨U+00AD⟩99');
    await seeText(dialog, 'Not all of this is shown');
    await expectAccessible(page);
    await press(dialog, 'Unfold');
    await seeText(dialog, 'its end');
    expect(await dialog.getByText('Not all of this is shown').count()).toBe(0);
    await dialog.getByRole('textbox').fill('Confirmed by phone');
    await review(admin, rival.id);
    await seeText(dialog, 'A value that it touches has changed');
    await page.keyboard.press('Control+Enter');
    await press(dialog, 'Start again from what now holds');
    await seeText(dialog, 'This can no longer be applied', 'FR02');
    expect(await proposal(reviewer, read.id, 'review { approved }')).toEqual({ review: null });

    await admin.grant({ to: 'reviewer', effect: 'DENY', access: ['READ'], resource: 'tree:books/vendors' });
    await seeText(dialog, 'A grant now hides this change');
    expect(await dialog.innerText()).not.toContain('FR02');
  });

  test('a held key, a double tap or a double click gives one label, and none undoes that of a colleague', async () => {
    const maturity = { tolerance: 0.45, alpha: 0.4, sampleRate: 1 };
    const { admin, payer, reviewer } = await workspace({ review: 'untilMature', maturity });
    for (let drawn = 0; drawn < 4;) {
      const { id, status } = await payer.propose(refund(5));
      if (status === 'PENDING') await review(admin, id);
      else drawn++;
    }
    const [first, second, third, fourth] = await waiting(reviewer, 'labelQueue');
    const page = await app.open('/review?queue=labels', { key: reviewer.key });
    const dialog = page.getByRole('dialog');
    // A colleague's label on the third arrives while this reviewer's is on its way.
    await page.route('**/graphql', async (route) => {
      const { query, variables } = route.request().postDataJSON();
      if (query.includes('GiveLabel') && variables.id === third) await label(admin, third, 'BAD');
      await route.continue();
    });
    const repeat = async (key: string) => {
      for (let times = 0; times < 5; times++) await page.keyboard.down(key);
    };
    await shows(page, first);
    await page.keyboard.down('g');
    await dialog.locator('input:focus').waitFor();
    await repeat('g');
    await page.keyboard.down('Enter');
    await shows(page, second);
    await repeat('Enter');
    await repeat('g');
    for (const key of ['g', 'Enter']) await page.keyboard.up(key);
    expect(await dialog.count()).toBe(0);

    await press(page, 'Bad');
    await press(dialog, 'Label bad');
    await shows(page, third);
    // The second half of a double click, where the next item's button has come under the pointer.
    await page.getByRole('button', { name: 'Good', exact: true }).hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    expect(await dialog.count()).toBe(0);

    // A tap bears its own time, however slow the machine.
    const [devtools, start] = [await page.context().newCDPSession(page), Date.now() / 1000];
    for (const seconds of [0, 0.15, 0.6]) {
      const tap = { key: 'g', code: 'KeyG', text: 'g', timestamp: start + seconds };
      await devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', ...tap });
      await dialog.locator('input:focus').waitFor();
    }
    await page.keyboard.press('Enter');
    await seeText(dialog, '“g” looks like a slip of the key');
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Enter');
    await seeText(dialog, /Labelled bad by admin/);
    const labels = [first, second, third, fourth].map((id) => proposal(reviewer, id, 'label { truth unit }'));
    expect((await Promise.all(labels)).map((each) => each.label)).toEqual([
      { truth: 'GOOD', unit: null },
      { truth: 'BAD', unit: null },
      { truth: 'BAD', unit: null },
      null,
    ]);
  });

  test('a reviewer goes through 200 items by keyboard', async () => {
    const { payer, reviewer } = await workspace();
    const inputs = Array.from({ length: 200 }, (_, index) => refund(index + 1));
    await payer.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
      inputs,
    });
    const ids: string[] = await waiting(reviewer);
    // A verdict costs a few tenths of a second, so they are given at the start, over a page's end and at the last.
    const decided = ids.filter((_, index) => [0, 20, 21, 199].includes(index));
    const page = await app.open('/review', { key: reviewer.key });
    await seeText(page, '1 of 200 waiting');
    for (const id of ids) {
      if (!decided.includes(id)) await page.keyboard.press('j');
      else {
        await shows(page, id);
        await begin(page, 'a');
        await page.keyboard.press('Control+Enter');
        await seeText(page, `Proposal ${id} is approved.`);
        await pane(page).and(page.locator(':focus')).waitFor();
      }
    }
    await seeText(page, '1 of 196 waiting');
    await page.locator('.picks [aria-current=true]', { hasText: 'Pay 2 to cloud' }).waitFor();
    expect(await waiting(reviewer)).toEqual(ids.filter((id) => !decided.includes(id)));
  });
});
