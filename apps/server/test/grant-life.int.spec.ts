import { eventually } from '@test/api';
import { paymentsWorkspace } from '@test/payments';
import { serve } from '@test/server';
import { describeEachStore } from '@test/stores';

const RECORD = 'grant { id } reason status endedAt endedBy endReason lastUsedAt';

describeEachStore("a grant's life", (kind) => {
  let books: Awaited<ReturnType<typeof paymentsWorkspace>>;
  const record = (id?: string) => books.auditor.ask(`{ grantRecord(id: "${id}") { ${RECORD} } }`);
  const give = async (input: object) =>
    (
      await books.admin.ask('mutation ($input: GrantInput!) { grant(input: $input) { id } }', {
        input: { reason: 'For the audit', ...input },
      })
    ).id;

  beforeAll(async () => {
    books = await paymentsWorkspace((await serve(kind)).admin);
  });

  test('ends at its expiry in every read, though nothing more is recorded', async () => {
    const expiresAt = new Date(Date.now() + 1000).toISOString();
    const id = await give({ to: 'clerk', access: ['CALL'], resource: 'tool:export', expiresAt });
    const size = await books.admin.size();
    await eventually(async () =>
      expect(await record(id)).toMatchObject({ status: 'EXPIRED', endedAt: expiresAt }),
    );
    expect(await books.auditor.all('grants(resource: "tool:export",', 'id')).toEqual([]);
    expect(await books.auditor.all('whoCould(resource: "tool:export",', 'access')).toEqual([]);
    expect(await books.auditor.all('unusedGrants(', 'grant { id }')).not.toContainEqual({ grant: { id } });
    expect(await books.admin.size()).toBe(size);
  });

  test('shows as the DENY behind an answer, whether it takes all or one access away', async () => {
    const deny = { to: 'clerk', effect: 'DENY' };
    const noRemoving = await give({ ...deny, access: ['REMOVE'], resource: 'tree:books' });
    const noReading = await give({ ...deny, access: ['READ'], resource: 'tree:books/vendors' });
    // An auditor reads everything, whatever its group is denied.
    await books.admin.ask(
      'mutation { updatePrincipal(principal: "auditor", groups: ["audit"], reason: "r") { id } }',
    );
    await give({ ...deny, to: 'group:audit', access: ['READ'], resource: 'tree:books' });
    const holders = (more: string) =>
      books.auditor.all(`whoCould(resource: "tree:books/vendors", ${more}`, 'access deniedBy { id }');
    expect(await holders('')).toEqual([{ access: ['ADD', 'REPLACE'], deniedBy: [{ id: noRemoving }] }]);
    expect(await holders('access: [READ],')).toEqual([]);
    expect(await holders('access: [READ], includeDenied: true,')).toEqual([
      { access: [], deniedBy: [{ id: noReading }] },
    ]);
  });

  test('says who gave and ended it, why, and when it was last used', async () => {
    const { refund, write } = books.grants;
    expect(await record(refund)).toMatchObject({ status: 'IN_FORCE', reason: 'test', lastUsedAt: null });
    await books.payer.propose({ tool: 'refund' });
    await books.admin.ask(`mutation { endGrant(id: "${refund}", reason: "No more refunds") { id } }`);
    await books.admin.ask('mutation { revoke(principal: "clerk", reason: "Retired") { to } }');
    expect([
      await record(refund),
      await record(write),
      await record('1'),
      await record('999999'),
    ]).toMatchObject([
      { status: 'ENDED', endedBy: 'admin', endReason: 'No more refunds', lastUsedAt: expect.any(String) },
      { status: 'FORFEITED', endedBy: 'admin', endReason: 'Retired' },
      null,
      null,
    ]);
  });
});
