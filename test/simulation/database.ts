import type { Dice } from '@test/seeds';
import Sqlite from 'better-sqlite3';
import type { WorkspaceStore } from '../../libs/ledger/src';
import { LEDGER_SCHEMA } from '../../libs/ledger/src/stores/migrations';
import { runnerOn } from '../../libs/ledger/src/stores/sqlite-runner';
import { SqliteWorkspace } from '../../libs/ledger/src/stores/sqlite-workspace';
import type { VirtualTime } from './virtual-time';

export const WORKSPACE = 'w';
const QUERIES =
  'tip read readAt readLeaves lookUp latestCheckpoint saveCheckpoint findSnapshot saveSnapshot'.split(' ');

export interface World {
  dice: Dice;
  time: VirtualTime;
  /** The chance of each kind of fault, at each chance for it. */
  faultRate: number;
  count(what: string): void;
}

/** A server's process. Once it is dead, whatever it waits for never comes. */
export interface Life {
  isDead: boolean;
  died: Promise<void>;
  kill(): void;
}

/** The real SQLite store in memory, behind a network that is slow, fails and loses answers. */
export class Database {
  readonly store: WorkspaceStore;
  private readonly statements = new Map<string, any>();
  private lock: Promise<unknown> = Promise.resolve();

  /** With `hasLock` servers take turns, as on PostgreSQL. Without it only the position fences them. */
  private constructor(
    readonly sqlite: Sqlite.Database,
    private readonly world: World,
    readonly hasLock: boolean,
  ) {
    const run = runnerOn(sqlite);
    this.store = new SqliteWorkspace(WORKSPACE, async (request) => run(request) as any[]);
  }

  static async create(world: World, hasLock: boolean) {
    const sqlite = new Sqlite(':memory:');
    const runner: any = { connection: { options: {} }, query: (sql: string) => sqlite.exec(sql) };
    for (const Migration of LEDGER_SCHEMA.migrations) await new Migration().up(runner);
    return new Database(sqlite, world, hasLock);
  }

  rowsFrom(position: number): { leaf: string; content: string | null }[] {
    return this.prepare('SELECT leaf, content FROM ledger_events WHERE position >= ? ORDER BY position').all(
      position,
    );
  }

  connect(life: Life): WorkspaceStore {
    const store: any = this.store;
    const remote: any = Object.fromEntries(
      QUERIES.map((name) => [name, (...values: unknown[]) => this.call(life, () => store[name](...values))]),
    );
    remote.erasures = { latest: () => this.call(life, () => store.erasures.latest()) };
    remote.priority = remote;
    remote.write = (turn: any) => this.write(life, remote, turn);
    return remote;
  }

  /** One round trip, which can fail on the way there or on the way back. */
  async call<T>(life: Life, work: () => T | Promise<T>): Promise<T> {
    await this.travel(life);
    const result = await work();
    await this.travel(life);
    return result;
  }

  private async write(life: Life, remote: WorkspaceStore, turn: (writer: object) => Promise<void>) {
    const { time, dice } = this.world;
    await this.travel(life);
    const unlock = await this.takeLock();
    let landing: Promise<void> | undefined;
    // A connection that closes gives up its lock, but not before a commit that is under way has ended.
    const disconnect = () => void Promise.allSettled([landing]).then(unlock);
    void life.died.then(disconnect);
    try {
      let batch: Parameters<SqliteWorkspace['append']> | undefined;
      await turn({ ...remote, append: (...values: any) => this.call(life, () => void (batch = values)) });
      if (this.strikes('failed commits')) throw new Error('the commit failed');
      landing = time.sleep(this.strikes('slow commits') ? dice.below(4000) : 1).then(() => this.land(batch));
      if (this.strikes('commits that land after their error')) throw new Error('the commit timed out');
      if (this.strikes('crashes in a commit', 0.5)) life.kill();
      await landing;
      disconnect();
      if (this.strikes('commits whose answer is lost')) throw new Error('the connection broke');
      await this.travel(life);
    } finally {
      disconnect();
    }
  }

  private async land(batch: Parameters<SqliteWorkspace['append']> | undefined) {
    if (!batch) return;
    await (this.store as SqliteWorkspace).append(...batch).catch((error) => {
      this.world.count('fenced commits');
      throw error;
    });
  }

  private async takeLock() {
    const { lock } = this;
    let unlock = () => {};
    if (this.hasLock) this.lock = new Promise<void>((open) => (unlock = open));
    await lock;
    return unlock;
  }

  private async travel(life: Life) {
    const { time, dice } = this.world;
    const delayMs = this.strikes('slow queries', 0.1) ? dice.below(1500) : dice.pick([0, 0, 0, 1, 5]);
    if (delayMs > 0) await time.sleep(delayMs);
    if (life.isDead) await new Promise(() => {});
    if (this.strikes('failed queries', 0.1)) throw new Error('the connection broke');
  }

  private strikes(fault: string, weight = 1) {
    const doesStrike = this.world.dice.chance(this.world.faultRate * weight);
    if (doesStrike) this.world.count(fault);
    return doesStrike;
  }

  private prepare(sql: string) {
    if (!this.statements.has(sql)) this.statements.set(sql, this.sqlite.prepare(sql));
    return this.statements.get(sql);
  }
}
