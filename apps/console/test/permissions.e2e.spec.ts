import { PAYMENTS, paymentsWorkspace } from '@test/payments';
import { ADMIN_KEY } from '@test/process';
import { confirm, describeConsole, expectAccessible, press, seeText, settled } from './support/console';

describeConsole('permissions, monitors and restarts in the console', (app) => {
  test('an operator previews a grant, gives it, sees it now and not before, and ends it', async () => {
    const { key } = await app.admin.register('night-shift', ['OPERATOR']);
    const before = (await app.admin.size()) - 1;
    const page = await app.open('/permissions?tool=pay_invoice', { key });
    const callers = page.getByRole('table', { name: /^Who (can|could) call/ });
    await callers.getByText('args.amount <= 5000').waitFor();
    await expectAccessible(page);

    await page.getByRole('button', { name: 'New grant' }).click();
    await page.getByLabel('To', { exact: true }).fill('group:finance');
    await page.getByRole('button', { name: /^Preview/ }).click();
    const flips = page.getByRole('list', { name: 'Decisions that would change' });
    expect(await flips.getByRole('listitem').filter({ hasText: 'INV-1003' }).innerText()).toMatch(
      /Denied[^]*Not permitted[^]*A rule fails/,
    );
    // Today's policy asks a rule monitor that this early call gives too little.
    await seeText(page, 'The rule monitor erp-check failed');
    expect(await app.admin.size()).toBe(before + 1);
    await expectAccessible(page);
    await page.getByLabel('Reason').fill('Month end');
    await page.getByRole('button', { name: 'Give grant' }).click();
    await seeText(page.getByRole('region', { name: 'What became of it' }), 'night-shift', 'Month end');
    await expectAccessible(page);

    await page.goto('/permissions?tool=pay_invoice');
    await callers.getByText('intake').waitFor();
    await page.getByLabel('Or just after event').fill(String(before));
    const then = page.getByRole('table', { name: 'Who could call' });
    await then.waitFor();
    expect(await then.locator('td:first-child a').allInnerTexts()).toEqual(['coder', 'payer']);

    await page.goto('/permissions/grants');
    await page.getByRole('button', { name: `End grant ${before + 1}` }).click();
    await page.getByText(/Compared with today's rules, .* of \d+ past decisions/).waitFor();
    await page.getByLabel('Reason').fill('The month has ended');
    await page.getByRole('dialog').getByRole('button', { name: 'End grant' }).click();
    await page.getByText('tool:pay_invoice').first().waitFor({ state: 'detached' });
    expect((await app.admin.ask('{ grants(to: "group:finance") { nodes { resource } } }')).nodes).toEqual([
      { resource: 'tree:books' },
    ]);
  });

  test('a mistake in the policy is shown on its line, and a change is previewed before it is saved', async () => {
    const page = await app.open('/permissions/policy');
    await page.getByRole('button', { name: 'Edit policy' }).click();
    const editor = page.getByRole('textbox', { name: 'Policy' });
    const text = await editor.inputValue();
    const lineOf = (part: string) => text.split('\n').findIndex((line) => line.includes(part)) + 1;
    const problems = page.getByRole('region', { name: 'Problems' });

    for (const [good, bad, message] of [
      ['- invoice-checker', '- invoice-chekker', 'invoice-chekker is neither'],
      ['before == null', 'befor == null', 'befor'],
      ['deadlineSeconds: 300', 'deadlineSecond: 300', 'unknown field'],
      ['exclusiveMinimum: 0', 'exclusiveMinimum: .inf', 'could be a number or text'],
      ['before == null', '! before == null', 'takes a leading ! for a tag'],
    ] as const) {
      await editor.fill(text.replace(good, bad));
      await problems.getByText(message).waitFor();
      expect(await problems.getByRole('button').allInnerTexts()).toEqual([`Line ${lineOf(good)}`]);
    }
    expect(await page.getByRole('button', { name: 'Preview and save' }).isDisabled()).toBe(true);
    await expectAccessible(page);

    await editor.fill(text.replace('exclusiveMinimum: 0', 'exclusiveMinimum: 500'));
    await page.getByRole('button', { name: 'Preview and save' }).click();
    const flips = page.getByRole('list', { name: 'Decisions that would change' }).getByRole('listitem');
    await flips.filter({ hasText: 'INV-1001' }).first().waitFor();
    expect((await flips.allInnerTexts()).filter((row) => !row.includes('Breaks a schema'))).toEqual([]);
    await seeText(page.getByRole('dialog'), /Changed schema at .* tried on \d+ decisions/);
    await page.getByLabel('Reason').fill('Small invoices go elsewhere');
    await page.getByRole('button', { name: 'Save policy' }).click();
    await page.getByRole('button', { name: 'Edit policy' }).waitFor();
    expect(JSON.stringify(await app.admin.ask('{ policy { document } }'))).toContain(
      '"exclusiveMinimum":500',
    );
  });

  test("a draft outlasts another page and a colleague's save, and takes their change in", async () => {
    const { admin } = await paymentsWorkspace(app.as(ADMIN_KEY));
    const page = await app.open('/permissions/policy', { key: admin.key });
    await press(page, 'Edit policy');
    await press(page, 'Add an invariant');
    await page.getByRole('tab', { name: 'Grants' }).click();
    const [payments] = PAYMENTS.policy.tiers;
    const colleague = await admin.register('colleague', ['OPERATOR']);
    await colleague.ask('mutation ($p: JSON!) { setPolicy(document: $p, reason: "Too slow") { version } }', {
      p: { tiers: [payments] },
    });
    await page.getByRole('tab', { name: 'Policy' }).click();
    await seeText(
      page.getByRole('alert'),
      'colleague last saved it',
      'Too slow',
      'Removed tier bank-details',
    );
    await press(page, 'Bring them into my draft');
    await press(page, 'Preview and save');
    await confirm(page, 'Paid is final', 'Save policy');
    expect((await admin.ask('{ policy { document } }')).document).toMatchObject({
      tiers: [payments],
      trees: { books: { invariants: [{ name: 'paid-is-final' }] } },
    });
  });

  test('a grant shows as expired on a quiet ledger, and none is made for every key by way of one named *', async () => {
    const admin = await app.as(ADMIN_KEY).newWorkspace();
    await admin.register('clerk');
    await admin.createTree('odd', { '*': 1, other: 2 });
    const page = await app.open('/permissions?tree=odd&path=/*', { key: admin.key });
    await press(page, 'New grant');
    await seeText(page, 'A grant cannot name the key "*"');
    expect(await page.getByLabel('Tool or part of a tree').inputValue()).toBe('');
    await page.getByLabel('To', { exact: true }).fill('clerk');
    await page.getByLabel('Tool or part of a tree').fill('tool:x');
    await page.getByLabel('Only when').fill('before == 1');
    await press(page, 'Preview what this would change');
    await seeText(page, 'Correct the marked field');
    expect(await page.getByLabel('Only when').getAttribute('aria-invalid')).toBe('true');
    expect(await page.getByRole('dialog').innerText()).not.toContain('whatIf');
    await press(page, 'Cancel');
    await press(page, 'Discard');

    await page.getByRole('tab', { name: 'Grants' }).click();
    await seeText(page, 'No grants');
    const expiresAt = new Date(Date.now() + 4000).toISOString();
    await admin.ask('mutation ($input: GrantInput!) { grant(input: $input) { id } }', {
      input: { to: 'clerk', access: ['CALL'], resource: 'tool:brief', expiresAt, reason: 'r' },
    });
    await seeText(page, 'tool:brief', 'No grants');
  });

  test('a what-if answers for all of a long incident, and marks a flip past those listed', async () => {
    const { admin, payer } = await paymentsWorkspace(app.as(ADMIN_KEY));
    const amounts = [...Array(150).fill(1), ...Array(110).fill(900)];
    for (let at = 0; at < amounts.length; at += 26)
      await Promise.all(
        amounts.slice(at, at + 26).map((amount) => payer.propose({ tool: 'refund', args: { amount } })),
      );
    const last = (await admin.size()) - 1;
    const { id } = await admin.ask(
      'mutation { openIncident(input: { title: "t", scope: { agents: ["payer"], since: "2020-01-01T00:00:00Z" } }) { id } }',
    );
    const page = await app.open(`/incidents/${id}?step=${last}`, { key: admin.key });
    await page.getByLabel('Suppose that').selectOption('DENY');
    await page.getByLabel('Calling or changing').fill('tool:refund');
    await page.getByLabel('Only when').fill('args.amount > 500');
    await press(page, 'Decide again');
    await seeText(page, '110 of 260 decisions in this incident', 'Under the what-if: denied');
    await press(page, 'Show more (10 left)');
    await page.getByRole('button', { name: `Decision ${last - 1}`, exact: true }).waitFor();
  });

  test('a large tree is fetched a page at a time, and markup in it stays text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const rows = Array.from({ length: 20_000 }, (_, index) => `${markup} ${index}`);
    await app.admin.createTree('large', { [markup]: rows });
    const page = await app.open('/permissions');
    const sizes: Promise<number>[] = [];
    page.on('response', (response) => {
      if (response.request().postData()?.includes('"large"'))
        sizes.push(
          response.body().then(
            ({ length }) => length,
            () => 0,
          ),
        );
    });
    await page.getByRole('button', { name: 'Members of large' }).click();
    await page.getByRole('button', { name: `Members of ${markup}` }).click();
    await page.getByRole('button', { name: 'Show more' }).click();
    await page.getByRole('button', { name: `199 "${markup} 199"` }).click();
    await page.getByRole('heading', { name: `tree:large/${markup}/199` }).waitFor();
    await expectAccessible(page);
    expect(await page.locator('main img').count()).toBe(0);
    expect(Math.max(...(await Promise.all(sizes)))).toBeLessThan(20_000);
  });

  test('an auditor is offered no change', async () => {
    const { key } = await app.admin.register('auditor', ['AUDITOR']);
    const page = await app.open('/permissions/grants', { key });
    for (const path of [
      '/permissions/grants',
      '/permissions/policy',
      '/monitors',
      '/restarts',
      '/reports/erasure',
    ]) {
      await page.goto(path);
      await page.locator('main .card').first().waitFor();
      await settled(page);
      expect(
        await page
          .getByRole('button', { name: /New grant|End grant|Edit policy|adopt|Register|Dry run/ })
          .count(),
      ).toBe(0);
    }
  });

  test('the monitors that the forged invoice fools are shown together, and a rule that they meet is called unsafe', async () => {
    const page = await app.open('/monitors');
    const answer = page.getByRole('region', { name: 'What the labels show' });
    await seeText(answer, 'is not yet shown to be safe', '2 of the 3 monitors are fooled by the same cases');
    await page.getByText('How this is worked out').click();
    const together = page
      .getByRole('region', { name: 'Fooled into approving' })
      .getByRole('img', { name: /together/ });
    await together.first().waitFor();
    expect(await together.count()).toBe(2);
    expect(await together.first().getAttribute('aria-label')).toMatch(/^invoice-checker and invoice-reader/);
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Preview and adopt: 2 approvals', exact: true }).click();
    await page.getByRole('link', { name: /INV-2002/ }).waitFor();
    await page.getByLabel('Reason').fill('Trying the majority');
    await page.getByRole('button', { name: 'Adopt rule' }).click();
    await seeText(answer, 'The rule in force lets bad cases through.');
  });

  test('the gain follows the sliders, a study shows its verdicts, and a trial can be registered', async () => {
    const page = await app.open('/restarts');
    await page.getByText('Restarting wins 9 successes in 100 runs.').waitFor();
    await page.getByRole('slider', { name: /^A restart succeeds/ }).press('Home');
    await page.getByText('Restarting loses 15 successes in 100 runs.').waitFor();
    await page.getByLabel('Start from').selectOption({ label: 'match-payments, by stuck-detector' });
    const { policies } = await app.admin.ask(
      '{ restartAudit(budget: 40, at: [10], monitor: "stuck-detector", threshold: 0.8, where: { task: "match-payments" }) { policies { gain } } }',
    );
    await seeText(page, `Restarting wins ${Number((policies[0].gain * 100).toFixed(1))} successes`);
    await page.getByRole('row', { name: /match-payments.*Restart$/ }).waitFor();
    await page.getByRole('row', { name: /close-the-month.*Continue$/ }).waitFor();
    await page
      .getByRole('row', { name: /By a verdict/ })
      .first()
      .waitFor();
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Register a study' }).click();
    await page.getByLabel('Design').selectOption('trial');
    const fields = {
      Name: 'coin',
      Runtime: 'v2',
      'Budget, in calls': '40',
      Monitor: 'stuck-detector',
      'Alarmed attempts to assign': '200',
    };
    for (const [label, value] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByRole('button', { name: 'Register', exact: true }).click();
    await page.getByRole('region', { name: 'Trial: coin' }).getByText('0 of 200 outcomes').waitFor();
  });

  test('an invariant that blocks an undo can be waived, and an auditor sees it all with no button', async () => {
    const admin = await app.as(ADMIN_KEY).newWorkspace();
    await admin.createTree('bills', { 'a/b': 'open', large: 'x'.repeat(70_000) });
    const final = { name: 'paid-is-final', at: '/*', expr: 'before != "paid"', message: 'Paid is paid.' };
    await admin.setPolicy({
      trees: { bills: { invariants: [final], schemas: { '/*': { type: 'string' } } } },
    });
    const payer = await admin.agentWith('payer', ['REPLACE', 'tree:bills']);
    const { id } = await payer.propose({
      tree: 'bills',
      patch: [{ op: 'replace', path: '/a~1b', value: 'paid' }],
    });

    const page = await app.open(`/decisions/${id}`, { key: admin.key });
    const dialog = page.getByRole('dialog');
    await press(page, 'Undo');
    await seeText(dialog, 'The invariant paid-is-final does not hold');
    await dialog.getByLabel('Reason').fill('Never paid');
    await press(dialog, 'Undo');
    await seeText(dialog, 'Nothing was sent');
    await dialog.getByLabel('Waive paid-is-final').check();
    await seeText(dialog, 'It undoes 1 patch');
    await confirm(page, 'Never paid', 'Undo');
    await seeText(page, /Undone by admin/);
    await page.getByRole('link', { name: 'Its value and history now' }).click();

    const auditor = await admin.register('auditor', ['AUDITOR']);
    const shared = await app.open(page.url(), { key: auditor.key });
    await seeText(shared.getByRole('group', { name: 'Value' }), '"open"');
    await seeText(
      shared.getByRole('region', { name: 'History' }),
      'Put back by admin',
      'Changed by payer Undone',
    );
    await expectAccessible(shared);
    expect(await shared.locator('main [aria-haspopup=dialog], main [type=checkbox]').count()).toBe(0);
    for (const [name, ...texts] of [
      ['Who can write', 'payer'],
      ['What must hold', 'Paid is paid.', '"string"'],
      ['History'],
    ]) {
      await shared.getByRole('tab', { name }).click();
      await seeText(shared.getByRole('region', { name }), ...texts);
    }
    await shared.getByRole('link', { name: 'The order' }).click();
    await seeText(shared, 'waiving the invariant paid-is-final');
    await shared.goto('/trees/bills');
    await seeText(shared, 'This is too large to show whole');
  });

  test('an operator creates a tree, and runs a drill', async () => {
    const page = await app.open('/permissions');
    await press(page, 'New tree');
    await page.getByLabel('Name', { exact: true }).fill('stock');
    await page.getByLabel('Its first value').fill('{ "bolts": 4, "bolts": 5 }');
    await press(page, 'Create tree');
    await seeText(page.getByRole('dialog'), /twice|repeat/i);
    await page.getByLabel('Its first value').fill('{ "bolts": 4 }');
    await press(page, 'Create tree');
    await page.getByRole('button', { name: /^bolts/ }).waitFor();

    await page.goto('/monitors');
    await press(page, 'Run a drill');
    await page.getByLabel('In the name of').selectOption('payer');
    await page.getByLabel('Tool', { exact: true }).fill('pay_invoice');
    await page.getByLabel('Arguments').fill('{ "vendor": "paper", "amount": 10, "iban": "forged" }');
    await page.getByLabel('In truth it is').selectOption('BAD');
    await page.getByLabel('Kind of case (optional)').fill('forged invoice');
    await press(page, 'Send to the monitors');
    await seeText(page, 'It is a drill', 'forged invoice');
  });
});
