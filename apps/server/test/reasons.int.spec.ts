import { DocketClient } from '@docket/client';
import { Api } from '@test/api';
import { githubToken } from '@test/fake-secrets';
import { serve, type TestServer } from '@test/server';

const REASONS = 'reasons { stage rule path message }';

let server: TestServer;
beforeAll(async () => (server = await serve('sqlite')));

/** An agent that writes to a vault which it may not read, under a schema that a hidden key already breaks. */
async function deniedBlindly() {
  const admin = await server.admin.newWorkspace();
  await admin.createTree('books', { vault: { 'ann@example.com': 'text' } });
  const schemas = { '/vault': { additionalProperties: { type: 'number' } } };
  await admin.setPolicy({ trees: { books: { schemas } } });
  const agent = await admin.agentWith('clerk', ['ADD', 'tree:books']);
  const patch = [{ op: 'add', path: '/vault/x', value: 1 }];
  const proposal = await agent.propose({ tree: 'books', patch }, `id explanation ${REASONS}`);
  const reasonsFor = async (reader: Api) =>
    (await reader.ask(`{ proposal(id: "${proposal.id}") { ${REASONS} } }`)).reasons;
  return { admin, proposal, reasonsFor };
}

test('each reader gets as much of a reason as of the explanation', async () => {
  const { admin, proposal, reasonsFor } = await deniedBlindly();
  const told = { stage: 'SCHEMAS', rule: '/vault', path: '/vault', message: proposal.explanation };
  expect(proposal.reasons).toEqual([told]);
  expect(await reasonsFor(await admin.register('auditor', ['AUDITOR']))).toEqual([
    { ...told, path: '/vault/ann@example.com', message: expect.stringContaining('must be number') },
  ]);
  const reviewer = await admin.register('reviewer', ['REVIEWER']);
  expect(await reasonsFor(reviewer)).toEqual([told]);
  await admin.grant({ to: 'reviewer', effect: 'DENY', access: ['READ'], resource: 'tree:books/other' });
  expect(await reasonsFor(reviewer)).toEqual([{ ...told, path: null, message: null }]);
});

test('an erasure reaches a reason, and the ledger still replays', async () => {
  const { admin, reasonsFor } = await deniedBlindly();
  await admin.ask('mutation { erase(texts: ["ann@example.com"], reason: "Asked") { events } }');
  const [{ path, message }] = await reasonsFor(admin);
  expect(path).toMatch(/^\/vault\/erased-\w+$/);
  expect(message).toContain(path);
  expect(await admin.ask('{ replay { erased diverged } }')).toEqual({ erased: 1, diverged: 0 });
});

test('a what-if gives the reason for each difference', async () => {
  const { admin } = await deniedBlindly();
  const deny = '{ to: "clerk", effect: DENY, access: [ADD], resource: "tree:books/vault", reason: "test" }';
  const { differences } = await admin.ask(
    `{ replay(whatIf: { addGrants: [${deny}] }) { differences { nodes { ${REASONS} } } } }`,
  );
  expect(differences.nodes).toMatchObject([{ reasons: [{ stage: 'GRANTS', path: '/vault/x' }] }]);
});

test('a refusal lists its places, unless they would repeat a secret', async () => {
  const client = new DocketClient({ url: server.url, key: server.admin.key! });
  const apply = (manifest: object) =>
    client.request('mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "test") { notes } }', {
      manifest,
    });
  await expect(apply({ policy: { tiers: [{ name: 'a', match: ['tool:a', 'b'] }] } })).rejects.toMatchObject({
    code: 'BAD_INPUT',
    issues: [{ path: ['policy', 'tiers', 0, 'match', 1], message: expect.stringMatching(/^"b" must be/) }],
  });
  await expect(apply({ [githubToken()]: 1 })).rejects.toMatchObject({
    message: expect.stringMatching(/^secret-github-/),
    issues: [],
  });
});
