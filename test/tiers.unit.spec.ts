import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const specs = ['apps', 'libs', 'test']
  .flatMap((top) => readdirSync(top, { recursive: true, encoding: 'utf8' }).map((path) => join(top, path)))
  .filter((path) => /\.(spec|test)\.\w+$/.test(path));

test('every spec file is in a test folder and is named for a tier, since no other is run', () => {
  expect(specs).toContain('test/tiers.unit.spec.ts');
  const IS_RUN = /^((apps|libs)\/[^/]+\/)?test\/.*\.(unit|int|e2e)\.spec\.ts$/;
  expect(specs.filter((path) => !IS_RUN.test(path))).toEqual([]);
});

test('no unit test imports a server, a database, a process or a browser', () => {
  const HEAVY =
    /from '(node:child_process|better-sqlite3|pg|@test\/(server|stores|postgres|process|chromium))'/;
  const units = specs.filter((path) => path.endsWith('.unit.spec.ts'));
  expect(units.filter((path) => HEAVY.test(readFileSync(path, 'utf8')))).toEqual([]);
});
