// The team's tutorial, and the commands for trees and grants on the tree that it leaves.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { mkdirSync } from 'node:fs';
import { environmentOf } from '@test/agents';
import type { Api } from '@test/api';
import { DOCKET, launch, runDocket } from '@test/process';
import { serve } from '@test/server';
import { scratchFolder } from '@test/stores';

let server: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));

test("the tutorial's commands undo the bad worker's totals, and the others redo them", async () => {
  const [admin, folder] = [await server.newWorkspace(), scratchFolder()];
  symlinkSync(resolve('examples'), join(folder, 'examples'));
  mkdirSync(join(folder, '.docket'));
  writeFileSync(join(folder, '.docket/admin.key'), admin.key!);
  const script = [...readFileSync('docs/govern/team.md', 'utf8').matchAll(/```sh\n([^]*?)```/g)]
    .map(([, block]) => block)
    .join('')
    .replaceAll('npx docket', `"${process.execPath}" "${DOCKET}"`)
    .replace(/^node /gm, `"${process.execPath}" `)
    .replace('http://127.0.0.1:4000', admin.url);
  expect(script).toContain(admin.url);
  const { exited, output } = launch(['bash', '-euo', 'pipefail', '-c', `cd "${folder}"\n${script}`]);
  expect([await exited, output.stderr]).toEqual([0, '']);
  console.log(output.stdout);
});
