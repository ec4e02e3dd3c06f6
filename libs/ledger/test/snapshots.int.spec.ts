import { ADOPTION, serializeState, TreeLeftOutError } from '@docket/kernel';
import { atEnd, describeEachStore, Storage, type StoreKind } from '@test/stores';
import { openStore, Signer } from '../src';
import { Batch } from '../src/batch';
import { readClock } from '../src/clock';
import { Fold } from '../src/fold';
import { History } from '../src/history';
import { randomSalt } from '../src/salts';
import { Snapshots } from '../src/snapshots';

const signer = new Signer(Signer.generatePem());
const NAMES = ['a', 'b', 'c'];
const large = () => ({ n: 0, rows: Array.from({ length: 600 }, (_, n) => ({ n, text: 'x'.repeat(1000) })) });

/** A ledger with three trees of 600 kB, whose snapshots the test takes by hand. */
async function open(kind: StoreKind) {
  const storage = await Storage.create(kind);
  const stores = await openStore(storage.database);
  atEnd(() => stores.close());
  const store = stores.workspace('w');
  const [fold, snapshots] = [new Fold(), new Snapshots(store, signer, 1000)];

  /** Folds them at once, and gives a function that commits them. */
  function record(actor: string, ...payloads: any[]) {
    const recalled = { requests: new Map(), eventsByStart: new Map() };
    const keys = { digest: () => '0'.repeat(64), literals: [] };
    const batch = new Batch('w', fold, recalled, readClock(fold.state, 1e12), randomSalt, keys);
    for (const payload of payloads) batch.record(actor, payload);
    return () => store.write((writer) => writer.append(batch.stored, batch.lookups, batch));
  }
  const principal = (principal: string, role: string, digit: string) => ({
    type: 'PrincipalRegistered',
    data: { principal, roles: [role], groups: [], keyHash: digit.repeat(64) },
  });
  const limits = { treeBytes: 1e7, jsonDepth: 9, expressionSteps: 1e6 };
  const created = { type: 'WorkspaceCreated', data: { ...signer.newIdentity('w'), keySalt: 's', limits } };
  await record('$server', created, principal('admin', 'ADMIN', '0'), ADOPTION)();
  const terms = { to: 'agent', effect: 'ALLOW', access: ['READ', 'REPLACE'], resource: 'tree:*' };
  await record(
    'admin',
    principal('agent', 'AGENT', '1'),
    { type: 'GrantIssued', data: terms, content: { reason: 'test' } },
    ...NAMES.map((name) => ({ type: 'TreeCreated', data: { name }, content: { value: large() } })),
  )();

  const replace = (tree: string, path: string, value: unknown) =>
    record('agent', {
      type: 'ProposalSubmitted',
      data: { agent: 'agent', tree },
      content: { patch: [{ op: 'replace', path, value }] },
    });
  const reads = jest.spyOn(store.snapshots, 'readPart');
  const countParts = async () => (await storage.sql('SELECT id FROM snapshot_parts')).length;
  /** A server that starts now needs no event to get the same state. */
  async function expectLoadable(text = serializeState(fold.state), size = fold.size) {
    const loaded = await new Snapshots(store, signer, 1000).load(size, 'all');
    expect([loaded.size, serializeState(loaded.state) === text]).toEqual([size, true]);
  }
  const history = new History(store, snapshots, () => undefined as never);
  return { storage, fold, snapshots, history, replace, reads, countParts, expectLoadable };
}

describeEachStore('a snapshot', (kind) => {
  test('stores a tree once, then its patches, and the whole again when they outweigh it', async () => {
    const { fold, snapshots, replace, countParts, expectLoadable } = await open(kind);
    const partsAdded = async () => {
      const before = await countParts();
      await snapshots.save(fold);
      await expectLoadable();
      return (await countParts()) - before;
    };
    expect(await partsAdded()).toBe(8);
    for (const n of [1, 2]) {
      for (const name of NAMES) await replace(name, '/n', n)();
      expect(await partsAdded()).toBe(2);
    }
    for (let n = 0; n < 7; n++) await replace('b', '/n', String(n).repeat(100_000))();
    expect(await partsAdded()).toBe(4);
  });

  test('is of the state at its start, although the trees are patched while it is written', async () => {
    const { fold, snapshots, replace, expectLoadable } = await open(kind);
    const [text, size] = [serializeState(fold.state), fold.size];
    const saving = snapshots.save(fold);
    const commits = NAMES.map((name) => replace(name, '/rows/599/n', -1));
    await saving;
    for (const commit of commits) await commit();
    await expectLoadable(text, size);
    await snapshots.save(fold);
    await expectLoadable();
  });

  test('gives a read of the past only the trees that it wants', async () => {
    const { fold, snapshots, history, replace, reads } = await open(kind);
    await replace('b', '/n', 1)();
    const early = fold.size;
    await replace('b', '/n', 2)();
    await snapshots.save(fold);
    for (const name of NAMES) await replace(name, '/n', 3)();

    const bare = await history.stateAt(fold.size);
    expect([reads.mock.calls.length, bare.grants.all().length, [...bare.trees.keys()]]).toEqual([
      1,
      1,
      NAMES,
    ]);
    expect(() => bare.trees.get('b')!.value).toThrow(TreeLeftOutError);
    reads.mockClear();
    expect((await history.stateAt(fold.size, ['b'])).trees.get('b')).toEqual(fold.state.trees.get('b'));
    expect(reads.mock.calls.length).toBe(4);

    const { trees } = await history.stateAt(early, ['b']);
    expect((trees.get('b')!.value as any).n).toBe(1);
    expect(() => trees.get('a')!.version).toThrow(TreeLeftOutError);
  });

  test.each([
    'DELETE FROM snapshots',
    'DELETE FROM snapshot_parts',
    'UPDATE snapshots SET body = substr(body, 2)',
    "UPDATE snapshot_parts SET body = (SELECT body FROM snapshot_parts WHERE id LIKE '%.2.%') WHERE id LIKE '%.1.%'",
  ])('is passed over, made again and pruned after %s', async (statement) => {
    const { storage, fold, snapshots, history, replace, countParts, expectLoadable } = await open(kind);
    await snapshots.save(fold);
    await storage.sql(statement);
    await replace('a', '/n', 1)();
    expect((await history.stateAt(fold.size, ['a'])).trees.get('a')).toEqual(fold.state.trees.get('a'));
    // The first finds that it has nothing to build on.
    await snapshots.save(fold);
    await snapshots.save(fold);
    await expectLoadable();
    expect([await storage.sql('SELECT size FROM snapshots'), await countParts()]).toEqual([
      [{ size: fold.size }],
      8,
    ]);
  });
});
