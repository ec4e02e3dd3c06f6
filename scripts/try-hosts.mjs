// Tries the hook with the real hosts: node scripts/try-hosts.mjs [--record] [HOST[/TRIAL]...]
// docs/reference/hooks.md says what it needs. --record writes the exchanges that the tests play again.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { MANIFEST, startDocket } from './hosts/docket.mjs';
import { isolate, scratch, write } from './hosts/rig.mjs';
import { TRIALS } from './hosts/trials.mjs';

const FIXTURES = 'apps/cli/test/fixtures/hosts';
const KEPT = [
  'claude-code/work',
  'claude-code/asking',
  'codex/work',
  'gemini/work',
  'copilot/work',
  'copilot/pasted',
];

const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** One line for what Docket came to hold, and one for each event. */
async function keep(name, { folder, home, project }, docket) {
  const events = linesOf(join(folder, 'exchange'));
  const { proposals, messages } = await docket.record();
  const calls = proposals.map(({ tool, code, outcome, confirmation }) => ({
    tool,
    code,
    outcome,
    confirmation,
  }));
  const path = events[0].input.transcript_path;
  const transcript =
    name.startsWith('codex') && existsSync(path)
      ? linesOf(path).filter(
          ({ payload }) => payload.type === 'function_call' || payload.item?.type === 'CommandExecution',
        )
      : undefined;
  const text = [{ calls, messages, transcript }, ...events]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
  write(
    join(FIXTURES, `${name.replace('/', '.')}.jsonl`),
    text
      .replaceAll(project, '/srv/app')
      .replaceAll(home, '/home/dev')
      .replaceAll(project.replaceAll('/', '-'), '-srv-app'),
  );
  write(join(FIXTURES, 'manifest.json'), `${JSON.stringify(MANIFEST, null, 2)}\n`);
}

isolate();
const { values, positionals } = parseArgs({
  options: { record: { type: 'boolean' } },
  allowPositionals: true,
});
for (const [host, trials] of Object.entries(TRIALS))
  for (const [trial, run] of Object.entries(trials)) {
    const name = `${host}/${trial}`;
    if (positionals.length > 0 && !positionals.includes(host) && !positionals.includes(name)) continue;
    const place = scratch();
    const docket = await startDocket(place);
    try {
      await run(host, place, docket);
      if (values.record && KEPT.includes(name)) await keep(name, place, docket);
      console.log(`ok ${name}`);
    } catch (error) {
      console.log(`FAILED ${name}: ${error.stack}`);
      process.exitCode = 1;
    } finally {
      await docket.stop();
      rmSync(place.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
