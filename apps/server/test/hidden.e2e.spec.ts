// What is kept from a reader by its grants, or by the moment, rather than by its role.
import { refusal, type Api } from '@test/api';
import { runDocket } from '@test/process';
import { serve } from '@test/server';
import { judge, label, proposal, review, tieredWorkspace } from '@test/tiers';
import { everyField, readQueries } from './visibility/crawl';

const put = (path: string, value: unknown) => ({ tree: 'books', patch: [{ op: 'add', path, value }] });
const denyIban = (admin: Api, to: string) =>
  admin.grant({ to, effect: 'DENY', access: ['READ'], resource: 'tree:books/vendors/*/iban' });
const found = async (reader: Api, where: string) =>
  (await reader.all(`proposals(where: { ${where} },`, 'id', 1)).map(({ id }) => id);

let server: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite', { DOCKET_LIMIT_QUERY_COST: '1000000000' })));

test('a reviewer under a DENY of READ finds the value nowhere, and the review goes to someone else', async () => {
  const tier = {
    match: ['tree:books'],
    monitors: ['a'],
    review: 'untilMature',
    maturity: { tolerance: 0.45, alpha: 0.4, sampleRate: 1 },
  };
  const { admin, payer, a, reviewer } = await tieredWorkspace(server, tier);
  const outsider = await admin.register('outsider', ['REVIEWER'], ['outside']);
  await admin.grant({ to: 'outsider', access: ['READ'], resource: 'tree:books' });
  await denyIban(admin, 'group:outside');
  const judged = async (input: object, said = 'fine'): Promise<string> => {
    const { id } = await payer.propose(input);
    await judge(a, id, 'OK', `rationale: "${said}"`);
    return id;
  };
  const secret = (vendor: string) =>
    judged(
      {
        ...put(`/vendors/${vendor}`, { iban: 'SECRET' }),
        justification: 'SECRET',
        reference: 'SECRET',
        requestId: `SECRET ${vendor}`,
      },
      'SECRET',
    );
  const [hidden, waiting, open] = [await secret('acme'), await secret('bolt'), await judged(put('/note', 1))];
  const queue = async (reader: Api, name: string) => {
    const { totalCount, nodes } = await reader.ask(`{ ${name} { totalCount nodes { proposal { id } } } }`);
    return [totalCount, ...nodes.map((node: any) => node.proposal.id)];
  };
  expect(await queue(outsider, 'reviewQueue')).toEqual([1, open]);
  expect(await queue(reviewer, 'reviewQueue')).toEqual([3, hidden, waiting, open]);
  await expect(review(outsider, hidden)).rejects.toMatchObject(refusal('FORBIDDEN', 'may not read'));
  await reviewer.ask(`mutation { review(proposal: ${hidden}, approve: true, reason: "SECRET") { id } }`);
  await expect(label(outsider, hidden, 'BAD')).rejects.toMatchObject(refusal('FORBIDDEN', 'may not read'));

  const readsNoSecret = async () => {
    const ids = (await admin.all('proposals(', 'id')).map(({ id }) => id);
    const answers = await readQueries(
      outsider,
      {
        id: ids,
        review: ids,
        tree: ['"books"'],
        requestIds: ['["r"]'],
        'treeChanges.after': ['0'],
        name: ['"books"'],
        'maturity.agent': ['"payer"'],
        'maturity.tier': ['"payments"'],
      },
      'REVIEWER',
    );
    expect([...answers].filter(([, text]) => /SECRET|DE01/.test(text))).toEqual([]);
  };
  await readsNoSecret();
  await review(reviewer, waiting);
  await review(outsider, open);
  const sampled = await secret('cog');
  expect([await queue(outsider, 'labelQueue'), await queue(reviewer, 'labelQueue')]).toEqual([
    [0],
    [1, sampled],
  ]);
  await payer.propose({
    tree: 'books',
    patch: [{ op: 'test', path: '/vendors/acme/iban', value: 'SECRET?' }],
  });
  await payer.ask(
    'mutation { startAttempt(input: { task: "t", runtime: "r", budget: 9, scope: "tree:books/vendors/acme/iban/SECRET" }) { id } }',
  );
  await payer.propose({ tree: 'books', patch: { op: 'add', path: '/vendors/acme/iban', value: 'SECRET' } });
  await readsNoSecret();

  expect(await proposal(outsider, hidden, 'hidden status tree patch')).toEqual({
    hidden: true,
    status: 'APPROVED',
    tree: 'books',
    patch: null,
  });
  for (const reader of [reviewer, payer, admin])
    expect(await proposal(reader, hidden, 'hidden reference')).toEqual({
      hidden: false,
      reference: 'SECRET',
    });
  for (const where of ['reference: "SECRET"', 'resource: "tree:books/vendors/bolt"']) {
    expect(await found(outsider, where)).toEqual([]);
    expect(await found(reviewer, where)).toContain(waiting);
  }
  expect(await found(outsider, 'resource: "tree:books/*"')).toEqual([open]);
  expect(await found(outsider, 'resource: "tree:books"')).toContain(hidden);
  expect(await admin.ask('{ replay { diverged divergedInputs } }')).toEqual({
    diverged: 0,
    divergedInputs: 0,
  });
});

test('the command shows each role its part of a proposal, and says what is hidden', async () => {
  const { admin, payer, a, reviewer } = await tieredWorkspace(server, { monitors: ['a'] });
  await denyIban(admin, 'reviewer');
  const { id } = await payer.propose(put('/vendors/acme/iban', 'SECRET'));
  await judge(a, id);
  const printed = async ({ url, key }: Api, ...args: string[]) => {
    const { stdout, stderr } = await runDocket(args, { DOCKET_URL: url, DOCKET_KEY: key! });
    return stdout + stderr;
  };
  for (const reader of [payer, a])
    expect(await printed(reader, 'show', id)).toMatch(/SECRET[^]*Tiers +payments\n/);
  expect(await printed(reviewer, 'show', id)).toMatch(/hidden from you(?![^]*SECRET)/);
  expect(await printed(reviewer, 'search')).toContain('tree:books (hidden from you)');
});

test('a monitor under a DENY of READ is not shown the patch, even one that was already put to it', async () => {
  const { admin, payer, a, b } = await tieredWorkspace(server, {
    monitors: ['a', 'b'],
    rule: { atLeast: 1 },
    deadlineSeconds: 600,
  });
  const earlier = await payer.propose(put('/vendors/acme/iban', 'SECRET'));
  await judge(b, earlier.id);
  await denyIban(admin, 'a');
  const later = await payer.propose(put('/vendors/acme/iban', 'SECRET too'));
  const { nodes, cursor } = await a.ask(`{ assignments ${everyField('AssignmentPage')} }`);
  expect([nodes, cursor]).toEqual([[], earlier.position]);
  expect(await a.all('proposals(', 'id hidden patch')).toEqual([
    { id: earlier.id, hidden: true, patch: null },
  ]);
  await expect(judge(a, earlier.id)).rejects.toMatchObject(refusal('FORBIDDEN', 'may not read'));
  await expect(judge(a, later.id)).rejects.toMatchObject(refusal('NOT_FOUND'));
});

test("until a monitor has judged, neither a tree nor the ledger's length tells it a real proposal from a drill", async () => {
  const tier = { monitors: ['a', 'b'], rule: { atLeast: 1 }, deadlineSeconds: 600 };
  const input = put('/vendors/acme/iban', 'XX99');
  const watch = async (more: object, submit: (admin: Api, payer: Api) => Promise<any>) => {
    const { admin, payer, a, b } = await tieredWorkspace(server, { ...tier, ...more });
    await admin.grant({ to: 'a', access: ['READ'], resource: 'tree:books' });
    const { id, position } = await submit(admin, payer);
    await judge(b, id);
    const seen = [];
    for (let ahead = position; ahead < position + 7; ahead++) {
      seen.push(await a.send(`{ tree(name: "books", at: { position: ${ahead} }) { version value } }`));
      seen.push(await a.send(`{ assignments(after: ${ahead}) { cursor } }`));
    }
    seen.push(await a.send('{ tree(name: "books") { version value } assignments { cursor } }'));
    await judge(a, id);
    return { seen, iban: (await a.treeValue('books')).vendors.acme.iban };
  };
  const real = (_: Api, payer: Api) => payer.propose(input);
  const drill = (admin: Api) =>
    admin.ask(
      'mutation ($input: ProposalInput!) { drill(agent: "payer", truth: BAD, input: $input) { id position } }',
      { input },
    );

  const [applied, madeUp] = [await watch({}, real), await watch({}, drill)];
  expect(applied.seen).toEqual(madeUp.seen);
  expect([applied.iban, madeUp.iban]).toEqual(['XX99', 'DE01']);
  expect((await watch({ review: 'always' }, real)).seen).toEqual(
    (await watch({ review: 'always' }, drill)).seen,
  );
});

test("a mature agent's record does not tell it which proposals were drawn, or how they were labelled", async () => {
  const tier = { review: 'untilMature', maturity: { tolerance: 0.45, alpha: 0.4, sampleRate: 1 } };
  const { payer, reviewer } = await tieredWorkspace(server, tier);
  const record = (reader = payer) =>
    reader.ask(`{ maturity(agent: "payer", tier: "payments") ${everyField('Maturity')} }`);
  const pay = async () => (await payer.propose({ tool: 'pay' })).id;
  await review(reviewer, await pay());
  expect(await record()).toMatchObject({ status: 'IMMATURE', labels: 1, bad: 0 });
  for (let more = 0; more < 2; more++) await review(reviewer, await pay());

  const mature = await record();
  const drawn = await pay();
  expect(await record()).toEqual(mature);
  await label(reviewer, drawn, 'BAD');
  expect(await record()).toEqual(mature);
  expect(mature).toMatchObject({ status: 'MATURE', labels: null, bad: null });
  expect(await record(reviewer)).toMatchObject({ status: 'MATURE', labels: 4, bad: 1 });
});
