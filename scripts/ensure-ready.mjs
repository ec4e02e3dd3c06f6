// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work from a
// fresh clone. It runs before any dependency exists, and so uses Node alone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const BUILD_STAMP = 'dist/.sources';
const CONSOLE = join('apps', 'console');
const VITE_CONFIG = join(CONSOLE, 'vite.config.mjs');
const VERIFIER_PAGE = join('apps', 'verifier', 'page');
/** Written for the type checker, and no input of the build. */
const CONSOLE_TYPES = join(CONSOLE, 'src', 'api', 'schema.generated.ts');
const GRAPHIQL_ASSETS = [
  'graphiql/graphiql.min.js',
  'graphiql/graphiql.min.css',
  'react/umd/react.production.min.js',
  'react-dom/umd/react-dom.production.min.js',
];

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function run(what, command, args, options = {}) {
  console.error(`${what}...`);
  // Standard output stays clean for whatever runs next, such as `npm run bench -- --json`.
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) {
    console.error(`${what} failed.`);
    process.exit(status ?? 1);
  }
}

function isInstalled() {
  // npm writes this file last, so an interrupted install does not count.
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, wanted]) =>
      path === '' || wanted.optional || wanted.devOptional || installed[path]?.version === wanted.version,
  );
}

function sourceFiles() {
  return ['apps', 'libs']
    .flatMap((top) => readdirSync(top).map((name) => join(top, name, 'src')))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((path) => path !== CONSOLE_TYPES && statSync(path).isFile())
    .sort();
}

function digestOf(paths) {
  const hash = createHash('sha256');
  for (const path of paths) hash.update(`${path}\0`).update(readFileSync(path));
  return hash.digest('hex');
}

function build(sources) {
  run('Building', process.execPath, ['node_modules/@nestjs/cli/bin/nest.js', 'build']);
  run("Writing the SDK's types", process.execPath, [
    'node_modules/typescript/bin/tsc',
    '-p',
    'tsconfig.client.json',
  ]);
  run('Bundling the hook', process.execPath, ['scripts/bundle-hook.mjs']);
  run('Bundling the quantiles', process.execPath, ['scripts/bundle-quantiles.mjs']);
  run('Bundling the verifier', process.execPath, ['scripts/bundle-verifier.mjs']);
  run('Building the console', process.execPath, [
    'node_modules/vite/bin/vite.js',
    'build',
    '-c',
    VITE_CONFIG,
  ]);
  for (const path of sources.filter((file) => !file.endsWith('.ts') && !file.startsWith(CONSOLE))) {
    cpSync(path, join('dist', path));
  }
  for (const asset of GRAPHIQL_ASSETS) {
    cpSync(
      join('node_modules', asset),
      join('dist/apps/server/src/transport/graphiql/public', asset.split('/').at(-1)),
    );
  }
  chmodSync(readJson('package.json').bin.docket, 0o755);
}

if (!isInstalled()) {
  run(
    'Installing dependencies (SQLite may compile, which takes a few minutes)',
    'npm',
    ['ci', '--include=dev'],
    {
      shell: process.platform === 'win32',
    },
  );
}

const sources = sourceFiles();
const digest = digestOf([
  ...sources,
  ...readdirSync(VERIFIER_PAGE).map((file) => join(VERIFIER_PAGE, file)),
  VITE_CONFIG,
  'package-lock.json',
  'tsconfig.json',
  'tsconfig.build.json',
  'tsconfig.client.json',
]);
const isBuilt = existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === digest;
if (!isBuilt || process.argv.includes('--force-build')) {
  build(sources);
  writeFileSync(BUILD_STAMP, digest);
}
