// Rewriting the ledger's SQLite file beside its commits.
import { cpSync, existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { filesHolding } from '@test/disk';
import { scratchFolder, Storage } from '@test/stores';
import { openStore, type LedgerStore, type WorkspaceStore } from '../src';

const EVENTS = 3000;
const event = (position: number) => ({
  position,
  leaf: `{"position":${position}}`,
  salt: Buffer.alloc(16, 1),
  content: `"text-${position}-${'x'.repeat(2000)}"`,
});

let [file, size] = ['', 0];
let ledger: LedgerStore;
let store: WorkspaceStore;

function append(count: number, erasure?: { id: number; position: number }) {
  const events = Array.from({ length: count }, () => event(size++));
  const lookups = events.map(({ position }) => ({ key: `key-${(position * 7919) % 10_007}`, position }));
  return store.write((writer) => writer.append(events, lookups, { erasure }));
}

async function erase(positions: number[]) {
  const id = await store.erasures.begin();
  await store.erasures.stage(
    id,
    positions.map((position) => ({ position, part: 0 })),
  );
  await append(1, { id, position: size });
  await store.erasures.destroySuperseded(id);
  await store.erasures.markPurged(id);
}

function reading<T>(path: string, read: (database: Sqlite.Database) => T): T {
  const database = new Sqlite(path);
  try {
    return read(database);
  } finally {
    database.close();
  }
}

beforeEach(async () => {
  const { database } = await Storage.create('sqlite');
  [file, size] = [(database as { file: string }).file, 0];
  store = (ledger = await openStore(database)).workspace('w');
  await append(EVENTS);
  await erase(Array.from({ length: 2000 }, (_, index) => index));
});
afterEach(() => ledger.close());

test('the file shrinks, and keeps its schema and all that is written meanwhile', async () => {
  const schema = () =>
    reading(file, (each) => each.prepare('SELECT name, sql FROM sqlite_schema ORDER BY 1').all());
  const [before, defined] = [statSync(file), schema()];
  let isDone = false;
  const writing = (async () => {
    while (!isDone) {
      await append(1);
      await store.snapshots.save(1, size, Buffer.from(`at ${size}`));
      await store.snapshots.remove(1, size - 1);
      await store.saveCheckpoint(size, `note ${size}`);
      expect((await store.tip()).size).toBe(size);
    }
  })();
  await store.shrink!(() => Promise.resolve()).finally(() => (isDone = true));
  await writing;

  expect(size).toBeGreaterThan(EVENTS + 3);
  expect(statSync(file)).toMatchObject({ mode: before.mode });
  expect(statSync(file).size).toBeLessThan(before.size / 2);
  expect(schema()).toEqual(defined);
  const all = Array.from({ length: size - 2000 }, (_, index) => event(2000 + index));
  expect(await store.readAt(all.map(({ position }) => position))).toEqual(all);
  expect(await store.latestCheckpoint()).toBe(`note ${size}`);
  expect(
    reading(file, (each) => [
      each.pragma('integrity_check', { simple: true }),
      each.pragma('journal_mode', { simple: true }),
      each.prepare('SELECT count(*) FROM ledger_lookups').pluck().get(),
      each.prepare('SELECT size FROM snapshots').pluck().all(),
    ]),
  ).toEqual(['ok', 'wal', size, [size]]);
  await erase([2000, size - 1]);
  expect([
    ...filesHolding(dirname(file), 'text-2000-'),
    ...filesHolding(dirname(file), `text-${size - 2}-`),
  ]).toEqual([]);
});

test('an erasure meanwhile leaves nothing in the copy, which starts again', async () => {
  let isErased = false;
  await store.shrink!(async () => {
    if (isErased) return;
    isErased = true;
    await erase([2000]);
    expect(existsSync(`${file}.new`)).toBe(false);
  });
  expect(isErased).toBe(true);
  expect(filesHolding(dirname(file), 'text-2000-')).toEqual([]);
});

test('while another program has the file open, it stays as it is and goes on taking commits', async () => {
  const { ino } = statSync(file);
  const other = new Sqlite(file);
  other.prepare('SELECT count(*) FROM ledger_events').get();
  await expect(store.shrink!(() => Promise.resolve())).rejects.toThrow('another program has it open');
  await append(1);
  expect(other.prepare('SELECT count(*) FROM ledger_events').pluck().get()).toBe(size);
  other.close();
  expect([statSync(file).ino, existsSync(`${file}.new`)]).toEqual([ino, false]);
});

test('the files as a crash would leave them open whole, and the partial copy is removed', async () => {
  const crashed = scratchFolder();
  const stop = () => {
    cpSync(dirname(file), crashed, { recursive: true });
    throw new Error('stopped');
  };
  await expect(store.shrink!(stop)).rejects.toThrow('stopped');
  const copy = join(crashed, 'ledger.db');
  expect([existsSync(`${file}.new`), existsSync(`${copy}.new`)]).toEqual([false, true]);
  const reopened = await openStore({ kind: 'sqlite', file: copy });
  expect([(await reopened.workspace('w').tip()).size, existsSync(`${copy}.new`)]).toEqual([size, false]);
  await reopened.close();
});
