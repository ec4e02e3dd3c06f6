import { bearsOn, parseResource } from '@docket/kernel';
import { Api, eventually, refusal } from '@test/api';
import { paymentsWorkspace } from '@test/payments';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';

const DAY_MS = 86_400_000;

const idsOf = async (reader: Api, where: string, order = 'OLDEST_FIRST', first = 500) =>
  (await reader.all(`proposals(where: { ${where} }, order: ${order},`, 'id', first)).map(({ id }) => id);

describeEachStore('searching', (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind)));

  test('by resource finds just what a scan would, in either order and page by page', async () => {
    const admin = await server.admin.newWorkspace();
    const path = (...segments: string[]) =>
      fc.array(fc.constantFrom(...segments), { maxLength: 8, size: 'max' });
    const made = fc.sample(
      fc.record({
        tree: fc.constantFrom('t', 'u'),
        paths: fc.array(path('a', 'b', 'c', '*'), { maxLength: 2 }),
      }),
      { seed: 1, numRuns: 600 },
    );
    const pointer = (segments: string[]) => segments.map((segment) => `/${segment}`).join('');
    const inputs = made.map(({ tree, paths }) => ({
      tree,
      patch: paths.map((each) => ({ op: 'remove', path: pointer(each) })),
    }));
    const results = await admin.ask(
      'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { id } } }',
      { inputs },
    );

    const asked = fc.sample(fc.tuple(fc.constantFrom('t', '*'), path('a', 'b', 'c', '*', 'z')), {
      seed: 2,
      numRuns: 25,
    });
    for (const [index, [tree, pattern]] of asked.entries()) {
      const text = `tree:${tree}${pointer(pattern)}`;
      const expected = results
        .filter((_: unknown, at: number) => {
          const { tree, paths } = made[at]!;
          return (pattern.length === 0 ? [[]] : paths).some((path) =>
            bearsOn(parseResource(text), { tree, path }),
          );
        })
        .map(({ proposal }: any) => proposal.id);
      const found = await idsOf(
        admin,
        `resource: "${text}"`,
        index % 2 ? 'NEWEST_FIRST' : 'OLDEST_FIRST',
        70,
      );
      expect([text, found]).toEqual([text, index % 2 ? expected.reverse() : expected]);
    }
  });

  test('follows proposals that wait, by status, tier, reviewer and grant, and so does a rebuild', async () => {
    const { admin, auditor, grants, pay, set, review } = await paymentsWorkspace(server.admin);
    const [iban, waiting, paid] = [
      await set('/vendors/acme/iban', 'XX02'),
      await pay('a', []),
      await pay('b', ['OK']),
    ];
    expect(await idsOf(auditor, 'status: PENDING')).toEqual([iban, waiting]);
    await review(iban, false);

    for (const rebuilt of [false, true]) {
      if (rebuilt)
        expect(await admin.ask('mutation { rebuildViews { identical } }')).toEqual({ identical: true });
      expect(await idsOf(auditor, 'status: PENDING')).toEqual([waiting]);
      expect(await idsOf(auditor, 'tier: "payments"', 'NEWEST_FIRST', 1)).toEqual([paid, waiting]);
      expect(await idsOf(auditor, 'reviewer: "checker", code: REVIEW, tier: "bank-details"')).toEqual([iban]);
      expect(await idsOf(auditor, `grant: "${grants.pay}", resource: "tool:*_invoice"`)).toEqual([paid]);
      expect(await idsOf(auditor, 'reviewer: "auditor"')).toEqual([]);
    }
    const newest = await auditor.all('events(where: { actor: "payer" }, order: NEWEST_FIRST,', 'position', 1);
    expect(newest.map(({ position }) => String(position))).toEqual([paid, waiting]);
    const all = await auditor.all('events(order: NEWEST_FIRST,', 'position', 7);
    expect(all.map(({ position }) => position)).toEqual([...Array(await admin.size()).keys()].reverse());
  });

  test('tells drills apart, leaves them out of counts and grant use, and hides them from their agent', async () => {
    const { auditor, payer, readerA, grants, pay, drill, set } = await paymentsWorkspace(server.admin);
    const [drilled, real] = [await drill(['OK']), await pay('a', ['BAD', 'BAD'])];
    await set('/notes/n', 1);

    expect([
      await idsOf(auditor, 'drill: true'),
      await idsOf(auditor, 'drill: false, agent: "payer"'),
    ]).toEqual([[drilled], [real]]);
    expect([await idsOf(payer, ''), await idsOf(readerA, '')]).toEqual([[real], [drilled, real]]);
    for (const [reader, where] of [
      [payer, 'drill: true'],
      [readerA, 'drill: false'],
      [readerA, `grant: "${grants.pay}"`],
    ] as const)
      await expect(idsOf(reader, where)).rejects.toMatchObject(refusal('FORBIDDEN'));
    expect(
      await auditor.ask('{ proposalCounts(where: { agent: "payer" }, per: MONTH) { total approved } }'),
    ).toEqual([{ total: 1, approved: 0 }]);
    expect((await auditor.all('unusedGrants(', 'grant { id }')).map(({ grant }) => grant.id)).toEqual([
      grants.pay,
      grants.refund,
    ]);
  });

  test('counts that are asked for again follow a late decision, far back in the ledger', async () => {
    const admin = await server.admin.newWorkspace();
    const agent = await admin.agentWith('agent', ['CALL', 'tool:slow']);
    await admin.setPolicy({ tiers: [{ name: 'slow', match: ['tool:slow'], review: 'always' }] });
    const { id } = await agent.propose({ tool: 'slow' });
    const many = 'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }';
    for (let sent = 0; sent < 2; sent++)
      await agent.ask(many, { inputs: Array(600).fill({ tool: 'other' }) });
    const count = async (where: string, field: string) =>
      (await admin.ask(`{ proposalCounts(where: { ${where} }, per: MONTH) { ${field} } }`)).reduce(
        (sum: number, each: any) => sum + each[field],
        0,
      );
    const counts = async () => [
      await count('', 'pending'),
      await count('', 'denied'),
      await count('code: WITHDRAWN', 'total'),
    ];
    expect([await counts(), await counts()]).toEqual(Array(2).fill([1, 1200, 0]));
    await agent.ask(`mutation { withdraw(proposal: "${id}") { id } }`);
    expect(await counts()).toEqual([0, 1201, 1]);
  });

  test('counts by period, with the empty ones between', async () => {
    const { auditor, payer, pay } = await paymentsWorkspace(server.admin);
    const moveTo = (time: string) => (server.clock.offsetMs = Date.parse(time) - Date.now());
    moveTo('2100-01-31T23:00:00Z');
    await pay('a', ['OK']);
    await payer.propose({ tool: 'other' });
    moveTo('2100-02-02T01:00:00Z');
    await pay('b', []);

    const counts = (per: string) =>
      auditor.ask(
        `{ proposalCounts(per: ${per}) { start total approved denied pending denials { code count } } }`,
      );
    expect(await counts('DAY')).toMatchObject([
      {
        start: '2100-01-31T00:00:00.000Z',
        total: 2,
        approved: 1,
        denied: 1,
        denials: [{ code: 'FORBIDDEN', count: 1 }],
      },
      { start: '2100-02-01T00:00:00.000Z', total: 0 },
      { start: '2100-02-02T00:00:00.000Z', total: 1, pending: 1 },
    ]);
    // That 31 January is a Sunday.
    expect(await counts('WEEK')).toMatchObject([
      { start: '2100-01-25T00:00:00.000Z', total: 2 },
      { total: 1 },
    ]);
    expect(await counts('MONTH')).toMatchObject([
      { total: 2 },
      { start: '2100-02-01T00:00:00.000Z', total: 1 },
    ]);
    expect(await counts('HOUR')).toHaveLength(27);
    server.clock.offsetMs += 500 * DAY_MS;
    await pay('c', []);
    await expect(counts('HOUR')).rejects.toMatchObject(refusal('TOO_LARGE', '10000 periods'));
  });

  test('exports CSV that runs no formula, and JSON Lines that are exact, now or as of a position', async () => {
    const { admin, auditor, payer, pay, set, review } = await paymentsWorkspace(server.admin);
    const reference = '=HYPERLINK("x"),\n支払い';
    const [paid, iban] = [await pay(reference, ['OK'], 'BAD'), await set('/vendors/acme/iban', 'XX02')];
    const before = (await admin.size()) - 1;
    await review(iban);

    const csv = await auditor.get('/exports/proposals.csv?order=NEWEST_FIRST');
    expect(csv.headers.get('content-type')).toBe('text/csv; charset=utf-8');
    expect(parse(csv.text, { columns: true, bom: true })).toMatchObject([
      { id: iban, status: 'APPROVED', reviewer: 'checker', tiers: '["bank-details"]' },
      { id: paid, reference: `'${reference}`, args: '{"amount":100}', label: 'BAD', drill: 'false' },
    ]);
    const lines = async (path: string) =>
      (await auditor.get(path)).text
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    expect(await lines('/exports/proposals.jsonl?agent=payer')).toMatchObject([
      { reference, args: { amount: 100 } },
    ]);
    expect(await lines(`/exports/proposals.jsonl?status=PENDING&position=${before}`)).toMatchObject([
      { id: Number(iban), reviewer: null },
    ]);
    expect(await lines(`/exports/proposals.jsonl?reviewer=checker&position=${before}`)).toEqual([]);
    expect(await lines('/exports/events.jsonl?types=ProposalReviewed,RestoreAccepted')).toMatchObject([
      { actor: 'checker', content: { reason: 'Called the vendor' } },
    ]);
    const size = await admin.size();
    expect(await lines('/exports/events.jsonl')).toHaveLength(size);

    const { id } = await auditor.ask(
      'mutation { startExport(input: { proposals: {}, order: NEWEST_FIRST }) { id } }',
    );
    const job = await eventually(async () => {
      const found = await auditor.ask(`{ job(id: "${id}") { status result file { path } } }`);
      expect(found).toMatchObject({ status: 'DONE', result: { rows: 2 } });
      return found;
    });
    expect((await auditor.get(job.file.path)).text).toBe(csv.text);

    const statuses = [
      await payer.get('/exports/proposals.csv'),
      await payer.get(job.file.path),
      await server.admin.get(job.file.path),
      await auditor.get('/exports/secrets.csv'),
      ...(await Promise.all(
        ['agnet=payer', 'agent=a&agent=b', 'resource=books', 'since=today'].map((query) =>
          auditor.get(`/exports/proposals.csv?${query}`),
        ),
      )),
    ].map(({ status }) => status);
    expect(statuses).toEqual([403, 403, 404, 404, 400, 400, 400, 400]);
  });

  test('views of another layout are made again at start', async () => {
    const first = await serve(kind);
    const { id } = await first.admin.propose({ tool: 'x' });
    await idsOf(first.admin, 'agent: "admin"');
    await first.stop();
    await first.storage.sql(
      "DROP TABLE view_proposals; CREATE TABLE view_proposals (old TEXT); UPDATE view_migrations SET name = 'CreateViews1798156800000'",
      'views',
    );
    expect(await idsOf((await serve(first.storage)).admin, 'agent: "admin"')).toEqual([id]);
  });
});
