import { describeEachStore, Storage } from '@test/stores';
import { openStore, type LedgerStore, type WorkspaceStore } from '../src';

const event = (position: number, content?: string) => ({
  position,
  leaf: `{"z":${position},  "a":"é\\u0000\\ud800 \\" {,} NULL"}`,
  salt: content === undefined ? undefined : Buffer.alloc(16, position),
  content,
});
const append = (store: WorkspaceStore, events: any[], lookups: any[] = []) =>
  store.write((writer) => writer.append(events, lookups));

describeEachStore('the store contract', (kind) => {
  let storage: Storage;
  let stores: LedgerStore[];
  let store: WorkspaceStore;
  let other: WorkspaceStore;

  beforeEach(async () => {
    storage = await Storage.create(kind);
    stores = [await openStore(storage.database), await openStore(storage.database)];
    [store, other] = stores.map((each) => each.workspace('w')) as [WorkspaceStore, WorkspaceStore];
  });
  afterEach(() => Promise.all(stores.map((each) => each.close())));

  test('events come back byte for byte, to another connection too', async () => {
    const events = [event(0, '{"b":1.0,"a":"𝄞\\\\"}'), event(1), event(2, 'NULL')];
    await append(store, events);
    expect(await other.read(0, 9)).toEqual(events);
    expect(await other.read(1, 2)).toEqual([events[1]]);
    expect(await other.readAt([2, 7, 0, 2])).toEqual([events[0], events[2]]);
    expect(await other.tip()).toEqual({ size: 3, lastLeaf: events[2]!.leaf });
  });

  test.each([
    ['behind the tip', [0]],
    ['past the tip', [2]],
    ['with a gap inside', [1, 3]],
  ])('a batch %s is refused whole', async (_, positions) => {
    await append(store, [event(0)]);
    await expect(
      append(
        other,
        positions.map((at) => event(at)),
        [{ key: 'k', position: 1 }],
      ),
    ).rejects.toMatchObject({
      message: expect.stringContaining('append-only'),
    });
    expect([(await store.tip()).size, await store.lookUp(['k'])]).toEqual([1, []]);
  });

  test('of two writers at one position, one succeeds', async () => {
    const results = await Promise.allSettled([
      append(store, [event(0, '1')]),
      append(other, [event(0, '2')]),
    ]);
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  test('lookups commit with their events, and stay in their workspace', async () => {
    await append(
      store,
      [event(0), event(1)],
      [0, 1].map((position) => ({ key: 'k', position })),
    );
    expect((await other.lookUp(['k', 'absent'])).map(({ position }) => position).sort()).toEqual([0, 1]);
    const neighbour = stores[0]!.workspace('x');
    expect([await neighbour.lookUp(['k']), await neighbour.read(0, 9), await neighbour.tip()]).toEqual([
      [],
      [],
      { size: 0 },
    ]);
    expect(await stores[1]!.workspaceNames()).toEqual(['w']);
  });

  test('a page of large events ends early', async () => {
    await append(
      store,
      [0, 1, 2, 3].map((position) => event(position, 'x'.repeat(3_000_000))),
    );
    expect((await store.read(0, 4)).map(({ position }) => position)).toEqual([0, 1]);
  });

  test('the database itself refuses to change or drop a leaf', async () => {
    await append(store, [event(0, '1')], [{ key: 'k', position: 0 }]);
    for (const statement of [
      "UPDATE ledger_events SET leaf = '{}'",
      'UPDATE ledger_events SET position = 5',
      'DELETE FROM ledger_events',
      'DELETE FROM ledger_lookups',
      kind === 'sqlite'
        ? "INSERT OR REPLACE INTO ledger_events VALUES ('w', 0, '{}', NULL, NULL)"
        : 'TRUNCATE ledger_events',
    ]) {
      await expect(storage.sql(statement)).rejects.toMatchObject({
        message: expect.stringContaining('append-only'),
      });
    }
    expect(await store.read(0, 1)).toEqual([event(0, '1')]);
  });

  test('the checkpoint only moves forward, and never past the ledger', async () => {
    await append(store, [event(0), event(1)]);
    for (const size of [1, 2, 1, 3]) await store.saveCheckpoint(size, `size ${size}`);
    expect(await other.latestCheckpoint()).toBe('size 2');
  });

  test('the nearest snapshot is found', async () => {
    for (const size of [2, 5, 5]) await store.snapshots.save(0, size, Buffer.of(0, size));
    expect([await other.snapshots.find(0, 1), await other.snapshots.find(0, 4)]).toEqual([
      undefined,
      { size: 2, body: Buffer.of(0, 2) },
    ]);
  });
});
