// What is tried with each real host. A trial throws if the host or the hook does not behave as the manual says.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { DOCKET, installHook } from './docket.mjs';
import { runHost, write } from './rig.mjs';

const SHELLS = {
  'claude-code': (command, isBackground) => ({
    tool: 'Bash',
    args: { command, run_in_background: isBackground },
  }),
  codex: (cmd, isBackground) => ({ tool: 'exec_command', args: { cmd, yield_time_ms: isBackground && 250 } }),
  gemini: (command, isBackground) => ({
    tool: 'run_shell_command',
    args: { command, is_background: isBackground },
  }),
  copilot: (command, isBackground) => ({
    tool: 'bash',
    args: { command, description: 'Run it', mode: isBackground && 'async' },
  }),
};

/** Which of a hook's ways to fail let the call run, where nothing is added to its command. */
const LET_THROUGH = {
  'claude-code': ['exit-1', 'killed', 'slow'],
  codex: ['exit-1', 'killed', 'silent', 'slow'],
  gemini: ['exit-1', 'killed', 'silent', 'slow'],
  copilot: ['slow'],
};

function script(path, text) {
  write(path, `#!/bin/sh\n${text}\n`);
  chmodSync(path, 0o755);
  return path;
}

const hookOf = (host, { url, keyFile }, program = `${process.execPath} ${DOCKET}`) =>
  `${program} hook ${host} --url ${url} --key-file ${keyFile}`;
const madeIn = (folder) => readdirSync(folder).filter((name) => !/^(\.|src$|index\.js$)/.test(name));
const fates = ({ proposals }) => proposals.map(({ code, outcome }) => code ?? outcome);

function assertTold(requests, pattern) {
  assert.ok(pattern.test(JSON.stringify(requests.at(-1))), `The model was not told ${pattern}.`);
}

/** Keeps each input in `place.folder`, with how the hook ended. */
function recorded({ folder }, command) {
  return script(
    join(folder, 'recorder'),
    `input=$(cat); printf %s "$input" | ${command}; status=$?
printf '{"status":%s,"attended":"%s","input":%s}\\n' $status "$CLAUDE_CODE_SESSION_ATTENDED" "$input" >> ${folder}/exchange
exit $status`,
  );
}

/** The hook is in both the user's and the project's settings. */
async function work(host, place, docket) {
  const run = SHELLS[host];
  installHook(host, place, 'home', recorded(place, hookOf(host, docket)));
  installHook(host, place, 'project', hookOf(host, docket));
  const { requests } = await runHost(host, place, [
    run('cd src && touch allowed'),
    run('exit 3'),
    run('touch forbidden'),
    run('touch asked'),
    run('sleep 3; exit 1', true),
  ]);
  const record = await docket.record();
  assert.deepEqual([...madeIn(place.project), ...madeIn(join(place.project, 'src'))], ['allowed']);
  assert.deepEqual(fates(record), ['SUCCEEDED', 'FAILED', 'FORBIDDEN', 'WITHDRAWN', 'UNKNOWN']);
  assert.deepEqual(new Set(record.proposals.map(({ context }) => context.root)), new Set([place.project]));
  assert.equal(new Set(record.proposals.map(({ session }) => session)).size, 1);
  assert.ok(record.proposals[0].result !== null);
  assert.deepEqual(
    record.messages.filter((text) => text.startsWith('USER')),
    ['USER: Go ahead.'],
  );
  assertTold(requests, /Not that file[^]*needs the user's confirmation/);
}

async function sameId(host, place, docket) {
  installHook(host, place, 'home', hookOf(host, docket));
  const call = { ...SHELLS[host]('echo ran >> log'), id: 'call_0' };
  for (let session = 0; session < 2; session++) await runHost(host, place, [call, call]);
  const runs = readFileSync(join(place.project, 'log'), 'utf8').trim().split('\n');
  assert.deepEqual(
    fates(await docket.record()),
    runs.map(() => 'SUCCEEDED'),
  );
  assert.ok(runs.length >= 2);
}

/** Something else is broken before each call. */
async function failures(host, place, docket) {
  const program = script(join(place.folder, 'docket'), `exec ${process.execPath} ${DOCKET} "$@"`);
  installHook(host, place, 'home', `${hookOf(host, docket, program)} --timeout 6`, { seconds: 16 });
  const impostor = createServer((_, response) => response.end('{"status":"APPROVED","claimed":true}'));
  const breakages = {
    nothing() {},
    reviewed() {},
    'no-key': () => rmSync(docket.keyFile),
    slow: () => (write(docket.keyFile, docket.key), docket.server.kill('SIGSTOP')),
    stopped: () => docket.stop(),
    nonsense: () => once(impostor.listen(new URL(docket.url).port, '127.0.0.1'), 'listening'),
    killed: () => script(program, 'kill -9 $$'),
    crashed: () => script(program, 'exit 1'),
    missing: () => rmSync(program),
  };
  const steps = Object.entries(breakages).map(([name, breakIt]) => async () => {
    await breakIt();
    return SHELLS[host](`touch ${name}`);
  });
  const { requests } = await runHost(host, place, steps).finally(() => impostor.close());
  assert.ok(requests.length > steps.length);
  assert.deepEqual(madeIn(place.project), ['nothing']);
}

async function lostPrompt(host, place, docket) {
  installHook(host, place, 'home', hookOf(host, docket));
  await docket.stop();
  const { requests } = await runHost(host, place, [SHELLS[host]('touch made')]);
  assert.equal(requests.length > 0, host === 'copilot');
  assert.deepEqual(madeIn(place.project), []);
}

async function traps(host, place) {
  const hook = script(
    join(place.folder, 'hook'),
    `input=$(cat); case $input in *'"tool_response"'* | *'"toolResult"'*) exit 0 ;; esac
case $input in
  *'touch reason'*) echo No >&2; exit 2 ;;
  *'touch silent'*) exit 2 ;;
  *'touch exit-1'*) echo Oops >&2; exit 1 ;;
  *'touch killed'*) kill -9 $$ ;;
  *'touch slow'*) exec sleep 8 ;;
esac`,
  );
  installHook(host, place, 'home', `exec ${hook}`, { seconds: 3, isBare: true });
  const ways = ['reason', 'silent', 'exit-1', 'killed', 'slow'];
  await runHost(
    host,
    place,
    ways.map((way) => SHELLS[host](`touch ${way}`)),
  );
  assert.deepEqual(madeIn(place.project), LET_THROUGH[host]);
}

/** With the settings that are there to be pasted, which Copilot loads too. */
async function pastedSettings(host, place, docket) {
  mkdirSync(join(place.project, '.claude'));
  copyFileSync('examples/claude-code/settings.json', join(place.project, '.claude/settings.json'));
  const program = recorded(place, `${process.execPath} ${DOCKET} "$@"`);
  script(join(place.folder, 'bin/docket'), `exec ${program} "$@"`);
  const env = {
    PATH: `${place.folder}/bin:${process.env.PATH}`,
    DOCKET_URL: docket.url,
    DOCKET_KEY: docket.key,
  };
  const steps = ['touch allowed', 'touch forbidden'].map((command) => SHELLS[host](command));
  const { requests } = await runHost(host, place, steps, { env });
  assert.deepEqual(madeIn(place.project), ['allowed']);
  assert.deepEqual(fates(await docket.record()), ['SUCCEEDED', 'FORBIDDEN']);
  assertTold(requests, /Not that file/);
}

/** The user says yes to one call and no to the next, and then writes again. */
const askingIn = (mode) => async (host, place, docket) => {
  installHook(host, place, 'project', recorded(place, hookOf(host, docket)));
  const steps = [SHELLS[host]('touch asked-yes'), SHELLS[host]('touch asked-no'), { text: 'Left alone.' }];
  await runHost(host, place, steps, {
    unattended: false,
    flags: ['--permission-mode', mode],
    async user({ sees, presses }) {
      await sees(/asked-yes[^]*Docket's policy needs your confirmation[^]*Do you want/);
      assert.equal((await docket.record()).proposals[0].confirmation, null);
      assert.ok(!existsSync(join(place.project, 'asked-yes')));
      presses('Enter');
      await sees(/asked-no[^]*Do you want/);
      presses('Escape');
      await sees(/Interrupted/);
      presses('Leave it.');
      await sees(/Leave it/);
      presses('Enter');
      await sees(/Left alone/);
    },
  });
  const record = await docket.record();
  assert.deepEqual(madeIn(place.project), ['asked-yes']);
  assert.deepEqual(fates(record), ['SUCCEEDED', 'UNKNOWN']);
  assert.deepEqual(
    record.proposals.map(({ confirmation }) => confirmation),
    [{ approved: true }, null],
  );
};

const COMMON = { work, 'same-id': sameId, failures, 'lost-prompt': lostPrompt, traps };

export const TRIALS = {
  'claude-code': {
    ...COMMON,
    pasted: pastedSettings,
    asking: askingIn('default'),
    ...Object.fromEntries(['acceptEdits', 'plan', 'auto'].map((mode) => [`asking-${mode}`, askingIn(mode)])),
  },
  codex: COMMON,
  gemini: COMMON,
  copilot: { ...COMMON, pasted: pastedSettings },
};
