// One tool call under one conditional grant, beside OPA deciding the same.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Sdk from '@docket/client';
import Sqlite from 'better-sqlite3';
import { ADMIN_KEY, launch } from '../test/support/process';
import type { Effort } from './gate';
import {
  applyLoad,
  applyManifest,
  awaitViews,
  CLIENTS,
  ledgerSize,
  median,
  quantile,
  startServer,
  type Load,
  type Target,
} from './load';
import { findOpa, startOpa, type Opa } from './opa';

/** Submitted, decided and claimed. A guarded call adds its outcome. */
const EVENTS_PER_CALL = 3;

export const PAYER = {
  principals: [{ id: 'payer', roles: ['AGENT'] }],
  grants: [{ to: 'payer', access: ['CALL'], resource: 'tool:pay', when: 'args.amount <= 1000' }],
};

type Bytes = Record<'ledger' | 'views', number>;

export interface CallFigures {
  opaVersion: string;
  /** In each round, from all the callers. */
  perSecond: Record<'opa' | 'call' | 'guard', number[]>;
  oneCaller: Record<'opa' | 'call', Omit<Load, 'perSecond'>>;
  bytesOnDisk: Record<'call' | 'guard', Bytes>;
}

interface WrkRun {
  answers: number;
  seconds: number;
  /** Only with one caller. */
  latenciesMs: number[];
}

/** Fails before anything is measured if a program is missing. */
export function prepareCalls(): void {
  requireWrk();
  findOpa();
}

export function requireWrk(): void {
  if (spawnSync('wrk', ['--version']).error)
    throw new Error('The benchmark needs wrk. On Debian or Ubuntu: apt-get install wrk');
}

export async function measureCalls(folder: string, effort: Effort): Promise<CallFigures> {
  const opa = await startOpa(folder);
  try {
    const data = join(folder, 'data');
    const server = await startServer(data);
    return await takeTurns(opa, { url: server.url, key: ADMIN_KEY }, data, effort).finally(() =>
      server.stop(),
    );
  } finally {
    await opa.stop();
  }
}

/** The first round only warms up. */
async function takeTurns(opa: Opa, admin: Target, data: string, effort: Effort): Promise<CallFigures> {
  const seconds = Math.ceil(effort.seconds);
  const [payer] = (await applyManifest(admin, PAYER)) as [Target];
  const pay = await guardedTool(payer);

  const askOpa = async (callers: number): Promise<WrkRun> => {
    const before = opa.loggedBytes();
    const run = await runWrk('opa', { url: opa.url, key: payer.key }, callers, seconds);
    if (opa.loggedBytes() - before < run.answers) throw new Error('OPA did not log its decisions.');
    return run;
  };
  const call = (callers: number): Promise<WrkRun> => runUntilViewed(payer, admin, callers, seconds);
  const guard = async (): Promise<number> => {
    let expected = await ledgerSize(admin);
    const send = (): Promise<unknown> => ((expected += EVENTS_PER_CALL + 1), pay());
    // The guard only warns of an outcome that it could not report.
    const settle = async (): Promise<void> => {
      if ((await ledgerSize(admin)) !== expected) throw new Error('A guarded call was not recorded in full.');
      await awaitViews(admin);
    };
    return (await applyLoad(seconds, send, settle)).perSecond;
  };
  const bytesOf = async (load: () => Promise<unknown>, eventsEach: number): Promise<Bytes> => {
    const [size, ledger, views] = [await ledgerSize(admin), ...databaseBytes(data)];
    await load();
    const calls = ((await ledgerSize(admin)) - size) / eventsEach;
    const after = databaseBytes(data);
    return { ledger: (after[0] - ledger) / calls, views: (after[1] - views) / calls };
  };

  const perSecond: CallFigures['perSecond'] = { opa: [], call: [], guard: [] };
  for (let round = 0; round <= effort.rounds; round++) {
    // OPA's turn lies between the two that are held against it.
    perSecond.call.push(rateOf(await call(CLIENTS)));
    perSecond.opa.push(rateOf(await askOpa(CLIENTS)));
    perSecond.guard.push(await guard());
  }
  for (const rates of Object.values(perSecond)) rates.shift();

  const alone: Record<'opa' | 'call', WrkRun[]> = { opa: [], call: [] };
  for (let round = 0; round < Math.min(3, effort.rounds); round++) {
    alone.opa.push(await askOpa(1));
    alone.call.push(await call(1));
  }
  return {
    opaVersion: opa.version,
    perSecond,
    oneCaller: { opa: percentiles(alone.opa), call: percentiles(alone.call) },
    bytesOnDisk: {
      call: await bytesOf(() => call(CLIENTS), EVENTS_PER_CALL),
      guard: await bytesOf(guard, EVENTS_PER_CALL + 1),
    },
  };
}

/** The built SDK, as it is published. */
export async function loadSdk(payer: Target): Promise<Sdk.DocketClient> {
  const sdk = (await import(pathToFileURL(resolve('dist/libs/client/src/index.js')).href)) as typeof Sdk;
  return new sdk.DocketClient(payer);
}

export async function guardedTool(payer: Target): Promise<() => Promise<unknown>> {
  const pay = (await loadSdk(payer)).guard('pay', () => 'paid');
  return () => pay({ to: 'acme', amount: randomInt(1, 1001) });
}

/** Per second. With `sessions`, each call is in one of as many as there are callers: that text, and a number from 0. */
export async function runCalls(
  payer: Target,
  admin: Target,
  seconds: number,
  sessions?: string,
): Promise<number> {
  return rateOf(await runUntilViewed(payer, admin, CLIENTS, seconds, sessions));
}

function rateOf(run: WrkRun): number {
  return run.answers / run.seconds;
}

async function runUntilViewed(
  payer: Target,
  admin: Target,
  callers: number,
  seconds: number,
  sessions?: string,
): Promise<WrkRun> {
  const run = await runWrk('docket', { ...payer, url: `${payer.url}/v1/calls` }, callers, seconds, sessions);
  const endedMs = performance.now();
  await awaitViews(admin);
  return { ...run, seconds: run.seconds + (performance.now() - endedMs) / 1000 };
}

async function runWrk(
  peer: string,
  { url, key }: Target,
  callers: number,
  seconds: number,
  sessions?: string,
): Promise<WrkRun> {
  const flags = `--threads 1 --connections ${callers} --duration ${seconds} --timeout 30 --script bench/calls.lua`;
  const forScript = [peer, callers, randomInt(2 ** 47), ...(sessions === undefined ? [] : [sessions])].map(
    String,
  );
  const header = `authorization: Bearer ${key}`;
  const { output, exited } = launch([
    'wrk',
    ...flags.split(' '),
    '--header',
    header,
    url,
    '--',
    ...forScript,
  ]);
  if ((await exited) !== 0) throw new Error(`The load on ${url} failed: ${output.stderr}`);
  return JSON.parse(output.stdout.trim().split('\n').at(-1) ?? '') as WrkRun;
}

function percentiles(runs: WrkRun[]): Omit<Load, 'perSecond'> {
  const at = (share: number): number => median(runs.map(({ latenciesMs }) => quantile(latenciesMs, share)));
  return { p50Ms: at(0.5), p99Ms: at(0.99) };
}

/** After moving what the write-ahead logs hold into the files. */
function databaseBytes(data: string): [ledger: number, views: number] {
  const bytesOf = (file: string): number => {
    const database = new Sqlite(file, { fileMustExist: true });
    database.pragma('wal_checkpoint(TRUNCATE)');
    database.close();
    return statSync(file).size;
  };
  return [bytesOf(join(data, 'ledger.db')), bytesOf(join(data, 'views.db'))];
}
