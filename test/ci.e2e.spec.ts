import { spawnSync } from 'node:child_process';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '@test/stores';

/** Runs CI's check on a project with one suite that reads the shared data, whose tests ended as given. */
function check(statuses: string[] | undefined, hasShared = true) {
  const parent = realpathSync(scratchFolder());
  const cwd = join(parent, 'project');
  for (const top of ['apps', 'libs', 'test']) mkdirSync(join(cwd, top), { recursive: true });
  if (hasShared) mkdirSync(join(parent, 'shared'));
  const name = join(cwd, 'test/vectors.spec.ts');
  writeFileSync(name, "import { describeWithShared } from '@test/shared';\n");
  const testResults = statuses ? [{ name, assertionResults: statuses.map((status) => ({ status })) }] : [];
  writeFileSync(join(cwd, 'results.json'), JSON.stringify({ testResults }));
  const script = resolve('.ci/check-skips.mjs');
  return spawnSync(process.execPath, [script, 'results.json'], { cwd, env: {}, encoding: 'utf8' });
}

test.each([
  ['is skipped in part', ['passed', 'pending']],
  ['has no test', []],
  ['is never picked up', undefined],
])('CI fails if the shared data is there and a suite that reads it %s', (_, statuses) => {
  expect(check(statuses)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('test/vectors.spec.ts'),
  });
});

test('CI passes if that suite ran, or if there is no shared data', () => {
  expect(check(['passed']).status).toBe(0);
  expect(check(['pending'], false)).toMatchObject({ status: 0, stdout: expect.stringContaining('Skipped') });
});
