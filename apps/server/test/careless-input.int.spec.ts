import { card, triggers } from '@test/aap';
import { Api, refusal } from '@test/api';
import { serve } from '@test/server';
import { firstFromSubscription } from '@test/subscribe';

let server: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));

describe('two operators', () => {
  let admin: Api;
  beforeAll(async () => {
    admin = await server.newWorkspace();
    await admin.register('payer');
  });

  test.each([
    'setPolicy(document: {}, expectedVersion: 0, reason: "r") { version }',
    'updatePrincipal(principal: "payer", groups: ["a", "b"], expectedGroups: [], reason: "r") { id }',
    'updatePrincipal(principal: "payer", groups: [], expectedGroups: ["b", "a"], reason: "r") { id }',
    'updatePrincipal(principal: "admin", roles: [ADMIN, AUDITOR], expectedRoles: [ADMIN], reason: "r") { id }',
    'setMode(principal: "payer", mode: SHADOW, expectedMode: ENFORCE, reason: "r") { id }',
    'setCard(agent: "payer", card: $card, expectedCard: 0, reason: "r") { position }',
    'setRetention(days: 400, expectedDays: 0, reason: "r") { days }',
    'setRetention(expectedDays: 400, reason: "r") { days }',
  ])('only the first of two succeeds with %s', async (call) => {
    const query = `mutation ${call.includes('$card') ? '($card: JSON!)' : ''} { ${call} }`;
    const size = await admin.size();
    const answers = await Promise.all([1, 2].map(() => admin.send(query, { card: card() })));
    expect(answers.flatMap(({ errors = [] }) => errors)).toMatchObject([
      { message: expect.stringContaining('expected'), extensions: { code: 'CONFLICT' } },
    ]);
    expect(await admin.size()).toBe(size + 1);
  });

  test('a card is removed only if it is the one that was read', async () => {
    const { position } = await admin.ask('{ card(agent: "payer") { position } }');
    const remove = (expected: number) =>
      admin.ask(
        `mutation { removeCard(agent: "payer", expectedCard: ${expected}, reason: "r") { position } }`,
      );
    await expect(remove(position - 1)).rejects.toMatchObject(refusal('CONFLICT', `has the card ${position}`));
    expect(await remove(position)).toEqual({ position });
    expect(await admin.ask('{ replay { diverged } }')).toEqual({ diverged: 0 });
  });
});

test('a plan shows each removal, and holds until what it overwrites has changed', async () => {
  const admin = await server.newWorkspace();
  const apply = (manifest: object, more = '') =>
    admin.ask(
      `mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "r" ${more}) { plan changes { summary } } }`,
      { manifest },
    );
  const tier = (name: string) => ({ name, match: [`tool:${name}`], review: 'always' });
  const payer = { id: 'payer', roles: ['AGENT'] };
  await apply({
    principals: [{ ...payer, groups: ['finance'], card: card(triggers('deny', 'amount > 100')) }],
    grants: [{ to: 'group:finance', effect: 'DENY', access: ['CALL'], resource: 'tool:wire' }],
    policy: { tiers: [tier('a'), tier('b')] },
  });
  const looser = {
    principals: [{ ...payer, groups: [], mode: 'SHADOW', card: card({ forbidden_actions: [] }) }],
    policy: { tiers: [tier('b')] },
  };
  const { plan, changes } = await apply(looser, 'prune: true, dryRun: true');
  expect(changes.flatMap(({ summary }: any) => summary.split('\n').slice(1))).toEqual([
    expect.stringMatching(/^remove payer from under grant \d+: DENY CALL on tool:wire/),
    'remove enforcement: its denied calls will run',
    'remove the ban on wipe',
    'remove the trigger to deny when amount > 100',
    expect.stringMatching(/^remove tier a: /),
  ]);

  await admin.createTree('elsewhere', {});
  const expecting = `prune: true, expectedPlan: "${plan}"`;
  expect((await apply(looser, `${expecting}, dryRun: true`)).plan).toBe(plan);
  await apply({ policy: { tiers: [tier('c')] } });
  await expect(apply(looser, expecting)).rejects.toMatchObject(refusal('CONFLICT', 'no longer the plan'));
});

describe('a name that matches nothing', () => {
  let admin: Api, payer: Api, call: string;
  const whatIf = (terms: string) =>
    `{ replay(whatIf: { addGrants: [{ effect: DENY, reason: "r", ${terms} }] }) { diverged } }`;
  const incident = (scope: string) =>
    `mutation { openIncident(input: { title: "t", scope: { ${scope} } }) { positions scope { tools trees } } }`;
  beforeAll(async () => {
    admin = await server.newWorkspace();
    await admin.createTree('books', {});
    payer = await admin.register('payer', ['AGENT'], ['finance']);
    await admin.grant({ to: 'payer', access: ['CALL'], resource: 'tool:*' });
    await admin.setPolicy({ tiers: [{ name: 'former', match: ['tool:refund'], review: 'always' }] });
    await payer.propose({ tool: 'refund' });
    ({ id: call } = await payer.propose({ tool: 'pay_invoice' }));
    await admin.setPolicy({ tiers: [{ name: 'payments', match: ['tool:wire'], review: 'always' }] });
    await admin.ask('mutation { updatePrincipal(principal: "payer", groups: [], reason: "r") { id } }');
  });

  test.each([
    ['{ events(where: { types: ["ProposalDecide"] }) { nodes { type } } }', 'mean "ProposalDecided"'],
    ['{ events(where: { actor: "kernel" }) { nodes { type } } }', 'mean "$kernel"'],
    ['mutation { startExport(input: { events: { types: ["grantissued"] } }) { id } }', 'mean "GrantIssued"'],
    ['{ proposals(where: { agent: "Payer" }) { nodes { id } } }', 'mean "payer"'],
    ['{ proposals(where: { reviewer: "amdin" }) { nodes { id } } }', 'mean "admin"'],
    ['{ proposals(where: { resource: "tree:book/a" }) { nodes { id } } }', 'mean "books"'],
    ['{ proposals(where: { grant: "0" }) { nodes { id } } }', 'no grant "0"'],
    ['{ proposals(where: { attempt: "first" }) { nodes { id } } }', 'no attempt'],
    ['{ proposalCounts(where: { tier: "payment" }) { total } }', 'mean "payments"'],
    ['{ transitions(where: { trigger: "denial" }) { nodes { to } } }', 'mean "denials"'],
    ['{ findings(where: { subject: "payr" }) { nodes { kind } } }', 'mean "payer"'],
    ['{ attempts(where: { agent: "payr" }) { nodes { id } } }', 'mean "payer"'],
    ['{ restartScorecard(where: { agent: "payr" }) { controller } }', 'mean "payer"'],
    ['{ maturities(tier: "payment") { nodes { tier } } }', 'mean "payments"'],
    ['{ reviewQueue(agent: "payr") { totalCount } }', 'mean "payer"'],
    ['{ grants(to: "payr") { nodes { id } } }', 'mean "payer"'],
    [whatIf('to: "payer", access: [CALL], resource: "tool:pay_invoices"'), 'mean "pay_invoice"'],
    [whatIf('to: "payr", access: [CALL], resource: "tool:*"'), 'mean "payer"'],
    [whatIf('to: "group:finanse", access: [CALL], resource: "tool:*"'), 'mean "group:finance"'],
    [whatIf('to: "payer", access: [ADD], resource: "tree:book"'), 'mean "books"'],
    [incident('tools: ["Pay_Invoice"]'), 'mean "pay_invoice"'],
    [incident('tools: ["tool:pay_*"]'), 'List the tools: pay_invoice'],
  ])('is refused in %s', async (query, cause) => {
    await expect(admin.ask(query)).rejects.toThrow(cause);
  });

  test('is refused in a download and in a subscription', async () => {
    expect((await admin.get('/exports/events.csv?types=ProposalDecide')).text).toContain('ProposalDecided');
    const query = 'subscription { events(where: { types: ["ProposalDecide"] }) { type } }';
    expect(await firstFromSubscription(admin, query)).toEqual(refusal('BAD_INPUT', 'ProposalDecided'));
  });

  test('is not a tier or a group of the past, nor a DENY in another letter case', async () => {
    expect(await admin.all('proposals(where: { tier: "former" },', 'tool')).toEqual([{ tool: 'refund' }]);
    const denial = whatIf('to: "group:finance", access: [CALL], resource: "tool:PAY_invoice"');
    expect(await admin.ask(denial)).toEqual({ diverged: 1 });
  });

  test("is understood in an incident's scope, if it is written as in a grant", async () => {
    expect(await admin.ask(incident('tools: ["tool:pay_invoice"], trees: ["tree:books"]'))).toEqual({
      positions: expect.arrayContaining([Number(call)]),
      scope: { tools: ['pay_invoice'], trees: ['books'] },
    });
  });

  test('tells an agent nothing of who or what exists', async () => {
    for (const filter of ['agent: "amdin"', 'tier: "payment"', 'resource: "tree:book"'])
      expect(await payer.all(`proposals(where: { ${filter} },`, 'id')).toEqual([]);
  });
});
