// The example in examples/team, run as a person runs it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from './api';
import { launch, runDocket } from './process';
import { scratchFolder } from './scratch';

/** Applies the manifest in the admin's workspace. `run` gives what the agents printed, once all tasks are done. */
export async function setUpTeam(admin: Api) {
  const environment = { DOCKET_URL: admin.url, DOCKET_KEY: admin.key! };
  const applied = await runDocket(['apply', 'examples/team/manifest.yaml', '--json'], environment);
  expect(applied).toMatchObject({ status: 0, stderr: '' });
  const file = join(scratchFolder(), 'team.json');
  writeFileSync(file, applied.stdout);
  const members: Record<string, Api> = {};
  for (const { principal, key } of JSON.parse(applied.stdout).keys) members[principal] = admin.withKey(key);
  const run = async () => {
    const { exited, output } = launch([process.execPath, 'examples/team/run.mjs', file], {
      DOCKET_URL: admin.url,
    });
    expect({ status: await exited, stderr: output.stderr }).toEqual({ status: 0, stderr: '' });
    return output.stdout;
  };
  return { members, run };
}
