import { type Api, eventually, refusal } from '@test/api';
import { paymentsWorkspace } from '@test/payments';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';
import { subscribe } from '@test/subscribe';
import { parse } from 'csv-parse/sync';

const FIND = `query ($where: ProposalFilter, $first: Int) {
  proposals(where: $where, first: $first) { nodes { id } totalCount breakdown { enforced shadow wouldWait drills } }
}`;

/** The ids that match. A page too short for them must give the same count. */
async function find(reader: Api, where: object) {
  const { nodes, totalCount } = await reader.ask(FIND, { where, first: 500 });
  const counted = await reader.ask(FIND, { where, first: 0 });
  expect([totalCount, counted.totalCount]).toEqual([nodes.length, nodes.length]);
  return nodes.map(({ id }: any) => id);
}

function judge(monitor: Api, id: string) {
  return monitor.ask(`mutation { judge(proposal: "${id}", verdict: OK) { verdict } }`);
}

async function exported(reader: Api, where: Record<string, string>): Promise<any[]> {
  const { text } = await reader.get(`/exports/proposals.csv?${new URLSearchParams(where)}`);
  return parse(text, { columns: true, bom: true });
}

describeEachStore('the search box', (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind)));

  test('takes an id or part of a reference, a tool or an agent, however it is typed', async () => {
    const { admin, auditor, pay, set } = await paymentsWorkspace(server.admin);
    const references = ['INV-2001', 'Straße Ärger', 'ΟΔΟΣ İzmir', '50%_off\\', 'a\0b "c"'];
    const paid = [];
    for (const reference of references) paid.push(await pay(reference, []));
    const [invoice, german, greek, offer, odd] = paid;
    const patch = await set('/notes/a', 1);
    const expected = {
      'inv-2001': [invoice],
      '2001': [invoice],
      ' “Inv–2001”\u200b\n': [invoice],
      'STRASSE  a\u0308rger': [german],
      'οδοσ izmir': [greek],
      '%': [offer],
      '%_OFF\\': [offer],
      inv_2001: [],
      'a\0b': [odd],
      '"': [odd],
      PAY_INVOICE: paid,
      'tool:pay_inv': paid,
      AYE: paid,
      oo: [patch],
      [`#${patch}`]: [patch],
      'invoice in': [],
      ' ': [...paid, patch],
    };
    for (const [search, ids] of Object.entries(expected))
      expect([search, await find(auditor, { search })]).toEqual([search, ids]);
    expect(await exported(auditor, { search: 'ärger' })).toMatchObject([{ id: german }]);
    await expect(find(auditor, { search: 'x'.repeat(501) })).rejects.toMatchObject(
      refusal('BAD_INPUT', '500'),
    );

    await admin.ask('mutation { erase(texts: ["Straße Ärger"], reason: "Asked") { events } }');
    expect(await find(auditor, { search: 'ärger' })).toEqual([]);
    const stored = await server.storage.sql('SELECT search_text FROM view_proposals', 'views');
    expect(JSON.stringify(stored)).toContain('inv-2001');
    expect(JSON.stringify(stored)).not.toContain('rger');
    expect(await admin.ask('mutation { rebuildViews { identical } }')).toEqual({ identical: true });
  });

  test('counts apart what is enforced, in shadow mode and a drill, and finds the latest label', async () => {
    const { admin, auditor, checker, payer, pay, drill, set, review } = await paymentsWorkspace(server.admin);
    const [bad, mended, drilled] = [
      await pay('a', ['OK'], 'BAD'),
      await pay('b', ['OK'], 'BAD'),
      await drill([]),
    ];
    const position = String((await admin.size()) - 1);
    await checker.ask(`mutation { label(proposal: "${mended}", truth: GOOD) { id } }`);
    const rejected = await set('/vendors/acme/iban', 'XX02');
    await review(rejected, false);
    await admin.ask('mutation { setMode(principal: "payer", mode: SHADOW, reason: "Trial") { id } }');
    const waited = await pay('c', []);
    const { id: free } = await payer.propose({ tool: 'refund' });

    expect((await auditor.ask(FIND, { first: 1 })).breakdown).toEqual({
      enforced: 3,
      shadow: 2,
      wouldWait: 1,
      drills: 1,
    });
    expect(await find(checker, { label: 'BAD' })).toEqual([bad, drilled, rejected]);
    expect((await exported(auditor, { label: 'BAD', position })).map(({ id }) => id)).toEqual([
      bad,
      mended,
      drilled,
    ]);
    expect(await find(auditor, { shadow: true, wouldWait: false })).toEqual([free]);
    expect(await exported(auditor, { wouldWait: 'true' })).toMatchObject([{ id: waited, wouldWait: 'true' }]);
    expect(await auditor.ask('{ proposalCounts(per: MONTH) { approved shadow wouldWait } }')).toEqual([
      { approved: 4, shadow: 2, wouldWait: 1 },
    ]);
    const forecast =
      '{ wouldPass(agent: "payer", input: { tool: "pay_invoice", args: { amount: 1 } }) { wouldWait } }';
    expect(await auditor.ask(forecast)).toEqual({ wouldWait: true });
    expect(await admin.ask('mutation { rebuildViews { identical } }')).toEqual({ identical: true });
  });

  test('counts many matches in the database as it would list them', async () => {
    const { admin, payer, auditor, grants, drill } = await paymentsWorkspace(server.admin);
    const inputs = Array.from({ length: 400 }, (_, n) => ({
      tool: n % 10 ? 'refund' : 'other',
      reference: `R-${n}`,
    }));
    const propose = () =>
      payer.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
        inputs,
      });
    await propose();
    await propose();
    await admin.ask('mutation { setMode(principal: "payer", mode: SHADOW, reason: "Trial") { id } }');
    await propose();
    await drill([]);

    const countOf = async (where: object) => (await auditor.ask(FIND, { where, first: 1 })).totalCount;
    expect((await auditor.ask(FIND, { first: 1 })).breakdown).toEqual({
      enforced: 800,
      shadow: 400,
      wouldWait: 0,
      drills: 1,
    });
    expect(await countOf({ search: 'r-', agent: 'payer', drill: false })).toBe(1200);
    expect(await countOf({ status: 'APPROVED', shadow: false, resource: 'tool:ref*' })).toBe(720);
    expect(await countOf({ grant: grants.refund })).toBe(1080);
    expect((await payer.ask(FIND, { first: 1 })).totalCount).toBe(1200);
  });

  test('counts nothing that its reader may not see', async () => {
    const { admin, auditor, checker, clerk, payer, readerA, readerB, pay, drill } = await paymentsWorkspace(
      server.admin,
    );
    const [decided, drilled] = [await pay('a', []), await drill([])];
    await judge(readerB, decided);
    const patch = [{ op: 'add', path: '/notes/a', value: 1 }];
    const { id: hidden } = await clerk.propose({ tree: 'books', patch, reference: 'Merger' });
    await admin.grant({ to: 'checker', effect: 'DENY', access: ['READ'], resource: 'tree:books/notes' });

    expect(await find(auditor, { search: 'merger' })).toEqual([hidden]);
    expect(await find(checker, { search: 'merger' })).toEqual([]);
    expect(await find(checker, { search: 'books' })).toEqual([hidden]);
    expect(await find(payer, {})).toEqual([decided]);
    for (const search of [drilled, 'clerk']) expect(await find(payer, { search })).toEqual([]);
    expect(await find(readerA, { status: 'PENDING' })).toEqual([decided, drilled]);
    for (const reader of [payer, readerA]) {
      expect((await reader.ask(FIND, {})).breakdown).toBeNull();
      await expect(find(reader, { label: 'BAD' })).rejects.toMatchObject(refusal('FORBIDDEN', 'label'));
    }
    await expect(find(readerA, { wouldWait: true })).rejects.toMatchObject(refusal('FORBIDDEN'));
  });
});

describe('the signal of changes', () => {
  const follow = (reader: Api) => {
    const feed = subscribe(reader, 'subscription { changes { changed } }');
    const signals = () => feed.received.filter(({ changed }) => changed).length;
    return { feed, signals, reach: (count: number) => eventually(() => expect(signals()).toBe(count)) };
  };

  test('tells each reader only of what it may see, and of many events at once', async () => {
    const server = await serve('sqlite');
    const { admin, auditor, checker, clerk, payer, readerA, readerB, pay, drill, set, review } =
      await paymentsWorkspace(server.admin);
    const [paid, open] = [await pay('a', ['OK']), await pay('b', [])];
    const waiting = await set('/vendors/acme/iban', 'XX02');
    const readers = [auditor, checker, clerk, payer, readerA].map(follow);
    const [auditing, checking, writing, paying, judging] = readers as any;
    await Promise.all(readers.map(({ reach }) => reach(1)));

    // The first monitor can still judge, so it must not learn of the decision.
    await judge(readerB, open);
    await paying.reach(2);
    await checker.ask(`mutation { label(proposal: "${paid}", truth: BAD) { id } }`);
    await eventually(() => expect(judging.feed.received).toEqual([{ changed: true }, { changed: false }]));
    expect([auditing.signals() > 1, checking.signals() > 1, writing.signals()]).toEqual([true, true, 1]);

    await drill([]);
    await review(waiting);
    await Promise.all([judging.reach(2), writing.reach(2)]);
    await admin.order('revoke', 'checker');
    await admin.ask('mutation { disableKey(principal: "payer", reason: "Lost") { id } }');
    await eventually(() =>
      expect([checking.feed.end, paying.feed.end]).toEqual([
        refusal('FORBIDDEN', 'REVOKED'),
        refusal('UNAUTHENTICATED', 'has been disabled'),
      ]),
    );
    // Its own call was decided, and it was labelled and drilled in its name unawares.
    expect(paying.signals()).toBe(2);
    for (const { feed } of readers) await feed.close();
  });

  test('tells of each grant that expires on a quiet ledger', async () => {
    const server = await serve('sqlite');
    await server.admin.register('payer');
    for (const minutes of [1, 3]) {
      const expiresAt = new Date(Date.now() + minutes * 60_000).toISOString();
      await server.admin.grant({ to: 'payer', access: ['CALL'], resource: 'tool:pay', expiresAt });
    }
    const [size, { feed, reach }] = [await server.admin.size(), follow(server.admin)];
    for (const signals of [1, 2, 3]) {
      await reach(signals);
      server.clock.offsetMs += 120_000;
    }
    expect(await server.admin.size()).toBe(size);
    await feed.close();
  });
});
