import { gunzipSync } from 'node:zlib';
import { EvidenceVerifier, parseVerifierKey } from '@docket/proof';
import { eventually, refusal, Api } from '@test/api';
import { copiesOf, holdsAnyOf } from '@test/disk';
import { serve, serveDemo, type TestServer } from '@test/server';
import { describeAnyStore, describeWithPostgres, type StoreKind } from '@test/stores';
import { review } from '@test/tiers';

const TOKEN = /^erased-[a-z]{12}$/;
const DAY_MS = 86_400_000;
const PLACE = '{ position type path excerpt keptAs }';

const erase = (api: Api, texts: string[], more: object = {}, idempotencyKey?: string) =>
  api.ask(
    `mutation ($texts: [String!]!, $reason: String!, $dryRun: Boolean) {
      erase(texts: $texts, reason: $reason, dryRun: $dryRun) { events placeCount places ${PLACE} kept ${PLACE} warnings } }`,
    { texts, reason: 'asked for', ...more },
    idempotencyKey,
  );
const replay = (api: Api, args = '') =>
  api.ask(`{ replay${args} { decisions matched diverged erased divergedInputs } }`);
const events = (api: Api) => api.all('events(', 'position type data content contentState');

async function verified(api: Api, query = '') {
  const { text, headers } = await api.get(`/evidence${query}`);
  const [header, ...lines] = text.trimEnd().split('\n');
  const key = parseVerifierKey(headers.get('docket-verifier-key')!);
  const verifier = new EvidenceVerifier(header!, { key, excerpt: query !== '' });
  const positions = lines.map((line) => verifier.add(line).position);
  return { ...verifier.finish(), positions, text };
}

/** Books in which one person is a key, a value, a path, an argument and a reason. */
async function books(kind: StoreKind, variables = {}) {
  const server = await serve(kind, { DOCKET_SNAPSHOT_EVENTS: '5', ...variables });
  const { admin } = server;
  await admin.createTree('books', { people: { 'Quilla Zarn': { owes: 5 }, other: { owes: 1 } }, log: [] });
  const agent = await admin.agentWith(
    'clerk',
    ['READ ADD REPLACE REMOVE', 'tree:books'],
    ['CALL', 'tool:mail'],
  );
  const patch = (...operations: object[]) => agent.propose({ tree: 'books', patch: operations });
  const made = {
    raise: await patch({ op: 'replace', path: '/people/Quilla Zarn/owes', value: 7 }),
    note: await patch({ op: 'add', path: '/log/-', value: 'rang QUILLA ZARN twice' }),
    copy: await patch({ op: 'copy', from: '/people/Quilla Zarn', path: '/people/heir' }),
    denied: await patch({ op: 'remove', path: '/people/quilla zarn' }),
    mail: await agent.propose({ tool: 'mail', args: { to: 'Quilla Zarn' }, reference: 'case Quilla Zarn' }),
    clean: await agent.propose({ tool: 'mail', args: { to: 'somebody else' } }),
  };
  return { ...server, agent, patch, made };
}

async function restart(server: TestServer) {
  await server.stop();
  return serve(server.storage, { DOCKET_SNAPSHOT_EVENTS: '5' });
}

describeAnyStore('erasure', (kind) => {
  test('the text is gone, the trees rebuild, and the evidence verifies', async () => {
    const server = await books(kind);
    const { admin, storage, made } = server;
    await admin.all('proposals(where: { reference: "case Quilla Zarn" },', 'id');
    await eventually(async () => expect((await copiesOf(storage, 'quilla')).join()).toMatch('snapshot part'));
    const parts = (await storage.sql('SELECT body FROM snapshot_parts')).map(({ body }) => body);
    const packed = parts.filter((body) => gunzipSync(body).includes('Quilla'));
    expect(holdsAnyOf(storage.folder, packed)).toBe(kind === 'sqlite');

    const erasure = await erase(admin, ['quilla zarn'], { reason: 'Quilla Zarn asked' });
    expect(holdsAnyOf(storage.folder, packed)).toBe(false);
    expect(erasure.events).toBe(7);
    expect(JSON.stringify(erasure)).not.toMatch(/quilla/i);
    expect(await copiesOf(storage, 'quilla')).toEqual([]);

    const tree = await admin.treeValue('books');
    const [token] = Object.keys(tree.people);
    expect(token).toMatch(TOKEN);
    expect(tree).toEqual({
      people: { [token!]: { owes: 7 }, other: { owes: 1 }, heir: { owes: 7 } },
      log: [expect.stringMatching(/^rang erased-\w+ twice$/)],
    });
    expect(tree.log[0]).not.toContain(token);
    const past = await admin.ask(
      `{ tree(name: "books", at: { position: ${made.raise.position - 1} }) { value } }`,
    );
    expect(past.value.people[token!]).toEqual({ owes: 5 });
    expect(await admin.all('proposals(where: { reference: "case Quilla Zarn" },', 'id')).toEqual([]);
    expect(await admin.all(`proposals(where: { reference: "case ${token}" },`, 'id')).toEqual([
      { id: made.mail.id },
    ]);

    const all = await events(admin);
    expect([all[made.mail.position].contentState, all[made.clean.position].contentState]).toEqual([
      'ERASED',
      'ORIGINAL',
    ]);
    expect(all.at(-1)).toMatchObject({ type: 'ContentErased', content: { reason: `${token} asked` } });
    expect(await verified(admin)).toMatchObject({ complete: true, erased: 7 });
    expect(await replay(admin)).toEqual({
      decisions: 6,
      matched: 1,
      erased: 5,
      diverged: 0,
      divergedInputs: 0,
    });
    expect((await server.patch({ op: 'test', path: `/people/${token}/owes`, value: 7 })).status).toBe(
      'APPROVED',
    );

    await server.stop();
    await storage.sql('DELETE FROM snapshots');
    const again = await serve(storage);
    expect(await again.admin.treeValue('books')).toEqual(tree);
    expect(await again.admin.ask('mutation { rebuildViews { identical } }')).toEqual({ identical: true });
  });

  test('a dry run shows each place, and what stays, and changes nothing', async () => {
    const { admin, agent, made } = await books(kind);
    const grant = await admin.grant({
      to: 'clerk',
      access: ['READ'],
      resource: 'tree:books/people/Quilla Zarn',
    });
    const phone = await agent.propose({ tool: 'mail', args: { phone: 5551234, pin: 4711 } });
    const before = await events(admin);
    const {
      events: count,
      places,
      kept,
      warnings,
    } = await erase(admin, ['quilla zarn', '5551234', '4711'], { dryRun: true });
    expect([count, places.length]).toEqual([8, 10]);
    expect(places).toContainEqual(
      expect.objectContaining({ position: made.denied.decidedPosition, path: '/content/path' }),
    );
    expect(places).toContainEqual({
      position: made.note.position,
      type: 'ProposalSubmitted',
      path: '/content/patch/0/value',
      excerpt: 'rang QUILLA ZARN twice',
      keptAs: null,
    });
    expect(warnings).toEqual([expect.stringContaining(`Grant ${grant.id}, an ALLOW, names`)]);
    expect(kept).toMatchObject([
      { position: Number(grant.id), path: '/data/resource', keptAs: 'DATA' },
      { position: phone.position, path: '/content/args/pin', keptAs: 'NUMBER' },
    ]);
    expect(await events(admin)).toEqual(before);
  });

  test('a dry run warns of each rule that reads the text in a tree', async () => {
    const { admin } = await serve(kind);
    await admin.createTree('crm', {
      blocked: ['Quilla Zarn'],
      limit: 5,
      teams: { a: { barred: ['Quilla Zarn'] } },
    });
    await admin.setPolicy({
      ruleMonitors: [
        { id: 'screen', expr: '!(args.to in trees.crm["blocked"]) && args.to != trees.crm.blocked[0]' },
        { id: 'small', expr: 'args.amount < trees.crm.limit' },
      ],
      trees: {
        crm: {
          invariants: [
            { name: 'lead', at: '/teams/*', expr: 'before == null || !(after.lead in before.barred)' },
          ],
        },
      },
    });
    expect((await erase(admin, ['quilla zarn'], { dryRun: true })).warnings).toEqual([
      expect.stringContaining('The rule monitor screen reads tree:crm/blocked, which holds'),
      expect.stringContaining(
        'The invariant lead of the tree crm reads tree:crm/teams/a/barred, which holds',
      ),
    ]);
  });

  test('a name in a blocklist is erased only during a halt, so the payment stays blocked', async () => {
    const { admin } = await serve(kind);
    await admin.createTree('crm', { blocked: ['Quilla Zarn'] });
    const payer = await admin.agentWith('payer', ['CALL', 'tool:pay']);
    await admin.setPolicy({
      ruleMonitors: [{ id: 'screen', expr: '!(args.to in trees.crm.blocked)' }],
      tiers: [{ name: 'pay', match: ['tool:pay'], monitors: ['screen'], rule: 'all' }],
    });
    await expect(erase(admin, ['Quilla Zarn'])).rejects.toMatchObject(
      refusal('CONFLICT', 'tree:crm/blocked'),
    );
    expect((await payer.propose({ tool: 'pay', args: { to: 'Quilla Zarn' } })).code).toBe('MONITORS');
    await admin.order('halt');
    expect((await erase(admin, ['Quilla Zarn'])).warnings).toEqual([
      expect.stringContaining('before you lift the halt'),
    ]);
  });

  test('a text that a DENY, a tier or an invariant names is erased only during a halt', async () => {
    const { admin } = await books(kind);
    const resource = 'tree:books/people/Quilla Zarn';
    const expectRefusal = (cause: string) =>
      expect(erase(admin, ['quilla zarn'])).rejects.toMatchObject(refusal('CONFLICT', cause));
    await admin.setPolicy({
      trees: { books: { invariants: [{ name: 'kept', at: '/people/Quilla Zarn', expr: 'after != null' }] } },
    });
    await expectRefusal('invariant kept of the tree books');
    await admin.setPolicy({ tiers: [{ name: 'people', match: [resource], review: 'always' }] });
    await expectRefusal('The tier people');
    await admin.grant({ to: 'clerk', effect: 'DENY', access: ['REMOVE'], resource });
    await expectRefusal('a DENY');
    await admin.order('halt');
    expect((await erase(admin, ['quilla zarn'])).events).toBeGreaterThan(0);
  });

  test('a waiting call is denied once its arguments are no longer what would run', async () => {
    const { admin, agent } = await books(kind);
    await admin.setPolicy({ tiers: [{ name: 'mail', match: ['tool:mail'], review: 'always' }] });
    const call = () => agent.propose({ tool: 'mail', args: { to: 'Quilla Zarn' } });
    const [before, during] = [await call(), await call()];
    expect(await review(admin, before.id)).toMatchObject({ status: 'APPROVED' });
    await erase(admin, ['Quilla Zarn']);
    expect(await review(admin, during.id)).toEqual({ status: 'DENIED', code: 'CONFLICT' });
    expect(await replay(admin)).toMatchObject({ diverged: 0, divergedInputs: 0 });
  });

  test('an approved call cannot be claimed once its arguments are no longer what would run', async () => {
    const { admin, agent, made } = await books(kind);
    await erase(admin, ['Quilla Zarn']);
    await admin.grant({
      to: 'clerk',
      effect: 'DENY',
      access: ['CALL'],
      resource: 'tool:mail',
      when: 'args.to == "Quilla Zarn"',
    });
    const claim = ({ id }: { id: string }) => agent.ask(`mutation { claim(proposal: "${id}") { claimed } }`);
    await expect(claim(made.mail)).rejects.toThrow(/erased/);
    expect(await claim(made.clean)).toEqual({ claimed: true });
  });

  test('a waiting patch commits under the renamed key', async () => {
    const { admin, patch } = await books(kind);
    await admin.setPolicy({ tiers: [{ name: 'people', match: ['tree:books/people'], review: 'always' }] });
    const { id } = await patch({ op: 'replace', path: '/people/Quilla Zarn/owes', value: 9 });
    await erase(admin, ['Quilla Zarn']);
    await admin.ask(`mutation { review(proposal: "${id}", approve: true, reason: "fine") { status } }`);
    expect(Object.entries((await admin.treeValue('books')).people)[0]).toEqual([
      expect.stringMatching(TOKEN),
      { owes: 9 },
    ]);
    expect(await replay(admin)).toMatchObject({ erased: 6, diverged: 0, divergedInputs: 0 });
  });

  test('a requestId still gives its first proposal after an erasure or retention, and appends nothing', async () => {
    const { admin, agent, clock } = await books(kind);
    const args = { to: 'Dear Quilla Zarn, hello', 'Quilla Zarn': [1] };
    const mail = (change: object = {}, tool = 'mail') =>
      agent.propose({ requestId: 'r', tool, args: { ...args, ...change } }, 'id');
    const first = await mail();
    await erase(admin, ['Quilla Zarn']);
    const size = await admin.size();
    expect([await mail(), await admin.size()]).toEqual([first, size]);
    for (const change of [{ to: 'Dear Quilla Zarn, bye' }, { 'Quilla Zarn': [2] }, { more: 1 }])
      await expect(mail(change)).rejects.toMatchObject(refusal('CONFLICT'));

    await admin.ask('mutation { setRetention(days: 1, reason: "test") { days } }');
    clock.offsetMs += 2 * DAY_MS;
    await admin.ask('mutation { applyRetention { events } }');
    expect(await mail()).toEqual(first);
    await expect(mail({}, 'other')).rejects.toMatchObject(refusal('CONFLICT'));
  });

  test('a later erasure wins, destroys the earlier replacement, and comes along in an excerpt', async () => {
    const { admin, storage, made } = await books(kind);
    await erase(admin, ['Quilla'], { reason: 'for Zarn' });
    const first = (await admin.size()) - 1;
    await erase(admin, ['Zarn']);
    expect(await copiesOf(storage, 'zarn')).toEqual([]);
    expect(await verified(admin)).toMatchObject({ erased: 8 });
    expect(await verified(admin, `?positions=${made.mail.position}`)).toMatchObject({
      positions: [made.mail.position, first + 1],
      erased: 1,
    });
  });

  test('a retry gives the same count, and a text that stands nowhere records nothing', async () => {
    const { admin } = await books(kind);
    expect((await erase(admin, ['Quilla'], {}, 'once')).events).toBe(7);
    const size = await admin.size();
    expect((await erase(admin, ['Quilla'], {}, 'once')).events).toBe(7);
    expect([(await erase(admin, ['Quilla'])).events, await admin.size()]).toEqual([0, size]);
  });

  test('a token may take a field past its limit', async () => {
    const server = await books(kind);
    const scope = `tree:books/${'x'.repeat(2025)}/Quilla`;
    await server.agent.ask(
      `mutation { startAttempt(input: { task: "t", runtime: "r", budget: 9, scope: "${scope}" }) { id } }`,
    );
    await erase(server.admin, ['Quilla']);
    expect(await copiesOf(server.storage, 'quilla')).toEqual([]);
    expect(await replay((await restart(server)).admin)).toMatchObject({ diverged: 0, divergedInputs: 0 });
  });

  test('one that was cut short after its commit is finished at the next start', async () => {
    const server = await books(kind);
    const { admin, storage } = server;
    await storage.sql(
      kind === 'sqlite'
        ? "CREATE TRIGGER stuck BEFORE UPDATE ON ledger_events BEGIN SELECT RAISE(ABORT, 'disk full'); END"
        : 'CREATE TRIGGER stuck BEFORE UPDATE ON ledger_events EXECUTE FUNCTION ledger_refuse_change()',
    );
    await expect(erase(admin, ['Quilla'])).rejects.toMatchObject(refusal('UNAVAILABLE', 'is recorded'));
    expect((await verified(admin)).text).not.toMatch(/quilla/i);
    await eventually(async () =>
      expect((await admin.get('/healthz')).text).toContain('purge after an erasure'),
    );
    await server.stop();
    expect(await copiesOf(storage, 'quilla')).not.toEqual([]);
    await storage.sql(`DROP TRIGGER stuck${kind === 'sqlite' ? '' : ' ON ledger_events'}`);
    await serve(storage);
    expect(await copiesOf(storage, 'quilla')).toEqual([]);
  });

  test('a replacement that no leaf vouches for makes the ledger read-only', async () => {
    const server = await books(kind);
    await erase(server.admin, ['Quilla']);
    await server.storage.sql("UPDATE ledger_replacements SET content = replace(content, '7', '9')");
    const { admin } = await restart(server);
    await eventually(async () =>
      expect((await admin.ask('{ workspace { readOnlyReason } }')).readOnlyReason).toMatch(
        'does not match its hash',
      ),
    );
  });

  test('what is written while it runs is erased with the rest', async () => {
    const { admin, patch } = await books(kind);
    let isErasing = true;
    const erasing = erase(admin, ['Quilla']).finally(() => (isErasing = false));
    const written = [];
    while (isErasing) written.push(await patch({ op: 'add', path: '/log/-', value: 'Quilla again' }));
    await erasing;
    const all = await events(admin);
    const erasure = all.findIndex(({ type }) => type === 'ContentErased');
    expect(JSON.stringify(all.slice(0, erasure))).not.toMatch(/quilla/i);
    const { log } = await admin.treeValue('books');
    expect(log).toHaveLength(1 + written.length);
    expect(log.filter((line: string) => line === 'Quilla again')).toHaveLength(
      written.filter(({ position }) => position > erasure).length,
    );
    expect(await replay(admin)).toMatchObject({ diverged: 0, divergedInputs: 0 });
  });

  test('retention drops only old content that no tree depends on', async () => {
    const server = await books(kind);
    const { admin, agent, clock, storage, made } = server;
    const apply = (args = '') =>
      admin.ask(`mutation { applyRetention${args} { events warning types { type events } } }`);
    const set = (days: number) =>
      admin.ask(`mutation { setRetention(days: ${days}, reason: "policy") { days warning } }`);
    expect(await admin.ask('{ retention { days } }')).toBeNull();
    await expect(apply()).rejects.toMatchObject(refusal('CONFLICT', 'Retention is off'));
    const tree = await admin.treeValue('books');
    clock.offsetMs = 200 * DAY_MS;
    const recent = await agent.propose({ tool: 'mail', args: { to: 'a new friend' } });

    const preview = await apply('(dryRun: true, days: 30)');
    expect(preview).toEqual({
      events: 6,
      warning: expect.stringContaining('under six months'),
      types: [
        { type: 'GrantIssued', events: 2 },
        { type: 'ProposalSubmitted', events: 3 },
        { type: 'ProposalDecided', events: 1 },
      ],
    });
    expect(await set(184)).toEqual({ days: 184, warning: null });
    expect(await copiesOf(storage, 'somebody else')).not.toEqual([]);
    expect(await apply()).toEqual({ ...preview, warning: null });
    expect(await copiesOf(storage, 'somebody else')).toEqual([]);

    const all = await events(admin);
    expect(all[made.clean.position]).toMatchObject({ content: null, contentState: 'ERASED' });
    expect(all[recent.position].contentState).toBe('ORIGINAL');
    expect(all.at(-1).data.erased).toContainEqual({ position: made.clean.position, contentHash: null });
    expect(await admin.ask(`{ proposal(id: "${made.clean.id}") { status tool args } }`)).toEqual({
      status: 'APPROVED',
      tool: 'mail',
      args: null,
    });
    expect(await verified(admin)).toMatchObject({ erased: 6 });
    expect(await replay(admin)).toEqual({
      decisions: 7,
      matched: 4,
      erased: 3,
      diverged: 0,
      divergedInputs: 0,
    });
    expect(await admin.treeValue('books')).toEqual(tree);

    clock.offsetMs = 400 * DAY_MS;
    // A date counts once it is a day old.
    await agent.propose({ tool: 'mail' });
    clock.offsetMs += 2 * DAY_MS;
    await eventually(async () => expect(await copiesOf(storage, 'a new friend')).toEqual([]));
    expect(await (await restart(server)).admin.treeValue('books')).toEqual(tree);
  });

  test('proves any event, with or without the stored subtrees', async () => {
    const { admin, agent, storage } = await books(kind);
    await agent.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
      inputs: Array(160).fill({ tool: 'mail' }),
    });
    const size = await admin.size();
    const ask = (position: number) =>
      admin.ask(`{ inclusionProof(position: ${position}) { leaf proof checkpoint { size } } }`);
    await expect(ask(size)).rejects.toMatchObject(refusal('NOT_FOUND', 'lies ahead'));
    const proved = await ask(70);
    expect(await storage.sql('SELECT middle FROM ledger_subtrees')).toHaveLength(5 + 2 + 1);
    const excerpt = await verified(admin, `?positions=1-${size - 1}`);
    expect(excerpt).toMatchObject({ events: size - 1, complete: false });
    const { leaf, proof } = JSON.parse(excerpt.text.split('\n')[70]!);
    expect(proved).toEqual({ leaf, proof, checkpoint: { size } });
    const afterExport = await ask(70);

    await storage.sql('UPDATE ledger_subtrees SET middle = middle + 1000 WHERE middle = 32');
    await storage.sql('UPDATE ledger_subtrees SET middle = 32 WHERE middle = 96');
    await expect(ask(70)).rejects.toMatchObject(refusal('UNAVAILABLE', 'cannot be proved'));
    await storage.sql('DELETE FROM ledger_subtrees');
    expect(await ask(70)).toEqual(afterExport);
  });
});

describeWithPostgres('erasure, on two servers', () => {
  test('the other decides on the rewritten tree at once', async () => {
    const one = await books('postgres');
    const other = await serve(one.storage, { DOCKET_SNAPSHOT_EVENTS: '5' });
    const erasures = await Promise.all([erase(one.admin, ['Quilla']), erase(other.admin, ['Zarn'])]);
    expect(erasures.map(({ events }) => events)).toEqual([7, 7]);
    for (const { url, admin } of [one, other]) {
      const patch = [{ op: 'test', path: '/log/0', value: (await one.admin.treeValue('books')).log[0] }];
      expect((await one.agent.at(url).propose({ tree: 'books', patch })).status).toBe('APPROVED');
      expect(JSON.stringify(await admin.treeValue('books'))).not.toMatch(/quilla|zarn/i);
    }
    expect([await copiesOf(one.storage, 'quilla'), await copiesOf(one.storage, 'zarn')]).toEqual([[], []]);
  });
});

describe('erasure', () => {
  let server: Awaited<ReturnType<typeof books>>;
  beforeAll(async () => (server = await books('sqlite')));

  test('finds each text however it was sent, counts it, and spares other people', async () => {
    const { admin, storage } = await serve('sqlite');
    const people = {
      "Tam O'Vell": { phone: 5550100199 },
      'Tam+O%27Vell': { phone: 5550100198 },
      Mark: 'stock market',
    };
    await admin.createTree('crm', people);
    const agent = await admin.agentWith('Mark', ['READ REPLACE', 'tree:crm'], ['CALL', 'tool:sms']);
    const sms = () =>
      agent.propose({ requestId: 'r', tool: 'sms', args: { to: 5550100199, text: '请王小明回电' } }, 'id');
    const first = await sms();
    const patch = [{ op: 'test', path: "/Tam O'Vell/phone", value: 5550100199 }];
    expect((await agent.propose({ tree: 'crm', patch })).status).toBe('APPROVED');
    const before = await admin.ask('{ lastErasure }');

    const { texts } = await admin.ask(
      `mutation ($texts: [String!]!) {
        erase(texts: $texts, reason: "asked") { texts { placeCount keptCount sparedCount longerWords } } }`,
      { texts: ['Tam O’Vell', '(555) 010-0199', '王小明', 'Mark', 'Nobody'] },
    );
    expect(texts).toMatchObject([
      { placeCount: 3, keptCount: 0 },
      { placeCount: 3, keptCount: 0 },
      { placeCount: 1, keptCount: 0 },
      { placeCount: 1, keptCount: 7, sparedCount: 1, longerWords: [] },
      { placeCount: 0, keptCount: 0 },
    ]);
    expect(Object.values(await admin.treeValue('crm'))).toEqual([
      { phone: expect.stringMatching(TOKEN) },
      { phone: 5550100198 },
      'stock market',
    ]);
    for (const text of ['vell', '5550100199']) expect(await copiesOf(storage, text)).toEqual([]);
    expect([before, await admin.ask('{ lastErasure }')]).toEqual([null, (await admin.size()) - 1]);
    expect(await sms()).toEqual(first);
    expect(await verified(admin)).toMatchObject({ complete: true });
    expect(await replay(admin)).toMatchObject({ diverged: 0, divergedInputs: 0 });
  });

  test("leaves nothing in SQLite's pages, whatever the rows' sizes and however often they are rewritten", async () => {
    const { admin, agent, storage } = await books('sqlite', { DOCKET_SNAPSHOT_EVENTS: '500' });
    const person = (index: number) => `person${index % 5}x`;
    for (let round = 0; round < 3; round++) {
      const inputs = Array.from({ length: 300 }, (_, index) => ({
        tool: 'mail',
        args: {
          to: person(index),
          pad: '.'.repeat(index % 7 === 0 ? (index * 97) % 9000 : index),
          cc: person(index >> 2),
        },
      }));
      await agent.ask('mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { repeated } }', {
        inputs,
      });
    }
    for (let index = 0; index < 4; index++) {
      await erase(admin, [person(index)]);
      expect(await copiesOf(storage, person(index))).toEqual([]);
    }
    expect(await copiesOf(storage, person(4))).toContain('ledger.db');
  });

  test.each([
    [[], 'at least one'],
    [['Quilla', 'Zar'], 'texts[1]: needs 4 characters'],
    [['  a   '], 'needs 4 characters'],
    [['𝄞𝄞𝄞'], 'needs 4 characters'],
  ])('of %j is refused', async (texts, message) => {
    await expect(erase(server.admin, texts)).rejects.toMatchObject(refusal('BAD_INPUT', message));
  });

  test.each([
    ['?positions=5-3', 400, 'neither a position'],
    ['?positions=', 400, 'neither a position'],
    ['?positions=9999', 404, 'lies ahead'],
    ['?positions=0-999999999', 413, 'the limit is'],
    ['?position=1', 400, 'not a parameter'],
    ['?incident=1', 404, 'no incident'],
  ])('the excerpt %s is refused', async (query, status, message) => {
    expect(await server.admin.get(`/evidence${query}`)).toMatchObject({
      status,
      text: expect.stringContaining(message),
    });
  });
});

test("the demo's whole history outlives an erasure and then retention", async () => {
  const { url, demoKey, clock, storage } = await serveDemo();
  const admin = new Api(url, demoKey!);
  await admin.order('halt');
  const { decisions } = await replay(admin);
  const sound = { decisions, diverged: 0, divergedInputs: 0 };
  expect((await erase(admin, ['iban', 'paper', 'invoice'])).events).toBeGreaterThan(10);
  expect(await replay(admin)).toMatchObject(sound);
  const books = await admin.treeValue('books');
  const proposals = await admin.all('proposals(', 'id');
  const incident = await admin.ask(
    'mutation { openIncident(input: { title: "All", scope: { agents: ["payer"] } }) { id } }',
  );

  clock.offsetMs = 2 * DAY_MS;
  await admin.ask('mutation { setRetention(days: 1, reason: "test") { days } }');
  expect((await admin.ask('mutation { applyRetention { events } }')).events).toBeGreaterThan(50);
  expect(await replay(admin)).toMatchObject({ diverged: 0, divergedInputs: 0 });
  expect(await admin.treeValue('books')).toEqual(books);
  expect(
    await admin.all('proposals(', 'id args patch explanation judgments { rationale } events { content }', 50),
  ).toMatchObject(proposals);
  expect(await admin.ask('mutation { rebuildViews { identical } }')).toEqual({ identical: true });
  const { timeline } = await admin.ask(
    `{ incident(id: "${incident.id}") { timeline { nodes { summary redecision } } } }`,
  );
  expect(timeline.nodes.map(({ redecision }: any) => redecision)).toContain('ERASED');
  expect((await verified(admin, `?incident=${incident.id}`)).erased).toBeGreaterThan(10);
  expect(await storage.sql('SELECT DISTINCT status FROM ledger_erasures')).toEqual([{ status: 'purged' }]);
});
