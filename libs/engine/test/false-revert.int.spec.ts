import { startEngine } from './engine';

test('a replay finds a revert that does anything else than it says, wherever its range begins', async () => {
  const { admin, register, workspaces } = await startEngine();
  await admin('CreateTreeCommand', { name: 't', value: { a: 1 } });
  const agent = await register(admin, 'agent');
  await admin('GrantCommand', {
    input: { to: 'agent', effect: 'ALLOW', access: ['REPLACE'], resource: 'tree:t', reason: 'r' },
  });
  const patch = (value: number) => [{ op: 'replace', path: '/a', value }];
  const { position } = await agent('ProposeCommand', { input: { tree: 't', patch: patch(2) } });
  const { ledger } = await workspaces.find('default');
  const forged = { type: 'PatchesReverted', data: { tree: 't', reverted: [position], conflicted: [] } };
  await ledger.submit({
    run: (batch: any) => batch.record('admin', { ...forged, content: { reason: 'r', patch: patch(7) } }),
  });
  for (const range of [{}, { from: { position } }])
    expect(await admin('ReplayQuery', range)).toMatchObject({ diverged: 0, divergedInputs: 1 });
});
