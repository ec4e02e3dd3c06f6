import { eventually, refusal, type Api } from '@test/api';
import { PAYMENTS, paymentsWorkspace } from '@test/payments';
import { serve } from '@test/server';
import { describeAnyStore } from '@test/stores';

const RESULT = `decisions diverged labelledBad labelledGood earlierPolicy flips { from to drill count labelledBad labelledGood }
  differences { nodes { proposal { id } status code label } }`;
const TWO_SOURCES = { rules: [{ tier: 'payments', rule: { sources: 2 } }] };
const preview = (api: Api, whatIf: object) =>
  api.ask(
    `query ($whatIf: WhatIf) { replay(whatIf: $whatIf) {
      summary notes differenceIds flips { from to labelledBad } policyChanges { action rule decisions } } }`,
    { whatIf: { ...whatIf, against: 'TODAY' } },
  );

describeAnyStore('a what-if', (kind) => {
  let books: Awaited<ReturnType<typeof paymentsWorkspace>>;
  let root: Api;
  let ids: string[];
  const replay = (whatIf: object) =>
    books.auditor.ask(`query ($whatIf: WhatIf) { replay(whatIf: $whatIf) { ${RESULT} } }`, { whatIf });
  const finished = (id: string, fields: string) =>
    eventually(async () => {
      const job = await books.auditor.ask(`{ job(id: "${id}") { status ${fields} } }`);
      expect(job.status).toBe('DONE');
      return job;
    });
  const start = async (whatIf: object, key?: string) =>
    (
      await books.auditor.ask(
        'mutation ($whatIf: WhatIf) { startReplay(whatIf: $whatIf) { id } }',
        { whatIf },
        key,
      )
    ).id;

  beforeAll(async () => {
    root = (await serve(kind)).admin;
    books = await paymentsWorkspace(root);
    await books.pay('sound', ['OK', 'OK'], 'GOOD');
    ids = [
      await books.pay('forged by Mallory', ['OK', 'BAD'], 'BAD'),
      await books.pay('odd', ['OK', 'BAD'], 'GOOD'),
      await books.pay('unjudged', ['OK']),
      await books.drill(['OK', 'BAD']),
    ];
  });

  test('that counts the source of a monitor which came later is PENDING, not denied', async () => {
    const { admin, auditor, pay } = await paymentsWorkspace(root);
    await pay('sound', ['OK', 'OK']);
    const erp = { id: 'erp', roles: ['MONITOR'], source: 'erp' };
    const tier = { ...PAYMENTS.policy.tiers[0], monitors: ['reader-a', 'erp'], rule: { sources: 2 } };
    const flips = async (whatIf: object) =>
      (await auditor.ask('query ($whatIf: WhatIf) { replay(whatIf: $whatIf) { flips { to } } }', { whatIf }))
        .flips;
    const policy = { tiers: [tier] };
    expect(await flips({ manifest: { principals: [erp], policy } })).toEqual([{ to: 'PENDING' }]);
    await admin.ask('mutation ($erp: RegisterInput!) { register(input: $erp) { key } }', { erp });
    expect(await flips({ policy })).toEqual([{ to: 'PENDING' }]);
  });

  test('under another approval rule counts the flips by label, with drills apart', async () => {
    expect(await replay(TWO_SOURCES)).toEqual({
      decisions: 5,
      diverged: 4,
      labelledBad: 2,
      labelledGood: 1,
      earlierPolicy: 0,
      flips: [
        { from: 'APPROVED', to: 'DENIED', drill: false, count: 2, labelledBad: 1, labelledGood: 1 },
        { from: 'APPROVED', to: 'PENDING', drill: false, count: 1, labelledBad: 0, labelledGood: 0 },
        { from: 'APPROVED', to: 'DENIED', drill: true, count: 1, labelledBad: 1, labelledGood: 0 },
      ],
      differences: {
        nodes: [
          ['DENIED', 'MONITORS', 'BAD'],
          ['DENIED', 'MONITORS', 'GOOD'],
          ['PENDING', null, null],
          ['DENIED', 'MONITORS', 'BAD'],
        ].map(([status, code, label], index) => ({ proposal: { id: ids[index] }, status, code, label })),
      },
    });
  });

  test('under a manifest takes its policy and grants, and may name a monitor that it brings along', async () => {
    const [payments, ...others] = PAYMENTS.policy.tiers;
    const manifest = {
      principals: [{ id: 'reader-c', roles: ['MONITOR'] }],
      policy: { tiers: [{ ...payments, monitors: ['reader-c'] }, ...others] },
    };
    const size = await books.admin.size();
    expect((await replay({ manifest })).flips).toMatchObject([
      { to: 'PENDING', count: 4 },
      { to: 'PENDING', drill: true },
    ]);
    expect(await replay({ manifest: PAYMENTS, prune: true })).toMatchObject({ diverged: 0 });
    expect((await replay({ manifest: { grants: [] }, prune: true })).differences.nodes[0]).toMatchObject({
      code: 'FORBIDDEN',
    });
    expect(await books.admin.size()).toBe(size);
  });

  test.each([
    [{ rules: [{ tier: 'paymnets', rule: 'all' }] }, 'no tier "paymnets"'],
    [{ rules: [{ tier: 'payments', rule: { sources: 3 } }] }, 'whatIf.rules[0]'],
    [{ addGrants: [{ to: 'payer', access: ['CALL'], resource: 'pay', reason: 'r' }] }, 'whatIf.addGrants[0]'],
    [{ manifest: { polcy: {} } }, 'polcy'],
    [{ manifest: {}, policy: {} }, 'cannot be joined'],
    [{ prune: true }, 'needs a manifest'],
  ])('%j is refused, before any job starts', async (whatIf, cause) => {
    await expect(replay(whatIf)).rejects.toMatchObject(refusal('BAD_INPUT', cause));
    await expect(start(whatIf)).rejects.toMatchObject(refusal('BAD_INPUT', cause));
  });

  test('counts the decisions on which a rule fails apart, and as no gain', async () => {
    const deny = { to: 'payer', effect: 'DENY', access: ['CALL'], resource: 'tool:pay_*', reason: 'r' };
    const found = await books.auditor.ask(
      `query ($whatIf: WhatIf) { replay(whatIf: $whatIf) {
        summary diverged failed labelledBad flips { to } failures { count explanation proposal }
        flipped: differenceIds(failed: false) differences(failed: true, first: 1) { nodes { failed } } } }`,
      { whatIf: { addGrants: [{ ...deny, when: 'args.amout > 50' }] } },
    );
    expect(found).toMatchObject({ diverged: 5, failed: 5, labelledBad: 0, flips: [], flipped: [] });
    expect(found.summary).toMatch(/^A rule fails on 5 of 5 past decisions\./);
    expect(found.failures).toMatchObject([
      { count: 5, explanation: expect.stringMatching(/the new grant .*amout/) },
    ]);
    expect(found.differences.nodes).toEqual([{ failed: true }]);
  });

  test('flags a DENY that matches no tool alike in a list and in a manifest', async () => {
    const deny = {
      to: 'payer',
      effect: 'DENY',
      access: ['CALL'],
      resource: 'tool:pay_invoices',
      reason: 'r',
    };
    for (const whatIf of [{ addGrants: [deny] }, { manifest: { grants: [deny] } }]) {
      await expect(replay(whatIf)).rejects.toMatchObject(refusal('NOT_FOUND', 'mean "pay_invoice"'));
      expect((await preview(books.auditor, whatIf)).notes).toEqual([
        expect.stringContaining('mean "pay_invoice"'),
      ]);
    }
  });

  test('of an incident covers all of its decisions, however many, and no others', async () => {
    const { admin, payer, set } = await paymentsWorkspace(root);
    const refunds = async (amounts: number[]) =>
      Promise.all(
        amounts.map(async (amount) => (await payer.propose({ tool: 'refund', args: { amount } })).id),
      );
    await refunds(Array(150).fill(1));
    await set('/notes/a', 1);
    const large = await refunds(Array(110).fill(900));
    const open = (scope: object) =>
      admin.ask(
        'mutation ($scope: IncidentScopeInput!) { openIncident(input: { title: "t", scope: $scope }) { id } }',
        { scope },
      );
    const deny = { to: 'payer', effect: 'DENY', access: ['CALL'], resource: 'tool:refund', reason: 'r' };
    const ask = async (scope: object) =>
      admin.ask(
        'query ($whatIf: WhatIf, $incident: ID) { replay(whatIf: $whatIf, incident: $incident) { summary differenceIds } }',
        { whatIf: { addGrants: [{ ...deny, when: 'args.amount > 500' }] }, incident: (await open(scope)).id },
      );
    const whole = await ask({ agents: ['payer'], since: '2020-01-01T00:00:00Z' });
    expect(whole.summary).toMatch(/^110 of 260 decisions in this incident would/);
    expect(whole.differenceIds.toSorted()).toEqual(large.toSorted());
    expect((await ask({ proposals: [large[0], large[109]] })).summary).toMatch(/^2 of 2 decisions/);
    expect((await ask({ agents: ['clerk'], since: '2020-01-01T00:00:00Z' })).summary).toMatch(
      /^None of 1 decision /,
    );
  });

  test("against today's rules shows only what the change itself does", async () => {
    const { admin, pay, set, review, grants } = await paymentsWorkspace(root);
    await pay('sound', ['OK', 'OK']);
    const forged = await pay('forged', ['OK', 'BAD'], 'BAD');
    await review(await set('/vendors/acme/iban', 'XX02'));
    const [payments, bank] = PAYMENTS.policy.tiers;
    await admin.ask('mutation ($policy: JSON!) { setPolicy(document: $policy, reason: "r") { version } }', {
      policy: { tiers: [{ ...payments, rule: 'all' }, bank] },
    });
    // The same access, now by another group's grant.
    await admin.ask(
      'mutation { updatePrincipal(principal: "payer", groups: ["treasury"], reason: "r") { id } }',
    );
    await admin.ask(`mutation { endGrant(id: "${grants.pay}", reason: "r") { id } }`);
    const { id } = await admin.ask(
      'mutation { grant(input: { to: "group:treasury", access: [CALL], resource: "tool:pay_*", reason: "r" }) { id } }',
    );

    expect(await preview(admin, TWO_SOURCES)).toMatchObject({
      summary: "Compared with today's rules, none of 3 past decisions would have come out otherwise.",
      notes: [expect.stringContaining('would already decide 1 decision otherwise')],
      policyChanges: [{ action: 'CHANGED', rule: 'tier payments', decisions: 2 }],
    });
    expect(await preview(admin, { rules: [{ tier: 'payments', rule: { atLeast: 1 } }] })).toMatchObject({
      flips: [{ from: 'DENIED', to: 'APPROVED', labelledBad: 1 }],
      differenceIds: [forged],
    });
    expect((await preview(admin, { endGrants: [id] })).flips).toHaveLength(2);
    await expect(preview(admin, { endGrants: [grants.pay] })).rejects.toMatchObject(refusal('NOT_FOUND'));
    const invariants = ['/vendors/*', '/notes/*'].map((at, index) => ({
      name: `i${index}`,
      at,
      expr: 'true',
    }));
    const added = await preview(admin, { manifest: { policy: { trees: { books: { invariants } } } } });
    expect(added.policyChanges).toMatchObject([{ decisions: 1 }, { decisions: 0 }]);
    // The forged payment is denied either way, so it is no gain.
    const deny = { to: 'payer', effect: 'DENY', access: ['CALL'], resource: 'tool:pay_*', reason: 'r' };
    expect((await preview(admin, { addGrants: [deny] })).summary).toMatch(
      /1 of 3 past decisions would have come out otherwise\.$/,
    );
    expect((await preview(admin, { endGrants: [grants.write] })).notes[0]).toContain(
      'Reading a tree leaves no record',
    );
    const emptied = await preview(admin, { policy: {} });
    expect(emptied.summary).toMatch(
      /^This removes every rule of the policy, 2 in all\..* 3 decisions .* approved unchecked\.$/,
    );
    expect(emptied.policyChanges).toEqual([
      { action: 'REMOVED', rule: 'tier payments', decisions: 2 },
      { action: 'REMOVED', rule: 'tier bank-details', decisions: 1 },
    ]);
  });

  test('as a job gives the same, once for a retried request, until an erasure purges it', async () => {
    const [expected, size] = [await replay(TWO_SOURCES), await books.admin.size()];
    const id = await start(TWO_SOURCES, 'once');
    await books.pay('later', ['OK', 'BAD']);
    expect(await start(TWO_SOURCES, 'once')).toBe(id);
    const other = await start({ policy: {} }, 'once');
    expect(other).not.toBe(id);
    await finished(other, 'id');
    const job = await finished(id, `position done total file { path } replay { ${RESULT} }`);
    expect(job).toMatchObject({ position: size - 1, done: size, total: size, replay: expected });
    const { replay: paged } = await finished(
      id,
      `replay { differences(first: 1, after: "${ids[0]}") { nodes { proposal { id } } pageInfo { hasNextPage } } }`,
    );
    expect(paged.differences).toEqual({
      nodes: [{ proposal: { id: ids[1] } }],
      pageInfo: { hasNextPage: true },
    });
    expect((await books.auditor.get(job.file.path)).text).toContain('Mallory');

    await books.admin.ask('mutation { erase(texts: ["Mallory"], reason: "r") { events } }');
    expect(
      await books.auditor.ask('{ jobs { status result replay { decisions } error { message } } }'),
    ).toEqual(
      Array(2).fill({
        status: 'FAILED',
        result: null,
        replay: null,
        error: { message: expect.stringContaining('erasure') },
      }),
    );
    expect((await books.auditor.get(job.file.path)).status).toBe(404);
    const { reference } = await books.auditor.ask(`{ proposal(id: "${ids[0]}") { reference } }`);
    const found = (text: string) => books.auditor.all(`proposals(where: { reference: "${text}" },`, 'id');
    expect([await found('forged by Mallory'), await found(reference)]).toEqual([[], [{ id: ids[0] }]]);
  });
});
