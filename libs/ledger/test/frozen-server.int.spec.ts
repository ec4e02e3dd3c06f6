// The first server's connections stall in each state in which they can hold a lock. Both have the restricted role.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '@test/api';
import { DatabaseAddress } from '@test/database-address';
import { atEnd, describeWithPostgres, Storage } from '@test/stores';
import { changingSchema, connectAndMigrate, grantServerRole, openStore, type WorkspaceStore } from '../src';
import { LEDGER_SCHEMA } from '../src/stores/migrations';

const never = () => new Promise<void>((resume) => atEnd(resume));
const { signal } = new AbortController();

const appendTo = (store: WorkspaceStore, contents = ['stop'], attachments = {}) =>
  store.write(async (writer) => {
    const { size } = await writer.tip();
    const events = contents.map((content, n) => ({ position: size + n, leaf: `${size + n}`, content }));
    await writer.append(events, [], attachments);
  });

interface Side {
  store: WorkspaceStore;
  connect(): ReturnType<typeof connectAndMigrate>;
}

interface Case {
  /** How PostgreSQL shows the connection that is in the way. */
  shows: string;
  freeze(first: Side, address: DatabaseAddress, states: () => Promise<string[]>): Promise<unknown>;
  /** What the second server must still be able to do, if not to append. */
  goOn?(second: Side): Promise<unknown>;
}

const CASES: Record<string, Case> = {
  'being sent large events': {
    shows: 'active ClientWrite',
    async freeze({ store }, address) {
      await appendTo(store, Array(4).fill('x'.repeat(4_000_000)));
      address.freezeAt('SELECT position, leaf, salt');
      await store.write(async (writer) => void (await writer.readAt([1, 2, 3, 4])));
    },
  },
  'partway through sending a batch': {
    shows: 'active ClientRead',
    freeze: ({ store }, address) => (address.freezeAt('docket_append', -100), appendTo(store)),
  },
  'between two statements': {
    shows: 'idle ClientRead',
    freeze: ({ store }, address) => store.write(() => (address.freeze(), never())),
  },
  'in the transaction of an erasure': {
    shows: 'idle in transaction ClientRead',
    freeze: ({ store }, address) =>
      store.erasures.exclusively(async () => {
        const erasure = { id: await store.erasures.begin(), position: 1 };
        address.freezeAt("status = 'committed'");
        await appendTo(store, ['erased'], { erasure });
      }, signal),
    goOn: ({ store }) =>
      Promise.all([
        appendTo(store),
        store.erasures.exclusively(() => store.erasures.discardStaged(), signal),
      ]),
  },
  'while its commit runs': {
    shows: 'active PgSleep',
    freeze: ({ store }, address) => (address.freezeAt('docket_append'), appendTo(store, ['slow'])),
  },
  'with four more connections queued for the lock': {
    shows: 'idle ClientRead',
    freeze: ({ store }, address, states) =>
      store.write(async () => {
        for (let n = 0; n < 4; n++) appendTo(store).catch(() => undefined);
        await eventually(async () =>
          expect((await states()).filter((each) => each === 'active advisory')).toHaveLength(4),
        );
        address.freeze();
        await never();
      }),
  },
  'saving a checkpoint': {
    shows: 'active ClientRead',
    // All but the message that ends the statement's transaction.
    freeze: ({ store }, address) => (
      address.freezeAt('ledger_checkpoints', -5),
      store.saveCheckpoint(1, 'a')
    ),
    goOn: ({ store }) => store.saveCheckpoint(1, 'b'),
  },
  migrating: {
    shows: 'idle ClientRead',
    freeze: async ({ connect }, address) =>
      changingSchema(await connect(), () => (address.freeze(), never())),
    goOn: async ({ connect }) => (await connect()).destroy(),
  },
  'in a transaction of TypeORM, as the views have': {
    shows: 'idle in transaction ClientRead',
    freeze: async ({ connect }, address) =>
      (await connect()).transaction(async (manager) => {
        await manager.query('UPDATE cursors SET size = 1');
        address.freeze();
        await never();
      }),
    async goOn({ connect }) {
      const source = await connect();
      await source.query('UPDATE cursors SET size = 2').finally(() => source.destroy());
    },
  },
};

describeWithPostgres('with two servers on PostgreSQL', () => {
  test('the second goes on within 10 seconds, whatever the first is frozen in, and waits for one that is alive', async () => {
    const storage = await Storage.create('postgres');
    const role = `server_${randomUUID().slice(0, 8)}`;
    await (await openStore(storage.database)).close();
    await storage.sql(`
      CREATE ROLE ${role} LOGIN PASSWORD 'test';
      CREATE TABLE cursors AS SELECT 0 AS size;
      CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(2); RETURN NEW; END $$;
      CREATE TRIGGER slow BEFORE INSERT ON ledger_events FOR EACH ROW WHEN (NEW.content = 'slow') EXECUTE FUNCTION slow()`);
    await grantServerRole(storage.url!, role);
    const url = Object.assign(new URL(storage.url!), { username: role, password: 'test' }).href;
    const second = await openStore({ kind: 'postgres', url });
    atEnd(() => second.close());
    const connector = (url: string) => () => connectAndMigrate({ kind: 'postgres', url }, LEDGER_SCHEMA);

    const sides = [];
    for (const [name, each] of Object.entries(CASES)) {
      const address = await DatabaseAddress.open(url);
      const firstUrl = `${address.url}?application_name=docket${sides.length}`;
      const first = await openStore({ kind: 'postgres', url: firstUrl });
      atEnd(() => (address.disconnect(), void first.close()));
      await appendTo(second.workspace(name));
      const source = name.includes('TypeORM') ? await connector(firstUrl)() : undefined;
      const connect = source ? async () => source : connector(firstUrl);
      sides.push({ name, ...each, address, first: { store: first.workspace(name), connect } });
    }

    const frozen = sides.map(async ({ name, shows, freeze, goOn, address, first }, n) => {
      const sql = `SELECT state || ' ' || wait_event AS shows FROM pg_stat_activity
                      WHERE usename = '${role}' AND application_name = 'docket${n}'`;
      const states = async () => (await storage.sql(sql)).map((row) => row.shows);
      freeze(first, address, states).catch(() => undefined);
      await eventually(() => expect(address.isFrozen).toBe(true));
      const startedMs = performance.now();
      await eventually(async () => expect(await states()).toContain(shows));
      const store = second.workspace(name);
      await (goOn?.({ store, connect: connector(url) }) ?? appendTo(store));
      return [name, performance.now() - startedMs < 10_000];
    });
    const alive = second.workspace('alive');
    let waiting: Promise<void> | undefined;
    await alive.write(async (writer) => {
      waiting = appendTo(alive);
      await sleep(5500);
      await writer.append([{ position: 0, leaf: 'first' }], []);
    });
    await waiting;
    expect(await alive.readLeaves(0, 9)).toEqual(['first', '1']);
    expect(await Promise.all(frozen)).toEqual(Object.keys(CASES).map((name) => [name, true]));
  });
});
