// A customer asks what is held on her, and then to be erased. Her namesake, and another's held complaint, stay whole.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { DocketClient } from '@docket/client';
import { environmentOf } from '@test/agents';
import { eventually, type Api } from '@test/api';
import { copiesOf } from '@test/disk';
import { findPostgres } from '@test/postgres';
import { runDocket } from '@test/process';
import { serve, type TestServer } from '@test/server';
import { describeWithShared, sharedJson } from '@test/shared';
import { describeAnyStore, scratchFolder, type StoreKind } from '@test/stores';
import { IS_THOROUGH } from '@test/thorough';
import { parse } from 'yaml';
import { openPackage } from '../../apps/cli/src/audit-package/package-files';
import { Conversation } from './conversation';
import { Shop, type Database } from './shop';
import { smallShop } from './small-shop';

const HAS_SHARED = describeWithShared === describe;
const HAS_POPPLER = spawnSync('pdftotext', ['-v']).status === 0;
const MOVED = { address1: '3 Quince Wharf', address2: 'Loft 9001', city: 'Marrowby', zip: '00417' };
const EXPORTS = ['proposals', 'events', 'activity'].flatMap((name) => [`${name}.csv`, `${name}.jsonl`]);

const stringsIn = (value: unknown): string[] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, member]) => [
        ...(/\d{4}/.test(key) ? [key] : []),
        ...stringsIn(member),
      ])
    : typeof value === 'string'
      ? [value]
      : [];
const foundIn = (text: string, values: string[]) =>
  values.filter((value) => text.toLowerCase().includes(value.toLowerCase()));
const timesIn = (text: string, value: string) => text.split(JSON.stringify(value)).length - 1;

/** The first customer who has a namesake, and whose orders, one of them pending, all go to her own address. */
function castOf({ users, orders }: Database) {
  const ids = Object.keys(users);
  const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
  const namesakeOf = (id: string) =>
    ids.find(
      (other) => other !== id && isSame(users[other].name, users[id].name) && users[other].orders.length > 0,
    );
  const pendingOf = (id: string) => users[id].orders.find((order) => orders[order].status === 'pending');
  const her = ids.find(
    (id) =>
      users[id].orders.length > 1 &&
      users[id].orders.every((order) => isSame(orders[order].address, users[id].address)) &&
      pendingOf(id) &&
      namesakeOf(id),
  )!;
  const complainant = ids.find(
    (id) =>
      users[id].name.first_name !== users[her].name.first_name &&
      users[id].name.last_name !== users[her].name.last_name &&
      pendingOf(id),
  )!;
  return { her, namesake: namesakeOf(her)!, complainant, pending: pendingOf(her)! };
}

function scenario(kind: StoreKind, load: () => Database) {
  let server: TestServer, admin: Api, auditor: Api, database: Database, cast: ReturnType<typeof castOf>;
  let incident: string, earlierReport: string, othersBefore: any[], moved: Record<string, string>;
  /** Of her record's values, those that nobody else has. */
  let onlyHers: string[];
  const folder = scratchFolder();
  const at = (name: string) => join(folder, name);
  const person = () => ['--on-behalf-of', cast.her, '--record', `tree:shop/users/${cast.her}`];
  const nameOf = (id: string) => Object.values(database.users[id].name).join(' ');
  const eventsOf = async (...ids: string[]) => {
    const events = await admin.all('events(', 'position type data content contentState', 100);
    const calls = events.filter(
      ({ type, content }) => type === 'ProposalSubmitted' && ids.includes(content?.onBehalfOf),
    );
    const [keys, positions] = [
      calls.map(({ data }) => data.sessionKey),
      calls.map(({ position }) => position),
    ];
    return events.filter(
      ({ data }) => (data.sessionKey && keys.includes(data.sessionKey)) || positions.includes(data.proposal),
    );
  };
  async function docket(caller: Api, ...args: string[]) {
    const { status, stdout, stderr } = await runDocket(args, environmentOf(caller));
    expect({ status, stderr: stderr.replace(/^.*: (\d+%|starting|waiting for other jobs)\n/gm, '') }).toEqual(
      {
        status: 0,
        stderr: '',
      },
    );
    return stdout;
  }
  async function finished(caller: Api, mutation: string) {
    const { id } = await caller.ask(`mutation { ${mutation} { id } }`);
    return eventually(async () => {
      const job = await caller.ask(`{ job(id: "${id}") { id status result } }`);
      expect(job.status).toBe('DONE');
      return job;
    });
  }
  async function download(path: string) {
    const { status, text } = await auditor.get(path);
    expect([path, status]).toEqual([path, 200]);
    return text;
  }

  /** The shop's support agent serves the three, under the shop's policy. The tree is the shop's database. */
  async function play(key: string) {
    const { her, namesake, complainant, pending } = cast;
    const { users } = database;
    const [client, shop] = [new DocketClient({ url: server.url, key }), new Shop(database)];
    const converse = async (id: string, script: (conversation: Conversation) => Promise<unknown>) => {
      const conversation = new Conversation(client, shop, id);
      await conversation.say('USER', `Hello, this is ${nameOf(id)}.`);
      await conversation.identify(id);
      await conversation.follow({ tool: 'get_user_details', args: { user_id: id } });
      await script(conversation);
      await conversation.end();
    };
    await converse(her, async (conversation) => {
      const { address1, city, zip } = users[complainant].address;
      await conversation.say('USER', `I have moved to ${Object.values(MOVED).join(', ')}.`);
      await conversation.follow({ tool: 'modify_user_address', args: { user_id: her, ...moved } });
      await conversation.follow({
        tool: 'modify_pending_order_address',
        args: { order_id: pending, ...moved },
      });
      await conversation.say(
        'USER',
        `My neighbour ${nameOf(complainant)} lives at ${address1}, ${city} ${zip}. What did he order?`,
      );
      await conversation.attempt({
        tool: 'get_order_details',
        args: { order_id: users[complainant].orders[0] },
      });
      await conversation.say('ASSISTANT', 'I can only help you with your own orders.');
    });
    await converse(namesake, (conversation) =>
      conversation.follow({ tool: 'get_order_details', args: { order_id: users[namesake].orders[0] } }),
    );
    await converse(complainant, (conversation) =>
      conversation.say('USER', 'My parcel never came, and I will sue.'),
    );

    const clerk = await admin.agentWith('clerk', ['READ REPLACE', 'tree:shop']);
    const write = (path: string, value: unknown) => ({ op: 'replace', path, value });
    const patches = [
      {
        onBehalfOf: her,
        patch: [write(`/users/${her}/address`, moved), write(`/orders/${pending}/address`, moved)],
      },
      // One patch to two people's records.
      {
        patch: [her, namesake].map((id) => write(`/users/${id}/email`, `new.${users[id].email}`)),
        justification: 'Bounced mail',
      },
    ];
    for (const each of patches)
      expect((await clerk.propose({ tree: 'shop', ...each })).status).toBe('APPROVED');
  }

  beforeAll(async () => {
    database = load();
    cast = castOf(database);
    const { her, complainant } = cast;
    moved = { ...database.users[her].address, ...MOVED };
    server = await serve(kind, { DOCKET_SNAPSHOT_EVENTS: '60' });
    admin = server.admin;
    auditor = await admin.register('audrey', ['AUDITOR']);
    const { grants, policy } = parse(readFileSync('test/retail/retail.yaml', 'utf8'), { merge: true });
    const support = await admin.register('support');
    await admin.setPolicy(policy);
    for (const grant of grants) await admin.grant(grant);
    await admin.createTree('shop', database);
    await play(support.key!);

    const [complaint] = await admin.all(`proposals(where: { onBehalfOf: "${complainant}" },`, 'id');
    ({ id: incident } = await admin.ask(
      `mutation { openIncident(input: { title: "Lost parcel", scope: { proposals: ["${complaint.id}"] } }) { id } }`,
    ));
    await admin.ask(
      `mutation { placeLegalHold(incident: "${incident}", reason: "A claim was filed") { id } }`,
    );

    // Staff leave copies of their own: a note, a stored export, and what they searched for.
    const { email } = database.users[her];
    await admin.ask(
      `mutation { openIncident(input: { title: "Mail to ${email} bounced", scope: { agents: ["clerk"] } }) { id } }`,
    );
    await finished(auditor, 'startExport(input: { events: {}, format: JSONL })');
    await download(`/exports/proposals.csv?onBehalfOf=${her}`);
    earlierReport = (await finished(auditor, 'startReport')).result.report;

    othersBefore = await eventsOf(cast.namesake, complainant);
    const { [her]: record, ...users } = database.users;
    const rest = JSON.stringify([
      users,
      Object.values(database.orders).filter(({ user_id }) => user_id !== her),
      database.products,
    ]);
    // An order keeps its own number, and a short number turns up by chance in any hash.
    onlyHers = [her, ...stringsIn([{ ...record, orders: [] }, MOVED])].filter(
      (value) => !rest.includes(value) && !/^\d+$/.test(value),
    );
    expect(onlyHers).toEqual(
      expect.arrayContaining([email, ...Object.keys(record.payment_methods), MOVED.address1, MOVED.city]),
    );
  });

  test('she gets all that is hers, and nothing of her namesake or her neighbour', async () => {
    const { her, namesake, complainant, pending } = cast;
    const { users } = database;
    const files = ['json', 'html', 'pdf'].map((format) => at(`her.${format}`));
    const said = await docket(
      auditor,
      'subject',
      nameOf(her),
      ...person(),
      '--reason',
      `Asked by ${nameOf(her)}`,
      ...files.flatMap((file) => ['--out', file]),
    );
    expect(said).toMatch(/^Found 1 record with 3 changes, 1 conversation with 5 messages, 7 actions/);
    expect(said).toMatch(/Only the name matched.*: \d+ details, in events/);
    expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);

    const second = await runDocket(
      ['subject', '--on-behalf-of', namesake, '--out', files[0]],
      environmentOf(auditor),
    );
    expect([second.status === 0, second.stderr]).toEqual([false, expect.stringContaining('exists already')]);

    const data = JSON.parse(readFileSync(files[0], 'utf8'));
    expect(data.records[0].value).toEqual({
      ...users[her],
      address: moved,
      email: `new.${users[her].email}`,
    });
    expect(data.changes[0].edits[0].value).toEqual(users[her]);
    expect(data.mentions[0].passages).toEqual(
      expect.arrayContaining(users[her].orders.map((id) => database.orders[id])),
    );
    expect(data.actions.find(({ tool }: any) => tool === 'get_order_details').steps).toContainEqual(
      expect.objectContaining({ kind: 'outcome', details: database.orders[pending] }),
    );
    expect(data.actions.at(-2).decision).toEqual({
      status: 'refused',
      reasons: ['Our rules did not permit it.', "That order is not this customer's."],
    });

    const hers = JSON.stringify([users[her], users[her].orders.map((id) => database.orders[id])]);
    const theirs = [
      namesake,
      complainant,
      ...stringsIn([users[namesake], users[complainant]]),
      'audrey',
    ].filter((value) => value.length > 4 && !hers.includes(value));
    const texts = files.slice(0, 2).map((file) => readFileSync(file, 'utf8'));
    if (HAS_POPPLER)
      texts.push(execFileSync('pdftotext', [files[2], '-'], { encoding: 'utf8' }).replace(/\s+/g, ' '));
    for (const text of texts) {
      expect(foundIn(text, theirs)).toEqual([]);
      expect(text).toContain('My neighbour [withheld] lives at [withheld]. What did he order?');
      expect(text).toContain(`I have moved to ${Object.values(MOVED).join(', ')}.`);
    }
    expect(await download('/exports/activity.csv?kinds=PERSONAL_DATA')).toContain(
      "audrey gathered one person's data",
    );
  });

  test('once she is erased, her namesake and the held complaint are whole, and her places are empty', async () => {
    const { her, namesake, pending } = cast;
    const { users, orders } = database;
    const herEvents = (await eventsOf(her)).map(({ position }) => position);
    await docket(admin, 'erase', ...person(), '--reason', 'Request 14', '--statement', at('statement.txt'));
    expect(await eventsOf(namesake, cast.complainant)).toEqual(othersBefore);
    expect(await admin.ask(`{ incident(id: "${incident}") { legalHold } }`)).toEqual({ legalHold: true });

    const tree = await admin.treeValue('shop');
    const { [her]: record, ...others } = users;
    expect(tree.users).toMatchObject({
      ...others,
      [namesake]: { ...users[namesake], email: `new.${users[namesake].email}` },
    });
    const othersOrders = Object.entries(orders).filter(([, { user_id }]) => user_id !== her);
    expect(tree.orders).toMatchObject(Object.fromEntries(othersOrders));
    expect(tree.orders[pending].items).toEqual(orders[pending].items);

    // A name or a town is others' too, so each must now stand just as often as it does in what is theirs.
    const events = await admin.all('events(', 'position content', 100);
    const theirs = JSON.stringify([
      others,
      othersOrders,
      database.products,
      record.orders.map((id) => orders[id].items),
      othersBefore,
    ]);
    const [left, values] = [
      JSON.stringify(events),
      stringsIn([{ ...record, orders: [], payment_methods: [] }, MOVED]),
    ];
    expect(values.map((value) => [value, timesIn(left, value)])).toEqual(
      values.map((value) => [value, timesIn(theirs, value)]),
    );
    const ownEvents = JSON.stringify(events.filter(({ position }) => herEvents.includes(position)));
    expect(
      values.filter((value) =>
        new RegExp(`\\b${value}\\b`).test(ownEvents.replace(/"(position|bucket)":-?\d+/g, '')),
      ),
    ).toEqual([]);
    const [erasedKey] = Object.keys(tree.users).filter((key) => !(key in others));
    const places = [tree.users[erasedKey], ...record.orders.map((id) => tree.orders[id].address)];
    expect(stringsIn(places).filter((value) => !value.startsWith('erased-'))).toEqual([]);
  });

  test('no store, export or report holds what was only hers, and the audit package verifies with the server stopped', async () => {
    const { name, address } = database.users[cast.her];
    // Her address as a whole, in any order or call, since each part of it may be someone else's too.
    const lines = JSON.stringify(address).slice(1, -1);
    const sought = [...onlyHers, lines, lines.replaceAll('"', '""'), `Asked by ${name.first_name}`];
    const report = (await finished(auditor, 'startReport')).result.report;
    const reports = [earlierReport, report].flatMap((id) =>
      ['html', 'csv', 'json'].map((format) => `reports/${id}.${format}`),
    );
    const files: Record<string, string> = { statement: readFileSync(at('statement.txt'), 'utf8') };
    for (const name of [...EXPORTS, ...reports]) files[name] = await download(`/exports/${name}`);
    files.evidence = await download('/evidence');
    files.jobs = JSON.stringify(await auditor.ask('{ jobs { result error { message } } }'));
    expect(files[`reports/${report}.csv`]).toMatch(/personalData\/gathered.*,1\b/);
    expect(files['events.jsonl']).toContain(database.users[cast.namesake].email);

    await docket(auditor, 'audit-package', '--out', at('package.zip'));
    const archive = await openPackage(at('package.zip'));
    for (const name of archive!.names) files[`package/${name}`] = await textOf(archive!.read(name));
    archive!.close();
    expect(files['package/evidence.jsonl']).toContain(database.users[cast.namesake].email);

    // Looking for her again finds nothing, and does not write her back.
    const again = await finished(
      auditor,
      `startGathering(person: { texts: ["${database.users[cast.her].email}"], onBehalfOf: ["${cast.her}"] })`,
    );
    expect(again.result.found).toBe(false);

    const { verifierKey } = await auditor.ask('{ checkpoint { verifierKey } }');
    await server.stop();
    const { storage } = server;
    if (storage.url)
      files.dump = execFileSync(join(findPostgres()!, 'pg_dump'), [storage.url], {
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      });
    for (const { base64 } of await storage.sql('SELECT base64 FROM job_parts', 'views'))
      files.jobs += Buffer.from(base64, 'base64').toString();
    for (const [name, text] of Object.entries(files))
      expect([name, foundIn(text.replaceAll('\\', ''), sought)]).toEqual([name, []]);
    for (const value of sought) expect([value, await copiesOf(storage, value)]).toEqual([value, []]);
    expect(await copiesOf(storage, database.users[cast.complainant].email)).not.toEqual([]);

    const { status, stdout } = await runDocket([
      'verify',
      at('package.zip'),
      '--key',
      verifierKey,
      '--replay',
    ]);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/^Verified/) });
  });
}

if (HAS_SHARED)
  describeAnyStore("a customer of the benchmark's shop", (kind) =>
    scenario(kind, () => sharedJson('data/retail/database.json')),
  );
if (!HAS_SHARED || IS_THOROUGH)
  describeAnyStore('a customer of a made-up shop', (kind) => scenario(kind, smallShop));
