// A throwaway PostgreSQL from the system's binaries, for tests and the benchmark.
import { spawnSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';

const DEBIAN_ROOT = '/usr/lib/postgresql';
const NOBODY = 65534;

export function findPostgres(): string | undefined {
  const debian = existsSync(DEBIAN_ROOT)
    ? readdirSync(DEBIAN_ROOT).sort((a, b) => Number(b) - Number(a))
    : [];
  const folders = process.env.DOCKET_TEST_POSTGRES_BIN
    ? [process.env.DOCKET_TEST_POSTGRES_BIN]
    : [
        ...(process.env.PATH ?? '').split(delimiter),
        ...debian.map((version) => join(DEBIAN_ROOT, version, 'bin')),
      ];
  return folders.find((folder) =>
    ['initdb', 'pg_ctl', 'pg_basebackup', 'postgres'].every((name) => existsSync(join(folder, name))),
  );
}

export function freePort(): Promise<number> {
  return new Promise((resolve) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address() as AddressInfo;
      server.close(() => resolve(port));
    });
  });
}

export class PostgresCluster {
  // PostgreSQL will not run as root.
  private readonly owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  readonly folder: string;
  private readonly pidFile: string;

  private constructor(
    private readonly binaries: string,
    readonly port: number,
    parent = tmpdir(),
  ) {
    this.folder = mkdtempSync(join(parent, 'docket-postgres-'));
    this.pidFile = join(this.folder, 'data/postmaster.pid');
    if (this.owner) chownSync(this.folder, NOBODY, NOBODY);
  }

  /** `wrapper` is what runs it, such as a tracer. `parent` is where its folder is made. */
  static async create(
    binaries: string,
    { wrapper, parent }: { wrapper?: string[]; parent?: string } = {},
  ): Promise<PostgresCluster> {
    const cluster = new PostgresCluster(binaries, await freePort(), parent);
    cluster.run('initdb -D data -U docket -A trust -E UTF8 --locale=C --no-sync'.split(' '));
    cluster.start(wrapper);
    return cluster;
  }

  get url(): string {
    return `postgres://docket@127.0.0.1:${this.port}/postgres`;
  }

  /** From then on, a commit here waits until the standby has it on disk. */
  async addSynchronousStandby(): Promise<PostgresCluster> {
    const standby = new PostgresCluster(this.binaries, await freePort());
    standby.run(['pg_basebackup', '-d', this.url, '-D', 'data', '-R', '-c', 'fast', '--no-sync']);
    standby.start();
    await runSql(this.url, "ALTER SYSTEM SET synchronous_standby_names = '*'");
    await runSql(this.url, 'SELECT pg_reload_conf()');
    const sql = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'";
    await until(async () => (await runSql(this.url, sql)).length > 0, 'the standby is synchronous');
    return standby;
  }

  promote(): void {
    this.run(['pg_ctl', 'promote', '-w', '-D', 'data']);
  }

  start(wrapper: string[] = []): void {
    // Without syncfs, recovery would sync each of a thousand files apart.
    const recovery = process.platform === 'linux' ? '-c recovery_init_sync_method=syncfs' : '';
    const options = `-p ${this.port} -h 127.0.0.1 -k '' -c max_connections=200 ${recovery}`;
    this.run(['pg_ctl', 'start', '-w', '-D', 'data', '-l', 'log', '-o', options], wrapper);
  }

  /** With no chance to clean up, as in a crash. */
  crash(): void {
    this.run(['pg_ctl', 'stop', '-w', '-D', 'data', '-m', 'immediate']);
  }

  /** `kill -9` of each of its processes, where Linux can list them. */
  async kill(): Promise<void> {
    if (process.platform !== 'linux') return this.crash();
    const postmaster = parseInt(readFileSync(this.pidFile, 'utf8'));
    // Stopped first, so that it starts no more of them, and their ids stay theirs.
    process.kill(postmaster, 'SIGSTOP');
    const children = readdirSync('/proc')
      .map(Number)
      .filter((pid) => statusOf(pid)?.parent === postmaster);
    const family = [...children, postmaster];
    for (const pid of family) process.kill(pid, 'SIGKILL');
    await until(() => family.every((pid) => statusOf(pid)?.isDead ?? true), 'it has died');
    rmSync(this.pidFile);
  }

  destroy(): void {
    if (existsSync(this.pidFile)) this.crash();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private run([name = '', ...args]: string[], wrapper: string[] = []): void {
    const [program = '', ...rest] = [...wrapper, join(this.binaries, name), ...args];
    // A wrapper stays for as long as the server does, and would hold a pipe open.
    const stdio = wrapper.length > 0 ? 'ignore' : 'pipe';
    const options = { cwd: this.folder, encoding: 'utf8', stdio, ...this.owner } as const;
    const { status, stderr, error } = spawnSync(program, rest, options);
    if (status !== 0) throw new Error(`${name} failed: ${error?.message ?? stderr}`);
  }
}

function statusOf(pid: number): { isDead: boolean; parent: number } | undefined {
  try {
    const [, state, parent] = /.*\) (\S) (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
    return { isDead: state === 'Z', parent: Number(parent) };
  } catch {
    return undefined;
  }
}

async function until(isSo: () => boolean | Promise<boolean>, what: string): Promise<void> {
  for (let tries = 0; !(await isSo()); tries++) {
    if (tries === 600) throw new Error(`PostgreSQL: gave up waiting until ${what}`);
    await sleep(50);
  }
}

export async function runSql<Row extends object>(url: string, sql: string): Promise<Row[]> {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(sql)).rows;
  } finally {
    await client.end();
  }
}

/** Gives the URL of a new database in the cluster: empty, or a copy of another. */
export async function createDatabase(clusterUrl: string, copyOfUrl?: string): Promise<string> {
  const name = `docket_${crypto.randomUUID().replaceAll('-', '')}`;
  const template = copyOfUrl ? ` TEMPLATE ${new URL(copyOfUrl).pathname.slice(1)}` : '';
  await runSql(clusterUrl, `CREATE DATABASE ${name}${template}`);
  return new URL(`/${name}`, clusterUrl).href;
}
