// Open Policy Agent, the peer of the part `calls`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const INSTALLED_IN = resolve('.bench/opa');
const START_SECONDS = 30;

export interface Opa {
  /** Of the one decision. */
  url: string;
  version: string;
  loggedBytes(): number;
  stop(): Promise<unknown>;
}

const versionOf = (program: string): string | undefined =>
  /^Version: (\S+)/.exec(String(spawnSync(program, ['version']).stdout))?.[1];

/** The program that DOCKET_BENCH_OPA names, or that on the PATH, or else conda-forge's. */
export function findOpa(): string {
  const [named, installed] = [process.env.DOCKET_BENCH_OPA, join(INSTALLED_IN, 'bin/opa')];
  if (named && !versionOf(named)) throw new Error(`DOCKET_BENCH_OPA: ${named} does not run as OPA.`);
  const found = named || ['opa', installed].find(versionOf);
  if (found) return found;
  console.error(`Installing OPA from conda-forge into ${INSTALLED_IN}...`);
  spawnSync('micromamba', ['create', '-qy', '-p', INSTALLED_IN, '-c', 'conda-forge', 'opa'], {
    stdio: ['ignore', 2, 2],
  });
  if (versionOf(installed)) return installed;
  throw new Error(
    'The part "calls" needs Open Policy Agent 1.0 or later. Put `opa` on the PATH or name it in ' +
      'DOCKET_BENCH_OPA, or install micromamba, which then fetches it from conda-forge.',
  );
}

/** With its decision log on, and sent to a file in the folder. */
export async function startOpa(folder: string): Promise<Opa> {
  const [program, address, log] = [findOpa(), `127.0.0.1:${await freePort()}`, join(folder, 'opa.log')];
  const flags = `--addr ${address} --skip-version-check --log-level error --set decision_logs.console=true`;
  const output = openSync(log, 'w');
  const child = spawn(program, ['run', '--server', ...flags.split(' '), 'bench/calls.rego'], {
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  const exited = once(child, 'exit');
  const stop = (): Promise<unknown> => (child.kill(), exited);
  const giveUpAtMs = performance.now() + START_SECONDS * 1000;
  while (!(await fetch(`http://${address}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || performance.now() > giveUpAtMs) {
      await stop();
      throw new Error(`OPA did not start: ${readFileSync(log, 'utf8')}`);
    }
    await sleep(100);
  }
  return {
    url: `http://${address}/v1/data/docket/allow`,
    version: versionOf(program) ?? '',
    loggedBytes: () => statSync(log).size,
    stop,
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
