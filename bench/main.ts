import { cpus } from 'node:os';
import { inspect, parseArgs } from 'node:util';
import { createDatabase, findPostgres, PostgresCluster } from '../test/support/postgres';
import { inScratchFolder, type Effort } from './gate';
import { CLIENTS } from './load';
import { AIMS, PARTS, type Aim, type Ratios } from './parts';

const FULL: Effort = { rounds: 5, seconds: 4, processRuns: 3, ledgerSizes: [100_000, 1_000_000] };
const QUICK: Effort = { rounds: 3, seconds: 2, processRuns: 1, ledgerSizes: [10_000, 40_000] };
/** The others need a long ledger or a large file to mean anything. */
const QUICK_PARTS = ['calls', 'decisions', 'pending', 'halt', 'hook'];

interface Results {
  /** Each is that of the worse store. */
  ratios: Ratios;
  figures: Record<string, object>;
}

async function measure(
  names: string[],
  effort: Effort,
  /** The address of PostgreSQL, or undefined for SQLite. */
  stores: (string | undefined)[],
): Promise<Results> {
  const results: Results = { ratios: {}, figures: {} };
  for (const [name, part] of Object.entries(PARTS).filter(([each]) => names.includes(each))) {
    for (const url of part.onEachStore ? stores : [undefined]) {
      const title = part.onEachStore ? `${name} on ${url ? 'PostgreSQL' : 'SQLite'}` : name;
      console.error(`Measuring ${title}...`);
      const databaseUrl = url && (await createDatabase(url));
      const { figures, ratios } = await inScratchFolder((folder) =>
        part.measure({ folder, databaseUrl, effort }),
      );
      results.figures[title] = figures;
      // A full run is long, and a later part may fail.
      console.error(JSON.stringify(rounded(figures)));
      for (const [ratio, value] of Object.entries(ratios) as [keyof Ratios, number][]) {
        const worse = 'atLeast' in AIMS[ratio] ? Math.min : Math.max;
        results.ratios[ratio] = worse(value, results.ratios[ratio] ?? value);
      }
    }
  }
  return results;
}

function rounded(figures: object): object {
  return JSON.parse(JSON.stringify(figures), (_, value: unknown) => {
    if (typeof value !== 'number') return value;
    return value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
  }) as object;
}

function printTables({ ratios, figures }: Results): void {
  console.log(`${CLIENTS} clients; ${cpus().length} cores of ${cpus()[0]?.model}; Node ${process.version}`);
  for (const [title, each] of Object.entries(figures))
    console.log(`\n${title}`, inspect(rounded(each), { depth: null }));
  const rows = (Object.entries(ratios) as [keyof Ratios, number][]).map(([ratio, measured]) => {
    const aim: Aim = AIMS[ratio];
    return [
      ratio,
      { measured, ...aim, met: 'atLeast' in aim ? measured >= aim.atLeast : measured <= aim.atMost },
    ];
  });
  console.table(rounded(Object.fromEntries(rows) as object));
}

function positive(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag}: ${text} is not a whole number above 0.`);
  return Number(text);
}

async function main(): Promise<void> {
  const text = { type: 'string' } as const;
  const flag = { type: 'boolean' } as const;
  const { values } = parseArgs({
    options: { quick: flag, json: flag, only: text, store: text, rounds: text, seconds: text, events: text },
  });
  const names = values.only?.split(',') ?? (values.quick ? QUICK_PARTS : Object.keys(PARTS));
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined)
    throw new Error(`--only: there is no part ${unknown}, only ${Object.keys(PARTS).join(', ')}.`);
  const { store } = values;
  if (store !== undefined && !['sqlite', 'postgres'].includes(store))
    throw new Error(`--store: there is no store ${store}, only sqlite and postgres.`);

  const usual = values.quick ? QUICK : FULL;
  const long = positive('events', values.events) ?? usual.ledgerSizes[1];
  const effort: Effort = {
    rounds: positive('rounds', values.rounds) ?? usual.rounds,
    seconds: positive('seconds', values.seconds) ?? usual.seconds,
    processRuns: usual.processRuns,
    ledgerSizes: [Math.min(usual.ledgerSizes[0], long / 4), long],
  };
  for (const name of names) PARTS[name]?.prepare?.();

  const wantsPostgres = store !== 'sqlite' && names.some((name) => PARTS[name]?.onEachStore);
  const binaries = wantsPostgres ? findPostgres() : undefined;
  if (wantsPostgres && !binaries) {
    if (store) throw new Error('--store: PostgreSQL is not installed.');
    console.error('PostgreSQL is not installed, so the figures are for SQLite alone.');
  }
  const cluster = binaries ? await PostgresCluster.create(binaries) : undefined;
  try {
    const stores = [...(store === 'postgres' ? [] : [undefined]), ...(cluster ? [cluster.url] : [])];
    const results = await measure(names, effort, stores);
    if (values.json) console.log(JSON.stringify(results));
    else printTables(results);
  } finally {
    cluster?.destroy();
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
