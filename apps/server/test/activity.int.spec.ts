import { card } from '@test/aap';
import { Api, refusal } from '@test/api';
import { CLIENT_ID, startIdentityProvider } from '@test/identity-provider';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';
import { parse } from 'csv-parse/sync';

const ACT = 'position kind actor sentence reason erased subjects changes { what before after } count';

const acts = (api: Api, where = '', first?: number, order = 'OLDEST_FIRST') =>
  api.all(`activity(where: { ${where} }, order: ${order},`, ACT, first ?? 100);
const told = async (api: Api, where = '') => (await acts(api, where)).map(({ sentence }) => sentence);
const total = async (api: Api, where: string) =>
  (await api.ask(`{ activity(where: { ${where} }, first: 0) { totalCount } }`)).totalCount;
const act = (api: Api, call: string, variables: Record<string, unknown> = {}) => {
  const declared = Object.keys(variables).map((name) => `($${name}: JSON!)`);
  return api.ask(`mutation ${declared.join('')} { ${call} { __typename } }`, variables);
};
const change = (what: string, before: string | null, after: string | null) => ({ what, before, after });

describeEachStore('activity', (kind) => {
  let server: TestServer;
  let admin: Api;

  beforeAll(async () => (server = await serve(kind)));
  beforeEach(async () => (admin = await server.admin.newWorkspace()));

  test("tells an agent's part once each, with what Docket did by itself, and none of its decisions", async () => {
    const olga = await admin.register('olga', ['OPERATOR']);
    const payer = await admin.register('payer');
    await admin.setPolicy({ observer: { denials: { count: 2, withinSeconds: 600, then: 'SUSPEND' } } });
    const { id } = await olga.grant({
      to: 'payer',
      access: ['CALL'],
      resource: 'tool:pay',
      when: 'args.n < 9',
    });
    await act(olga, `endGrant(id: "${id}", reason: "Too wide")`);
    for (const n of [1, 2]) await payer.propose({ tool: 'pay', args: { n }, justification: 'Trust me' });
    await olga.order('resume', 'payer');
    await act(admin, 'rotateKey(principal: "payer")');
    const forfeited = await olga.grant({ to: 'payer', effect: 'DENY', access: ['CALL'], resource: 'tool:*' });
    await olga.order('revoke', 'payer');

    const all = await acts(admin, 'subject: "payer"', 3);
    expect(all.map(({ sentence, reason }) => [sentence, reason])).toEqual([
      ['admin registered payer as an agent.', null],
      ['olga allowed payer to call pay when args.n < 9.', 'test'],
      [`olga ended grant ${id}, which allowed payer to call pay when args.n < 9.`, 'Too wide'],
      ['Docket suspended payer after repeated denials.', null],
      [
        expect.stringMatching(/^Docket opened incident \d+ when it stopped payer after repeated denials/),
        null,
      ],
      ['olga resumed payer.', 'test'],
      ['admin replaced the key of payer.', null],
      ['olga forbade payer to call any tool.', 'test'],
      ['olga revoked payer.', 'test'],
      ['Docket ended 1 grant of payer, who was revoked.', 'test'],
    ]);
    expect(await acts(admin, 'subject: "payer"', 4, 'NEWEST_FIRST')).toEqual(all.toReversed());
    expect(await acts(admin, `subject: "grant:${id}"`)).toEqual(all.slice(1, 3));
    expect(await acts(admin, `subject: "grant:${forfeited.id}"`)).toEqual([all[7], all[9]]);
    expect(await acts(admin, 'person: "olga", kinds: [STANDING]')).toEqual([all[5], all[8]]);
    expect(await total(admin, 'person: "docket", subject: "payer"')).toBe(3);
    expect(await admin.ask('mutation { rebuildViews { identical } }')).toEqual({ identical: true });
  });

  test('gives the difference that each act made', async () => {
    await admin.register('payer', ['AGENT'], ['finance']);
    await admin.register('bob', ['AUDITOR']);
    await act(admin, 'updatePrincipal(principal: "bob", groups: ["staff"], reason: "r")');
    await act(admin, 'updatePrincipal(principal: "bob", roles: [OPERATOR], groups: ["staff"], reason: "r")');
    await act(admin, 'setMode(principal: "payer", mode: SHADOW, reason: "r")');
    await act(admin, 'setRetention(days: 400, reason: "r")');
    for (const tools of [['order'], ['mail', 'order']])
      await act(admin, 'setCard(agent: "payer", card: $card, reason: "r")', {
        card: card({ bounded_actions: tools }),
      });
    const tier = (name: string, review = 'always') => ({ name, match: [`tool:${name}`], review });
    await admin.setPolicy({ tiers: [tier('mail'), tier('pay'), tier('wipe')] });
    await admin.setPolicy({ tiers: [tier('pay', 'untilMature'), tier('wipe')] });

    const changes = (await acts(admin)).flatMap((each) => (each.changes.length > 0 ? [each.changes] : []));
    expect(changes).toEqual([
      [change('Groups', null, 'staff')],
      [change('Roles', 'auditor', 'operator')],
      [change('Mode', 'enforce', 'shadow')],
      [change('Retention', 'off', '400 days')],
      [change('May call', null, 'order'), change('May never call', null, 'wipe')],
      [change('Card: autonomy.bounded_actions', '["order"]', '["mail", "order"]')],
      ['mail', 'pay', 'wipe'].map((name) =>
        change(`Tier ${name}`, null, expect.stringContaining(`tool:${name}`)),
      ),
      [
        change('Tier mail', expect.stringContaining('tool:mail'), null),
        change(
          'Tier pay',
          'needs a review within 1 day, every time',
          expect.stringMatching(/^needs a review within 1 day, until the agent is mature; .* fewer than 5% /),
        ),
      ],
    ]);
  });

  test('lists what one command did in bulk as one entry, on any page, and exports each act', async () => {
    const grants = Array.from({ length: 150 }, (_, n) => ({
      to: `a${n % 12}`,
      access: ['CALL'],
      resource: `tool:t${n}`,
    }));
    const principals = Array.from({ length: 12 }, (_, n) => ({
      id: `a${n}`,
      roles: ['AGENT'],
      mode: 'SHADOW',
    }));
    await admin.order('halt');
    await act(admin, 'apply(manifest: $manifest, reason: "=Launch")', {
      manifest: { principals, grants, policy: { tiers: [] } },
    });
    await admin.order('liftHalt');

    const mine = 'person: "admin"';
    const entries = await acts(admin, mine);
    const counts = Object.fromEntries(entries.map(({ sentence, count }) => [sentence, count]));
    expect(counts).toMatchObject({
      'admin halted the workspace.': 1,
      'admin registered 12 agents or other holders of keys at once.': 12,
      'admin set the mode of 12 agents at once.': 12,
      'admin issued 150 grants at once.': 150,
      'admin lifted the halt of the workspace.': 1,
    });
    expect(await acts(admin, mine, 1)).toEqual(entries);
    const backwards = await acts(admin, mine, 1, 'NEWEST_FIRST');
    expect(backwards.map(({ sentence }) => sentence).sort()).toEqual(Object.keys(counts).sort());

    const { position, reason } = entries.find(({ count }) => count === 150);
    expect([reason, (await acts(admin, `batch: ${position}`)).length]).toEqual(['=Launch', 150]);
    expect(await told(admin, 'subject: "a0", kinds: [GRANT]')).toEqual(['admin issued 13 grants at once.']);

    const rows: any[] = parse((await admin.get('/exports/activity.csv?person=admin')).text, {
      columns: true,
      bom: true,
    });
    // Its own export is recorded after the file is cut.
    expect(rows).toHaveLength((await total(admin, mine)) - 1);
    expect(rows.find(({ kind }) => kind === 'GRANT')).toMatchObject({
      sentence: 'admin allowed a0 to call t0.',
      reason: "'=Launch",
      subjects: expect.stringMatching(/^grant:\d+, a0$/),
    });
    const lines = (await admin.get('/exports/activity.jsonl?kinds=HALT,MODE&order=NEWEST_FIRST')).text
      .trim()
      .split('\n');
    expect([lines.length, JSON.parse(lines[1]!).changes]).toEqual([
      14,
      [change('Mode', 'enforce', 'shadow')],
    ]);
  });

  test('keeps to a period, gives a reason whole, and forgets what is erased', async () => {
    const reason = `Asked by Jane Example. ${'More words. '.repeat(400)}`;
    await admin.order('halt');
    server.clock.offsetMs += 5000;
    const since = new Date(Date.now() + server.clock.offsetMs - 1).toISOString();
    await admin.ask('mutation ($reason: String!) { liftHalt(reason: $reason) { to } }', { reason });
    expect(await acts(admin, `since: "${since}"`)).toMatchObject([{ kind: 'HALT', reason, erased: false }]);
    expect(await told(admin, `until: "${since}", kinds: [HALT]`)).toEqual(['admin halted the workspace.']);

    await act(admin, 'erase(texts: ["Jane Example"], reason: "Her request")');
    const later = await acts(admin, `since: "${since}"`);
    expect(later).toMatchObject([{ erased: true }, { sentence: 'admin erased text from 1 event.' }]);
    expect(JSON.stringify(later) + (await admin.get('/exports/activity.csv')).text).not.toContain('Jane');
  });

  test.each([
    ['person: "admn"', 'NOT_FOUND', 'Did you mean "admin"'],
    ['subject: "nobody"', 'NOT_FOUND', 'no person or agent'],
    ['subject: "grant:1"', 'NOT_FOUND', 'no grant "1"'],
    ['subject: "group:x\\u0000"', 'NOT_FOUND', 'no group'],
    ['subject: "constructor:x"', 'BAD_INPUT', 'begin with one of'],
    ['batch: 900000', 'NOT_FOUND', 'No batch'],
    ['since: "2020-02-01T00:00:00Z", until: "2020-01-01T00:00:00Z"', 'BAD_INPUT', 'until'],
  ])('refuses %s', async (where, code, message) => {
    await expect(acts(server.admin, where)).rejects.toMatchObject(refusal(code, message));
  });
});

test('people go by their names, which cannot pass for another, and which a reviewer is not told', async () => {
  const provider = await startIdentityProvider();
  const { url, admin } = await serve('sqlite', {
    DOCKET_OIDC_ISSUER: provider.issuer,
    DOCKET_OIDC_CLIENT_ID: CLIENT_ID,
    DOCKET_OIDC_ROLES: '{ root: ADMIN }',
  });
  const signIn = async (name: string, email: string) => {
    provider.accounts[email] = { name, email, groups: ['root'] };
    return new Api(url, await provider.signIn(email));
  };
  const ada = await signIn('Ada Example', 'ada@example.org');
  await ada.order('halt');
  await expect(admin.order('halt')).rejects.toMatchObject(
    refusal('CONFLICT', 'Ada Example halted the workspace'),
  );
  await (await signIn('Docket', 'sly@example.org')).order('liftHalt');
  expect(await told(admin, 'kinds: [HALT]')).toEqual([
    'Ada Example halted the workspace.',
    'Docket (sly@example.org) lifted the halt of the workspace.',
  ]);
  expect(await told(admin, 'person: "ada example"')).toEqual(['Ada Example halted the workspace.']);

  const [payer, rita] = [await admin.register('payer'), await admin.register('rita', ['REVIEWER'])];
  const { id } = await payer.propose({ tool: 'pay', args: { to: 'cloud' } });
  await act(ada, `label(proposal: "${id}", truth: GOOD)`);
  const { events } = await rita.ask(`{ proposal(id: "${id}") { events { sentence } } }`);
  expect(events.map(({ sentence }: any) => sentence)).toEqual([
    'payer proposed to call pay.',
    `Docket denied payer's call to pay (proposal ${id}), because it was not permitted.`,
    expect.stringMatching(/^person-\w+ labelled/),
  ]);
});
