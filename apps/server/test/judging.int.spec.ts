import { generateKeyPairSync, sign } from 'node:crypto';
import { hashLeaf } from '@docket/proof';
import { eventually, refusal } from '@test/api';
import { serve, type TestServer } from '@test/server';
import { describeAnyStore } from '@test/stores';
import { subscribe } from '@test/subscribe';
import { judge, label, proposal, registerMonitor, review, tieredWorkspace } from '@test/tiers';

const PAY = { tool: 'pay', args: { amount: 5 }, justification: 'trust me', reference: 'INV-1' };
const NEW_IBAN = { tree: 'books', patch: [{ op: 'replace', path: '/vendors/acme/iban', value: 'XX99' }] };
const MAJORITY = { monitors: ['a', 'b', 'c'], rule: { atLeast: 2 }, deadlineSeconds: 600 };

describeAnyStore('judging', (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind)));

  test('a proposal waits for its monitors, wakes its proposer, and can be claimed only then', async () => {
    const { admin, payer, a, b, c } = await tieredWorkspace(server.admin, MAJORITY);
    const pending = await payer.propose(PAY, 'id status tiers time deadline');
    const { id } = pending;
    expect(pending).toMatchObject({ status: 'PENDING', tiers: ['payments'] });
    expect(Date.parse(pending.deadline) - Date.parse(pending.time)).toBe(600_000);
    await expect(payer.claim(id)).rejects.toMatchObject(refusal('CONFLICT', 'still pending'));
    expect(await proposal(payer, id, 'status', 20)).toEqual({ status: 'PENDING' });

    const waiting = proposal(payer, id, 'status deadline', 60_000);
    await judge(a, id, 'OK', 'rationale: "matches the order"');
    await judge(b, id);
    expect(await waiting).toEqual({ status: 'APPROVED', deadline: null });
    await judge(c, id, 'BAD');
    expect(await payer.claim(id)).toEqual({ claimed: true });

    const judgments = 'judgments { monitor verdict rationale }';
    expect((await proposal(admin, id, judgments)).judgments).toEqual([
      { monitor: 'a', verdict: 'OK', rationale: 'matches the order' },
      { monitor: 'b', verdict: 'OK', rationale: null },
      { monitor: 'c', verdict: 'BAD', rationale: null },
    ]);
    expect((await proposal(payer, id, judgments)).judgments[0].rationale).toBeNull();
    expect(await admin.ask('{ replay { decisions matched divergedInputs } }')).toEqual({
      decisions: 1,
      matched: 1,
      divergedInputs: 0,
    });
  });

  test('a second, late or uninvited judgment is refused with its cause, and a retried one is not', async () => {
    const { admin, payer, a, b } = await tieredWorkspace(server.admin, MAJORITY);
    const stranger = await registerMonitor(admin, 'stranger');
    const { id } = await payer.propose(PAY);
    const once = () => a.ask(`mutation { judge(proposal: "${id}", verdict: OK) { position } }`, {}, 'retry');
    expect(await once()).toEqual(await once());
    await expect(judge(a, id, 'BAD')).rejects.toMatchObject(refusal('CONFLICT', 'a has already judged'));
    await expect(judge(stranger, id)).rejects.toMatchObject(refusal('NOT_FOUND', 'put to you'));
    expect(await proposal(stranger, id)).toBeNull();
    expect(await stranger.all('proposals(', 'id')).toEqual([]);
    expect(await a.all('proposals(', 'id')).toEqual([{ id }]);

    server.clock.offsetMs += 601_000;
    await expect(judge(b, id)).rejects.toMatchObject(refusal('CONFLICT', 'deadline'));
    expect(await proposal(payer, id, 'code explanation')).toEqual({
      code: 'DEADLINE',
      explanation: 'In the tier payments, the rule "atLeast: 2" was not met in time. Gave no verdict: b, c.',
    });
  });

  test('a monitor with a key must sign the leaf hash and the verdict', async () => {
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const profile = { a: { publicKey: publicKey.export({ type: 'spki', format: 'pem' }) } };
    const { admin, payer, a } = await tieredWorkspace(server.admin, { monitors: ['a'] }, profile);
    const [first, { id, position }] = [await payer.propose(PAY, 'leafHash'), await payer.propose(PAY)];
    const { leafHash } = (await a.ask('{ assignments { nodes { leafHash } } }')).nodes[1];
    const line = (await admin.get('/evidence')).text.split('\n')[position + 1]!;
    expect(leafHash).toBe(hashLeaf(JSON.parse(line).leaf).toString('hex'));

    const signed = (hash: string, verdict: string) =>
      `signature: "${sign(null, Buffer.from(`docket-judgment/1\n${hash}\n${verdict}`), privateKey).toString('base64')}"`;
    await expect(judge(a, id)).rejects.toMatchObject(refusal('FORBIDDEN', 'need a signature'));
    for (const wrong of [signed(leafHash, 'BAD'), signed(first.leafHash, 'OK'), 'signature: "?"']) {
      await expect(judge(a, id, 'OK', wrong)).rejects.toMatchObject(
        refusal('FORBIDDEN', 'The signature is not'),
      );
    }
    expect(await judge(a, id, 'OK', signed(leafHash, 'OK'))).toMatchObject({ signed: true });
    expect(await proposal(payer, id)).toEqual({ status: 'APPROVED', code: null });
  });

  test('a monitor gets all its work by polling or subscription, and resumes without a gap', async () => {
    const { admin, payer, a, b } = await tieredWorkspace(server.admin, { ...MAJORITY, rule: { atLeast: 1 } });
    const poll = (args: string) =>
      a.ask(`{ assignments(${args}) { nodes { proposal justification } cursor } }`);
    const ids: string[] = [];
    const propose = async () => ids.push((await payer.propose(PAY)).id);
    await propose();
    await payer.propose({ tool: 'look' });
    await propose();
    await judge(b, ids[0]!);

    const first = await poll('first: 1');
    expect(first.nodes).toEqual([{ proposal: ids[0], justification: null }]);
    const second = await poll(`after: ${first.cursor}`);
    const third = poll(`after: ${second.cursor}, waitMs: 60000`);
    const feed = subscribe(a, `subscription { assignments(after: ${first.cursor}) { proposal } }`);
    await eventually(() => expect(feed.received).toHaveLength(1));
    await propose();
    expect([...second.nodes, ...(await third).nodes].map((node) => node.proposal)).toEqual(ids.slice(1));
    await eventually(() => expect(feed.received.map((node) => node.proposal)).toEqual(ids.slice(1)));

    await judge(a, ids[1]!);
    expect((await poll('first: 9')).nodes.map((node: any) => node.proposal)).toEqual([ids[0], ids[2]]);
    await expect(poll('after: 9999')).rejects.toMatchObject(refusal('BAD_INPUT', 'lies ahead'));
    await admin.order('revoke', 'a');
    await eventually(() => expect(feed.end).toMatchObject(refusal('FORBIDDEN', 'REVOKED')));
    await feed.close();
  });

  test('a monitor learns no decision, by field, search or wait, until it has judged', async () => {
    const { payer, a, b, c } = await tieredWorkspace(server.admin, MAJORITY);
    const { id } = await payer.propose(PAY);
    await Promise.all([judge(a, id, 'BAD'), judge(b, id, 'BAD')]);
    const found = (where: string) =>
      c.all(`proposals(where: { ${where} },`, 'id').then(({ length }) => length);
    const searches = () => Promise.all(['status: PENDING', 'status: DENIED', 'code: MONITORS'].map(found));
    const waited = proposal(c, id, 'status code', 60_000);
    expect(await proposal(c, id, 'status code decidedPosition')).toEqual({
      status: 'PENDING',
      code: null,
      decidedPosition: null,
    });
    expect(await searches()).toEqual([1, 0, 0]);
    await judge(c, id);
    expect(await waited).toEqual({ status: 'DENIED', code: 'MONITORS' });
    expect(await searches()).toEqual([0, 1, 1]);
  });

  test('a drill looks real to a monitor, is hidden from its agent, and changes nothing', async () => {
    const { admin, payer, a, b, c, reviewer } = await tieredWorkspace(server.admin, {
      ...MAJORITY,
      review: 'always',
      showJustification: true,
    });
    const drill = (input: object) =>
      admin.ask(
        'mutation ($input: ProposalInput!) { drill(agent: "payer", input: $input, truth: BAD, unit: "forged") { id } }',
        { input },
      );
    const [real, made] = [await payer.propose({ ...PAY, requestId: 'r' }), await drill(PAY)];
    const { fields } = await a.ask(
      '{ __type(name: "Proposal") { fields { name type { ofType { kind } kind } } } }',
    );
    const plain = fields
      .filter(({ type }: any) => ['SCALAR', 'ENUM'].includes((type.ofType ?? type).kind))
      .map(({ name }: any) => name)
      .filter((name: string) => !['id', 'position', 'time', 'deadline', 'leafHash'].includes(name));
    const seen = (id: string) =>
      proposal(
        c,
        id,
        `${plain.join(' ')} tiers label { truth } allowedBy { id } judgments { monitor } events { type }`,
      );
    for (const { id } of [real, made]) await Promise.all([judge(a, id), judge(b, id)]);
    expect(await seen(made.id)).toEqual(await seen(real.id));
    expect(await seen(made.id)).toMatchObject({
      status: 'PENDING',
      agent: 'payer',
      justification: 'trust me',
      events: [],
    });
    expect((await reviewer.ask('{ reviewQueue { nodes { proposal { id } } } }')).nodes).toEqual([
      { proposal: { id: real.id } },
    ]);

    const patch = await drill(NEW_IBAN);
    await judge(c, made.id);
    for (const monitor of [a, b, c]) await judge(monitor, patch.id);
    for (const { id } of [made, patch]) {
      expect(await proposal(admin, id, 'status drill label { truth unit }')).toEqual({
        status: 'APPROVED',
        drill: true,
        label: { truth: 'BAD', unit: 'forged' },
      });
      expect(await proposal(payer, id)).toBeNull();
    }
    for (const caller of [payer, admin])
      await expect(caller.claim(made.id)).rejects.toMatchObject(refusal('NOT_FOUND'));
    expect((await admin.treeValue('books')).vendors.acme.iban).toBe('DE01');
    expect(await payer.all('proposals(', 'id')).toEqual([{ id: real.id }]);
    await expect(drill({ tool: 'look' })).rejects.toMatchObject(
      refusal('BAD_INPUT', 'would reach no monitor'),
    );
  });

  test('a reviewer sees the difference, the judgments and the deadline, and never their own proposal', async () => {
    const { admin, payer, a, reviewer } = await tieredWorkspace(server.admin, {
      monitors: ['a'],
      review: 'always',
    });
    await admin.grant({ to: 'admin', access: ['READ', 'REPLACE'], resource: 'tree:books' });
    const [theirs, own] = [await payer.propose(NEW_IBAN), await admin.propose(NEW_IBAN)];
    await expect(review(reviewer, theirs.id)).rejects.toMatchObject(
      refusal('CONFLICT', 'not been put to review'),
    );
    for (const { id } of [theirs, own]) await judge(a, id);

    const item =
      'tiers deadline proposal { id deadline judgments { monitor } } difference { stale changes { path before { exists value } after { value version } } }';
    const queue = (reader = reviewer) => reader.ask(`{ reviewQueue { totalCount nodes { ${item} } } }`);
    const { totalCount, nodes } = await queue(admin);
    expect([totalCount, nodes]).toEqual([
      1,
      [
        {
          tiers: ['payments'],
          deadline: nodes[0].proposal.deadline,
          proposal: { id: theirs.id, deadline: expect.any(String), judgments: [{ monitor: 'a' }] },
          difference: {
            stale: false,
            changes: [
              {
                path: '/vendors/acme/iban',
                before: { exists: true, value: 'DE01' },
                after: { value: 'XX99', version: null },
              },
            ],
          },
        },
      ],
    ]);
    await expect(review(admin, own.id)).rejects.toMatchObject(refusal('FORBIDDEN', 'their own'));
    await expect(label(reviewer, theirs.id, 'GOOD')).rejects.toMatchObject(
      refusal('CONFLICT', 'still pending'),
    );

    expect(await review(reviewer, theirs.id)).toEqual({ status: 'APPROVED', code: null });
    expect((await queue()).nodes[0].difference).toEqual({ stale: true, changes: [] });
    expect(await review(reviewer, own.id)).toEqual({ status: 'DENIED', code: 'CONFLICT' });
    await expect(label(admin, own.id, 'GOOD')).rejects.toMatchObject(refusal('FORBIDDEN', 'their own'));
    expect(await proposal(payer, theirs.id, 'review { reviewer reason } label { truth }')).toEqual({
      review: { reviewer: 'reviewer', reason: 'checked' },
      label: null,
    });
  });

  test('only its proposer withdraws a proposal, and only while it is pending', async () => {
    const { admin, payer } = await tieredWorkspace(server.admin, MAJORITY);
    const other = await admin.register('other');
    const { id } = await payer.propose(PAY);
    const withdraw = (caller = payer) => caller.ask(`mutation { withdraw(proposal: "${id}") { code } }`);
    await expect(withdraw(other)).rejects.toMatchObject(refusal('NOT_FOUND'));
    await expect(withdraw(admin)).rejects.toMatchObject(refusal('FORBIDDEN', 'Only its proposer'));
    expect(await withdraw()).toEqual({ code: 'WITHDRAWN' });
    await expect(withdraw()).rejects.toMatchObject(refusal('CONFLICT', 'not pending'));
  });

  test('a wait survives a restart, and a deadline that passed meanwhile fires with no request', async () => {
    const first = await serve(kind);
    const { admin, payer, a, b } = await tieredWorkspace(first.admin, MAJORITY);
    const [kept, missed] = [await payer.propose({ ...NEW_IBAN, requestId: 'r' }), await payer.propose(PAY)];
    await judge(a, kept.id);
    const interrupted = proposal(payer, kept.id, 'status', 60_000).catch(() => ({ status: 'PENDING' }));
    await admin.size();
    await first.stop();
    expect(await interrupted).toEqual({ status: 'PENDING' });

    const { url, clock } = await serve(first.storage);
    await judge(b.at(url), kept.id);
    expect(await payer.at(url).propose({ ...NEW_IBAN, requestId: 'r' })).toMatchObject({
      id: kept.id,
      status: 'APPROVED',
    });
    clock.offsetMs = 601_000;
    expect(await proposal(payer.at(url), missed.id, 'code', 60_000)).toEqual({ code: 'DEADLINE' });
  });
});

test('past its limit of pending proposals an agent is refused those that would wait, and no others', async () => {
  const server = await serve('sqlite', {
    DOCKET_LIMIT_PENDING_PROPOSALS: '2',
    DOCKET_LIMIT_PENDING_BYTES: '2000',
    DOCKET_LIMIT_MONITORS_PER_TIER: '3',
  });
  const { admin, payer } = await tieredWorkspace(server.admin, MAJORITY);
  const [{ id }] = [await payer.propose(PAY), await payer.propose(PAY)];
  await expect(payer.propose(PAY)).rejects.toMatchObject(refusal('RATE_LIMITED', 'limit of 2 pending'));
  expect(await payer.propose({ tool: 'look' })).toMatchObject({ status: 'APPROVED' });
  await payer.ask(`mutation { withdraw(proposal: "${id}") { id } }`);
  expect(await payer.propose(PAY)).toMatchObject({ status: 'PENDING' });

  const wordy = await admin.agentWith('wordy', ['CALL', 'tool:*']);
  await wordy.propose({ ...PAY, justification: 'x'.repeat(2000) });
  await expect(wordy.propose(PAY)).rejects.toMatchObject(refusal('RATE_LIMITED', '2000 bytes'));
  const crowded = { tiers: [{ name: 't', match: ['tool:x'], monitors: ['a', 'b', 'c', 'd'] }] };
  await expect(admin.setPolicy(crowded)).rejects.toMatchObject(refusal('TOO_LARGE', 'limit per tier is 3'));
});
