import { nodeAt } from '@docket/json';
import { Api, refusal } from '@test/api';
import { paymentsWorkspace } from '@test/payments';
import { serve, type TestServer } from '@test/server';
import { describeEachStore } from '@test/stores';
import fc from 'fast-check';

const lastChange = (reader: Api, tree: string, path: string, position?: number) =>
  reader.ask(
    `query ($at: At) { lastChange(tree: "${tree}", path: "${path}", at: $at) {
       position kind changedBy access before after proposal { id } grants { id grantedBy } } }`,
    { at: position === undefined ? null : { position } },
  );

describeEachStore('who last changed a value', (kind) => {
  let server: TestServer;
  beforeAll(async () => (server = await serve(kind)));

  test('names the proposal, its grant and the giver, in the order in which patches took effect', async () => {
    const { admin, auditor, grants, set, review } = await paymentsWorkspace(server.admin);
    const iban = await set('/vendors/acme/iban', 'XX02');
    const name = await set('/vendors/acme/name', 'Acme Ltd');
    const { decidedPosition } = await review(iban);
    await set('/vendors/acme/name', 'Acme Ltd');
    await admin.ask(`mutation { endGrant(id: "${grants.write}", reason: "r") { id } }`);

    expect(await lastChange(auditor, 'books', '/vendors/acme/iban')).toEqual({
      position: decidedPosition,
      kind: 'PROPOSAL',
      changedBy: 'clerk',
      access: 'REPLACE',
      before: 'XX01',
      after: 'XX02',
      proposal: { id: iban },
      grants: [{ id: grants.write, grantedBy: 'admin' }],
    });
    expect((await lastChange(auditor, 'books', '/vendors')).proposal.id).toBe(iban);
    expect((await lastChange(auditor, 'books', '/vendors', Number(name))).proposal.id).toBe(name);
    expect((await lastChange(auditor, 'books', '/vendors/acme/name')).proposal.id).toBe(name);
    expect(await lastChange(auditor, 'books', '/notes')).toMatchObject({
      kind: 'TREE_CREATED',
      changedBy: 'admin',
      access: 'ADD',
    });
    expect([
      await lastChange(auditor, 'books', '/nothing'),
      await lastChange(auditor, 'books', '', 0),
    ]).toEqual([null, null]);
    await expect(lastChange(auditor, 'boks', '')).rejects.toMatchObject(refusal('NOT_FOUND', 'boks'));
  });

  test("sees a restart's patch, which also counts as a use of its grant", async () => {
    const admin = await server.admin.newWorkspace();
    await admin.createTree('t', { work: {} });
    const agent = await admin.agentWith('a', ['READ ADD', 'tree:t'], ['REMOVE', 'tree:t']);
    const { id } = await agent.ask(
      'mutation { startAttempt(input: { task: "t", runtime: "r", budget: 9, scope: "tree:t/work" }) { id } }',
    );
    await agent.propose({ tree: 't', patch: [{ op: 'add', path: '/work/x', value: 1 }], attempt: id });
    expect(await admin.all('unusedGrants(', 'grant { access }')).toEqual([{ grant: { access: ['REMOVE'] } }]);
    await admin.ask(`mutation { restartAttempt(attempt: "${id}", calls: 1, reason: "r") { id } }`);

    expect(await lastChange(admin, 't', '/work/x')).toMatchObject({
      kind: 'RESTART',
      changedBy: 'a',
      access: 'REMOVE',
      before: 1,
    });
    expect(await admin.all('unusedGrants(', 'grant { access }')).toEqual([]);
  });

  test('agrees with comparing the tree after every patch, through moves, shifted arrays and overwritten parents', async () => {
    const admin = await server.admin.newWorkspace();
    const agent = await admin.agentWith('a', ['READ ADD REPLACE REMOVE', 'tree:t']);
    const { version } = await admin.createTree('t', { list: [1, 2], map: { 0: 1 } });
    const paths = ['/list', '/list/0', '/list/1', '/list/2', '/map', '/map/0', '/map/x'];
    const path = fc.constantFrom(...paths, '/list/-');
    const operation = fc.record({
      op: fc.constantFrom('add', 'add', 'replace', 'remove', 'move', 'copy'),
      path,
      from: path,
      value: fc.constantFrom<unknown>(1, 2, [1, 2], { 0: 1 }),
    });
    const history = [{ position: version, value: await admin.treeValue('t') }];
    for (const each of fc.sample(operation, { seed: 3, numRuns: 60 })) {
      const { decidedPosition } = await agent.propose({ tree: 't', patch: [each] });
      history.push({ position: decidedPosition, value: await admin.treeValue('t') });
    }
    for (const end of [15, 30, 45, 60]) {
      for (const pointer of paths) {
        const valueAt = (index: number) =>
          JSON.stringify(nodeAt(history[index]?.value, pointer.split('/').slice(1)));
        const expected = history.findLast(
          (_, index) => index <= end && valueAt(index) !== valueAt(index - 1),
        );
        const found = await lastChange(admin, 't', pointer, history[end]!.position);
        expect([end, pointer, found?.position]).toEqual([end, pointer, expected?.position]);
      }
    }
  });
});

describe('questions about rights', () => {
  let server: TestServer;
  beforeAll(async () => (server = await serve('sqlite')));

  test('who could write follows groups, conditions, denials, standing and time', async () => {
    const { admin, auditor } = await paymentsWorkspace(server.admin);
    const holders = async (resource: string, rest = '') =>
      (
        await auditor.all(
          `whoCould(resource: "${resource}", ${rest}`,
          'principal { id standing } access limited',
          1,
        )
      ).map(
        ({ principal, access, limited }) =>
          `${principal.id} ${principal.standing} ${access}${limited ? ' limited' : ''}`,
      );
    await admin.grant({ to: 'group:finance', access: ['REPLACE'], resource: 'tree:*/vendors/*/iban' });
    await admin.grant({ to: 'auditor', access: ['REPLACE'], resource: 'tree:books' });
    const then = `at: { position: ${(await admin.size()) - 1} },`;
    await admin.grant({
      to: 'clerk',
      effect: 'DENY',
      access: ['REPLACE', 'REMOVE'],
      resource: 'tree:books/vendors/*/iban',
    });
    await admin.grant({
      to: 'payer',
      effect: 'DENY',
      access: ['REPLACE'],
      resource: 'tree:books/vendors/acme/iban',
    });
    await admin.order('suspend', 'clerk');

    const iban = 'tree:books/vendors/acme/iban';
    expect(await holders(iban, then)).toEqual(['clerk ACTIVE ADD,REPLACE,REMOVE', 'payer ACTIVE REPLACE']);
    expect(await holders(iban)).toEqual(['clerk SUSPENDED ADD']);
    expect(await holders('tree:books/vendors/acme')).toEqual(['clerk SUSPENDED ADD,REPLACE,REMOVE limited']);
    expect(await holders('tree:books/vendors', 'access: [REPLACE],')).toEqual([
      'clerk SUSPENDED REPLACE limited',
      'payer ACTIVE REPLACE limited',
    ]);
    expect([await holders('tool:pay_invoice'), await holders('tool:refund')]).toEqual([
      ['payer ACTIVE CALL limited'],
      ['payer ACTIVE CALL'],
    ]);
    await admin.order('revoke', 'payer');
    expect(await holders('tool:*')).toEqual([]);
    await admin.ask('mutation { setMode(principal: "clerk", mode: SHADOW, reason: "r") { id } }');
    expect(await holders('tool:refund')).toEqual(['clerk SUSPENDED CALL']);
    await expect(holders('tree:boks')).rejects.toMatchObject(refusal('NOT_FOUND'));
    await expect(holders(iban, 'access: [CALL],')).rejects.toMatchObject(refusal('BAD_INPUT'));
  });

  test('would it pass records nothing, and tells just what the real decision does', async () => {
    const { admin, auditor, payer, clerk } = await paymentsWorkspace(server.admin);
    await admin.grant({
      to: 'payer',
      access: ['REPLACE'],
      resource: 'tree:books/vendors/*/name',
      when: 'int(before) > 0',
    });
    const fields =
      'status code explanation fullExplanation reasons { stage rule path message } tiers shadow allowedBy { id } deniedBy { id }';
    const ask = (asker: Api, input: object, agent?: string) =>
      asker.ask(
        `query ($input: ProposalInput!, $agent: ID) { wouldPass(input: $input, agent: $agent) { ${fields} } }`,
        { input, agent },
      );
    const blind = { tree: 'books', patch: [{ op: 'replace', path: '/vendors/acme/name', value: 'x' }] };
    const cases = [
      [payer, { tool: 'refund' }, 'APPROVED'],
      [payer, { tool: 'pay_invoice', args: { amount: 1 } }, 'PENDING'],
      [payer, { tool: 'pay_invoice', args: { amount: 9000 } }, 'DENIED'],
      [payer, blind, 'DENIED'],
      [payer, { tree: 'books', patch: 7 }, 'DENIED'],
      [clerk, blind, 'APPROVED'],
    ] as const;
    for (const [agent, input, status] of cases) {
      const before = [await admin.size(), await admin.treeValue('books')];
      const forecast = await ask(auditor, input, agent === payer ? 'payer' : 'clerk');
      expect([await admin.size(), await admin.treeValue('books')]).toEqual(before);
      const { id } = await agent.propose(input);
      expect(forecast).toEqual({ ...(await auditor.ask(`{ proposal(id: "${id}") { ${fields} } }`)), status });
    }
    expect((await ask(auditor, blind, 'payer')).fullExplanation).toEqual(expect.any(String));
    await expect(ask(payer, blind)).rejects.toMatchObject(refusal('FORBIDDEN'));
    await expect(ask(auditor, blind)).rejects.toMatchObject(refusal('BAD_INPUT', 'Name the agent'));
  });

  test('a grant is unused if it is older than the period and allowed nothing in it', async () => {
    const { admin, auditor, payer, grants, pay } = await paymentsWorkspace(server.admin);
    await admin.grant({ to: 'payer', effect: 'DENY', access: ['CALL'], resource: 'tool:rm' });
    await payer.propose({ tool: 'refund' });
    server.clock.offsetMs += 60_000;
    const since = new Date(Date.now() + server.clock.offsetMs - 1000).toISOString();
    await pay('a', ['OK']);
    await admin.grant({ to: 'payer', access: ['CALL'], resource: 'tool:new' });

    expect(
      await auditor.all(`unusedGrants(since: "${since}",`, 'grant { id } lastUsedAt allowsReading', 1),
    ).toEqual([
      { grant: { id: grants.write }, lastUsedAt: null, allowsReading: true },
      { grant: { id: grants.refund }, lastUsedAt: expect.any(String), allowsReading: false },
    ]);
  });
});
