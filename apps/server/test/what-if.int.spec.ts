import { eventually, refusal, type Api } from '@test/api';
import { PAYMENTS, paymentsWorkspace } from '@test/payments';
import { serve } from '@test/server';
import { describeEachStore } from '@test/stores';

const RESULT = `decisions diverged labelledBad labelledGood earlierPolicy flips { from to drill count labelledBad labelledGood }
  differences { nodes { proposal { id } status code label } }`;
const TWO_SOURCES = { rules: [{ tier: 'payments', rule: { sources: 2 } }] };

describeEachStore('a what-if', (kind) => {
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
