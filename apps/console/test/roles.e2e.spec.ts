import { Api } from '@test/api';
import { judge, review, tieredWorkspace } from '@test/tiers';
import { describeConsole, seeText, settled } from './support/console';

describeConsole('the console, for a role that does not read everything', (app) => {
  test('opens each of its pages, and says what is hidden', async () => {
    const tier = { monitors: ['a'], review: 'always', deadlineSeconds: 600 };
    const { admin, payer, a, reviewer } = await tieredWorkspace(new Api(app.server.url), tier);
    const observer = await admin.register('observer', ['OBSERVER']);
    const patch = [{ op: 'replace', path: '/vendors/acme/iban', value: 'XX99' }];
    const { id } = await payer.propose({ tree: 'books', patch, justification: 'Now XX99' });
    await judge(a, id);
    await review(admin, id, false);
    await admin.grant({
      to: 'reviewer',
      effect: 'DENY',
      access: ['READ'],
      resource: 'tree:books/vendors/*/iban',
    });

    /** Leaves the last page open. */
    const visit = async (reader: Api, ...paths: string[]) => {
      const page = await app.open('/', { key: reader.key });
      for (const path of ['/', ...paths]) {
        if (path !== '/') await page.goto(path);
        await settled(page);
        expect([path, await page.getByRole('alert').allInnerTexts()]).toEqual([path, []]);
      }
      return page;
    };
    const story = `/decisions/${id}`;
    await visit(observer, '/agents', '/agents/payer');
    await seeText(await visit(a, story), 'XX99', 'The explanation is hidden from you.');

    const own = await visit(payer, story);
    await seeText(own.getByRole('listitem').filter({ hasText: 'Monitors' }), 'Passed');
    await own.getByRole('listitem').filter({ hasText: 'in a tier' }).getByRole('button').click();
    await seeText(own, /Not shown to your role: tiers/);

    const denied = await visit(reviewer, '/review', '/agents/payer', '/decisions');
    await seeText(denied, 'Hidden from you');
    await denied.goto(story);
    await seeText(denied, 'This change is hidden from you', 'The reason is hidden from you');
    expect(await denied.locator('main').innerText()).not.toMatch(/XX99|Label good/);
  });
});
